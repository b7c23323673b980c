//! The reasons for which no game can start.

use serde::{Deserialize, Serialize};

use crate::common::error::Error;
use crate::common::text;
use crate::rules::Verdict;

/// Why no game could start. The message does not name the file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    pub verdict: Verdict,
    pub message: String,
    pub blame: Blame,
}

/// Who must mend a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Blame {
    Team,
    Organizer,
    Judge,
}

impl Refusal {
    pub fn load(message: impl Into<String>) -> Refusal {
        Refusal { verdict: Verdict::LoadError, message: message.into(), blame: Blame::Team }
    }

    pub fn build(message: impl Into<String>) -> Refusal {
        Refusal { verdict: Verdict::BuildError, message: message.into(), blame: Blame::Team }
    }

    pub(super) fn odd(kind: &str) -> Refusal {
        Refusal::load(format!("it is {kind}. Hand in the file itself."))
    }

    pub(super) fn several(paths: impl ExactSizeIterator<Item = impl std::fmt::Display>) -> Refusal {
        let names = text::first_few(paths);
        Refusal::load(format!("there are several files for one problem: {names}. Keep one."))
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Refusal {
        let blame = match error {
            Error::Input(_) => Blame::Organizer,
            Error::Judge(_) => Blame::Judge,
        };
        Refusal { verdict: Verdict::JudgeError, message: error.to_string(), blame }
    }
}
