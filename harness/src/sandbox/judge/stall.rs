//! Tells whether a program can only go on once the judge writes to it, or reads from it.

use rustix::process::Pid;

use crate::sandbox::procfs::{self, Call};
use crate::sandbox::protocol::setup::JVM_MARK;

/// Whose threads may keep time in a program, beside its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Housekeeping {
    None,
    Go,
    Java,
    /// The program is being debugged in this very process, beside the thread that looks.
    Judge,
}

/// Looks at one program again and again, while nothing is heard from it.
pub struct Stall {
    pid: Pid,
    housekeeping: Housekeeping,
    /// An interactor has no input but its player. A player may also wait for a debugger's terminal.
    pub is_interactor: bool,
    /// How often its threads had gone to sleep by the last look, if it was waiting then.
    waited_at: Option<u64>,
}

impl Stall {
    pub fn new(pid: Pid, housekeeping: Housekeeping) -> Stall {
        Stall { pid, housekeeping, is_interactor: false, waited_at: None }
    }

    /// Its threads are seen one after another, so only two looks between which none has run prove it.
    pub fn is_certain(&mut self) -> bool {
        let before = self.waited_at.take();
        if let Some(threads) = waiting_threads(self.pid, self.housekeeping, self.is_interactor) {
            self.waited_at = threads.into_iter().map(procfs::sleeps_of).sum();
        }
        before.is_some() && before == self.waited_at
    }
}

pub fn waits_for_its_player(interactor: Pid) -> bool {
    waiting_threads(interactor, Housekeeping::None, true).is_some()
}

/// Its own threads, if one waits for stdin or stdout and no other can wake by itself. Where the
/// kernel does not say, this is `None`, and the idle limit ends the wait.
fn waiting_threads(pid: Pid, housekeeping: Housekeeping, is_interactor: bool) -> Option<Vec<i32>> {
    let (mut threads, mut waits) = (Vec::new(), false);
    for (id, call) in procfs::calls_of(pid) {
        let is_housekeeper = match housekeeping {
            Housekeeping::None => false,
            Housekeeping::Judge => id == pid.as_raw_pid(),
            // Go's timers wait in epoll. Only its monitor waits on a futex with a timeout.
            Housekeeping::Go => call == Call::TimedFutex,
            Housekeeping::Java => {
                ![Call::Other, Call::Descriptors].contains(&call) && procfs::blocks(id, JVM_MARK)
            }
        };
        match call {
            Call::Stream => waits = true,
            Call::Descriptors if is_interactor => waits = true,
            _ if is_housekeeper => continue,
            Call::Endless => {}
            Call::Descriptors | Call::TimedFutex | Call::Other => return None,
        }
        threads.push(id);
    }
    waits.then_some(threads)
}
