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
//! - The **judge** is the calling thread ([`launcher`]). Its [`watch`] thread kills a player that
//!   passes a limit.
//! - The **launcher** is this binary again ([`fork_server`]), confined before it starts
//!   ([`confine`]). It never sees a secret or a move, nor runs the submission. For Python it is the
//!   interpreter ([`python`]).
//! - The **player** gives up what only the launcher needs ([`player_filter`]), then loads the
//!   submission ([`host`]) and speaks [`channel`] frames. It prints into an in-memory file.
//!
//! An organizer's referee runs as a player does, under a launcher of its own.
//! In a game that is played again to find a line, the player sends a [`trace`] as it dies.
//! Only a [`debuggee`], the user's own file, runs with no launcher and no watch.
//! Compilers are confined too, and a **keeper** ends them if the judge dies ([`tool`]).
#![allow(unsafe_code)]

mod census;
mod channel;
mod confine;
mod core_pin;
mod debuggee;
mod environment;
mod files;
mod fork_server;
mod host;
mod last_words;
mod launcher;
mod memory_file;
mod player;
mod player_filter;
mod procfs;
mod python;
mod rlimits;
mod syscalls;
mod tool;
mod trace;
mod watch;

pub use census::MAX_THREADS;
pub use channel::{Message, Received};
pub use confine::{Guard, Isolation, check_kernel};
pub use core_pin::leave_inherited_core;
pub use debuggee::{DebugChannel, Debuggee, restart_with};
pub use files::SYSTEM_LIBRARIES;
pub use fork_server::{EntryPoint, LaunchSetup};
pub use host::AWAIT_RUNTIME;
pub use launcher::{Launcher, Program, Runtime};
pub use player::{Aftermath, Death, Player};
pub use python::Interpreter;
pub use rlimits::check_headroom;
pub use tool::{ToolBreach, ToolLimits, ToolRun, ask_tool, run_tool};
pub use trace::Trace;
pub use watch::{Breach, Budget};

/// Runs before `main`. Under `main`, Rust would catch a player's uncaught C++ exception, and C++
/// would never get to say what it was.
#[used]
#[unsafe(link_section = ".init_array")]
static BEFORE_MAIN: extern "C-unwind" fn() = take_over_if_internal;

/// In the sandbox's own processes this does not return.
extern "C-unwind" fn take_over_if_internal() {
    match std::env::args_os().nth(1).as_ref().and_then(|word| word.to_str()) {
        Some(fork_server::SUBCOMMAND) => fork_server::main(),
        Some(tool::KEEPER) => tool::keeper_main(),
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
