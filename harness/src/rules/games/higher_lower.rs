//! Each guess is truthfully called too high, too low or correct.

use guessjudge_api::abi::{GJ_CORRECT, GJ_TOO_HIGH, GJ_TOO_LOW};
use serde::{Deserialize, Serialize};

use super::{Oracle, Rules};
use crate::rules::{Move, Optimum, Possible, Range, Role, Rule, Secret};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct HigherLower {}

/// A fixed secret is an adversary with one number left.
struct Comparer {
    open: Range,
}

impl Rules for HigherLower {
    fn oracle(&self, range: Range, secret: Secret) -> Box<dyn Oracle + '_> {
        let open = match secret {
            Secret::Fixed(number) => Range { min: number, max: number },
            Secret::Adversary => range,
        };
        Box::new(Comparer { open })
    }

    fn audit(&self) -> &'static [Rule] {
        &Rule::ALL
    }

    fn optimum(&self, role: Role, range: Range) -> Optimum {
        Optimum::of(role, range)
    }

    fn narrow(&self, possible: &Possible, played: &Move, reply: i32) -> Possible {
        possible.within(side(played.guess, reply))
    }

    fn reply_in_words(&self, reply: i32) -> String {
        comparison_in_words(reply)
    }

    fn criticize(
        &self,
        _: Role,
        played: &Move,
        before: &Possible,
        after: &Possible,
    ) -> Option<String> {
        let (size, left) = (before.size(), after.size());
        if before.is_on_one_side_of(played.guess) {
            return Some("wasted: earlier replies had ruled it out".into());
        }
        (size >= 8 && left * 4 > size * 3)
            .then(|| format!("weak: ruled out only {} of {size}", size - left))
    }
}

impl Oracle for Comparer {
    fn reply(&mut self, guess: i64) -> i32 {
        let Range { min, max } = self.open;
        let reply = if min == max || !self.open.contains(guess) {
            compare(guess, min)
        } else if guess.abs_diff(min) >= guess.abs_diff(max) {
            GJ_TOO_HIGH
        } else {
            GJ_TOO_LOW
        };
        self.open =
            side(guess, reply).and_then(|side| side.overlap(self.open)).unwrap_or(self.open);
        reply
    }

    fn secret(&self) -> i64 {
        self.open.min
    }

    fn dodge(&mut self) {
        if self.open.min < self.open.max {
            self.open.min += 1;
        }
    }
}

/// The truthful reply.
pub fn compare(guess: i64, secret: i64) -> i32 {
    guess.cmp(&secret) as i32
}

/// The secrets of which this reply is true.
pub(super) fn side(guess: i64, reply: i32) -> Option<Range> {
    match reply {
        GJ_TOO_LOW => Range::new(guess.checked_add(1)?, i64::MAX),
        GJ_TOO_HIGH => Range::new(i64::MIN, guess.checked_sub(1)?),
        _ => Range::new(guess, guess),
    }
}

pub(super) fn comparison_in_words(reply: i32) -> String {
    match reply {
        GJ_TOO_LOW => "too low",
        GJ_CORRECT => "correct",
        _ => "too high",
    }
    .into()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn the_adversary_keeps_the_larger_side_and_the_lower_on_a_tie() {
        let mut oracle = HigherLower {}.oracle(Range { min: 1, max: 10 }, Secret::Adversary);
        let replies = [5, 8, 6, 7].map(|guess| oracle.reply(guess));
        assert_eq!(replies, [GJ_TOO_LOW, GJ_TOO_HIGH, GJ_TOO_LOW, GJ_CORRECT]);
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
            let mut oracle = HigherLower {}.oracle(range, Secret::Adversary);
            let guesses = offsets.iter().map(|&offset| base.saturating_add(offset));
            let moves: Vec<_> = guesses.map(|guess| (guess, oracle.reply(guess))).collect();
            if dodges {
                oracle.dodge();
            }
            prop_assert!(range.contains(oracle.secret()));
            for (guess, reply) in moves {
                prop_assert_eq!(reply, compare(guess, oracle.secret()));
            }
        }
    }
}
