//! Plays a few of a submission's games again, each from a fresh start. Its other games cannot show
//! all its chance: not what it does once the replies have told a game from the rest, not a coin
//! that it tossed before it was forked, and not a seed from the time of day, which stays the same
//! for a second.

use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::game::{GameRunner, Spent};
use crate::rules::{Failure, Game, Scenario};

const GAMES: usize = 8;
/// A slow player has played enough of them once they have taken this long, and there were `FEWEST`.
const ENOUGH: Duration = Duration::from_millis(500);
const FEWEST: usize = 4;
/// After so many, one coin that is tossed each second has gone unnoticed less than once in 1,000.
const LATER_SECONDS: usize = 11;
/// `time` reads a coarse clock, which lags by up to a tick.
const TICK: Duration = Duration::from_millis(20);

pub struct Recheck {
    reads_clock: bool,
    /// Those that are picked, but have not been played yet.
    picked: Vec<Scenario>,
    /// Each with the hash of its moves.
    games: Vec<(Scenario, u64)>,
    hasher: RandomState,
}

#[derive(PartialEq, Eq)]
pub enum Replays {
    Agree,
    Differ,
    /// That proves nothing either way.
    MeetALimit,
}

impl Recheck {
    pub fn new(reads_clock: bool) -> Recheck {
        Recheck { reads_clock, picked: Vec::new(), games: Vec::new(), hasher: RandomState::new() }
    }

    /// Picks the first games of the first rounds, whose order no player can know.
    pub fn pick_from(&mut self, round: &[Scenario]) {
        self.picked = round.iter().copied().take(GAMES - self.games.len()).collect();
    }

    pub fn observe(&mut self, scenario: Scenario, game: &Game) {
        if self.picked.contains(&scenario) {
            self.games.push((scenario, self.hash(game)));
        }
    }

    pub fn play(
        mut self,
        runner: &mut GameRunner,
        witness: Option<&Game>,
    ) -> Result<Replays, Failure> {
        if let Some(witness) = witness {
            self.games.insert(0, (witness.scenario(), self.hash(witness)));
        }
        let (times, fewest) = if self.reads_clock { (LATER_SECONDS, 1) } else { (1, FEWEST) };
        let mut games = self.games.iter().cycle();
        for _ in 0..times {
            if self.reads_clock {
                await_next_second();
            }
            let mut taken = Duration::ZERO;
            for (&(scenario, before), played) in games.by_ref().take(self.games.len()).zip(1..) {
                // These games count against no limit over all games.
                runner.spent = Spent::default();
                let game = runner.play(scenario)?;
                if game.verdict().stops_submission() {
                    return Ok(Replays::MeetALimit);
                } else if self.hash(&game) != before {
                    return Ok(Replays::Differ);
                }
                taken += runner.spent.clock;
                if played >= fewest && taken > ENOUGH {
                    break;
                }
            }
        }
        Ok(Replays::Agree)
    }

    fn hash(&self, game: &Game) -> u64 {
        self.hasher.hash_one((&game.guesses, game.last_move()))
    }
}

pub fn await_next_second() {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    std::thread::sleep(Duration::from_secs(1) - Duration::new(0, now.subsec_nanos()) + TICK);
}
