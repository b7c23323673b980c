//! What is done around every request, whatever its route.

use std::sync::Arc;

use axum::Json;
use axum::extract::{MatchedPath, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::http::error::{HasBody, HttpError};
use super::live::state::Server;
use super::pages::message::refusal;
use super::visit::Visit;
use crate::report::html::LIVE_POLICY;

/// A proxy has little room for headers.
const MAX_NEWS: usize = 50;

/// Finds out who is asking, and gives the response an error's body, the security headers, and a line in the log.
pub async fn around(State(server): State<Arc<Server>>, request: Request, next: Next) -> Response {
    let (mut parts, body) = request.into_parts();
    let visit = Visit::begin(server, &parts).await;
    // The log gets the route and not the address, which holds whatever a client chose to put there.
    let route =
        parts.extensions.get::<MatchedPath>().map_or("none", MatchedPath::as_str).to_owned();
    parts.extensions.insert(visit.clone());
    let mut response = with_error_body(next.run(Request::from_parts(parts, body)).await, &visit);
    let headers = response.headers_mut();
    let policy = HeaderValue::try_from(format!("{}; frame-ancestors 'none'", *LIVE_POLICY));
    headers.insert(header::CONTENT_SECURITY_POLICY, policy.expect("the policy is ASCII"));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("same-origin"));
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    if visit.is_poll() && !visit.is_from_a_program() {
        headers.insert("guessjudge-news", news(&visit));
    }
    let (method, status) = (&visit.method, response.status().as_u16());
    // An open page that waits for the start or for a sign-in is refused again and again.
    if status >= 400 && !visit.is_poll() {
        tracing::info!(%method, %route, status, "refused");
    } else {
        tracing::debug!(%method, %route, status, "answered");
    }
    response
}

/// Gives every failure the same form, the router's own too: JSON for programs, and a page for people.
fn with_error_body(mut response: Response, visit: &Visit) -> Response {
    let status = response.status();
    if status.as_u16() < 400 || response.extensions().get::<HasBody>().is_some() {
        return response;
    }
    let plain =
        || HttpError::new(status, format!("{}.", status.canonical_reason().unwrap_or("Refused")));
    let error = response.extensions_mut().remove().unwrap_or_else(plain);
    let retry_after = error.retry_after();
    let message = error.into_message();
    let mut with_body = if visit.is_from_a_program() {
        (status, Json(serde_json::json!({ "error": message }))).into_response()
    } else {
        (status, refusal(visit, status, &message)).into_response()
    };
    let headers = with_body.headers_mut();
    if let Some(seconds) = retry_after {
        headers.insert(header::RETRY_AFTER, seconds.into());
    }
    if status == StatusCode::UNAUTHORIZED {
        headers.insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
    }
    if let Some(methods) = response.headers_mut().remove(header::ALLOW) {
        headers.insert(header::ALLOW, methods);
    }
    with_body
}

/// The times of the latest messages, from which a browser counts those that it has not read. They
/// are no part of the page, so that many teams can share one.
fn news(visit: &Visit) -> HeaderValue {
    let times = visit.server.state().messages.news_for(visit.principal.as_ref().ok());
    let times = times.iter().take(MAX_NEWS).map(|time| time.as_microsecond().to_string());
    HeaderValue::try_from(times.collect::<Vec<_>>().join(",")).expect("numbers are ASCII")
}
