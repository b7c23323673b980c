//! What building has in common across languages: the cache, the limits, and whose fault a failure is.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use sha2::{Digest, Sha256};

use super::cache::{self, Cache};
use super::failed_build::FailedBuild;
use super::made::Made;
use super::{bundled, c, go, java, misnamed, python, rust};
use crate::code::{Code, Language, SOURCE_STEM, Tool};
use crate::common::cancel::Cancel;
use crate::common::error::{Cannot, Error, Result};
use crate::common::text;
use crate::rules::{Failure, Role};
use crate::sandbox::{self, Guard, Isolation, Profile, Runtime, ToolBreach, ToolLimits, ToolRun};

/// The file that a build leaves in its build folder.
pub const OUTPUT: &str = "gj_output";

pub const LIMITS: ToolLimits =
    ToolLimits { time: Duration::from_secs(60), memory: 2 << 30, written: 256 << 20 };
/// The limits for building our own code, which for Go includes much of the standard library.
const SUPPORT_LIMITS: ToolLimits =
    ToolLimits { time: Duration::from_secs(900), memory: 16 << 30, written: 2 << 30 };

/// Programs that put a link to themselves on the `PATH` in place of a compiler.
const STAND_INS: [&str; 4] = ["ccache", "sccache", "distcc", "icecc"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Play,
    /// The same code, with no warnings.
    PlayQuietly,
    /// The same code, with the line of each instruction.
    Lines,
    /// Not optimized, for the user's own debugger.
    Debug,
}

/// The other files of an organizer's program, by their paths beside its main source.
pub type Companions = BTreeMap<String, Vec<u8>>;

/// One language's tools, as installed here.
pub trait Toolchain: Send + Sync {
    fn version(&self) -> &str;
    /// The files and folders that the tools must read.
    fn files(&self) -> Vec<PathBuf>;
    /// The flags and adapters, so that a change of them is a change of the cache's keys.
    fn recipe(&self) -> String;
    /// Fills the folder that all builds share, and returns the commands to run in it.
    fn prepare(&self, support: &Path) -> std::io::Result<Vec<Command>>;
    /// Sets up `work`, where the source lies as `file`, and returns the command that makes `OUTPUT`.
    fn command(&self, file: &str, work: &Path, support: &Path) -> Result<Command, Failure>;

    /// What `command` lacks for this purpose.
    fn flags(&self, _purpose: Purpose) -> &'static [&'static str] {
        &[]
    }

    /// Takes what is ours out of the compiler's text.
    fn tidy(&self, text: String) -> String {
        text
    }

    /// What runs the result of a build. `support` gives the folder that `prepare` has filled.
    fn runtime(&self, _support: &dyn Fn() -> Result<PathBuf>) -> Result<Runtime> {
        Ok(Runtime::Native)
    }
}

pub struct Compiler {
    language: Language,
    toolchain: Box<dyn Toolchain>,
    cache: Cache,
    isolation: Isolation,
    identity: Sha256,
}

impl Compiler {
    pub fn find(language: Language, isolation: Isolation) -> Result<Compiler> {
        let found: Result<Box<dyn Toolchain>, String> = match language {
            Language::C | Language::Cpp | Language::Library => {
                c::Cc::find(language).map(|found| Box::new(found) as _)
            }
            Language::Rust => rust::Rustc::find().map(|found| Box::new(found) as _),
            Language::Go => go::Go::find().map(|found| Box::new(found) as _),
            Language::Java => java::Jdk::find().map(|found| Box::new(found) as _),
            Language::Python => python::Python::find().map(|found| Box::new(found) as _),
        };
        let toolchain = found.map_err(|cause| broken(language, &cause))?;
        let described =
            (cache::FORMAT, language, toolchain.version(), toolchain.files(), toolchain.recipe());
        let identity = Sha256::new_with_prefix(format!("{described:?}"));
        Ok(Compiler { language, toolchain, cache: Cache::open()?, isolation, identity })
    }

    pub fn version(&self) -> &str {
        self.toolchain.version()
    }

    pub fn runtime(&self) -> Result<Runtime> {
        self.toolchain.runtime(&|| self.support())
    }

    /// The files and folders that its tools, and its players, may read.
    pub fn files(&self) -> Vec<PathBuf> {
        self.toolchain.files()
    }

