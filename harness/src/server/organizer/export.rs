//! The export as one zip, and the questions that come before it.

use askama::Template;
use axum::extract::Query;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;

use crate::common::error::{Error, Result};
use crate::export::{Existing, Export, Question};
use crate::grading::{Graded, Standard};
use crate::report::html::{Page, filters};
use crate::server::http_error::{HasBody, HttpError};
use crate::server::pages::{self, Answer, download};
use crate::server::reload;
use crate::server::results::Results;
use crate::server::snapshot::Snapshot;
use crate::server::submissions::Tracked;
use crate::server::visit::Visit;

#[derive(Deserialize)]
pub struct Answers {
    force: Option<String>,
    existing: Option<Existing>,
}

#[derive(Template)]
#[template(path = "organizer/export.html")]
struct Refused {
    /// Why the saved files are not taken up.
    rejected: Option<String>,
    question: Option<Question>,
    /// What the address already answers, to go before the next answer.
    answered: &'static str,
}

pub async fn zip(visit: Visit, Query(answers): Query<Answers>) -> Answer {
    visit
        .blocking(move |visit| match pack(visit, &answers) {
            Err(Error::Input(why)) => {
                Err(HttpError::new(StatusCode::CONFLICT, format!("Nothing was exported: {why}")))
            }
            response => Ok(response?),
        })
        .await
}

fn pack(visit: &Visit, answers: &Answers) -> Result<Response> {
    // The teams' files are not watched, so any of them may be new, changed or gone.
    reload::at_once(&visit.server);
    let (results, store) = (Results::all(visit), &visit.server.store);
    let Snapshot { contest, teams, roster, warnings, gaps, .. } = &*results.snapshot;
    let (rejected, is_forced) =
        (visit.server.state().reload_error.clone(), answers.force.is_some());
    let refuse = |rejected, question| {
        let refused = Refused { rejected, question, answered: answers.in_an_address() };
        let page = pages::once(visit, &Page::new("Nothing was exported", &refused));
        Ok((StatusCode::CONFLICT, axum::Extension(HasBody), page).into_response())
    };
    if rejected.is_some() && !is_forced {
        return refuse(rejected, None);
    }
    // The queue has seen to the toolchains.
    let standard = Standard { takes_outdated: false, takes_toolchain: &|_, _| true };
    let current = |tracked: &Tracked| match tracked.needs_judging() {
        // A verdict that only stands until a new one lands is no grade.
        true => Ok(Graded {
            summary: tracked.graded.summary.clone().filter(|_| !tracked.is_outdated),
            ..Graded::clone(&tracked.graded)
        }),
        false => Graded::look_up(contest, store, tracked.submission().clone(), standard),
    };
    let graded = results.tracked().iter().map(current).collect::<Result<Vec<_>>>()?;
    let export = Export::new(contest, teams, roster.as_ref(), gaps, &graded, store)?;
    let gradebook = match export.prepare(is_forced, answers.existing)? {
        Ok(gradebook) => gradebook,
        Err(question) => return refuse(None, Some(question)),
    };
    let rejected = rejected.map(|error| format!("the saved files are not taken up: {error}"));
    let warnings = rejected.into_iter().chain(warnings.clone()).collect();
    Ok(download("export.zip", export.as_one_zip(&gradebook, warnings)?))
}

impl Answers {
    /// Only one question is ever left, since each is asked until it is answered.
    fn in_an_address(&self) -> &'static str {
        match (&self.force, self.existing) {
            (Some(_), _) => "force&",
            (None, Some(Existing::Keep)) => "existing=keep&",
            (None, Some(Existing::Replace)) => "existing=replace&",
            (None, None) => "",
        }
    }
}
