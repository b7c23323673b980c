//! Each guess is truthfully called too high, too low or correct.

use guessjudge_api::abi::{GJ_CORRECT, GJ_HIGHER_LOWER, GJ_TOO_HIGH, GJ_TOO_LOW, GjRules};
use serde::{Deserialize, Serialize};

use super::{GameKind, GameRules, Oracle, Referee, Ruling, Unit, higher_lower_optimum};
use crate::common::text::count;
use crate::rules::{
    AuditRule, Failure, Move, Possible, Range, Role, Scenario, Secret, Solution, Step,
};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HigherLower {
    /// A guess after this many too-high replies is a foul.
    pub too_high_limit: Option<u64>,
    pub cost: Cost,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Cost {
    ByReply {
        too_high: u64,
        too_low: u64,
        correct: u64,
    },
    /// The guess's absolute value.
    Guess,
}

impl Default for Cost {
    fn default() -> Cost {
        Cost::ByReply { too_high: 1, too_low: 1, correct: 1 }
    }
}

impl Cost {
    pub(super) fn of(self, guess: i64, reply: i32) -> u64 {
        match (self, reply) {
            (Cost::Guess, _) => guess.unsigned_abs(),
            (Cost::ByReply { too_high, .. }, GJ_TOO_HIGH) => too_high,
            (Cost::ByReply { too_low, .. }, GJ_TOO_LOW) => too_low,
            (Cost::ByReply { correct, .. }, _) => correct,
        }
    }
}

struct Comparer<'a> {
    game: &'a HigherLower,
    /// The numbers that may still be the secret. A fixed secret is an adversary with one number left.
    open: Range,
    too_high_replies: u64,
}

impl GameRules for HigherLower {
    fn for_player(&self) -> GjRules {
        GjRules::new(GJ_HIGHER_LOWER, 0, self.too_high_limit.unwrap_or(0))
    }

    fn oracle<'a>(
        &'a self,
        range: Range,
        scenario: Scenario,
        _: Option<&dyn Referee>,
    ) -> Box<dyn Oracle + 'a> {
        let open = match scenario.secret() {
            Secret::Fixed(number) => Range { min: number, max: number },
            Secret::Adversary => range,
        };
        Box::new(Comparer { game: self, open, too_high_replies: 0 })
    }

    fn solve(&self, role: Role, range: Range) -> Solution {
        higher_lower_optimum::solve(self, role, range)
    }

    fn narrow(&self, possible: &Possible, played: &Move, reply: i32) -> Option<Possible> {
        Some(possible.within(side(played.guess, reply)))
    }

    fn settings(&self) -> Vec<(&'static str, String)> {
        let mut settings = Vec::new();
        if let Some(limit) = self.too_high_limit {
            settings.push(("too_high_limit", limit.to_string()));
        }
        if self.unit() == Unit::Cost {
            let cost = match self.cost {
                Cost::ByReply { too_high, too_low, correct } => {
                    format!("{{too_high={too_high},too_low={too_low},correct={correct}}}")
                }
                Cost::Guess => "guess".into(),
            };
            settings.push(("cost", cost));
        }
        settings
    }

    fn in_brief(&self) -> Vec<String> {
        let limit = self.too_high_limit.map(|limit| format!("no guess after {limit} too high"));
        limit.into_iter().chain(self.cost_in_words()).collect()
    }

    fn in_words(&self) -> Vec<String> {
        let mut sentences =
            vec!["Each guess is truthfully called too high, too low or correct.".into()];
        if let Some(limit) = self.too_high_limit {
            let replies = count(limit, "reply", "replies");
            sentences.push(format!(
                "After {replies} of “too high”, any further guess is a foul, and loses the game."
            ));
        }
        if let Some(cost) = self.cost_in_words() {
            sentences.push(format!("A game costs the sum of its queries: {cost}."));
        }
        sentences
    }

    fn reply_in_words(&self, reply: i32) -> String {
        comparison_in_words(reply)
    }

    fn criticize(&self, step: &Step) -> Option<String> {
        wasted(step)
    }

    fn roles(&self) -> &'static [Role] {
        &[Role::Solver, Role::Guesser]
    }

    fn audit(&self) -> &'static [AuditRule] {
        &AuditRule::ALL
    }

    fn unit(&self) -> Unit {
        if self.cost == Cost::default() { Unit::Queries } else { Unit::Cost }
    }

    fn without_costs(&self) -> Option<GameKind> {
        Some(GameKind::HigherLower(HigherLower { cost: Cost::default(), ..*self }))
    }

    fn compares_truthfully(&self) -> bool {
        true
    }

    fn objection_to(&self, range: Range) -> Option<(&'static str, &'static str)> {
        if self.cost == Cost::Guess && range.min < 0 {
            let cause = "a guess cannot be its own cost where `min` is negative";
            return Some((cause, "start the range at 0 or above"));
        }
        None
    }
}

impl HigherLower {
    fn cost_in_words(&self) -> Option<String> {
        if self.unit() == Unit::Queries {
            return None;
        }
        Some(match self.cost {
            Cost::ByReply { too_high, too_low, correct } => {
                format!("too high costs {too_high}, too low {too_low} and correct {correct}")
            }
            Cost::Guess => "each guess costs its own value".into(),
        })
    }
}

impl Oracle for Comparer<'_> {
    fn rule(&mut self, guesses: &[i64]) -> Result<Ruling, Failure> {
        let guess = guesses[guesses.len() - 1];
        let Range { min, max } = self.open;
        if self.game.too_high_limit == Some(self.too_high_replies) {
            let replies = count(self.too_high_replies, "too-high reply", "too-high replies");
            let foul = Some(format!("no guess is allowed after {replies} (too_high_limit)"));
            return Ok(Ruling { foul, ..Ruling::reply(0) });
        }
        let reply = if min == max || !self.open.contains(guess) {
            compare(guess, min)
        } else if guess.abs_diff(min) >= guess.abs_diff(max) {
            GJ_TOO_HIGH
        } else {
            GJ_TOO_LOW
        };
        if let Some(side) = side(guess, reply)
            && let Some(open) = side.overlap(self.open)
        {
            self.open = open;
        }
        if reply == GJ_TOO_HIGH {
            self.too_high_replies += 1;
        }
        Ok(Ruling { cost: self.game.cost.of(guess, reply), ..Ruling::reply(reply) })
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

pub(super) fn wasted(step: &Step) -> Option<String> {
    if !step.before.as_ref()?.is_on_one_side_of(step.played.guess) {
        return None;
    }
    Some("wasted: earlier replies had ruled it out".into())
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
        let game = HigherLower::default();
        let mut oracle = game.oracle(Range { min: 1, max: 10 }, Secret::Adversary.into(), None);
        let replies = [5, 8, 6, 7].map(|guess| oracle.rule(&[guess]).unwrap().reply);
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
            let game = HigherLower::default();
            let mut oracle = game.oracle(range, Secret::Adversary.into(), None);
            let guesses = offsets.iter().map(|&offset| base.saturating_add(offset));
            let moves: Vec<_> = guesses.map(|guess| (guess, oracle.rule(&[guess]).unwrap().reply)).collect();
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
