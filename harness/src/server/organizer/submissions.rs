//! All submissions, and what the organizer can do with one.

use askama::Template;
use axum::extract::{Path, Query};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect};
use serde::Deserialize;

use super::follow;
use crate::common::sync::lock;
use crate::common::text;
use crate::contest::TeamId;
use crate::report::html::{Page, filters};
use crate::report::words;
use crate::rules::Verdict;
use crate::server::http_error::HttpError;
use crate::server::pages::Answer;
use crate::server::pages::pager::{self, Pager};
use crate::server::results::{Results, Row};
use crate::server::snapshot::Snapshot;
use crate::server::visit::Visit;

const PAGE_SIZE: usize = 200;
/// Among the verdicts to filter by.
const VOID: &str = "void";

/// Each is empty for all.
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
            carry_out(visit, &id, &action)
                .map(|()| Redirect::to(&format!("/submissions/{id}")).into_response())
        })
        .await
}

/// The store has it first, so that it survives a kill.
pub fn carry_out(visit: &Visit, id: &str, action: &str) -> Result<(), HttpError> {
    let server = &visit.server;
    let _acting = lock(&server.acting);
    let tracked = server
        .state()
        .submissions
        .get(id)
        .cloned()
        .ok_or_else(|| HttpError::not_found("submission"))?;
    match action {
        "rejudge" => {
            let job = tracked.graded.stored_as();
            server.store.request_rejudge(id, job)?;
            server.change(|state| {
                // Equal files share a record.
                let twins = state.submissions.all().iter().filter(|other| {
                    other.id == id || job.is_some() && other.graded.stored_as() == job
                });
                twins
                    .map(|twin| twin.id.clone())
                    .collect::<Vec<_>>()
                    .iter()
                    .for_each(|id| state.submissions.judge_again(id));
            });
        }
        "void" | "restore" if tracked.submission().arrived.is_none() => {
            return Err(HttpError::new(
                StatusCode::CONFLICT,
                "Only an upload can be void. Take this file out of the folder or the contest file.",
            ));
        }
        "void" | "restore" if tracked.submission().is_void == (action == "void") => return Ok(()),
        "void" | "restore" => {
            server.store.set_void(id, action == "void")?;
            server.change(|state| state.submissions.set_void(id, action == "void"));
        }
        _ => return Err(HttpError::not_found("action")),
    }
    tracing::info!(team = %text::line(&tracked.submission().team), %id, "{action}");
    Ok(())
}
