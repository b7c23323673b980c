//! What needs the organizer's attention, and the export.

use askama::Template;
use axum::extract::Query;
use axum::http::StatusCode;
use serde::Deserialize;

use super::{boards, follow};
use crate::error::Error;
use crate::report::html::{Page, filters};
use crate::server::http_error::HttpError;
use crate::server::pages::{Answer, download};
use crate::server::results::{Results, Row};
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
pub struct Export {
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

/// From the files and the store, as the command makes it.
pub async fn export(visit: Visit, Query(options): Query<Export>) -> Answer {
    visit
        .blocking(move |visit| {
            match crate::export::as_one_zip(
                visit.contest(),
                &visit.site.store,
                options.force.is_some(),
            ) {
                Err(Error::Input(why)) => Err(HttpError::new(
                    StatusCode::CONFLICT,
                    format!("Nothing was exported: {why}"),
                )),
                zip => Ok(download("export.zip", zip?)),
            }
        })
        .await
}
