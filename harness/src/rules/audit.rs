use std::fmt;

use guessjudge_api::abi::{GJ_CORRECT, GJ_TOO_HIGH, GJ_TOO_LOW};
use serde::{Deserialize, Serialize};

use super::Range;

/// Why a guess is strange.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    AfterCorrect,
    OutOfRange,
    NotLower,
    NotHigher,
}

impl Rule {
    pub const ALL: [Rule; 4] =
        [Rule::AfterCorrect, Rule::OutOfRange, Rule::NotLower, Rule::NotHigher];

    pub fn name(self) -> &'static str {
        match self {
            Rule::AfterCorrect => "after-correct",
            Rule::OutOfRange => "out-of-range",
            Rule::NotLower => "not-lower",
            Rule::NotHigher => "not-higher",
        }
    }

    pub fn explanation(self) -> &'static str {
        match self {
            Rule::AfterCorrect => "an earlier guess was already correct",
            Rule::OutOfRange => "it is outside the range",
            Rule::NotLower => "the guess before was too high, and this one is not lower",
            Rule::NotHigher => "the guess before was too low, and this one is not higher",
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
pub struct Audit {
    range: Range,
    rules: &'static [Rule],
    previous: Option<(i64, i32)>,
    found: bool,
}

impl Audit {
    pub fn new(range: Range, rules: &'static [Rule]) -> Audit {
        Audit { range, rules, previous: None, found: false }
    }

    pub fn found_secret(&self) -> bool {
        self.found
    }

    /// Takes the next guess with its reply, and names the first rule that it breaks.
    pub fn inspect(&mut self, guess: i64, reply: i32) -> Option<Rule> {
        let broken = match self.previous {
            _ if self.found => Some(Rule::AfterCorrect),
            _ if !self.range.contains(guess) => Some(Rule::OutOfRange),
            Some((before, GJ_TOO_HIGH)) if guess >= before => Some(Rule::NotLower),
            Some((before, GJ_TOO_LOW)) if guess <= before => Some(Rule::NotHigher),
            _ => None,
        };
        self.previous = Some((guess, reply));
        self.found |= reply == GJ_CORRECT;
        broken.filter(|rule| self.rules.contains(rule))
    }
}

#[cfg(test)]
mod tests {
    use super::Rule::*;
    use super::*;
    use crate::rules::games::compare;

    fn rules_broken(guesses: &[i64]) -> Vec<Option<Rule>> {
        let mut audit = Audit::new(Range { min: 1, max: 10 }, &Rule::ALL);
        guesses.iter().map(|&guess| audit.inspect(guess, compare(guess, 5))).collect()
    }

    #[test]
    fn the_first_rule_that_applies_names_a_strange_guess() {
        assert_eq!(rules_broken(&[8, 11]), [None, Some(OutOfRange)]);
        assert_eq!(rules_broken(&[5, 11, 4]), [None, Some(AfterCorrect), Some(AfterCorrect)]);
        assert_eq!(rules_broken(&[8, 8, 2, 2]), [None, Some(NotLower), None, Some(NotHigher)]);
    }
}
