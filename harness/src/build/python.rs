//! Python: compiled to bytecode once, so that no game pays for parsing.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::bundled::PYTHON_COMPILER;
use super::compiler::{OUTPUT, Toolchain, ask};
use crate::common::error::Result;
use crate::rules::{Failure, Role};
use crate::sandbox::{Interpreter, Runtime};

/// `python3` may be a script or a virtual environment's link; this finds the real one.
const QUESTION: &str = "import _ctypes, os, sys
assert sys.version_info >= (3, 8), 'it is too old'
real, library = os.path.realpath(sys.executable), os.path.dirname(os.__file__)
print(sys.version.replace('\\n', ' '), real, library, sep='\\n')";

/// Standard modules that take longer to import than a game takes to play. The launcher seeds
/// `random` and adapts `mmap`.
#[rustfmt::skip]
const PRELOADABLE: [&str; 31] = [
    "__future__", "argparse", "array", "asyncio", "atexit", "doctest", "mmap", "unittest",
    "bisect", "collections", "collections.abc", "copy", "dataclasses", "datetime",
    "decimal", "enum", "fractions", "functools", "heapq", "itertools", "json", "logging", "math",
    "operator", "random", "re", "secrets", "statistics", "string", "threading", "typing",
];

pub struct Python {
    interpreter: Interpreter,
    version: String,
}

/// What `compile.py` writes.
pub struct Compiled {
    pub roles: Vec<Role>,
    pub has_helper: bool,
    pub preload: Vec<String>,
    pub reads_clock: bool,
    pub code: Vec<u8>,
}

impl Python {
    pub fn find() -> Result<Python, String> {
        let (path, answer) = ask("python3", &["-I", "-S", "-c", QUESTION])?;
        let [version, executable, library] = answer.lines().collect::<Vec<_>>()[..] else {
            return Err(format!("{} does not answer as Python would", path.display()));
        };
        // The folder above the standard library holds libpython and what its modules link to.
        let files = [Some(Path::new(executable)), Path::new(library).parent()];
        let interpreter = Interpreter {
            executable: executable.into(),
            files: files.into_iter().flatten().map(Into::into).collect(),
        };
        Ok(Python { interpreter, version: format!("Python {version}") })
    }
}

impl Toolchain for Python {
    fn version(&self) -> &str {
        self.version.split(" (").next().unwrap_or(&self.version)
    }

    fn files(&self) -> Vec<PathBuf> {
        self.interpreter.files.clone()
    }

    fn recipe(&self) -> String {
        format!("{} {PYTHON_COMPILER}", self.version)
    }

    fn prepare(&self, _support: &Path) -> io::Result<Vec<Command>> {
        Ok(Vec::new())
    }

    fn command(&self, file: &str, _work: &Path, _support: &Path) -> Result<Command, Failure> {
        let mut command = self.interpreter.command(PYTHON_COMPILER);
        command.args([file, OUTPUT]);
        Ok(command)
    }

    fn runtime(&self, _support: &dyn Fn() -> Result<PathBuf>) -> Result<Runtime> {
        Ok(Runtime::Python { interpreter: self.interpreter.clone(), function: None })
    }
}

impl Compiled {
    pub fn read(output: &[u8]) -> Compiled {
        let mut parts = output.splitn(3, |&byte| byte == b'\n');
        let [roles, imports, code] = [(); 3].map(|()| parts.next().unwrap_or_default());
        let lists = |line: &[u8], word: &str| {
            line.split(|&byte| byte == b' ').any(|listed| listed == word.as_bytes())
        };
        Compiled {
            roles: Role::ALL.into_iter().filter(|role| lists(roles, role.name())).collect(),
            has_helper: lists(roles, "helper"),
            preload: PRELOADABLE
                .into_iter()
                .filter(|name| lists(imports, name))
                .map(Into::into)
                .collect(),
            reads_clock: ["time", "datetime"].iter().any(|name| lists(imports, name)),
            code: code.into(),
        }
    }
}
