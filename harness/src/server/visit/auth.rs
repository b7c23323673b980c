//! Whose token or session a request carries. Programs send a token in a header, and browsers a
//! session in a cookie.

use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode};
use headers::authorization::Bearer;
use headers::{Authorization, HeaderMapExt};

use crate::server::http::error::HttpError;
use crate::server::http::{cookies, cross_site};
use crate::store::{Holder, Store};

pub enum Credential {
    Token(String),
    Session(String),
}

impl Credential {
    pub fn of_program(headers: &HeaderMap) -> Result<Credential, HttpError> {
        match headers.typed_get::<Authorization<Bearer>>() {
            Some(bearer) => Ok(Credential::Token(bearer.token().into())),
            None => Err(unauthorized("Send your token, as `Authorization: Bearer TOKEN`.")),
        }
    }

    /// A browser also sends its cookie with a form from another site, where it must not count.
    pub fn of_browser(request: &Parts) -> Result<Credential, HttpError> {
        if !request.method.is_safe() {
            cross_site::refuse(&request.headers)?;
        }
        match cookies::session(&request.headers) {
            Some(session) => Ok(Credential::Session(session)),
            None => Err(unauthorized("Sign in with your token first.")),
        }
    }

    pub fn holder(&self, store: &Store) -> Result<Holder, HttpError> {
        let holder = match self {
            Credential::Token(token) => store.holder_of_token(token)?,
            Credential::Session(session) => store.holder_of_session(session)?,
        };
        holder.ok_or_else(|| self.not_valid())
    }

    pub fn not_valid(&self) -> HttpError {
        unauthorized(match self {
            Credential::Token(_) => {
                "That token is not valid. Check it, or ask the organizer for a new one."
            }
            Credential::Session(_) => {
                "You were signed out. Sign in again, with the new token if there is one."
            }
        })
    }
}

fn unauthorized(message: &str) -> HttpError {
    HttpError::new(StatusCode::UNAUTHORIZED, message)
}
