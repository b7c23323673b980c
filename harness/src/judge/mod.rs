//! Judging: one function from a [`Job`] to a [`Record`].

mod game;
mod job;
mod recheck;
mod record;

pub use job::{Job, JobKey, Terms};
pub use record::{Detail, Record, Summary, Usage};

use self::game::Table;
use self::recheck::Recheck;
use crate::build::{Builder, example};
use crate::contest::{Contest, Language};
use crate::error::{Error, Result};
use crate::rules::{Role, Secret, Tally};
use crate::sandbox::{self, Isolation};
use crate::submission::{Code, Refusal};
use crate::token;

/// Marks the toolchain of a record that a confined judge must not trust.
pub const UNCONFINED: &str = ", unconfined";

#[derive(Clone, Copy, Debug)]
pub enum Event {
    Played { done: usize, of: usize },
}

pub struct Judge {
    pub builder: Builder,
    isolation: Isolation,
}

impl Judge {
    pub fn new(isolation: Isolation) -> Result<Judge> {
        if isolation == Isolation::Confined {
            sandbox::check_kernel()?;
        }
        Ok(Judge { builder: Builder::new(isolation), isolation })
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
            let failure = self.play(&job, &[Secret::Adversary], &|_| {}).summary.message;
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
            self.build_and_play(&job, &[Secret::Adversary], &|_| {})?;
        }
        Ok(bytes)
    }

    pub fn judge(&self, job: &Job, on_event: &dyn Fn(Event)) -> Record {
        let play = &job.terms.play;
        self.play(job, &play.secrets.schedule(play.range, &play.seed, &job.code.bytes), on_event)
    }

    /// Plays these games and no others.
    pub fn play(&self, job: &Job, schedule: &[Secret], on_event: &dyn Fn(Event)) -> Record {
        let language = job.code.language;
        if let Err(refusal) = job.terms.admit(&job.code) {
            return refusal.into();
        }
        let record = self.build_and_play(job, schedule, on_event).unwrap_or_else(Record::from);
        Record { toolchain: self.toolchain(language).ok(), ..record }
    }

    fn build_and_play(
        &self,
        job: &Job,
        schedule: &[Secret],
        on_event: &dyn Fn(Event),
    ) -> Result<Record, Refusal> {
        let Terms { play, function, go_imports, .. } = &job.terms;
        let built = self.builder.build(&job.code, go_imports.as_deref())?;
        // A lone game is a replay, or has no other to agree with.
        let mut recheck = (built.reads_clock && schedule.len() > 1).then(Recheck::new);
        let program = built.into_program(play, function.as_deref())?;
        let mut table = Table::new(&program, play, self.isolation);
        let mut tally = Tally::new(schedule);
        for (&secret, done) in schedule.iter().zip(1..) {
            let game = table.play(secret, tally.queries())?;
            let stops = game.verdict.stops_submission();
            recheck.iter_mut().for_each(|recheck| recheck.observe(&game));
            tally.add(game);
            on_event(Event::Played { done, of: schedule.len() });
            if stops {
                break;
            }
        }
        let usage = Usage::new(table.cpu, table.peak_memory);
        drop(table);
        if let Some(recheck) = recheck.filter(|_| tally.is_reproducible())
            && !recheck.repeats(Table::new(&program, play, self.isolation))?
        {
            tally.mark_not_reproducible();
        }
        Ok(Record::of_games(tally.finish(), usage))
    }
}
