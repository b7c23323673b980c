//! A request that is not carried out: JSON for programs, and a page for people.

use std::fmt::Display;

use axum::Json;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};

use super::{Desk, pages};
use crate::error::Error;
use crate::text;

#[derive(Clone, Debug)]
pub struct Refused {
    status: StatusCode,
    message: String,
    retry_after: Option<i64>,
}

impl Refused {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Refused {
        Refused { status, message: message.into(), retry_after: None }
    }

    pub fn into_message(self) -> String {
        self.message
    }

    pub fn not_found(what: &str) -> Refused {
        Refused::new(StatusCode::NOT_FOUND, format!("There is no such {what}."))
    }

    pub fn too_often(seconds: i64) -> Refused {
        let message = format!(
            "Too many uploads. Try again in {}.",
            text::count(seconds, "second", "seconds")
        );
        Refused {
            retry_after: Some(seconds),
            ..Refused::new(StatusCode::TOO_MANY_REQUESTS, message)
        }
    }

    pub fn not_stored(cause: impl Display) -> Refused {
        tracing::error!("an upload was not stored: {}", text::line(cause));
        let message = "The upload was not stored, since the judge's disk is full or failing. Tell the organizer, then upload again.";
        Refused::new(StatusCode::INSUFFICIENT_STORAGE, message)
    }
}

/// The cause names paths, so it goes to the log alone.
impl From<Error> for Refused {
    fn from(error: Error) -> Refused {
        tracing::error!("{}", text::line(error));
        Refused::new(
            StatusCode::INTERNAL_SERVER_ERROR,
            "The judge failed. Tell the organizer, whose log says why.",
        )
    }
}

/// The body is added by `dress`, which knows who is asking.
impl IntoResponse for Refused {
    fn into_response(self) -> Response {
        (self.status, axum::Extension(self)).into_response()
    }
}

/// Gives every failure the same form, the router's own too.
pub fn dress(mut response: Response, desk: &Desk, for_a_program: bool) -> Response {
    let status = response.status();
    if status.as_u16() < 400 {
        return response;
    }
    let plain =
        || Refused::new(status, format!("{}.", status.canonical_reason().unwrap_or("Refused")));
    let Refused { message, retry_after, .. } =
        response.extensions_mut().remove().unwrap_or_else(plain);
    let mut dressed = match for_a_program {
        true => (status, Json(serde_json::json!({ "error": message }))).into_response(),
        false => (status, pages::refusal(desk, status, &message)).into_response(),
    };
    let extras = [
        (header::RETRY_AFTER, retry_after.map(HeaderValue::from)),
        (
            header::WWW_AUTHENTICATE,
            (status == StatusCode::UNAUTHORIZED).then(|| HeaderValue::from_static("Bearer")),
        ),
        (header::ALLOW, response.headers_mut().remove(header::ALLOW)),
    ];
    dressed
        .headers_mut()
        .extend(extras.into_iter().filter_map(|(name, value)| Some((name, value?))));
    dressed
}
