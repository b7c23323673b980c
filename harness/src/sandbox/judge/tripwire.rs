//! Has the kernel kill a process group when the judge ends, even by `kill -9`.
//!
//! A player's own forks do not inherit the signal that their parent gets when its launcher dies, and
//! cannot be trusted to ask for it. But when one end of a pipe closes, the kernel signals the owner
//! of the other. The judge holds both ends, and makes the group their owner.

use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::AsRawFd;

use rustix::process::Pid;

const F_SETSIG: libc::c_int = 10;

/// Dropping it kills the group too.
pub struct Tripwire {
    _ends: (PipeReader, PipeWriter),
}

impl Tripwire {
    pub fn new(group: Pid) -> io::Result<Tripwire> {
        let ends = io::pipe()?;
        let settings = [
            (libc::F_SETOWN, -group.as_raw_pid()),
            (F_SETSIG, libc::SIGKILL),
            (libc::F_SETFL, libc::O_ASYNC),
        ];
        for end in [ends.0.as_raw_fd(), ends.1.as_raw_fd()] {
            for (command, value) in settings {
                // SAFETY: each of these commands takes a plain number.
                if unsafe { libc::fcntl(end, command, value) } < 0 {
                    return Err(io::Error::last_os_error());
                }
            }
        }
        Ok(Tripwire { _ends: ends })
    }
}
