//! What keeps an export from being right: results that do not stand, and work that is missing.

use std::collections::BTreeSet;

use crate::common::error::Result;
use crate::common::text;
use crate::contest::{Contest, Roster};
use crate::grading::{self, Graded};
use crate::standings::Standings;
use crate::store::Store;
use crate::submission::Gap;

/// A gap for each submission that is stale or provisional.
pub fn of_results(contest: &Contest, store: &Store, graded: &[Graded]) -> Result<Vec<Gap>> {
    let stale = grading::stale(contest, store, graded)?;
    let stale: BTreeSet<*const Graded> = stale.into_iter().map(std::ptr::from_ref).collect();
    let mut gaps = Vec::new();
    for graded in graded.iter().filter(|graded| !graded.submission.is_void) {
        let why = if stale.contains(&std::ptr::from_ref(graded)) {
            "is stale"
        } else if graded.summary.is_none() {
            // A judge-error is never stored, so the two cannot be told apart.
            "is not judged yet, or ended in a judge-error"
        } else if !graded.is_settled() {
            "ended in a judge-error"
        } else {
            continue;
        };
        let submission = &graded.submission;
        let time = submission.arrived.map(|time| format!(" at {}", text::time(time)));
        let text = format!(
            "{} of `{}` for `{}`{} {why}",
            submission.name,
            submission.team,
            contest.problems[submission.problem].id,
            time.unwrap_or_default()
        );
        gaps.push(Gap { text, teams: vec![submission.team.clone()] });
    }
    Ok(gaps)
}

/// A gap for each team that has handed in work, and has no row to take its grade.
pub fn of_roster(standings: &Standings, roster: &Roster) -> Vec<Gap> {
    let has_idle_team =
        standings.rows.iter().any(|row| !row.has_submission() && !row.team.is_hidden);
    let mut gaps = Vec::new();
    for row in &standings.rows {
        // A team that has left the roster is hidden, but its id may only have been corrected.
        let is_hidden_on_purpose =
            standings.contest.team_terms.get(&row.team.id).is_some_and(|terms| terms.is_hidden);
        let is_left_out = is_hidden_on_purpose || (row.team.is_hidden && !has_idle_team);
        if row.has_submission() && !is_left_out && roster.by_id(&row.team.id).is_none() {
            gaps.push(Gap::new(format!(
            "{} has handed in work, but is not on the roster; download the sheet again, add that row, or hide the team with a [[team]] table",
            row.team.in_words()
        )));
        }
    }
    gaps
}
