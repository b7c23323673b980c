//! C and C++. Rust and Go link through this compiler too.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use super::bundled::HEADER;
use super::compiler::{OUTPUT, Toolchain, ask};
use crate::contest::Language;
use crate::error::Result;
use crate::submission::Refusal;

const FLAGS: [&str; 6] = ["-O2", "-w", "-shared", "-fPIC", "-pipe", "-s"];
/// Fewer libraries, segments and lookups for the loader, which runs once for every game.
pub const LEAN_LINK: &str = "-Wl,--as-needed,-Bsymbolic-functions,-z,noseparate-code,-z,norelro";

pub struct Compiler {
    pub path: PathBuf,
    version: String,
    standard: &'static str,
}

impl Compiler {
    pub fn find(language: Language) -> Result<Compiler, String> {
        let (program, standard) =
            if language == Language::Cpp { ("c++", "-std=gnu++20") } else { ("cc", "-std=gnu17") };
        let (path, answer) = ask(program, &["--version"])?;
        Ok(Compiler { path, version: answer.lines().next().unwrap_or(program).into(), standard })
    }

    /// A command that can find the assembler and the linker, and nothing else of the user's.
    pub fn in_clean_environment(&self, program: &Path) -> Command {
        let mut search = OsString::from(self.path.parent().unwrap_or(Path::new("/usr/bin")));
        search.push(":/usr/bin:/bin");
        let mut command = Command::new(program);
        command.env_clear().env("PATH", search).env("CCACHE_DISABLE", "1");
        command
    }
}

impl Toolchain for Compiler {
    fn version(&self) -> &str {
        &self.version
    }

    /// Not a whole prefix: `/usr/src` or `~/.local/share` may well hold the contest.
    fn files(&self) -> Vec<PathBuf> {
        let real = self.path.canonicalize().unwrap_or_else(|_| self.path.clone());
        let triple = format!("{}-conda-linux-gnu", std::env::consts::ARCH);
        let parts = ["bin", "include", "lib", "lib64", "libexec", &triple];
        let prefixes = [Some(Path::new("/usr")), real.ancestors().nth(2)].into_iter().flatten();
        let installed = prefixes.flat_map(|prefix| parts.map(|part| prefix.join(part)));
        installed
            .chain(["/bin", "/usr/local/include"].map(PathBuf::from))
            .chain([real.clone()])
            .collect()
    }

    fn recipe(&self) -> String {
        format!("{} {FLAGS:?} {LEAN_LINK} {HEADER}", self.standard)
    }

    fn prepare(&self, support: &Path) -> io::Result<Option<Command>> {
        fs::write(support.join("guessjudge.h"), HEADER).map(|()| None)
    }

    fn command(&self, file: &str, _work: &Path, support: &Path) -> Result<Command, Refusal> {
        let mut command = self.in_clean_environment(&self.path);
        command.arg(self.standard).args(FLAGS).arg(LEAN_LINK).arg("-I").arg(support);
        command.args(["-o", OUTPUT, file, "-lm", "-pthread"]);
        Ok(command)
    }
}
