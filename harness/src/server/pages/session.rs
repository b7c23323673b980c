//! Signing in and out.

use axum::Form;
use axum::extract::{FromRequest, Request, State};
use axum::http::HeaderMap;
use axum::response::{AppendHeaders, Html, IntoResponse, Redirect, Response};
use serde::Deserialize;

use super::{message, still};
use crate::server::http_error::HttpError;
use crate::server::listener::PATIENCE;
use crate::server::{Shared, auth, blocking, cookies};

#[derive(Deserialize)]
struct Credentials {
    token: String,
}

pub async fn sign_in_form(State(site): State<Shared>) -> Html<String> {
    still(&site, &message("Sign in", "The organizer has your team's token.", true))
}

pub async fn sign_in(
    State(site): State<Shared>,
    headers: HeaderMap,
    request: Request,
) -> Result<Response, HttpError> {
    auth::refuse_cross_site(&headers)?;
    let form =
        tokio::time::timeout(PATIENCE, Form::<Credentials>::from_request(request, &())).await;
    let token = form.ok().and_then(Result::ok).map(|form| form.0.token);
    auth::by_token(&site, token.as_deref(), "Type your team's token.").await?;
    let cookie = cookies::set(&headers, &cookies::own_name(&headers), token.as_deref());
    Ok(([cookie], Redirect::to("/submissions")).into_response())
}

pub async fn sign_out(
    State(site): State<Shared>,
    headers: HeaderMap,
) -> Result<Response, HttpError> {
    auth::refuse_cross_site(&headers)?;
    let mut cleared = vec![cookies::set(&headers, &cookies::own_name(&headers), None)];
    // This one may be another contest's.
    if let Some(token) = cookies::get(&headers, cookies::PLAIN_NAME)
        && blocking(&site, move |site| Ok(site.team_with_token(&token)?)).await?.is_some()
    {
        cleared.push(cookies::set(&headers, cookies::PLAIN_NAME, None));
    }
    Ok((AppendHeaders(cleared), Redirect::to("/")).into_response())
}
