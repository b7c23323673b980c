//! The roster, with the grades filled in. Its import must change nothing that was not asked for.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::scale::Scale;
use super::{Export, comment};
use crate::common::error::{Cannot, Error, Result};
use crate::common::text;
use crate::contest::{Sheet, SheetRow, Site, TeamId, number_in_cell};
use crate::report::csv::{as_text, spreadsheet};
use crate::rules::Points;
use crate::standings::Standing;

/// What to do where the sheet already has another grade, or a teacher's comment.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Existing {
    /// Leave those rows as they are
    Keep,
    /// Write ours over them
    Replace,
}

pub struct Gradebook {
    pub csv: Vec<u8>,
    /// Which column was filled, and which rows were not.
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
    /// Each row that has something other than ours, in words.
    pub conflicts: Vec<String>,
}

/// Why a team's row gets no grade.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Omission {
    NothingHandedIn,
    Excused,
    InDoubt,
    Kept,
}

/// A sheet while it is being filled.
struct Filling<'a> {
    export: &'a Export<'a>,
    sheet: &'a Sheet,
    /// If the sheet has no column for a grade, this is a new one after its last.
    grade_column: usize,
    comment_column: Option<usize>,
    scale: Scale,
    keeps_existing: bool,
    in_doubt: BTreeSet<&'a TeamId>,
    graded: BTreeMap<&'a TeamId, Points>,
    omitted: BTreeMap<Omission, usize>,
    conflicts: Vec<String>,
}

impl Export<'_> {
    pub(super) fn gradebook(&self, existing: Option<Existing>) -> Result<Gradebook> {
        let own = self.sheet_of_teams();
        let sheet = self.roster.map_or(&own, |roster| &roster.sheet);
        let column = sheet.grade_column().map_err(Error::Input)?;
        let mut filling = Filling {
            export: self,
            sheet,
            grade_column: column.unwrap_or(sheet.titles.len()),
            comment_column: sheet.comment_column(),
            scale: Scale::new(self.standings.contest, sheet, column)?,
            keeps_existing: existing == Some(Existing::Keep),
            in_doubt: self.teams_in_doubt(),
            graded: BTreeMap::new(),
            omitted: BTreeMap::new(),
            conflicts: Vec::new(),
        };
        let mut titles = sheet.titles.clone();
        if column.is_none() {
            titles.push("points".into());
        }
        let rows = filling.rows();
        let written = |cells: &[String]| {
            let is_kept = |&place: &usize| place == filling.grade_column || sheet.copies(place);
            (0..titles.len()).filter(is_kept).map(|place| defused(&cells[place])).collect()
        };
        let csv = spreadsheet(written(&titles), rows.iter().map(|row| written(row)));
        Ok(Gradebook {
            csv: csv.cannot("write a sheet")?,
            notes: filling.notes(&titles[filling.grade_column]),
            warnings: filling.warnings(),
            conflicts: filling.conflicts,
        })
    }

    /// A sheet of ids and names, for a contest without a roster.
    fn sheet_of_teams(&self) -> Sheet {
        let row = |Standing { team, .. }: &Standing| SheetRow {
            team: Some(team.id.clone()),
            cells: vec![text::line(&team.id), text::line(&team.name)],
        };
        let mut rows: Vec<SheetRow> = self.standings.rows.iter().map(row).collect();
        rows.sort_by(|a, b| a.team.cmp(&b.team));
        Sheet { titles: vec!["id".into(), "name".into()], rows, ..Sheet::default() }
    }
}

impl<'a> Filling<'a> {
    /// A site gets only the rows that we grade. Any other roster keeps the rest as they were.
    fn rows(&mut self) -> Vec<Vec<String>> {
        let standings: BTreeMap<&TeamId, &Standing> =
            self.export.standings.rows.iter().map(|row| (&row.team.id, row)).collect();
        let mut rows = Vec::new();
        // On Canvas the rows above the first student, like "Points Possible", belong to the header.
        let mut is_header = self.sheet.is_from(Site::Canvas);
        for SheetRow { team, cells } in &self.sheet.rows {
            let mut cells = cells.clone();
            cells.resize(cells.len().max(self.grade_column + 1), String::new());
            let mut is_filled = false;
            if let Some(team) = team {
                is_header = false;
                if let Some(standing) = standings.get(team) {
                    match self.fill(standing, &mut cells) {
                        Ok(()) => is_filled = true,
                        Err(omission) => *self.omitted.entry(omission).or_default() += 1,
                    }
                }
            }
            if is_header || is_filled || !self.sheet.layout.is_imported() {
                rows.push(cells);
            }
        }
        rows
    }

