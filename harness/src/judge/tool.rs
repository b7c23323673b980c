//! Runs an organizer's interactor or grader, confined, and says whose fault its failure is.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::death;
use super::ending::load_failure;
use crate::build::{BuildFolder, BuiltTool, Cache};
use crate::code::{Links, read_file};
use crate::common::error::{Cannot, Result};
use crate::common::text;
use crate::package::{Package, TestCase};
use crate::rules::{Failure, Limits, Occasion};
use crate::sandbox::{
    Aftermath, Breach, Budget, Death, Guard, Heard, Launcher, Message, Program, Runtime, Workplace,
};

/// How much of a feedback file is kept.
const KEPT_MESSAGE: u64 = 4 << 10;

/// What one game is made from.
#[derive(Clone, Copy)]
pub enum Material<'a> {
    Secret(i64),
    Case(&'a Package, &'a TestCase),
}

/// Starts the interactor anew for each game, and keeps the files that it is given.
pub struct Interactor<'a> {
    tool: &'a BuiltTool,
    limits: Limits,
    guard: &'a Guard,
    /// It holds one game's input, answer and feedback, and never anything else.
    desk: BuildFolder,
    /// With the flags that it was started for.
    launcher: Option<(Vec<String>, Launcher)>,
}

/// What an interactor has written in its feedback folder.
#[derive(Default)]
pub struct Feedback {
    pub team_message: Option<String>,
    pub judge_message: Option<String>,
    pub score: Option<String>,
    pub multiplier: Option<String>,
}

/// What a tool may use for one game or one group.
pub fn limits(package: Option<&Package>) -> Limits {
    let stated = package.map(|package| &package.config.limits);
    Limits {
        time: stated.and_then(|limits| limits.validation_time).unwrap_or(Duration::from_secs(60)),
        memory: stated.and_then(|limits| limits.validation_memory).unwrap_or(2 << 30),
        output: stated.and_then(|limits| limits.validation_output).unwrap_or(8 << 20),
        ..Limits::default()
    }
}

impl Material<'_> {
    pub fn occasion(self) -> Occasion {
        match self {
            Material::Secret(secret) => Occasion::Secret(secret),
            Material::Case(_, case) => Occasion::Case(case.name.clone()),
        }
    }
}

impl<'a> Interactor<'a> {
    pub fn new(tool: &'a BuiltTool, limits: Limits, guard: &'a Guard) -> Result<Interactor<'a>> {
        let desk = Cache::open()?.build_folder()?;
        let make = || {
            fs::create_dir(desk.path().join("feedback"))
                .and_then(|()| fs::write(desk.path().join("answer"), ""))
        };
        make().cannot(format!("write to {}", desk.path().display()))?;
        Ok(Interactor { tool, limits, guard, desk, launcher: None })
    }

    pub fn feedback_folder(&self) -> PathBuf {
        self.desk.path().join("feedback")
    }

    /// `patience` is how long the player may take on the clock, which the interactor may sleep through.
    pub fn start(&mut self, material: Material, patience: Duration) -> Result<Program<'_>> {
        self.lay_out(material)
            .cannot(format!("set up {} for the interactor", material.occasion()))?;
        let flags = match material {
            Material::Secret(_) => &[][..],
            Material::Case(_, case) => &case.flags,
        };
        // A new launcher also ends whatever a script has left running.
        let is_script = matches!(self.tool.runnable.runtime, Runtime::Script { .. });
        let kept = self.launcher.take().filter(|(known, _)| known == flags && !is_script);
        let launcher = match kept {
            Some((_, launcher)) => launcher,
            None => Launcher::for_tool(
                &self.tool.runnable,
                &self.limits,
                self.guard,
                self.workplace(flags),
            )?,
        };
        let (_, launcher) = self.launcher.insert((flags.into(), launcher));
        let budget =
            Budget { clock: self.limits.time + patience, ..Budget::for_one_game(&self.limits) };
        let mut program = Program::start(launcher, budget)?;
        program.make_interactor();
        Ok(program)
    }

    /// After a failure of the machine's, nothing of the last game can be trusted to be over.
    pub fn forget_launcher(&mut self) {
        self.launcher = None;
    }

    fn workplace(&self, flags: &[String]) -> Workplace {
        let desk = self.desk.path().display();
        let files =
            [format!("{desk}/input"), format!("{desk}/answer"), format!("{desk}/feedback/")];
        Workplace {
            home: self.tool.home().into(),
            readable: vec![self.desk.path().into()],
            writable: vec![self.feedback_folder()],
            arguments: [&[self.tool.command()], &files[..], flags].concat(),
        }
    }

    fn lay_out(&self, material: Material) -> io::Result<()> {
        for entry in fs::read_dir(self.feedback_folder())? {
            let entry = entry?;
            if entry.file_type()?.is_dir() {
                fs::remove_dir_all(entry.path())?;
            } else {
                fs::remove_file(entry.path())?;
            }
        }
        // Some file systems write a file that was cut to nothing straight to the disk, but not a new one.
        let new_file = |name| {
            let path = self.desk.path().join(name);
            let _ = fs::remove_file(&path);
            File::create_new(path)
        };
        match material {
            Material::Secret(secret) => {
                new_file("input")?.write_all(format!("{secret}\n").as_bytes())
            }
            Material::Case(package, case) => {
                package.files.copy(&case.input, &mut new_file("input")?)?;
                package.files.copy(&case.answer, &mut new_file("answer")?)
            }
        }
    }
}