    pub fn build(
        &self,
        code: &Code,
        companions: &Companions,
        purpose: Purpose,
        cancel: &Cancel,
    ) -> Result<Made, Failure> {
        let text = code.text();
        let source = text.as_bytes();
        // An unconfined build may hold files that a confined one could not have read.
        let tools = self.identity.clone().chain_update([self.isolation as u8]);
        let mut tools = tools.chain_update(format!("{:?}", self.toolchain.flags(purpose)));
        for (name, bytes) in companions {
            tools = tools.chain_update(format!("\0{name}\0{}\0", bytes.len())).chain_update(bytes);
        }
        let key = hex::encode(tools.chain_update(source).finalize());
        if let Some(kept) = self.cache.get(&key) {
            return Ok(Made::from_bytes(kept));
        }
        let again = if purpose == Purpose::Play { Purpose::PlayQuietly } else { purpose };
        let outcome = match self.compile(source, companions, purpose, cancel)? {
            // Whatever disturbed the tools may have passed, and left no trace in their text.
            // Nor may a warning fail a build, or stand among its errors.
            Err(failure) if failure.breach.is_none() => {
                self.compile(source, companions, again, cancel)?
            }
            outcome => outcome,
        };
        match outcome {
            Ok(made) => self.cache.put(&key, &made.to_bytes()).map(|()| made).map_err(Into::into),
            Err(failure) => Err(misnamed::instead_of_code(&code.bytes)
                .map_or_else(|| self.blame(failure, cancel), Failure::build)),
        }
    }

    /// Compiles the user's own file where it lies, so that a debugger finds it. It is not confined.
    pub fn compile_in_place(&self, file: &Path, work: &Path) -> Result<(), Failure> {
        let mut command =
            self.toolchain.command(&file.to_string_lossy(), work, &self.support()?)?;
        command.args(self.toolchain.flags(Purpose::Debug));
        if matches!(self.language, Language::C | Language::Cpp) {
            command.args(std::env::var("CFLAGS").unwrap_or_default().split_whitespace());
        }
        match self.run(command, work, None, LIMITS, &Isolation::Unconfined.into())? {
            run if run.succeeded => Ok(()),
            run => Err(Failure::build(format!(
                "it does not compile for debugging:\n{}",
                self.toolchain.tidy(run.text).trim_end()
            ))),
        }
    }

    /// A failure is the contestant's only if the build had room, and the same tools can build a good
    /// source right now. What the tools said proves nothing, since a source can make them say anything.
    fn blame(&self, failure: FailedBuild, cancel: &Cancel) -> Failure {
        if let Some(ours) = failure.lack_of_room(self.cache.free_space(), LIMITS.written) {
            return ours.into();
        }
        let message = match failure.breach {
            Some(ToolBreach::Time) => {
                format!("the build took more than {:?}. Do less at compile time.", LIMITS.time)
            }
            Some(ToolBreach::Memory) => format!(
                "the build needed more than {} of memory. Do less at compile time.",
                text::bytes(LIMITS.memory)
            ),
            Some(ToolBreach::Written) => format!(
                "the build wrote more than {}. Use less initialized data.",
                text::bytes(LIMITS.written)
            ),
            None => match self.compile(
                bundled::example(self.language, Role::Solver).as_bytes(),
                &Companions::new(),
                Purpose::PlayQuietly,
                cancel,
            ) {
                Ok(Ok(_)) => format!("it does not compile:\n{}", failure.text.trim_end()),
                Ok(Err(ours)) => return self.explain_own_failure(&ours, "a good source").into(),
                Err(failure) => return failure,
            },
        };
        Failure::build(message)
    }

    fn explain_own_failure(&self, failure: &FailedBuild, built: &str) -> Error {
        let said = format!("it fails on {built}: {}", failure.text.trim());
        failure
            .lack_of_room(self.cache.free_space(), LIMITS.written)
            .or_else(|| failure.taken_at_its_word())
            .unwrap_or_else(|| broken(self.language, &said))
    }

