//! The judge's side of a launcher.

use std::ffi::OsString;
use std::io::{self, IoSlice, Read, Write};
use std::mem::{self, MaybeUninit};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use rustix::net::{self, SendAncillaryBuffer, SendAncillaryMessage, SendFlags};
use rustix::process::{Pid, Resource, Signal, kill_process_group};

use super::core_pin::CorePin;
use super::java::Jvm;
use super::memory_file::{self, Capture};
use super::python::Interpreter;
use super::stall::Housekeeping;
use super::tripwire::Tripwire;
use super::watch::Watch;
use super::{environment, own_binary};
use crate::code::Language;
use crate::common::cancel::Cancel;
use crate::common::error::{Cannot, Error, Result};
use crate::rules::{Limits, Role};
use crate::sandbox::launcher::{CONFINED, SUBCOMMAND};
use crate::sandbox::protocol::setup::{DESCRIPTORS, EntryPoint, Exit, LaunchSetup, TRACE_VARIABLE};
use crate::sandbox::walls::confine::{Guard, Isolation, Policy, confine};
use crate::sandbox::walls::files::Access;
use crate::sandbox::walls::rlimits;
use crate::sandbox::walls::syscalls::Profile;

/// A submission, ready to play.
pub struct Runnable {
    /// That of the file which was handed in.
    pub language: Language,
    pub code: Vec<u8>,
    pub setup: LaunchSetup,
    pub runtime: Runtime,
}

pub enum Runtime {
    /// The code is a shared library.
    Native,
    /// The code is bytecode for this interpreter.
    Python { interpreter: Interpreter, function: Option<String> },
    /// The code is a program's classes.
    Java(Jvm),
    /// There is no code, but a `run` file. It may read these files, and finds commands on this path.
    Script { files: Vec<PathBuf>, path: OsString },
}

/// Where an organizer's tool runs, and what it may touch beside its own folder.
pub struct Workplace {
    pub home: PathBuf,
    pub readable: Vec<PathBuf>,
    pub writable: Vec<PathBuf>,
    /// Its own name comes first.
    pub arguments: Vec<String>,
}

impl Runnable {
    pub fn is_program(&self) -> bool {
        self.setup.entry_point == EntryPoint::Program
    }

    /// Whether it is a function player whose runtime survives a fork, as Go's does not.
    pub fn can_branch(&self) -> bool {
        matches!(self.setup.entry_point, EntryPoint::Player(Role::Solver | Role::Guesser))
            && self.housekeeping() == Housekeeping::None
    }

    pub(super) fn housekeeping(&self) -> Housekeeping {
        match self.runtime {
            Runtime::Java(_) => Housekeeping::Java,
            Runtime::Native if self.setup.awaits_runtime => Housekeeping::Go,
            Runtime::Native | Runtime::Python { .. } | Runtime::Script { .. } => Housekeeping::None,
        }
    }

    /// The command that starts its launcher.
    pub(super) fn launcher(
        &self,
        limits: &Limits,
        arguments: &[String],
        mut confined: bool,
    ) -> Command {
        let mut setup = LaunchSetup { arguments: arguments.into(), ..self.setup.clone() };
        let mut command = own_binary::command(SUBCOMMAND);
        match &self.runtime {
            Runtime::Python { interpreter, function } => {
                return interpreter.launcher(&setup, function.as_deref(), confined);
            }
            Runtime::Java(jvm) => setup.jvm = Some(jvm.setup(limits.memory)),
            Runtime::Script { path, .. } => {
                command.env("PATH", path);
                setup.is_script = true;
                // The launcher's own walls stay. A player's further filter would keep it from starting.
                confined = false;
            }
            Runtime::Native => {
                command.envs(environment::for_library(&self.code));
            }
        }
        command.arg(serde_json::to_string(&setup).expect("a setup is plain data"));
        command.args(confined.then_some(CONFINED)).args(arguments.iter().map(|_| "room"));
        command
    }
}

/// Starts one submission's players. It must stay on the thread that started it, whose end kills it.
pub struct Launcher {
    process: Child,
    control: UnixStream,
    log: Capture,
    code: OwnedFd,
    pub(super) watch: Watch,
    pub(super) cancel: Cancel,
    pub(super) housekeeping: Housekeeping,
    /// Only a player that branches needs one.
    tripwire: Option<Tripwire>,
    _pin: Option<CorePin>,
}

impl Launcher {
    pub fn start(runnable: &Runnable, limits: &Limits, guard: &Guard) -> Result<Launcher> {
        Launcher::start_with(runnable, limits, guard, None, None)
    }

    /// Its players say where they die. Python's do so when their calls are `depth` deep.
    pub fn tracing(
        runnable: &Runnable,
        limits: &Limits,
        guard: &Guard,
        depth: u64,
    ) -> Result<Launcher> {
        Launcher::start_with(runnable, limits, guard, Some(depth), None)
    }

    pub fn for_tool(
        runnable: &Runnable,
        limits: &Limits,
        guard: &Guard,
        place: Workplace,
    ) -> Result<Launcher> {
        Launcher::start_with(runnable, limits, guard, None, Some(place))
    }

