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