    fn fill(&mut self, standing: &'a Standing, cells: &mut [String]) -> Result<(), Omission> {
        let team = &standing.team.id;
        let before = cells[self.grade_column].trim();
        if ["ex", "excused"].contains(&before.to_lowercase().as_str()) {
            return Err(Omission::Excused);
        } else if self.in_doubt.contains(team) {
            return Err(Omission::InDoubt);
        } else if !standing.has_submission() && standing.adjustments.is_empty() {
            return Err(Omission::NothingHandedIn);
        }
        let grade = self.scale.grade(standing.points);
        if let Some(conflict) = self.conflict(standing, cells, grade) {
            self.conflicts.push(conflict);
            if self.keeps_existing {
                return Err(Omission::Kept);
            }
        }
        cells[self.grade_column] = grade.to_string();
        if let Some(column) = self.comment_column {
            cells[column] = comment::on(standing, &self.scale);
        }
        self.graded.insert(team, standing.points);
        Ok(())
    }

    fn conflict(&self, standing: &Standing, cells: &[String], grade: Points) -> Option<String> {
        let team = standing.team;
        let contest = self.export.standings.contest;
        let before = cells[self.grade_column].trim();
        let mut found = Vec::new();
        // A dash is how people and Moodle write "none".
        if !["", "-"].contains(&before) && number_in_cell(before) != Some(grade) {
            found.push(format!("the grade {before:.40}, where ours is {grade}"));
        }
        if let Some(comment) = self.comment_column.map(|column| cells[column].trim())
            && !comment.is_empty()
            && !comment::is_ours(comment, contest, &team.id)
        {
            found.push(format!("the comment \"{comment:.60}\""));
        }
        if found.is_empty() {
            return None;
        }
        Some(text::line(format!("{} has {}", team.in_words(), found.join(", and "))))
    }

    fn notes(&self, title: &str) -> Vec<String> {
        let rows = |count: usize| text::count(count, "row", "rows");
        let mut filled = format!("filled the column `{title}` in {}", rows(self.graded.len()));
        if let Some((from, to)) = self.scale.scaling {
            filled += &format!(", with {from} points scaled to {to}");
        }
        let reasons = self.omitted.iter().map(|(omission, count)| match omission {
            Omission::NothingHandedIn => format!("{count} with no submission"),
            Omission::Excused => format!("{count} excused"),
            Omission::InDoubt => format!("{count} with a result in doubt"),
            Omission::Kept => format!("{count} with an existing grade or comment to keep"),
        });
        let reasons = reasons.collect::<Vec<_>>().join(", ");
        let omitted: usize = self.omitted.values().sum();
        if omitted == 0 {
            return vec![filled];
        }
        let left = if self.sheet.layout.is_imported() {
            format!("left out {}: {reasons}", rows(omitted))
        } else {
            format!("left {} unchanged: {reasons}", rows(omitted))
        };
        vec![filled, left]
    }

    fn warnings(&self) -> Vec<String> {
        let Filling { sheet, scale, .. } = self;
        let mut warnings = Vec::new();
        if self.grade_column == sheet.titles.len() && sheet.layout.is_imported() {
            warnings.push("the roster has no grade column of the site's, so `points` is added; to fill another, name it in `roster_columns`".into());
        }
        let teams_whose_points = |holds: &dyn Fn(Points) -> bool| -> Vec<&TeamId> {
            self.graded.keys().copied().filter(|team| holds(self.graded[team])).collect()
        };
        let mut warn = |trouble: &str, mut teams: Vec<&TeamId>| {
            teams.retain(|team| self.graded.contains_key(team));
            if !teams.is_empty() {
                let teams = teams.iter().map(|&id| self.export.teams[id].in_words());
                warnings.push(format!("{trouble}: {}", teams.collect::<Vec<_>>().join(", ")));
            }
        };
        let above = format!(
            "these grades are {} the sheet's maximum of {}",
            if scale.is_capped { "cut to" } else { "above" },
            scale.maximum.unwrap_or_default()
        );
        warn(&above, teams_whose_points(&|points| scale.passes_maximum(points)));
        warn(
            "these grades are locked, and Moodle skips them until you unlock them",
            sheet.locked(),
        );
        warn("these are graded on a draft that was never submitted", sheet.drafts());
        if sheet.is_from(Site::Moodle) {
            let zeros = teams_whose_points(&|points| scale.grade(points) == Points::default());
            warn("the newest Moodle skips a grade of 0, so check these after the upload", zeros);
        }
        warnings
    }
}

/// Keeps a spreadsheet from taking a cell for a formula. Numbers, and the dash that Moodle writes
/// for "never", are left alone, since a site must get those back as they were.
fn defused(cell: &str) -> String {
    let unsigned = cell.trim().strip_prefix(['+', '-']).unwrap_or(cell);
    let is_number = unsigned.chars().all(|sign| sign.is_ascii_digit() || ".,".contains(sign));
    if is_number { cell.into() } else { as_text(cell) }
}
