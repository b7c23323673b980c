//! The two seccomp filters that a player which branches has in place of the usual one.
//!
//! The gate holds some calls until the judge has ruled on them. Once the judge has taken the gate
//! over, the second filter gives up what only the launcher and that hand-over needed.

use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::*;

use super::player_filter::{Assembler, CALL};
use super::syscalls::{BRANCHING, LAUNCHING};

/// With the second flag, no signal but a fatal one wakes a process whose call the judge holds.
pub const GATE_FLAGS: c_ulong =
    SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV;

/// They use a file's offset or contents, which forks share.
pub const READING: &[c_long] = &[SYS_read, SYS_readv, SYS_lseek, SYS_getdents64];

/// They set up what a fork would lose, or share with its parent.
pub const UNFORKABLE: &[c_long] = &[
    SYS_setitimer,
    SYS_pipe2,
    SYS_eventfd2,
    SYS_epoll_create1,
    SYS_socketpair,
    SYS_ioctl,
    #[cfg(target_arch = "x86_64")]
    SYS_alarm,
];

/// They close the descriptor that is their second argument.
pub const REPLACING: &[c_long] = &[
    SYS_dup3,
    #[cfg(target_arch = "x86_64")]
    SYS_dup2,
];

const OTHERS: &[c_long] =
    &[SYS_clone, SYS_kill, SYS_tgkill, SYS_getrandom, SYS_close, SYS_close_range];

pub fn gate() -> Vec<sock_filter> {
    filter(&[OTHERS, READING, UNFORKABLE, REPLACING].concat(), SECCOMP_RET_USER_NOTIF)
}

pub fn after_the_gate() -> Vec<sock_filter> {
    filter(&[LAUNCHING, BRANCHING].concat(), SECCOMP_RET_ERRNO | EPERM as u32)
}

/// Leaves all other calls to the launcher's filter.
pub fn filter(calls: &[c_long], action: u32) -> Vec<sock_filter> {
    let mut code = Assembler(Vec::new());
    code.load(CALL);
    for &call in calls {
        code.branch(BPF_JEQ, call as u32, calls.len() + 2, code.next());
    }
    code.statement(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
    code.statement(BPF_RET | BPF_K, action);
    code.0
}

/// For the calling thread. Returns the descriptor on which its held calls can be heard.
pub fn install_gate(filter: &[sock_filter]) -> io::Result<OwnedFd> {
    // SAFETY: with these flags the call returns a new descriptor.
    install(filter, GATE_FLAGS).map(|listener| unsafe { OwnedFd::from_raw_fd(listener) })
}

pub fn install(filter: &[sock_filter], flags: c_ulong) -> io::Result<c_int> {
    let program = sock_fprog { len: filter.len() as u16, filter: filter.as_ptr().cast_mut() };
    // SAFETY: `program` describes a live array, which the kernel copies.
    match unsafe { syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &raw const program) } {
        -1 => Err(io::Error::last_os_error()),
        result => Ok(result as c_int),
    }
}
