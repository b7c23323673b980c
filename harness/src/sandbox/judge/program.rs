//! The judge's side of a player that talks in lines.

use rustix::event::{PollFd, PollFlags, poll};
use rustix::process::{PidfdFlags, pidfd_open};

use super::launcher::Launcher;
use super::player::{Aftermath, Player};
use super::stall::Stall;
use super::streams::{Heard, PATIENCE, Streams};
use super::watch::Budget;
use crate::common::error::{Cannot, Result};

pub struct Program<'a> {
    player: Player<'a>,
    pub streams: Streams,
}

impl<'a> Program<'a> {
    /// Takes the launcher mutably, since it serves one player at a time.
    pub fn start(launcher: &'a mut Launcher, budget: Budget) -> Result<Program<'a>> {
        let (streams, their_ends) = Streams::open().cannot("open a channel")?;
        Ok(Program { player: Player::start_program(launcher, budget, their_ends)?, streams })
    }

    /// Waits until it prints. A program that the watch has killed is `Closed`.
    pub fn hear(&mut self) -> Result<Heard<'_>> {
        let mut stall = self.stall();
        let streams = &mut self.streams;
        self.player.launcher.watch.waiting(|| streams.hear(&mut stall)).cannot("read a line")
    }

    /// Its stdout has closed. Lets it end, and returns false if it waits for input instead.
    pub fn await_exit(&mut self) -> Result<bool> {
        let process =
            pidfd_open(self.player.pid, PidfdFlags::empty()).cannot("wait for the player")?;
        let mut stall = self.stall();
        let wait = || loop {
            let mut ended = [PollFd::new(&process, PollFlags::IN)];
            if rustix::io::retry_on_intr(|| poll(&mut ended, Some(&PATIENCE)))? > 0 {
                return rustix::io::Result::Ok(true);
            } else if stall.is_certain() {
                return Ok(false);
            }
        };
        self.player.died =
            self.player.launcher.watch.waiting(wait).cannot("wait for the player")?;
        Ok(self.player.died)
    }

    pub fn finish(self) -> Result<Aftermath> {
        // The streams stay open until it is dead, or it could see them close and fail for that.
        self.player.finish()
    }

    fn stall(&self) -> Stall {
        Stall::new(self.player.pid, self.player.launcher.housekeeping)
    }
}
