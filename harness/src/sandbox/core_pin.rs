//! Keeps a referee, its launcher and its players on one core.
//!
//! They only ever take turns, and waking another core costs more than a move. It also shows every
//! player one core, so that a thread pool is the same size on every judge.

use std::sync::{Mutex, OnceLock};

use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

use crate::common::sync::lock;

/// The core of each pin that exists.
static TAKEN: Mutex<Vec<usize>> = Mutex::new(Vec::new());

/// The cores that the process had before its first pin.
static ALLOWED: OnceLock<CpuSet> = OnceLock::new();

/// For a thread that a pinned one has started.
pub fn leave_inherited_core() {
    let _ = ALLOWED.get().map(|allowed| sched_setaffinity(None, allowed));
}

/// Pins the calling thread, and whatever it starts, until dropped.
pub struct CorePin {
    core: usize,
    before: CpuSet,
}

impl CorePin {
    /// Takes the core with the fewest pins; of those, the one that the kernel had chosen.
    pub fn new() -> Option<CorePin> {
        let before = sched_getaffinity(None).ok()?;
        ALLOWED.get_or_init(|| before);
        let current = sched_getcpu();
        let mut taken = lock(&TAKEN);
        let pins = |core| taken.iter().filter(|&&other| other == core).count();
        let core = (0..CpuSet::MAX_CPU)
            .filter(|&core| before.is_set(core))
            .min_by_key(|&core| (pins(core), core != current))?;
        taken.push(core);
        drop(taken);
        let mut only = CpuSet::new();
        only.set(core);
        let pin = CorePin { core, before };
        sched_setaffinity(None, &only).ok().map(|()| pin)
    }
}

impl Drop for CorePin {
    fn drop(&mut self) {
        let _ = sched_setaffinity(None, &self.before);
        let mut taken = lock(&TAKEN);
        if let Some(place) = taken.iter().position(|&core| core == self.core) {
            taken.swap_remove(place);
        }
    }
}
