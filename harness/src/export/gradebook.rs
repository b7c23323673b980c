//! The roster, with the grades filled in.

use std::collections::BTreeMap;

use super::Export;
use crate::common::error::{Cannot, Error, Result};
use crate::common::text;
use crate::contest::{Sheet, SheetRow, Site, TeamId};
use crate::report::csv::{as_text, spreadsheet};
use crate::report::words;
use crate::rules::Points;
use crate::standings::Standing;

impl Export<'_> {
    pub(super) fn gradebook(&self, warnings: &mut Vec<String>) -> Result<Vec<u8>> {
        let own = self.sheet_of_teams();
        let sheet = self.roster.map_or(&own, |roster| &roster.sheet);
        let mut titles: Vec<String> = sheet.titles.iter().map(|title| defused(title)).collect();
        let grade = sheet.grade_column().map_err(Error::Input)?.unwrap_or_else(|| {
            if matches!(sheet.layout.site, Some(Site::Moodle | Site::Canvas)) {
                warnings.push("the roster has no grade column of the site's, so `points` is added; to fill another, name it in `roster_columns`".into());
            }
            titles.push("points".into());
            titles.len() - 1
        });
        let (maximum, comment) = (sheet.maximum(grade), sheet.comment_column());
        let in_doubt = self.teams_in_doubt();
        let has_grade = |row: &&Standing| {
            let has_cause = row.counted.iter().any(Option::is_some) || !row.adjustments.is_empty();
            has_cause && !in_doubt.contains(&row.team.id)
        };
        let graded = self.standings.rows.iter().filter(has_grade);
        let mut graded: BTreeMap<&TeamId, &Standing> =
            graded.map(|row| (&row.team.id, row)).collect();

        let (mut rows, mut above, mut emptied) = (Vec::new(), Vec::new(), Vec::new());
        for SheetRow { team, cells } in &sheet.rows {
            let mut cells: Vec<String> = cells.iter().map(|cell| defused(cell)).collect();
            cells.resize(titles.len(), String::new());
            if let Some(id) = team {
                let before = std::mem::take(&mut cells[grade]);
                if let Some(row) = graded.remove(id) {
                    let points = row.points.max(Points::default());
                    above.extend(maximum.is_some_and(|most| points > most).then_some(id));
                    cells[grade] = points.to_string();
                    comment.into_iter().for_each(|column| cells[column] = comment_on(row));
                } else if !before.trim().is_empty() {
                    emptied.push(id);
                }
            }
            rows.push(cells);
        }
        let maximum = maximum.unwrap_or_default();
        let troubles = [
            (
                above,
                format!(
                    "have more points than the sheet's maximum of {maximum}; raise it on the site, or lower the tiers"
                ),
            ),
            (
                emptied,
                "had a grade in the roster, and have none in the gradebook; an upload may erase it"
                    .into(),
            ),
            (
                graded.into_keys().collect(),
                "are not on the roster, so the gradebook lacks their points".into(),
            ),
        ];
        for (teams, trouble) in troubles.into_iter().filter(|(teams, _)| !teams.is_empty()) {
            warnings.push(format!("these teams {trouble}: {}", text::quoted_list(teams)));
        }
        spreadsheet(titles, rows).cannot("write a sheet")
    }

    /// For a contest without a roster.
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

/// A site must get back its own numbers, and the dash that Moodle writes for "never".
fn defused(cell: &str) -> String {
    let is_plain = cell.chars().all(|sign| sign.is_ascii_digit() || "+-., ".contains(sign));
    if is_plain { cell.into() } else { as_text(cell) }
}

/// Moodle shows it as HTML.
fn comment_on(row: &Standing) -> String {
    let results = row.counted.iter().flatten().map(|counted| {
        let (score, problem) = (counted.score, counted.score.problem);
        let (verdict, most) = (score.summary.verdict, words::points(problem.max_points()));
        format!("{}: {verdict}, {} of {most}.", text::line(&problem.title), score.points())
    });
    let adjusted = (!row.adjustments.is_empty())
        .then(|| format!("Adjusted: {}.", words::adjustments(row, true)));
    let line = results.chain(adjusted).collect::<Vec<_>>().join(" ");
    as_text(&line.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"))
}