    fn compile(
        &self,
        source: &[u8],
        companions: &Companions,
        purpose: Purpose,
        cancel: &Cancel,
    ) -> Result<Result<Made, FailedBuild>, Failure> {
        let support = self.support()?;
        let build_folder = self.cache.build_folder()?;
        let work = build_folder.path();
        let file = format!("{SOURCE_STEM}.{}", self.language.extension());
        write_companions(work, companions)
            .and_then(|()| fs::write(work.join(&file), source))
            .cannot(format!("write to {}", work.display()))?;
        let mut command = self.toolchain.command(&file, work, &support)?;
        command.args(self.toolchain.flags(purpose));
        if !companions.is_empty() && matches!(self.language, Language::C | Language::Cpp) {
            let is_source = |name: &&String| Tool::language_of(name) == Some(self.language);
            command
                .arg("-I.")
                .args(companions.keys().filter(is_source).map(|name| format!("./{name}")));
            // The linker looks only in the libraries that are named after a source.
            command.arg("-lm");
        }
        let guard = Guard { isolation: self.isolation, cancel: cancel.clone() };
        let mut run = self.run(command, work, Some(&support), LIMITS, &guard)?;
        for ours in [work, &support] {
            run.text = run.text.replace(&format!("{}/", ours.display()), "");
        }
        run.text = self.toolchain.tidy(run.text);
        let output = work.join(OUTPUT);
        match output.symlink_metadata() {
            Ok(made) if run.succeeded && made.is_file() => {
                Ok(Ok(Made::new(fs::read(&output).cannot("read a build")?, &run.text)))
            }
            _ => Ok(Err(run.into())),
        }
    }

    fn support(&self) -> Result<PathBuf> {
        self.cache.support(&hex::encode(&self.identity.clone().finalize()[..16]), |folder| {
            for command in
                self.toolchain.prepare(folder).cannot(format!("write to {}", folder.display()))?
            {
                // This is our code alone. Before Linux 5.19, Landlock forbids every move from one
                // folder to another, and rustc makes one for a crate that others link to.
                let run =
                    self.run(command, folder, None, SUPPORT_LIMITS, &Isolation::Unconfined.into())?;
                if !run.succeeded {
                    return Err(self.explain_own_failure(&run.into(), "the adapter"));
                }
            }
            Ok(())
        })
    }

    fn run(
        &self,
        mut command: Command,
        work: &Path,
        support: Option<&Path>,
        limits: ToolLimits,
        guard: &Guard,
    ) -> Result<ToolRun> {
        let readable = self.toolchain.files().into_iter().chain(support.map(Into::into)).collect();
        // Not `work` itself, where Go would then ignore go.mod.
        let scratch = work.join("tmp");
        fs::create_dir_all(&scratch).cannot(format!("write to {}", work.display()))?;
        command.env("TMPDIR", scratch);
        sandbox::run_tool(command, Profile::Build, readable, work, limits, guard)
    }
}

/// Finds a program on the user's `PATH`, and asks it a question about itself.
pub fn ask(program: &str, arguments: &[&str]) -> Result<(PathBuf, String), String> {
    let path = which::which_all(program)
        .into_iter()
        .flatten()
        .find(|path| !is_stand_in(path))
        .ok_or_else(|| format!("`{program}` is not on the PATH"))?;
    let mut command = Command::new(&path);
    // Away from the submissions, whose go.mod or rust-toolchain.toml could pick the answer.
    command.args(arguments).current_dir("/").env("GOTOOLCHAIN", "local");
    let answer = sandbox::ask_tool(&mut command)
        .map_err(|error| format!("{} does not work: {error}", path.display()))?;
    Ok((path, answer))
}

/// Such a link only runs the next program of its name on the `PATH`, which a build cannot see.
fn is_stand_in(path: &Path) -> bool {
    path.canonicalize().is_ok_and(|real| STAND_INS.iter().any(|name| real.ends_with(name)))
}

pub fn write_files<'a>(
    folder: &Path,
    files: impl IntoIterator<Item = &'a (&'a str, &'a str)>,
) -> std::io::Result<()> {
    files.into_iter().try_for_each(|(name, text)| {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, text)
    })
}

pub fn write_companions(folder: &Path, files: &Companions) -> std::io::Result<()> {
    for (name, bytes) in files {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, bytes)?;
    }
    Ok(())
}

fn broken(language: Language, cause: &str) -> Error {
    let install = match language {
        Language::C | Language::Library => "a C compiler (on Debian: apt install gcc)",
        Language::Cpp => "a C++ compiler (on Debian: apt install g++)",
        Language::Rust => "Rust 1.89 or later (with rustup) and a C compiler",
        Language::Go => "Go 1.19 or later and a C compiler (on Debian: apt install golang-go gcc)",
        Language::Python => "Python 3.8 or later, with ctypes (on Debian: apt install python3)",
        Language::Java => {
            "a JDK, version 17 or later (on Debian: apt install default-jdk-headless)"
        }
    };
    Error::Judge(format!(
        "the judge cannot build {}: {}. Install {install}.",
        language.title(),
        cause.trim_end_matches('.')
    ))
}
