//! Every route, and what all responses share.

use std::sync::Arc;

use axum::Router;
use axum::extract::{MatchedPath, Request, State};
use axum::http::{HeaderValue, header};
use axum::middleware::{self, Next};
use axum::response::Response;
use axum::routing::{get, post};

use super::http_error::{self, HttpError};
use super::pages::{board, problems, questions, session, team};
use super::visit::Visit;
use super::{Server, api, organizer, pages};
use crate::report::html::LIVE_POLICY;

/// A proxy has little room for headers.
const MAX_NEWS: usize = 50;

pub fn all(server: &Arc<Server>) -> Router {
    Router::new()
        .route("/", get(board::page))
        .route("/sign-in", get(session::sign_in_form).post(session::sign_in))
        .route("/sign-out", post(session::sign_out))
        .route("/problems", get(problems::list))
        .route("/problems/{id}", get(problems::one))
        .route("/problems/{id}/starters/{file}", get(problems::starter))
        .route("/problems/{id}/images/{*file}", get(problems::image))
        .route("/problems/{id}/rules", get(problems::rules))
        .route("/problems/{id}/submissions", post(team::upload))
        .route("/submissions", get(team::list))
        .route("/submissions/{id}", get(team::one))
        .route("/submissions/{id}/file", get(api::submissions::file))
        .route("/questions", get(questions::page).post(questions::ask))
        .route("/api/standings", get(board::json))
        .route("/api/problems", get(api::problems))
        .route("/api/problems/{id}/submissions", post(api::submissions::upload))
        .route("/api/submissions", get(api::submissions::list))
        .route("/api/submissions/{id}", get(api::submissions::one))
        .route("/api/submissions/{id}/file", get(api::submissions::file))
        .route("/api/announcements", get(api::messages::announcements))
        .route("/api/questions", get(api::messages::questions).post(api::messages::ask))
        .route("/banner", get(pages::banner_alone))
        .route("/health", get(api::health))
        .merge(for_the_organizer())
        .fallback(async || HttpError::not_found("page"))
        .layer(middleware::from_fn_with_state(Arc::clone(server), around))
}

fn for_the_organizer() -> Router {
    let guard = async |visit: Visit, request: Request, next: Next| match visit.organizer() {
        Ok(()) => Ok(next.run(request).await),
        Err(error) => Err(error),
    };
    Router::new()
        .route("/api/submissions/{id}/{action}", post(api::submissions::act))
        .route("/api/announcements", post(api::messages::announce))
        .route("/api/announcements/{id}/withdraw", post(api::messages::withdraw))
        .route("/api/questions/{id}/answer", post(api::messages::answer))
        .route("/organizer", get(organizer::overview::page))
        .route("/organizer/export", get(organizer::export::zip))
        .route("/organizer/submissions", get(organizer::submissions::list))
        .route("/organizer/submissions/{id}/{action}", post(organizer::submissions::act))
        .route("/organizer/teams", get(organizer::teams::page))
        .route("/organizer/tokens", post(organizer::slips::issue))
        .route("/organizer/announcements", post(questions::announce))
        .route("/organizer/announcements/{id}/withdraw", post(questions::withdraw))
        .route("/organizer/questions/{id}/answer", post(questions::answer))
        .route("/organizer/board", get(organizer::boards::unfrozen))
        .route("/organizer/ceremony", get(organizer::ceremony::page))
        .route_layer(middleware::from_fn(guard))
}

/// Finds out who is asking, and gives the response an error's body, the security headers, and a line in the log.
async fn around(State(server): State<Arc<Server>>, request: Request, next: Next) -> Response {
    let (mut parts, body) = request.into_parts();
    let (method, visit) = (parts.method.clone(), Visit::begin(server, &parts).await);
    // The route and not the address, which holds whatever a client chose to put there.
    let route =
        parts.extensions.get::<MatchedPath>().map_or("none", MatchedPath::as_str).to_owned();
    parts.extensions.insert(visit.clone());
    let mut response =
        http_error::add_body(next.run(Request::from_parts(parts, body)).await, &visit);
    let headers = response.headers_mut();
    let policy = HeaderValue::try_from(format!("{}; frame-ancestors 'none'", *LIVE_POLICY));
    headers.insert(header::CONTENT_SECURITY_POLICY, policy.expect("the policy is ASCII"));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("same-origin"));
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    if visit.is_poll() && !visit.is_from_a_program() {
        headers.insert("guessjudge-news", news(&visit));
    }
    match response.status().as_u16() {
        // An open page that waits for the start, or for a sign-in, asks again and again.
        status @ 400.. if !visit.is_poll() => tracing::info!(%method, %route, status, "refused"),
        status => tracing::debug!(%method, %route, status, "answered"),
    }
    response
}

/// The times of the latest messages, from which a browser counts those that it has not read. They
/// are no part of the page, so that many teams can share one.
fn news(visit: &Visit) -> HeaderValue {
    let times = visit.server.state().messages.news_for(visit.principal.as_ref().ok());
    let times = times.iter().take(MAX_NEWS).map(|time| time.as_microsecond().to_string());
    HeaderValue::try_from(times.collect::<Vec<_>>().join(",")).expect("numbers are ASCII")
}
