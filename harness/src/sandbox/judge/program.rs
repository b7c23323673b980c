//! The judge's side of a program that talks in lines: a player, or a tool of the organizer's.

use std::time::Duration;

use super::launcher::Launcher;
use super::player::{Aftermath, Death, Player};
use super::streams::Streams;
use super::watch::{Budget, Excuse};
use crate::common::error::{Cannot, Result};
use crate::sandbox::procfs::{self, Task};

/// How much CPU a program gets after its last line.
const LAST_BREATH: Duration = Duration::from_millis(5);
/// And how much, once it is past its limit on output, so that its next write can end it.
const LAST_GASP: Duration = Duration::from_millis(200);
const BETWEEN_LOOKS: Duration = Duration::from_millis(1);

pub struct Program<'a> {
    player: Player<'a>,
    pub streams: Streams,
}

impl<'a> Program<'a> {
    /// Takes the launcher mutably, since it serves one program at a time.
    pub fn start(launcher: &'a mut Launcher, budget: Budget) -> Result<Program<'a>> {
        let launcher = &*launcher;
        let (mut streams, their_ends) = Streams::open().cannot("open a channel")?;
        let player = Player::start_program(launcher, budget, their_ends)?;
        streams.belong_to(player.pid, launcher.housekeeping, Some(launcher.watch.turns()));
        Ok(Program { player, streams })
    }

    /// From now on its sleep is not its own while `other` is busy or asleep.
    pub fn wait_for(&self, other: &Program) {
        self.player.launcher.watch.excuse(Some(Excuse::WhileAtWork(other.player.pid)));
    }

    /// From now on its waits for input are not its own time.
    pub fn make_interactor(&mut self) {
        self.player.launcher.watch.excuse(Some(Excuse::WhileItWaits));
        if let Some(stall) = &mut self.streams.stall {
            stall.is_interactor = true;
        }
    }

    /// Gives an interactor the end of its input. Whatever it waits for after that is no player.
    pub fn leave_alone(&mut self) {
        self.streams.close_input();
        self.player.launcher.watch.excuse(None);
    }

    /// How long it has computed, or slept by its own choice.
    pub fn clock(&self) -> Duration {
        self.player.clock()
    }

    pub fn is_ending(&self) -> bool {
        Task::of(self.player.pid).is_some_and(|task| task.exiting && task.threads == 1)
    }

    /// As `finish`, where a line of its own has ended the game. Unlike a function it runs on after
    /// that, so it first comes to rest, or the scheduler would choose what else it has printed.
    pub fn finish_after_its_last_line(mut self, most_output: u64) -> Result<Aftermath> {
        let pid = self.player.pid;
        let cpu = || procfs::cpu_time(pid).unwrap_or_default();
        let (at_its_last_line, mut since) = (cpu(), Duration::ZERO);
        while !self.streams.ends_within(BETWEEN_LOOKS).cannot("wait for the player")? {
            since = cpu().saturating_sub(at_its_last_line);
            let is_past =
                self.player.output.size().cannot("read the player's output")? > most_output;
            let most = if is_past { LAST_GASP } else { LAST_BREATH };
            if since > most || !Task::threads_of(pid).iter().any(|thread| thread.busy) {
                break;
            }
        }
        let mut aftermath = self.finish()?;
        aftermath.cpu = aftermath.cpu.saturating_sub(since);
        aftermath.clock = aftermath.clock.saturating_sub(since);
        // It lived to print that line, so it passed the limit only afterwards.
        if aftermath.death == Some(Death::Signal(libc::SIGXFSZ)) {
            aftermath.output_size = aftermath.output_size.min(most_output);
        }
        Ok(aftermath)
    }

    /// Measures it, and kills it unless it has ended.
    pub fn finish(mut self) -> Result<Aftermath> {
        self.player.died = self.streams.has_ended();
        // The streams stay open until it is dead, or it could see them close and fail for that.
        self.player.finish()
    }
}
