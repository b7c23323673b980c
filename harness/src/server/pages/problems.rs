//! Statements, rules and starter files, from the start of the contest.

use std::time::Duration;

use askama::Template;
use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;

use super::editor::Editor;
use super::frame::{Answer, follow};
use super::upload_form::UploadForm;
use crate::code::Language;
use crate::common::text;
use crate::contest::{Contest, Problem};
use crate::report::html::{Page, filters};
use crate::report::words;
use crate::rules::{Limits, Role, Speaker, TrialKind};
use crate::server::http::address::in_address;
use crate::server::http::download::download;
use crate::server::http::error::HttpError;
use crate::server::visit::Visit;
use crate::starter::Offer;

const MAX_ATTACHMENT: u64 = 64 << 20;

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
    has_pdf: bool,
    form: UploadForm<'a>,
    editor: Option<Editor<'a>>,
    offer: &'a Offer,
}

impl Statement<'_> {
    fn takes(&self, language: Language) -> bool {
        self.problem.languages.contains(&language)
    }

    /// Those of the problem's languages that share one header.
    fn like_c(&self) -> String {
        let mut languages = vec![Language::C, Language::Cpp, Language::Library];
        languages.retain(|&language| self.takes(language));
        languages.iter().map(|language| language.title()).collect::<Vec<_>>().join(", ")
    }

    /// Whether a player is, or may be, a function.
    fn takes_functions(&self) -> bool {
        self.problem.interactor.is_none() && self.problem.languages != [Language::Java]
    }

    /// The rows of the table of rules, each with its heading.
    fn rules(&self) -> Vec<(&'static str, String)> {
        let problem = self.problem;
        let limits = &problem.play.limits;
        let mut rows = vec![("Games", words::rules_in_brief(problem))];
        let strange: Vec<_> =
            problem.play.game.audit().iter().map(|rule| rule.explanation()).collect();
        if !strange.is_empty() {
            rows.push(("A guess is strange if", strange.join("; or ")));
        }
        if let Some(best) = problem.optimum().worst {
            rows.push(("The optimum", format!("{best} for the {} game", words::worst(problem))));
        }
        let mut each_game = format!(
            "{:?} of CPU, {} of memory, {} of output",
            limits.time,
            text::bytes(limits.memory),
            text::bytes(limits.output)
        );
        if limits.queries != Limits::NO_QUERY_LIMIT {
            each_game += &format!(", {} queries", limits.queries);
        }
        rows.push(("Each game", each_game));
        if let Some(game) = problem.play.interactive()
            && limits.queries != Limits::NO_QUERY_LIMIT
        {
            let lines = match game.query_prefix.as_str() {
                "" => "each line that your program prints".into(),
                prefix => format!("each line that your program begins with “{prefix}”"),
            };
            rows.push(("A query is", lines));
        }
        if limits.total_time < Duration::from_secs(24 * 3600) {
            rows.push(("All games", format!("{:?} of CPU", limits.total_time)));
        }
        rows.push(("Hand in", Language::list(&problem.languages)));
        if let Some(imports) = &problem.go_imports {
            rows.push(("Go imports", imports.join(", ")));
        }
        let glibc = crate::sandbox::glibc_version();
        rows.push(("The judge", format!("{} Linux, glibc {glibc}", std::env::consts::ARCH)));
        rows
    }
}

pub async fn list(visit: Visit) -> Answer {
    visit.check_started()?;
    follow(visit, (), |visit| match &visit.contest().problems[..] {
        [only] => statement(visit, &only.id),
        _ => Ok(Page::new("Problems", &Problems { contest: visit.contest() })),
    })
    .await
}

pub async fn one(visit: Visit, Path(id): Path<String>) -> Answer {
    follow(visit, (), move |visit| statement(visit, &id)).await
}

fn statement(visit: &Visit, id: &str) -> Result<Page, HttpError> {
    let (place, problem) = visit.problem(id)?;
    let statement = &visit.snapshot.statements[place].html;
    let offer = &visit.snapshot.offers[place];
    Ok(Page::new(
        &problem.title,
        &Statement {
            contest: visit.contest(),
            problem,
            statement,
            has_pdf: visit.snapshot.statements[place].pdf.is_some(),
            form: UploadForm::new(visit, problem),
            editor: Editor::new(visit, problem, offer),
            offer,
        },
    ))
}

pub async fn starter(visit: Visit, Path((id, file)): Path<(String, String)>) -> Answer {
    let starters = &visit.snapshot.offers[visit.problem(&id)?.0].starters;
    let found = starters.iter().find(|starter| starter.name == file);
    Ok(download(&file, found.ok_or_else(|| HttpError::not_found("file"))?.bytes.clone()))
}

pub async fn image(visit: Visit, Path((id, file)): Path<(String, String)>) -> Answer {
    let found = visit.snapshot.statements[visit.problem(&id)?.0].images.get(&file);
    let (kind, bytes) = found.cloned().ok_or_else(|| HttpError::not_found("image"))?;
    Ok(([(header::CONTENT_TYPE, kind)], bytes).into_response())
}

pub async fn pdf(visit: Visit, Path(id): Path<String>) -> Answer {
    let (place, problem) = visit.problem(&id)?;
    let bytes =
        visit.snapshot.statements[place].pdf.clone().ok_or_else(|| HttpError::not_found("file"))?;
    Ok(download(&format!("{}.pdf", problem.id), bytes))
}

pub async fn attachment(visit: Visit, Path((id, file)): Path<(String, String)>) -> Answer {
    visit
        .blocking(move |visit| {
            let package = visit.problem(&id)?.1.package();
            let bytes = package.and_then(|package| {
                package.files.read(&format!("attachments/{file}"), MAX_ATTACHMENT).ok()
            });
            let name = file.rsplit('/').next().unwrap_or(&file);
            Ok(download(name, bytes.ok_or_else(|| HttpError::not_found("file"))?))
        })
        .await
}

pub async fn rules(visit: Visit, Path(id): Path<String>) -> Answer {
    visit
        .blocking(move |visit| {
            let (place, problem) = visit.problem(&id)?;
            let private = || {
                HttpError::new(
                    StatusCode::NOT_FOUND,
                    "This problem's referee is not shared, so it has no rules file.",
                )
            };
            let text = visit.contest().rules_for_teams(place).ok_or_else(private)?;
            let mut files = problem.shared_files();
            if files.is_empty() {
                return Ok(download("contest.toml", text));
            }
            files.insert(0, ("contest.toml".into(), text.into_bytes()));
            Ok(download(&format!("{}.zip", problem.id), crate::export::zipped(files)?))
        })
        .await
}
