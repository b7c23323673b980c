//! A launcher's process. It forks once for each request on its standard output, which is a socket.
//!
//! Every player inherits this process's memory, so nothing about one game may stay in it.

use std::ffi::c_char;
use std::io::{self, IoSliceMut};
use std::mem::{self, MaybeUninit};
use std::os::fd::{BorrowedFd, OwnedFd, RawFd};

use rustix::net::{self, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags};
use rustix::process::{self, DumpableBehavior, Pid, Signal};

use super::player::host::{self, Plugin};
use super::player::{branching, frames, java, last_words, output, program, trace};
use super::protocol::channel::tag;
use super::protocol::setup::{
    DEBUG_VARIABLE, DESCRIPTORS, EntryPoint, Exit, FOR_BRANCHING, LaunchSetup, OUTPUT,
    PROGRAM_STDOUT, REPLIES, THREAD_STACK, TRACE_VARIABLE, TUNABLES,
};
use super::walls::player_filter::PlayerFilter;

pub const SUBCOMMAND: &str = "__launcher";
pub const CONFINED: &str = "confined";

/// `command_line` is the list that the process was started with.
pub fn main(command_line: *mut *mut c_char) -> ! {
    let mut arguments = std::env::args().skip(2);
    let setup: Option<LaunchSetup> =
        arguments.next().and_then(|json| serde_json::from_str(&json).ok());
    let filter = arguments.any(|word| word == CONFINED).then(PlayerFilter::new);
    if let Some(setup) = &setup
        && setup.entry_point == EntryPoint::Program
    {
        // SAFETY: the judge has put each of `setup.arguments` on the command line, to make room.
        unsafe { program::replace_command_line(command_line, setup) };
    }
    let served = setup.ok_or_else(|| io::Error::other("this subcommand is the judge's own"));
    let debugged = std::env::var_os(DEBUG_VARIABLE);
    let served = served.and_then(|setup| match debugged {
        Some(path) => {
            prepare(&setup)?;
            host::play(&setup, &Plugin::new(path.into(), host::BINDING, &setup))
        }
        None => serve(&setup, filter),
    });
    if let Err(error) = served {
        eprintln!("{error}");
        std::process::exit(3);
    }
    std::process::exit(0)
}

#[unsafe(link_section = "gj_player")]
#[inline(never)]
fn serve(setup: &LaunchSetup, mut filter: Option<PlayerFilter>) -> io::Result<()> {
    prepare(setup)?;
    // SAFETY: the judge made standard output the control socket, and it stays open.
    let control = unsafe { BorrowedFd::borrow_raw(libc::STDOUT_FILENO) };
    let launcher = process::getpid();
    let plugin = Plugin::from_the_judge(setup);
    let mut exit = MaybeUninit::zeroed();
    while let Some((request, descriptors)) = next_request(control)? {
        // SAFETY: this process has one thread.
        let player = unsafe { libc::fork() };
        if player == 0 {
            mem::forget(descriptors);
            match become_player(launcher, filter.as_mut(), setup.entry_point, request) {
                Ok(()) => host::play(setup, &plugin),
                Err(error) => eprintln!("cannot confine the player: {error}"),
            }
            // SAFETY: ends the child without running the launcher's exit handlers.
            unsafe { libc::_exit(3) }
        } else if player < 0 {
            return Err(io::Error::last_os_error());
        }
        drop(descriptors);
        // Until the judge asks, a process id stays reserved, so it can safely be signalled.
        let mut asked = [0; size_of::<libc::pid_t>()];
        while asked != player.to_ne_bytes() {
            if rustix::io::read(control, &mut asked)? == 0 {
                return Ok(());
            }
            reap(libc::pid_t::from_ne_bytes(asked), &mut exit)?;
        }
    }
    Ok(())
}

