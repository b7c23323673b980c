//! Failures that are no contestant's: those are verdicts.

use std::fmt::{self, Display};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// The user can mend it: arguments, a contest file, a roster.
    Input(String),
    /// The judge or the machine failed.
    Judge(String),
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Error::Input(message) | Error::Judge(message)) = self;
        f.write_str(message)
    }
}

impl std::error::Error for Error {}

/// Turns any error into ours, as "cannot DO SOMETHING: CAUSE".
pub trait Cannot<T> {
    /// The failure is the judge's or the machine's.
    fn cannot(self, action: impl Display) -> Result<T>;
    /// The failure is in what the user gave.
    fn cannot_use(self, action: impl Display) -> Result<T>;
}

impl<T, E: Display> Cannot<T> for std::result::Result<T, E> {
    fn cannot(self, action: impl Display) -> Result<T> {
        self.map_err(|cause| Error::Judge(format!("cannot {action}: {cause}")))
    }

    fn cannot_use(self, action: impl Display) -> Result<T> {
        self.map_err(|cause| Error::Input(format!("cannot {action}: {cause}")))
    }
}
