//! Signing in and out.

use axum::Form;
use axum::extract::{FromRequest, Request, State};
use axum::http::HeaderMap;
use axum::response::{Html, IntoResponse, Redirect, Response};
use serde::Deserialize;

use super::{message, still};
use crate::server::listener::PATIENCE;
use crate::server::refused::Refused;
use crate::server::{Shared, auth};

#[derive(Deserialize)]
struct Credentials {
    token: String,
}

pub async fn sign_in_form(State(desk): State<Shared>) -> Html<String> {
    still(&desk, &message("Sign in", "The organizer has your team's token.", true))
}

pub async fn sign_in(
    State(desk): State<Shared>,
    headers: HeaderMap,
    request: Request,
) -> Result<Response, Refused> {
    auth::refuse_cross_site(&headers)?;
    let form =
        tokio::time::timeout(PATIENCE, Form::<Credentials>::from_request(request, &())).await;
    let token = form.ok().and_then(Result::ok).map(|form| form.0.token);
    auth::by_token(&desk, token.as_deref(), "Type your team's token.").await?;
    Ok((auth::cookie(token.as_deref(), &headers), Redirect::to("/submissions")).into_response())
}

pub async fn sign_out(headers: HeaderMap) -> Result<Response, Refused> {
    auth::refuse_cross_site(&headers)?;
    Ok((auth::cookie(None, &headers), Redirect::to("/")).into_response())
}
