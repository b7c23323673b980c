//! One game of the user's own file, for a debugger to follow.

use std::path::Path;

use super::auditor::observe;
use super::dialogue::Guest;
use super::ending::{Stop, load_failure};
use super::game::{PlayerEnd, exchange};
use super::interactive::Jury;
use super::lines::Exchange;
use super::referee::{self, with_referee};
use super::{Detail, Job, Judge, OneTrial, Record, Usage, death};
use crate::code::Language;
use crate::common::cancel::Cancel;
use crate::common::error::Result;
use crate::rules::{Counts, Ending, Failure, GameState, Limits, PlayedCase, Witness};
use crate::sandbox::{
    self, Death, DebugChannel, DebugProgram, Debuggee, Message, Received, Runnable, Streams,
};

/// The usual stack at least, whatever the contest allows.
const LEAST_STACK: u64 = 8 << 20;

/// Tells each move as it is made, since a crash of a library leaves nobody to tell it afterwards.
struct Session<'a> {
    debuggee: Debuggee,
    guess: i64,
    on_move: &'a dyn Fn(i64, i32),
}

/// `path` is where the job's code lies. `on_move` hears each guess and its reply.
pub fn debug(
    judge: &Judge,
    job: &Job,
    path: &Path,
    trial: OneTrial,
    on_move: &dyn Fn(i64, i32),
) -> Record {
    match play(judge, job, path, trial, on_move) {
        Ok(witness) => {
            let counts = Counts {
                games: 1,
                lost: u64::from(!witness.ending().is_win()),
                ..Counts::default()
            };
            Record::new(counts, Some(witness), Detail::default(), Usage::default())
        }
        Err(failure) => failure.into(),
    }
}

fn play(
    judge: &Judge,
    job: &Job,
    path: &Path,
    trial: OneTrial,
    on_move: &dyn Fn(i64, i32),
) -> Result<Witness, Failure> {
    let play = &job.terms.play;
    let channel = DebugChannel::open()?;
    let referee = referee::build_for(&judge.builder, job, &Cancel::default())?;
    let (built, file) = judge.builder.build_to_debug(&job.code, path)?;
    let runnable = built.into_player(play, job.terms.function.as_deref())?;
    if let Some(runtime) = &file.sanitizer {
        sandbox::restart_with(runtime)?;
    }
    let limits = Limits { memory: LEAST_STACK.max(play.limits.memory), ..play.limits };
    let guard = judge.isolation.into();
    if let OneTrial::Dialogue(occasion) = &trial
        && let Some(jury) = Jury::build(&judge.builder, job, &guard)?
    {
        let table = jury.table()?;
        let guest = Debugged(
            DebugProgram::start(channel, &runnable, &file.path, &limits)?,
            runnable.language,
        );
        let (talk, mut stop, (death, last_frame)) =
            table.talk(guest, jury.material(occasion)?, 0)?;
        if let Stop::Exited(ending) = stop {
            stop = Stop::after_exit(ending, death, last_frame, "");
        }
        return Ok(Witness::Dialogue(
            talk.settle(ending(stop, &runnable, || None)?, String::new()).0,
        ));
    }
    if let (OneTrial::Game(scenario), Some(words)) = (&trial, &play.programs)
        && runnable.is_program()
    {
        return with_referee(referee.as_ref(), &judge.isolation.into(), |referee| {
            let mut program = DebugProgram::start(channel, &runnable, &file.path, &limits)?;
            let mut state = GameState::new(play, *scenario, referee, 0);
            let lines =
                Exchange { play, words, language: runnable.language, interrupt: &|| None, on_move };
            let mut stop = lines.run(&mut program.streams, &mut state)?;
            if let Stop::Exited(ending) = stop {
                let (death, last_frame) = program.await_exit();
                stop = Stop::after_exit(ending, death, last_frame, "");
            }
            Ok(Witness::Game(state.into_game(ending(stop, &runnable, || None)?)))
        });
    }
    let debuggee = Debuggee::start(channel, &runnable, &file.path, limits.memory)?;
    let mut session = Session { debuggee, guess: 0, on_move };
    match trial {
        OneTrial::Game(scenario) => {
            with_referee(referee.as_ref(), &judge.isolation.into(), |referee| {
                // The query limit stays: it is what ends an endless game, and it cannot cut a pause short.
                let mut state = GameState::new(play, scenario, referee, 0);
                let stop = exchange(&mut session, &mut state, play.role, || None)?;
                Ok(Witness::Game(
                    state.into_game(ending(stop, &runnable, || session.debuggee.death())?),
                ))
            })
        }
        OneTrial::Dialogue(_) => Err(Failure::Judge("the job has no interactor".into())),
        OneTrial::Case(case) => {
            let (conduct, stop) = observe(&mut session, &case)?;
            let ending = ending(stop, &runnable, || session.debuggee.death())?;
            Ok(Witness::Case(PlayedCase { case, conduct, ending, output: String::new() }))
        }
    }
}

fn ending(
    stop: Stop,
    runnable: &Runnable,
    death: impl FnOnce() -> Option<Death>,
) -> Result<Ending, Failure> {
    match stop {
        Stop::Decided(ending) | Stop::Exited(ending) => Ok(ending),
        Stop::Closed => Ok(death::crash(death(), "")),
        Stop::LoadFailed(said) => Err(load_failure(&runnable.runtime, &said)),
    }
}

struct Debugged(DebugProgram, Language);

impl Guest for Debugged {
    type Remains = (Option<Death>, Option<Message>);

    fn language(&self) -> Language {
        self.1
    }

    fn streams(&mut self) -> &mut Streams {
        &mut self.0.streams
    }

    fn dismiss(mut self) -> Result<(Self::Remains, bool)> {
        let remains = if self.0.streams.has_ended() { self.0.await_exit() } else { (None, None) };
        let ended_well = remains.0 == Some(Death::Exit(0));
        Ok((remains, ended_well))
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
