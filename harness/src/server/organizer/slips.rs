//! New tokens, on slips to print.
//!
//! A form says which tokens there were when it was shown. So one that a reload or Back sends again
//! changes nothing: it gets the slips that it made, or a refusal.

use std::sync::{Arc, Mutex};

use askama::Template;
use axum::body::Body;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use serde::Deserialize;

use crate::common::error::Result;
use crate::common::sync::lock;
use crate::common::token;
use crate::contest::{Team, TeamId};
use crate::report::html::{Page, filters};
use crate::server::http::body;
use crate::server::http::error::HttpError;
use crate::server::http::request::{came_by_https, header_text};
use crate::server::pages::frame::{Answer, once};
use crate::server::visit::Visit;

/// With neither `team` nor `all`, the tokens are for the teams that have none.
#[derive(Clone, PartialEq, Eq, Deserialize)]
struct Request {
    team: Option<String>,
    all: Option<String>,
    /// The address at which the teams reach the contest.
    address: Option<String>,
    /// See `Store::stamp_of_tokens`.
    stamp: Option<String>,
}

/// The latest tokens, which are kept in memory alone.
#[derive(Default)]
pub struct LatestSlips(Mutex<Option<Issue>>);

struct Issue {
    request: Request,
    stamp_after: String,
    slips: Vec<(Team, String)>,
}

#[derive(Template)]
#[template(path = "organizer/slips.html")]
struct Slips<'a> {
    contest: &'a str,
    address: &'a str,
    slips: &'a [(Team, String)],
}

pub async fn issue(visit: Visit, State(latest): State<Arc<LatestSlips>>, body: Body) -> Answer {
    let request: Request = body::fields(body).await?;
    visit
        .blocking(move |visit| {
            let mut latest = lock(&latest.0);
            let stamp = visit.server.store.stamp_of_tokens()?;
            let issue = if request.stamp.as_ref().is_none_or(|shown| *shown == stamp) {
                &*latest.insert(new_tokens(visit, request)?)
            } else {
                let is_its_own = |it: &&Issue| it.request == request && it.stamp_after == stamp;
                latest.as_ref().filter(is_its_own).ok_or_else(sent_before)?
            };
            let address = issue.request.address.clone().unwrap_or_else(|| own_address(visit));
            let slips =
                Slips { contest: &visit.contest().name, address: &address, slips: &issue.slips };
            Ok(once(visit, &Page::new("Token slips", &slips)).into_response())
        })
        .await
}

/// The address that the form offers: the last one given, or else the organizer's own if teams could use that.
pub fn likely_address(visit: &Visit, latest: &LatestSlips) -> String {
    let latest = lock(&latest.0);
    if let Some(given) = latest.as_ref().and_then(|issue| issue.request.address.clone()) {
        return given;
    }
    let own = own_address(visit);
    if crate::common::address::is_loopback(&own) { String::new() } else { own }
}

fn own_address(visit: &Visit) -> String {
    let scheme = if came_by_https(&visit.headers) { "https" } else { "http" };
    format!("{scheme}://{}", header_text(&visit.headers, header::HOST).unwrap_or_default())
}

fn new_tokens(visit: &Visit, request: Request) -> Result<Issue, HttpError> {
    let (snapshot, store) = (&visit.snapshot, &visit.server.store);
    let teams: Vec<&Team> = match &request.team {
        Some(id) => {
            let team = TeamId::new(id).and_then(|id| snapshot.on_roster(&id));
            vec![team.ok_or_else(|| HttpError::not_found("team on the roster"))?]
        }
        None => snapshot.roster().collect(),
    };
    let fresh = teams.iter().map(|team| Ok((&team.id, token::random()?))).collect::<Result<_>>()?;
    let replaces = request.team.is_some() || request.all.is_some();
    let issued = store.set_tokens(fresh, replaces, |_| Ok(()))?;
    let slips = issued.into_iter().map(|(id, token)| (snapshot.teams[id].clone(), token)).collect();
    Ok(Issue { request, stamp_after: store.stamp_of_tokens()?, slips })
}

fn sent_before() -> HttpError {
    HttpError::new(
        StatusCode::CONFLICT,
        "No token was changed, since that form is older than the latest tokens. The slips that \
         you have printed still work, unless you have replaced them since.",
    )
}
