use std::fmt;

use guessjudge_api::abi::{GJ_CORRECT, GJ_TOO_HIGH, GJ_TOO_LOW};
use serde::{Deserialize, Serialize};

use super::Range;

/// Why a guess is strange.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AuditRule {
    AfterCorrect,
    OutOfRange,
    NotLower,
    NotHigher,
}

impl AuditRule {
    pub const ALL: [AuditRule; 4] =
        [AuditRule::AfterCorrect, AuditRule::OutOfRange, AuditRule::NotLower, AuditRule::NotHigher];

    pub fn name(self) -> &'static str {
        match self {
            AuditRule::AfterCorrect => "after-correct",
            AuditRule::OutOfRange => "out-of-range",
            AuditRule::NotLower => "not-lower",
            AuditRule::NotHigher => "not-higher",
        }
    }

    pub fn explanation(self) -> &'static str {
        match self {
            AuditRule::AfterCorrect => "an earlier guess was already correct",
            AuditRule::OutOfRange => "it is outside the range",
            AuditRule::NotLower => "the guess before was too high, and this one is not lower",
            AuditRule::NotHigher => "the guess before was too low, and this one is not higher",
        }
    }
}

/// Which strange guess ends a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Strikes {
    Unlimited,
    At(u64),
}

impl fmt::Display for Strikes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Strikes::Unlimited => f.write_str("unlimited"),
            Strikes::At(count) => count.fmt(f),
        }
    }
}

/// Watches one game's guesses.
#[derive(Clone)]
pub struct Audit {
    range: Range,
    rules: &'static [AuditRule],
    previous: Option<(i64, i32)>,
    found: bool,
}

impl Audit {
    pub fn new(range: Range, rules: &'static [AuditRule]) -> Audit {
        Audit { range, rules, previous: None, found: false }
    }

    pub fn found_secret(&self) -> bool {
        self.found
    }

    /// Takes the next guess with its reply, and names the first rule that it breaks.
    pub fn inspect(&mut self, guess: i64, reply: i32) -> Option<AuditRule> {
        let broken = match self.previous {
            _ if self.found => Some(AuditRule::AfterCorrect),
            _ if !self.range.contains(guess) => Some(AuditRule::OutOfRange),
            Some((before, GJ_TOO_HIGH)) if guess >= before => Some(AuditRule::NotLower),
            Some((before, GJ_TOO_LOW)) if guess <= before => Some(AuditRule::NotHigher),
            _ => None,
        };
        self.previous = Some((guess, reply));
        self.found |= reply == GJ_CORRECT;
        broken.filter(|rule| self.rules.contains(rule))
    }
}

#[cfg(test)]
mod tests {
    use super::AuditRule::*;
    use super::*;
    use crate::rules::games::compare;

    fn rules_broken(guesses: &[i64]) -> Vec<Option<AuditRule>> {
        let mut audit = Audit::new(Range { min: 1, max: 10 }, &AuditRule::ALL);
        guesses.iter().map(|&guess| audit.inspect(guess, compare(guess, 5))).collect()
    }

    #[test]
    fn the_first_rule_that_applies_names_a_strange_guess() {
        assert_eq!(rules_broken(&[8, 11]), [None, Some(OutOfRange)]);
        assert_eq!(rules_broken(&[5, 11, 4]), [None, Some(AfterCorrect), Some(AfterCorrect)]);
        assert_eq!(rules_broken(&[8, 8, 2, 2]), [None, Some(NotLower), None, Some(NotHigher)]);
    }
}
