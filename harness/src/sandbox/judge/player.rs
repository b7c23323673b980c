//! The judge's side of one game's process.

use std::io::{self, BufReader, ErrorKind, PipeReader, PipeWriter, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::fs::{OFlags, fcntl_setfl};
use rustix::process::{Pid, PidfdFlags, Signal, kill_process, pidfd_open};

use super::launcher::Launcher;
use super::memory_file::Capture;
use super::stall::Housekeeping;
use super::watch::{Breach, Budget};
use super::{census, java};
use crate::common::error::{Cannot, Error, Result};
use crate::sandbox::procfs::Task;
use crate::sandbox::protocol::channel::{self, Message, Received};
use crate::sandbox::protocol::setup::{FOR_BRANCHING, FOR_ONE_GAME};

/// No process can start too many threads in less CPU than this, so most games need no count.
const TOO_QUICK_FOR_THREADS: Duration = Duration::from_micros(300);

/// What a Java machine may take to start, before any of the submission runs.
const JVM_START: Duration = Duration::from_secs(20);

pub struct Player<'a> {
    pub(super) launcher: &'a Launcher,
    pub(super) pid: Pid,
    pub(super) moves: BufReader<PipeReader>,
    /// A program has its streams in place of this.
    replies: Option<PipeWriter>,
    pub(super) output: Capture,
    pub(super) ready: bool,
    pub(super) died: bool,
}

/// How a player ended, if that was not the judge's doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Death {
    Exit(i32),
    Signal(i32),
}

pub struct Aftermath {
    pub breach: Option<Breach>,
    pub death: Option<Death>,
    pub cpu: Duration,
    pub clock: Duration,
    pub peak_memory: u64,
    pub output_size: u64,
    pub output: String,
    /// What a program's runtime said of its failure.
    pub last_frame: Option<Message>,
}

impl<'a> Player<'a> {
    /// Takes the launcher mutably, since it serves one player at a time.
    pub fn start(launcher: &'a mut Launcher, budget: Budget) -> Result<Player<'a>> {
        let (their_replies, replies) = io::pipe().cannot("open a channel")?;
        fcntl_setfl(&replies, OFlags::NONBLOCK).cannot("open a channel")?;
        let player = Player::fork(launcher, FOR_ONE_GAME, their_replies.into(), None)?;
        launcher.watch.begin(player.pid, budget);
        Ok(Player { replies: Some(replies), ..player })
    }

    pub(super) fn start_program(
        launcher: &'a Launcher,
        budget: Budget,
        [stdin, stdout]: [OwnedFd; 2],
    ) -> Result<Player<'a>> {
        let mut player = Player::fork(launcher, FOR_ONE_GAME, stdin, Some(stdout))?;
        if launcher.housekeeping == Housekeeping::Java {
            player.await_jvm(budget)?;
        } else {
            launcher.watch.begin(player.pid, budget);
        }
        Ok(player)
    }

    /// Its watch has not begun.
    pub(super) fn start_branching(launcher: &'a Launcher, socket: OwnedFd) -> Result<Player<'a>> {
        Player::fork(launcher, FOR_BRANCHING, socket, None)
    }

    fn fork(
        launcher: &'a Launcher,
        request: u8,
        replies: OwnedFd,
        stdout: Option<OwnedFd>,
    ) -> Result<Player<'a>> {
        launcher.cancel.check()?;
        let (moves, their_moves) = io::pipe().cannot("open a channel")?;
        let output = Capture::new().cannot("open a channel")?;
        let forked = launcher.fork(
            request,
            their_moves.as_fd(),
            replies.as_fd(),
            output.0.as_fd(),
            stdout.as_ref().map(AsFd::as_fd),
        );
        drop((their_moves, replies, stdout));
        let mut moves = BufReader::new(moves);
        let pid = forked.and_then(|()| match channel::receive(&mut moves)? {
            Received::Message(Message::Confined(pid @ 1..)) => Ok(Pid::from_raw(pid)),
            _ => Ok(None),
        });
        let pid = pid
            .and_then(|pid| pid.ok_or_else(|| io::Error::other("no player started")))
            .map_err(|cause| launcher.failure(cause))?;
        Ok(Player { launcher, pid, moves, replies: None, output, ready: false, died: false })
    }

    /// The machine's own start, memory and threads are not the player's.
    fn await_jvm(&mut self, budget: Budget) -> Result<()> {
        let watch = &self.launcher.watch;
        let budget = Budget {
            memory: budget.memory + java::SPARE_MEMORY,
            spare_threads: java::SPARE_THREADS,
            ..budget
        };
        watch.begin(self.pid, Budget { cpu: JVM_START, clock: JVM_START, ..budget });
        let received = watch.waiting(|| channel::receive(&mut self.moves)).cannot("start Java")?;
        let Received::Message(Message::Ready(start_up)) = received else {
            self.launcher.cancel.check()?;
            let (_, said) = self.output.read().cannot("start Java")?;
            return Err(Error::Judge(format!(
                "the Java virtual machine did not start: {}",
                said.trim()
            )));
        };
        self.ready = true;
        watch.begin_after(self.pid, budget, start_up);
        Ok(())
    }

