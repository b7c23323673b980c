use std::fmt;
use std::str::FromStr;

use super::range::truthful_reply;
use super::{Range, Reply};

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

/// Replies to guesses. A fixed secret is an adversary with one number left.
pub struct Oracle {
    open: Range,
}

impl Oracle {
    pub fn new(range: Range, secret: Secret) -> Oracle {
        let open = match secret {
            Secret::Fixed(number) => Range { min: number, max: number },
            Secret::Adversary => range,
        };
        Oracle { open }
    }

    pub fn reply(&mut self, guess: i64) -> Reply {
        let Range { min, max } = self.open;
        let reply = if min == max || !self.open.contains(guess) {
            truthful_reply(guess, min)
        } else if guess.abs_diff(min) >= guess.abs_diff(max) {
            Reply::TooHigh
        } else {
            Reply::TooLow
        };
        self.open = self.open.narrowed(guess, reply);
        reply
    }

    /// The smallest number that fits the replies.
    pub fn secret(&self) -> i64 {
        self.open.min
    }

    /// Rules out the smallest number, unless no other fits.
    pub fn dodge(&mut self) {
        if self.open.min < self.open.max {
            self.open.min += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn the_adversary_keeps_the_larger_side_and_the_lower_on_a_tie() {
        let mut oracle = Oracle::new(Range { min: 1, max: 10 }, Secret::Adversary);
        let replies = [5, 8, 6, 7].map(|guess| oracle.reply(guess));
        assert_eq!(replies, [Reply::TooLow, Reply::TooHigh, Reply::TooLow, Reply::Correct]);
    }

    proptest! {
        #![proptest_config(crate::rules::seeded_cases())]

        #[test]
        fn the_adversary_never_lies(
            base in prop_oneof![Just(i64::MIN), Just(i64::MAX - 20), Just(-10)],
            offsets in prop::collection::vec(-2..23i64, 0..12),
            dodges: bool,
        ) {
            let range = Range { min: base, max: base + 20 };
            let mut oracle = Oracle::new(range, Secret::Adversary);
            let guesses = offsets.iter().map(|&offset| base.saturating_add(offset));
            let moves: Vec<_> = guesses.map(|guess| (guess, oracle.reply(guess))).collect();
            if dodges {
                oracle.dodge();
            }
            prop_assert!(range.contains(oracle.secret()));
            for (guess, reply) in moves {
                prop_assert_eq!(reply, truthful_reply(guess, oracle.secret()));
            }
        }
    }
}
