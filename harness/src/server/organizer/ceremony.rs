//! Leads from the frozen board to the final one. Each team has two steps: it is pointed out, and
//! then uncovered. A last step shows the top.

use std::collections::BTreeSet;

use askama::Template;
use axum::extract::Query;
use serde::Deserialize;

use super::console::follow;
use crate::common::text;
use crate::contest::{Contest, Team};
use crate::report::Audience;
use crate::report::html::Page;
use crate::server::pages::frame::Answer;
use crate::server::results::Results;
use crate::server::visit::Visit;
use crate::standings::Standings;

#[derive(Deserialize)]
pub struct Wanted {
    #[serde(default)]
    step: usize,
}

#[derive(Template)]
#[template(path = "organizer/ceremony.html")]
struct Ceremony<'a> {
    step: usize,
    last_step: usize,
    /// How many teams are still covered.
    covered: usize,
    current: Option<&'a Team>,
    board: String,
}

#[derive(Template)]
#[template(path = "organizer/no_ceremony.html")]
struct NotYet<'a> {
    why: &'a str,
}

impl Ceremony<'_> {
    fn next_step(&self) -> &'static str {
        if self.covered == 0 {
            "Show the winners"
        } else if self.step.is_multiple_of(2) {
            "Go to the next team"
        } else {
            "Uncover it"
        }
    }
}

pub fn why_no_ceremony(contest: &Contest) -> Option<&'static str> {
    if contest.live.freeze.is_none() || contest.last_end().is_none() {
        Some("A ceremony needs `freeze` and `end` under [live], and `reveal` after `end`.")
    } else if contest.live.reveal <= contest.last_end() {
        Some("A ceremony needs `reveal` after `end`. As it is, the public board thaws at the end.")
    } else {
        None
    }
}

pub async fn page(visit: Visit, Query(Wanted { step }): Query<Wanted>) -> Answer {
    let has_ended = visit.contest().last_end().is_some_and(|end| visit.now > end);
    follow(visit, has_ended, move |visit| {
        let not_yet = |why: &str| Ok(Page::new("Ceremony", &NotYet { why }));
        if let Some(why) = why_no_ceremony(visit.contest()) {
            return not_yet(why);
        } else if !has_ended {
            return not_yet("The ceremony opens when the contest has ended for every team.");
        }
        let results = Results::all(visit);
        match verdicts_to_come(&results) {
            0 => Ok(at_step(&results, step, visit)),
            count => not_yet(&format!(
                "The ceremony waits for {}.",
                text::count(count, "more verdict", "more verdicts")
            )),
        }
    })
    .await
}

fn verdicts_to_come(results: &Results) -> usize {
    let is_shown = |id| results.snapshot.teams.get(id).is_some_and(|team| !team.is_hidden);
    let waiting = results.tracked().iter().filter(|tracked| tracked.needs_judging());
    waiting.filter(|tracked| is_shown(&tracked.submission().team)).count()
}

/// Uncovering a team does not reorder those that are still covered, so the steps follow the frozen board upward.
fn at_step(results: &Results, step: usize, visit: &Visit) -> Page {
    let with = |uncovered: &[&Team]| {
        let uncovered: BTreeSet<_> = uncovered.iter().map(|team| &team.id).collect();
        results.standings(|snapshot, graded| {
            Standings::frozen_but_for(&snapshot.contest, &snapshot.teams, graded, &uncovered)
        })
    };
    let frozen = with(&[]);
    let order: Vec<&Team> =
        frozen.rows.iter().rev().filter(|row| row.has_left_out()).map(|row| row.team).collect();
    let last_step = if order.is_empty() { 0 } else { 2 * order.len() + 1 };
    let step = step.min(last_step);
    let current = step.checked_sub(1).and_then(|step| order.get(step / 2)).copied();
    let board = Page::board(&with(&order[..step / 2]), Audience::Public, visit.now);
    let covered = order.len() - step / 2;
    Page::new(board.title, &Ceremony { step, last_step, covered, current, board: board.body })
}
