//! A roster as a grade sheet: what each of its columns holds, on each site and in any language.

mod canvas;
mod layout;
mod moodle;

pub use layout::Layout;

use super::{Site, TeamId};
use crate::common::text;
use crate::rules::Points;

/// The title of Moodle's status column, in some of its languages.
const STATUS_TITLES: [&str; 5] = ["status", "statut", "estado", "stato", "وضعیت"];
const GRADE_TITLES: [&str; 4] = ["grade", "points", "score", "mark"];

/// The roster from its header on, with every cell as it was written.
#[derive(Debug, Default)]
pub struct Sheet {
    pub layout: Layout,
    pub titles: Vec<String>,
    /// The columns of a team's id and name.
    pub team_columns: Vec<usize>,
    /// Each is as wide as `titles`.
    pub rows: Vec<SheetRow>,
}

#[derive(Debug)]
pub struct SheetRow {
    pub team: Option<TeamId>,
    pub cells: Vec<String>,
}

/// Compares titles as ids are compared: without regard to letter case, spacing or invisible marks.
pub fn same_title(one: &str, other: &str) -> bool {
    TeamId::new(one).is_some_and(|one| Some(one) == TeamId::new(other))
}

fn column(titles: &[String], wanted: &str) -> Option<usize> {
    titles.iter().position(|title| same_title(title, wanted))
}

fn is_one_of(title: &str, known: &[&str]) -> bool {
    known.iter().any(|known| same_title(title, known))
}

fn any_column(titles: &[String], wanted: &[&str]) -> Option<usize> {
    wanted.iter().find_map(|title| column(titles, title))
}

/// Reads a number with a decimal point or comma, and any mark between thousands. `1,000` could mean
/// 1 or 1000, so it is refused.
pub fn number(cell: &str) -> Option<Points> {
    let written = TeamId::new(cell)?;
    let (whole, decimals) = written.key().rsplit_once(['.', ',']).unwrap_or((written.key(), ""));
    let groups: Vec<&str> = whole.split(['.', ',', ' ', '\'', '’']).collect();
    let could_be_thousands = whole.len() == 1 && whole != "0" && decimals.len() == 3;
    let has_odd_group = groups[1..].iter().any(|group| group.len() != 3);
    if !whole.ends_with(char::is_numeric) || could_be_thousands || has_odd_group {
        return None;
    }
    format!("{}.{}", groups.concat(), decimals.trim_end_matches('0')).parse().ok()
}

impl Sheet {
    /// `None` where the sheet has no place for a grade. An error says why the site would drop the
    /// column, or how to choose among several.
    pub fn grade_column(&self) -> Result<Option<usize>, String> {
        if self.is_from(Site::Moodle) && moodle::has_scale(self) {
            return Err("the worksheet has a `Scale` in place of a maximum grade, so Moodle would drop every number; set the assignment's grade type to Point, and download the worksheet again".into());
        }
        let likely = self.likely_grade_columns();
        let why_dropped = |place: usize| match self.layout.site {
            Some(Site::Canvas) => canvas::why_dropped(self, place),
            _ => None,
        };
        let Some(&last) = likely.iter().rfind(|&&place| why_dropped(place).is_none()) else {
            if let Some(&first) = likely.first()
                && let Some(why) = why_dropped(first)
            {
                return Err(why);
            }
            return Ok(None);
        };
        if likely.len() > 1 {
            return Err(format!(
                "the grade could go into any of the roster's columns {}; name one in the contest file, like roster_columns = {{ grade = {} }}",
                text::quoted_list(likely.iter().map(|&place| &self.titles[place])),
                toml::Value::from(self.titles[last].as_str())
            ));
        }
        Ok(Some(last))
    }

    fn likely_grade_columns(&self) -> Vec<usize> {
        let titles = &self.titles;
        let of_site = match (&self.layout.grade, self.layout.site) {
            (Some(title), _) => Vec::from_iter(column(titles, title)),
            (None, Some(Site::Moodle)) => Vec::from_iter(moodle::grade_column(self)),
            (None, Some(Site::Canvas)) => canvas::assignments(self),
            _ => Vec::new(),
        };
        if !of_site.is_empty() {
            return of_site;
        }
        (0..titles.len()).filter(|&place| is_one_of(&titles[place], &GRADE_TITLES)).collect()
    }

    /// The full marks that the sheet states for this column.
    pub fn maximum(&self, grade: usize) -> Result<Option<Points>, String> {
        let written = match self.layout.site {
            Some(Site::Moodle) => moodle::maximum(self),
            Some(Site::Canvas) => canvas::maximum(self, grade),
            _ => None,
        };
        let read = |cell: &str| {
            number(cell).ok_or_else(|| {
                format!("the sheet's maximum `{cell}` is not clear; write it like 1000 or 12.5")
            })
        };
        written.map(read).transpose()
    }

