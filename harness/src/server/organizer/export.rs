//! The export as one zip, and the questions that come before it.

use askama::Template;
use axum::extract::Query;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use serde::Deserialize;

use super::console::follow;
use crate::common::error::{Error, Result};
use crate::contest::Contest;
use crate::export::{Existing, Export, Gradebook, Question};
use crate::grading::{Graded, Standard};
use crate::report::html::{Page, filters};
use crate::server::http::download::download;
use crate::server::http::error::HasBody;
use crate::server::live::reload;
use crate::server::live::snapshot::Snapshot;
use crate::server::live::tracked::Tracked;
use crate::server::pages::frame::{Answer, once};
use crate::server::results::Results;
use crate::server::visit::Visit;
use crate::store::Store;

#[derive(Deserialize)]
pub struct Answers {
    force: Option<String>,
    existing: Option<Existing>,
}

#[derive(Default, Template)]
#[template(path = "organizer/export.html")]
struct Refused {
    /// Why the saved files are not taken up.
    rejected: Option<String>,
    /// Why the sheet cannot be filled.
    mistake: Option<String>,
    question: Option<Question>,
    /// What the address already answers, to go before the next answer.
    answered: &'static str,
}

/// What an export comes to.
enum Outcome<T> {
    Made(T),
    Refused(Refused),
}

#[derive(Template)]
#[template(path = "organizer/export_ready.html")]
struct Ready<'a> {
    address: &'a str,
}

/// A page that waits for the export polls this address too. It gets no zip, only word that the
/// export can be had.
pub async fn zip(visit: Visit, Query(answers): Query<Answers>) -> Answer {
    if visit.is_poll() {
        return follow(visit, (), move |visit| {
            Ok(match attempt(visit, &answers, |_, _, _| Ok(()))? {
                Outcome::Made(()) => {
                    Page::new("Export", &Ready { address: &visit.address.to_string() })
                }
                Outcome::Refused(refused) => refused.page(),
            })
        })
        .await;
    }
    visit
        .blocking(move |visit| {
            // The teams' files are not watched, so any of them may be new, changed or gone.
            reload::at_once(&visit.server);
            let pack =
                |export: &Export, gradebook: &_, warnings| export.as_one_zip(gradebook, warnings);
            Ok(match attempt(visit, &answers, pack)? {
                Outcome::Made(zip) => download("export.zip", zip),
                Outcome::Refused(refused) => {
                    let page = once(visit, &refused.page());
                    (StatusCode::CONFLICT, axum::Extension(HasBody), page).into_response()
                }
            })
        })
        .await
}

/// `make` is also given the contest's warnings.
fn attempt<T>(
    visit: &Visit,
    answers: &Answers,
    make: impl FnOnce(&Export, &Gradebook, Vec<String>) -> Result<T>,
) -> Result<Outcome<T>> {
    let (results, store) = (Results::all(visit), &visit.server.store);
    let Snapshot { contest, teams, roster, warnings, gaps, .. } = &*results.snapshot;
    let rejected = visit.server.state().reload_error.clone();
    let is_forced = answers.force.is_some();
    let refused = Refused { answered: answers.in_an_address(), ..Refused::default() };
    if rejected.is_some() && !is_forced {
        return Ok(Outcome::Refused(Refused { rejected, ..refused }));
    }
    let graded = results.tracked().iter().map(|tracked| current(tracked, contest, store));
    let graded = graded.collect::<Result<Vec<_>>>()?;
    let export = Export::new(contest, teams, roster.as_ref(), gaps, &graded, store)?;
    let gradebook = match export.prepare(is_forced, answers.existing) {
        Ok(Ok(gradebook)) => gradebook,
        Ok(Err(question)) => {
            return Ok(Outcome::Refused(Refused { question: Some(question), ..refused }));
        }
        Err(Error::Input(why)) => {
            return Ok(Outcome::Refused(Refused { mistake: Some(why), ..refused }));
        }
        Err(error) => return Err(error),
    };
    let rejected = rejected.map(|error| format!("the saved files are not taken up: {error}"));
    make(&export, &gradebook, rejected.into_iter().chain(warnings.clone()).collect())
        .map(Outcome::Made)
}

fn current(tracked: &Tracked, contest: &Contest, store: &Store) -> Result<Graded> {
    if !tracked.needs_judging() {
        // Any toolchain will do, since a record from an unacceptable one would have been queued again.
        let standard = Standard {
            takes_outdated: false,
            takes_unbranched: &|| true,
            takes_toolchain: &|_, _| true,
        };
        return Graded::look_up(contest, store, tracked.submission().clone(), standard);
    }
    let mut graded = Graded::clone(&tracked.graded);
    // A verdict that only stands until a new one lands is no grade.
    if tracked.is_outdated {
        graded.summary = None;
    }
    Ok(graded)
}

impl Refused {
    fn page(&self) -> Page {
        Page::new("Nothing was exported", self)
    }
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
