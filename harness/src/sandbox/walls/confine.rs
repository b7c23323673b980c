//! Confines a command between fork and exec, so that it never runs an instruction outside.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::process::Command;

use rustix::process::{self, Resource, Rlimit, Signal};
use rustix::thread::{self, CapabilitySet};
use seccompiler::BpfProgram;

use super::files::{self, Access};
use super::syscalls::{self, Profile};
use crate::common::cancel::Cancel;
use crate::common::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Isolation {
    Confined,
    /// Limits still hold, but files and system calls are open.
    Unconfined,
}

/// How one submission's processes are held, and what ends them early.
#[derive(Clone, Debug)]
pub struct Guard {
    pub isolation: Isolation,
    pub cancel: Cancel,
}

impl From<Isolation> for Guard {
    /// For work that nobody cancels.
    fn from(isolation: Isolation) -> Guard {
        Guard { isolation, cancel: Cancel::default() }
    }
}

pub struct Policy {
    pub profile: Profile,
    pub files: Access,
    /// Each is lowered to the hard limit that the judge itself runs under.
    pub limits: Vec<(Resource, u64)>,
}

/// Fails, with the cause and the cure, on a kernel that cannot confine.
pub fn check_kernel() -> Result<()> {
    // Some sandboxes, such as gVisor, take filters but answer no question about them.
    // SAFETY: the kernel refuses the null pointer, with EFAULT if it knows filters at all.
    unsafe { libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, 0, 0) };
    let has_seccomp = io::Error::last_os_error().raw_os_error() == Some(libc::EFAULT);
    let gap = if files::ruleset(&Access::default()).is_err() {
        "Landlock. Use Linux 5.13 or later with `landlock` in its `lsm=` list, or a container \
         runtime that allows the Landlock system calls; gVisor has none"
    } else if !has_seccomp {
        "seccomp filters. Use a kernel built with CONFIG_SECCOMP_FILTER"
    } else {
        return Ok(());
    };
    Err(Error::Judge(format!(
        "this machine cannot confine players, since it lacks {gap}. \
         For code that you trust, pass --unconfined."
    )))
}

pub fn confine(command: &mut Command, policy: Policy, isolation: Isolation) -> Result<()> {
    let walls = match isolation {
        Isolation::Confined => {
            Some((files::ruleset(&policy.files)?, syscalls::filters(policy.profile)))
        }
        Isolation::Unconfined => None,
    };
    let judge = process::getpid();
    let enter = move || {
        // A backstop: a launcher also ends when its socket closes, and a compiler has its keeper.
        process::set_parent_process_death_signal(Some(Signal::KILL))?;
        if process::getppid() != Some(judge) {
            return Err(io::ErrorKind::Interrupted.into());
        }
        start_afresh();
        // A limit of one byte means no core file and, unlike 0, no crash reporter of the system's.
        for &(resource, wanted) in policy.limits.iter().chain(&[(Resource::Core, 1)]) {
            let hard = process::getrlimit(resource).maximum;
            let current = Some(hard.map_or(wanted, |hard| hard.min(wanted)));
            // The judge lifts this limit while a gate is handed over. No confined player can set one.
            let maximum = if resource == Resource::Nofile { hard } else { current };
            process::setrlimit(resource, Rlimit { current, maximum })?;
        }
        if let Some((ruleset, filters)) = &walls {
            raise_walls(ruleset, filters)?;
        }
        Ok(())
    };
    // SAFETY: the closure only makes system calls; it neither allocates nor locks.
    unsafe { command.pre_exec(enter) };
    Ok(())
}

/// Sheds what the judge's own parent may have passed down.
fn start_afresh() {
    // SAFETY: plain system calls on constants.
    unsafe {
        for signal in 1..libc::SIGSYS {
            libc::signal(signal, libc::SIG_DFL);
        }
        libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC);
        // Where the machine allows it, a player that prints or hashes an address repeats itself.
        libc::personality(libc::ADDR_NO_RANDOMIZE as libc::c_ulong);
    }
    // If the machine runs out of memory, this process should go first, and not the judge.
    let flags = rustix::fs::OFlags::WRONLY;
    if let Ok(score) =
        rustix::fs::open(c"/proc/self/oom_score_adj", flags, rustix::fs::Mode::empty())
    {
        let _ = rustix::io::write(score, b"1000");
    }
}

fn raise_walls(ruleset: &OwnedFd, filters: &[BpfProgram]) -> io::Result<()> {
    // Root keeps only the right to read, since toolchains often live in some user's home.
    // With the rest still in its bounding set, exec would also turn address randomization back on.
    for other in (0..64).map(|bit| CapabilitySet::from_bits_retain(1 << bit)) {
        if other != CapabilitySet::DAC_READ_SEARCH
            && thread::remove_capability_from_bounding_set(other).is_err()
        {
            break;
        }
    }
    let mut capabilities = thread::capabilities(None)?;
    capabilities.permitted &= CapabilitySet::DAC_READ_SEARCH;
    capabilities.effective &= CapabilitySet::DAC_READ_SEARCH;
    capabilities.inheritable = CapabilitySet::empty();
    thread::set_capabilities(None, capabilities)?;
    thread::set_no_new_privs(true)?;
    // SAFETY: a system call on a descriptor that `ruleset` keeps open.
    if unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) } != 0 {
        return Err(io::Error::last_os_error());
    }
    for filter in filters {
        seccompiler::apply_filter(filter).map_err(|_| io::Error::last_os_error())?;
    }
    Ok(())
}
