//! A roster as a grade sheet: what each of its columns holds, on each site and in any language.

use super::{Site, TeamId};
use crate::common::text;
use crate::rules::Points;

/// Moodle's, in some of its languages.
const STATUS_TITLES: [&str; 5] = ["status", "statut", "estado", "stato", "وضعیت"];
const GRADE_TITLES: [&str; 4] = ["grade", "points", "score", "mark"];
/// No grading worksheet of Moodle's has fewer columns.
const MOODLE_WIDTH: usize = 5;

/// How the contest file says to read its roster.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub site: Option<Site>,
    /// These four are the titles in `roster_columns`.
    pub id: Option<String>,
    pub name: Option<String>,
    pub grade: Option<String>,
    pub status: Option<String>,
    pub late_word: Option<String>,
}

/// The roster from its header on, with every cell as it was written.
#[derive(Debug, Default)]
pub struct Sheet {
    pub layout: Layout,
    pub titles: Vec<String>,
    /// Each is as wide as `titles`.
    pub rows: Vec<SheetRow>,
}

#[derive(Debug)]
pub struct SheetRow {
    pub team: Option<TeamId>,
    pub cells: Vec<String>,
}

/// Letter case, spacing and invisible marks aside.
pub fn column(titles: &[String], title: &str) -> Option<usize> {
    let wanted = TeamId::new(title)?;
    titles.iter().position(|cell| TeamId::new(cell).as_ref() == Some(&wanted))
}

fn any_column(titles: &[String], wanted: &[&str]) -> Option<usize> {
    wanted.iter().find_map(|title| column(titles, title))
}

/// `ID` of "Participant ID", whatever the word.
fn participant(cell: &str) -> Option<&str> {
    let word = cell.trim_end_matches(char::is_numeric);
    (!word.is_empty() && word != cell).then(|| &cell[word.len()..])
}

/// With a decimal point or comma.
fn number(cell: &str) -> Option<Points> {
    cell.trim().replace(',', ".").parse().ok().filter(|_| cell.contains(|c: char| c.is_numeric()))
}

impl Layout {
    /// If this row is the header. `below` is the first cell of the next row that has one.
    pub(super) fn id_column(&self, titles: &[String], below: &str) -> Option<usize> {
        match (&self.id, self.site) {
            (Some(title), _) => column(titles, title),
            (None, Some(Site::Moodle)) => any_column(titles, &["identifier", "id"]).or_else(|| {
                let is_full = titles.len() >= MOODLE_WIDTH
                    && titles[..MOODLE_WIDTH].iter().all(|title| !title.is_empty());
                (is_full && participant(&titles[0]).is_none() && participant(below).is_some())
                    .then_some(0)
            }),
            (None, _) => column(titles, "id"),
        }
    }

    /// Those that make up a name, in order.
    pub(super) fn name_columns(&self, titles: &[String], id: usize) -> Vec<usize> {
        let found = match (&self.name, self.site) {
            (Some(title), _) => column(titles, title),
            (None, Some(Site::Moodle)) => {
                any_column(titles, &["full name", "name"]).or_else(|| {
                    let is_anonymous = any_column(titles, &STATUS_TITLES) == Some(1);
                    (id == 0 && titles.len() >= MOODLE_WIDTH && !is_anonymous).then_some(1)
                })
            }
            (None, Some(Site::Canvas)) => {
                if let [Some(first), Some(last)] =
                    ["firstname", "lastname"].map(|title| column(titles, title))
                {
                    return vec![first, last];
                }
                any_column(titles, &["student", "name"]).or((id == 1).then_some(0))
            }
            (None, _) => column(titles, "name"),
        };
        found.into_iter().collect()
    }

    pub(super) fn id_in<'a>(&self, cell: &'a str) -> &'a str {
        let id = match self.site {
            Some(Site::Moodle) => participant(cell),
            // Its ids are whole numbers, which a spreadsheet may give decimals.
            Some(Site::Canvas) => {
                [".0", ".00", ",0", ",00"].iter().find_map(|end| cell.strip_suffix(end))
            }
            _ => None,
        };
        id.unwrap_or(cell)
    }

    /// A title in `roster_columns` that the header lacks, as a fault.
    pub(super) fn missing(&self, titles: &[String]) -> Option<String> {
        let mut wanted = [&self.name, &self.grade, &self.status].into_iter().flatten();
        let title = wanted.find(|title| column(titles, title).is_none())?;
        let known: Vec<&str> = titles.iter().map(String::as_str).collect();
        let cure = text::suggest(title, &known);
        Some(format!("`roster_columns` names `{title}`, but no column is headed so; {cure}"))
    }
}

