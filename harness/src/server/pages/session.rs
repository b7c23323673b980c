//! Signing in and out.

use axum::body::Body;
use axum::extract::Query;
use axum::response::{IntoResponse, Redirect};
use serde::Deserialize;

use super::frame::{Answer, follow, once};
use super::message::sign_in_page;
use crate::server::http::address::own_address;
use crate::server::http::error::HasBody;
use crate::server::http::{body, cookies, cross_site};
use crate::server::live::principal::Principal;
use crate::server::visit::auth::Credential;
use crate::server::visit::{Visit, admit};

#[derive(Deserialize)]
pub struct SignIn {
    #[serde(default)]
    token: String,
    /// The page that asked for it.
    next: Option<String>,
}

pub async fn sign_in_form(visit: Visit, Query(form): Query<SignIn>) -> Answer {
    let message = match &visit.principal {
        Err(why) if form.next.is_some() => why.clone().into_message(),
        _ => "The organizer has your team's token.".into(),
    };
    follow(visit, (), move |_| Ok(sign_in_page(&message, form.next.unwrap_or_default()))).await
}

pub async fn sign_in(visit: Visit, body: Body) -> Answer {
    cross_site::refuse(&visit.headers)?;
    let SignIn { token, next } = body::fields(body).await?;
    let next = next.as_deref().and_then(own_address);
    visit
        .blocking(move |visit| {
            let is_organizer = match admit(&visit.server, &Credential::Token(token.clone())) {
                Ok(principal) => matches!(principal, Principal::Organizer),
                Err(error) => {
                    let status = error.status();
                    let again = sign_in_page(&error.into_message(), next.unwrap_or_default());
                    return Ok(
                        (status, axum::Extension(HasBody), once(visit, &again)).into_response()
                    );
                }
            };
            let session = visit.server.store.begin_session(&token)?;
            // The organizer's open pages show who has signed in.
            visit.server.change(|_| {});
            let home = if is_organizer { "/organizer" } else { "/submissions" };
            let next = next.filter(|next| {
                !next.starts_with("/sign-") && (is_organizer || !next.starts_with("/organizer"))
            });
            let cookie = cookies::set(&visit.headers, &session);
            Ok(([cookie], Redirect::to(next.as_deref().unwrap_or(home))).into_response())
        })
        .await
}

pub async fn sign_out(visit: Visit) -> Answer {
    cross_site::refuse(&visit.headers)?;
    visit
        .blocking(|Visit { server, headers, .. }| {
            if let Some(session) = cookies::session(headers) {
                server.store.end_session(&session)?;
            }
            Ok(([cookies::clear(headers)], Redirect::to("/")).into_response())
        })
        .await
}
