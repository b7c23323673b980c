//! A reply says only whether the guess is nearer to the secret than the guess before it.

use guessjudge_api::abi::{GJ_COLDER, GJ_HOT_COLD, GJ_HOTTER, GJ_SAME, GjRules};
use serde::{Deserialize, Serialize};

use super::{GameRules, Oracle, Referee, Ruling};
use crate::rules::{Failure, Move, Optimum, Possible, Range, Role, Scenario};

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

    fn optimum(&self, _: Role, range: Range) -> Optimum {
        let best = (range.size() <= MAX_SECRETS).then(|| best(range.size() as usize));
        Optimum::new(best.map(|best| best.0.into()), best.map(|best| best.1.into()), range)
    }

    fn narrow(&self, possible: &Possible, played: &Move, reply: i32) -> Option<Possible> {
        let Some(previous) = played.previous.filter(|&previous| previous != played.guess) else {
            return Some(possible.clone());
        };
        let twice_the_middle = i128::from(previous) + i128::from(played.guess);
        let [below, above] =
            [twice_the_middle - 1, twice_the_middle + 2].map(|twice| twice.div_euclid(2) as i64);
        Some(possible.within(match reply * played.guess.cmp(&previous) as i32 {
            1 => Range::new(above, i64::MAX),
            -1 => Range::new(i64::MIN, below),
            _ => Range::new(below + 1, above - 1),
        }))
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
        let is_outside = !self.range.contains(guesses[guesses.len() - 1]);
        let foul = is_outside.then(|| format!("a guess must not be out of range ({})", self.range));
        Ok(Ruling { foul, ..Ruling::reply(reply) })
    }

    fn secret(&self) -> i64 {
        self.secret
    }
}

/// The worst game and the total, each the least on its own.
fn best(size: usize) -> (u16, u16) {
    const NEVER: (u16, u16) = (u16::MAX / 2, u16::MAX / 2);
    let each_least = |one: (u16, u16), other: (u16, u16)| (one.0.min(other.0), one.1.min(other.1));
    // For what is possible, as `start..end`, and then for each previous guess.
    let place = |start: usize, end: usize| (start * (size + 1) + end) * size;
    let mut best = vec![(0, 0); place(size + 1, 0)];
    let mut from_anywhere = (0, 0);
    for (start, length) in
        (2..=size).flat_map(|length| (0..=size - length).map(move |start| (start, length)))
    {
        let end = start + length;
        let then = |(worst, total): (u16, u16)| (worst + 1, total + length as u16);
        let learning = |previous: usize| {
            // The guesses whose middle with the previous one is possible, or between two that are.
            let guesses = (2 * start).saturating_sub(previous)
                ..size.min((2 * end - 1).saturating_sub(previous));
            let split = |guess: usize| {
                let twice = previous + guess;
                let (low, high) = (
                    best[place(start, twice.div_ceil(2)) + guess],
                    best[place(twice / 2 + 1, end) + guess],
                );
                then((u16::max(low.0, high.0), low.1 + high.1))
            };
            guesses.filter(|&guess| guess != previous).map(split).fold(NEVER, each_least)
        };
        let row: Vec<_> = (0..size).map(learning).collect();
        // A guess may also be spent only to get somewhere, as the first always is.
        from_anywhere = then(row.iter().copied().fold(NEVER, each_least));
        for (previous, learnt) in row.into_iter().enumerate() {
            best[place(start, end) + previous] = each_least(learnt, from_anywhere);
        }
    }
    from_anywhere
}
