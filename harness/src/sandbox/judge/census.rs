//! Tells whether a player keeps too many threads.
//!
//! How many exist at one moment is the scheduler's choice: on one core, short threads queue for
//! their turn. So only threads that last are counted, by the player's own time, which load does
//! not stretch.

use std::collections::HashSet;
use std::thread;
use std::time::Duration;

use rustix::process::Pid;

use crate::sandbox::procfs::{self, Task};

/// The threads that a player may keep, beside the one that it starts with.
pub const MAX_THREADS: u64 = 64;
/// The threads that may exist at one moment, however short they are.
const MAX_AT_ONCE: usize = 1024;
const LASTING: Duration = Duration::from_millis(100);
const PAUSE: Duration = Duration::from_millis(2);

pub struct Census {
    /// The threads that may last, the first one included.
    most: u64,
    /// The threads that every look has found since `since`.
    lasting: HashSet<u64>,
    since: Duration,
}

impl Census {
    /// `spare` threads are a runtime's own.
    pub fn new(spare: u64) -> Census {
        Census { most: MAX_THREADS + 1 + spare, lasting: HashSet::new(), since: Duration::ZERO }
    }

    fn is_crowd(&self, threads: u64) -> bool {
        threads > self.most
    }

    /// Takes one look, when the player has computed or slept for `clock`.
    pub fn finds_too_many(&mut self, threads: &[Task], clock: Duration) -> bool {
        let living: HashSet<u64> =
            threads.iter().filter(|thread| !thread.exiting).map(|thread| thread.id).collect();
        self.lasting.retain(|id| living.contains(id));
        if !self.is_crowd(self.lasting.len() as u64) {
            self.lasting = living;
            self.since = clock;
        }
        threads.len() > MAX_AT_ONCE || clock.saturating_sub(self.since) >= LASTING
    }
}

/// The game is over. If there are too many threads, lets them run until they end or have lasted,
/// or until the player holds more than `memory`.
pub fn leaves_too_many(pid: Pid, memory: u64, spare: u64) -> bool {
    let mut census = Census::new(spare);
    let mut asleep = Duration::ZERO;
    while Task::of(pid).is_some_and(|task| census.is_crowd(task.threads)) {
        let threads = Task::threads_of(pid);
        let clock = procfs::cpu_time(pid).unwrap_or_default() + asleep;
        if census.finds_too_many(&threads, clock)
            || threads.iter().any(|thread| thread.resident > memory)
        {
            return true;
        } else if !census.is_crowd(census.lasting.len() as u64) {
            break;
        } else if !threads.iter().any(|thread| thread.busy) {
            asleep += PAUSE;
        }
        thread::sleep(PAUSE);
    }
    false
}
