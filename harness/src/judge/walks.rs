//! Plays one pass's rounds by walks, on idle cores too, and adds up what they spend.

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Condvar, Mutex, PoisonError};
use std::{io, thread};

use super::cores::Cores;
use super::game::{GameRunner, Spent};
use super::round::WithRunner;
use super::walk::Walk;
use crate::common::error::Error;
use crate::common::sync::lock;
use crate::rules::{Failure, Game, Scenario};
use crate::sandbox;

/// One walk takes at most so many games, which bounds the judge's memory.
const MOST_GAMES: usize = 1 << 16;
/// The judge rules on a shared query once for each game. Past so many rulings, that is too much work.
const MOST_RULINGS: u64 = 1_000_000_000;

/// Why walking stops before all games are played.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Halt {
    /// A game has met a limit, which ends the submission.
    Limit,
    /// Whatever it was, the games one by one will show what it means.
    Unexpected,
}

pub struct Walks<'a> {
    pub cores: &'a Cores,
    pub with_runner: WithRunner<'a>,
    /// Takes each game as it ends, on any thread.
    pub count: &'a (dyn Fn(Scenario, Game) -> ControlFlow<()> + Sync),
    pub board: Mutex<Board>,
    pub changed: Condvar,
}

#[derive(Default)]
pub struct Board {
    /// Each is the games of one walk, from a fresh start.
    batches: Vec<Vec<Scenario>>,
    walking: usize,
    idle: usize,
    rulings: u64,
    halt: Option<Halt>,
    /// Some games were started anew, since the player read a file after a fork.
    has_read_late: bool,
    pub was_shared: bool,
    pub spent: Spent,
    pub peak_memory: u64,
}

/// One thread's part in the walks.
pub struct Walker<'a> {
    walks: &'a Walks<'a>,
    /// Only the submission's own thread has this, and its core is not borrowed.
    owner: Option<Owner<'a>>,
}

struct Owner<'a> {
    on_game: &'a dyn Fn(),
    /// Starts one more thread, if a core is idle.
    hire: &'a dyn Fn() -> bool,
}

impl Walks<'_> {
    pub fn play_round(
        &self,
        runner: &mut GameRunner,
        mut scenarios: Vec<Scenario>,
        on_game: &dyn Fn(),
    ) -> Result<(), Halt> {
        // Games with neighbouring secrets share the most.
        scenarios.sort_unstable();
        lock(&self.board).batches = scenarios.chunks(MOST_GAMES).rev().map(Into::into).collect();
        drop(scenarios);
        thread::scope(|threads| {
            let hire = || {
                let Some(core) = self.cores.borrow_idle() else { return false };
                let help = move || {
                    let _core = core;
                    sandbox::leave_inherited_core();
                    // If it cannot start, its games wait for another thread.
                    let _ = (self.with_runner)(&|runner| {
                        Walker { walks: self, owner: None }.work(runner)
                    });
                };
                thread::Builder::new().spawn_scoped(threads, help).is_ok()
            };
            Walker { walks: self, owner: Some(Owner { on_game, hire: &hire }) }.work(runner);
        });
        lock(&self.board).halt.map_or(Ok(()), Err)
    }
}

impl Walker<'_> {
    pub const RULINGS_A_REPORT: u64 = 1 << 20;

    fn work(&self, runner: &mut GameRunner) {
        while let Some(batch) = self.next_batch() {
            let walked = catch_unwind(AssertUnwindSafe(|| Walk::play(runner, self, &batch)));
            let mut board = lock(&self.walks.board);
            board.walking -= 1;
            board.halt = board.halt.or(walked.unwrap_or(Err(Halt::Unexpected)).err());
            self.walks.changed.notify_all();
        }
    }

    /// Waits while another walk may still give games away.
    fn next_batch(&self) -> Option<Vec<Scenario>> {
        let mut board = lock(&self.walks.board);
        while board.halt.is_none() && !self.must_leave() {
            if let Some(batch) = board.batches.pop() {
                board.walking += 1;
                return Some(batch);
            } else if board.walking == 0 {
                break;
            }
            board.idle += 1;
            board = self.walks.changed.wait(board).unwrap_or_else(PoisonError::into_inner);
            board.idle -= 1;
        }
        None
    }

    pub fn must_leave(&self) -> bool {
        self.owner.is_none() && self.walks.cores.are_too_few()
    }

    /// Whether a thread is ready for games that are put back now.
    pub fn finds_help(&self) -> bool {
        let mut board = lock(&self.walks.board);
        let finds = board.idle > board.batches.len()
            || self.owner.as_ref().is_some_and(|owner| (owner.hire)());
        board.was_shared |= finds;
        finds
    }

    pub fn note_late_read(&self) {
        lock(&self.walks.board).has_read_late = true;
    }

    pub fn has_read_late(&self) -> bool {
        lock(&self.walks.board).has_read_late
    }

    /// These games are to be played from a fresh start.
    pub fn put_back(&self, batch: Vec<Scenario>) {
        if !batch.is_empty() {
            lock(&self.walks.board).batches.push(batch);
            self.walks.changed.notify_all();
        }
    }

    /// Returns what all walks have spent.
    pub fn report(&self, spent: Spent, peak_memory: u64, rulings: u64) -> Result<Spent, Halt> {
        let mut board = lock(&self.walks.board);
        board.spent += spent;
        board.peak_memory = board.peak_memory.max(peak_memory);
        board.rulings += rulings;
        if board.rulings > MOST_RULINGS {
            return Err(Halt::Unexpected);
        }
        board.halt.map_or(Ok(board.spent), Err)
    }

    pub fn count(&self, scenario: Scenario, game: Game) -> Result<(), Halt> {
        let flow = (self.walks.count)(scenario, game);
        if let Some(owner) = &self.owner {
            (owner.on_game)();
        }
        if flow.is_break() { Err(Halt::Limit) } else { Ok(()) }
    }
}

impl From<io::Error> for Halt {
    fn from(_: io::Error) -> Halt {
        Halt::Unexpected
    }
}

impl From<Error> for Halt {
    fn from(_: Error) -> Halt {
        Halt::Unexpected
    }
}

impl From<Failure> for Halt {
    fn from(_: Failure) -> Halt {
        Halt::Unexpected
    }
}
