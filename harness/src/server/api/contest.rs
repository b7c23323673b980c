//! The server's health, and the list of problems.

use axum::Json;
use serde_json::{Value, json};

use crate::server::http::error::HttpError;
use crate::server::visit::Visit;

pub async fn health(visit: Visit) -> Result<Json<Value>, HttpError> {
    visit.blocking(|visit| Ok(visit.server.store.is_empty()?)).await?;
    Ok(Json(json!({ "status": "ok" })))
}

pub async fn problems(visit: Visit) -> Result<Json<Value>, HttpError> {
    visit.check_started()?;
    let problems = visit.contest().problems.iter().map(|problem| {
        let play = &problem.play;
        let range = play.has_range().then_some(play.range);
        let (min, max) = (range.map(|range| range.min), range.map(|range| range.max));
        json!({ "id": problem.id, "title": problem.title, "role": play.role, "min": min, "max": max })
    });
    Ok(Json(json!({ "problems": problems.collect::<Value>() })))
}
