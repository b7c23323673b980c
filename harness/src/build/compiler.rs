//! What building has in common across languages: the cache, the limits, and whose fault a failure is.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use sha2::{Digest, Sha256};

use super::cache::Cache;
use super::{bundled, c, go, python, rust};
use crate::contest::Language;
use crate::error::{Cannot, Error, Result};
use crate::rules::Role;
use crate::sandbox::{self, Interpreter, Isolation, ToolBreach, ToolLimits, ToolRun};
use crate::submission::{Refusal, SOURCE_STEM};
use crate::text;

/// The file that a build leaves in its workshop.
pub const OUTPUT: &str = "gj_output";

const LIMITS: ToolLimits =
    ToolLimits { time: Duration::from_secs(60), memory: 2 << 30, written: 256 << 20 };
/// For our own code, which for Go includes much of the standard library.
const SUPPORT_LIMITS: ToolLimits =
    ToolLimits { time: Duration::from_secs(900), memory: 16 << 30, written: 2 << 30 };

/// One language's tools, as installed here.
pub trait Toolchain: Send + Sync {
    fn version(&self) -> &str;
    /// The files and folders that the tools must read.
    fn files(&self) -> Vec<PathBuf>;
    /// The flags and adapters, so that a change of them is a change of the cache's keys.
    fn recipe(&self) -> String;
    /// Fills the folder that all builds share, and may return a command to run in it.
    fn prepare(&self, support: &Path) -> std::io::Result<Option<Command>>;
    /// Sets up `work`, where the source lies as `file`, and returns the command that makes `OUTPUT`.
    fn command(&self, file: &str, work: &Path, support: &Path) -> Result<Command, Refusal>;

    /// Takes what is ours out of the compiler's text.
    fn tidy(&self, text: String) -> String {
        text
    }

