//! Why a submission could not be played, and who must mend that.

use serde::{Deserialize, Serialize};

use super::Verdict;
use crate::common::error::Error;

/// No message names the submission's file, since equal files share one record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    /// The file is too large, does not build or does not load. That is its verdict.
    Team { verdict: Verdict, message: String },
    /// The organizer's own code has failed, and would again on any machine.
    Organizer(String),
    /// The judge or its machine has failed. Another try may succeed.
    Judge(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Blame {
    Team,
    Organizer,
    Judge,
}

impl Failure {
    pub fn load(message: impl Into<String>) -> Failure {
        Failure::Team { verdict: Verdict::LoadError, message: message.into() }
    }

    pub fn build(message: impl Into<String>) -> Failure {
        Failure::Team { verdict: Verdict::BuildError, message: message.into() }
    }

    pub fn blame(&self) -> Blame {
        match self {
            Failure::Team { .. } => Blame::Team,
            Failure::Organizer(_) => Blame::Organizer,
            Failure::Judge(_) => Blame::Judge,
        }
    }

    pub fn verdict(&self) -> Verdict {
        match self {
            Failure::Team { verdict, .. } => *verdict,
            Failure::Organizer(_) | Failure::Judge(_) => Verdict::JudgeError,
        }
    }

    pub fn message(&self) -> &str {
        let (Failure::Team { message, .. } | Failure::Organizer(message) | Failure::Judge(message)) =
            self;
        message
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        match error {
            Error::Input(message) => Failure::Organizer(message),
            Error::Judge(message) => Failure::Judge(message),
        }
    }
}
