//! Judging: one function from a [`Job`] to a [`Record`].

mod auditor;
mod cores;
mod crash_line;
mod death;
mod debug;
mod dialogue;
mod dialogues;
mod ending;
mod game;
mod interactive;
mod job;
mod key;
mod lines;
mod pass;
mod passes;
mod progress;
mod recheck;
mod record;
mod referee;
mod relay;
mod round;
mod tool;
mod try_out;
mod walk;
mod walks;

pub use debug::debug;
pub use interactive::play_every_case;
pub use job::{Job, Terms};
pub use key::JobKey;
pub use progress::Progress;
pub use record::{Detail, Findings, GameFindings, REVISION, Record, Summary, Usage};
pub use try_out::{try_language, try_problem};

use self::cores::Cores;
use self::crash_line::LineFinder;
use self::game::GameRunner;
use self::interactive::Jury;
use self::passes::Passes;
use crate::build::Builder;
use crate::code::Language;
use crate::common::cancel::Cancel;
use crate::common::error::Result;
use crate::rules::{Case, Failure, Occasion, Scenario, TrialKind, all_cases};
use crate::sandbox::{self, Guard, Isolation};

/// Marks the toolchain of a record that a confined judge must not trust.
pub const UNCONFINED: &str = ", unconfined";

const DESCRIPTORS_A_CORE: usize = 64;

/// A single game or case, as `replay` plays it.
pub enum OneTrial {
    Game(Scenario),
    Case(Case),
    Dialogue(Occasion),
}

pub struct Judge {
    pub builder: Builder,
    isolation: Isolation,
    cores: Cores,
    may_branch: bool,
}

impl Judge {
    pub fn new(isolation: Isolation) -> Result<Judge> {
        if isolation == Isolation::Confined {
            sandbox::check_kernel()?;
        }
        Ok(Judge {
            builder: Builder::new(isolation),
            isolation,
            cores: Cores::new(1),
            may_branch: true,
        })
    }

    /// While it has fewer submissions in hand than `jobs`, their games use the idle cores.
    pub fn with_jobs(self, jobs: usize) -> Judge {
        let cores = std::thread::available_parallelism().map_or(1, Into::into);
        // A borrowed core must not use up the descriptors that the submission's own needs.
        let descriptors = rustix::process::getrlimit(rustix::process::Resource::Nofile).current;
        let room = descriptors.map_or(usize::MAX, |most| most as usize / DESCRIPTORS_A_CORE);
        Judge { cores: Cores::new(jobs.min(cores).min(room)), ..self }
    }

    pub fn without_branching(self) -> Judge {
        Judge { may_branch: false, ..self }
    }

    /// An unconfined player could do too much that a fork would not keep apart.
    pub fn branches(&self) -> bool {
        self.may_branch
            && self.isolation == Isolation::Confined
            && sandbox::check_branching().is_ok()
    }

    pub fn toolchain(&self, language: Language) -> Result<String> {
        let mark = if self.isolation == Isolation::Confined { "" } else { UNCONFINED };
        Ok(self.builder.toolchain(language)? + mark)
    }

    /// Once `cancel` is set, this soon returns, with a record that means nothing.
    pub fn judge(&self, job: &Job, cancel: &Cancel, on_progress: &dyn Fn(Progress)) -> Record {
        let guard = Guard { isolation: self.isolation, cancel: cancel.clone() };
        self.record(job, None, &guard, on_progress)
    }

    pub fn play_one(&self, job: &Job, trial: OneTrial) -> Record {
        self.record(job, Some(trial), &self.isolation.into(), &|_| {})
    }

    /// Plays `only` that game or case, or else all that the problem has.
    fn record(
        &self,
        job: &Job,
        only: Option<OneTrial>,
        guard: &Guard,
        on_progress: &dyn Fn(Progress),
    ) -> Record {
        if let Err(failure) = job.terms.admit(&job.code).and_then(|()| interactive::check_size(job))
        {
            return failure.into();
        }
        let _core = self.cores.take();
        let mut warnings = String::new();
        let played = self.build_and_play(job, only, guard, &mut warnings, on_progress);
        let mut record = played.unwrap_or_else(Record::from);
        record.detail.warnings = warnings;
        record.toolchain = self.toolchain(job.code.language).ok();
        record.referee_toolchain =
            job.languages().nth(1).and_then(|language| self.toolchain(language).ok());
        record
    }

    /// `warnings` gets the compiler's, which may also explain a failure to load.
    fn build_and_play(
        &self,
        job: &Job,
        only: Option<OneTrial>,
        guard: &Guard,
        warnings: &mut String,
        on_progress: &dyn Fn(Progress),
    ) -> Result<Record, Failure> {
        let Terms { play, function, go_imports, .. } = &job.terms;
        let mut built = self.builder.build(&job.code, go_imports.as_deref(), &guard.cancel)?;
        built.refuse_sanitizers()?;
        *warnings = std::mem::take(&mut built.warnings);
        let reads_clock = built.reads_clock;
        let runnable = built.into_player(play, function.as_deref())?;
        let referee = referee::build_for(&self.builder, job, &guard.cancel)?;
        let passes = Passes {
            runnable: &runnable,
            referee: referee.as_ref(),
            play,
            guard,
            cores: &self.cores,
            may_branch: job.may_branch && self.branches(),
        };
        let grade = |cases| {
            auditor::grade(GameRunner::new(&runnable, play, None, guard), cases, on_progress)
        };
        let jury = Jury::build(&self.builder, job, guard)?;
        let mut record = match (&jury, only) {
            (Some(jury), only) => jury.judge(&runnable, &job.code.bytes, only, on_progress)?,
            (None, Some(OneTrial::Game(scenario))) => passes.play_one(scenario)?,
            (None, Some(OneTrial::Case(case))) => grade(vec![case])?,
            (None, _) if play.kind() == TrialKind::Cases => grade(all_cases())?,
            (None, _) => passes.play_all(&job.code.bytes, reads_clock, on_progress)?,
        };
        LineFinder {
            builder: &self.builder,
            guard,
            code: &job.code,
            runnable,
            play,
            jury: jury.as_ref(),
        }
        .add_lines(&mut record);
        Ok(record)
    }
}
