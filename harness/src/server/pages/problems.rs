//! Statements and starter files, from the start of the contest.

use askama::Template;
use axum::extract::{Path, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use jiff::Timestamp;

use super::{Answer, still};
use crate::build::{self, HEADER};
use crate::contest::{Contest, Language, Problem};
use crate::report::html::{Page, filters};
use crate::report::words;
use crate::server::refused::Refused;
use crate::server::{Desk, Shared, intake};
use crate::text;

#[derive(Template)]
#[template(path = "live/problems.html")]
struct Problems<'a> {
    contest: &'a Contest,
}

#[derive(Template)]
#[template(path = "live/problem.html")]
struct Statement<'a> {
    contest: &'a Contest,
    problem: &'a Problem,
    statement: &'a str,
    starters: Vec<(String, &'static str)>,
}

pub async fn list(State(desk): State<Shared>) -> Result<Response, Refused> {
    intake::check_started(&desk, Timestamp::now())?;
    Ok(match &desk.contest.problems[..] {
        [only] => statement(&desk, &only.id)?.into_response(),
        _ => still(&desk, &Page::new("Problems", &Problems { contest: &desk.contest }))
            .into_response(),
    })
}

pub async fn one(State(desk): State<Shared>, Path(id): Path<String>) -> Answer {
    statement(&desk, &id)
}

fn statement(desk: &Desk, id: &str) -> Answer {
    let index = visible_problem(desk, id)?;
    let problem = &desk.contest.problems[index];
    Ok(still(
        desk,
        &Page::new(
            &problem.title,
            &Statement {
                contest: &desk.contest,
                problem,
                statement: &desk.statements[index],
                starters: starters(problem),
            },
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
    desk.problem_called(id)
}

fn starters(problem: &Problem) -> Vec<(String, &'static str)> {
    let sources = problem.languages.iter().filter(|&&language| language != Language::Library);
    let players = sources.map(|&language| {
        (format!("player.{}", language.extension()), build::starter(language, &problem.play))
    });
    let needs_header = problem
        .languages
        .iter()
        .any(|language| matches!(language, Language::Library | Language::C | Language::Cpp));
    players.chain(needs_header.then(|| ("guessjudge.h".into(), HEADER))).collect()
}
