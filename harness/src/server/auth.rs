//! Who is asking. Programs send the token in a header, and browsers in a cookie.

use axum::http::{HeaderMap, StatusCode, header};

use super::refused::Refused;
use super::{Shared, blocking};
use crate::contest::Team;

const COOKIE: &str = "guessjudge";
const COOKIE_LIFE: u32 = 7 * 24 * 3600;

pub fn header_text(headers: &HeaderMap, name: impl header::AsHeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

pub async fn by_token(
    desk: &Shared,
    token: Option<&str>,
    if_absent: &str,
) -> Result<Team, Refused> {
    let refuse = |message: &str| Refused::new(StatusCode::UNAUTHORIZED, message);
    let token = token.ok_or_else(|| refuse(if_absent))?.to_owned();
    let team = blocking(desk, move |desk| Ok(desk.team_with_token(&token)?)).await?;
    team.ok_or_else(|| {
        refuse("That token is not valid. Check it, or ask the organizer for a new one.")
    })
}

pub async fn by_header(desk: &Shared, headers: &HeaderMap) -> Result<Team, Refused> {
    let credentials =
        header_text(headers, header::AUTHORIZATION).and_then(|value| value.split_once(' '));
    let token = credentials
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
        .map(|(_, token)| token);
    by_token(desk, token, "Send your team's token, as `Authorization: Bearer TOKEN`.").await
}

pub async fn by_cookie(desk: &Shared, headers: &HeaderMap) -> Result<Team, Refused> {
    let cookies = header_text(headers, header::COOKIE).unwrap_or_default().split(';');
    let token = cookies
        .filter_map(|cookie| cookie.trim().split_once('='))
        .find(|(name, _)| *name == COOKIE)
        .map(|(_, token)| token);
    by_token(desk, token, "Sign in with your team's token first.").await
}

/// Sets the cookie to a token that has been checked, or clears it.
pub fn cookie(token: Option<&str>, request: &HeaderMap) -> [(header::HeaderName, String); 1] {
    let secure =
        if header_text(request, "x-forwarded-proto") == Some("https") { "; Secure" } else { "" };
    let (value, life) = token.map_or(("", 0), |token| (token.trim(), COOKIE_LIFE));
    [(
        header::SET_COOKIE,
        format!("{COOKIE}={value}; Path=/; Max-Age={life}; HttpOnly; SameSite=Lax{secure}"),
    )]
}

/// Every browser says where a post comes from, in one of two headers.
pub fn refuse_cross_site(headers: &HeaderMap) -> Result<(), Refused> {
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
        Refused::new(
            StatusCode::FORBIDDEN,
            "This form was sent from another site. Open the contest's own page and try again.",
        )
    };
    same_site.then_some(()).ok_or_else(refused)
}
