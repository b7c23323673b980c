//! Builds the organizer's side of an interactive job, and plays whatever is asked of it.

use super::dialogue::Table;
use super::dialogues::{self, PackageRun};
use super::game::GameRunner;
use super::tool::{self, Material};
use super::{Job, Judge, OneTrial, Progress, Record};
use crate::build::{Builder, BuiltTool};
use crate::common::error::Result;
use crate::common::text;
use crate::package::{Bench, CaseResult, Package, TestCase, Verified};
use crate::rules::{Failure, GamePlan, Limits, Occasion, Rounds, Verdict};
use crate::sandbox::{Guard, Runnable};

/// An interactor, and a package's grader, ready to run.
pub struct Jury<'a> {
    play: &'a GamePlan,
    package: Option<&'a Package>,
    interactor: BuiltTool,
    grader: Option<BuiltTool>,
    guard: &'a Guard,
}

impl<'a> Jury<'a> {
    /// `None` for a job that has no interactor.
    pub fn build(
        builder: &Builder,
        job: &'a Job,
        guard: &'a Guard,
    ) -> Result<Option<Jury<'a>>, Failure> {
        let Some(interactor) = &job.interactor else { return Ok(None) };
        let package = job.package.as_deref();
        let grader = package.and_then(|package| package.grader.as_ref());
        Ok(Some(Jury {
            play: &job.terms.play,
            package,
            interactor: builder.build_tool(interactor, "the interactor", guard)?,
            grader: grader
                .map(|grader| builder.build_tool(grader, "the grader", guard))
                .transpose()?,
            guard,
        }))
    }

    pub fn table(&self) -> Result<Table<'_>> {
        Table::new(self.play, &self.interactor, tool::limits(self.package), self.guard)
    }

    pub fn material(&self, occasion: &Occasion) -> Result<Material<'a>, Failure> {
        let name = match occasion {
            Occasion::Secret(secret) => return Ok(Material::Secret(*secret)),
            Occasion::Case(name) => name,
        };
        let case = self.package.and_then(|package| {
            Some((package, package.cases().into_iter().find(|case| case.name == *name)?))
        });
        let (package, case) =
            case.ok_or_else(|| Failure::Judge(format!("the job has no test case {name}")))?;
        Ok(Material::Case(package, case))
    }

    /// Any one game, for trying the interactor out.
    pub fn first_material(&self) -> Material<'a> {
        match self.package {
            Some(package) => Material::Case(package, package.cases()[0]),
            None => {
                Material::Secret(self.play.secrets.numbers(self.play.range, &self.play.seed)[0])
            }
        }
    }

    /// Has a package's own grader, if there is one, score a player that loses every game.
    pub fn try_grader(&self) -> Result<(), Failure> {
        struct Loser<'a>(&'a BuiltTool, Limits, &'a Guard);
        impl Bench for Loser<'_> {
            fn play(&mut self, _: &TestCase) -> Result<CaseResult, Failure> {
                Ok(CaseResult { verdict: Verdict::WrongAnswer, score: None, multiplier: None })
            }

            fn grade(&mut self, flags: &[String], input: &str) -> Result<String, Failure> {
                let Loser(grader, limits, guard) = self;
                tool::grade(grader, limits, guard, flags, input)
            }
        }
        let (Some(package), Some(grader)) = (self.package, &self.grader) else { return Ok(()) };
        package.play(&mut Loser(grader, tool::limits(self.package), self.guard), false).map(drop)
    }

    /// `submission` is its bytes, which order its secrets.
    pub fn judge(
        &self,
        player: &Runnable,
        submission: &[u8],
        only: Option<OneTrial>,
        on_progress: &dyn Fn(Progress),
    ) -> Result<Record, Failure> {
        let runner = GameRunner::new(player, self.play, None, self.guard);
        match (only, self.package) {
            (Some(OneTrial::Dialogue(occasion)), _) => {
                dialogues::play_one(&self.table()?, runner, self.material(&occasion)?)
            }
            (_, None) => dialogues::play_secrets(
                &self.table()?,
                runner,
                self.play,
                Rounds::all(self.play, submission),
                on_progress,
            ),
            (_, Some(package)) => {
                self.play_package(package, player, false, on_progress).map(|(record, _)| record)
            }
        }
    }

    fn play_package(
        &self,
        package: &Package,
        player: &Runnable,
        plays_every_case: bool,
        on_progress: &dyn Fn(Progress),
    ) -> Result<(Record, Verified), Failure> {
        let runner = GameRunner::new(player, self.play, None, self.guard);
        let run = PackageRun {
            package,
            table: &self.table()?,
            runner,
            grader: self.grader.as_ref(),
            guard: self.guard,
            on_progress,
        };
        run.play(plays_every_case)
    }
}

/// A package may bound the size of a source.
pub fn check_size(job: &Job) -> Result<(), Failure> {
    match job.package.as_ref().and_then(|package| package.config.limits.code) {
        Some(most) if job.code.bytes.len() as u64 > most => Err(Failure::build(format!(
            "it is larger than this problem's limit of {}. Hand in a shorter source.",
            text::bytes(most)
        ))),
        _ => Ok(()),
    }
}

/// Plays every test case of the job's package, even those that can no longer change its score.
pub fn play_every_case(judge: &Judge, job: &Job) -> Result<(Record, Verified), Failure> {
    let guard = judge.isolation.into();
    job.terms.admit(&job.code)?;
    check_size(job)?;
    let (Some(jury), Some(package)) = (Jury::build(&judge.builder, job, &guard)?, &job.package)
    else {
        return Err(Failure::Judge("the job has no package".into()));
    };
    let player =
        judge.builder.build(&job.code, None, &guard.cancel)?.into_player(&job.terms.play, None)?;
    jury.play_package(package, &player, true, &|_| {})
}
