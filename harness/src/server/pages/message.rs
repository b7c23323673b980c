//! Pages that only say something: a notice, a request for a token, or why a request was refused.

use askama::Template;
use axum::http::{Method, StatusCode, header};
use axum::response::Html;

use super::frame::{Answer, follow, once};
use crate::report::html::{Page, filters};
use crate::server::http::address::own_address;
use crate::server::http::request::header_text;
use crate::server::visit::Visit;

#[derive(Template)]
#[template(path = "live/message.html")]
struct Message<'a> {
    heading: &'a str,
    message: &'a str,
    /// Where to go after signing in, if this asks for a token.
    sign_in_to: Option<String>,
    back: Option<String>,
}

/// The answer to a form cannot be asked for again, so its page asks for this instead.
pub async fn banner_alone(visit: Visit) -> Answer {
    follow(visit, (), |_| Ok(message("", ""))).await
}

pub fn message(heading: &str, message: &str) -> Page {
    Page::new(heading, &Message { heading, message, sign_in_to: None, back: None })
}

pub fn sign_in_page(message: &str, then: String) -> Page {
    Page::new(
        "Sign in",
        &Message { heading: "Sign in", message, sign_in_to: Some(then), back: None },
    )
}

pub fn refusal(visit: &Visit, status: StatusCode, why: &str) -> Html<String> {
    let is_form = visit.method == Method::POST;
    let came_from = || {
        let page = url::Url::parse(header_text(&visit.headers, header::REFERER)?).ok()?;
        own_address(&page[url::Position::BeforePath..])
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
    if status == StatusCode::UNAUTHORIZED
        || (status == StatusCode::FORBIDDEN && needs_the_organizer)
    {
        refusal.heading = "Sign in";
        refusal.sign_in_to = Some(address);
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
