//! Counts the cores that a judge may use, so that a submission can borrow those that are idle.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub struct Cores {
    all: usize,
    busy: AtomicUsize,
}

/// Busy until it is dropped.
pub struct Core<'a>(&'a Cores);

impl Cores {
    pub fn new(all: usize) -> Cores {
        Cores { all, busy: AtomicUsize::new(0) }
    }

    /// A submission's own, which it gets at once. A borrowed one is then given back after its game.
    pub fn take(&self) -> Core<'_> {
        self.busy.fetch_add(1, Relaxed);
        Core(self)
    }

    pub fn borrow_idle(&self) -> Option<Core<'_>> {
        let taken =
            self.busy.fetch_update(Relaxed, Relaxed, |busy| (busy < self.all).then_some(busy + 1));
        taken.ok().map(|_| Core(self))
    }

    pub fn are_too_few(&self) -> bool {
        self.busy.load(Relaxed) > self.all
    }
}

impl Drop for Core<'_> {
    fn drop(&mut self) {
        self.0.busy.fetch_sub(1, Relaxed);
    }
}
