//! Judging: one function from a [`Job`] to a [`Record`].

mod auditor;
mod cores;
mod crash_line;
mod death;
mod debug;
mod ending;
mod game;
mod job;
mod key;
mod passes;
mod progress;
mod recheck;
mod record;
mod referee;
mod round;

pub use job::{Job, Terms};
pub use key::JobKey;
pub use progress::Progress;
pub use record::{Detail, REVISION, Record, Summary, Usage};

use self::cores::Cores;
use self::crash_line::LineFinder;
use self::game::GameRunner;
use self::passes::Passes;
use self::referee::RefereeProcess;
use crate::build::{Builder, example};
use crate::code::{Code, Language};
use crate::common::cancel::Cancel;
use crate::common::error::{Error, Result};
use crate::common::token;
use crate::contest::{Contest, Problem};
use crate::rules::{Case, Failure, GamePlan, Referee, Role, Scenario, Secret, all_cases};
use crate::sandbox::{self, Guard, Isolation, Launcher, Program};

/// Marks the toolchain of a record that a confined judge must not trust.
pub const UNCONFINED: &str = ", unconfined";

const DESCRIPTORS_A_CORE: usize = 64;

/// What a submission is put through.
enum Trial {
    AllGames,
    OneGame(Scenario),
    /// An auditor's.
    Cases(Vec<Case>),
}

pub struct Judge {
    pub builder: Builder,
    isolation: Isolation,
    cores: Cores,
}

impl Judge {
    pub fn new(isolation: Isolation) -> Result<Judge> {
        if isolation == Isolation::Confined {
            sandbox::check_kernel()?;
        }
        Ok(Judge { builder: Builder::new(isolation), isolation, cores: Cores::new(1) })
    }

    /// While it has fewer submissions in hand than `jobs`, their games use the idle cores.
    pub fn with_jobs(self, jobs: usize) -> Judge {
        let cores = std::thread::available_parallelism().map_or(1, Into::into);
        // A borrowed core must not use up the descriptors that the submission's own needs.
        let descriptors = rustix::process::getrlimit(rustix::process::Resource::Nofile).current;
        let room = descriptors.map_or(usize::MAX, |most| most as usize / DESCRIPTORS_A_CORE);
        Judge { cores: Cores::new(jobs.min(cores).min(room)), ..self }
    }

    pub fn toolchain(&self, language: Language) -> Result<String> {
        let mark = if self.isolation == Isolation::Confined { "" } else { UNCONFINED };
        Ok(self.builder.toolchain(language)? + mark)
    }

    /// Builds and plays an example, and names the toolchain if that works.
    pub fn try_language(&self, language: Language) -> Result<String> {
        if language != Language::Library {
            // Blank lines that no earlier source had keep the cache from answering for the tools.
            let padding: String =
                token::random()?.bytes().map(|digit| " ".repeat(digit.into()) + "\n").collect();
            let job =
                Job::sample(language, &(example(language, Role::Solver).to_owned() + &padding));
            let failure = self.play_one(&job, Secret::Adversary.into()).summary.message;
            failure.map_or(Ok(()), |message| Err(Error::Judge(message)))?;
        }
        self.toolchain(language)
    }

    /// Compiles a source, and plays one game in each of its roles to see that the library loads.
    pub fn build_library(&self, source: &Code) -> Result<Vec<u8>, Failure> {
        let built = self.builder.build(source, None, &Cancel::default())?;
        let (roles, bytes) = (built.roles()?.to_vec(), built.into_code());
        for role in roles {
            let library = Code { language: Language::Library, bytes: bytes.clone() };
            let job = Job::new(library, &Contest::built_in(role).problems[0], None);
            self.build_and_play(
                &job,
                Trial::OneGame(Secret::Adversary.into()),
                &self.isolation.into(),
                &mut String::new(),
                &|_| {},
            )?;
        }
        Ok(bytes)
    }

