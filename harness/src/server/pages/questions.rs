//! Announcements and questions, for the public, a team or the organizer.

use std::cmp::Reverse;

use askama::Template;
use axum::body::Body;
use axum::extract::{Path, Query};
use axum::response::{IntoResponse, Redirect};
use serde::Deserialize;

use super::frame::{Answer, follow};
use super::pager::{self, Pager};
use super::team::ShownTo;
use crate::contest::{Problem, Team};
use crate::report::html::{Page, filters};
use crate::server::actions::messages;
use crate::server::http::address::in_address;
use crate::server::http::body::{self, MAX_CHARACTERS};
use crate::server::http::error::HttpError;
use crate::server::visit::Visit;
use crate::store::{Announcement, Question};

const PAGE_SIZE: usize = 50;

#[derive(Deserialize)]
struct Form {
    text: String,
    problem: Option<String>,
    public: Option<String>,
}

#[derive(Template)]
#[template(path = "live/questions.html")]
struct Questions<'a> {
    team: Option<&'a Team>,
    is_organizer: bool,
    problems: &'a [Problem],
    announcements: Vec<Announcement>,
    /// Those on this page.
    questions: &'a [Question],
    pager: Pager,
    /// In microseconds: the latest news that the first page shows.
    latest: i64,
}

pub async fn page(visit: Visit, Query(wanted): Query<pager::Wanted>) -> Answer {
    follow(visit, (), move |visit| {
        let state = visit.server.state();
        let announcements = state.messages.announcements.clone();
        let news = state.messages.news_for(visit.principal.as_ref().ok());
        let latest = news.first().map_or(0, |time| time.as_microsecond());
        let mut questions: Vec<Question> = visit
            .principal
            .iter()
            .flat_map(|reader| state.messages.questions_for(reader))
            .cloned()
            .collect();
        drop(state);
        let problems = visit.known_problems();
        let (team, is_organizer) = (visit.team().ok(), visit.is_organizer());
        // A correction comes to the top, where it is seen.
        questions.sort_by_key(|question| Reverse(question.answered.unwrap_or(question.time)));
        if is_organizer {
            // Those that wait for an answer come first, the oldest at the top.
            let (mut waiting, answered): (Vec<_>, Vec<_>) =
                questions.into_iter().partition(|question| question.answer.is_none());
            waiting.sort_by_key(|question| question.time);
            questions = [waiting, answered].concat();
        }
        let (pager, questions) = wanted.of(&questions, PAGE_SIZE, &visit.address);
        Ok(Page::new(
            "Questions",
            &Questions { team, is_organizer, problems, announcements, questions, pager, latest },
        ))
    })
    .await
}

pub async fn ask(visit: Visit, Query(shown_to): Query<ShownTo>, body: Body) -> Answer {
    let team = visit.team_of_form(shown_to.team.as_deref())?.id.clone();
    send(visit, body, move |visit, form| {
        messages::ask(visit, &team, form.problem.as_deref(), &form.text)
    })
    .await
}

pub async fn announce(visit: Visit, body: Body) -> Answer {
    send(visit, body, |visit, form| messages::announce(visit, &form.text)).await
}

pub async fn withdraw(visit: Visit, Path(id): Path<String>) -> Answer {
    visit.blocking(move |visit| messages::withdraw(visit, &id)).await?;
    Ok(Redirect::to("/questions").into_response())
}

pub async fn answer(visit: Visit, Path(id): Path<String>, body: Body) -> Answer {
    send(visit, body, move |visit, form| {
        messages::answer(visit, &id, &form.text, form.public.is_some())
    })
    .await
}

async fn send(
    visit: Visit,
    body: Body,
    act: impl FnOnce(&Visit, Form) -> Result<String, HttpError> + Send + 'static,
) -> Answer {
    let form = body::fields(body).await?;
    visit.blocking(move |visit| act(visit, form)).await?;
    Ok(Redirect::to("/questions").into_response())
}
