//! A reply says only whether the guess is nearer to the secret than the guess before it.

use guessjudge_api::abi::{GJ_COLDER, GJ_HOT_COLD, GJ_HOTTER, GJ_SAME, GjRules};
use serde::{Deserialize, Serialize};

use super::{GameRules, Oracle, Referee, Ruling};
use crate::rules::{
    BestPlay, Failure, Move, Optimum, Position, Possible, Range, Role, Scenario, Solution,
};

/// The most secrets whose optimum is worked out.
const MAX_SECRETS: u128 = 128;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HotCold {}

struct HotColdOracle {
    range: Range,
    secret: i64,
}

impl GameRules for HotCold {
    fn for_player(&self) -> GjRules {
        GjRules::new(GJ_HOT_COLD, 0, 0)
    }

    fn oracle(&self, range: Range, scenario: Scenario, _: Option<&dyn Referee>) -> Box<dyn Oracle> {
        Box::new(HotColdOracle { range, secret: scenario.number() })
    }

    fn solve(&self, _: Role, range: Range) -> Solution {
        if range.size() > MAX_SECRETS {
            return Solution::unknown(range);
        }
        let size = range.size() as usize;
        let (total, _) = fewest_queries(size, |low, high, secrets| low + high + secrets);
        let (worst, table) = fewest_queries(size, |low, high, _| low.max(high) + 1);
        let optimum = Optimum::new(Some(worst as u64), Some(total as u128), range);
        let table = table.iter().map(|&queries| queries as u8).collect();
        Solution::new(optimum, Table { range, worst: table, at_the_start: worst as u64 })
    }

    fn narrow(&self, possible: &Possible, played: &Move, reply: i32) -> Option<Possible> {
        let Some(previous) = played.previous.filter(|&previous| previous != played.guess) else {
            return Some(possible.clone());
        };
        let twice_the_middle = i128::from(previous) + i128::from(played.guess);
        // The nearest whole numbers on each side of the middle between the two guesses.
        let below = (twice_the_middle - 1).div_euclid(2) as i64;
        let above = (twice_the_middle + 2).div_euclid(2) as i64;
        // The secret is above the middle if a higher guess was hotter, or a lower guess colder.
        let direction = played.guess.cmp(&previous) as i32;
        let side = match reply * direction {
            1 => Range::new(above, i64::MAX),
            -1 => Range::new(i64::MIN, below),
            _ => Range::new(below + 1, above - 1),
        };
        Some(possible.within(side))
    }

    fn settings(&self) -> Vec<(&'static str, String)> {
        vec![("game", "hot-cold".into())]
    }

    fn in_brief(&self) -> Vec<String> {
        vec!["hot and cold".into()]
    }

    fn in_words(&self) -> Vec<String> {
        vec![
            "A guess is called hotter (1) if it is nearer to the secret than the guess before it, colder (-1) if it is farther, and the same (0) if it is neither, or is the first.".into(),
            "A guess outside the range is a foul, and loses the game.".into(),
        ]
    }

    fn reply_in_words(&self, reply: i32) -> String {
        match reply {
            GJ_HOTTER => "hotter",
            GJ_COLDER => "colder",
            _ => "same",
        }
        .into()
    }
}

impl Oracle for HotColdOracle {
    fn rule(&mut self, guesses: &[i64]) -> Result<Ruling, Failure> {
        let reply = match guesses {
            [.., previous, guess] => {
                previous.abs_diff(self.secret).cmp(&guess.abs_diff(self.secret)) as i32
            }
            _ => GJ_SAME,
        };
        let mut ruling = Ruling::reply(reply);
        if !self.range.contains(guesses[guesses.len() - 1]) {
            ruling.foul = Some(format!("a guess must not be out of range ({})", self.range));
        }
        Ok(ruling)
    }

    fn secret(&self) -> i64 {
        self.secret
    }
}

/// The worst case of every position, each at its `place`.
struct Table {
    range: Range,
    worst: Vec<u8>,
    /// Before the first guess.
    at_the_start: u64,
}

impl BestPlay for Table {
    fn needs(&self, position: &Position) -> Option<u64> {
        let Some(previous) = position.previous else { return Some(self.at_the_start) };
        if !self.range.contains(previous) {
            return None;
        }
        let offset = |number: i64| number.abs_diff(self.range.min) as usize;
        let (size, Range { min, max }) = (self.range.size() as usize, position.span());
        Some(self.worst[place(size, offset(min), offset(max) + 1, offset(previous))].into())
    }

    fn worth_trying(&self, position: &Position, _: u64) -> Vec<i64> {
        position.middle_first(self.range.min..=self.range.max)
    }
}

/// Tables are indexed by the possible secrets, `start..end`, and by the previous guess.
fn place(size: usize, start: usize, end: usize, previous: usize) -> usize {
    (start * (size + 1) + end) * size + previous
}

/// For the whole game, and from every position. `with_a_query` gives the queries for so many
/// secrets from those for their two parts. Rows of `i16` are what every processor works through quickly.
fn fewest_queries(size: usize, with_a_query: impl Fn(i16, i16, i16) -> i16) -> (i16, Vec<i16>) {
    let place = |start, end, previous| place(size, start, end, previous);
    let mut best = vec![0; place(size + 1, 0, 0)];
    let mut from_anywhere = 0;
    for length in 2..=size {
        for start in 0..=size - length {
            let end = start + length;
            let mut by_splitting = vec![i16::MAX; size];
            // A guess splits the secrets if its middle with the previous guess lies among them.
            for twice_the_middle in 2 * start..2 * end - 1 {
                // Both guesses lie in this part of the range.
                let first = twice_the_middle.saturating_sub(size - 1);
                let past_last = size.min(twice_the_middle + 1);
                let row =
                    |start, end| &best[place(start, end, first)..place(start, end, past_last)];
                let lows = row(start, twice_the_middle.div_ceil(2));
                let highs = row(twice_the_middle / 2 + 1, end);
                let at_the_middle = by_splitting[twice_the_middle / 2];
                let by_previous = by_splitting[first..past_last].iter_mut().rev();
                for (fewest, (&low, &high)) in by_previous.zip(lows.iter().zip(highs)) {
                    *fewest = with_a_query(low, high, length as i16).min(*fewest);
                }
                // The same guess again splits nothing.
                if twice_the_middle % 2 == 0 {
                    by_splitting[twice_the_middle / 2] = at_the_middle;
                }
            }
            // A guess may also be spent only to be the previous one, as the first guess always is.
            let from_best_place = by_splitting.iter().copied().fold(i16::MAX, i16::min);
            from_anywhere = with_a_query(from_best_place, 0, length as i16);
            for (previous, fewest) in by_splitting.into_iter().enumerate() {
                best[place(start, end, previous)] = fewest.min(from_anywhere);
            }
        }
    }
    (from_anywhere, best)
}
