//! What the judge tells a launcher, and what a launcher answers.

use std::ffi::CStr;
use std::os::fd::RawFd;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::rules::{Range, Role};

/// Tells a launcher that its players should say where they die. Its value is the depth at which
/// Python's recursion is stopped.
pub const TRACE_VARIABLE: &str = "GUESSJUDGE_TRACE";
/// Tells a launcher to play this file once, by itself and for a debugger.
pub const DEBUG_VARIABLE: &str = "GUESSJUDGE_DEBUG";
/// What a program exports. Go cannot export a `main`, so its adapter has the other name.
pub const MAIN: &CStr = c"main";
pub const GO_MAIN: &CStr = c"gj_main";
/// Only the dynamic loader reads it, so the launcher removes it again.
pub const TUNABLES: &str = "GLIBC_TUNABLES";
/// Go starts in the background. Its adapter exports this function, which returns once that is done.
pub const AWAIT_RUNTIME: &CStr = c"gj_await_runtime";

/// The one byte of a request to fork. Each request to reap that follows is a process id, until
/// that of the forked process itself.
pub const FOR_ONE_GAME: u8 = b'f';
pub const FOR_BRANCHING: u8 = b'b';

/// A player that branches asks each query by a `clone` with these flags, no stack, and then the guess.
/// If the judge lets it fork, both processes ask again.
pub const QUERY_FLAGS: u64 = (libc::CLONE_PARENT | libc::SIGCHLD) as u64;
/// Otherwise the call returns this plus the reply, which is far above any process id.
pub const REPLIED: i64 = 1 << 40;

/// A request to fork carries four descriptors, and a fifth for a program. They land on the lowest
/// free numbers. A program's `REPLIES` become its stdin. Those of a player that branches are a socket,
/// over which it hands the judge its gate.
pub const MOVES: RawFd = 3;
pub const REPLIES: RawFd = 4;
pub const CODE: &str = "/proc/self/fd/5";
pub const OUTPUT: RawFd = 6;
pub const PROGRAM_STDOUT: RawFd = 7;
pub const DESCRIPTORS: usize = 5;

/// Threads would otherwise each reserve as much stack as the main one may use.
pub const THREAD_STACK: usize = 8 << 20;

/// Only a Java machine's own threads block this signal. They wake now and then, and never print.
pub const JVM_MARK: i32 = libc::SIGWINCH;

/// All that a launcher is told.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LaunchSetup {
    pub entry_point: EntryPoint,
    pub range: Range,
    /// The fields of `gj_rules`.
    pub rules: (u32, u32, u64),
    pub seed: u64,
    /// Trusted libraries that the submission needs, loaded once and not for each game.
    pub preload: Vec<String>,
    /// Whether it exports `AWAIT_RUNTIME`. A lookup that fails costs a twentieth of a game.
    pub awaits_runtime: bool,
    /// A program whose `main` is declared `void` leaves nonsense for its status.
    pub has_void_main: bool,
    pub jvm: Option<JvmSetup>,
    /// The command line of an organizer's tool, its own name first. A player has none.
    pub arguments: Vec<String>,
    /// The tool is an executable file, which is started as any command is.
    pub is_script: bool,
}

/// How a Java player starts its virtual machine.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct JvmSetup {
    pub library: PathBuf,
    pub options: Vec<String>,
    pub stack: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum EntryPoint {
    Player(Role),
    /// A player that talks in lines on its stdin and stdout.
    Program,
    /// The organizer's referee, whose one process rules on every game.
    Referee,
}

impl LaunchSetup {
    /// For a program, which is told nothing of its game.
    pub fn for_a_program(preload: Vec<String>) -> LaunchSetup {
        LaunchSetup {
            entry_point: EntryPoint::Program,
            range: Range { min: 0, max: 0 },
            rules: Default::default(),
            seed: 0,
            preload,
            awaits_runtime: false,
            has_void_main: false,
            jvm: None,
            arguments: Vec::new(),
            is_script: false,
        }
    }
}

impl EntryPoint {
    pub fn name(self) -> &'static str {
        match self {
            EntryPoint::Player(role) => role.name(),
            EntryPoint::Program => "program",
            EntryPoint::Referee => "referee",
        }
    }
}

/// The launcher's answer to a request to reap.
#[repr(C)]
pub struct Exit {
    pub usage: libc::rusage,
    pub status: libc::c_int,
}
