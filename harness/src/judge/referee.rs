//! The organizer's referee, in a confined process of its own.

use std::cell::RefCell;
use std::time::Duration;

use super::death::describe_death;
use crate::build::explain_load_failure;
use crate::code::SOURCE_STEM;
use crate::common::error::Result;
use crate::common::text;
use crate::rules::{Failure, Limits, Referee, Ruling};
use crate::sandbox::{Breach, Budget, Launcher, Message, Player, Received};

const SHOWN_GUESSES: usize = 20;

pub struct RefereeProcess<'a> {
    /// Or why it has ended.
    process: RefCell<Result<Player<'a>, Failure>>,
}

impl<'a> RefereeProcess<'a> {
    /// `time` is for each turn.
    pub fn limits() -> Limits {
        Limits::default()
    }

    pub fn start(launcher: &'a mut Launcher) -> Result<RefereeProcess<'a>> {
        let Limits { time, memory, .. } = RefereeProcess::limits();
        let budget =
            Budget { cpu: time, clock: time * Limits::CLOCK_FACTOR, memory, for_each_move: true };
        Ok(RefereeProcess { process: RefCell::new(Ok(Player::start(launcher, budget)?)) })
    }

    /// How long it has computed or slept over all its turns. Load does not stretch this.
    pub fn clock(&self) -> Duration {
        self.process.borrow().as_ref().map(Player::clock).unwrap_or_default()
    }
}

impl Referee for RefereeProcess<'_> {
    fn rule(&self, secret: i64, guesses: &[i64]) -> Result<Ruling, Failure> {
        let mut slot = self.process.borrow_mut();
        let process = slot.as_mut().map_err(|ended| ended.clone())?;
        process.hand_over(secret, guesses[guesses.len() - 1], guesses.len() - 1);
        let received = process.receive()?;
        if let Received::Message(Message::Ruling(reply, cost, foul)) = received {
            return Ok(Ruling {
                cost,
                foul: (!foul.is_empty()).then_some(foul),
                ..Ruling::reply(reply)
            });
        }
        let process = std::mem::replace(&mut *slot, Err(Failure::Judge(String::new())))?;
        let failure = explain(process, received, secret, guesses)
            .map_or_else(Failure::from, Failure::Organizer);
        *slot = Err(failure.clone());
        Err(failure)
    }
}

fn explain(process: Player, received: Received, secret: i64, guesses: &[i64]) -> Result<String> {
    let (aftermath, Limits { time, memory, output, .. }) =
        (process.finish()?, RefereeProcess::limits());
    let what = match (aftermath.breach, received) {
        (Some(Breach::Cpu | Breach::Clock), _) => format!("took more than {time:?} for one turn"),
        (Some(_), _) => {
            format!("used more than {} of memory, or too many threads", text::bytes(memory))
        }
        _ if aftermath.output_size > output => {
            format!("printed more than {} in one game", text::bytes(output))
        }
        (_, Received::Message(Message::LoadFailed(said))) => {
            let why = if said.starts_with("it ") {
                said
            } else {
                explain_load_failure(&said).message().into()
            };
            return Ok(format!("the referee does not load: {why}"));
        }
        (_, Received::Message(Message::Crashed(said) | Message::OutOfMemory(said))) => said,
        (_, Received::Closed) => describe_death(&aftermath),
        _ => "wrote to the judge's channel".into(),
    };
    let shown = &guesses[guesses.len().saturating_sub(SHOWN_GUESSES)..];
    let turn =
        format!("in turn {} of secret {secret}, where the guesses end in {shown:?}", guesses.len());
    Ok(own_name(format!("the referee {what}, {turn}\n{}", aftermath.output).trim_end()))
}

/// Or reports would put the contestant's file name there.
pub fn own_name(text: &str) -> String {
    text.replace(SOURCE_STEM, "referee")
}
