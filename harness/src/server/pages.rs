//! The routes for people, beside the board.

use askama::Template;
use axum::Form;
use axum::body::Body;
use axum::extract::{FromRequest, Path, Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use jiff::Timestamp;
use serde::Deserialize;

use super::ledger::Ticket;
use super::listener::PATIENCE;
use super::refused::Refused;
use super::{Desk, Shared, auth, blocking, intake};
use crate::build::{HEADER, example};
use crate::contest::{Contest, Language, Problem, Schedule, Team};
use crate::report::html::{Feedback, Page, filters};
use crate::report::{describe_tier, rules_in_brief};
use crate::standings::{Score, Standings};
use crate::text;

/// The next moment that matters. It changes exactly when the public view's rules do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Clock {
    label: &'static str,
    until: Option<Timestamp>,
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
        Clock { label: if until.is_none() && label == "Ends" { "" } else { label }, until }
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

#[derive(Template)]
#[template(path = "live/problems.html")]
struct Problems<'a> {
    contest: &'a Contest,
}

#[derive(Template)]
#[template(path = "live/problem.html")]
struct Statement<'a> {
    problem: &'a Problem,
    statement: &'a str,
    starters: Vec<(String, &'static str)>,
}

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

#[derive(Deserialize)]
struct Credentials {
    token: String,
}

type Answer = Result<Html<String>, Refused>;

/// `refreshes` has the page fetch itself again and again.
pub fn frame(desk: &Desk, page: &Page, now: Timestamp, refreshes: bool) -> Html<String> {
    Html(page.live_document(
        &Banner { clock: Clock::at(&desk.contest.live, now), refreshes }.to_string(),
    ))
}

fn still(desk: &Desk, page: &Page) -> Html<String> {
    frame(desk, page, Timestamp::now(), false)
}

fn message(heading: &str, message: &str, asks_for_token: bool) -> Page {
    Page::new(heading, &Message { heading, message, asks_for_token })
}

pub fn lobby(desk: &Desk) -> Page {
    message(
        &desk.contest.name,
        "The problems and the leaderboard appear when the contest starts.",
        false,
    )
}

pub fn refusal(desk: &Desk, status: StatusCode, why: &str) -> Html<String> {
    let signing_in = status == StatusCode::UNAUTHORIZED;
    still(desk, &message(if signing_in { "Sign in" } else { "That did not work" }, why, signing_in))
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

pub async fn problems(State(desk): State<Shared>) -> Result<Response, Refused> {
    intake::check_started(&desk, Timestamp::now())?;
    Ok(match &desk.contest.problems[..] {
        [only] => statement(&desk, &only.id)?.into_response(),
        _ => still(&desk, &Page::new("Problems", &Problems { contest: &desk.contest }))
            .into_response(),
    })
}

pub async fn problem(State(desk): State<Shared>, Path(id): Path<String>) -> Answer {
    statement(&desk, &id)
}

fn statement(desk: &Desk, id: &str) -> Answer {
    let index = visible_problem(desk, id)?;
    let problem = &desk.contest.problems[index];
    Ok(still(
        desk,
        &Page::new(
            &problem.title,
            &Statement { problem, statement: &desk.statements[index], starters: starters(problem) },
        ),
    ))
}

pub async fn starter(
    State(desk): State<Shared>,
    Path((id, file)): Path<(String, String)>,
) -> Result<Response, Refused> {
    let problem = &desk.contest.problems[visible_problem(&desk, &id)?];
    let (_, text) = starters(problem)
        .into_iter()
        .find(|(name, _)| *name == file)
        .ok_or_else(|| Refused::not_found("file"))?;
    Ok(([(header::CONTENT_DISPOSITION, "attachment")], text).into_response())
}

fn visible_problem(desk: &Desk, id: &str) -> Result<usize, Refused> {
    intake::check_started(desk, Timestamp::now())?;
    desk.contest.problem_index(id).ok_or_else(|| Refused::not_found("problem"))
}

fn starters(problem: &Problem) -> Vec<(String, &'static str)> {
    let sources = problem.languages.iter().filter(|&&language| language != Language::Library);
    let players = sources.map(|&language| {
        (format!("player.{}", language.extension()), example(language, problem.play.role))
    });
    let needs_header = problem
        .languages
        .iter()
        .any(|language| matches!(language, Language::Library | Language::C | Language::Cpp));
    players.chain(needs_header.then(|| ("guessjudge.h".into(), HEADER))).collect()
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

pub async fn submissions(
    State(desk): State<Shared>,
    headers: HeaderMap,
) -> Result<Response, Refused> {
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
                ticket.graded.summary.as_ref().map(|summary| Score { problem, summary }),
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

pub async fn submission(
    State(desk): State<Shared>,
    Path(id): Path<String>,
    headers: HeaderMap,
) -> Answer {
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
