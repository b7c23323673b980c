use askama::Template;

use crate::code::Language;
use crate::common::text;
use crate::contest::{Problem, Team};
use crate::server::http::address::in_address;
use crate::server::http::error::HttpError;
use crate::server::visit::Visit;

/// The form for one problem, or why there is none.
#[derive(Template)]
#[template(path = "live/upload_form.html")]
pub struct UploadForm<'a> {
    problem: &'a Problem,
    team: Option<&'a Team>,
    is_organizer: bool,
    /// Why no upload is taken now.
    closed: Option<String>,
}

impl<'a> UploadForm<'a> {
    pub fn new(visit: &'a Visit, problem: &'a Problem) -> UploadForm<'a> {
        let team = visit.team().ok();
        let closed = team.and_then(|team| visit.snapshot.check_open(&team.id, visit.now).err());
        UploadForm {
            problem,
            team,
            is_organizer: visit.is_organizer(),
            closed: closed.map(HttpError::into_message),
        }
    }

    /// For example, "Python (.py), of up to 1 MiB".
    fn takes(&self) -> String {
        let (libraries, sources): (Vec<Language>, Vec<Language>) =
            self.problem.languages.iter().partition(|&&language| language == Language::Library);
        let mut kinds = Vec::new();
        for languages in [sources, libraries] {
            if let Some(first) = languages.first() {
                let most = text::bytes(first.max_size());
                kinds.push(format!("{}, of up to {most}", Language::list(&languages)));
            }
        }
        kinds.join("; or a ")
    }
}