    /// Builds a problem's referee, if it has one, and has it rule on one turn. Only the referee's
    /// own fault is an error: the machine's may pass, and need not be a worker's.
    pub fn try_referee(&self, contest: &Contest, problem: &Problem) -> Result<()> {
        let (Some(referee), play) = (&problem.referee, &problem.play) else { return Ok(()) };
        let one_turn = || {
            let program = self.build_referee(&referee.code, play, &Cancel::default())?;
            let mut launcher =
                Launcher::start(&program, &RefereeProcess::limits(), &self.isolation.into())?;
            RefereeProcess::start(&mut launcher)?.rule(play.range.max, &[play.range.min])
        };
        match one_turn() {
            Err(Failure::Organizer(cause)) => Err(contest.referee_fault(referee, &cause)),
            _ => Ok(()),
        }
    }

    /// Once `cancel` is set, this soon returns, with a record that means nothing.
    pub fn judge(&self, job: &Job, cancel: &Cancel, on_progress: &dyn Fn(Progress)) -> Record {
        let trial = match job.terms.play.role {
            Role::Auditor => Trial::Cases(all_cases()),
            _ => Trial::AllGames,
        };
        self.play(
            job,
            trial,
            &Guard { isolation: self.isolation, cancel: cancel.clone() },
            on_progress,
        )
    }

    pub fn play_one(&self, job: &Job, scenario: Scenario) -> Record {
        self.play(job, Trial::OneGame(scenario), &self.isolation.into(), &|_| {})
    }

    pub fn play_case(&self, job: &Job, case: Case) -> Record {
        self.play(job, Trial::Cases(vec![case]), &self.isolation.into(), &|_| {})
    }

    fn play(
        &self,
        job: &Job,
        trial: Trial,
        guard: &Guard,
        on_progress: &dyn Fn(Progress),
    ) -> Record {
        let language = job.code.language;
        if let Err(failure) = job.terms.admit(&job.code) {
            return failure.into();
        }
        let (_core, mut warnings) = (self.cores.take(), String::new());
        let mut record = self
            .build_and_play(job, trial, guard, &mut warnings, on_progress)
            .unwrap_or_else(Record::from);
        record.detail.warnings = warnings;
        let referee_toolchain =
            job.referee.as_ref().and_then(|code| self.toolchain(code.language).ok());
        Record { toolchain: self.toolchain(language).ok(), referee_toolchain, ..record }
    }

    fn build_referee(
        &self,
        referee: &Code,
        play: &GamePlan,
        cancel: &Cancel,
    ) -> Result<Program, Failure> {
        let program =
            self.builder.build(referee, None, cancel).and_then(|built| built.into_referee(play));
        program.map_err(|failure| match failure {
            Failure::Team { message, .. } => Failure::Organizer(format!(
                "the referee cannot be used: {}",
                referee::own_name(&message)
            )),
            other => other,
        })
    }

    /// `warnings` gets the compiler's, which may also explain a failure.
    fn build_and_play(
        &self,
        job: &Job,
        trial: Trial,
        guard: &Guard,
        warnings: &mut String,
        on_progress: &dyn Fn(Progress),
    ) -> Result<Record, Failure> {
        let Terms { play, function, go_imports, .. } = &job.terms;
        let mut built = self.builder.build(&job.code, go_imports.as_deref(), &guard.cancel)?;
        built.refuse_sanitizers()?;
        *warnings = std::mem::take(&mut built.warnings);
        let reads_clock = built.reads_clock;
        let program = built.into_program(play, function.as_deref())?;
        let referee =
            job.referee.as_ref().map(|code| self.build_referee(code, play, &guard.cancel));
        let referee = referee.transpose()?;
        let passes = Passes {
            program: &program,
            referee: referee.as_ref(),
            play,
            guard,
            cores: &self.cores,
        };
        let mut record = match trial {
            Trial::AllGames => passes.play_all(&job.code.bytes, reads_clock, on_progress)?,
            Trial::OneGame(scenario) => passes.play_one(scenario)?,
            Trial::Cases(cases) => {
                auditor::grade(GameRunner::new(&program, play, None, guard), cases, on_progress)?
            }
        };
        LineFinder { builder: &self.builder, guard, code: &job.code, program, limits: play.limits }
            .add_lines(&mut record);
        Ok(record)
    }
}
