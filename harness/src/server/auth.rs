//! Who is asking. Programs send a token in a header, and browsers a session in a cookie.

use std::sync::Arc;

use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode, header};
use headers::authorization::Bearer;
use headers::{Authorization, HeaderMapExt};

use super::http_error::HttpError;
use super::{Server, cookies, reload};
use crate::common::error::Cannot;
use crate::contest::Team;
use crate::store::Holder;

#[derive(Clone)]
pub enum Principal {
    Team(Team),
    Organizer,
}

pub fn header_text(headers: &HeaderMap, name: impl header::AsHeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

/// A cookie counts for pages alone, and not in a form from another site.
pub async fn principal(
    server: &Arc<Server>,
    request: &Parts,
    is_api: bool,
) -> Result<Principal, HttpError> {
    let (server, headers) = (Arc::clone(server), &request.headers);
    let lookup = if is_api {
        let absent = || unauthorized("Send your token, as `Authorization: Bearer TOKEN`.");
        let credentials = headers.typed_get::<Authorization<Bearer>>().ok_or_else(absent)?;
        tokio::task::spawn_blocking(move || by_token(&server, credentials.token()))
    } else {
        if !request.method.is_safe() {
            refuse_cross_site(headers)?;
        }
        let session = cookies::session(headers)
            .ok_or_else(|| unauthorized("Sign in with your token first."))?;
        tokio::task::spawn_blocking(move || by_session(&server, &session))
    };
    lookup.await.cannot("finish a request")?
}

pub fn by_token(server: &Server, token: &str) -> Result<Principal, HttpError> {
    let principal = admit(server, server.store.holder_of_token(token)?);
    principal.ok_or_else(|| {
        unauthorized("That token is not valid. Check it, or ask the organizer for a new one.")
    })
}

fn by_session(server: &Server, session: &str) -> Result<Principal, HttpError> {
    admit(server, server.store.holder_of_session(session)?).ok_or_else(|| {
        unauthorized("You were signed out. Sign in again, with the new token if there is one.")
    })
}

/// A team that has just joined the roster is let in as soon as it has a token.
fn admit(server: &Server, holder: Option<Holder>) -> Option<Principal> {
    let Holder::Team(id) = holder? else { return Some(Principal::Organizer) };
    let on_roster = || server.snapshot().on_roster(&id).cloned();
    let after_reload = || {
        reload::once_still(server);
        on_roster()
    };
    on_roster().or_else(after_reload).map(Principal::Team)
}

fn unauthorized(message: &str) -> HttpError {
    HttpError::new(StatusCode::UNAUTHORIZED, message)
}

/// Every browser says where a post comes from, in one of two headers.
pub fn refuse_cross_site(headers: &HeaderMap) -> Result<(), HttpError> {
    let same_site = match (header_text(headers, "sec-fetch-site"), headers.get(header::ORIGIN)) {
        (Some(site), _) => site == "same-origin",
        (None, Some(_)) => {
            let origin =
                header_text(headers, header::ORIGIN).and_then(|origin| origin.split_once("://"));
            origin.is_some_and(|(_, host)| Some(host) == header_text(headers, header::HOST))
        }
        (None, None) => true,
    };
    let refused = || {
        HttpError::new(
            StatusCode::FORBIDDEN,
            "This form was sent from another site. Open the contest's own page and try again.",
        )
    };
    same_site.then_some(()).ok_or_else(refused)
}
