//! A player that is seeded by the time of day repeats itself for a second, which is long enough for
//! all its games. So its first games are played again in a later second.

use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::game::GameRunner;
use crate::rules::{Game, Scenario};
use crate::submission::Refusal;

const GAMES: usize = 8;
/// `time` reads a coarse clock, which lags by up to a tick.
const TICK: Duration = Duration::from_millis(20);

pub struct Recheck {
    /// Each with the hash of its guesses and verdict.
    games: Vec<(Scenario, u64)>,
    hasher: RandomState,
    last_played: SystemTime,
}

impl Recheck {
    pub fn new() -> Recheck {
        Recheck { games: Vec::new(), hasher: RandomState::new(), last_played: UNIX_EPOCH }
    }

    pub fn observe(&mut self, game: &Game) {
        if self.games.len() < GAMES {
            self.games.push((game.scenario(), self.hash(game)));
            self.last_played = SystemTime::now();
        }
    }

    /// Whether the games come out as they did. A limit proves nothing either way.
    pub fn repeats(self, runner: &mut GameRunner) -> Result<bool, Refusal> {
        let into_second = self.last_played.duration_since(UNIX_EPOCH).unwrap_or_default();
        let wait = Duration::from_secs(1) - Duration::new(0, into_second.subsec_nanos()) + TICK;
        std::thread::sleep(wait.saturating_sub(self.last_played.elapsed().unwrap_or_default()));
        for &(scenario, before) in &self.games {
            let game = runner.play(scenario, 0)?;
            if game.verdict.stops_submission() {
                break;
            } else if self.hash(&game) != before {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn hash(&self, game: &Game) -> u64 {
        self.hasher.hash_one((&game.guesses, game.verdict.name()))
    }
}
