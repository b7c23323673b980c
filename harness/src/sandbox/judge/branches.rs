//! The judge's side of a player that is forked at its queries.
//!
//! Its processes form a line, each a fork of the one before it. Only the youngest plays. The others
//! are held at the gate, in the query at which they forked. Any error here means that the
//! submission must go game by game, under a new launcher.

use std::io::{self, BufRead};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::fs::{OFlags, fcntl_setfl};
use rustix::process::{Pid, PidfdFlags, Signal, kill_process_group, pidfd_open, pidfd_send_signal};
use rustix::process::{Resource, Rlimit, getrlimit, prlimit};

use super::gate::{Gate, Held, Wish};
use super::launcher::Launcher;
use super::player::{Aftermath, Player};
use super::watch::{Budget, Meter};
use crate::sandbox::procfs::{self, Task};
use crate::sandbox::protocol::channel::{self, Message, Received};

/// The waiting processes together may hold this many times the memory limit.
const WAITING_MEMORY: u64 = 2;
/// In less CPU than this a process fills too few pages to be worth weighing.
const TOO_QUICK_TO_GROW: Duration = Duration::from_millis(1);

pub struct Branches<'a> {
    /// The channel and the output, which all the processes share.
    player: Player<'a>,
    gate: Gate,
    line: Vec<Process>,
    has_forked: bool,
    /// What the youngest has done since the last fork.
    started_threads: bool,
    is_unforkable: bool,
}

struct Process {
    pid: Pid,
    /// It becomes readable when the process ends, which the shared channel does not show.
    handle: OwnedFd,
    query: Option<Held>,
    /// While it waits: its account, and the size of the output that is its own.
    paused: Option<(Meter, u64)>,
    /// The memory that it does not share with its parent, and its CPU when that was measured.
    weight: (u64, Duration),
}

/// What the youngest process does next.
pub enum Move {
    Guess(i64),
    /// It has sent its last frame, or is `Closed` by its death.
    Last(Received),
    /// It reads a file whose offset it shares with others, so only a fresh start can show its games.
    SharedRead,
}

enum Event {
    Frame,
    Death,
    Call(Held),
}

fn unexpected<T>(what: &str) -> io::Result<T> {
    Err(io::Error::other(format!("the player {what}")))
}

/// Linux passes no descriptor while the user's programs together have more in flight than the
/// sender may open, and a player may open few. So its limit is lifted until it has passed the gate's
/// listener. The gate then holds it, before any of the submission runs.
fn start_at_a_gate(launcher: &Launcher) -> io::Result<(Player<'_>, Gate)> {
    let most = getrlimit(Resource::Nofile).maximum;
    let lifted = Rlimit { current: most, maximum: most };
    let usual = prlimit(Some(launcher.pid()), Resource::Nofile, lifted)?;
    let (socket, theirs) = UnixStream::pair()?;
    let player = Player::start_branching(launcher, theirs.into()).map_err(io::Error::other)?;
    let gate = Gate::take_over(&socket)?;
    for process in [launcher.pid(), player.pid] {
        prlimit(Some(process), Resource::Nofile, usual)?;
    }
    Ok((player, gate))
}

impl Process {
    fn new(pid: Pid, query: Option<Held>) -> io::Result<Process> {
        let handle = pidfd_open(pid, PidfdFlags::empty())?;
        Ok(Process { pid, handle, query, paused: None, weight: Default::default() })
    }
}

