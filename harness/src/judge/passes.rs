//! Plays all of a submission's games: once if it is reproducible, and several times over if not.
//! The first try is by branching, where that can be.

use std::sync::Mutex;

use super::cores::Cores;
use super::game::{GameRunner, Played, Spent};
use super::pass::Pass;
use super::recheck::{Recheck, Replays, await_next_second};
use super::referee::with_referee;
use super::round::{Round, Work};
use super::walks::{Halt, Walks};
use super::{Progress, Record, Usage};
use crate::code::Language;
use crate::common::sync::lock;
use crate::rules::{
    Failure, GamePlan, MAX_SUBMISSION_QUERIES, PASSES, Rounds, Scenario, Totals, Verdict,
};
use crate::sandbox::{Guard, Runnable};

const ONE_BY_ONE: &str =
    "They were played one by one, without branching, so the work that they share counted in each";

#[derive(Clone, Copy)]
pub struct Passes<'a> {
    pub runnable: &'a Runnable,
    pub referee: Option<&'a Runnable>,
    pub play: &'a GamePlan,
    pub guard: &'a Guard,
    pub cores: &'a Cores,
    pub may_branch: bool,
}

/// What came of a pass by branching.
enum Walked {
    Whole(Box<Record>),
    NotReproducible,
    /// With several cores at work, which game met it first was the scheduler's choice.
    SharedALimit,
    Unexpected,
}

/// What a pass game by game came to.
struct Outcome {
    totals: Totals,
    usage: Usage,
    /// It ran out of `total_time` or of queries, which branching might have spared it.
    ran_out: bool,
}

impl Passes<'_> {
    /// `submission` is its bytes, which order its games.
    pub fn play_all(
        &self,
        submission: &[u8],
        reads_clock: bool,
        on_progress: &dyn Fn(Progress),
    ) -> Result<Record, Failure> {
        let pass = |recheck| Pass::new(self.play, Rounds::all(self.play, submission), recheck);
        let first_pass = || pass(Some(Recheck::new(reads_clock)));
        let mut walked = Walked::Unexpected;
        if self.may_branch && self.runnable.can_branch() {
            walked = self.walk(first_pass(), on_progress);
        }
        if let Walked::SharedALimit = walked {
            walked = Passes { cores: &Cores::new(0), ..*self }.walk(first_pass(), on_progress);
        }
        let mut first_pass = first_pass();
        match walked {
            Walked::Whole(record) => return Ok(*record),
            // The gate moves Python's objects, which reorders a set of them. That is no chance, and
            // any real chance but the clock's shows again in the games one by one.
            Walked::NotReproducible
                if self.runnable.language == Language::Python && !reads_clock => {}
            Walked::NotReproducible => first_pass.tally.mark_not_reproducible(),
            Walked::SharedALimit | Walked::Unexpected => {}
        }

        let Outcome { mut totals, mut usage, mut ran_out } =
            self.one_by_one(first_pass, on_progress)?;
        for number in 2..=PASSES {
            if totals.counts.reproducible || totals.stopped_at_a_limit() {
                break;
            }
            if reads_clock {
                await_next_second();
            }
            let in_this_pass = |progress| on_progress(Progress { pass: number, ..progress });
            let next = self.one_by_one(pass(None), &in_this_pass)?;
            (totals, usage) = (totals.with_pass(next.totals), usage.largest_with(next.usage));
            ran_out = next.ran_out;
        }
        if ran_out && let Some(witness) = &mut totals.witness {
            witness.ending = witness.ending.clone().with_advice(ONE_BY_ONE);
        }
        let mut record = Record::of_games(totals, usage);
        record.summary.lacked_branching = ran_out && !self.may_branch && self.runnable.can_branch();
        Ok(record)
    }

    pub fn play_one(&self, scenario: Scenario) -> Result<Record, Failure> {
        let pass = Pass::new(self.play, Rounds::only(scenario), None);
        let Outcome { totals, usage, .. } = self.one_by_one(pass, &|_| {})?;
        Ok(Record::of_games(totals, usage))
    }

    fn walk(&self, pass: Pass, on_progress: &dyn Fn(Progress)) -> Walked {
        let pass = Mutex::new(pass);
        let walks = Walks {
            cores: self.cores,
            with_runner: &|work| self.lend_runner(work),
            count: &|scenario, game| lock(&pass).count(scenario, game),
            board: Default::default(),
            changed: Default::default(),
        };
        let next_round = || lock(&pass).next_round();
        let on_game = || {
            let progress = lock(&pass).progress();
            on_progress(progress);
        };
        let setback = self.with_runner(|runner| {
            while let Some(round) = next_round() {
                match walks.play_round(runner, round, &on_game) {
                    Ok(()) => lock(&pass).end_round(),
                    Err(Halt::Limit) => {
                        return Ok(lock(&walks.board).was_shared.then_some(Walked::SharedALimit));
                    }
                    Err(Halt::Unexpected) => return Ok(Some(Walked::Unexpected)),
                }
            }
            Ok(match replay(&mut lock(&pass), runner)? {
                Replays::Agree => None,
                Replays::Differ => Some(Walked::NotReproducible),
                // A player could meet one on purpose, to hide that it plays otherwise when it is forked.
                Replays::MeetALimit => Some(Walked::Unexpected),
            })
        });
        let usage = {
            let board = lock(&walks.board);
            Usage::new(board.spent.cpu, board.peak_memory)
        };
        match (setback, pass.into_inner()) {
            (Ok(None), Ok(pass)) => {
                Walked::Whole(Record::of_games(pass.tally.finish(), usage).into())
            }
            (Ok(Some(setback)), _) => setback,
            _ => Walked::Unexpected,
        }
    }

    /// The limits over all games hold for each pass.
    fn one_by_one(
        &self,
        mut pass: Pass,
        on_progress: &dyn Fn(Progress),
    ) -> Result<Outcome, Failure> {
        let (mut spent, mut peak_memory) = (None, 0);
        self.with_runner(|runner| {
            while let Some(scenarios) = pass.next_round() {
                let count = |scenario, played: Played| {
                    peak_memory = played.peak_memory.max(peak_memory);
                    let flow = pass.count(scenario, played.game);
                    on_progress(pass.progress());
                    flow
                };
                let round = Round::new(&scenarios, &self.play.limits);
                let helpers = (self.cores, &(|work: Work| self.lend_runner(work)) as _);
                if round.play(runner, &mut spent, helpers, count)?.is_break() {
                    break;
                }
                pass.end_round();
            }
            if replay(&mut pass, runner)? == Replays::Differ {
                pass.tally.mark_not_reproducible();
            }
            Ok(())
        })?;
        let (totals, spent): (_, Spent) = (pass.tally.finish(), spent.unwrap_or_default());
        let ran_out = totals.witness.as_ref().is_some_and(|game| {
            game.ending.shared_limit
                && (game.verdict() != Verdict::QueryLimit
                    || spent.queries >= MAX_SUBMISSION_QUERIES)
        });
        Ok(Outcome { totals, usage: Usage::new(spent.cpu, peak_memory), ran_out })
    }

    fn lend_runner(&self, work: Work) -> Result<(), Failure> {
        self.with_runner(|runner| {
            work(runner);
            Ok(())
        })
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

/// Whether the pass's games agree with each other, and with a few that are played again.
fn replay(pass: &mut Pass, runner: &mut GameRunner) -> Result<Replays, Failure> {
    match pass.recheck.take() {
        _ if !pass.tally.is_reproducible() => Ok(Replays::Differ),
        Some(recheck) => recheck.play(runner, pass.tally.witness()),
        None => Ok(Replays::Agree),
    }
}
