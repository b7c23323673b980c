//! A contest, as its file describes it.

mod adjustment;
mod document;
mod entry;
mod file;
mod game;
mod interactor;
mod limits;
mod mistake;
mod pattern;
mod problem;
mod problem_table;
mod programs;
mod public_rules;
mod reach;
mod roster;
mod schedule;
mod secrets;
mod settings;
mod shape;
mod sheet;
mod site;
mod team;
mod team_terms;
mod tier;
mod values;
mod warnings;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

pub use adjustment::Adjustment;
pub use entry::{Entry, Expectation};
pub use game::RefereeFile;
pub use interactor::InteractorSource;
pub use pattern::{Pattern, Segment, captures};
pub use problem::Problem;
pub use roster::Roster;
pub use schedule::Schedule;
pub use sheet::{Layout, Sheet, SheetRow, number as number_in_cell};
pub use site::{Grades, Site};
pub use team::{Group, MAX_TEAMS, Team, TeamId};

use self::mistake::Mistake;
use crate::common::error::{Cannot, Error, Result};
use crate::common::text;
use crate::rules::{Points, Role};

const MAX_FILE_SIZE: u64 = 16 << 20;
/// The seed of a contest that has none in its file or in a store.
pub const PUBLIC_SEED: &str = "guessjudge";

#[derive(Debug)]
pub struct Contest {
    pub name: String,
    pub path: PathBuf,
    /// The file's text, for errors that point into it.
    source: String,
    /// We wrote that text around a package, so an error must not point into it.
    is_made_up: bool,
    /// Whether the contest file gives a seed of its own.
    pub has_private_seed: bool,
    /// A team sees only its own row, and a visitor none.
    pub has_private_board: bool,
    /// The folder that the file's paths are relative to.
    pub home: PathBuf,
    /// `None` for the default folder, which may be absent.
    pub submissions: Option<PathBuf>,
    pub roster: Option<PathBuf>,
    /// The course site, and how to read the roster.
    pub layout: Layout,
    /// The percentage that is taken off each problem that is marked late.
    pub late_percent: Option<Points>,
    /// What to do where the sheet's maximum is not the contest's.
    pub grades: Option<Grades>,
    pub tie_break: Vec<TieBreak>,
    pub problems: Vec<Problem>,
    pub entries: Vec<Entry>,
    pub adjustments: Vec<Adjustment>,
    pub team_terms: BTreeMap<TeamId, team_terms::TeamTerms>,
    pub live: Schedule,
    /// Mistakes that would make new results wrong, but do not keep stored ones from being read.
    objections: Vec<Mistake>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TieBreak {
    Reproducible,
    Strange,
    Worst,
    Mean,
    Submitted,
}

impl TieBreak {
    /// In the default order.
    pub const ALL: [TieBreak; 5] = [
        TieBreak::Reproducible,
        TieBreak::Strange,
        TieBreak::Worst,
        TieBreak::Mean,
        TieBreak::Submitted,
    ];

    pub fn name(self) -> &'static str {
        match self {
            TieBreak::Reproducible => "reproducible",
            TieBreak::Strange => "strange",
            TieBreak::Worst => "worst",
            TieBreak::Mean => "mean",
            TieBreak::Submitted => "submitted",
        }
    }
}

impl Contest {
    pub fn load(path: &Path) -> Result<Contest> {
        let contest = Contest::load_despite_objections(path)?;
        match contest.objections.first() {
            Some(mistake) => Err(Error::Input(mistake.render(&contest.source, path))),
            None => Ok(contest),
        }
    }

    /// Loads a contest for a command that judges and grades nothing. The objections are then only
    /// `warnings`.
    pub fn load_despite_objections(path: &Path) -> Result<Contest> {
        let bytes = read_bounded(path, "contest file")?;
        let source = str::from_utf8(&bytes).map_err(|error| {
            let line = bytes[..error.valid_up_to()].split(|&byte| byte == b'\n').count();
            Error::Input(format!(
                "{}, line {line}: this is not UTF-8 text; save the file as UTF-8",
                path.display()
            ))
        })?;
        Contest::parse(source, path)
    }

