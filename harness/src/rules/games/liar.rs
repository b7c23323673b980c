//! Higher or lower, where a few replies say too high for too low, or the reverse.

use std::collections::HashMap;

use guessjudge_api::abi::{GJ_CORRECT, GJ_LIAR, GJ_TOO_HIGH, GJ_TOO_LOW, GjRules};
use serde::{Deserialize, Serialize};

use super::higher_lower::{compare, comparison_in_words, side, wasted};
use super::{GameRules, Oracle, Referee, Ruling};
use crate::common::text::count;
use crate::rules::{
    AuditRule, Failure, Move, Optimum, Possible, Range, Role, Scenario, Step, Stretch,
};

/// The most secrets whose optimum is worked out, for one, two and three lies.
const MAX_SECRETS: [u128; 3] = [128, 20, 12];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Liar {
    pub lies: usize,
}

struct LiarOracle(Scenario);

impl GameRules for Liar {
    fn for_player(&self) -> GjRules {
        GjRules::new(GJ_LIAR, self.lies as u32, 0)
    }

    fn oracle(&self, _: Range, scenario: Scenario, _: Option<&dyn Referee>) -> Box<dyn Oracle> {
        Box::new(LiarOracle(scenario))
    }

    fn optimum(&self, role: Role, range: Range) -> Optimum {
        if range.size() > MAX_SECRETS[self.lies - 1] {
            return Optimum::new(None, None, range);
        }
        let size = range.size() as usize;
        let worst = match self.lies {
            1 => with_one_lie(role, size),
            lies => with_any_lies(role, vec![lies as u8; size], &mut HashMap::new()),
        };
        Optimum::new(Some(worst.into()), None, range)
    }

    fn narrow(&self, possible: &Possible, played: &Move, reply: i32) -> Option<Possible> {
        if reply == GJ_CORRECT {
            return Some(possible.within(side(played.guess, reply)));
        }
        let mut stretches = Vec::new();
        for truth in [GJ_TOO_HIGH, GJ_TOO_LOW] {
            for stretch in possible.within(side(played.guess, truth)).0 {
                let lies = stretch.lies + usize::from(truth != reply);
                if lies <= self.lies {
                    stretches.push(Stretch { lies, ..stretch });
                }
            }
        }
        Some(Possible(stretches))
    }

    fn settings(&self) -> Vec<(&'static str, String)> {
        vec![("game", "liar".into()), ("lies", self.lies.to_string())]
    }

    fn in_brief(&self) -> Vec<String> {
        vec![format!("up to {}", count(self.lies, "lie", "lies"))]
    }

    fn in_words(&self) -> Vec<String> {
        let replies = count(self.lies, "reply", "replies");
        vec![
            format!("Each guess is called too high, too low or correct, but up to {replies} of a game may say too high for too low, or the reverse. “Correct” is never a lie, and never withheld."),
            "For each secret the judge plays the truthful game, and every way to lie. The secret counts as its longest game.".into(),
        ]
    }

    fn reply_in_words(&self, reply: i32) -> String {
        comparison_in_words(reply)
    }

    fn criticize(&self, _: Role, step: &Step) -> Option<String> {
        wasted(step)
    }

    fn roles(&self) -> &'static [Role] {
        &[Role::Solver, Role::Guesser]
    }

    fn audit(&self) -> &'static [AuditRule] {
        &[AuditRule::AfterCorrect, AuditRule::OutOfRange]
    }

    fn lies(&self) -> usize {
        self.lies
    }

    /// The sensible player bisects, and repeats each query until more replies agree than can be
    /// lies.
    fn games_for_a_secret(&self, range: Range) -> u128 {
        let queries = u128::from(range.size().ilog2()) * (self.lies as u128 + 1);
        let ways = |lies: u128| (1..=lies).fold(1, |ways, lie| ways * (queries + lie - 1) / lie);
        (0..=self.lies as u128).map(ways).sum()
    }
}

impl Oracle for LiarOracle {
    fn rule(&mut self, guesses: &[i64]) -> Result<Ruling, Failure> {
        let truth = compare(guesses[guesses.len() - 1], self.secret());
        let is_lie = truth != GJ_CORRECT && self.0.lies().contains(&(guesses.len() as u32));
        Ok(Ruling { is_lie, ..Ruling::reply(if is_lie { -truth } else { truth }) })
    }

    fn secret(&self) -> i64 {
        self.0.number()
    }
}

/// The fewest queries for the worst of `size` secrets, against one lie.
///
/// The possible secrets are always a `clean` run, for which no reply was a lie, between a run
/// `below` and a run `above` for which one was. The table is indexed by those three lengths.
fn with_one_lie(role: Role, size: usize) -> u8 {
    let place = |below: usize, clean: usize, above: usize| {
        (below * (size + 1) + clean) * (size + 1) + above
    };
    let mut best = vec![0; (size + 1).pow(3)];
    // A solver needs no query once one secret is left.
    let fewest_secrets = if role == Role::Solver { 2 } else { 1 };
    for secrets in fewest_secrets..=size {
        for below in 0..=secrets {
            for clean in 0..=secrets - below {
                let above = secrets - below - clean;
                let mut rest = u8::MAX;
                let mut try_guess = |if_too_high: usize, if_too_low: usize| {
                    rest = rest.min(u8::max(best[if_too_high], best[if_too_low]));
                };
                for at in 0..below {
                    try_guess(place(at + clean, 0, 0), place(below - at - 1, clean, above));
                }
                for at in 0..clean {
                    try_guess(place(below, at, clean - at - 1), place(at, clean - at - 1, above));
                }
                for at in 0..above {
                    try_guess(place(below, clean, at), place(clean + above - at - 1, 0, 0));
                }
                best[place(below, clean, above)] = 1 + rest;
            }
        }
    }
    best[place(0, size, 0)]
}

/// `left` holds the lies that each possible secret still allows. A guess of a possible secret tells
/// all that one beside it would, so no other is tried.
fn with_any_lies(role: Role, left: Vec<u8>, known: &mut HashMap<Vec<u8>, u8>) -> u8 {
    if left.len() <= usize::from(role == Role::Solver) {
        return 0;
    } else if let Some(&queries) = known.get(&left) {
        return queries;
    }
    let after_a_lie =
        |side: &[u8]| side.iter().filter_map(|lies| lies.checked_sub(1)).collect::<Vec<_>>();
    let mut best = u8::MAX;
    for guess in 0..left.len() {
        let below = &left[..guess];
        let above = &left[guess + 1..];
        let too_high = with_any_lies(role, [below, &after_a_lie(above)].concat(), known);
        if too_high < best {
            let too_low = with_any_lies(role, [&after_a_lie(below), above].concat(), known);
            best = best.min(too_high.max(too_low));
        }
    }
    known.insert(left, best + 1);
    best + 1
}

#[test]
fn the_table_for_one_lie_agrees_with_the_search_for_any() {
    for role in [Role::Solver, Role::Guesser] {
        let mut known = HashMap::new();
        for size in 1..=24 {
            assert_eq!(
                with_one_lie(role, size),
                with_any_lies(role, vec![1; size], &mut known),
                "{role} on {size}"
            );
        }
    }
}