    /// Waits for the next frame. A player that the watch has killed is `Closed`.
    pub fn receive(&mut self) -> Result<Received> {
        let watch = &self.launcher.watch;
        let received = watch.waiting(|| channel::receive(&mut self.moves)).cannot("read a move")?;
        match received {
            Received::Message(Message::Ready(start_up)) if !self.ready => {
                self.ready = true;
                watch.set_start_up(start_up);
                return self.receive();
            }
            Received::Closed => self.died = self.await_death().cannot("wait for the player")?,
            _ => {}
        }
        Ok(received)
    }

    /// False if the player has left a whole pipe of replies unread.
    pub fn reply(&mut self, reply: i32) -> bool {
        self.send(&reply.to_le_bytes())
    }

    /// Sends a referee a turn. What it printed in earlier games is dropped.
    pub fn hand_over(&mut self, secret: i64, guess: i64, earlier: usize) -> bool {
        if earlier == 0 && self.ready {
            let _ = self.output.0.set_len(0);
        }
        self.send_numbers(&[secret, guess, earlier as i64])
    }

    pub fn send_numbers(&mut self, numbers: &[i64]) -> bool {
        self.send(&numbers.iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<_>>())
    }

    fn send(&mut self, bytes: &[u8]) -> bool {
        // Any other failure means that the player is gone, which the next `receive` will find.
        let Some(replies) = &mut self.replies else { return true };
        !replies.write(bytes).is_err_and(|error| error.kind() == ErrorKind::WouldBlock)
    }

    /// A program's frames wait in their pipe until its game is over. Returns the first that tells of a failure.
    fn frames_of_a_program(&mut self) -> io::Result<Option<Message>> {
        fcntl_setfl(self.moves.get_ref(), OFlags::NONBLOCK)?;
        loop {
            match channel::receive(&mut self.moves) {
                Ok(Received::Message(Message::Ready(start_up))) if !self.ready => {
                    self.ready = true;
                    self.launcher.watch.set_start_up(start_up);
                }
                Ok(Received::Message(message)) => return Ok(Some(message)),
                _ => return Ok(None),
            }
        }
    }

    /// How long it has computed, or kept the judge waiting, so far.
    pub fn clock(&self) -> Duration {
        self.launcher.watch.clock()
    }

    /// Measures the player, kills it and collects what it left.
    pub fn finish(mut self) -> Result<Aftermath> {
        let last_frame = match self.replies {
            Some(_) => None,
            None => self.frames_of_a_program().cannot("read a program's last words")?,
        };
        Ok(Aftermath { last_frame, ..self.collect(true)? })
    }

    pub(super) fn collect(&self, may_have_threads: bool) -> Result<Aftermath> {
        let mut meter = self.launcher.watch.end().expect("the watch began with this player");
        let with_start_up = meter.read_cpu();
        let worth_counting =
            meter.cpu > TOO_QUICK_FOR_THREADS || with_start_up > 3 * TOO_QUICK_FOR_THREADS;
        let (cpu, clock) = meter.bill();
        let too_many_threads = may_have_threads
            && worth_counting
            && census::leaves_too_many(self.pid, meter.budget.memory, meter.budget.spare_threads);
        let _ = kill_process(self.pid, Signal::KILL);
        let exit = self.launcher.reap(self.pid).map_err(|cause| self.launcher.failure(cause))?;
        self.launcher.cancel.check()?;
        let peak_memory = exit.usage.ru_maxrss as u64 * 1024;
        meter.assess(peak_memory, too_many_threads);
        // The limit on output may have ended it in the very moment of our own kill.
        let died = self.died || libc::WTERMSIG(exit.status) == libc::SIGXFSZ;
        let death = if !died || meter.breach.is_some() {
            None
        } else if libc::WIFEXITED(exit.status) {
            Some(Death::Exit(libc::WEXITSTATUS(exit.status)))
        } else {
            Some(Death::Signal(libc::WTERMSIG(exit.status)))
        };
        if death == Some(Death::Signal(libc::SIGKILL)) {
            return Err(Error::Judge(
                "a player was killed from outside, most likely because the machine ran out of \
                 memory; use fewer --jobs or a lower memory limit"
                    .into(),
            ));
        }
        let (output_size, output) = self.output.read().cannot("read the player's output")?;
        Ok(Aftermath {
            breach: meter.breach,
            death,
            cpu,
            clock,
            peak_memory,
            output_size,
            output,
            last_frame: None,
        })
    }

    /// The channel has closed. Says whether that is because the process is ending, and lets it.
    fn await_death(&self) -> io::Result<bool> {
        if Task::of(self.pid).is_some_and(|task| !task.exiting) {
            return Ok(false);
        }
        let process = pidfd_open(self.pid, PidfdFlags::empty())?;
        let ended = || poll(&mut [PollFd::new(&process, PollFlags::IN)], None);
        self.launcher.watch.waiting(|| rustix::io::retry_on_intr(ended))?;
        Ok(true)
    }
}
