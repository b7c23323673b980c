//! The user's own player, with no confinement and no limits, on the user's terminal.
//!
//! A library runs on a thread of this process, where gdb, valgrind and the sanitizers see it with
//! no option of their own. It speaks the usual frames.

use std::ffi::c_void;
use std::io::{self, BufReader, PipeReader, PipeWriter, Write};
use std::mem::{self, MaybeUninit};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, Command};

use rustix::io::fcntl_dupfd_cloexec;
use rustix::process::{self, Signal};

use super::launcher::{Runnable, Runtime};
use super::player::Death;
use crate::common::error::{Cannot, Error, Result};
use crate::rules::Limits;
use crate::sandbox::player::host::{self, Plugin};
use crate::sandbox::player::output;
use crate::sandbox::protocol::channel::{self, Message, Received};
use crate::sandbox::protocol::setup::{DEBUG_VARIABLE, EntryPoint, LaunchSetup, MOVES, REPLIES};

const PRELOAD: &str = "LD_PRELOAD";

pub struct Debuggee {
    moves: BufReader<PipeReader>,
    replies: PipeWriter,
    python: Option<Child>,
}

/// The judge's ends. The player's are at `MOVES` and `REPLIES`.
pub struct DebugChannel(pub(super) PipeReader, PipeWriter);

impl DebugChannel {
    /// This takes those two descriptors over, so the process must have nothing of its own open.
    pub fn open() -> Result<DebugChannel> {
        open_channel().cannot("open a channel")
    }
}

impl Debuggee {
    /// `file` is the library, or the Python source.
    pub fn start(
        DebugChannel(moves, replies): DebugChannel,
        runnable: &Runnable,
        file: &Path,
        stack: u64,
    ) -> Result<Debuggee> {
        let start = || {
            let python = match &runnable.runtime {
                Runtime::Native => start_thread(&runnable.setup, file, stack).map(|()| None)?,
                _ => {
                    let mut command = runnable.launcher(&Limits::default(), &[], false);
                    Some(start_child(command.env(DEBUG_VARIABLE, file))?)
                }
            };
            io::Result::Ok(Debuggee { moves: BufReader::new(moves), replies, python })
        };
        start().cannot("start the player")
    }

    pub fn receive(&mut self) -> Result<Received> {
        match channel::receive(&mut self.moves).cannot("read a move")? {
            Received::Message(Message::Ready(_)) => self.receive(),
            received => Ok(received),
        }
    }

    /// A player that is gone shows at the next `receive`.
    pub fn send(&mut self, bytes: &[u8]) {
        let _ = self.replies.write_all(bytes);
    }

    /// How Python ended, once the channel has closed. A library that dies takes this process with it.
    pub fn death(&mut self) -> Option<Death> {
        end_child(self.python.as_mut()?)
    }
}

/// How it died, unless that was by this call.
pub(super) fn end_child(child: &mut Child) -> Option<Death> {
    let _ = child.kill();
    let status = child.wait().ok()?;
    let signal = status.signal().filter(|&signal| signal != libc::SIGKILL);
    status.code().map(Death::Exit).or(signal.map(Death::Signal))
}

impl Drop for Debuggee {
    fn drop(&mut self) {
        self.death();
    }
}

/// A sanitizer's runtime must be a process's first library, so this starts the same command again
/// with it, unless it is there already.
pub fn restart_with(runtime: &str) -> Result<()> {
    let preloaded = std::env::var(PRELOAD).unwrap_or_default();
    if preloaded.contains(runtime) || has_sanitizer() {
        return Ok(());
    }
    let mut command = Command::new(std::env::current_exe().cannot("find this program")?);
    command.args(std::env::args_os().skip(1)).env(PRELOAD, format!("{runtime} {preloaded}"));
    Err(Error::Judge(format!("cannot start again with {runtime}: {}", command.exec())))
}

fn has_sanitizer() -> bool {
    // SAFETY: only looks a name up.
    !unsafe { libc::dlsym(libc::RTLD_DEFAULT, c"__sanitizer_set_report_path".as_ptr()) }.is_null()
}

fn open_channel() -> io::Result<DebugChannel> {
    let out_of_the_way = |end: OwnedFd| fcntl_dupfd_cloexec(end, REPLIES + 1);
    let pipe = || {
        let (reader, writer) = io::pipe()?;
        io::Result::Ok((out_of_the_way(reader.into())?, out_of_the_way(writer.into())?))
    };
    let ((moves, their_moves), (their_replies, replies)) = (pipe()?, pipe()?);
    for (end, number) in [(their_moves, MOVES), (their_replies, REPLIES)] {
        // SAFETY: nothing in this process owns these two numbers; see `DebugChannel::open`.
        if unsafe { libc::dup2(end.as_raw_fd(), number) } < 0 {
            return Err(io::Error::last_os_error());
        }
    }
    Ok(DebugChannel(moves.into(), replies.into()))
}

/// The child gets the player's ends of the channel.
pub(super) fn start_child(command: &mut Command) -> io::Result<Child> {
    // SAFETY: the closure makes one system call, and the two descriptors are `open_channel`'s.
    unsafe {
        command.pre_exec(|| Ok(process::set_parent_process_death_signal(Some(Signal::KILL))?));
        let child = command.spawn();
        libc::close(MOVES);
        libc::close(REPLIES);
        child
    }
}

/// A thread of Rust's would catch a C++ exception and leave no stack to look at, so this is C's.
pub(super) fn start_thread(setup: &LaunchSetup, file: &Path, stack: u64) -> io::Result<()> {
    type Start = extern "C" fn(*mut c_void) -> *mut c_void;
    extern "C-unwind" fn play(game: *mut c_void) -> *mut c_void {
        // SAFETY: it is the pair below, which is never freed.
        let (setup, plugin) = unsafe { &*game.cast::<(LaunchSetup, Plugin)>() };
        host::play(setup, plugin)
    }
    // Sanitizers refuse deep binding, which would go round their own `malloc`.
    let binding = if has_sanitizer() { libc::RTLD_NOW } else { host::BINDING };
    let plugin = Plugin::new(file.into(), binding, setup);
    let game = Box::into_raw(Box::new((setup.clone(), plugin)));
    if setup.entry_point != EntryPoint::Program {
        output::buffer_by_line();
    }
    output::preload(&setup.preload);
    let (mut attributes, mut thread) = (MaybeUninit::uninit(), MaybeUninit::uninit());
    // SAFETY: the attributes are initialized before use, and the two ABIs differ only in unwinding.
    let error = unsafe {
        libc::pthread_attr_init(attributes.as_mut_ptr());
        libc::pthread_attr_setstacksize(attributes.as_mut_ptr(), stack as usize);
        let start = mem::transmute::<*const (), Start>(play as *const ());
        libc::pthread_create(thread.as_mut_ptr(), attributes.as_ptr(), start, game.cast())
    };
    if error == 0 { Ok(()) } else { Err(io::Error::from_raw_os_error(error)) }
}
