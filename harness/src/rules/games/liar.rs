//! Higher or lower, where a few replies say too high for too low, or the reverse.

use std::collections::HashMap;
use std::sync::Mutex;

use guessjudge_api::abi::{GJ_CORRECT, GJ_LIAR, GJ_TOO_HIGH, GJ_TOO_LOW, GjRules};
use serde::{Deserialize, Serialize};

use super::higher_lower::{compare, comparison_in_words, side, wasted};
use super::{GameRules, Oracle, Referee, Ruling};
use crate::common::sync::lock;
use crate::common::text::count;
use crate::rules::{
    AuditRule, BestPlay, Failure, Move, Optimum, Position, Possible, Range, Role, Scenario,
    Solution, Step, Stretch,
};

/// The most secrets whose optimum is worked out, for one, two and three lies.
const MAX_SECRETS: [u128; 3] = [128, 20, 12];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Liar {
    pub lies: usize,
}

struct LiarOracle(Scenario);

/// The table of `with_one_lie`.
struct OneLie {
    size: usize,
    best: Vec<u8>,
}

/// The positions that `with_any_lies` has met. The coach may add those that best play never reaches.
struct AnyLies {
    role: Role,
    lies: usize,
    known: Mutex<HashMap<Vec<u8>, u8>>,
}

impl GameRules for Liar {
    fn for_player(&self) -> GjRules {
        GjRules::new(GJ_LIAR, self.lies as u32, 0)
    }

    fn oracle(&self, _: Range, scenario: Scenario, _: Option<&dyn Referee>) -> Box<dyn Oracle> {
        Box::new(LiarOracle(scenario))
    }

    fn solve(&self, role: Role, range: Range) -> Solution {
        if range.size() > MAX_SECRETS[self.lies - 1] {
            return Solution::unknown(range);
        }
        let size = range.size() as usize;
        let optimum = |worst: u8| Optimum::new(Some(worst.into()), None, range);
        if self.lies == 1 {
            let best = with_one_lie(role, size);
            return Solution::new(optimum(best[place(size, 0, size, 0)]), OneLie { size, best });
        }
        let mut known = HashMap::new();
        let worst = with_any_lies(role, vec![self.lies as u8; size], &mut known);
        Solution::new(optimum(worst), AnyLies { role, lies: self.lies, known: known.into() })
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

    fn criticize(&self, step: &Step) -> Option<String> {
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

impl BestPlay for OneLie {
    fn needs(&self, position: &Position) -> Option<u64> {
        let (mut below, mut clean, mut above) = (0, 0, 0);
        for stretch in &position.possible.0 {
            let size = stretch.range.size() as usize;
            if stretch.lies == 0 {
                clean += size;
            } else if clean == 0 {
                below += size;
            } else {
                above += size;
            }
        }
        Some(self.best[place(self.size, below, clean, above)].into())
    }

    fn worth_trying(&self, position: &Position, _: u64) -> Vec<i64> {
        possible_secrets(position)
    }
}

impl BestPlay for AnyLies {
    fn needs(&self, position: &Position) -> Option<u64> {
        let mut left = Vec::new();
        for stretch in &position.possible.0 {
            left.resize(
                left.len() + stretch.range.size() as usize,
                (self.lies - stretch.lies) as u8,
            );
        }
        Some(with_any_lies(self.role, left, &mut lock(&self.known)).into())
    }

    fn worth_trying(&self, position: &Position, _: u64) -> Vec<i64> {
        possible_secrets(position)
    }
}

fn possible_secrets(position: &Position) -> Vec<i64> {
    let stretches = position.possible.0.iter();
    position.middle_first(stretches.flat_map(|stretch| stretch.range.min..=stretch.range.max))
}

fn place(size: usize, below: usize, clean: usize, above: usize) -> usize {
    (below * (size + 1) + clean) * (size + 1) + above
}

/// The fewest queries for the worst of up to `size` secrets, against one lie.
///
/// The possible secrets are always a `clean` run, for which no reply was a lie, between a run
/// `below` and a run `above` for which one was. The table is indexed by those three lengths.
fn with_one_lie(role: Role, size: usize) -> Vec<u8> {
    let place = |below, clean, above| place(size, below, clean, above);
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
    best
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
                with_one_lie(role, size)[place(size, 0, size, 0)],
                with_any_lies(role, vec![1; size], &mut known),
                "{role} on {size}"
            );
        }
    }
}
