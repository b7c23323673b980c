//! The files that a problem offers its teams to start from: ours, or those of its `starters` folder.

use std::fs;
use std::path::{Path, PathBuf};

use super::{file_name, program};
use crate::build::{self, HEADER};
use crate::code::{Code, Language};
use crate::common::error::{Cannot, Error, Result};
use crate::common::text;
use crate::contest::{Contest, Problem};

const MAX_FILES: usize = 100;
/// For all files together, since the problem's page carries each source.
const MAX_SIZE: u64 = 1 << 20;

#[derive(Default)]
pub struct Offer {
    pub starters: Vec<Starter>,
    /// The setter's folder, and its files.
    pub on_disk: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

pub struct Starter {
    pub name: String,
    pub bytes: Vec<u8>,
    /// What tells it from the other starters in its language, if anything must.
    pub kind: Option<String>,
}

impl Starter {
    fn new(name: String, bytes: impl Into<Vec<u8>>) -> Starter {
        Starter { name, bytes: bytes.into(), kind: None }
    }

    /// `None` for a file that is no source, such as a header.
    pub fn language(&self) -> Option<Language> {
        Language::of(self.name.as_ref()).filter(|&language| language != Language::Library)
    }

    pub fn code(&self) -> Option<Code> {
        Some(Code { language: self.language()?, bytes: self.bytes.clone() })
    }
}

impl Offer {
    pub fn of(contest: &Contest, problem: &Problem) -> Result<Offer> {
        match &problem.starters {
            Some(folder) => Offer::read(folder, contest, problem),
            None => Ok(Offer::built_in(problem)),
        }
    }

    pub fn built_in(problem: &Problem) -> Offer {
        let play = &problem.play;
        let takes_functions = problem.interactor.is_none();
        let mut starters = Vec::new();
        for &language in &problem.languages {
            if language == Language::Library {
                continue;
            }
            let as_program = || program::for_problem(language, play);
            if language == Language::Java || !takes_functions {
                starters.push(Starter::new(file_name(language), as_program()));
                continue;
            }
            starters.push(Starter::new(file_name(language), build::starter(language, play)));
            if play.programs.is_some() {
                let name = format!("program.{}", language.extension());
                let kind = Some("as a program".into());
                starters.push(Starter { kind, ..Starter::new(name, as_program()) });
            }
        }
        let needs_header = |language: &Language| {
            matches!(language, Language::Library | Language::C | Language::Cpp)
        };
        if takes_functions && problem.languages.iter().any(needs_header) {
            starters.push(Starter::new("guessjudge.h".into(), HEADER));
        }
        Offer { starters, ..Offer::default() }
    }

    fn read(folder: &Path, contest: &Contest, problem: &Problem) -> Result<Offer> {
        let action = format!("offer {} as the `starters` of `{}`", folder.display(), problem.id);
        let refuse = |cause: String| Err(Error::Input(format!("cannot {action}: {cause}")));
        let names = names_in(folder).cannot_use(&action)?;
        if names.len() > MAX_FILES {
            return refuse(format!("it has more than {MAX_FILES} files; take some out"));
        }
        let mut offer = Offer { on_disk: vec![folder.into()], ..Offer::default() };
        offer.on_disk.extend(names.iter().map(|name| folder.join(name)));
        if let Some(private) = first_private(&offer.on_disk, contest) {
            let private = private.display();
            return refuse(format!(
                "teams must not see {private}; give the starters a folder of their own"
            ));
        }
        let mut size = 0;
        for name in names {
            let path = folder.join(&name);
            let action = format!("read the starter {}", path.display());
            let found = path.metadata().cannot_use(&action)?;
            if !found.is_file() {
                let path = path.display();
                offer
                    .warnings
                    .push(format!("{path} is no file, so it is not offered as a starter"));
                continue;
            }
            size += found.len();
            if size > MAX_SIZE {
                return refuse(format!(
                    "it holds more than {}; take something out",
                    text::bytes(MAX_SIZE)
                ));
            }
            offer.starters.push(Starter::new(name, fs::read(&path).cannot_use(&action)?));
        }
        let languages: Vec<_> = offer.starters.iter().map(Starter::language).collect();
        for starter in &mut offer.starters {
            if languages.iter().filter(|&&language| language == starter.language()).count() > 1 {
                starter.kind = Some(starter.name.clone());
            }
        }
        Ok(offer)
    }
}

/// Sorted, without hidden files and those that editors leave.
fn names_in(folder: &Path) -> std::io::Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if !name.starts_with(['.', '#']) && !name.ends_with('~') && name != "__pycache__" {
            names.push(name);
        }
    }
    names.sort();
    Ok(names)
}

/// One of `paths` that would give away the seed, the roster, a referee or the teams' work.
fn first_private<'a>(paths: &'a [PathBuf], contest: &Contest) -> Option<&'a PathBuf> {
    let mut private = vec![contest.path.clone()];
    private.extend(contest.roster.clone());
    private.extend(contest.places().into_iter().map(|(place, _)| place));
    for problem in contest.problems.iter().filter(|problem| !problem.has_public_rules()) {
        private.extend(problem.own_files());
    }
    let private: Vec<PathBuf> = private.iter().flat_map(|path| path.canonicalize()).collect();
    paths.iter().find(|path| path.canonicalize().is_ok_and(|real| private.contains(&real)))
}
