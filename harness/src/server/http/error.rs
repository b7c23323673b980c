//! A request that is not carried out, and why.

use std::fmt::Display;

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};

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

    /// In seconds.
    pub fn retry_after(&self) -> Option<i64> {
        self.retry_after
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
        let message = "The upload was not stored, since the judge's disk is full or failing. Tell the \
             organizer, then upload again.";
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

/// The middleware adds the body, since it knows whether a program or a person is asking.
impl IntoResponse for HttpError {
    fn into_response(self) -> Response {
        (self.status, axum::Extension(self)).into_response()
    }
}

/// Marks a failure that has its own page.
#[derive(Clone)]
pub struct HasBody;
