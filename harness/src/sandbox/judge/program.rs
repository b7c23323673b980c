//! The judge's side of a program that talks in lines: a player, or a tool of the organizer's.

use super::launcher::Launcher;
use super::player::{Aftermath, Player};
use super::streams::Streams;
use super::watch::{Budget, Excuse};
use crate::common::error::{Cannot, Result};
use crate::sandbox::procfs::Task;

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
        self.player.launcher.watch.excuse(Excuse::WhileAtWork(other.player.pid));
    }

    /// From now on its waits for input are not its own time.
    pub fn excuse_waiting(&self) {
        self.player.launcher.watch.excuse(Excuse::WhileItWaits);
    }

    pub fn is_ending(&self) -> bool {
        Task::of(self.player.pid).is_some_and(|task| task.exiting && task.threads == 1)
    }

    /// Measures it, and kills it unless it has ended.
    pub fn finish(mut self) -> Result<Aftermath> {
        self.player.died = self.streams.has_ended();
        // The streams stay open until it is dead, or it could see them close and fail for that.
        self.player.finish()
    }
}
