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
use crate::server::ledger::Ticket;
use crate::server::refused::Refused;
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
    rows: Vec<(&'a Ticket, Option<Score<'a>>, bool)>,
}

pub async fn upload(
    State(desk): State<Shared>,
    Path(problem): Path<String>,
    headers: HeaderMap,
    body: Body,
) -> Result<Redirect, Refused> {
    let team = auth::refuse_cross_site(&headers).and(auth::by_cookie(&desk, &headers).await);
    let id = intake::take(&desk, team, &problem, &headers, body).await?;
    Ok(Redirect::to(&format!("/submissions/{id}")))
}

pub async fn list(State(desk): State<Shared>, headers: HeaderMap) -> Result<Response, Refused> {
    let Ok(team) = auth::by_cookie(&desk, &headers).await else {
        return Ok(Redirect::to("/sign-in").into_response());
    };
    blocking(&desk, move |desk| {
        let (contest, now) = (&desk.contest, Timestamp::now());
        let tickets: Vec<Ticket> = desk
            .ledger()
            .tickets_of(&team.id)
            .rev()
            .filter(|_| contest.live.has_started(now))
            .cloned()
            .collect();
        let alone = [(team.id.clone(), team.clone())].into();
        let standings =
            Standings::rank(contest, &alone, tickets.iter().map(|ticket| &ticket.graded), None);
        let counts = |ticket: &Ticket| {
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
        let closed = intake::check_open(desk, now).err().map(Refused::into_message);
        let refreshes = !contest.live.has_started(now)
            || tickets.iter().any(|ticket| ticket.graded.summary.is_none());
        let page = Page::new(
            "Your submissions",
            &Submissions { contest, team: &team, closed, rows: rows.collect() },
        );
        Ok(frame(desk, &page, now, refreshes).into_response())
    })
    .await
}

pub async fn one(State(desk): State<Shared>, Path(id): Path<String>, headers: HeaderMap) -> Answer {
    let team = auth::by_cookie(&desk, &headers).await?;
    blocking(&desk, move |desk| {
        intake::check_started(desk, Timestamp::now())?;
        let ticket = desk.ticket(&team.id, &id)?;
        let submission = &ticket.graded.submission;
        let Some(review) = desk.review(&ticket.graded)? else {
            let waiting =
                format!("It is stored, and {}. This page will show the verdict.", ticket.status());
            return Ok(frame(
                desk,
                &message(&submission.name, &waiting, false),
                Timestamp::now(),
                true,
            ));
        };
        let problems = vec![(&desk.contest.problems[submission.problem], Some(review))];
        Ok(still(
            desk,
            &Page::feedback(&Feedback {
                contest: &desk.contest.name,
                heading: &team.name,
                standing: None,
                problems,
            }),
        ))
    })
    .await
}
