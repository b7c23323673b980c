//! The routes for programs, beside the standings.

use std::time::Duration;

use axum::Json;
use axum::body::Body;
use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::time::{Instant, timeout_at};

use super::http_error::HttpError;
use super::{Shared, Site, auth, blocking, intake};
use crate::report::json::ResultObject;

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
}

pub async fn health(State(site): State<Shared>) -> Result<Json<Value>, HttpError> {
    blocking(&site, |site| Ok(site.store.is_empty()?)).await?;
    Ok(Json(json!({ "status": "ok" })))
}

pub async fn problems(State(site): State<Shared>) -> Result<Json<Value>, HttpError> {
    intake::check_started(&site, Timestamp::now())?;
    let problems = site.contest.problems.iter().map(|problem| {
        let play = &problem.play;
        let [min, max] = [play.range.min, play.range.max].map(|end| (!play.role.is_auditor()).then_some(end));
        json!({ "id": problem.id, "title": problem.title, "role": play.role, "min": min, "max": max })
    });
    Ok(Json(json!({ "problems": problems.collect::<Value>() })))
}

pub async fn upload(
    State(site): State<Shared>,
    Path(problem): Path<String>,
    headers: HeaderMap,
    body: Body,
) -> Result<Response, HttpError> {
    let team = auth::by_header(&site, &headers).await;
    let id = intake::take(&site, team, &problem, &headers, body).await?;
    Ok((StatusCode::ACCEPTED, Json(json!({ "id": id }))).into_response())
}

pub async fn submission(
    State(site): State<Shared>,
    Path(id): Path<String>,
    Query(patience): Query<Patience>,
    headers: HeaderMap,
) -> Result<Response, HttpError> {
    let team = auth::by_header(&site, &headers).await?;
    intake::check_started(&site, Timestamp::now())?;
    let deadline = Instant::now() + Duration::from_secs(patience.wait.min(LONGEST_WAIT));
    let mut changes = site.version.subscribe();
    loop {
        let (team, id) = (team.id.clone(), id.clone());
        let answer = move |site: &Site| {
            let ticket = site.ticket(&team, &id)?;
            let review = site.review(&ticket.graded)?;
            let due = review.is_some() || Instant::now() >= deadline || site.ledger().closed;
            let result = review.as_ref().map(|review| ResultObject::private(&review.outcome));
            Ok(due.then(|| Json(Progress { status: ticket.status(), result }).into_response()))
        };
        if let Some(response) = blocking(&site, answer).await? {
            return Ok(response);
        }
        let _ = timeout_at(deadline, changes.changed()).await;
    }
}
