//! Puts a page under its banner. Every page follows the server in one way: it asks for itself
//! again with its tag, and is rendered only when that has changed.

use std::hash::Hash;

use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Response};

use super::banner::Banner;
use crate::report::html::Page;
use crate::server::http::error::HttpError;
use crate::server::http::rendered;
use crate::server::visit::Visit;

pub type Answer = Result<Response, HttpError>;

/// `depends_on` is all that changes the page, beside the contest's files, its clock and its messages.
pub async fn follow(
    visit: Visit,
    depends_on: impl Hash,
    render: impl FnOnce(&Visit) -> Result<Page, HttpError> + Send + 'static,
) -> Answer {
    let banner = Banner::of(&visit).with_reader(&visit);
    let messages = visit.server.state().messages.version;
    let tag = rendered::tag_of(&(
        &visit.server.run,
        visit.snapshot.generation,
        &visit.address,
        &banner,
        messages,
        depends_on,
    ));
    let response = if rendered::is_shown(&visit.headers, &tag) {
        StatusCode::NOT_MODIFIED.into_response()
    } else {
        visit.blocking(move |visit| Ok(framed(&banner, &render(visit)?))).await?.into_response()
    };
    Ok(rendered::tagged(response, tag))
}

/// Frames a page that does not follow the server, such as the answer to a form, which
/// cannot be asked for again.
pub fn once(visit: &Visit, page: &Page) -> Html<String> {
    framed(&Banner::of(visit).with_reader(visit), page)
}

pub fn framed(banner: &Banner, page: &Page) -> Html<String> {
    Html(page.live_document(&banner.to_string()))
}