fn prepare(setup: &LaunchSetup) -> io::Result<()> {
    unsafe extern "C" {
        fn pthread_setattr_default_np(attributes: *const libc::pthread_attr_t) -> libc::c_int;
    }
    if setup.entry_point == EntryPoint::Program {
        // It stays dumpable, since only then can the judge see which call it waits in.
        program::prepare();
    } else {
        process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
        output::buffer_by_line();
    }
    if let Some(jvm) = &setup.jvm {
        // The virtual machine has signal handlers of its own.
        return java::preload(jvm);
    }
    // SAFETY: this process has one thread.
    unsafe { std::env::remove_var(TUNABLES) };
    last_words::install();
    if std::env::var_os(TRACE_VARIABLE).is_some() {
        // SAFETY: as above.
        unsafe { std::env::remove_var(TRACE_VARIABLE) };
        trace::install();
    }
    // SAFETY: the attributes are initialized before use.
    unsafe {
        let mut attributes = MaybeUninit::uninit();
        libc::pthread_attr_init(attributes.as_mut_ptr());
        libc::pthread_attr_setstacksize(attributes.as_mut_ptr(), THREAD_STACK);
        pthread_setattr_default_np(attributes.as_ptr());
    }
    output::preload(&setup.preload);
    Ok(())
}

type Request = (u8, [Option<OwnedFd>; DESCRIPTORS]);

fn next_request(control: BorrowedFd) -> io::Result<Option<Request>> {
    let mut byte = [0];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(DESCRIPTORS))];
    let mut extras = RecvAncillaryBuffer::new(&mut space);
    net::recvmsg(control, &mut [IoSliceMut::new(&mut byte)], &mut extras, RecvFlags::empty())?;
    Ok(match extras.drain().next() {
        Some(RecvAncillaryMessage::ScmRights(mut descriptors)) => {
            Some((byte[0], [(); DESCRIPTORS].map(|()| descriptors.next())))
        }
        _ => None,
    })
}

#[inline(always)]
fn become_player(
    launcher: Pid,
    filter: Option<&mut PlayerFilter>,
    entry_point: EntryPoint,
    request: u8,
) -> io::Result<()> {
    process::set_parent_process_death_signal(Some(Signal::KILL))?;
    if process::getppid() != Some(launcher) {
        return Err(io::Error::other("the launcher is gone"));
    }
    let pid = process::getpid().as_raw_pid();
    if let Some(filter) = filter
        && request != FOR_BRANCHING
    {
        filter.install(pid)?;
    }
    if entry_point == EntryPoint::Program {
        move_descriptor(REPLIES, libc::STDIN_FILENO)?;
        move_descriptor(PROGRAM_STDOUT, libc::STDOUT_FILENO)?;
    } else {
        copy_descriptor(OUTPUT, libc::STDOUT_FILENO)?;
    }
    move_descriptor(OUTPUT, libc::STDERR_FILENO)?;
    frames::send(tag::CONFINED, &i64::from(pid).to_le_bytes());
    if request == FOR_BRANCHING {
        branching::enter()?;
    }
    Ok(())
}

#[inline(always)]
fn copy_descriptor(from: RawFd, to: RawFd) -> io::Result<()> {
    // SAFETY: nothing in the child uses the control socket or the log, which are all that is replaced.
    if unsafe { libc::dup2(from, to) } < 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(())
}

#[inline(always)]
fn move_descriptor(from: RawFd, to: RawFd) -> io::Result<()> {
    copy_descriptor(from, to)?;
    // SAFETY: the child has forgotten the descriptor's owner.
    unsafe { libc::close(from) };
    Ok(())
}

/// The kernel writes the status and reads it again; it is never copied here, and then wiped,
/// or a player could leave a note for the next in its exit code.
fn reap(player: libc::pid_t, exit: &mut MaybeUninit<Exit>) -> io::Result<()> {
    let exit = exit.as_mut_ptr();
    // SAFETY: every pointer and length lies within `exit`.
    unsafe {
        if libc::wait4(player, &raw mut (*exit).status, 0, &raw mut (*exit).usage) < 0
            || libc::write(libc::STDOUT_FILENO, exit.cast(), size_of::<Exit>()) < 0
        {
            return Err(io::Error::last_os_error());
        }
        libc::explicit_bzero(exit.cast(), size_of::<Exit>());
    }
    Ok(())
}
