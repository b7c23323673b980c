//! Builds for finding faults: one that tells a crash's line, and one for the user's own debugger.

use std::path::{Path, PathBuf};

use super::cache::BuildFolder;
use super::compiler::{OUTPUT, Purpose};
use super::{Builder, Built, Kind};
use crate::common::error::Cannot;
use crate::contest::Language;
use crate::submission::{Code, Refusal};

/// The user's own file, as a debugger needs it.
pub struct DebugFile {
    /// The library, or the Python source.
    pub path: PathBuf,
    /// The runtime that must be loaded before all else.
    pub sanitizer: Option<String>,
    _build_folder: Option<BuildFolder>,
}

impl Builder {
    /// The library that `build` makes of a C, C++ or Rust source, with debug information.
    pub fn build_with_lines(&self, code: &Code) -> Result<Vec<u8>, Refusal> {
        self.compiler(code.language)?.build_for(&code.bytes, Purpose::Lines).map(|made| made.code)
    }

    /// `code` is what lies at `path`.
    pub fn build_to_debug(&self, code: &Code, path: &Path) -> Result<(Built, DebugFile), Refusal> {
        let path = std::path::absolute(path).cannot(format!("find {}", path.display()))?;
        // The usual build comes first, since it knows whom to blame for a failure.
        let usual = self.build(code, None)?;
        let (built, path, _build_folder) = match code.language {
            Language::Library | Language::Python => (usual, path, None),
            language => {
                let compiler = self.compiler(language)?;
                let build_folder = compiler.build_folder()?;
                let library = build_folder.path().join(OUTPUT);
                if language == Language::Go {
                    // It prints its own stack, and has no use for these tools.
                    std::fs::write(&library, &usual.code).cannot("write a build")?;
                } else {
                    compiler.compile_in_place(&path, build_folder.path())?;
                }
                let bytes = std::fs::read(&library).cannot("read a build")?;
                (Built::from_library(code, bytes)?, library, Some(build_folder))
            }
        };
        let sanitizer = match &built.kind {
            Kind::Library(library) => library.sanitizer_runtime().map(Into::into),
            Kind::Python(_) => None,
        };
        Ok((built, DebugFile { path, sanitizer, _build_folder }))
    }
}

impl Built {
    /// Before any game but a debugger's.
    pub fn refuse_sanitizers(&self) -> Result<(), Refusal> {
        match &self.kind {
            Kind::Library(library) => library.refuse_sanitizers(),
            Kind::Python(_) => Ok(()),
        }
    }
}
