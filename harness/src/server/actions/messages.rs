//! Announcing, asking and answering.

use axum::http::StatusCode;

use crate::common::sync::lock;
use crate::common::token;
use crate::contest::TeamId;
use crate::server::http::body::MAX_CHARACTERS;
use crate::server::http::error::HttpError;
use crate::server::live::messages::Messages;
use crate::server::visit::Visit;
use crate::store::{self, Announcement, Question};

const MAX_UNANSWERED: usize = 20;

/// Returns its id, as `ask` and `answer` do. A form that is sent twice makes one announcement.
pub fn announce(visit: &Visit, text: &str) -> Result<String, HttpError> {
    let server = &visit.server;
    let announcement = Announcement { id: token::short()?, time: store::now(), text: plain(text)? };
    let _acting = lock(&server.acting);
    if !visit.is_from_a_program()
        && let Some(latest) = server.state().messages.announcements.last()
        && latest.text == announcement.text
    {
        return Ok(latest.id.clone());
    }
    server.store.add_announcement(&announcement)?;
    change(visit, |messages| messages.announcements.push(announcement.clone()));
    Ok(announcement.id)
}

pub fn withdraw(visit: &Visit, id: &str) -> Result<(), HttpError> {
    let server = &visit.server;
    let _acting = lock(&server.acting);
    let found = server.state().messages.announcements.iter().find(|one| one.id == id).cloned();
    let found = found.ok_or_else(|| HttpError::not_found("announcement"))?;
    server.store.withdraw_announcement(&found)?;
    change(visit, |messages| messages.announcements.retain(|one| one.id != id));
    Ok(())
}

/// A form that is sent twice asks once.
pub fn ask(
    visit: &Visit,
    team: &TeamId,
    problem: Option<&str>,
    text: &str,
) -> Result<String, HttpError> {
    let problem = match problem {
        None | Some("") => None,
        Some(id) => Some(visit.problem(id)?.1.id.clone()),
    };
    let (server, text) = (&visit.server, plain(text)?);
    let _acting = lock(&server.acting);
    let is_open = |question: &&Question| question.team == *team && question.answer.is_none();
    let open = Vec::from_iter(server.state().messages.questions.iter().filter(is_open).cloned());
    if !visit.is_from_a_program()
        && let Some(twin) = open.iter().find(|one| one.text == text && one.problem == problem)
    {
        return Ok(twin.id.clone());
    }
    if open.len() >= MAX_UNANSWERED {
        let message = format!(
            "You have {MAX_UNANSWERED} questions without an answer. Wait for one before you ask again."
        );
        return Err(HttpError::new(StatusCode::TOO_MANY_REQUESTS, message));
    }
    let question = Question {
        id: token::short()?,
        team: team.clone(),
        time: store::now(),
        problem,
        text,
        answer: None,
        is_public: false,
        answered: None,
    };
    server.store.add_question(&question)?;
    change(visit, |messages| messages.questions.push(question.clone()));
    Ok(question.id)
}

/// A second answer replaces the first.
pub fn answer(visit: &Visit, id: &str, text: &str, is_public: bool) -> Result<String, HttpError> {
    let (server, text) = (&visit.server, plain(text)?);
    let _acting = lock(&server.acting);
    let place = server.state().messages.questions.iter().position(|question| question.id == id);
    let place = place.ok_or_else(|| HttpError::not_found("question"))?;
    let answered = server.store.answer_question(id, &text, is_public)?;
    change(visit, |messages| {
        let question = &mut messages.questions[place];
        question.answer = Some(text);
        question.is_public = is_public;
        question.answered = Some(answered);
    });
    Ok(id.into())
}

fn change(visit: &Visit, edit: impl FnOnce(&mut Messages)) {
    visit.server.change(|state| {
        edit(&mut state.messages);
        state.messages.version += 1;
    });
}

fn plain(text: &str) -> Result<String, HttpError> {
    let text = text.replace("\r\n", "\n");
    if text.trim().is_empty() {
        return Err(HttpError::new(StatusCode::BAD_REQUEST, "The text is empty. Write something."));
    }
    let length = text.chars().count();
    if length > MAX_CHARACTERS {
        return Err(HttpError::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("The text has {length} characters, and may have {MAX_CHARACTERS}. Shorten it."),
        ));
    }
    Ok(text)
}
