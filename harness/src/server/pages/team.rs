//! A team's own submissions: the upload form, the list, and the feedback on each.

use askama::Template;
use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::HeaderMap;
use axum::response::{IntoResponse, Redirect, Response};
use jiff::Timestamp;

use super::{Answer, frame, message, still};
use crate::contest::{Contest, Team};
use crate::report::html::{Feedback, Page, filters};
use crate::server::http_error::HttpError;
use crate::server::submissions::Tracked;
use crate::server::{Shared, auth, blocking, intake};
use crate::standings::{Score, Standings};
use crate::text;

#[derive(Template)]
#[template(path = "live/submissions.html")]
struct Submissions<'a> {
    contest: &'a Contest,
    team: &'a Team,
    /// Why no upload is taken now.
    closed: Option<String>,
    /// Newest first, each with its score and whether it is the one that counts.
    rows: Vec<(&'a Tracked, Option<Score<'a>>, bool)>,
}

pub async fn upload(
    State(site): State<Shared>,
    Path(problem): Path<String>,
    headers: HeaderMap,
    body: Body,
) -> Result<Redirect, HttpError> {
    let team = auth::refuse_cross_site(&headers).and(auth::by_cookie(&site, &headers).await);
    let id = intake::take(&site, team, &problem, &headers, body).await?;
    Ok(Redirect::to(&format!("/submissions/{id}")))
}

pub async fn list(State(site): State<Shared>, headers: HeaderMap) -> Result<Response, HttpError> {
    let Ok(team) = auth::by_cookie(&site, &headers).await else {
        return Ok(Redirect::to("/sign-in").into_response());
    };
    blocking(&site, move |site| {
        let (contest, now) = (&site.contest, Timestamp::now());
        let tickets: Vec<Tracked> = site
            .ledger()
            .tickets_of(&team.id)
            .rev()
            .filter(|_| contest.live.has_started(now))
            .cloned()
            .collect();
        let alone = [(team.id.clone(), team.clone())].into();
        let standings =
            Standings::rank(contest, &alone, tickets.iter().map(|ticket| &ticket.graded), None);
        let counts = |ticket: &Tracked| {
            standings.rows[0]
                .counted
                .iter()
                .flatten()
                .any(|best| std::ptr::eq(best.graded, &ticket.graded))
        };
        let rows = tickets.iter().map(|ticket| {
            let problem = &contest.problems[ticket.graded.submission.problem];
            (
                ticket,
                ticket.graded.summary.as_ref().map(|summary| Score::new(problem, summary)),
                counts(ticket),
            )
        });
        let closed = intake::check_open(site, now).err().map(HttpError::into_message);
        let refreshes = !contest.live.has_started(now)
            || tickets.iter().any(|ticket| ticket.graded.summary.is_none());
        let page = Page::new(
            "Your submissions",
            &Submissions { contest, team: &team, closed, rows: rows.collect() },
        );
        Ok(frame(site, &page, now, refreshes).into_response())
    })
    .await
}

pub async fn one(State(site): State<Shared>, Path(id): Path<String>, headers: HeaderMap) -> Answer {
    let team = auth::by_cookie(&site, &headers).await?;
    blocking(&site, move |site| {
        intake::check_started(site, Timestamp::now())?;
        let ticket = site.ticket(&team.id, &id)?;
        let submission = &ticket.graded.submission;
        let Some(review) = site.review(&ticket.graded)? else {
            let waiting =
                format!("It is stored, and {}. This page will show the verdict.", ticket.status());
            return Ok(frame(
                site,
                &message(&submission.name, &waiting, false),
                Timestamp::now(),
                true,
            ));
        };
        let problems = vec![(&site.contest.problems[submission.problem], Some(review))];
        Ok(still(
            site,
            &Page::feedback(&Feedback {
                contest: &site.contest.name,
                heading: &team.name,
                standing: None,
                problems,
            }),
        ))
    })
    .await
}
