//! Every route.

use std::sync::Arc;

use axum::Router;
use axum::extract::Request;
use axum::middleware::{self, Next};
use axum::routing::{get, post};

use super::http::error::HttpError;
use super::live::state::Server;
use super::middleware::around;
use super::organizer::slips::LatestSlips;
use super::pages::board::{self, Boards};
use super::pages::{message, problems, questions, session, team};
use super::visit::Visit;
use super::{api, organizer};

pub fn all(server: &Arc<Server>) -> Router {
    let boards = Arc::new(Boards::default());
    Router::new()
        .route("/", get(board::page).with_state(Arc::clone(&boards)))
        .route("/sign-in", get(session::sign_in_form).post(session::sign_in))
        .route("/sign-out", post(session::sign_out))
        .route("/problems", get(problems::list))
        .route("/problems/{id}", get(problems::one))
        .route("/problems/{id}/starters/{file}", get(problems::starter))
        .route("/problems/{id}/images/{*file}", get(problems::image))
        .route("/problems/{id}/statement.pdf", get(problems::pdf))
        .route("/problems/{id}/attachments/{*file}", get(problems::attachment))
        .route("/problems/{id}/rules", get(problems::rules))
        .route("/problems/{id}/submissions", post(team::upload))
        .route("/submissions", get(team::list))
        .route("/submissions/{id}", get(team::one))
        .route("/submissions/{id}/file", get(api::submissions::file))
        .route("/questions", get(questions::page).post(questions::ask))
        .route("/api/standings", get(board::json).with_state(boards))
        .route("/api/problems", get(api::contest::problems))
        .route("/api/problems/{id}/submissions", post(api::submissions::upload))
        .route("/api/submissions", get(api::submissions::list))
        .route("/api/submissions/{id}", get(api::submissions::one))
        .route("/api/submissions/{id}/file", get(api::submissions::file))
        .route("/api/announcements", get(api::messages::announcements))
        .route("/api/questions", get(api::messages::questions).post(api::messages::ask))
        .route("/banner", get(message::banner_alone))
        .route("/health", get(api::contest::health))
        .merge(for_the_organizer())
        .fallback(async || HttpError::not_found("page"))
        .layer(middleware::from_fn_with_state(Arc::clone(server), around))
}

fn for_the_organizer() -> Router {
    let guard = async |visit: Visit, request: Request, next: Next| {
        visit.check_organizer()?;
        Ok::<_, HttpError>(next.run(request).await)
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
        .with_state(Arc::new(LatestSlips::default()))
}
