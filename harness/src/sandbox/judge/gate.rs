//! The judge's side of a gate: it hears the calls that a player's filter holds, and ends each.

use std::io::{self, IoSliceMut};
use std::mem::{self, MaybeUninit};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::sync::LazyLock;
use std::thread;

use libc::*;
use rustix::net::{self, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags};
use rustix::process::Pid;

use crate::sandbox::protocol::setup::{MOVES, QUERY_FLAGS, REPLIED, REPLIES};
use crate::sandbox::walls::gate_filter::{self, READING, REPLACING, UNFORKABLE};

pub struct Gate(pub OwnedFd);

/// A call that waits at the gate. The kernel itself says who made it.
pub struct Held {
    id: u64,
    pub thread: Option<Pid>,
    pub wish: Wish,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wish {
    Query(i64),
    Thread,
    Process,
    /// To this process id.
    Signal(i32),
    Read,
    /// For something that a fork would lose or share.
    Unforkable,
    Harmless,
    /// For randomness, or for something that only a player's usual filter and channel answer rightly.
    Unexpected,
}

/// Says why players cannot branch on this machine, if they cannot.
pub fn check_branching() -> Result<(), &'static str> {
    // A filter stays with the thread that installs it, so this one ends with its own.
    fn try_a_gate() -> Result<(), &'static str> {
        let empty = gate_filter::filter(&[], SECCOMP_RET_ALLOW);
        let _ = rustix::thread::set_no_new_privs(true);
        match gate_filter::install_gate(&empty).map_err(|error| error.raw_os_error()) {
            Err(Some(EBUSY)) => Err("its container already listens to seccomp"),
            Err(_) => Err("that needs seccomp's user notification, as of Linux 5.19"),
            Ok(_) if Path::new("/proc/thread-self/children").exists() => Ok(()),
            Ok(_) => Err("that needs a kernel built with CONFIG_PROC_CHILDREN"),
        }
    }
    static OUTCOME: LazyLock<Result<(), &str>> = LazyLock::new(|| {
        let probe = thread::Builder::new().spawn(try_a_gate).ok();
        probe.and_then(|probe| probe.join().ok()).unwrap_or(Err("no thread could be started"))
    });
    *OUTCOME
}

impl Gate {
    pub fn take_over(socket: &UnixStream) -> io::Result<Gate> {
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
        let mut extras = RecvAncillaryBuffer::new(&mut space);
        let flags = RecvFlags::CMSG_CLOEXEC;
        net::recvmsg(socket, &mut [IoSliceMut::new(&mut [0])], &mut extras, flags)?;
        let listener = match extras.drain().next() {
            Some(RecvAncillaryMessage::ScmRights(mut descriptors)) => descriptors.next(),
            _ => None,
        };
        listener.map(Gate).ok_or_else(|| io::Error::other("the player set up no gate"))
    }

    /// For a gate that has become readable. `None` if the call was interrupted meanwhile.
    pub fn hear(&self) -> Option<Held> {
        // SAFETY: it is plain integers, and the kernel fills it in.
        let call = unsafe {
            let mut call: seccomp_notif = mem::zeroed();
            if ioctl(self.0.as_raw_fd(), SECCOMP_IOCTL_NOTIF_RECV, &raw mut call) < 0 {
                return None;
            }
            call
        };
        let wish = Wish::of(call.data.nr.into(), call.data.args);
        Some(Held { id: call.id, thread: Pid::from_raw(call.pid as i32), wish })
    }

    /// No pointer decides a `Wish`, so the caller cannot change its call after the judge has seen it.
    pub fn allow(&self, call: Held) {
        self.end(call, 0, 0, SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32);
    }

    pub fn refuse(&self, call: Held) {
        self.end(call, 0, -EPERM, 0);
    }

    pub fn reply(&self, query: Held, reply: i32) {
        self.end(query, REPLIED + i64::from(reply), 0, 0);
    }

    /// This fails only if the caller has been killed, which the judge finds out in any case.
    fn end(&self, call: Held, val: i64, error: i32, flags: u32) {
        let response = seccomp_notif_resp { id: call.id, val, error, flags };
        // SAFETY: the kernel only reads the response.
        unsafe { ioctl(self.0.as_raw_fd(), SECCOMP_IOCTL_NOTIF_SEND, &raw const response) };
    }
}

impl Wish {
    #[allow(non_upper_case_globals)]
    fn of(call: c_long, [first, second, third, ..]: [u64; 6]) -> Wish {
        let is_channel = |descriptor: u64| [MOVES, REPLIES].contains(&(descriptor as i32));
        match call {
            SYS_clone if first == QUERY_FLAGS && second == 0 => Wish::Query(third as i64),
            SYS_clone if first & CLONE_THREAD as u64 != 0 => Wish::Thread,
            SYS_clone => Wish::Process,
            SYS_kill if second as i32 != SIGKILL => Wish::Signal(first as i32),
            SYS_tgkill if third as i32 != SIGKILL => Wish::Signal(first as i32),
            SYS_close if !is_channel(first) => Wish::Harmless,
            _ if REPLACING.contains(&call) && !is_channel(second) => Wish::Harmless,
            _ if READING.contains(&call) && !is_channel(first) => Wish::Read,
            _ if UNFORKABLE.contains(&call) => Wish::Unforkable,
            _ => Wish::Unexpected,
        }
    }
}