    fn start_with(
        runnable: &Runnable,
        limits: &Limits,
        guard: &Guard,
        depth: Option<u64>,
        place: Option<Workplace>,
    ) -> Result<Launcher> {
        let confined = guard.isolation == Isolation::Confined;
        let arguments = place.as_ref().map_or(&[][..], |place| &place.arguments);
        let mut command = runnable.launcher(limits, arguments, confined);
        command.current_dir("/");
        let (mut profile, readable) = match &runnable.runtime {
            Runtime::Native => (Profile::Library, vec![own_binary::path()]),
            Runtime::Python { interpreter, .. } => (Profile::Python, interpreter.files.clone()),
            Runtime::Script { files, .. } => {
                (Profile::Organizer, [&files[..], &[own_binary::path()]].concat())
            }
            Runtime::Java(jvm) => (Profile::Java, [&jvm.files[..], &[own_binary::path()]].concat()),
        };
        command.envs(depth.map(|depth| (TRACE_VARIABLE, depth.to_string())));
        let mut files = Access { readable, writable: Vec::new() };
        if let Some(place) = place {
            profile = Profile::Organizer;
            command.current_dir(&place.home);
            files
                .readable
                .extend(place.readable.into_iter().chain([place.home, "/dev/urandom".into()]));
            files.writable.extend(place.writable.into_iter().chain(["/dev/null".into()]));
        }
        let mut policy = Policy { profile, files, limits: rlimits::for_players(limits)? };
        if own_binary::under_valgrind() {
            // Valgrind keeps descriptors of its own, and refuses a limit on them.
            policy.limits.retain(|&(resource, _)| resource != Resource::Nofile);
        }
        confine(&mut command, policy, guard.isolation)?;
        Launcher::spawn(command, runnable, limits, guard.cancel.clone())
            .cannot("start the launcher")
    }

    fn spawn(
        mut command: Command,
        runnable: &Runnable,
        limits: &Limits,
        cancel: Cancel,
    ) -> io::Result<Launcher> {
        let period = (limits.time / 10).clamp(Duration::from_millis(2), Duration::from_millis(10));
        // Started before the pin, so that it need not wait for the player's core.
        let watch = Watch::start(period, cancel.clone())?;
        let _pin = CorePin::new();
        let (code, log) = (memory_file::sealed(&runnable.code)?, Capture::new()?);
        let (control, theirs) = UnixStream::pair()?;
        // In a group of its own, a Ctrl-C cannot reach a player and pass for its crash.
        command.process_group(0);
        // Python looks at what kind of file its stdin is only once, as it starts.
        command.stdin(if runnable.is_program() { Stdio::piped() } else { Stdio::null() });
        command.stdout(OwnedFd::from(theirs)).stderr(log.0.try_clone()?);
        let housekeeping = runnable.housekeeping();
        Ok(Launcher {
            process: command.spawn()?,
            control,
            log,
            code,
            watch,
            cancel,
            housekeeping,
            tripwire: None,
            _pin,
        })
    }

    pub(super) fn pid(&self) -> Pid {
        Pid::from_child(&self.process)
    }

    pub(super) fn set_tripwire(&mut self) -> io::Result<()> {
        if self.tripwire.is_none() {
            self.tripwire = Some(Tripwire::new(self.pid())?);
        }
        Ok(())
    }

    pub(super) fn fork(
        &self,
        request: u8,
        moves: BorrowedFd,
        replies: BorrowedFd,
        output: BorrowedFd,
        program_stdout: Option<BorrowedFd>,
    ) -> io::Result<()> {
        let mut descriptors = vec![moves, replies, self.code.as_fd(), output];
        descriptors.extend(program_stdout);
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(DESCRIPTORS))];
        let mut extras = SendAncillaryBuffer::new(&mut space);
        extras.push(SendAncillaryMessage::ScmRights(&descriptors));
        net::sendmsg(&self.control, &[IoSlice::new(&[request])], &mut extras, SendFlags::NOSIGNAL)?;
        Ok(())
    }

    pub(super) fn reap(&self, player: Pid) -> io::Result<Exit> {
        (&self.control).write_all(&player.as_raw_pid().to_ne_bytes())?;
        let mut bytes = [0; size_of::<Exit>()];
        (&self.control).read_exact(&mut bytes)?;
        // SAFETY: `Exit` is plain integers, for which any bytes are valid.
        Ok(unsafe { mem::transmute::<[u8; size_of::<Exit>()], Exit>(bytes) })
    }

    /// Explains a failure with whatever the launcher said.
    pub(super) fn failure(&self, cause: io::Error) -> Error {
        Error::Judge(match self.log.read() {
            Ok((1.., said)) => format!("the launcher failed: {}", said.trim()),
            _ => format!("the launcher was killed or failed: {cause}"),
        })
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        self.watch.end();
        // The group holds whatever an organizer's script has left running.
        let _ = kill_process_group(self.pid(), Signal::KILL);
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
