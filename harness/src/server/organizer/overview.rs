//! What needs the organizer's attention, and the export.

use askama::Template;
use axum::extract::Query;
use axum::http::StatusCode;
use serde::Deserialize;

use super::{boards, follow};
use crate::common::error::Error;
use crate::export::{Doubt, Export};
use crate::grading::Graded;
use crate::report::html::{Page, filters};
use crate::server::http_error::HttpError;
use crate::server::pages::{Answer, download};
use crate::server::results::{Results, Row};
use crate::server::snapshot::Snapshot;
use crate::server::submissions::Tracked;
use crate::server::visit::Visit;
use crate::standings::Standings;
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
    let workers = visit.site.engine.workers();
    follow(visit, workers.clone(), move |visit| {
        let results = Results::all(visit);
        let (snapshot, rows) = (&results.snapshot, results.rows());
        let mut waiting: Vec<&Row> =
            rows.iter().filter(|row| row.tracked.needs_judging()).collect();
        waiting.sort_by_key(|row| !row.tracked.is_running);
        let (reload_error, reveal_undone) = {
            let state = visit.site.state();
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
            actions: visit.site.store.latest_actions(SHOWN)?,
        };
        Ok(Page::new("Console", &overview))
    })
    .await
}

pub async fn export(visit: Visit, Query(options): Query<ExportOptions>) -> Answer {
    let pack = move |visit: &Visit| {
        let (results, store) = (Results::all(visit), &visit.site.store);
        let Snapshot { contest, teams, roster, .. } = &*results.snapshot;
        // A verdict that only stands until a new one lands is no grade.
        let current = |tracked: &Tracked| Graded {
            summary: tracked.graded.summary.clone().filter(|_| !tracked.is_outdated),
            ..Graded::clone(&tracked.graded)
        };
        let graded: Vec<Graded> = results.tracked().iter().map(current).collect();
        let doubts = Doubt::all(contest, store, &graded)?;
        if let Some(doubt) = doubts.first().filter(|_| options.force.is_none()) {
            return Err(Error::Input(format!(
                "{}. Wait for the queue, or download it from the console with grades left empty.",
                doubt.in_words(contest)
            )));
        }
        let standings = Standings::rank(contest, teams, &graded);
        Export {
            standings: &standings,
            roster: roster.as_ref(),
            graded: &graded,
            store,
            doubts: &doubts,
        }
        .as_one_zip()
    };
    visit
        .blocking(move |visit| match pack(visit) {
            Err(Error::Input(why)) => {
                Err(HttpError::new(StatusCode::CONFLICT, format!("Nothing was exported: {why}")))
            }
            zip => Ok(download("export.zip", zip?)),
        })
        .await
}
