//! A live contest over HTTP. It is the judge, store and pages of `run`, with a queue in front.

mod api;
mod auth;
mod board;
mod cookies;
mod fair_queue;
mod form;
mod http_error;
mod intake;
mod judging;
mod listener;
mod pages;
mod site;
mod statement;
mod submissions;
mod throttle;

use std::net::TcpListener;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Router;
use axum::extract::{DefaultBodyLimit, MatchedPath, Request, State};
use axum::http::{HeaderValue, header};
use axum::middleware::{self, Next};
use axum::response::Response;
use axum::routing::{get, post};

pub use site::Site;

use self::http_error::HttpError;
use self::pages::{problems, session, team};
use crate::error::{Cannot, Result};
use crate::grading::Engine;
use crate::report::html::LIVE_POLICY;

/// How long a stop waits for the submissions in hand. The rest are judged after a restart.
const GRACE: Duration = Duration::from_secs(5);

type Shared = Arc<Site>;

/// Serves until SIGINT or SIGTERM.
pub fn serve(site: Site, engine: Box<dyn Engine>, jobs: usize, socket: TcpListener) -> Result<()> {
    let site = Arc::new(site);
    let shared = Arc::clone(&site);
    let judges = std::thread::Builder::new()
        .spawn(move || judging::until_closed(&shared, &*engine, jobs))
        .cannot("start a thread")?;
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(2)
        .max_blocking_threads(16)
        .enable_all()
        .build();
    let served =
        runtime
            .cannot("start the server")?
            .block_on(listener::run(socket, routes(&site), || site.close()));
    let stopping = Instant::now();
    while !judges.is_finished() && stopping.elapsed() < GRACE {
        std::thread::sleep(Duration::from_millis(20));
    }
    tracing::info!("stopped");
    served.cannot("serve")
}

fn routes(site: &Shared) -> Router {
    Router::new()
        .route("/", get(board::page))
        .route("/sign-in", get(session::sign_in_form).post(session::sign_in))
        .route("/sign-out", post(session::sign_out))
        .route("/problems", get(problems::list))
        .route("/problems/{id}", get(problems::one))
        .route("/problems/{id}/starters/{file}", get(problems::starter))
        .route("/problems/{id}/submissions", post(team::upload))
        .route("/submissions", get(team::list))
        .route("/submissions/{id}", get(team::one))
        .route("/api/standings", get(board::json))
        .route("/api/problems", get(api::problems))
        .route("/api/problems/{id}/submissions", post(api::upload))
        .route("/api/submissions/{id}", get(api::submission))
        .route("/health", get(api::health))
        .fallback(async || HttpError::not_found("page"))
        .layer(DefaultBodyLimit::max(4096))
        .layer(middleware::from_fn_with_state(Arc::clone(site), finish))
        .with_state(Arc::clone(site))
}

/// What every response gets: a refusal's body, the security headers, and a line in the log.
async fn finish(State(site): State<Shared>, request: Request, next: Next) -> Response {
    let (method, for_a_program) =
        (request.method().clone(), request.uri().path().starts_with("/api/"));
    // The route and not the address, which holds whatever a client chose to put there.
    let route =
        request.extensions().get::<MatchedPath>().map_or("none", MatchedPath::as_str).to_owned();
    let mut response = http_error::dress(next.run(request).await, &site, for_a_program);
    let headers = response.headers_mut();
    let policy = HeaderValue::try_from(format!("{}; frame-ancestors 'none'", *LIVE_POLICY));
    headers.insert(header::CONTENT_SECURITY_POLICY, policy.expect("the policy is ASCII"));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("same-origin"));
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    match response.status().as_u16() {
        status @ 400.. => tracing::info!(%method, %route, status, "refused"),
        status => tracing::debug!(%method, %route, status, "answered"),
    }
    response
}

/// Does work that may block, on the store or a lock, off the threads that serve connections.
async fn blocking<T: Send + 'static>(
    site: &Shared,
    work: impl FnOnce(&Site) -> Result<T, HttpError> + Send + 'static,
) -> Result<T, HttpError> {
    let site = Arc::clone(site);
    tokio::task::spawn_blocking(move || work(&site)).await.cannot("finish a request")?
}
