//! The box for code on a problem's page. Its script sends the code as any file is sent.

use askama::Template;
use sha2::{Digest, Sha256};

use crate::code::Language;
use crate::contest::{Contest, Problem, Team};
use crate::report::html::filters;
use crate::server::http::address::in_address;
use crate::server::visit::Visit;
use crate::starter::{self, Offer};

/// The first is chosen until the reader chooses another.
const LANGUAGES: [Language; 6] =
    [Language::Python, Language::C, Language::Cpp, Language::Java, Language::Go, Language::Rust];

#[derive(Template)]
#[template(path = "live/editor.html")]
pub struct Editor<'a> {
    /// It keeps drafts apart from those of another contest at this address.
    contest: String,
    problem: &'a Problem,
    team: &'a Team,
    choices: Vec<Choice>,
    /// The box outlasts the contest, so that its end takes nobody's code away.
    is_open: bool,
}

struct Choice {
    label: String,
    /// The name that the code is sent under.
    file: String,
    starter: String,
}

impl<'a> Editor<'a> {
    /// `None` unless a team reads the page, and the problem takes a source.
    pub fn new(visit: &'a Visit, problem: &'a Problem, offer: &Offer) -> Option<Editor<'a>> {
        let team = visit.team().ok()?;
        let taken = LANGUAGES.into_iter().filter(|language| problem.languages.contains(language));
        let choices: Vec<Choice> = taken.flat_map(|language| choices(language, offer)).collect();
        if choices.is_empty() {
            return None;
        }
        let is_open = visit.snapshot.check_open(&team.id, visit.now).is_ok();
        Some(Editor { contest: mark_of(visit.contest()), problem, team, choices, is_open })
    }
}

/// It comes from the file's place, since all that the file says may change in mid-contest.
fn mark_of(contest: &Contest) -> String {
    let path = std::path::absolute(&contest.path).unwrap_or_default();
    hex::encode(&Sha256::digest(path.as_os_str().as_encoded_bytes())[..4])
}

/// A language with no starter gets an empty box.
fn choices(language: Language, offer: &Offer) -> Vec<Choice> {
    let title = language.title();
    let mut choices = Vec::new();
    for starter in offer.starters.iter().filter(|starter| starter.language() == Some(language)) {
        choices.push(Choice {
            label: starter.kind.as_ref().map_or(title.into(), |kind| format!("{title}, {kind}")),
            file: starter.name.clone(),
            starter: starter.code().map(|code| code.text().into()).unwrap_or_default(),
        });
    }
    if choices.is_empty() {
        let file = starter::file_name(language);
        choices.push(Choice { label: title.into(), file, starter: String::new() });
    }
    choices
}
