//! Rust: `rustc` alone, against the API crate built once.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use super::bundled::{API_CRATE, RUST_MAIN};
use super::c::{self, LEAN_LINK};
use super::compiler::{OUTPUT, Purpose, Toolchain, ask, write_files};
use crate::code::Language;
use crate::common::error::{Cannot, Result};
use crate::rules::Failure;

const FLAGS: [&str; 1] = ["-Ccodegen-units=1"];
const EDITION: &str = "--edition=2024";
/// Programs that were written for other judges break rules that are new in 2024, or use `gen` as a name.
const PROGRAM_FLAGS: [&str; 1] = ["--cap-lints=warn"];
const WITH_MAIN: &str = "gj_program.rs";
const OLDER_EDITION: &str = "--edition=2021";

pub struct Rustc {
    sysroot: PathBuf,
    version: String,
    linker: c::Cc,
}

impl Rustc {
    /// Finds the real compiler, since rustup's stand-in needs the user's home.
    pub fn find() -> Result<Rustc, String> {
        let sysroot = PathBuf::from(ask("rustc", &["--print", "sysroot"])?.1.trim());
        let version = ask("rustc", &["--version"])?.1.trim().into();
        Ok(Rustc { sysroot, version, linker: c::Cc::find(Language::C)? })
    }

    fn rustc(&self) -> Command {
        let mut command = self.linker.in_clean_environment(&self.sysroot.join("bin/rustc"));
        command.args(FLAGS).arg("--sysroot").arg(&self.sysroot);
        command
    }
}

impl Toolchain for Rustc {
    fn version(&self) -> &str {
        &self.version
    }

    fn files(&self) -> Vec<PathBuf> {
        ["bin", "lib"]
            .map(|part| self.sysroot.join(part))
            .into_iter()
            .chain(self.linker.files())
            .collect()
    }

    fn recipe(&self) -> String {
        format!("{FLAGS:?} {EDITION} {PROGRAM_FLAGS:?} {RUST_MAIN} {LEAN_LINK} {API_CRATE:?}")
    }

    fn flags(&self, purpose: Purpose) -> &'static [&'static str] {
        match purpose {
            Purpose::Play => &["-Copt-level=2", "-Cstrip=symbols"],
            Purpose::PlayQuietly => &["-Copt-level=2", "-Cstrip=symbols", "-Awarnings"],
            Purpose::Lines => &["-Copt-level=2", "-Cdebuginfo=line-tables-only", "-Awarnings"],
            // Arithmetic wraps, as it does in the judge's own build.
            Purpose::Debug => &["-g", "-Cdebug-assertions=off", "-Awarnings"],
        }
    }

    fn prepare(&self, support: &Path) -> io::Result<Vec<Command>> {
        write_files(&support.join("guessjudge-api"), API_CRATE)?;
        let mut command = self.rustc();
        command.args([
            "--crate-type=rlib",
            "--crate-name=guessjudge_api",
            "guessjudge-api/lib.rs",
            EDITION,
        ]);
        command.args(self.flags(Purpose::PlayQuietly));
        command.arg(format!("--remap-path-prefix={}=", support.display()));
        Ok(vec![command])
    }

    fn command(&self, file: &str, work: &Path, support: &Path) -> Result<Command, Failure> {
        let mut command = self.rustc();
        command
            .args(["--crate-type=cdylib", "--crate-name=player", "--extern=guessjudge_api", "-L"])
            .arg(support);
        command
            .arg(format!("-Clinker={}", self.linker.path.display()))
            .arg(format!("-Clink-arg={LEAN_LINK}"));
        let source = fs::read_to_string(work.join(file)).cannot(format!("read {file}"))?;
        if !is_program(&source) {
            command.args([EDITION, "-o", OUTPUT, file]);
            return Ok(command);
        }
        // The user's own file is never written to, and the copy is named as it in every message.
        fs::write(work.join(WITH_MAIN), format!("{source}\n{RUST_MAIN}"))
            .cannot(format!("write to {}", work.display()))?;
        let edition = if has_let_chain(&source) { EDITION } else { OLDER_EDITION };
        command.args(PROGRAM_FLAGS).arg(format!("--remap-path-prefix={WITH_MAIN}={file}"));
        command.args([edition, "-o", OUTPUT, WITH_MAIN]);
        Ok(command)
    }
}

/// A library exports no `main` by itself, so a program gets one that calls its own.
fn is_program(source: &str) -> bool {
    source.contains("fn main")
        && !source.contains("guessjudge_api")
        && !source.contains("gj_")
        && !source.contains("no_main")
}

/// It is the one thing that programs use which needs the edition of 2024.
fn has_let_chain(source: &str) -> bool {
    let mut conditions = source.split('{').filter_map(|piece| piece.rsplit(';').next());
    conditions.any(|condition| {
        let is_let = ["if let ", "while let "].iter().any(|start| condition.contains(start));
        condition.contains("&& let ") || is_let && outside_brackets(condition).contains("&&")
    })
}

/// Within brackets, `&&` belongs to a pattern or a closure.
fn outside_brackets(code: &str) -> String {
    let (mut outside, mut depth) = (String::new(), 0_usize);
    for character in code.chars() {
        match character {
            '(' | '[' => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
            _ if depth == 0 => outside.push(character),
            _ => {}
        }
    }
    outside
}