    /// The rules that `check` and `replay` use when they are given no contest.
    pub fn built_in(role: Role) -> Contest {
        Contest::parse(Contest::built_in_source(role), Path::new("built-in"))
            .expect("the built-in contests are valid")
    }

    pub fn built_in_source(role: Role) -> &'static str {
        match role {
            Role::Solver => include_str!("../../assets/contests/guess-my-number.toml"),
            Role::Guesser => include_str!("../../assets/contests/strange-guesses.toml"),
            Role::Auditor => include_str!("../../assets/contests/write-the-auditor.toml"),
        }
    }

    /// A contest of this one package, under a time limit that is given here.
    pub fn of_package(path: &Path, time: std::time::Duration) -> Result<Contest> {
        let package = toml::Value::from(path.to_string_lossy().as_ref());
        let source = format!(
            "name = \"verify\"\n[[problem]]\nid = \"package\"\npackage = {package}\nlimits.time = \"{}ms\"\n",
            time.as_millis()
        );
        match file::parse(&source, Path::new("verify")) {
            Ok(contest) => Ok(Contest { is_made_up: true, ..contest }),
            Err(mistake) => Err(Error::Input(mistake.to_string())),
        }
    }

    fn parse(source: &str, path: &Path) -> Result<Contest> {
        let source = source.trim_start_matches('\u{feff}');
        file::parse(source, path).map_err(|mistake| Error::Input(mistake.render(source, path)))
    }

    pub fn site(&self) -> Option<Site> {
        self.layout.site
    }

    /// Each folder or download to search, with the indexes of the problems that share it.
    pub fn places(&self) -> Vec<(PathBuf, Vec<usize>)> {
        let default_folder = self.home.join("submissions");
        let mut places: Vec<(PathBuf, Vec<usize>)> = Vec::new();
        for (index, problem) in self.problems.iter().enumerate() {
            let place = match problem.submissions.as_ref().or(self.submissions.as_ref()) {
                Some(named) => named,
                None if default_folder.exists() => &default_folder,
                None => continue,
            };
            match places.iter_mut().find(|(known, _)| known == place) {
                Some((_, indexes)) => indexes.push(index),
                None => places.push((place.clone(), vec![index])),
            }
        }
        places.retain(|(_, indexes)| {
            indexes.iter().any(|&index| self.problems[index].files.is_none())
        });
        places
    }

    pub fn max_points(&self) -> Points {
        self.problems.iter().map(Problem::max_points).sum()
    }

    pub fn problem_index(&self, id: &str) -> Option<usize> {
        self.problems.iter().position(|problem| problem.is_called(id))
    }

    /// Shows a fault of a referee, an interactor or a package at the `span` that names it.
    pub fn fault_in(&self, path: &Path, span: &std::ops::Range<usize>, cause: &str) -> Error {
        let (first_line, rest) = cause.split_once('\n').unwrap_or((cause, ""));
        let mistake = Mistake::new(span.clone(), first_line, format!("mend {}", path.display()));
        let shown = if self.is_made_up {
            mistake.to_string()
        } else {
            mistake.render(&self.source, &self.path)
        };
        Error::Input(format!("{shown}\n{rest}").trim_end().into())
    }

    /// Gives every problem the store's seed. This is for a contest file that has none of its own.
    pub fn adopt_seed(&mut self, seed: &str) {
        // A package's games and their order are its own.
        for problem in self.problems.iter_mut().filter(|problem| problem.package().is_none()) {
            problem.play.seed = seed.into();
        }
    }
}

fn read_bounded(path: &Path, what: &str) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_FILE_SIZE + 1).read_to_end(&mut bytes))
        .cannot_use(format!("read the {what} {}", path.display()))?;
    if bytes.len() as u64 > MAX_FILE_SIZE {
        let path = path.display();
        let most = text::bytes(MAX_FILE_SIZE);
        return Err(Error::Input(format!(
            "{path} is larger than {most}, the limit for a {what}; is it the right file?"
        )));
    }
    Ok(bytes)
}