impl Sheet {
    /// `None` where the sheet has no place for a grade. An error says how to choose among several.
    pub fn grade_column(&self) -> Result<Option<usize>, String> {
        let titles = &self.titles;
        if let Some(title) = &self.layout.grade {
            return Ok(column(titles, title));
        }
        let mut likely: Vec<usize> = match self.layout.site {
            Some(Site::Moodle) => {
                let before_maximum = || self.moodle_maximum().map(|maximum| maximum - 1);
                column(titles, "grade").or_else(before_maximum).into_iter().collect()
            }
            Some(Site::Canvas) => {
                (0..titles.len()).filter(|&place| is_assignment(&titles[place])).collect()
            }
            _ => Vec::new(),
        };
        if likely.is_empty() {
            let is_grade = |title| any_column(std::slice::from_ref(title), &GRADE_TITLES).is_some();
            likely = (0..titles.len()).filter(|&place| is_grade(&titles[place])).collect();
        }
        match likely[..] {
            [.., _, last] => Err(format!(
                "the grade could go into any of the roster's columns {}; name one in the contest file, like roster_columns = {{ grade = {} }}",
                text::quoted_list(likely.iter().map(|&place| &titles[place])),
                toml::Value::from(titles[last].as_str())
            )),
            _ => Ok(likely.pop()),
        }
    }

    /// The highest grade that the site takes in this column.
    pub fn maximum(&self, grade: usize) -> Option<Points> {
        match self.layout.site? {
            Site::Moodle => number(&self.students().next()?.cells[self.moodle_maximum()?]),
            Site::Canvas => {
                let mut above = self.rows.iter().take_while(|row| row.team.is_none());
                above.find_map(|row| number(row.cells.get(grade)?))
            }
            Site::Quera => None,
        }
    }

    /// Moodle's, which in any language follows "Last modified (grade)".
    pub fn comment_column(&self) -> Option<usize> {
        let by_place = || {
            let next = self.moodle_modified()? + 1;
            (next > self.moodle_maximum()? && !self.titles.get(next)?.is_empty()).then_some(next)
        };
        let found = column(&self.titles, "feedback comments").or_else(by_place);
        found.filter(|_| self.layout.site == Some(Site::Moodle))
    }

    /// The teams whose status says so, or why that cannot be read.
    pub(super) fn late_teams(&self) -> Result<impl Iterator<Item = &TeamId>, &'static str> {
        let Layout { site, status, late_word, .. } = &self.layout;
        let status = match status {
            Some(title) => column(&self.titles, title),
            None if *site == Some(Site::Canvas) => None,
            None => any_column(&self.titles, &STATUS_TITLES),
        };
        let status = status.ok_or(
            "the roster has no `Status` column; name the one that marks a late submission, like roster_columns = { status = \"Status\" }",
        )?;
        let is_translated = *site == Some(Site::Moodle)
            && self.titles.len() >= MOODLE_WIDTH
            && any_column(&self.titles, &["identifier", "grade"]).is_none();
        if is_translated && late_word.is_none() {
            return Err(
                "the roster is not in English; set `late_word` to the word that the status of a late submission holds",
            );
        }
        let word = late_word.as_deref().unwrap_or("late");
        let late = self.rows.iter().filter(move |row| holds_word(&row.cells[status], word));
        Ok(late.filter_map(|row| row.team.as_ref()))
    }

    fn students(&self) -> impl Iterator<Item = &SheetRow> {
        // A row that somebody added, such as a total, has no participant's number.
        let is_numbered = |id: &TeamId| id.key().parse::<u64>().is_ok();
        self.rows.iter().filter(move |row| row.team.as_ref().is_some_and(is_numbered))
    }

    /// "Last modified (grade)", which in any language is the last title with brackets.
    fn moodle_modified(&self) -> Option<usize> {
        self.titles.iter().rposition(|title| title.ends_with([')', '）']))
    }

    /// In any language, it is the last column before that with one number for all, and follows the grade.
    fn moodle_maximum(&self) -> Option<usize> {
        let by_contents = || {
            let first = self.students().next().filter(|_| self.titles.len() >= MOODLE_WIDTH)?;
            (2..self.moodle_modified().unwrap_or(self.titles.len())).rfind(|&place| {
                let maximum = number(&first.cells[place]);
                let fits = |row: &SheetRow| {
                    let grade = row.cells[place - 1].trim();
                    number(&row.cells[place]) == maximum
                        && (grade.is_empty() || number(grade).is_some())
                };
                maximum.is_some() && self.students().all(fits)
            })
        };
        column(&self.titles, "maximum grade").filter(|&place| place > 0).or_else(by_contents)
    }
}

/// Canvas ends an assignment's title with its number, like `HW2 (555)`.
fn is_assignment(title: &str) -> bool {
    let id = title.strip_suffix(')').and_then(|rest| rest.rsplit_once(" ("));
    id.is_some_and(|(_, id)| id.parse::<u64>().is_ok())
}

/// Not as a part of another word, in scripts where that can be told.
fn holds_word(cell: &str, word: &str) -> bool {
    let (Some(cell), Some(word)) = (TeamId::new(cell), TeamId::new(word)) else { return false };
    let (cell, word) = (cell.key(), word.key());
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
