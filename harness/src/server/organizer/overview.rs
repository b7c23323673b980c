//! What needs the organizer's attention.

use askama::Template;

use super::ceremony;
use super::console::follow;
use crate::report::html::{Page, filters};
use crate::server::pages::frame::Answer;
use crate::server::results::{Results, Row};
use crate::server::visit::Visit;
use crate::store::Action;
use crate::submission::Submission;

/// How many of a long list are shown.
const SHOWN: usize = 30;
const SHOWN_CHARACTERS: usize = 120;

#[derive(Template)]
#[template(path = "organizer/overview.html")]
struct Overview<'a> {
    name: &'a str,
    reload_error: Option<String>,
    reveal_undone: bool,
    warnings: &'a [String],
    no_ceremony: Option<&'static str>,
    workers: Vec<String>,
    waiting: Vec<&'a Row<'a>>,
    troubled: Vec<&'a Row<'a>>,
    deeds: Vec<Deed>,
}

/// An action, with its subject in words.
struct Deed {
    action: Action,
    link: Option<String>,
}

pub async fn page(visit: Visit) -> Answer {
    let workers = visit.server.engine.workers();
    follow(visit, workers.clone(), move |visit| {
        let results = Results::all(visit);
        let (snapshot, rows) = (&results.snapshot, results.rows());
        let mut waiting: Vec<&Row> =
            rows.iter().filter(|row| row.tracked.needs_judging()).collect();
        waiting.sort_by_key(|row| !row.tracked.is_running);
        let reload_error = visit.server.state().reload_error.clone();
        let reveal_undone =
            visit.server.state().reveal_undone && !snapshot.contest.live.is_revealed(visit.now);
        let actions = visit.server.store.latest_actions(SHOWN)?;
        let overview = Overview {
            name: &snapshot.contest.name,
            reload_error,
            reveal_undone,
            warnings: &snapshot.warnings,
            no_ceremony: ceremony::why_no_ceremony(&snapshot.contest),
            workers,
            troubled: waiting.iter().copied().filter(|row| row.tracked.trouble.is_some()).collect(),
            waiting,
            deeds: actions.into_iter().map(|action| Deed::new(action, visit, &rows)).collect(),
        };
        Ok(Page::new("Console", &overview))
    })
    .await
}

impl Deed {
    fn new(mut action: Action, visit: &Visit, rows: &[Row]) -> Deed {
        let state = visit.server.state();
        let (id, messages) = (&action.subject, &state.messages);
        let name_of = |team| state.snapshot.teams.get(team).map_or(team.spelling(), |it| &it.name);
        let mut link = None;
        if let Some(row) = rows.iter().find(|row| row.tracked.id == *id) {
            let Submission { team, name, .. } = row.tracked.submission();
            link = Some(format!("/submissions/{id}"));
            action.subject = format!("{name} of {}, for {}", name_of(team), row.problem.title);
        } else if let Some(question) = messages.questions.iter().find(|it| it.id == *id) {
            link = Some(format!("/questions#question-{id}"));
            action.subject = format!("{}: {}", name_of(&question.team), question.text);
        } else if let Some(announcement) = messages.announcements.iter().find(|it| it.id == *id) {
            link = Some(format!("/questions#announcement-{id}"));
            action.subject = announcement.text.clone();
        } else if action.what == "announce" {
            action.subject = "withdrawn since".into();
        }
        action.subject = action.subject.chars().take(SHOWN_CHARACTERS).collect();
        Deed { action, link }
    }
}
