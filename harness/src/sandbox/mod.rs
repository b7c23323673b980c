//! Every process, descriptor and `unsafe` block. Nothing here knows of secrets or points.
//!
//! ```text
//!   judge ---- starts, confined ----> launcher ---- forks, once a game ----> player
//!   |  ^                               |    ^                                 |  ^
//!   |  '-------- exit status ----------'    |                                 |  |
//!   '----------- new descriptors -----------'        moves (pipe) <-----------'  |
//!                                                    replies (pipe) -------------'
//! ```
//!
//! Each kind of process has its own folder or file:
//!
//! - The [`judge`] is the calling thread. Its watch thread kills a player that passes a limit.
//! - The [`launcher`] is this binary again, confined before it starts. It never sees a secret or a
//!   move, and never runs the submission. For Python the interpreter is the launcher.
//! - The [`player`] gives up what only the launcher needs, loads the submission, and sends its
//!   moves as frames. It prints into an in-memory file. A program's moves are lines on its
//!   stdout instead, and only its stderr goes to that file.
//! - A [`keeper`] ends a compiler if the judge dies. Compilers are confined too.
//!
//! They share the [`protocol`] between them, and the [`walls`] that confine all but the judge.
//!
//! A player that branches asks its queries at a gate instead, where the judge may have it fork. All
//! its processes are the launcher's children, and [`Branches`] keeps track of them.
//!
//! An organizer's referee, interactor or grader runs as a player does, under a launcher of its own.
//! Only a [`Debuggee`], the user's own file, runs with no launcher and no watch.
#![allow(unsafe_code)]

mod judge;
mod keeper;
mod launcher;
mod player;
mod procfs;
mod protocol;
mod walls;

use std::ffi::{c_char, c_int};

pub use judge::branches::{Branches, Move};
pub use judge::census::MAX_THREADS;
pub use judge::core_pin::leave_inherited_core;
pub use judge::debug_program::{DebugProgram, exit_past_a_debugged_program};
pub use judge::debuggee::{DebugChannel, Debuggee, restart_with};
pub use judge::gate::check_branching;
pub use judge::java::{Jvm, QUIET_AND_SMALL};
pub use judge::launcher::{Launcher, Runnable, Runtime, Workplace};
pub use judge::player::{Aftermath, Death, Player};
pub use judge::program::Program;
pub use judge::python::Interpreter;
pub use judge::streams::{Event, Heard, Streams};
pub use judge::tool::{ToolBreach, ToolLimits, ToolRun, ask_tool, run_tool};
pub use judge::watch::{Breach, Budget};
pub use protocol::channel::{Message, Received, Trace};
pub use protocol::setup::{AWAIT_RUNTIME, EntryPoint, GO_MAIN, LaunchSetup, MAIN};
pub use walls::confine::{Guard, Isolation, check_kernel};
pub use walls::files::SYSTEM_LIBRARIES;
pub use walls::rlimits::check_headroom;
pub use walls::syscalls::Profile;

/// Runs before `main`. Under `main`, Rust would catch a player's uncaught C++ exception, and C++
/// would never get to say what it was.
#[used]
#[unsafe(link_section = ".init_array")]
static BEFORE_MAIN: extern "C-unwind" fn(c_int, *mut *mut c_char) = take_over_if_internal;

/// In the sandbox's own processes this does not return.
extern "C-unwind" fn take_over_if_internal(_: c_int, command_line: *mut *mut c_char) {
    match std::env::args_os().nth(1).as_ref().and_then(|word| word.to_str()) {
        Some(launcher::SUBCOMMAND) => launcher::main(command_line),
        Some(keeper::SUBCOMMAND) => keeper::main(),
        _ => {}
    }
    // A file-size limit should be an error that names the file, not a silent death.
    // SAFETY: no handler is installed, and no other thread exists yet.
    unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
}

/// The version of the C library that players are loaded against.
pub fn glibc_version() -> String {
    // SAFETY: it returns a constant C string.
    unsafe { std::ffi::CStr::from_ptr(libc::gnu_get_libc_version()) }.to_string_lossy().into()
}