impl Feedback {
    pub fn read(folder: &Path) -> Feedback {
        let read = |name: &str| {
            let bytes = read_file(&folder.join(name), Links::Refuse, KEPT_MESSAGE).ok()?;
            let cut = if bytes.len() as u64 > KEPT_MESSAGE { " [cut]" } else { "" };
            Some(format!("{}{cut}", String::from_utf8_lossy(&bytes).trim()))
        };
        Feedback {
            team_message: read("teammessage.txt").filter(|message| !message.is_empty()),
            judge_message: read("judgemessage.txt"),
            score: read("score.txt"),
            multiplier: read("score_multiplier.txt"),
        }
    }
}

/// The status with which a tool has ended, if that is one of those `due`. The error says what it did instead.
pub fn status(
    tool: &BuiltTool,
    limits: &Limits,
    aftermath: &Aftermath,
    due: &[i32],
) -> Result<i32, String> {
    let what = match (aftermath.breach, aftermath.death, &aftermath.last_frame) {
        (None, Some(Death::Exit(status)), _) if due.contains(&status) => return Ok(status),
        (Some(Breach::Cpu | Breach::Clock), ..) => format!("took more than {:?}", limits.time),
        (Some(_), ..) => {
            format!("used more than {} of memory, or too many threads", text::bytes(limits.memory))
        }
        (_, Some(Death::Signal(libc::SIGXFSZ)), _) => {
            format!("wrote more than {}", text::bytes(limits.output))
        }
        (_, _, Some(Message::LoadFailed(said))) => {
            format!("does not load: {}", load_failure(&tool.runnable.runtime, said).message())
        }
        (_, _, Some(Message::Crashed(said) | Message::OutOfMemory(said))) => said.clone(),
        (_, Some(Death::Exit(status)), _) => {
            let due: Vec<String> = due.iter().map(i32::to_string).collect();
            format!("exited with status {status}, and not with {}", due.join(" or "))
        }
        (_, death, _) => death::crash(death, &aftermath.output).message.unwrap_or_default(),
    };
    Err(tool.with_own_name(format!("{what}\n{}", aftermath.output).trim_end()))
}

/// Runs a package's grader on one group's results, and returns what it printed.
pub fn grade(
    grader: &BuiltTool,
    limits: &Limits,
    guard: &Guard,
    flags: &[String],
    input: &str,
) -> Result<String, Failure> {
    let arguments = [&[grader.command()], flags].concat();
    let place = Workplace {
        home: grader.home().into(),
        readable: Vec::new(),
        writable: Vec::new(),
        arguments,
    };
    let mut launcher = Launcher::for_tool(&grader.runnable, limits, guard, place)?;
    let mut program = Program::start(&mut launcher, Budget::for_one_game(limits))?;
    program.streams.send(input.as_bytes());
    program.streams.close_input();
    let mut printed = Vec::new();
    while let Heard::Bytes(bytes) = program.streams.hear().cannot("read the grader's result")? {
        if printed.len() < KEPT_MESSAGE as usize {
            printed.extend(bytes);
        }
    }
    program.streams.await_end().cannot("wait for the grader")?;
    status(grader, limits, &program.finish()?, &[0])
        .map_err(|what| Failure::Organizer(format!("the grader {what}")))?;
    Ok(String::from_utf8_lossy(&printed).into())
}
