//! C and C++. Rust and Go link through this compiler too.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use super::bundled::{HEADER, REFEREE_HEADER};
use super::compiler::{OUTPUT, Purpose, Toolchain, ask};
use crate::code::{Language, has_void_main};
use crate::common::error::{Cannot, Result};
use crate::rules::Failure;

/// Templates for other judges read a file in place of stdin, unless `ONLINE_JUDGE` is defined.
const FLAGS: [&str; 4] = ["-shared", "-fPIC", "-pipe", "-DONLINE_JUDGE"];
/// A library exports this if its `main` returns no status.
pub const VOID_MAIN: &str = "gj_void_main";
/// Fewer libraries, segments and lookups for the loader, which runs once for every game.
pub const LEAN_LINK: &str = "-Wl,--as-needed,-Bsymbolic-functions,-z,noseparate-code,-z,norelro";

/// GCC 14 refuses old C that earlier ones only warn of, such as a call with no declaration.
const C_DIALECT: [&str; 2] = ["-std=gnu17", "-fpermissive"];
const CPP_DIALECT: [&str; 2] = ["-std=gnu++20", UNUSED_TEMPLATES];
/// GCC 15 refuses errors in a template that is never used, which earlier ones do not look for.
const UNUSED_TEMPLATES: &str = "-Wno-template-body";
/// Puts the compiler's own C++ library into the player. The unwinder stays the system's.
const OWN_RUNTIME: [&str; 3] = ["-l:libstdc++.a", "-lgcc", "-Wl,--exclude-libs,ALL"];

pub struct Cc {
    pub path: PathBuf,
    version: String,
    dialect: [&'static str; 2],
    runtime: &'static [&'static str],
}

impl Cc {
    pub fn find(language: Language) -> Result<Cc, String> {
        let is_cpp = language == Language::Cpp;
        let (program, dialect) = if is_cpp { ("c++", CPP_DIALECT) } else { ("cc", C_DIALECT) };
        let (path, answer) = ask(program, &["--version"])?;
        let version = answer.lines().next().unwrap_or(program).into();
        let runtime: &[_] = if is_cpp && has_own_runtime(program)? { &OWN_RUNTIME } else { &[] };
        Ok(Cc { path, version, dialect, runtime })
    }

    /// A command that can find the assembler and the linker, and nothing else of the user's.
    pub fn in_clean_environment(&self, program: &Path) -> Command {
        let mut search = OsString::from(self.path.parent().unwrap_or(Path::new("/usr/bin")));
        search.push(":/usr/bin:/bin");
        let mut command = Command::new(program);
        command.env_clear().env("PATH", search);
        // For a script that calls ccache, which wants a home even when it is off.
        command.env("CCACHE_DISABLE", "1").env("HOME", "/nonexistent");
        command
    }
}

/// Whether it links to another libstdc++ than players are loaded with, and so maybe a newer one.
fn has_own_runtime(program: &str) -> Result<bool, String> {
    let (_, library) = ask(program, &["-print-file-name=libstdc++.so.6"])?;
    let multiarch = format!("/usr/lib/{}-linux-gnu", std::env::consts::ARCH);
    let system = [&multiarch, "/usr/lib64", "/usr/lib"].map(|folder| Some(Path::new(folder)));
    Ok(Path::new(library.trim()).canonicalize().is_ok_and(|real| !system.contains(&real.parent())))
}

impl Toolchain for Cc {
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
        format!(
            "{:?} {FLAGS:?} {LEAN_LINK} {:?} {HEADER} {REFEREE_HEADER}",
            self.dialect, self.runtime
        )
    }

    fn prepare(&self, support: &Path) -> io::Result<Vec<Command>> {
        fs::write(support.join("guessjudge_referee.h"), REFEREE_HEADER)?;
        fs::write(support.join("guessjudge.h"), HEADER).map(|()| Vec::new())
    }

    fn command(&self, file: &str, work: &Path, support: &Path) -> Result<Command, Failure> {
        let mut command = self.in_clean_environment(&self.path);
        command.args(self.dialect).args(FLAGS).arg(LEAN_LINK).arg("-I").arg(support);
        command.args(["-o", OUTPUT, file]).args(self.runtime).args(["-lm", "-pthread"]);
        let source = fs::read(work.join(file)).cannot(format!("read {file}"))?;
        if has_void_main(&String::from_utf8_lossy(&source)) {
            command.arg(format!("-Wl,--defsym={VOID_MAIN}=0"));
        }
        Ok(command)
    }

    fn flags(&self, purpose: Purpose) -> &'static [&'static str] {
        match purpose {
            Purpose::Play => &["-O2", "-s", "-Wall"],
            Purpose::PlayQuietly => &["-O2", "-s", "-w"],
            Purpose::Lines => &["-O2", "-g", "-w"],
            // Valgrind 3.19 cannot read Clang's DWARF 5.
            Purpose::Debug => &["-O0", "-gdwarf-4", "-w"],
        }
    }

    /// An older GCC remarks on the flag that it does not know.
    fn tidy(&self, text: String) -> String {
        text.split_inclusive('\n').filter(|line| !line.contains(UNUSED_TEMPLATES)).collect()
    }
}
