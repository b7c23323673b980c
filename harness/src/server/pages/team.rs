//! A team's own submissions: the upload form, the list, and the feedback on each.

use askama::Template;
use axum::body::Body;
use axum::extract::{Path, Query};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect};
use serde::Deserialize;

use super::{Answer, follow, in_address, session};
use crate::common::text;
use crate::contest::{Contest, Language, Problem, Team};
use crate::report::html::{Feedback, Page, filters};
use crate::server::http_error::HttpError;
use crate::server::intake;
use crate::server::results::{Results, Row};
use crate::server::submissions::Tracked;
use crate::server::visit::Visit;

/// The team that a form was shown to.
#[derive(Deserialize)]
pub struct ShownTo {
    pub team: Option<String>,
}

#[derive(Template)]
#[template(path = "live/submissions.html")]
struct List<'a> {
    contest: &'a Contest,
    team: &'a Team,
    /// Why no upload is taken now.
    closed: Option<String>,
    rows: Vec<Row<'a>>,
}

#[derive(Template)]
#[template(path = "live/submission.html")]
struct Details<'a> {
    row: &'a Row<'a>,
    team: &'a str,
    is_organizer: bool,
    feedback: Option<String>,
    source: Option<String>,
}

pub async fn upload(
    visit: Visit,
    Path(problem): Path<String>,
    Query(form): Query<ShownTo>,
    body: Body,
) -> Answer {
    let id = intake::take(&visit, visit.team_of_form(form.team.as_deref()), &problem, body).await?;
    Ok(Redirect::to(&format!("/submissions/{id}")).into_response())
}

pub async fn list(visit: Visit) -> Answer {
    match &visit.principal {
        Err(error) if error.status() == StatusCode::UNAUTHORIZED => {
            return Ok(session::redirect_to_sign_in(&visit).into_response());
        }
        _ if visit.organizer().is_ok() => {
            return Ok(Redirect::to("/organizer/submissions").into_response());
        }
        _ => {}
    }
    let results = Results::of_reader(&visit)?;
    follow(visit, stamps(&results), move |visit| {
        let (team, snapshot) = (visit.team()?, &results.snapshot);
        let closed = snapshot.check_open(&team.id, visit.now).err().map(HttpError::into_message);
        Ok(Page::new(
            "Submissions",
            &List { contest: &snapshot.contest, team, closed, rows: results.rows() },
        ))
    })
    .await
}

/// The organizer gets the same page, with the source and what can be done.
pub async fn one(visit: Visit, Path(id): Path<String>) -> Answer {
    let (results, id) = Results::around(&visit, &id)?;
    follow(visit, stamps(&results), move |visit| {
        let (row, is_organizer) = (results.row(&id)?, visit.organizer().is_ok());
        let submission = row.tracked.submission();
        let team = results
            .snapshot
            .teams
            .get(&submission.team)
            .map_or(submission.team.spelling(), |team| &team.name);
        let feedback = row.review(visit)?.map(|review| Feedback::section(&review));
        let code = is_organizer
            .then(|| submission.read().ok())
            .flatten()
            .filter(|code| code.language != Language::Library);
        let source = code.map(|code| code.text().into());
        Ok(Page::new(
            &submission.name,
            &Details { row: &row, team, is_organizer, feedback, source },
        ))
    })
    .await
}

fn stamps(results: &Results) -> impl std::hash::Hash + use<> {
    results.tracked().iter().map(Tracked::stamp).collect::<Vec<_>>()
}

impl List<'_> {
    /// "Python (.py), of up to 1 MiB".
    fn takes(&self, problem: &Problem) -> String {
        let sources: Vec<Language> = problem
            .languages
            .iter()
            .copied()
            .filter(|&language| language != Language::Library)
            .collect();
        let sized = |languages: &[Language]| {
            Some(format!(
                "{}, of up to {}",
                Language::list(languages),
                text::bytes(languages.first()?.max_size())
            ))
        };
        let library =
            sized(&[Language::Library]).filter(|_| problem.languages.contains(&Language::Library));
        sized(&sources).into_iter().chain(library).collect::<Vec<_>>().join("; or a ")
    }
}
