//! Who is there, and their tokens.

use std::collections::BTreeMap;
use std::sync::Arc;

use askama::Template;
use axum::extract::State;
use jiff::Timestamp;

use super::console::follow;
use super::slips::{self, LatestSlips};
use crate::contest::Team;
use crate::report::html::{Page, filters};
use crate::server::http::address::in_address;
use crate::server::pages::frame::Answer;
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
    stamp: &'a str,
    address: String,
}

pub async fn page(visit: Visit, State(latest): State<Arc<LatestSlips>>) -> Answer {
    // The `tokens` command changes these without the server's knowing, so they are read each time.
    let read = |Visit { server, .. }: &Visit| {
        Ok((server.store.sign_ins()?, server.store.stamp_of_tokens()?))
    };
    let (sign_ins, stamp) = visit.blocking(read).await?;
    follow(visit, (sign_ins.clone(), stamp.clone()), move |visit| {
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
        Ok(Page::new(
            "Teams",
            &Teams {
                rows: rows.collect(),
                stamp: &stamp,
                address: slips::likely_address(visit, &latest),
            },
        ))
    })
    .await
}

impl Row<'_> {
    fn why_not_signed_in(&self) -> &'static str {
        if !self.is_on_roster {
            "not on the roster"
        } else if self.has_token {
            "not yet"
        } else {
            "no token"
        }
    }
}
