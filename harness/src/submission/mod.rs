//! Who handed in what: the teams of a contest, and the file of each for each problem.

mod archive;
mod choice;
mod download;
mod entrants;
mod file_name;
mod folder;
mod gap;
mod handed_in;
mod listing;
mod litter;
mod owner;
mod site_names;
mod source;
mod stray_ids;

use std::path::Path;

use jiff::Timestamp;

pub use entrants::Entrants;
pub use file_name::{stem, without_txt};
pub use gap::Gap;
pub use handed_in::{File, HandedIn};
pub use source::Source;

use crate::code::{Code, Language, Links};
use crate::contest::{Contest, Expectation, Problem, TeamId};
use crate::rules::Failure;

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
    /// A key that tells this submission from its team's others: its problem's id and, for an
    /// upload, its time.
    pub fn slot(&self, contest: &Contest) -> String {
        let problem = &contest.problems[self.problem].id;
        match self.arrived {
            Some(time) => format!("{problem} {}", time.as_microsecond()),
            None => problem.clone(),
        }
    }

    #[cfg(test)]
    pub fn example(team: &str) -> Submission {
        Submission {
            team: TeamId::new(team).unwrap(),
            problem: 0,
            name: String::new(),
            source: Source::Refused(Failure::load("")),
            function: None,
            expect: Default::default(),
            late: false,
            is_void: false,
            arrived: None,
        }
    }

    /// The bytes that were handed in, even if they are nothing that could be judged.
    pub fn as_handed_in(&self) -> Result<Vec<u8>, Failure> {
        self.source.bytes(Language::Library.max_size())
    }

    pub fn read(&self) -> Result<Code, Failure> {
        let code = self.source.code(&self.name)?;
        // The server stores an archive only if it found no player in it, so we open it again to say
        // why. It is refused even if it would give a file today, since a team's verdict must stand.
        if self.arrived.is_some() && archive::is_zip(&self.name) && code.bytes.starts_with(b"PK") {
            if let Some(file) = HandedIn::alone(&self.name, self.source.clone()).only(None) {
                file.code()?;
            }
            return Err(Failure::load(
                "it is an archive (ZIP). Unpack it, and hand in the player's one file.",
            ));
        }
        Ok(code)
    }
}

/// The name and bytes of the file to judge, where that is not the upload as it came.
pub fn unwrapped(name: &str, path: &Path, problem: &Problem) -> Option<(String, Vec<u8>)> {
    let source = Source::File { path: path.into(), links: Links::Refuse };
    let file = HandedIn::alone(name, source).only(Some(problem))?;
    if file.name == name {
        return None;
    }
    let code = file.code().ok()?;
    Some((file.name, code.bytes))
}
