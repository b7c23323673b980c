//! The unfrozen board, and the ceremony that leads to it from the frozen one.

use std::collections::BTreeSet;

use askama::Template;
use axum::extract::Query;
use serde::Deserialize;

use super::follow;
use crate::contest::{Contest, Team};
use crate::report::Audience;
use crate::report::html::Page;
use crate::server::pages::{Answer, message};
use crate::server::results::Results;
use crate::server::visit::Visit;
use crate::standings::Standings;

#[derive(Deserialize)]
pub struct Progress {
    /// How many teams are uncovered.
    #[serde(default)]
    step: usize,
}

#[derive(Template)]
#[template(path = "organizer/ceremony.html")]
struct Ceremony<'a> {
    step: usize,
    steps: usize,
    uncovered: Option<&'a Team>,
    board: String,
}

pub async fn unfrozen(visit: Visit) -> Answer {
    follow(visit, (), |visit| {
        let results = Results::all(visit);
        let standings = results.standings(|snapshot, graded| {
            Standings::rank(&snapshot.contest, &snapshot.teams, graded)
        });
        Ok(Page::board(&standings, Audience::Organizer(&visit.server.store), visit.now))
    })
    .await
}

pub fn why_no_ceremony(contest: &Contest) -> Option<&'static str> {
    match (contest.live.freeze, contest.last_end(), contest.live.reveal) {
        (None, ..) | (_, None, _) => {
            Some("A ceremony needs `freeze` and `end` under [live], and `reveal` after `end`.")
        }
        (_, end, reveal) if reveal <= end => Some(
            "A ceremony needs `reveal` after `end`. As it is, the public board thaws at the end.",
        ),
        _ => None,
    }
}

/// Uncovering a team does not reorder those that are still covered, so the steps follow the frozen board upward.
pub async fn ceremony(visit: Visit, Query(Progress { step }): Query<Progress>) -> Answer {
    let has_ended = visit.contest().last_end().is_some_and(|end| visit.now > end);
    follow(visit, has_ended, move |visit| {
        let too_early =
            (!has_ended).then_some("The ceremony opens when the contest has ended for every team.");
        if let Some(why) = why_no_ceremony(visit.contest()).or(too_early) {
            return Ok(message("Ceremony", why));
        }
        let results = Results::all(visit);
        let with = |uncovered: &[&Team]| {
            let uncovered: BTreeSet<_> = uncovered.iter().map(|team| &team.id).collect();
            results.standings(|snapshot, graded| {
                Standings::frozen_but_for(&snapshot.contest, &snapshot.teams, graded, &uncovered)
            })
        };
        let frozen = with(&[]);
        let order: Vec<&Team> =
            frozen.rows.iter().rev().filter(|row| row.has_left_out()).map(|row| row.team).collect();
        let (step, steps) = (step.min(order.len()), order.len());
        let board = Page::board(&with(&order[..step]), Audience::Public, visit.now);
        let ceremony =
            Ceremony { step, steps, uncovered: order[..step].last().copied(), board: board.body };
        Ok(Page::new(board.title, &ceremony))
    })
    .await
}
