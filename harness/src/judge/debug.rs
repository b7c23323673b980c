//! One game of the user's own file, for a debugger to follow.

use std::path::Path;

use super::auditor::observe;
use super::death::describe;
use super::ending::Stop;
use super::game::{PlayerEnd, exchange};
use super::referee::RefereeProcess;
use super::{Job, Judge, Record, Usage};
use crate::build::{DebugFile, explain_load_failure};
use crate::common::cancel::Cancel;
use crate::common::error::Result;
use crate::rules::{
    Case, Counts, Ending, Failure, Game, GamePlan, GameState, Limits, Scenario, Totals, Verdict,
};
use crate::sandbox::{self, DebugChannel, Debuggee, Launcher, Message, Program, Received, Runtime};

/// The usual stack at least, whatever the contest allows.
const LEAST_STACK: u64 = 8 << 20;

/// Tells each move as it is made, since a crash of a library leaves nobody to tell it afterwards.
struct Session<'a> {
    debuggee: Debuggee,
    program: Program,
    guess: i64,
    on_move: &'a dyn Fn(i64, i32),
    _file: DebugFile,
}

impl Judge {
    /// `path` is where the job's code lies. `on_move` hears each guess and its reply.
    pub fn debug_game(
        &self,
        job: &Job,
        path: &Path,
        scenario: Scenario,
        on_move: &dyn Fn(i64, i32),
    ) -> Record {
        let play = &job.terms.play;
        // The query limit stays: it is what ends an endless game, and it cannot cut a pause short.
        record(|| {
            let build = |code| self.build_referee(code, play, &Cancel::default());
            let referee = job.referee.as_deref().map(build).transpose()?;
            let mut session = self.start_session(job, path, on_move)?;
            let launch = |referee| {
                Launcher::start(referee, &RefereeProcess::limits(), &self.isolation.into())
            };
            let mut launcher = referee.as_ref().map(launch).transpose()?;
            let referee = launcher.as_mut().map(RefereeProcess::start).transpose()?;
            let mut state = GameState::new(play, scenario, referee.as_ref().map(|it| it as _), 0);
            let stop = exchange(&mut session, &mut state, play.role, || None)?;
            Ok(state.into_game(session.ending(stop)?))
        })
    }

    pub fn debug_case(&self, job: &Job, path: &Path, case: Case) -> Record {
        record(|| {
            let mut session = self.start_session(job, path, &|_, _| {})?;
            let (conduct, stop) = observe(&mut session, &case)?;
            Ok(case.into_game(session.ending(stop)?, conduct, String::new()))
        })
    }

    fn start_session<'a>(
        &self,
        job: &Job,
        path: &Path,
        on_move: &'a dyn Fn(i64, i32),
    ) -> Result<Session<'a>, Failure> {
        let play @ GamePlan { limits: Limits { memory, .. }, .. } = &job.terms.play;
        let channel = DebugChannel::open()?;
        let (built, file) = self.builder.build_to_debug(&job.code, path)?;
        let program = built.into_program(play, job.terms.function.as_deref())?;
        file.sanitizer.iter().try_for_each(|runtime| sandbox::restart_with(runtime))?;
        let debuggee = Debuggee::start(channel, &program, &file.path, LEAST_STACK.max(*memory))?;
        Ok(Session { debuggee, program, guess: 0, on_move, _file: file })
    }
}

fn record(play: impl FnOnce() -> Result<Game, Failure>) -> Record {
    play().map_or_else(Record::from, |game| {
        let counts = Counts { games: 1, lost: (!game.verdict.is_ok()).into(), ..Counts::default() };
        Record::of_games(
            Totals { counts, witness: Some(game), ..Totals::default() },
            Usage::default(),
        )
    })
}

impl Session<'_> {
    fn ending(&mut self, stop: Stop) -> Result<Ending, Failure> {
        match (stop, &self.program.runtime) {
            (Stop::Decided(ending), _) => Ok(ending),
            (Stop::Closed, _) => {
                Ok(Ending::lost(Verdict::Crash, describe(self.debuggee.death(), "")))
            }
            (Stop::LoadFailed(said), Runtime::Native) => Err(explain_load_failure(&said)),
            (Stop::LoadFailed(said), Runtime::Python { .. }) => Err(Failure::load(said)),
        }
    }
}

impl PlayerEnd for Session<'_> {
    fn receive(&mut self) -> Result<Received> {
        let received = self.debuggee.receive()?;
        if let Received::Message(Message::Guess(guess)) = received {
            self.guess = guess;
        }
        Ok(received)
    }

    fn reply(&mut self, reply: i32) -> bool {
        (self.on_move)(self.guess, reply);
        self.debuggee.send(&reply.to_le_bytes());
        true
    }

    fn send_numbers(&mut self, numbers: &[i64]) {
        self.debuggee
            .send(&numbers.iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<_>>());
    }
}
