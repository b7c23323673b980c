//! Who is there, and their tokens.

use std::collections::BTreeMap;

use askama::Template;
use axum::body::Body;
use axum::http::header;
use axum::response::IntoResponse;
use jiff::Timestamp;
use serde::Deserialize;

use super::follow;
use crate::common::error::Result;
use crate::common::token;
use crate::contest::{Team, TeamId};
use crate::report::html::{Page, filters};
use crate::server::auth::header_text;
use crate::server::body;
use crate::server::http_error::HttpError;
use crate::server::pages::{self, Answer, in_address};
use crate::server::results::Results;
use crate::server::visit::Visit;

struct Row<'a> {
    team: &'a Team,
    is_on_roster: bool,
    has_token: bool,
    signed_in: Option<Timestamp>,
    last_upload: Option<Timestamp>,
    own_end: Option<Timestamp>,
}

#[derive(Template)]
#[template(path = "organizer/teams.html")]
struct Teams<'a> {
    rows: Vec<Row<'a>>,
}

#[derive(Template)]
#[template(path = "organizer/slips.html")]
struct Slips<'a> {
    contest: &'a str,
    address: String,
    slips: Vec<(&'a Team, String)>,
}

/// With neither, the tokens are for the teams that have none.
#[derive(Deserialize)]
struct Request {
    team: Option<String>,
    all: Option<String>,
}

pub async fn page(visit: Visit) -> Answer {
    // `tokens` changes these from outside.
    let sign_ins = visit.blocking(|visit| Ok(visit.server.store.sign_ins()?)).await?;
    follow(visit, sign_ins.clone(), move |visit| {
        let results = Results::all(visit);
        let snapshot = &results.snapshot;
        let uploads = results.tracked().iter().filter_map(|tracked| {
            Some((&tracked.submission().team, tracked.submission().arrived?))
        });
        let last_uploads: BTreeMap<_, _> = uploads.collect();
        let rows = snapshot.teams.values().map(|team| Row {
            team,
            is_on_roster: snapshot.on_roster(&team.id).is_some(),
            has_token: sign_ins.contains_key(team.id.key()),
            signed_in: sign_ins.get(team.id.key()).copied().flatten(),
            last_upload: last_uploads.get(&team.id).copied(),
            own_end: snapshot.contest.own_end(&team.id),
        });
        Ok(Page::new("Teams", &Teams { rows: rows.collect() }))
    })
    .await
}

/// Only hashes are stored, so this is the one time that the slips can be printed.
pub async fn issue_tokens(visit: Visit, body: Body) -> Answer {
    let request: Request = body::fields(body).await?;
    visit
        .blocking(move |visit| {
            let snapshot = &visit.snapshot;
            let teams: Vec<&Team> = match &request.team {
                Some(id) => vec![
                    TeamId::new(id)
                        .and_then(|id| snapshot.on_roster(&id))
                        .ok_or_else(|| HttpError::not_found("team on the roster"))?,
                ],
                None => snapshot.roster().collect(),
            };
            let fresh =
                teams.iter().map(|team| Ok((&team.id, token::random()?))).collect::<Result<_>>()?;
            let issued = visit.server.store.set_tokens(
                fresh,
                request.team.is_some() || request.all.is_some(),
                |_| Ok(()),
            )?;
            let scheme = if header_text(&visit.headers, "x-forwarded-proto") == Some("https") {
                "https"
            } else {
                "http"
            };
            let slips = Slips {
                contest: &snapshot.contest.name,
                address: format!(
                    "{scheme}://{}",
                    header_text(&visit.headers, header::HOST).unwrap_or_default()
                ),
                slips: issued.into_iter().map(|(id, token)| (&snapshot.teams[id], token)).collect(),
            };
            Ok(pages::once(visit, &Page::new("Token slips", &slips)).into_response())
        })
        .await
}
