//! Relays one game between a player and an interactor, so that it has one verdict at any load.
//!
//! Which of two processes ends first is the scheduler's choice, so no verdict may depend on that.
//! The interactor gets all that the player printed, and the end of its input only when it asks for
//! more. If it rejects before that, it has rejected what was printed, whatever became of the player.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::tool::{self, Feedback};
use crate::build::BuiltTool;
use crate::common::error::{Cannot, Result};
use crate::rules::{Failure, Limits, Occasion, Recorder, Speaker};
use crate::sandbox::{Event, Program, Streams};

const ACCEPTS: i32 = 42;
const REJECTS: i32 = 43;
/// How many bytes may wait in the judge for a side that does not read. Beyond that, the other must wait.
const MOST_UNSENT: usize = 12 << 20;
/// An interactor that waits in a way that cannot be seen gets the end of its input after this silence.
const UNSEEN_WAIT: Duration = Duration::from_secs(20);

pub struct Relay<'a> {
    /// `None` once it has ended.
    interactor: Option<Program<'a>>,
    tool: &'a BuiltTool,
    limits: &'a Limits,
    occasion: Occasion,
    feedback_folder: PathBuf,
    pub recorder: Recorder<'a>,
    status: Option<i32>,
    /// How many bytes of the interactor's did not fit into the player's pipe, or came after its end.
    unread: usize,
    /// The interactor was ended unheard, since the player kept it at work and read none of its replies.
    pub is_flooded: bool,
}

/// Why the player's part of a game is over.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Halt {
    PlayerEnded,
    TooManyQueries,
    /// Each waits for the other.
    Deadlock,
    Rejected,
    Flood,
}

/// What the interactor made of a game.
pub struct Word {
    pub accepts: bool,
    /// It rejected without having got the end of its input, so this holds whatever the player did.
    pub is_final: bool,
    pub feedback: Feedback,
}

