//! Who handed in what: the teams of a contest, and the file of each for each problem.

mod code;
mod field;
mod folder;

use std::path::PathBuf;

use jiff::Timestamp;

pub use code::{Code, Refusal, SOURCE_STEM};
pub use field::Field;

use crate::contest::{Expectation, TeamId};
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
    File { path: PathBuf, links: Links },
    Refused(Refusal),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Links {
    Follow,
    /// In a contestant's folder, a link could point at a rival's file.
    Refuse,
}

impl Submission {
    pub fn read(&self) -> Result<Code, Refusal> {
        match &self.source {
            Source::File { path, .. } if self.arrived.is_some() && !path.exists() => {
                Err(Error::Judge(format!(
                    "the upload {} is gone; restore it from a backup",
                    path.display()
                ))
                .into())
            }
            Source::File { path, links } => Code::read(path, &self.name, *links),
            Source::Refused(refusal) => Err(refusal.clone()),
        }
    }
}
