use std::fmt;

use serde::{Deserialize, Serialize};

/// The numbers `min..=max`; never empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Range {
    pub min: i64,
    pub max: i64,
}

impl Range {
    pub fn new(min: i64, max: i64) -> Option<Range> {
        if min <= max { Some(Range { min, max }) } else { None }
    }

    /// The widest range has one number too many for a `u64`.
    pub fn size(self) -> u128 {
        u128::from(self.max.abs_diff(self.min)) + 1
    }

    /// Of two, the lower.
    pub fn middle(self) -> i64 {
        self.min + (self.max.abs_diff(self.min) / 2) as i64
    }

    pub fn contains(self, number: i64) -> bool {
        (self.min..=self.max).contains(&number)
    }

    pub fn overlap(self, other: Range) -> Option<Range> {
        Range::new(self.min.max(other.min), self.max.min(other.max))
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}..{}", self.min, self.max)
    }
}
