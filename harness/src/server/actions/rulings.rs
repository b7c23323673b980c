//! What the organizer can do with a submission: have it judged again, void it, or restore it.

use axum::http::StatusCode;

use crate::common::sync::lock;
use crate::common::text;
use crate::server::http::error::HttpError;
use crate::server::visit::Visit;

/// An action reaches the store before the state, so that it survives a kill.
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
                let ids: Vec<String> = twins.map(|twin| twin.id.clone()).collect();
                for id in ids {
                    state.submissions.judge_again(&id);
                }
            });
        }
        "void" | "restore" => {
            if tracked.submission().arrived.is_none() {
                return Err(HttpError::new(
                    StatusCode::CONFLICT,
                    "Only an upload can be void. Take this file out of the folder or the contest file.",
                ));
            }
            let is_void = action == "void";
            if tracked.submission().is_void == is_void {
                return Ok(());
            }
            server.store.set_void(id, is_void)?;
            server.change(|state| state.submissions.set_void(id, is_void));
        }
        _ => return Err(HttpError::not_found("action")),
    }
    tracing::info!(team = %text::line(&tracked.submission().team), %id, "{action}");
    Ok(())
}
