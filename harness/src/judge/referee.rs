//! The organizer's referee, in a confined process of its own.

use std::cell::RefCell;
use std::time::Duration;

use super::death;
use super::ending::load_failure;
use super::job::Job;
use crate::build::Builder;
use crate::code::{Code, SOURCE_STEM};
use crate::common::cancel::Cancel;
use crate::common::error::Result;
use crate::common::text;
use crate::rules::{Failure, GamePlan, Limits, Referee, Ruling};
use crate::sandbox::{
    Breach, Budget, Guard, Launcher, Message, Player, Received, Runnable, Runtime,
};

const SHOWN_GUESSES: usize = 20;

struct RefereeProcess<'a> {
    /// The process, or why it has ended.
    process: RefCell<Result<Player<'a>, Failure>>,
    runtime: &'a Runtime,
}

/// A referee has the default limits of a player, but its `time` is for each turn.
fn limits() -> Limits {
    Limits::default()
}

/// Builds the job's referee, if it has one.
pub fn build_for(
    builder: &Builder,
    job: &Job,
    cancel: &Cancel,
) -> Result<Option<Runnable>, Failure> {
    job.referee.as_ref().map(|code| build(builder, code, &job.terms.play, cancel)).transpose()
}

/// What would be a team's fault in a player is the organizer's in a referee.
pub fn build(
    builder: &Builder,
    code: &Code,
    play: &GamePlan,
    cancel: &Cancel,
) -> Result<Runnable, Failure> {
    match builder.build(code, None, cancel).and_then(|built| built.into_referee(play)) {
        Err(Failure::Team { message, .. }) => {
            Err(Failure::Organizer(format!("the referee cannot be used: {}", own_name(&message))))
        }
        other => other,
    }
}

/// Does `work` while the referee runs, if there is one.
pub fn with_referee<T>(
    referee: Option<&Runnable>,
    guard: &Guard,
    work: impl FnOnce(Option<&dyn Referee>) -> Result<T, Failure>,
) -> Result<T, Failure> {
    let Some(referee) = referee else { return work(None) };
    let mut launcher = Launcher::start(referee, &limits(), guard)?;
    let budget = Budget { for_each_move: true, ..Budget::for_one_game(&limits()) };
    let process = RefCell::new(Ok(Player::start(&mut launcher, budget)?));
    work(Some(&RefereeProcess { process, runtime: &referee.runtime }))
}

impl RefereeProcess<'_> {
    /// Says how it failed, where it sent `received` in place of a ruling.
    fn explain(
        &self,
        process: Player,
        received: Received,
        secret: i64,
        guesses: &[i64],
    ) -> Result<String> {
        let aftermath = process.finish()?;
        let Limits { time, memory, output, .. } = limits();
        let what = match (aftermath.breach, received) {
            (Some(Breach::Cpu | Breach::Clock), _) => {
                format!("took more than {time:?} for one turn")
            }
            (Some(_), _) => {
                format!("used more than {} of memory, or too many threads", text::bytes(memory))
            }
            _ if aftermath.output_size > output => {
                format!("printed more than {} in one game", text::bytes(output))
            }
            (_, Received::Message(Message::LoadFailed(said))) => {
                let failure = load_failure(self.runtime, &said);
                return Ok(format!("the referee does not load: {}", failure.message()));
            }
            (_, Received::Message(Message::Crashed(said) | Message::OutOfMemory(said))) => said,
            (_, Received::Closed) => {
                death::crash(aftermath.death, &aftermath.output).message.unwrap_or_default()
            }
            _ => "wrote to the judge's channel".into(),
        };
        let shown = &guesses[guesses.len().saturating_sub(SHOWN_GUESSES)..];
        let turn = format!(
            "in turn {} of secret {secret}, where the guesses end in {shown:?}",
            guesses.len()
        );
        Ok(own_name(format!("{turn}, the referee {what}\n{}", aftermath.output).trim_end()))
    }
}

impl Referee for RefereeProcess<'_> {
    fn clock(&self) -> Duration {
        self.process.borrow().as_ref().map(Player::clock).unwrap_or_default()
    }

    fn rule(&self, secret: i64, guesses: &[i64]) -> Result<Ruling, Failure> {
        let mut slot = self.process.borrow_mut();
        let process = slot.as_mut().map_err(|ended| ended.clone())?;
        process.hand_over(secret, guesses[guesses.len() - 1], guesses.len() - 1);
        let received = process.receive()?;
        if let Received::Message(Message::Ruling { cost, reply, text, foul }) = received {
            let foul = if foul.is_empty() { None } else { Some(foul) };
            return Ok(Ruling { cost, foul, text, ..Ruling::reply(reply) });
        }
        let process = std::mem::replace(&mut *slot, Err(Failure::Judge(String::new())))?;
        let failure = match self.explain(process, received, secret, guesses) {
            Ok(fault) => Failure::Organizer(fault),
            Err(ours) => ours.into(),
        };
        *slot = Err(failure.clone());
        Err(failure)
    }
}

/// Reports put the contestant's file name wherever `SOURCE_STEM` stands, so it must go from here.
fn own_name(text: &str) -> String {
    text.replace(SOURCE_STEM, "referee")
}
