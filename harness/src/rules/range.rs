use std::cmp::Ordering;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::Reply;

/// The numbers `min..=max`; never empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Range {
    pub min: i64,
    pub max: i64,
}

impl Range {
    pub fn new(min: i64, max: i64) -> Option<Range> {
        (min <= max).then_some(Range { min, max })
    }

    /// The widest range has one number too many for a `u64`.
    pub fn size(self) -> u128 {
        u128::from(self.max.abs_diff(self.min)) + 1
    }

    pub fn contains(self, number: i64) -> bool {
        (self.min..=self.max).contains(&number)
    }

    /// What is still open after a truthful reply about a secret in this range.
    pub fn narrowed(self, guess: i64, reply: Reply) -> Range {
        match reply {
            Reply::TooLow => Range { min: self.min.max(guess + 1), ..self },
            Reply::TooHigh => Range { max: self.max.min(guess - 1), ..self },
            Reply::Correct => Range { min: guess, max: guess },
        }
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}..{}", self.min, self.max)
    }
}

pub fn truthful_reply(guess: i64, secret: i64) -> Reply {
    match guess.cmp(&secret) {
        Ordering::Less => Reply::TooLow,
        Ordering::Equal => Reply::Correct,
        Ordering::Greater => Reply::TooHigh,
    }
}
