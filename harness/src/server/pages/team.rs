//! A team's own submissions: the upload form, the list, and the feedback on each.

use askama::Template;
use axum::body::Body;
use axum::extract::{Path, Query};
use axum::response::{IntoResponse, Redirect};
use serde::Deserialize;

use super::frame::{Answer, follow};
use super::upload_form::UploadForm;
use crate::code::Language;
use crate::contest::{Problem, Team};
use crate::judge::Progress;
use crate::report::html::{Feedback, Page, filters};
use crate::report::words;
use crate::rules::PASSES;
use crate::server::actions::upload;
use crate::server::http::error::HttpError;
use crate::server::live::submissions::Stage;
use crate::server::live::tracked::Tracked;
use crate::server::results::{Results, Row};
use crate::server::visit::Visit;

/// The team that a form was shown to.
#[derive(Deserialize)]
pub struct ShownTo {
    pub team: Option<String>,
}

#[derive(Template)]
#[template(path = "live/submissions.html")]
struct List<'a> {
    visit: &'a Visit,
    team: &'a Team,
    /// It is empty before the start.
    problems: &'a [Problem],
    /// Why no upload is taken now.
    closed: Option<String>,
    /// The form is on this page only where the contest has one problem.
    form: Option<UploadForm<'a>>,
    rows: Vec<Row<'a>>,
}

#[derive(Template)]
#[template(path = "live/submission.html")]
struct Details<'a> {
    row: &'a Row<'a>,
    team: &'a str,
    is_organizer: bool,
    stage: Option<String>,
    feedback: Option<String>,
    source: Option<String>,
}

pub async fn upload(
    visit: Visit,
    Path(problem): Path<String>,
    Query(form): Query<ShownTo>,
    body: Body,
) -> Answer {
    let id = upload::take(&visit, visit.team_of_form(form.team.as_deref()), &problem, body).await?;
    Ok(Redirect::to(&format!("/submissions/{id}")).into_response())
}

pub async fn list(visit: Visit) -> Answer {
    if visit.is_organizer() {
        return Ok(Redirect::to("/organizer/submissions").into_response());
    }
    let results = Results::of_reader(&visit)?;
    let stamps = stamps(&visit, &results);
    follow(visit, stamps, move |visit| {
        let (team, snapshot) = (visit.team()?, &results.snapshot);
        let closed = snapshot.check_open(&team.id, visit.now).err().map(HttpError::into_message);
        let problems =
            if visit.check_started().is_ok() { &snapshot.contest.problems[..] } else { &[] };
        let form = match problems {
            [only] if closed.is_none() => Some(UploadForm::new(visit, only)),
            _ => None,
        };
        let rows = results.rows();
        Ok(Page::new("Submissions", &List { visit, team, problems, closed, form, rows }))
    })
    .await
}

/// The organizer gets the same page, with the source and what can be done.
pub async fn one(visit: Visit, Path(id): Path<String>) -> Answer {
    let results = Results::around(&visit, &id)?;
    let stamps = stamps(&visit, &results);
    follow(visit, stamps, move |visit| {
        let (row, is_organizer) = (results.row(&id)?, visit.is_organizer());
        let submission = row.tracked.submission();
        let team = results
            .snapshot
            .teams
            .get(&submission.team)
            .map_or(submission.team.spelling(), |team| &team.name);
        let feedback = row.review(visit)?.map(|review| Feedback::section(&review));
        let source = if is_organizer
            && let Ok(code) = submission.read()
            && code.language != Language::Library
        {
            Some(code.text().into())
        } else {
            None
        };
        Ok(Page::new(
            &submission.name,
            &Details {
                row: &row,
                team,
                is_organizer,
                stage: stage_in_words(visit, row.tracked),
                feedback,
                source,
            },
        ))
    })
    .await
}

fn stamps(visit: &Visit, results: &Results) -> impl std::hash::Hash + use<> {
    let state = visit.server.state();
    let stamp = |tracked: &Tracked| (tracked.stamp(), state.submissions.stage(&tracked.id));
    results.tracked().iter().map(stamp).collect::<Vec<_>>()
}

/// For example, "number 3 in the queue".
pub fn stage_in_words(visit: &Visit, tracked: &Tracked) -> Option<String> {
    let contest = visit.contest();
    let is_revealed = visit.is_organizer() || contest.live.is_revealed(visit.now);
    let problem = contest.problems.get(tracked.graded.submission.problem)?;
    Some(match visit.server.state().submissions.stage(&tracked.id)? {
        Stage::Queued(place) => format!("number {place} in the queue"),
        Stage::Playing(Progress { games: 0, .. }) => "being built".into(),
        // The count would stop at the test case that was lost.
        Stage::Playing(_) if crate::report::figures_are_secret(problem, is_revealed) => {
            "being judged".into()
        }
        Stage::Playing(Progress { played, games, pass: 1 }) => {
            format!("being judged: {played} of {games} games played")
        }
        Stage::Playing(Progress { played, games, pass }) => {
            format!("being judged: {played} of {games} games played, in pass {pass} of {PASSES}")
        }
    })
}

impl List<'_> {
    fn counted(&self, problem: &Problem) -> Option<&Row<'_>> {
        self.rows.iter().find(|row| row.problem.id == problem.id && row.counts())
    }
}
