//! Plays a submission's first games again. Its other games cannot show all its chance: not what it
//! does once the replies have told a game from the rest, and not a seed from the time of day, which
//! stays the same for a second.

use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::game::{GameRunner, Spent};
use crate::rules::{Failure, Game, Scenario};

const GAMES: usize = 8;
/// After so many, one coin that is tossed each second has gone unnoticed less than once in 1,000.
const LATER_SECONDS: usize = 11;
/// `time` reads a coarse clock, which lags by up to a tick.
const TICK: Duration = Duration::from_millis(20);

pub struct Recheck {
    reads_clock: bool,
    /// Each with the hash of its moves.
    games: Vec<(Scenario, u64)>,
    hasher: RandomState,
}

impl Recheck {
    pub fn new(reads_clock: bool) -> Recheck {
        Recheck { reads_clock, games: Vec::new(), hasher: RandomState::new() }
    }

    pub fn observe(&mut self, game: &Game) {
        if self.games.len() < GAMES {
            self.games.push((game.scenario(), self.hash(game)));
        }
    }

    /// Whether the games come out as they did. A limit proves nothing either way.
    pub fn repeats(&self, runner: &mut GameRunner) -> Result<bool, Failure> {
        runner.spent = Spent::default();
        let times = if self.reads_clock { LATER_SECONDS } else { 1 };
        for _ in 0..times {
            if self.reads_clock {
                await_next_second();
            }
            for &(scenario, before) in &self.games {
                let game = runner.play(scenario)?;
                if game.verdict().stops_submission() {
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
