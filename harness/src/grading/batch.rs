//! Grades all entrants at once, several submissions side by side.

use std::collections::HashSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use super::{Graded, Grader, Oversight};
use crate::common::error::{Cannot, Result};
use crate::common::sync::lock;
use crate::submission::Submission;

/// `on_progress` is told how many are done, of those that needed judging.
pub fn grade_all(
    grader: &Grader,
    submissions: Vec<Submission>,
    jobs: usize,
    on_progress: &(dyn Fn(usize, usize) + Sync),
) -> Result<Vec<Graded>> {
    let mut all = submissions
        .into_iter()
        .map(|submission| grader.look_up(submission))
        .collect::<Result<Vec<_>>>()?;
    // A file that equals an earlier one goes last, when the record of that one is ready.
    let mut seen = HashSet::new();
    let waiting = all.iter_mut().filter(|graded| graded.summary.is_none());
    let (firsts, twins): (Vec<_>, Vec<_>) =
        waiting.partition(|graded| seen.insert(graded.job.clone()));
    let total = firsts.len() + twins.len();
    let queue = Mutex::new(firsts.into_iter().chain(twins));
    let done = AtomicUsize::new(0);
    let next = || lock(&queue).next();
    let work = || {
        while let Some(graded) = next() {
            // One failure of the store ends the run.
            *graded = grader
                .grade(graded.submission.clone(), &Oversight::none())
                .inspect_err(|_| lock(&queue).by_ref().for_each(drop))?;
            on_progress(done.fetch_add(1, Ordering::Relaxed) + 1, total);
        }
        Ok(())
    };
    on_progress(0, total);
    thread::scope(|scope| {
        let spawn = |_| {
            thread::Builder::new()
                .spawn_scoped(scope, work)
                .cannot("start a thread; use fewer --jobs")
        };
        let workers = (0..jobs.min(total)).map(spawn).collect::<Result<Vec<_>>>()?;
        workers.into_iter().try_for_each(|worker| {
            worker.join().map_err(|_| "a thread panicked").cannot("go on judging")?
        })
    })?;
    Ok(all)
}

impl Grader<'_> {
    /// Notes what these submissions got, to tell later what has changed or gone stale.
    pub fn note_latest(&self, graded: &[Graded]) -> Result<()> {
        let mut settled = Vec::new();
        for graded in graded {
            let Some(summary) = &graded.summary else { continue };
            let (team, slot) = (&graded.submission.team, graded.submission.slot(self.contest));
            if graded.is_settled() {
                settled.push((team, slot, summary, graded.job.as_ref()));
            } else {
                // Our own failure is no result, but it ends the one before, which would stay stale for ever.
                self.store.forget_latest(team, &slot)?;
            }
        }
        self.store.set_latest(settled)
    }
}
