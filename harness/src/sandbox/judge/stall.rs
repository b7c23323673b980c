//! Tells whether a program can only go on once the judge writes to it, or reads from it.

use std::time::Duration;

use rustix::process::Pid;

use crate::sandbox::procfs::{self, Call};

/// How the names of a Java machine's own threads begin. They wake now and then, and never print.
const JVM_THREADS: [&str; 10] = [
    "VM ",
    "C1 Compiler",
    "C2 Compiler",
    "Common-Cleaner",
    "Monitor Deflat",
    "Sweeper",
    "Service Thread",
    "Notification Th",
    "Finalizer",
    "Signal Dispatch",
];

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
    /// Its CPU time at the last look, if it was waiting then.
    waited_at: Option<Duration>,
}

impl Stall {
    pub fn new(pid: Pid, housekeeping: Housekeeping) -> Stall {
        Stall { pid, housekeeping, waited_at: None }
    }

    /// Its threads are seen one after another, so only two looks with no CPU used between them prove it.
    pub fn is_certain(&mut self) -> bool {
        let before = self.waited_at.take();
        if waits_on_streams(self.pid, self.housekeeping) {
            self.waited_at = match self.housekeeping {
                Housekeeping::Judge => Some(Duration::ZERO),
                _ => procfs::cpu_time(self.pid),
            };
        }
        before.is_some() && before == self.waited_at
    }
}

/// One thread waits for stdin or stdout, and no other can wake by itself. Where the kernel does not
/// say, this is false, and the idle limit ends the wait.
pub fn waits_on_streams(pid: Pid, housekeeping: Housekeeping) -> bool {
    let mut waits = false;
    for (id, name, call) in procfs::calls_of(pid) {
        let is_housekeeper = match housekeeping {
            Housekeeping::None => false,
            Housekeeping::Judge => id == pid.as_raw_pid(),
            // Go's timers wait in epoll. Only its monitor waits on a futex with a timeout.
            Housekeeping::Go => call == Call::TimedFutex,
            Housekeeping::Java => JVM_THREADS.iter().any(|start| name.starts_with(start)),
        };
        match call {
            Call::Stream => waits = true,
            Call::Endless => {}
            _ if is_housekeeper => {}
            Call::TimedFutex | Call::Other => return false,
        }
    }
    waits
}
