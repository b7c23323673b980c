//! Judging: one function from a [`Job`] to a [`Record`].

mod auditor;
mod cores;
mod crash_line;
mod death;
mod debug;
mod ending;
mod game;
mod job;
mod recheck;
mod record;
mod referee;
mod round;

pub use job::{Job, JobKey, Terms};
pub use record::{Detail, Record, Summary, Usage};

use self::crash_line::LineFinder;
use std::ops::ControlFlow;

use self::cores::Cores;
use self::game::GameRunner;
use self::recheck::Recheck;
use self::referee::RefereeProcess;
use self::round::Round;
use crate::build::{Builder, example};
use crate::common::error::{Error, Result};
use crate::common::token;
use crate::contest::{Contest, Language, Problem};
use crate::rules::{
    Case, Play, Referee, Role, Rounds, Scenario, Secret, Tally, Verdict, all_cases,
};
use crate::sandbox::{self, Isolation, Launcher, Program};
use crate::submission::{Code, Refusal};

/// Marks the toolchain of a record that a confined judge must not trust.
pub const UNCONFINED: &str = ", unconfined";

const DESCRIPTORS_A_CORE: usize = 64;

#[derive(Clone, Copy, Debug)]
pub enum Event {
    Played { done: usize, of: usize },
}

/// What a submission is put through.
enum Trial {
    Games(Rounds),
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
    pub fn build_library(&self, source: &Code) -> Result<Vec<u8>, Refusal> {
        let built = self.builder.build(source, None)?;
        let (roles, bytes) = (built.roles()?.to_vec(), built.into_code());
        for role in roles {
            let library = Code { language: Language::Library, bytes: bytes.clone() };
            let job = Job::new(library, &Contest::built_in(role).problems[0], None);
            self.build_and_play(
                &job,
                Trial::Games(Rounds::only(Secret::Adversary.into())),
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
            let program = self.build_referee(&referee.code, play)?;
            let mut launcher =
                Launcher::start(&program, &RefereeProcess::limits(), self.isolation)?;
            RefereeProcess::start(&mut launcher)?.rule(play.range.max, &[play.range.min])
        };
        match one_turn() {
            Err(Error::Input(cause)) => Err(contest.referee_fault(referee, &cause)),
            _ => Ok(()),
        }
    }

    pub fn judge(&self, job: &Job, on_event: &dyn Fn(Event)) -> Record {
        let trial = match job.terms.play.role {
            Role::Auditor => Trial::Cases(all_cases()),
            _ => Trial::Games(Rounds::all(&job.terms.play, &job.code.bytes)),
        };
        self.play(job, trial, on_event)
    }

    pub fn play_one(&self, job: &Job, scenario: Scenario) -> Record {
        self.play(job, Trial::Games(Rounds::only(scenario)), &|_| {})
    }

    pub fn play_case(&self, job: &Job, case: Case) -> Record {
        self.play(job, Trial::Cases(vec![case]), &|_| {})
    }

    fn play(&self, job: &Job, trial: Trial, on_event: &dyn Fn(Event)) -> Record {
        let language = job.code.language;
        if let Err(refusal) = job.terms.admit(&job.code) {
            return refusal.into();
        }
        let (_core, mut warnings) = (self.cores.take(), String::new());
        let mut record =
            self.build_and_play(job, trial, &mut warnings, on_event).unwrap_or_else(Record::from);
        record.detail.warnings = warnings;
        Record { toolchain: self.toolchain(language).ok(), ..record }
    }

    fn build_referee(&self, referee: &Code, play: &Play) -> Result<Program> {
        let program = self.builder.build(referee, None).and_then(|built| built.into_referee(play));
        program.map_err(|Refusal { verdict, message }| match verdict {
            Verdict::JudgeError => Error::Judge(message),
            _ => {
                Error::Input(format!("the referee cannot be used: {}", referee::own_name(&message)))
            }
        })
    }

    /// `warnings` gets the compiler's, which may also explain a refusal.
    fn build_and_play(
        &self,
        job: &Job,
        trial: Trial,
        warnings: &mut String,
        on_event: &dyn Fn(Event),
    ) -> Result<Record, Refusal> {
        let Terms { play, function, go_imports, .. } = &job.terms;
        let mut built = self.builder.build(&job.code, go_imports.as_deref())?;
        built.refuse_sanitizers()?;
        *warnings = std::mem::take(&mut built.warnings);
        let reads_clock = built.reads_clock;
        let program = built.into_program(play, function.as_deref())?;
        let mut record = self.put_through(job, &program, reads_clock, trial, on_event)?;
        let (builder, isolation) = (&self.builder, self.isolation);
        LineFinder { builder, isolation, code: &job.code, program, limits: play.limits }
            .add_lines(&mut record);
        Ok(record)
    }

    fn put_through(
        &self,
        job: &Job,
        program: &Program,
        reads_clock: bool,
        trial: Trial,
        on_event: &dyn Fn(Event),
    ) -> Result<Record, Refusal> {
        let play = &job.terms.play;
        let mut rounds = match trial {
            Trial::Games(rounds) => rounds,
            Trial::Cases(cases) => {
                return auditor::grade(
                    GameRunner::new(program, play, None, self.isolation),
                    cases,
                    on_event,
                );
            }
        };
        let mut recheck = (reads_clock && !rounds.is_replay).then(Recheck::new);
        let referee =
            job.referee.as_ref().map(|code| self.build_referee(code, play)).transpose()?;
        let with_runner = |work: &dyn Fn(&mut GameRunner)| {
            self.with_runner(program, play, referee.as_ref(), |runner| {
                work(runner);
                Ok(())
            })
        };
        let (mut tally, mut spent, mut peak_memory) =
            (Tally::new(play, rounds.upcoming()), None, 0);
        self.with_runner(program, play, referee.as_ref(), |runner| {
            while let Some(scenarios) = rounds.next_round() {
                let count = |scenario, played: game::Played| {
                    let mut game = played.game;
                    peak_memory = played.peak_memory.max(peak_memory);
                    rounds.follow_up(scenario, &mut game);
                    let stops = game.verdict.stops_submission();
                    recheck.iter_mut().for_each(|recheck| recheck.observe(&game));
                    tally.add(game);
                    on_event(Event::Played { done: tally.games(), of: rounds.planned() });
                    if stops { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
                };
                if Round::new(&scenarios, &play.limits)
                    .play(runner, &mut spent, (&self.cores, &with_runner), count)?
                    .is_break()
                {
                    tally.mark_not_reproducible();
                    break;
                }
                tally.end_round();
            }
            Ok(())
        })?;
        if let Some(recheck) = recheck.filter(|_| tally.is_reproducible())
            && !self
                .with_runner(program, play, referee.as_ref(), |runner| recheck.repeats(runner))?
        {
            tally.mark_not_reproducible();
        }
        Ok(Record::of_games(tally.finish(), Usage::new(spent.unwrap_or_default().cpu, peak_memory)))
    }

    /// Each runner has a launcher and a referee of its own.
    fn with_runner<T>(
        &self,
        program: &Program,
        play: &Play,
        referee: Option<&Program>,
        work: impl FnOnce(&mut GameRunner) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let launch = |referee| Launcher::start(referee, &RefereeProcess::limits(), self.isolation);
        let mut launcher = referee.map(launch).transpose()?;
        let referee = launcher.as_mut().map(RefereeProcess::start).transpose()?;
        let referee = referee.as_ref().map(|referee| referee as _);
        work(&mut GameRunner::new(program, play, referee, self.isolation))
    }
}