    fn interpreter(&self) -> Option<&Interpreter> {
        None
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
                c::Compiler::find(language).map(|found| Box::new(found) as _)
            }
            Language::Rust => rust::Rustc::find().map(|found| Box::new(found) as _),
            Language::Go => go::Go::find().map(|found| Box::new(found) as _),
            Language::Python => python::Python::find().map(|found| Box::new(found) as _),
        };
        let toolchain = found.map_err(|cause| broken(language, &cause))?;
        let described =
            (language, isolation, toolchain.version(), toolchain.files(), toolchain.recipe());
        let identity = Sha256::new_with_prefix(format!("{described:?}"));
        Ok(Compiler { language, toolchain, cache: Cache::open()?, isolation, identity })
    }

    pub fn version(&self) -> &str {
        self.toolchain.version()
    }

    pub fn interpreter(&self) -> Option<&Interpreter> {
        self.toolchain.interpreter()
    }

    pub fn build(&self, source: &[u8]) -> Result<Vec<u8>, Refusal> {
        let key = hex::encode(self.identity.clone().chain_update(source).finalize());
        if let Some(output) = self.cache.get(&key) {
            return Ok(output);
        }
        match self.compile(source)? {
            Ok(output) => self.cache.put(&key, &output).map(|()| output).map_err(Into::into),
            Err(failure) => Err(self.blame(failure)),
        }
    }

    /// A failure is the contestant's only if the same tools can build a good source right now.
    fn blame(&self, failure: ToolRun) -> Refusal {
        // A tool that hits the cap on one file's size removes that file, and leaves only its word.
        let said = failure.text.to_lowercase();
        let message = match failure
            .breach
            .or(said.contains("file size limit exceeded").then_some(ToolBreach::Written))
        {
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
            None if self.cache.free_space() < LIMITS.written && said.contains("no space left") => {
                return Error::Judge(
                    "the disk that holds the build cache is full; free some space".into(),
                )
                .into();
            }
            None => match self.compile(bundled::example(self.language, Role::Solver).as_bytes()) {
                Ok(Ok(_)) => format!("it does not compile:\n{}", failure.text.trim_end()),
                Ok(Err(ours)) => {
                    return broken(
                        self.language,
                        &format!("it fails on a good source: {}", ours.text.trim()),
                    )
                    .into();
                }
                Err(refusal) => return refusal,
            },
        };
        Refusal::build(message)
    }

    fn compile(&self, source: &[u8]) -> Result<Result<Vec<u8>, ToolRun>, Refusal> {
        let support = self.support()?;
        let workshop = self.cache.workshop()?;
        let work = workshop.path();
        let file = format!("{SOURCE_STEM}.{}", self.language.extension());
        fs::write(work.join(&file), source).cannot(format!("write to {}", work.display()))?;
        let command = self.toolchain.command(&file, work, &support)?;
        let mut run = self.run(command, work, Some(&support), LIMITS)?;
        let output = work.join(OUTPUT);
        match output.symlink_metadata() {
            Ok(made) if run.succeeded && made.len() > Language::Library.max_size() => {
                let most = text::bytes(Language::Library.max_size());
                Err(Refusal::build(format!(
                    "it builds to more than {most}. Use less initialized data."
                )))
            }
            Ok(made) if run.succeeded && made.is_file() => {
                Ok(Ok(fs::read(&output).cannot("read a build")?))
            }
            _ => {
                for ours in [work, &support] {
                    run.text = run.text.replace(&format!("{}/", ours.display()), "");
                }
                run.text = self.toolchain.tidy(run.text);
                Ok(Err(run))
            }
        }
    }

    fn support(&self) -> Result<PathBuf> {
        self.cache.support(&hex::encode(&self.identity.clone().finalize()[..16]), |folder| {
            let command =
                self.toolchain.prepare(folder).cannot(format!("write to {}", folder.display()))?;
            match command
                .map(|command| self.run(command, folder, None, SUPPORT_LIMITS))
                .transpose()?
            {
                Some(run) if !run.succeeded => Err(broken(
                    self.language,
                    &format!("it fails on the adapter: {}", run.text.trim()),
                )),
                _ => Ok(()),
            }
        })
    }

    fn run(
        &self,
        mut command: Command,
        work: &Path,
        support: Option<&Path>,
        limits: ToolLimits,
    ) -> Result<ToolRun> {
        let readable = self.toolchain.files().into_iter().chain(support.map(Into::into)).collect();
        // Not `work` itself, where Go would then ignore go.mod.
        let scratch = work.join("tmp");
        fs::create_dir(&scratch).cannot(format!("write to {}", work.display()))?;
        command.env("TMPDIR", scratch);
        sandbox::run_tool(command, readable, work, limits, self.isolation)
    }
}

/// Finds a program on the user's `PATH`, and asks it a question about itself.
pub fn ask(program: &str, arguments: &[&str]) -> Result<(PathBuf, String), String> {
    let path = which::which(program).map_err(|_| format!("`{program}` is not on the PATH"))?;
    let mut command = Command::new(&path);
    // Away from the submissions, whose go.mod or rust-toolchain.toml could pick the answer.
    command.args(arguments).current_dir("/").env("GOTOOLCHAIN", "local");
    let answer = sandbox::ask_tool(&mut command)
        .map_err(|error| format!("{} does not work: {error}", path.display()))?;
    Ok((path, answer))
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

fn broken(language: Language, cause: &str) -> Error {
    let install = match language {
        Language::C | Language::Library => "a C compiler (on Debian: apt install gcc)",
        Language::Cpp => "a C++ compiler (on Debian: apt install g++)",
        Language::Rust => "Rust 1.89 or later (with rustup) and a C compiler",
        Language::Go => "Go 1.19 or later and a C compiler (on Debian: apt install golang-go gcc)",
        Language::Python => "Python 3.8 or later, with ctypes (on Debian: apt install python3)",
    };
    Error::Judge(format!(
        "the judge cannot build {}: {}. Install {install}.",
        language.title(),
        cause.trim_end_matches('.')
    ))
}