    /// Whether the gradebook has a copy of this column. On Canvas, a copy of any but those that
    /// identify a student would undo what has changed since the download.
    pub fn copies(&self, place: usize) -> bool {
        !self.is_from(Site::Canvas)
            || self.team_columns.contains(&place)
            || canvas::identifies_a_student(&self.titles[place])
    }

    pub fn comment_column(&self) -> Option<usize> {
        if self.is_from(Site::Moodle) { moodle::comment_column(self) } else { None }
    }

    /// Each team, with the name of the group that hands in for it on Moodle.
    /// In a language whose title we do not know, the column is the one in which a cell `names_a_folder`.
    pub fn groups(
        &self,
        names_a_folder: impl Fn(&str) -> bool,
    ) -> impl Iterator<Item = (&TeamId, &str)> {
        let holds_groups = |place: &usize| {
            !self.team_columns.contains(place)
                && self.rows.iter().any(|row| names_a_folder(&row.cells[*place]))
        };
        let place = match &self.layout.group {
            Some(title) => column(&self.titles, title),
            None => {
                moodle::group_column(self).or_else(|| (0..self.titles.len()).find(holds_groups))
            }
        };
        self.rows.iter().filter_map(move |row| Some((row.team.as_ref()?, &*row.cells[place?])))
    }

    /// The first team's id as it is written, such as "Participant 42".
    pub fn first_identifier(&self) -> Option<&str> {
        let row = self.rows.iter().find(|row| row.team.is_some())?;
        Some(&row.cells[*self.team_columns.first()?])
    }

    /// The teams whose grades Moodle will not change.
    pub fn locked(&self) -> Vec<&TeamId> {
        self.moodle_teams_where(moodle::is_locked(self))
    }

    /// The teams that have saved their work on Moodle, and not submitted it.
    pub fn drafts(&self) -> Vec<&TeamId> {
        self.moodle_teams_where(moodle::is_draft(self))
    }

    /// The teams whose status marks them as late, or why the sheet cannot tell.
    pub(super) fn late_teams(&self) -> Result<impl Iterator<Item = &TeamId>, &'static str> {
        let status = self.status_column().ok_or(
            "the roster has no `Status` column; name the one that marks a late submission, like roster_columns = { status = \"Status\" }",
        )?;
        let word = self.layout.late_word.as_deref();
        if self.is_from(Site::Moodle) && moodle::is_translated(self) && word.is_none() {
            return Err(
                "the roster is not in English; set `late_word` to the word that the status of a late submission holds",
            );
        }
        let is_late = move |row: &&SheetRow| holds_word(&row.cells[status], word.unwrap_or("late"));
        Ok(self.rows.iter().filter(is_late).filter_map(|row| row.team.as_ref()))
    }

    fn status_column(&self) -> Option<usize> {
        match &self.layout.status {
            Some(title) => column(&self.titles, title),
            None if self.is_from(Site::Canvas) => None,
            None => any_column(&self.titles, &STATUS_TITLES),
        }
    }

    fn moodle_teams_where(&self, holds: impl Fn(&SheetRow) -> bool) -> Vec<&TeamId> {
        if !self.is_from(Site::Moodle) {
            return Vec::new();
        }
        let rows = self.rows.iter().filter(|row| holds(row));
        rows.filter_map(|row| row.team.as_ref()).collect()
    }

    pub fn is_from(&self, site: Site) -> bool {
        self.layout.site == Some(site)
    }
}

/// Whether the cell has this word on its own. In a script without letter case, a part of a longer
/// word counts too.
fn holds_word(cell: &str, word: &str) -> bool {
    let Some(cell) = TeamId::new(cell) else { return false };
    let Some(word) = TeamId::new(word) else { return false };
    let cell = cell.key();
    let word = word.key();
    cell.match_indices(word).any(|(at, _)| {
        !cell[..at].ends_with(char::is_lowercase)
            && !cell[at + word.len()..].starts_with(char::is_lowercase)
    })
}

#[test]
fn a_late_mark_is_a_whole_word() {
    assert!(holds_word("Submitted for grading - 2 hours LATE - Graded", "late"));
    assert!(holds_word("Zur Bewertung abgegeben - 3 Tage zu spät", "zu spät"));
    assert!(holds_word("已提交 - 迟交2天", "迟交"));
    assert!(!holds_word("Submitted - latest attempt, translated", "late"));
}

#[test]
fn a_number_is_read_as_each_country_writes_it() {
    for written in
        ["1000", " 1000.00", "1,000.00", "1.000,00", "1\u{a0}000,0", "1000.00000", "۱۰۰۰"]
    {
        assert_eq!(number(written), "1000".parse().ok(), "{written}");
    }
    assert_eq!(number("87,50"), "87.5".parse().ok());
    for unclear in ["1,000", "1.000", "1,2,3", "1\n2\n3", "-", ".", "EX", "", "12.345"] {
        assert_eq!(number(unclear), None, "{unclear}");
    }
}