impl<'a> Branches<'a> {
    /// `budget` holds for each game, with all that it shares.
    pub fn start(launcher: &'a mut Launcher, budget: Budget) -> io::Result<Branches<'a>> {
        launcher.set_tripwire()?;
        let (player, gate) = start_at_a_gate(launcher)?;
        fcntl_setfl(player.moves.get_ref(), OFlags::NONBLOCK)?;
        let line = vec![Process::new(player.pid, None)?];
        player.launcher.watch.begin(player.pid, budget);
        Ok(Branches {
            player,
            gate,
            line,
            has_forked: false,
            started_threads: false,
            is_unforkable: false,
        })
    }

    /// If so, the youngest has paid for forks that its games would not have made.
    pub fn has_forked(&self) -> bool {
        self.has_forked
    }

    pub fn next_move(&mut self) -> io::Result<Move> {
        loop {
            let call = match self.next_event()? {
                Event::Call(call) => call,
                Event::Death => {
                    self.player.died = true;
                    return Ok(Move::Last(Received::Closed));
                }
                Event::Frame => match channel::receive(&mut self.player.moves)? {
                    Received::Message(Message::Ready(start_up)) if !self.player.ready => {
                        self.player.ready = true;
                        self.player.launcher.watch.set_start_up(start_up);
                        continue;
                    }
                    Received::Message(Message::Guess(_)) => {
                        return unexpected("passed the gate by");
                    }
                    last => return Ok(Move::Last(last)),
                },
            };
            let pid = self.youngest().pid;
            match call.wish {
                Wish::Query(guess) if call.thread == Some(pid) => {
                    self.youngest().query = Some(call);
                    return Ok(Move::Guess(guess));
                }
                Wish::Process => {
                    self.gate.refuse(call);
                    continue;
                }
                Wish::Read if self.has_forked => return Ok(Move::SharedRead),
                Wish::Read | Wish::Harmless => {}
                Wish::Thread => self.started_threads = true,
                Wish::Signal(target) if target == pid.as_raw_pid() => self.is_unforkable = true,
                Wish::Unforkable => self.is_unforkable = true,
                Wish::Query(_) | Wish::Signal(_) | Wish::Unexpected => {
                    return unexpected("made a call that branching cannot answer");
                }
            }
            self.gate.allow(call);
        }
    }

    pub fn reply(&mut self, reply: i32) {
        if let Some(query) = self.youngest().query.take() {
            self.gate.reply(query, reply);
        }
    }

    /// Forks the youngest at its query. The new process is then held in the same query. False if
    /// it has passed a limit instead, which `finish` tells.
    pub fn fork(&mut self) -> io::Result<bool> {
        let (launcher, pid) = (self.player.launcher, self.youngest().pid);
        let has_company = || Task::threads_of(pid).iter().filter(|it| !it.exiting).count() != 1;
        if self.is_unforkable || self.started_threads && has_company() {
            return unexpected("has a thread, a timer or a pipe, which a fork would not copy");
        }
        self.started_threads = false;
        if !launcher.watch.allow_fork(launcher.pid()) {
            return Ok(false);
        }
        self.has_forked = true;
        let Some(query) = self.youngest().query.take() else { return unexpected("has no query") };
        let wish = query.wish;
        self.gate.allow(query);

        // Neither gets a reply until both are held again, so neither can think for the other.
        let mut calls = Vec::new();
        while calls.len() < 2 {
            match self.next_event()? {
                Event::Call(call) if call.wish == wish => calls.push(call),
                _ => return unexpected("did not come back to its query"),
            }
        }
        calls.sort_by_key(|call| call.thread == Some(pid));
        let (parents_query, query) = (calls.pop(), calls.pop());
        let child = query.as_ref().and_then(|query| query.thread).expect("both have called");
        let Some(meter) = launcher.watch.hand_over_to(child) else {
            return unexpected("passed a limit as it forked");
        };
        let (cpu, memory) = (meter.own_cpu(), meter.budget.memory);
        let output_size = self.player.output.size()?;
        let parent = self.youngest();
        (parent.query, parent.paused) = (parents_query, Some((meter, output_size)));
        if cpu > parent.weight.1 + TOO_QUICK_TO_GROW {
            parent.weight = (procfs::own_memory(pid)?, cpu);
        }
        let held: u64 = self.line.iter().map(|process| process.weight.0).sum();
        self.line.push(Process::new(child, query)?);
        if held > WAITING_MEMORY * memory {
            return unexpected("keeps too much memory in its waiting processes");
        }
        Ok(true)
    }

    /// Measures the youngest and kills it, and its parent is then the youngest again. The CPU and
    /// the clock are its own alone, while the output is that of its whole game.
    pub fn finish(&mut self) -> io::Result<Aftermath> {
        self.player.pid = self.youngest().pid;
        self.line.pop();
        let aftermath = self.player.collect(self.started_threads).map_err(io::Error::other)?;
        (self.player.died, self.started_threads, self.is_unforkable) = (false, false, false);
        let Some((meter, output_size)) = self.line.last_mut().and_then(|it| it.paused.take())
        else {
            return Ok(aftermath);
        };
        // Nothing that it left may pass for its parent's.
        while let Ok(left @ 1..) = self.player.moves.fill_buf().map(<[u8]>::len) {
            self.player.moves.consume(left);
        }
        if aftermath.output_size > output_size {
            self.player.output.0.set_len(output_size)?;
        }
        self.player.launcher.watch.resume(meter);
        Ok(aftermath)
    }

    fn youngest(&mut self) -> &mut Process {
        self.line.last_mut().expect("a process is left")
    }

    /// A frame goes first, since whoever sent it did so before any call or death.
    fn next_event(&mut self) -> io::Result<Event> {
        if !self.player.moves.buffer().is_empty() {
            return Ok(Event::Frame);
        }
        let youngest = &self.line[self.line.len() - 1];
        let mut ends = [
            PollFd::new(&youngest.handle, PollFlags::IN),
            PollFd::new(self.player.moves.get_ref(), PollFlags::IN),
            PollFd::new(&self.gate.0, PollFlags::IN),
        ];
        let mut watched = ends.len();
        loop {
            let wait = || rustix::io::retry_on_intr(|| poll(&mut ends[..watched], None));
            self.player.launcher.watch.waiting(wait)?;
            let [has_died, has_frame, has_call] =
                ends.each_ref().map(|end| end.revents().contains(PollFlags::IN));
            if has_frame {
                return Ok(Event::Frame);
            } else if has_died {
                return Ok(Event::Death);
            } else if !has_call {
                // The channel and the gate hang up while their last process is still dying.
                watched = 1;
            } else if let Some(call) = self.gate.hear() {
                return Ok(Event::Call(call));
            }
        }
    }
}

impl Drop for Branches<'_> {
    /// The gate closes only after this, since that would let them all run.
    fn drop(&mut self) {
        let launcher = self.player.launcher;
        launcher.watch.end();
        let is_cut_short = !self.line.is_empty();
        while let Some(process) = self.line.pop() {
            let _ = pidfd_send_signal(&process.handle, Signal::KILL);
            let _ = launcher.reap(process.pid);
        }
        if is_cut_short {
            // A fork that never came back to its query is in no list, but it is in this group.
            let _ = kill_process_group(launcher.pid(), Signal::KILL);
        }
    }
}
