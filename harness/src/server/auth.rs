//! Who is asking. Programs send the token in a header, and browsers in a cookie.

use axum::http::{HeaderMap, StatusCode, header};
use headers::authorization::Bearer;
use headers::{Authorization, HeaderMapExt};

use super::http_error::HttpError;
use super::{Shared, blocking, cookies};
use crate::contest::Team;

pub fn header_text(headers: &HeaderMap, name: impl header::AsHeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

pub async fn by_token(
    site: &Shared,
    token: Option<&str>,
    if_absent: &str,
) -> Result<Team, HttpError> {
    let refuse = |message: &str| HttpError::new(StatusCode::UNAUTHORIZED, message);
    let token = token.ok_or_else(|| refuse(if_absent))?.to_owned();
    let team = blocking(site, move |site| Ok(site.team_with_token(&token)?)).await?;
    team.ok_or_else(|| {
        refuse("That token is not valid. Check it, or ask the organizer for a new one.")
    })
}

pub async fn by_header(site: &Shared, headers: &HeaderMap) -> Result<Team, HttpError> {
    let credentials = headers.typed_get::<Authorization<Bearer>>();
    let token = credentials.as_ref().map(Authorization::token);
    by_token(site, token, "Send your team's token, as `Authorization: Bearer TOKEN`.").await
}

pub async fn by_cookie(site: &Shared, headers: &HeaderMap) -> Result<Team, HttpError> {
    let token = cookies::get(headers, &cookies::own_name(headers))
        .or_else(|| cookies::get(headers, cookies::PLAIN_NAME));
    by_token(site, token.as_deref(), "Sign in with your team's token first.").await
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
