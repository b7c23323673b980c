//! A request that is not carried out: JSON for programs, and a page for people.

use std::fmt::Display;

use axum::Json;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};

use super::pages;
use super::visit::Visit;
use crate::common::error::Error;
use crate::common::text;

#[derive(Clone, Debug)]
pub struct HttpError {
    status: StatusCode,
    message: String,
    retry_after: Option<i64>,
}

impl HttpError {
    pub fn new(status: StatusCode, message: impl Into<String>) -> HttpError {
        HttpError { status, message: message.into(), retry_after: None }
    }

    pub fn status(&self) -> StatusCode {
        self.status
    }

    pub fn into_message(self) -> String {
        self.message
    }

    pub fn forbidden(message: impl Into<String>) -> HttpError {
        HttpError::new(StatusCode::FORBIDDEN, message)
    }

    pub fn not_found(what: &str) -> HttpError {
        HttpError::new(StatusCode::NOT_FOUND, format!("There is no such {what}."))
    }

    pub fn too_often(seconds: i64) -> HttpError {
        let message = format!(
            "Too many uploads. Try again in {}.",
            text::count(seconds, "second", "seconds")
        );
        HttpError {
            retry_after: Some(seconds),
            ..HttpError::new(StatusCode::TOO_MANY_REQUESTS, message)
        }
    }

    pub fn not_stored(cause: impl Display) -> HttpError {
        tracing::error!("an upload was not stored: {}", text::line(cause));
        let message = "The upload was not stored, since the judge's disk is full or failing. Tell the organizer, then upload again.";
        HttpError::new(StatusCode::INSUFFICIENT_STORAGE, message)
    }
}

/// The cause names paths, so it goes to the log alone.
impl From<Error> for HttpError {
    fn from(error: Error) -> HttpError {
        tracing::error!("{}", text::line(error));
        HttpError::new(
            StatusCode::INTERNAL_SERVER_ERROR,
            "The judge failed. Tell the organizer, whose log says why.",
        )
    }
}

/// The body is added by `add_body`, which knows who is asking.
impl IntoResponse for HttpError {
    fn into_response(self) -> Response {
        (self.status, axum::Extension(self)).into_response()
    }
}

/// Marks a failure that has its own page.
#[derive(Clone)]
pub struct HasBody;

/// Gives every failure the same form, the router's own too.
pub fn add_body(mut response: Response, visit: &Visit) -> Response {
    let status = response.status();
    if status.as_u16() < 400 || response.extensions().get::<HasBody>().is_some() {
        return response;
    }
    let plain =
        || HttpError::new(status, format!("{}.", status.canonical_reason().unwrap_or("Refused")));
    let HttpError { message, retry_after, .. } =
        response.extensions_mut().remove().unwrap_or_else(plain);
    let mut with_body = match visit.is_from_a_program() {
        true => (status, Json(serde_json::json!({ "error": message }))).into_response(),
        false => (status, pages::refusal(visit, status, &message)).into_response(),
    };
    let extras = [
        (header::RETRY_AFTER, retry_after.map(HeaderValue::from)),
        (
            header::WWW_AUTHENTICATE,
            (status == StatusCode::UNAUTHORIZED).then(|| HeaderValue::from_static("Bearer")),
        ),
        (header::ALLOW, response.headers_mut().remove(header::ALLOW)),
    ];
    with_body
        .headers_mut()
        .extend(extras.into_iter().filter_map(|(name, value)| Some((name, value?))));
    with_body
}
