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
use crate::server::http_error::HttpError;
use crate::server::{Shared, Site, intake};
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

pub async fn list(State(site): State<Shared>) -> Result<Response, HttpError> {
    intake::check_started(&site, Timestamp::now())?;
    Ok(match &site.contest.problems[..] {
        [only] => statement(&site, &only.id)?.into_response(),
        _ => still(&site, &Page::new("Problems", &Problems { contest: &site.contest }))
            .into_response(),
    })
}

pub async fn one(State(site): State<Shared>, Path(id): Path<String>) -> Answer {
    statement(&site, &id)
}

fn statement(site: &Site, id: &str) -> Answer {
    let index = visible_problem(site, id)?;
    let problem = &site.contest.problems[index];
    Ok(still(
        site,
        &Page::new(
            &problem.title,
            &Statement {
                contest: &site.contest,
                problem,
                statement: &site.statements[index],
                starters: starters(problem),
            },
        ),
    ))
}

pub async fn starter(
    State(site): State<Shared>,
    Path((id, file)): Path<(String, String)>,
) -> Result<Response, HttpError> {
    let problem = &site.contest.problems[visible_problem(&site, &id)?];
    let (_, text) = starters(problem)
        .into_iter()
        .find(|(name, _)| *name == file)
        .ok_or_else(|| HttpError::not_found("file"))?;
    Ok(([(header::CONTENT_DISPOSITION, "attachment")], text).into_response())
}

fn visible_problem(site: &Site, id: &str) -> Result<usize, HttpError> {
    intake::check_started(site, Timestamp::now())?;
    site.problem_called(id)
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
