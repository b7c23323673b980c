//! The reasons for which no game can start.

use crate::common::error::Error;
use crate::common::text;
use crate::rules::Verdict;

/// Why no game could start. The message does not name the file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    pub verdict: Verdict,
    pub message: String,
}

impl Refusal {
    pub fn load(message: impl Into<String>) -> Refusal {
        Refusal { verdict: Verdict::LoadError, message: message.into() }
    }

    pub fn build(message: impl Into<String>) -> Refusal {
        Refusal { verdict: Verdict::BuildError, message: message.into() }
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
        Refusal { verdict: Verdict::JudgeError, message: error.to_string() }
    }
}
