//! The routes for people, and the one way in which their pages follow the server: each asks for
//! itself again with its tag, and is rendered only when that has changed.

mod banner;
pub mod board;
pub mod pager;
pub mod problems;
pub mod questions;
pub mod session;
pub mod team;
mod upload_form;

use std::hash::Hash;

use askama::Template;
use axum::http::{Method, StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use self::banner::Banner;
use super::http_error::HttpError;
use super::rendered;
use super::visit::Visit;
use crate::report::html::{Page, filters};

pub type Answer = Result<Response, HttpError>;

#[derive(Template)]
#[template(path = "live/message.html")]
struct Message<'a> {
    heading: &'a str,
    message: &'a str,
    /// Where to go after signing in, if this asks for a token.
    sign_in_to: Option<String>,
    back: Option<String>,
}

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
    let response = match rendered::is_shown(&visit.headers, &tag) {
        true => StatusCode::NOT_MODIFIED.into_response(),
        false => {
            visit.blocking(move |visit| Ok(framed(&banner, &render(visit)?))).await?.into_response()
        }
    };
    Ok(rendered::tagged(response, tag))
}

/// For the answer to a form, which cannot be asked for again.
pub fn once(visit: &Visit, page: &Page) -> Html<String> {
    framed(&Banner::of(visit), page)
}

/// What such a page asks for instead.
pub async fn banner_alone(visit: Visit) -> Answer {
    follow(visit, (), |_| Ok(message("", ""))).await
}

fn framed(banner: &Banner, page: &Page) -> Html<String> {
    Html(page.live_document(&banner.to_string()))
}

pub fn message(heading: &str, message: &str) -> Page {
    Page::new(heading, &Message { heading, message, sign_in_to: None, back: None })
}

fn sign_in_page(message: &str, then: String) -> Page {
    Page::new(
        "Sign in",
        &Message { heading: "Sign in", message, sign_in_to: Some(then), back: None },
    )
}

pub fn refusal(visit: &Visit, status: StatusCode, why: &str) -> Html<String> {
    let is_form = visit.method == Method::POST;
    let came_from = || {
        let page =
            url::Url::parse(super::auth::header_text(&visit.headers, header::REFERER)?).ok()?;
        session::own_address(&page[url::Position::BeforePath..])
    };
    let address = if is_form {
        came_from().unwrap_or("/submissions".into())
    } else {
        visit.address.to_string()
    };
    let is_upload = is_form && visit.address.path().starts_with("/problems/");
    let needs_the_organizer = !is_form && visit.address.path().starts_with("/organizer");
    let mut refusal =
        Message { heading: "That did not work", message: why, sign_in_to: None, back: None };
    if status == StatusCode::UNAUTHORIZED || status == StatusCode::FORBIDDEN && needs_the_organizer
    {
        (refusal.heading, refusal.sign_in_to) = ("Sign in", Some(address));
    } else if is_form {
        refusal.back = Some(address);
    } else if visit.check_started().is_err() {
        refusal.heading = "Not yet";
    }
    if is_upload {
        refusal.heading = "Your file was not taken";
    }
    let page = Page::new(refusal.heading, &refusal);
    once(visit, &page)
}

pub fn download(name: &str, bytes: impl Into<axum::body::Body>) -> Response {
    let plain: String = name
        .chars()
        .map(|character| {
            if character.is_ascii_alphanumeric() || "._-".contains(character) {
                character
            } else {
                '_'
            }
        })
        .collect();
    let exact = if plain == name {
        String::new()
    } else {
        format!("; filename*=UTF-8''{}", in_address(name))
    };
    let headers = [
        (header::CONTENT_TYPE, "application/octet-stream".into()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=\"{plain}\"{exact}")),
    ];
    (headers, bytes.into()).into_response()
}

pub fn in_address(text: &str) -> String {
    utf8_percent_encode(text, NON_ALPHANUMERIC).to_string()
}
