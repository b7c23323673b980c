//! Plays all of a submission's games: once if it is reproducible, and several times over if not.

use std::ops::ControlFlow;

use super::cores::Cores;
use super::game::{GameRunner, Played};
use super::recheck::{Recheck, await_next_second};
use super::referee::with_referee;
use super::round::Round;
use super::{Progress, Record, Usage};
use crate::rules::{Failure, GamePlan, PASSES, Rounds, Scenario, Tally, Totals};
use crate::sandbox::{Guard, Runnable};

pub struct Passes<'a> {
    pub runnable: &'a Runnable,
    pub referee: Option<&'a Runnable>,
    pub play: &'a GamePlan,
    pub guard: &'a Guard,
    pub cores: &'a Cores,
}

impl Passes<'_> {
    /// `submission` is its bytes, which order its games.
    pub fn play_all(
        &self,
        submission: &[u8],
        reads_clock: bool,
        on_progress: &dyn Fn(Progress),
    ) -> Result<Record, Failure> {
        let rounds = || Rounds::all(self.play, submission);
        let recheck = Some(Recheck::new(reads_clock));
        let (mut totals, mut usage) = self.play_pass(rounds(), recheck, on_progress)?;
        for pass in 2..=PASSES {
            if totals.counts.reproducible || totals.stopped_at_a_limit() {
                break;
            }
            if reads_clock {
                await_next_second();
            }
            let in_this_pass = |progress| on_progress(Progress { pass, ..progress });
            let (next, used) = self.play_pass(rounds(), None, &in_this_pass)?;
            (totals, usage) = (totals.with_pass(next), usage.largest_with(used));
        }
        Ok(Record::of_games(totals, usage))
    }

    pub fn play_one(&self, scenario: Scenario) -> Result<Record, Failure> {
        let (totals, usage) = self.play_pass(Rounds::only(scenario), None, &|_| {})?;
        Ok(Record::of_games(totals, usage))
    }

    /// The limits over all games hold for each pass.
    fn play_pass(
        &self,
        mut rounds: Rounds,
        mut recheck: Option<Recheck>,
        on_progress: &dyn Fn(Progress),
    ) -> Result<(Totals, Usage), Failure> {
        let with_runner = |work: &dyn Fn(&mut GameRunner)| {
            self.with_runner(|runner| {
                work(runner);
                Ok(())
            })
        };
        let mut tally = Tally::new(self.play, rounds.upcoming());
        let (mut spent, mut peak_memory) = (None, 0);
        self.with_runner(|runner| {
            while let Some(scenarios) = rounds.next_round() {
                let count = |scenario, played: Played| {
                    let mut game = played.game;
                    peak_memory = played.peak_memory.max(peak_memory);
                    rounds.follow_up(scenario, &mut game);
                    let stops = game.verdict().stops_submission();
                    if let Some(recheck) = &mut recheck {
                        recheck.observe(&game);
                    }
                    tally.add(scenario, game);
                    on_progress(Progress {
                        played: tally.games(),
                        games: rounds.planned(),
                        pass: 1,
                    });
                    if stops { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
                };
                let round = Round::new(&scenarios, &self.play.limits);
                if round.play(runner, &mut spent, (self.cores, &with_runner), count)?.is_break() {
                    tally.mark_not_reproducible();
                    break;
                }
                rounds.end_round();
                tally.end_round();
            }
            if let Some(recheck) = &recheck
                && tally.is_reproducible()
                && !recheck.repeats(runner)?
            {
                tally.mark_not_reproducible();
            }
            Ok(())
        })?;
        Ok((tally.finish(), Usage::new(spent.unwrap_or_default().cpu, peak_memory)))
    }

    /// Each runner has a launcher and a referee of its own.
    fn with_runner<T>(
        &self,
        work: impl FnOnce(&mut GameRunner) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        with_referee(self.referee, self.guard, |referee| {
            work(&mut GameRunner::new(self.runnable, self.play, referee, self.guard))
        })
    }
}
