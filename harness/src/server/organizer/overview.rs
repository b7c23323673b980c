//! What needs the organizer's attention.

use askama::Template;

use super::{boards, follow};
use crate::report::html::{Page, filters};
use crate::server::pages::Answer;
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
