//! Runs a compiler, confined and limited.

use std::io;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use rustix::process::{self, Pid, Resource, Signal, WaitId, WaitIdOptions};

use super::memory_file::Capture;
use super::own_binary;
use crate::common::cancel::Cancel;
use crate::common::error::{Cannot, Error, Result};
use crate::sandbox::keeper;
use crate::sandbox::procfs::{self, Task};
use crate::sandbox::walls::confine::{Guard, Policy, confine};
use crate::sandbox::walls::files::Access;
use crate::sandbox::walls::syscalls::Profile;

const PERIOD: Duration = Duration::from_millis(100);
const QUESTION_TIME: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, Debug)]
pub struct ToolLimits {
    /// CPU and sleep together, so that a busy machine cannot fail a build.
    pub time: Duration,
    pub memory: u64,
    pub written: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ToolBreach {
    Time,
    Memory,
    Written,
}

pub struct ToolRun {
    pub succeeded: bool,
    pub breach: Option<ToolBreach>,
    pub text: String,
}

/// Runs `command` in `work`, the only folder that it may write to.
pub fn run_tool(
    mut command: Command,
    profile: Profile,
    readable: Vec<PathBuf>,
    work: &Path,
    limits: ToolLimits,
    guard: &Guard,
) -> Result<ToolRun> {
    let files = Access { readable, writable: vec![work.into(), "/dev/null".into()] };
    let backstops =
        vec![(Resource::Fsize, limits.written + 1), (Resource::Data, 4 * limits.memory)];
    confine(&mut command, Policy { profile, files, limits: backstops }, guard.isolation)?;
    let action = format!("run {}", command.get_program().display());
    let kills_before = procfs::out_of_memory_kills();
    let output = Capture::new().cannot(&action)?;
    let mut run = || {
        command.current_dir(work).stdout(output.0.try_clone()?).stderr(output.0.try_clone()?);
        Group::spawn(&mut command)?.supervise(limits, &guard.cancel, || size_of_folder(work))
    };
    let (status, breach) = run().cannot(&action)?;
    guard.cancel.check()?;
    let (printed, text) = output.read().cannot(&action)?;
    let breach =
        breach.or((size_of_folder(work) + printed > limits.written).then_some(ToolBreach::Written));
    let from_outside = [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGTERM];
    if !status.success() && breach.is_none() {
        if status.signal() == Some(libc::SIGKILL) || procfs::out_of_memory_kills() != kills_before {
            return Err(Error::Judge(format!(
                "cannot {action}: it was killed, most likely because the machine ran out of memory"
            )));
        } else if status.signal().is_some_and(|signal| from_outside.contains(&signal)) {
            return Err(Error::Judge(format!("cannot {action}: it was told to stop ({status})")));
        }
    }
    Ok(ToolRun { succeeded: status.success() && breach.is_none(), breach, text })
}

/// Asks a toolchain about itself. No submission is involved, so it runs in the user's environment.
pub fn ask_tool(command: &mut Command) -> io::Result<String> {
    let (output, errors) = (Capture::new()?, Capture::new()?);
    command.stdout(output.0.try_clone()?).stderr(errors.0.try_clone()?);
    // It may hold a sanitizer, which would find the tool's own leaks.
    command.env_remove("LD_PRELOAD");
    let limits = ToolLimits { time: QUESTION_TIME, memory: u64::MAX, written: u64::MAX };
    match Group::spawn(command)?.supervise(limits, &Cancel::default(), || 0)? {
        (status, _) if status.success() => Ok(output.read()?.1),
        (status, _) => Err(io::Error::other(format!("{status} {}", errors.read()?.1).trim())),
    }
}

/// A tool and its descendants, in their keeper's process group.
struct Group {
    keeper: Child,
    tool: Option<Child>,
}

impl Group {
    fn spawn(command: &mut Command) -> io::Result<Group> {
        let mut keeper = own_binary::command(keeper::SUBCOMMAND);
        keeper.process_group(0).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let mut group = Group { keeper: keeper.spawn()?, tool: None };
        group.tool =
            Some(command.stdin(Stdio::null()).process_group(group.keeper.id() as i32).spawn()?);
        Ok(group)
    }

    fn supervise(
        mut self,
        limits: ToolLimits,
        cancel: &Cancel,
        written: impl Fn() -> u64,
    ) -> io::Result<(ExitStatus, Option<ToolBreach>)> {
        let group = Pid::from_child(&self.keeper);
        let tool = self.tool.as_mut().expect("a group is made with its tool");
        // A thread, since valgrind knows no pidfd. It leaves the tool to be reaped below.
        let ((alive, ended), pid) = (mpsc::channel::<()>(), Pid::from_child(tool));
        let waiter = thread::Builder::new().spawn(move || {
            let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
            let _ = rustix::io::retry_on_intr(|| process::waitid(WaitId::Pid(pid), options));
            drop(alive);
        })?;
        let (mut asleep, mut cpu_before, mut breach) = (Duration::ZERO, Duration::ZERO, None);
        while breach.is_none()
            && !cancel.is_set()
            && ended.recv_timeout(PERIOD) == Err(RecvTimeoutError::Timeout)
        {
            let tasks = Task::in_group(group);
            let cpu: Duration = tasks.iter().map(|task| task.cpu).sum();
            if cpu == cpu_before && !tasks.iter().any(|task| task.busy) {
                asleep += PERIOD;
            }
            cpu_before = cpu;
            breach = if tasks.iter().map(|task| task.resident).sum::<u64>() > limits.memory {
                Some(ToolBreach::Memory)
            } else if written() > limits.written {
                Some(ToolBreach::Written)
            } else {
                (cpu + asleep > limits.time).then_some(ToolBreach::Time)
            };
        }
        process::kill_process_group(group, Signal::KILL)?;
        let _ = waiter.join();
        Ok((tool.wait()?, breach))
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        let _ = process::kill_process_group(Pid::from_child(&self.keeper), Signal::KILL);
        for child in self.tool.iter_mut().chain([&mut self.keeper]) {
            let _ = child.wait();
        }
    }
}

fn size_of_folder(folder: &Path) -> u64 {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let size = |entry: std::fs::DirEntry| match entry.metadata() {
        Ok(found) if found.is_dir() => size_of_folder(&entry.path()),
        found => found.map_or(0, |found| found.size()),
    };
    entries.map(size).sum()
}
