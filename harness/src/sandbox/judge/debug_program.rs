//! The user's own program, with no confinement and no limits. Its stderr is the user's terminal.
//!
//! C, C++ and Rust run on a thread of this process, where gdb, valgrind and the sanitizers see them.
//! They borrow this process's stdin and stdout for the game. Other languages get a process.

use std::ffi::{c_int, c_void};
use std::io::{self, BufReader, PipeReader};
use std::os::fd::{AsFd, OwnedFd};
use std::path::Path;
use std::process::Child;
use std::ptr;
use std::sync::{Mutex, OnceLock};

use rustix::fs::{OFlags, fcntl_setfl};
use rustix::process::{Pid, getpid};
use rustix::stdio::{dup2_stdin, dup2_stdout};

use super::debuggee::{DebugChannel, end_child, start_child, start_thread};
use super::launcher::{Runnable, Runtime};
use super::player::Death;
use super::stall::Housekeeping;
use super::streams::Streams;
use crate::common::error::{Cannot, Result};
use crate::common::sync::lock;
use crate::rules::Limits;
use crate::sandbox::player::output;
use crate::sandbox::protocol::channel::{self, Message, Received};
use crate::sandbox::protocol::setup::{DEBUG_VARIABLE, REPLIES};

/// What a program on a thread of this process has passed to `exit`.
static EXIT_STATUS: OnceLock<c_int> = OnceLock::new();

static STAGE: Mutex<Stage> = Mutex::new(Stage::NoProgram);

/// How far a program on a thread of this process has come. It may run on after its game.
#[derive(PartialEq, Eq)]
enum Stage {
    NoProgram,
    Playing,
    GameOver,
}

pub struct DebugProgram {
    pub streams: Streams,
    frames: BufReader<PipeReader>,
    place: Place,
}

enum Place {
    /// It holds this process's own stdout meanwhile.
    Thread(OwnedFd),
    Process(Child),
}

impl DebugProgram {
    pub fn start(
        channel: DebugChannel,
        runnable: &Runnable,
        file: &Path,
        limits: &Limits,
    ) -> Result<DebugProgram> {
        let start = || {
            let (mut streams, [stdin, stdout]) = Streams::open()?;
            let housekeeping = runnable.housekeeping();
            let place = if matches!(runnable.runtime, Runtime::Native)
                && housekeeping == Housekeeping::None
            {
                let own_stdout = io::stdout().as_fd().try_clone_to_owned()?;
                dup2_stdin(stdin)?;
                dup2_stdout(stdout)?;
                catch_exit();
                *lock(&STAGE) = Stage::Playing;
                start_thread(&runnable.setup, file, limits.memory)?;
                streams.belong_to(getpid(), Housekeeping::Judge, None);
                Place::Thread(own_stdout)
            } else {
                // Python's debugger reads its commands here, since stdin is the game's.
                // SAFETY: a program has no use for the replies' descriptor.
                unsafe { libc::dup2(libc::STDIN_FILENO, REPLIES) };
                let mut command = runnable.launcher(limits, &[], false);
                let child =
                    start_child(command.env(DEBUG_VARIABLE, file).stdin(stdin).stdout(stdout))?;
                streams.belong_to(Pid::from_child(&child), housekeeping, None);
                Place::Process(child)
            };
            io::Result::Ok(DebugProgram { streams, frames: BufReader::new(channel.0), place })
        };
        start().cannot("start the player")
    }

    /// Its stdout has closed. Returns how it ended, and what its runtime said of that.
    pub fn await_exit(&mut self) -> (Option<Death>, Option<Message>) {
        let death = match &mut self.place {
            Place::Thread(_) => Some(Death::Exit(EXIT_STATUS.get().copied().unwrap_or(0))),
            Place::Process(child) => child.wait().ok().and_then(|_| end_child(child)),
        };
        let _ = fcntl_setfl(self.frames.get_ref(), OFlags::NONBLOCK);
        loop {
            match channel::receive(&mut self.frames) {
                Ok(Received::Message(Message::Ready(_))) => {}
                Ok(Received::Message(message)) => return (death, Some(message)),
                _ => return (death, None),
            }
        }
    }
}

impl Drop for DebugProgram {
    fn drop(&mut self) {
        match &mut self.place {
            Place::Thread(own_stdout) => {
                *lock(&STAGE) = Stage::GameOver;
                output::silence_stdout();
                let _ = dup2_stdout(own_stdout);
            }
            Place::Process(child) => {
                end_child(child);
            }
        }
    }
}

/// Makes the program's `exit` end its game, and not this process.
fn catch_exit() {
    unsafe extern "C" {
        fn on_exit(handler: extern "C" fn(c_int, *mut c_void), argument: *mut c_void) -> c_int;
    }
    extern "C" fn park(status: c_int, _: *mut c_void) {
        if rustix::thread::gettid() == getpid() {
            return;
        }
        output::flush_all();
        EXIT_STATUS.get_or_init(|| status);
        let stage = lock(&STAGE);
        // After the game, stdout is the judge's own again.
        if *stage == Stage::Playing {
            // SAFETY: closing stdout tells the judge, which then puts its own back.
            unsafe { libc::close(libc::STDOUT_FILENO) };
        }
        drop(stage);
        loop {
            std::thread::park();
        }
    }
    // SAFETY: the handler lives as long as the process, and needs no argument.
    unsafe { on_exit(park, ptr::null_mut()) };
}

/// The C library lets only one thread be inside `exit`. If a program's may be there, this ends the
/// process without it.
pub fn exit_past_a_debugged_program(status: u8) {
    if *lock(&STAGE) != Stage::NoProgram {
        // SAFETY: takes no pointers, and all that the judge printed is flushed.
        unsafe { libc::_exit(status.into()) }
    }
}
