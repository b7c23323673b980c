use std::time::Duration;

use axum::Json;
use axum::body::Body;
use axum::extract::{Path, Query};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::time::{Instant, timeout_at};

use crate::report::json::ResultObject;
use crate::server::actions::{rulings, upload};
use crate::server::http::download::download;
use crate::server::http::error::HttpError;
use crate::server::results::{Results, Row};
use crate::server::visit::Visit;

const LONGEST_WAIT: u64 = 30;

#[derive(Deserialize)]
pub struct Patience {
    /// Seconds for which to hold the answer back while the submission is not done.
    #[serde(default)]
    wait: u64,
}

#[derive(Serialize)]
struct Progress<'a> {
    status: &'static str,
    result: Option<ResultObject<'a>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    void: bool,
}

pub async fn upload(
    visit: Visit,
    Path(problem): Path<String>,
    body: Body,
) -> Result<Response, HttpError> {
    let id = upload::take(&visit, visit.team(), &problem, body).await?;
    Ok((StatusCode::ACCEPTED, Json(json!({ "id": id }))).into_response())
}

pub async fn list(visit: Visit) -> Result<Json<Value>, HttpError> {
    let describe = |row: &Row| {
        let submission = row.tracked.submission();
        json!({
            "id": row.tracked.id,
            "team": submission.team,
            "problem": row.problem.id,
            "time": submission.arrived,
            "file": submission.name,
            "status": row.tracked.status(),
            "counts": row.counts(),
            "void": submission.is_void,
        })
    };
    visit
        .blocking(move |visit| {
            let listed: Value = Results::of_reader(visit)?.rows().iter().map(describe).collect();
            Ok(Json(json!({ "submissions": listed })))
        })
        .await
}

pub async fn one(
    mut visit: Visit,
    Path(id): Path<String>,
    Query(patience): Query<Patience>,
) -> Result<Response, HttpError> {
    let deadline = Instant::now() + Duration::from_secs(patience.wait.min(LONGEST_WAIT));
    let mut changes = visit.server.version.subscribe();
    loop {
        let id = id.clone();
        let answer = move |visit: &Visit| {
            let results = Results::around(visit, &id)?;
            let row = results.row(&id)?;
            let review = row.review(visit)?;
            let is_due = review.is_some()
                || row.tracked.submission().is_void
                || Instant::now() >= deadline
                || visit.server.state().closed;
            if !is_due {
                return Ok(None);
            }
            let result = review.as_ref().map(|review| ResultObject::private(&review.outcome));
            let progress = Progress {
                status: row.tracked.status(),
                result,
                void: row.tracked.submission().is_void,
            };
            Ok(Some(Json(progress).into_response()))
        };
        if let Some(response) = visit.blocking(answer).await? {
            return Ok(response);
        }
        let _ = timeout_at(deadline, changes.changed()).await;
        visit.now = Timestamp::now();
    }
}

pub async fn file(visit: Visit, Path(id): Path<String>) -> Result<Response, HttpError> {
    visit
        .blocking(move |visit| {
            let results = Results::around(visit, &id)?;
            let submission = results.row(&id)?.tracked.submission();
            let bytes = submission.as_handed_in().map_err(|_| {
                HttpError::new(StatusCode::NOT_FOUND, "The judge cannot read that file.")
            })?;
            Ok(download(&submission.name, bytes))
        })
        .await
}

pub async fn act(
    visit: Visit,
    Path((id, action)): Path<(String, String)>,
) -> Result<Json<Value>, HttpError> {
    visit
        .blocking(move |visit| {
            rulings::carry_out(visit, &id, &action)?;
            Ok(Json(json!({ "id": id })))
        })
        .await
}