impl<'a> Relay<'a> {
    pub fn new(
        interactor: Program<'a>,
        tool: &'a BuiltTool,
        limits: &'a Limits,
        occasion: Occasion,
        feedback_folder: PathBuf,
        recorder: Recorder<'a>,
    ) -> Relay<'a> {
        Relay {
            interactor: Some(interactor),
            tool,
            limits,
            occasion,
            feedback_folder,
            recorder,
            status: None,
            unread: 0,
            is_flooded: false,
        }
    }

    pub fn until_the_player_halts(&mut self, player: &mut Streams) -> Result<Halt, Failure> {
        let mut are_stalled = false;
        loop {
            self.unread = player.unsent();
            if self.end_a_flood()? {
                return Ok(Halt::Flood);
            }
            let event = match &mut self.interactor {
                Some(interactor) => {
                    let interactor = &mut interactor.streams;
                    interactor.is_held_back = player.unsent() > MOST_UNSENT;
                    player.is_held_back = interactor.unsent() > MOST_UNSENT;
                    let event = Streams::next_event([interactor, player]).cannot("relay a line")?;
                    event.map(|(place, event)| {
                        ([Speaker::Interactor, Speaker::Player][place], event)
                    })
                }
                None => {
                    player.is_held_back = false;
                    Streams::next_event([player])
                        .cannot("read a line")?
                        .map(|(_, event)| (Speaker::Player, event))
                }
            };
            // A side may have printed just before it stalled, so both get one more silence.
            let were_stalled = std::mem::take(&mut are_stalled);
            match event {
                None if were_stalled => return Ok(Halt::Deadlock),
                None => {
                    let interactor_waits =
                        self.interactor.as_mut().is_none_or(|it| it.streams.is_stalled());
                    are_stalled = interactor_waits && player.is_stalled();
                }
                Some((Speaker::Player, Event::Printed)) => {
                    let printed = player.printed();
                    let allowed = self.recorder.hear(Speaker::Player, printed);
                    if let Some(interactor) = &mut self.interactor {
                        interactor.streams.send(&printed[..allowed]);
                    }
                    if allowed < printed.len() {
                        return Ok(Halt::TooManyQueries);
                    }
                }
                Some((Speaker::Player, Event::Closed)) => {}
                Some((Speaker::Player, Event::Ended)) => return Ok(Halt::PlayerEnded),
                Some((Speaker::Interactor, event)) => {
                    self.take_from_the_interactor(event, Some(player))?;
                    if self.status == Some(REJECTS) {
                        return Ok(Halt::Rejected);
                    }
                }
            }
        }
    }

    /// The player is gone. If it `ended_well`, the interactor's word stands either way, so nothing
    /// has to be waited for.
    pub fn conclude(&mut self, ended_well: bool) -> Result<Word, Failure> {
        let mut has_end_of_input = false;
        let mut last_heard = Instant::now();
        let mut may_close = ended_well;
        // It must get the end of its input before its own time is up.
        let unseen_wait = UNSEEN_WAIT.min(self.limits.time / 2);
        while !self.end_a_flood()?
            && let Some(interactor) = &mut self.interactor
        {
            if may_close && !has_end_of_input {
                interactor.leave_alone();
                has_end_of_input = true;
            }
            let streams = &mut interactor.streams;
            streams.is_held_back = false;
            match Streams::next_event([streams]).cannot("wait for the interactor")? {
                Some((_, event)) => {
                    last_heard = Instant::now();
                    self.take_from_the_interactor(event, None)?;
                }
                None => {
                    may_close = streams.unsent() == 0
                        && (streams.is_stalled() || last_heard.elapsed() > unseen_wait)
                }
            }
        }
        let accepts = self.status == Some(ACCEPTS);
        Ok(Word {
            accepts,
            is_final: !accepts && !has_end_of_input && !self.is_flooded,
            feedback: Feedback::read(&self.feedback_folder),
        })
    }

    /// A pipe would hold back a player that prints and never reads, but the judge buffers for it.
    /// The interactor could then spend all its time on that backlog, which is no fault of its own.
    fn end_a_flood(&mut self) -> Result<bool> {
        let most = Limits::REFEREE_TIME.min(self.limits.time.mul_f64(0.8));
        let is_flooded = |interactor: &mut Program| {
            self.unread > 0 && interactor.streams.unsent() > 0 && interactor.clock() > most
        };
        if let Some(interactor) = self.interactor.take_if(is_flooded) {
            interactor.finish()?;
            self.is_flooded = true;
        }
        Ok(self.is_flooded)
    }

    fn take_from_the_interactor(
        &mut self,
        event: Event,
        player: Option<&mut Streams>,
    ) -> Result<(), Failure> {
        if event == Event::Printed
            && let Some(interactor) = &self.interactor
        {
            self.recorder.hear(Speaker::Interactor, interactor.streams.printed());
            match player {
                Some(player) => player.send(interactor.streams.printed()),
                None => self.unread += interactor.streams.printed().len(),
            }
            return Ok(());
        }
        if event == Event::Ended
            && let Some(interactor) = self.interactor.take()
        {
            let status =
                tool::status(self.tool, self.limits, &interactor.finish()?, &[ACCEPTS, REJECTS]);
            self.status = Some(status.map_err(|what| self.fault(&what))?);
        }
        // A player that is rejected is killed unwarned, or its feedback could show a crash at the end of input.
        let is_ending = self.interactor.as_ref().is_some_and(Program::is_ending);
        if let Some(player) = player
            && !is_ending
            && self.status != Some(REJECTS)
        {
            player.close_input();
        }
        Ok(())
    }

    pub fn fault(&self, what: &str) -> Failure {
        let (first_line, rest) = what.split_once('\n').unwrap_or((what, ""));
        let noted = Feedback::read(&self.feedback_folder).judge_message.unwrap_or_default();
        let message = format!("with {}, the interactor {first_line}\n{rest}", self.occasion);
        Failure::Organizer(format!("{}\n{noted}", message.trim_end()).trim_end().into())
    }
}
