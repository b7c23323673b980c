//! Rust: `rustc` alone, against the API crate built once.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::bundled::API_CRATE;
use super::c::{self, LEAN_LINK};
use super::compiler::{OUTPUT, Purpose, Toolchain, ask, write_files};
use crate::code::Language;
use crate::common::error::Result;
use crate::rules::Failure;

const FLAGS: [&str; 2] = ["--edition=2024", "-Ccodegen-units=1"];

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
        format!("{FLAGS:?} {LEAN_LINK} {API_CRATE:?}")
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

    fn prepare(&self, support: &Path) -> io::Result<Option<Command>> {
        write_files(&support.join("guessjudge-api"), API_CRATE)?;
        let mut command = self.rustc();
        command.args(["--crate-type=rlib", "--crate-name=guessjudge_api", "guessjudge-api/lib.rs"]);
        command.args(self.flags(Purpose::PlayQuietly));
        command.arg(format!("--remap-path-prefix={}=", support.display()));
        Ok(Some(command))
    }

    fn command(&self, file: &str, _work: &Path, support: &Path) -> Result<Command, Failure> {
        let mut command = self.rustc();
        command
            .args(["--crate-type=cdylib", "--crate-name=player", "--extern=guessjudge_api", "-L"])
            .arg(support);
        command
            .arg(format!("-Clinker={}", self.linker.path.display()))
            .arg(format!("-Clink-arg={LEAN_LINK}"));
        command.args(["-o", OUTPUT, file]);
        Ok(command)
    }
}
