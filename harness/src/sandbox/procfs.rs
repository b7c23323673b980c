//! What the kernel says about a process from outside.

use std::time::Duration;
use std::{io, mem};

use procfs::process::{Process, Stat, StatFlags, all_processes};
use procfs::{Current, LoadAverage};
use rustix::process::{Pid, Uid};

/// A process or a thread, at one moment.
#[derive(Clone, Copy, Debug)]
pub struct Task {
    pub id: u64,
    /// Running, waiting for a core, or waiting for the disk.
    pub busy: bool,
    pub exiting: bool,
    pub threads: u64,
    pub resident: u64,
    /// With that of the children it has reaped, in the kernel's coarse ticks.
    pub cpu: Duration,
}

impl Task {
    pub fn of(pid: Pid) -> Option<Task> {
        Process::new(pid.as_raw_pid()).and_then(|process| process.stat()).ok().map(Task::from)
    }

    /// A process's own figures tell nothing once its first thread has left.
    pub fn threads_of(pid: Pid) -> Vec<Task> {
        let Ok(threads) = Process::new(pid.as_raw_pid()).and_then(|process| process.tasks()) else {
            return Vec::new();
        };
        threads.flatten().filter_map(|thread| thread.stat().ok()).map(Task::from).collect()
    }

    pub fn in_group(group: Pid) -> Vec<Task> {
        let stats = processes().filter_map(|process| process.stat().ok());
        stats.filter(|stat| stat.pgrp == group.as_raw_pid()).map(Task::from).collect()
    }
}

impl From<Stat> for Task {
    fn from(stat: Stat) -> Task {
        let ticks = stat.utime + stat.stime + (stat.cutime + stat.cstime) as u64;
        Task {
            id: stat.pid as u64,
            busy: matches!(stat.state, 'R' | 'D'),
            exiting: stat.flags & StatFlags::PF_EXITING.bits() != 0,
            threads: stat.num_threads as u64,
            resident: stat.rss * procfs::page_size(),
            cpu: Duration::from_secs(ticks) / procfs::ticks_per_second() as u32,
        }
    }
}

pub fn youngest_child(parent: Pid) -> Option<Pid> {
    let thread = Process::new(parent.as_raw_pid()).ok()?.task_main_thread().ok()?;
    Pid::from_raw(thread.children().ok()?.pop()? as i32)
}

/// At most so many bytes of a forked process are not its parent's too: each such page took a fault.
pub fn own_memory(pid: Pid) -> io::Result<u64> {
    let stat = Process::new(pid.as_raw_pid()).and_then(|it| it.stat()).map_err(io::Error::other)?;
    Ok(stat.rss.min(stat.minflt + stat.majflt) * procfs::page_size())
}

/// What a thread is waiting in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Call {
    /// A read of stdin, or a write to stdout.
    Stream,
    /// A wait with no timeout for other descriptors, which may be copies of stdin.
    Descriptors,
    /// A wait that only another thread can end.
    Endless,
    TimedFutex,
    /// It runs, or may wake by itself, or the kernel does not say.
    Other,
}

/// Each living thread's id and call, with those of the process's descendants.
pub fn calls_of(pid: Pid) -> Vec<(i32, Call)> {
    let Ok(threads) = Process::new(pid.as_raw_pid()).and_then(|process| process.tasks()) else {
        return Vec::new();
    };
    let mut calls = Vec::new();
    for thread in threads.flatten() {
        let Ok(stat) = thread.stat() else { continue };
        // Only an organizer's script can have children.
        let children = thread.children();
        for &child in children.iter().flatten() {
            calls.extend(Pid::from_raw(child as i32).map(calls_of).unwrap_or_default());
        }
        let call = match stat.state {
            'Z' | 'X' => continue,
            'S' => std::fs::read_to_string(format!("/proc/{pid}/task/{}/syscall", stat.pid)).ok(),
            _ => None,
        };
        let mut call = call.as_deref().and_then(read_call).unwrap_or(Call::Other);
        // Where the kernel lists no children, this may be a wait for one that is at work.
        if call == Call::Descriptors && children.is_err() {
            call = Call::Other;
        }
        calls.push((stat.pid, call));
    }
    calls
}

pub fn blocks(thread: i32, signal: i32) -> bool {
    let status = Process::new(thread).and_then(|thread| thread.status());
    status.is_ok_and(|status| status.sigblk & (1 << (signal - 1)) != 0)
}

/// How often a thread has gone to sleep.
pub fn sleeps_of(thread: i32) -> Option<u64> {
    Process::new(thread).ok()?.status().ok()?.voluntary_ctxt_switches
}

/// The line is the call's number, and then its arguments in hex.
fn read_call(line: &str) -> Option<Call> {
    let words: Vec<&str> = line.split(' ').collect();
    Some(match (words[0].parse().ok()?, &words[1..]) {
        (libc::SYS_read | libc::SYS_readv, ["0x0", ..]) => Call::Stream,
        (libc::SYS_write | libc::SYS_writev, ["0x1", ..]) => Call::Stream,
        (libc::SYS_read | libc::SYS_readv, _)
        | (libc::SYS_epoll_pwait, [_, _, _, "0xffffffff" | "0xffffffffffffffff", ..])
        | (libc::SYS_ppoll, [_, _, "0x0", ..])
        | (libc::SYS_pselect6, [_, _, _, _, "0x0", ..]) => Call::Descriptors,
        #[cfg(target_arch = "x86_64")]
        (libc::SYS_poll, [_, _, "0xffffffff" | "0xffffffffffffffff", ..])
        | (libc::SYS_epoll_wait, [_, _, _, "0xffffffff" | "0xffffffffffffffff", ..])
        | (libc::SYS_select, [_, _, _, _, "0x0", ..]) => Call::Descriptors,
        (libc::SYS_futex, [_, _, _, "0x0", ..]) | (libc::SYS_wait4 | libc::SYS_waitid, _) => {
            Call::Endless
        }
        (libc::SYS_futex, _) => Call::TimedFutex,
        _ => Call::Other,
    })
}

fn processes() -> impl Iterator<Item = Process> {
    all_processes().into_iter().flatten().flatten()
}

/// On the whole machine.
pub fn all_threads() -> Option<u64> {
    LoadAverage::current().ok().map(|load| load.max.into())
}

pub fn threads_of_user(user: Uid) -> u64 {
    let statuses = processes().filter_map(|process| process.status().ok());
    statuses.filter(|status| status.ruid == user.as_raw()).map(|status| status.threads).sum()
}

/// The CPU that all threads of a process have used. It can be read until the process is reaped.
pub fn cpu_time(pid: Pid) -> Option<Duration> {
    // SAFETY: both calls only fill in the values behind their pointers.
    unsafe {
        let (mut clock, mut time) = (0, mem::zeroed());
        let known = libc::clock_getcpuclockid(pid.as_raw_pid(), &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0;
        known.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
    }
}

/// How many processes the machine has killed for want of memory.
pub fn out_of_memory_kills() -> Option<u64> {
    procfs::vmstat().ok()?.get("oom_kill").map(|&kills| kills as u64)
}
