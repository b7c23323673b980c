//! What the kernel says about a process from outside.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, mem};

use rustix::process::{Pid, Uid};

/// One line of `/proc/…/stat`.
#[derive(Clone, Copy, Debug)]
pub struct Task {
    pub id: u64,
    /// Running, waiting for a core, or waiting for the disk.
    pub busy: bool,
    pub exiting: bool,
    pub threads: u64,
    pub resident: u64,
    group: u64,
    /// With that of the children it has reaped, in the kernel's coarse ticks.
    pub cpu: Duration,
}

const PF_EXITING: u64 = 4;

impl Task {
    pub fn of(pid: Pid) -> Option<Task> {
        Task::read(Path::new(&format!("/proc/{pid}")))
    }

    /// A process's own line tells nothing once its first thread has left.
    pub fn threads_of(pid: Pid) -> Vec<Task> {
        let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
        threads.filter_map(|thread| Task::read(&thread.path())).collect()
    }

    pub fn in_group(group: Pid) -> Vec<Task> {
        let tasks = processes().filter_map(|process| Task::read(&process));
        tasks.filter(|task| task.group == group.as_raw_pid() as u64).collect()
    }

    fn read(folder: &Path) -> Option<Task> {
        let line = fs::read(folder.join("stat")).ok()?;
        // The second field is a name, which may hold anything.
        let after_name = str::from_utf8(line.rsplit(|&byte| byte == b')').next()?).ok()?;
        let fields: Vec<&str> = after_name.split_ascii_whitespace().collect();
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        Some(Task {
            id: folder.file_name()?.to_str()?.parse().ok()?,
            busy: matches!(*fields.first()?, "R" | "D"),
            exiting: field(9)? & PF_EXITING != 0,
            threads: field(20)?,
            resident: field(24)? * rustix::param::page_size() as u64,
            group: field(5)?,
            cpu: Duration::from_secs((14..=17).map(field).sum::<Option<u64>>()?)
                / rustix::param::clock_ticks_per_second() as u32,
        })
    }
}

fn processes() -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    entries
        .filter(|entry| entry.file_name().as_encoded_bytes()[0].is_ascii_digit())
        .map(|entry| entry.path())
}

/// On the whole machine.
pub fn all_threads() -> Option<u64> {
    fs::read_to_string("/proc/loadavg").ok()?.split(['/', ' ']).nth(4)?.parse().ok()
}

pub fn threads_of_user(user: Uid) -> u64 {
    let threads = |process: PathBuf| {
        let status = fs::read(process.join("status")).ok()?;
        let status = String::from_utf8_lossy(&status);
        let number = |key| {
            let values = status.lines().find_map(|line| line.strip_prefix(key))?;
            values.split_ascii_whitespace().next()?.parse::<u64>().ok()
        };
        number("Threads:").filter(|_| number("Uid:") == Some(user.as_raw().into()))
    };
    processes().filter_map(threads).sum()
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
    let counters = fs::read_to_string("/proc/vmstat").ok()?;
    counters.lines().find_map(|line| line.strip_prefix("oom_kill ")?.parse().ok())
}
