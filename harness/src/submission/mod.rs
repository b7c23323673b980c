//! Who handed in what: the teams of a contest, and the file of each for each problem.

mod code;
mod field;
mod folder;

use std::path::PathBuf;

use jiff::Timestamp;
use sha2::{Digest, Sha256};

pub use code::{Code, Refusal, SOURCE_STEM};
pub use field::Field;

use crate::contest::{Contest, Expectation, TeamId};
use crate::error::Error;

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
    /// Only uploads have a time; other files count as older than them all.
    pub arrived: Option<Timestamp>,
}

#[derive(Clone, Debug)]
pub enum Source {
    File {
        path: PathBuf,
        links: Links,
    },
    /// In the store, with the SHA-256 of what arrived.
    Upload {
        path: PathBuf,
        digest: String,
    },
    Refused(Refusal),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Links {
    Follow,
    /// In a contestant's folder, a link could point at a rival's file.
    Refuse,
}

impl Submission {
    /// Tells it from its team's others: by its problem's id and, for an upload, its time.
    pub fn slot(&self, contest: &Contest) -> String {
        let problem = &contest.problems[self.problem].id;
        self.arrived.map_or(problem.clone(), |time| format!("{problem} {}", time.as_microsecond()))
    }

    pub fn read(&self) -> Result<Code, Refusal> {
        match &self.source {
            Source::Upload { path, digest } => {
                let read = std::fs::read(path).map_err(|error| error.to_string());
                let bytes =
                    read.and_then(|bytes| match hex::encode(Sha256::digest(&bytes)) == *digest {
                        true => Ok(bytes),
                        false => Err("it is not what arrived".into()),
                    });
                let bytes = bytes.map_err(|cause| {
                    Error::Judge(format!(
                        "the upload {} is damaged or gone: {cause}. Restore it from a backup, or have its team upload the same file again.",
                        path.display()
                    ))
                })?;
                Code::new(&self.name, bytes)
            }
            Source::File { path, links } => Code::read(path, &self.name, *links),
            Source::Refused(refusal) => Err(refusal.clone()),
        }
    }
}
