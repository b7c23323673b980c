//! Plays one round's games, on idle cores too, and hands them over in their order.
//!
//! A game that starts before those ahead of it have ended cannot know all that they spend. Where
//! that could have changed it, it is played again in its turn, so the result is that of one core.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::{Condvar, Mutex, PoisonError};
use std::thread;

use super::cores::Cores;
use super::game::{GameRunner, Played, Spent};
use crate::common::sync::lock;
use crate::rules::{Failure, Limits, Scenario};
use crate::sandbox;

/// Another launcher does not pay for itself in fewer games.
const WORTH_SHARING: usize = 32;
/// How many games may wait for their turn, which bounds their memory.
const MOST_AHEAD: usize = 64;

pub type Work<'a> = &'a dyn Fn(&mut GameRunner);
/// Calls its argument with a new runner, which shares no process with another.
pub type WithRunner<'a> = &'a (dyn Fn(Work) -> Result<(), Failure> + Sync);

pub struct Round<'a> {
    scenarios: &'a [Scenario],
    limits: &'a Limits,
    progress: Mutex<Progress>,
    changed: Condvar,
}

#[derive(Default)]
struct Progress {
    started: usize,
    handed_over: usize,
    /// What the games that have ended have spent, in whatever order they ended.
    spent: Spent,
    /// `None` for one that failed, and must be played again.
    waiting: HashMap<usize, Option<Played>>,
    /// No more games start early.
    is_over: bool,
}

/// Lets the other threads go, however the round ends.
struct EndOnDrop<'a>(&'a Round<'a>);

impl<'a> Round<'a> {
    pub fn new(scenarios: &'a [Scenario], limits: &'a Limits) -> Round<'a> {
        Round { scenarios, limits, progress: Mutex::default(), changed: Condvar::new() }
    }

    /// `spent` is by all earlier games, and `None` before a submission's first.
    pub fn play(
        &self,
        runner: &mut GameRunner,
        spent: &mut Option<Spent>,
        (cores, with_runner): (&Cores, WithRunner),
        mut hand_over: impl FnMut(Scenario, Played) -> ControlFlow<()>,
    ) -> Result<ControlFlow<()>, Failure> {
        lock(&self.progress).spent = spent.unwrap_or_default();
        let mut may_share = None;
        thread::scope(|threads| {
            let _end = EndOnDrop(self);
            for (place, &scenario) in self.scenarios.iter().enumerate() {
                let before = spent.unwrap_or_default();
                let played = match self.wait_for(place, runner) {
                    Some(Some(played)) if played.stands_after(before, self.limits) => played,
                    early => {
                        let played = runner.play_after(scenario, before, spent.is_none())?;
                        if early.is_none() {
                            lock(&self.progress).spent += played.cost;
                        }
                        played
                    }
                };
                *spent.get_or_insert_default() += played.cost;
                if hand_over(scenario, played).is_break() {
                    return Ok(ControlFlow::Break(()));
                }
                if self.scenarios.len() - lock(&self.progress).started > WORTH_SHARING
                    && let Some(core) = cores.borrow_idle()
                    && !lock(&self.progress).is_over
                    && *may_share
                        .get_or_insert_with(|| sandbox::check_headroom(self.limits).is_ok())
                {
                    let help = move || {
                        let _core = core;
                        sandbox::leave_inherited_core();
                        if with_runner(&|runner| self.help(runner, cores)).is_err() {
                            drop(EndOnDrop(self));
                        }
                    };
                    may_share = Some(thread::Builder::new().spawn_scoped(threads, help).is_ok());
                }
            }
            Ok(ControlFlow::Continue(()))
        })
    }

    /// What came of this game if it was started early; `None` if it is the caller's to play.
    /// While another thread has it, this one plays a later game.
    fn wait_for(&self, place: usize, runner: &mut GameRunner) -> Option<Option<Played>> {
        let mut progress = lock(&self.progress);
        progress.handed_over = place;
        if progress.started + 1 >= place + MOST_AHEAD {
            self.changed.notify_all();
        }
        while progress.started > place {
            if let Some(played) = progress.waiting.remove(&place) {
                return Some(played);
            }
            progress = match self.next_to_start(&mut progress) {
                Some(later) => {
                    drop(progress);
                    self.play_early(later, runner);
                    lock(&self.progress)
                }
                None => self.changed.wait(progress).unwrap_or_else(PoisonError::into_inner),
            };
        }
        progress.started += 1;
        None
    }

    fn help(&self, runner: &mut GameRunner, cores: &Cores) {
        while !cores.are_too_few() {
            let is_too_far = |progress: &mut Progress| {
                !progress.is_over && progress.started >= progress.handed_over + MOST_AHEAD
            };
            let progress = self.changed.wait_while(lock(&self.progress), is_too_far);
            let next = self.next_to_start(&mut progress.unwrap_or_else(PoisonError::into_inner));
            if !next.is_some_and(|next| self.play_early(next, runner)) {
                return;
            }
        }
    }

    fn next_to_start(&self, progress: &mut Progress) -> Option<(usize, Spent)> {
        let place = progress.started;
        let is_due = !progress.is_over
            && place < self.scenarios.len().min(progress.handed_over + MOST_AHEAD);
        if !is_due {
            return None;
        }
        progress.started += 1;
        Some((place, progress.spent))
    }

    /// Returns whether more games should start early.
    fn play_early(&self, (place, assumed): (usize, Spent), runner: &mut GameRunner) -> bool {
        let play = std::panic::AssertUnwindSafe(|| {
            runner.play_after(self.scenarios[place], assumed, false)
        });
        let played = std::panic::catch_unwind(play).ok().and_then(Result::ok);
        let mut progress = lock(&self.progress);
        if let Some(played) = &played {
            progress.spent += played.cost;
        }
        // Later games would most likely not count, and each may take its whole time.
        progress.is_over |=
            played.as_ref().is_none_or(|played| played.game.verdict().stops_submission());
        progress.waiting.insert(place, played);
        self.changed.notify_all();
        !progress.is_over
    }
}

impl Drop for EndOnDrop<'_> {
    fn drop(&mut self) {
        lock(&self.0.progress).is_over = true;
        self.0.changed.notify_all();
    }
}
