//! What needs the organizer's attention, and the export.

use askama::Template;
use axum::extract::Query;
use axum::http::StatusCode;
use serde::Deserialize;

use super::{boards, follow};
use crate::common::error::{Error, Result};
use crate::export::Export;
use crate::grading::Graded;
use crate::report::html::{Page, filters};
use crate::server::http_error::HttpError;
use crate::server::pages::{Answer, download};
use crate::server::reload;
use crate::server::results::{Results, Row};
use crate::server::snapshot::Snapshot;
use crate::server::submissions::Tracked;
use crate::server::visit::Visit;
use crate::store::Action;

/// How many of a long list are shown.
const SHOWN: usize = 30;

#[derive(Template)]
#[template(path = "organizer/overview.html")]
struct Overview<'a> {
    name: &'a str,
    reload_error: Option<String>,
    reveal_undone: bool,
    warnings: &'a [String],
    no_ceremony: Option<&'static str>,
    workers: Vec<String>,
    waiting: Vec<&'a Row<'a>>,
    troubled: Vec<&'a Row<'a>>,
    actions: Vec<Action>,
}

#[derive(Deserialize)]
pub struct ExportOptions {
    force: Option<String>,
}

pub async fn page(visit: Visit) -> Answer {
    let workers = visit.server.engine.workers();
    follow(visit, workers.clone(), move |visit| {
        let results = Results::all(visit);
        let (snapshot, rows) = (&results.snapshot, results.rows());
        let mut waiting: Vec<&Row> =
            rows.iter().filter(|row| row.tracked.needs_judging()).collect();
        waiting.sort_by_key(|row| !row.tracked.is_running);
        let (reload_error, reveal_undone) = {
            let state = visit.server.state();
            (
                state.reload_error.clone(),
                state.reveal_undone && !snapshot.contest.live.is_revealed(visit.now),
            )
        };
        let overview = Overview {
            name: &snapshot.contest.name,
            reload_error,
            reveal_undone,
            warnings: &snapshot.warnings,
            no_ceremony: boards::why_no_ceremony(&snapshot.contest),
            workers,
            troubled: waiting.iter().copied().filter(|row| row.tracked.trouble.is_some()).collect(),
            waiting,
            actions: visit.server.store.latest_actions(SHOWN)?,
        };
        Ok(Page::new("Console", &overview))
    })
    .await
}

pub async fn export(visit: Visit, Query(options): Query<ExportOptions>) -> Answer {
    visit
        .blocking(move |visit| match pack(visit, options.force.is_some()) {
            Err(Error::Input(why)) => {
                Err(HttpError::new(StatusCode::CONFLICT, format!("Nothing was exported: {why}")))
            }
            zip => Ok(download("export.zip", zip?)),
        })
        .await
}

fn pack(visit: &Visit, is_forced: bool) -> Result<Vec<u8>> {
    // The teams' files are not watched, so any of them may be new, changed or gone.
    reload::at_once(&visit.server);
    let (results, store) = (Results::all(visit), &visit.server.store);
    let Snapshot { contest, teams, roster, warnings, .. } = &*results.snapshot;
    let rejected = visit.server.state().reload_error.clone();
    let rejected = rejected.map(|error| format!("the saved files are not taken up: {error}"));
    if let Some(rejected) = rejected.as_ref().filter(|_| !is_forced) {
        return Err(Error::Input(format!(
            "{rejected}\nMend that, or add ?force to this address to grade by the files as they were before."
        )));
    }
    let current = |tracked: &Tracked| match tracked.needs_judging() {
        // A verdict that only stands until a new one lands is no grade.
        true => Ok(Graded {
            summary: tracked.graded.summary.clone().filter(|_| !tracked.is_outdated),
            ..Graded::clone(&tracked.graded)
        }),
        false => Graded::look_up(contest, store, tracked.submission().clone(), |_, _| true),
    };
    let graded = results.tracked().iter().map(current).collect::<Result<Vec<_>>>()?;
    let export = Export::new(contest, teams, roster.as_ref(), &graded, store)?;
    if let Some(doubt) = export.doubts().first().filter(|_| !is_forced) {
        return Err(Error::Input(format!(
            "{doubt}. Wait for the queue, or add ?force to this address to leave such teams' grades empty."
        )));
    }
    export.as_one_zip(rejected.into_iter().chain(warnings.clone()).collect())
}
