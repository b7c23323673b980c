//! The routes for people, beside the board, and the frame that all pages share.

pub mod problems;
pub mod session;
pub mod team;

use askama::Template;
use axum::http::StatusCode;
use axum::response::Html;
use jiff::Timestamp;

use super::Site;
use super::http_error::HttpError;
use crate::contest::Schedule;
use crate::report::html::{Page, filters};
use crate::text;

/// The next moment that matters. It changes exactly when the public view's rules do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Clock {
    label: &'static str,
    until: Option<Timestamp>,
    revealed: bool,
}

impl Clock {
    pub fn at(live: &Schedule, now: Timestamp) -> Clock {
        let (label, until) = match (live.has_ended(now), live.frozen_at(now).is_some()) {
            _ if !live.has_started(now) => ("Starts", live.start),
            (false, false) => ("Ends", live.end),
            (false, true) if live.end.is_some() => ("Board frozen. Ends", live.end),
            (_, true) => ("Results are revealed", live.reveal),
            (true, false) => ("The contest has ended", None),
        };
        let label = if until.is_none() && label == "Ends" { "" } else { label };
        Clock { label, until, revealed: live.is_revealed(now) }
    }
}

#[derive(Template)]
#[template(path = "live/banner.html")]
struct Banner {
    clock: Clock,
    refreshes: bool,
}

#[derive(Template)]
#[template(path = "live/message.html")]
struct Message<'a> {
    heading: &'a str,
    message: &'a str,
    asks_for_token: bool,
}

type Answer = Result<Html<String>, HttpError>;

/// `refreshes` has the page fetch itself again and again.
pub fn frame(site: &Site, page: &Page, now: Timestamp, refreshes: bool) -> Html<String> {
    Html(page.live_document(
        &Banner { clock: Clock::at(&site.contest.live, now), refreshes }.to_string(),
    ))
}

fn still(site: &Site, page: &Page) -> Html<String> {
    frame(site, page, Timestamp::now(), false)
}

fn message(heading: &str, message: &str, asks_for_token: bool) -> Page {
    Page::new(heading, &Message { heading, message, asks_for_token })
}

pub fn lobby(site: &Site) -> Page {
    message(
        &site.contest.name,
        "The problems and the leaderboard appear when the contest starts.",
        false,
    )
}

pub fn refusal(site: &Site, status: StatusCode, why: &str) -> Html<String> {
    let signing_in = status == StatusCode::UNAUTHORIZED;
    still(site, &message(if signing_in { "Sign in" } else { "That did not work" }, why, signing_in))
}
