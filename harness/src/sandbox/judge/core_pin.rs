//! Keeps a thread of the judge, its launcher and its players on one core.
//!
//! They only ever take turns, and waking another core costs more than a move. It also shows every
//! player one core, so that a thread pool is the same size on every judge.

use std::cell::Cell;
use std::sync::{Mutex, OnceLock};

use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

use crate::common::sync::lock;

/// The core of each pin that exists, and whether it is only borrowed.
static TAKEN: Mutex<Vec<(usize, bool)>> = Mutex::new(Vec::new());

/// The cores that the process had before its first pin.
static ALLOWED: OnceLock<CpuSet> = OnceLock::new();

thread_local!(static BORROWS: Cell<bool> = const { Cell::new(false) });

/// For a thread that a pinned one has started, and that will give its core up to a new submission.
pub fn leave_inherited_core() {
    BORROWS.set(true);
    let _ = ALLOWED.get().map(|allowed| sched_setaffinity(None, allowed));
}

/// Pins the calling thread, and whatever it starts, until dropped.
pub struct CorePin {
    entry: (usize, bool),
    before: CpuSet,
}

impl CorePin {
    /// Takes the core with the fewest pins, lasting ones first; of those, the one that the kernel had chosen.
    pub fn new() -> Option<CorePin> {
        let before = sched_getaffinity(None).ok()?;
        ALLOWED.get_or_init(|| before);
        let current = sched_getcpu();
        let mut taken = lock(&TAKEN);
        let pins = |core| {
            [false, true]
                .map(|borrowed| taken.iter().filter(|&&other| other == (core, borrowed)).count())
        };
        let core = (0..CpuSet::MAX_CPU)
            .filter(|&core| before.is_set(core))
            .min_by_key(|&core| (pins(core), core != current))?;
        let entry = (core, BORROWS.get());
        taken.push(entry);
        drop(taken);
        let mut only = CpuSet::new();
        only.set(core);
        let pin = CorePin { entry, before };
        sched_setaffinity(None, &only).ok().map(|()| pin)
    }
}

impl Drop for CorePin {
    fn drop(&mut self) {
        let _ = sched_setaffinity(None, &self.before);
        let mut taken = lock(&TAKEN);
        if let Some(place) = taken.iter().position(|&entry| entry == self.entry) {
            taken.swap_remove(place);
        }
    }
}
