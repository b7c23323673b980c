//! All submissions, and what the organizer can do with one.

use askama::Template;
use axum::extract::{Path, Query};
use axum::response::{IntoResponse, Redirect};
use serde::Deserialize;

use super::console::follow;
use crate::common::text;
use crate::contest::TeamId;
use crate::report::html::{Page, filters};
use crate::report::words;
use crate::rules::Verdict;
use crate::server::actions::rulings;
use crate::server::live::snapshot::Snapshot;
use crate::server::pages::frame::Answer;
use crate::server::pages::pager::{self, Pager};
use crate::server::results::{Results, Row};
use crate::server::visit::Visit;

const PAGE_SIZE: usize = 200;
/// The filter offers this among the verdicts, though it is none.
const VOID: &str = "void";

/// An empty field lets every submission through.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Filter {
    team: String,
    problem: String,
    verdict: String,
}

#[derive(Template)]
#[template(path = "organizer/submissions.html")]
struct List<'a> {
    snapshot: &'a Snapshot,
    filter: &'a Filter,
    /// Those on this page.
    rows: &'a [Row<'a>],
    matches: usize,
    pager: Pager,
}

pub async fn list(
    visit: Visit,
    Query(filter): Query<Filter>,
    Query(wanted): Query<pager::Wanted>,
) -> Answer {
    follow(visit, (), move |visit| {
        let (results, team) = (Results::all(visit), TeamId::new(&filter.team));
        let mut rows = results.rows();
        rows.retain(|row| {
            team.as_ref().is_none_or(|team| *team == row.tracked.submission().team)
                && (filter.problem.is_empty() || row.problem.is_called(&filter.problem))
                && filter.takes_verdict_of(row)
        });
        rows.reverse();
        let matches = rows.len();
        let (pager, rows) = wanted.of(&rows, PAGE_SIZE, &visit.address);
        Ok(Page::new(
            "All submissions",
            &List { snapshot: &results.snapshot, filter: &filter, rows, matches, pager },
        ))
    })
    .await
}

impl Filter {
    fn takes_verdict_of(&self, row: &Row) -> bool {
        match self.verdict.as_str() {
            "" => true,
            VOID => row.tracked.submission().is_void,
            verdict => row.score.is_some_and(|score| score.summary.verdict.name() == verdict),
        }
    }
}

pub async fn act(visit: Visit, Path((id, action)): Path<(String, String)>) -> Answer {
    visit
        .blocking(move |visit| {
            rulings::carry_out(visit, &id, &action)?;
            Ok(Redirect::to(&format!("/submissions/{id}")).into_response())
        })
        .await
}
