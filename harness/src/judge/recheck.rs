//! A player that is seeded by the time of day repeats itself for a second, which is long enough for
//! all its games. So its first games are played again in later seconds.

use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::game::GameRunner;
use crate::rules::{Game, Scenario};
use crate::submission::Refusal;

const GAMES: usize = 16;
/// After so many, one coin that is tossed each second has gone unnoticed less than once in 1,000.
const LATER_SECONDS: usize = 11;
/// `time` reads a coarse clock, which lags by up to a tick.
const TICK: Duration = Duration::from_millis(20);

#[derive(Default)]
pub struct Recheck {
    /// Each with the hash of its moves.
    games: Vec<(Scenario, u64)>,
    hasher: RandomState,
}

impl Recheck {
    pub fn observe(&mut self, game: &Game) {
        if self.games.len() < GAMES {
            self.games.push((game.scenario(), self.hash(game)));
        }
    }

    /// Whether the games come out as they did. A limit proves nothing either way.
    pub fn repeats(&self, runner: &mut GameRunner) -> Result<bool, Refusal> {
        for _ in 0..LATER_SECONDS {
            await_next_second();
            for &(scenario, before) in &self.games {
                let game = runner.play(scenario)?;
                if game.verdict.stops_submission() {
                    return Ok(true);
                } else if self.hash(&game) != before {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    fn hash(&self, game: &Game) -> u64 {
        self.hasher.hash_one((&game.guesses, game.last_move()))
    }
}

pub fn await_next_second() {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    std::thread::sleep(Duration::from_secs(1) - Duration::new(0, now.subsec_nanos()) + TICK);
}
