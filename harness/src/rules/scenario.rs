//! What the judge has settled before a game begins.

use std::fmt;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Secret {
    Fixed(i64),
    /// No number is chosen: each reply keeps as many open as it can.
    Adversary,
}

impl FromStr for Secret {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Secret, Self::Err> {
        if text.eq_ignore_ascii_case("adversary") {
            return Ok(Secret::Adversary);
        }
        text.parse().map(Secret::Fixed).map_err(|_| "give a 64-bit whole number, or `adversary`")
    }
}

impl fmt::Display for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Secret::Fixed(number) => number.fmt(f),
            Secret::Adversary => f.write_str("adversary"),
        }
    }
}

pub const MAX_LIES: usize = 3;

/// A secret, and the queries to lie to. It is small, since a million may be waiting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Scenario {
    number: i64,
    is_adversary: bool,
    /// It is played beside a sample, and counts toward no total and no share.
    pub is_extra: bool,
    /// Rising numbers of queries, from 1, and then zeros.
    lies: [u32; MAX_LIES],
}

impl Scenario {
    pub fn extra(secret: i64) -> Scenario {
        Scenario { is_extra: true, ..Secret::Fixed(secret).into() }
    }

    pub fn secret(self) -> Secret {
        if self.is_adversary { Secret::Adversary } else { Secret::Fixed(self.number) }
    }

    /// The secret, in a game that has no adversary.
    pub fn number(self) -> i64 {
        self.number
    }

    pub fn lies(&self) -> &[u32] {
        &self.lies[..self.lies.partition_point(|&query| query > 0)]
    }

    /// With one more lie, after the last.
    pub fn with_lie(mut self, query: u32) -> Scenario {
        self.lies[self.lies().len()] = query;
        self
    }
}

impl From<Secret> for Scenario {
    fn from(secret: Secret) -> Scenario {
        let number = if let Secret::Fixed(number) = secret { number } else { 0 };
        Scenario {
            number,
            is_adversary: secret == Secret::Adversary,
            is_extra: false,
            lies: [0; MAX_LIES],
        }
    }
}
