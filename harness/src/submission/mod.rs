//! Who handed in what: the teams of a contest, and the file of each for each problem.

mod archive;
mod code;
mod download;
mod entrants;
mod folder;
mod handed_in;
mod refusal;
mod site_names;
mod source;

use std::path::Path;

use jiff::Timestamp;

pub use code::{Code, SOURCE_STEM};
pub use entrants::Entrants;
pub use refusal::Refusal;
pub use source::{Links, Source};

use self::handed_in::lone_file;
use crate::contest::{Contest, Expectation, TeamId};

#[derive(Clone, Debug)]
pub struct Submission {
    pub team: TeamId,
    /// An index into `Contest::problems`.
    pub problem: usize,
    /// What the contestant called the file.
    pub name: String,
    pub source: Source,
    pub function: Option<String>,
    pub expect: Expectation,
    /// As the course site or the roster marks it.
    pub late: bool,
    /// An upload that the organizer has struck out.
    pub is_void: bool,
    /// Only uploads have a time; other files count as older than them all.
    pub arrived: Option<Timestamp>,
}

impl Submission {
    /// Tells it from its team's others: by its problem's id and, for an upload, its time.
    pub fn slot(&self, contest: &Contest) -> String {
        let problem = &contest.problems[self.problem].id;
        self.arrived.map_or(problem.clone(), |time| format!("{problem} {}", time.as_microsecond()))
    }

    #[cfg(test)]
    pub fn example(team: &str) -> Submission {
        Submission {
            team: TeamId::new(team).unwrap(),
            problem: 0,
            name: String::new(),
            source: Source::Refused(Refusal::load("")),
            function: None,
            expect: Default::default(),
            late: false,
            is_void: false,
            arrived: None,
        }
    }

    /// Also where they are nothing that could be judged.
    pub fn as_handed_in(&self) -> Result<Vec<u8>, Refusal> {
        self.source.bytes(crate::contest::Language::Library)
    }

    pub fn read(&self) -> Result<Code, Refusal> {
        let code = self.source.code(&self.name)?;
        // The server keeps an archive only if it gave no file, and this says why. The first release
        // kept every archive, and its verdicts stand.
        if self.arrived.is_some()
            && let Some(file) = lone_file(&self.name, &self.source)
        {
            file.code()?;
        }
        Ok(code)
    }
}

/// The name and bytes of the one file in an upload, if that is a zip that holds one.
pub fn unzipped(name: &str, path: &Path) -> Option<(String, Vec<u8>)> {
    let file = lone_file(name, &Source::File { path: path.into(), links: Links::Refuse })?;
    file.code().ok().map(|code| (file.name, code.bytes))
}
