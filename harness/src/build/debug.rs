//! Builds for finding faults: one that tells a crash's line, and one for the user's own debugger.

use std::path::{Path, PathBuf};

use super::cache::{BuildFolder, Cache};
use super::compiler::{OUTPUT, Purpose};
use super::{Builder, Built, Kind};
use crate::code::{Code, Language};
use crate::common::cancel::Cancel;
use crate::common::error::{Cannot, Result};
use crate::rules::Failure;

/// The user's own file, as a debugger needs it.
pub struct DebugFile {
    /// The library, or the Python source.
    pub path: PathBuf,
    /// The runtime that must be loaded before all else.
    pub sanitizer: Option<String>,
    _build_folder: BuildFolder,
}

impl Builder {
    /// The library that `build` makes of a C, C++ or Rust source, with debug information.
    pub fn build_with_lines(&self, code: &Code, cancel: &Cancel) -> Result<Vec<u8>, Failure> {
        self.compiler(code.language)?
            .build(code, &Default::default(), Purpose::Lines, cancel)
            .map(|made| made.code)
    }

    /// `code` is what lies at `path`, or in the zip there.
    pub fn build_to_debug(&self, code: &Code, path: &Path) -> Result<(Built, DebugFile), Failure> {
        // The usual build comes first, since it knows whom to blame for a failure.
        let usual = self.build(code, None, &Cancel::default())?;
        let build_folder = Cache::open()?.build_folder()?;
        let path = readable_copy(code, path, build_folder.path())?;
        let (built, path) = match code.language {
            Language::Library | Language::Python => (usual, path),
            Language::Java => {
                let classes = build_folder.path().join(OUTPUT);
                std::fs::write(&classes, &usual.code).cannot("write a build")?;
                (usual, classes)
            }
            language => {
                let library = build_folder.path().join(OUTPUT);
                if language == Language::Go {
                    // It prints its own stack, and has no use for these tools.
                    std::fs::write(&library, &usual.code).cannot("write a build")?;
                } else {
                    self.compiler(language)?.compile_in_place(&path, build_folder.path())?;
                }
                let bytes = std::fs::read(&library).cannot("read a build")?;
                (Built::from_library(code, bytes)?, library)
            }
        };
        let sanitizer = match &built.kind {
            Kind::Library(library) => library.sanitizer_runtime().map(Into::into),
            Kind::Python(_) | Kind::Java(_) => None,
        };
        Ok((built, DebugFile { path, sanitizer, _build_folder: build_folder }))
    }
}

/// The user's own file or, if that is a zip or is not as the tools must have it, a copy in `folder`.
fn readable_copy(code: &Code, path: &Path, folder: &Path) -> Result<PathBuf> {
    let is_library = code.language == Language::Library;
    let wanted = if is_library { code.bytes.clone() } else { code.text().as_bytes().into() };
    let is_named_so = Language::to_try(&path.to_string_lossy()) == code.language;
    if is_named_so && std::fs::read(path).is_ok_and(|own| own == wanted) {
        return std::path::absolute(path).cannot(format!("find {}", path.display()));
    }
    let copy = folder.join(format!("player.{}", code.language.extension()));
    std::fs::write(&copy, wanted).cannot("write a build").map(|()| copy)
}

impl Built {
    /// A sanitizer cannot run under the limits, so only a game for the debugger may have one.
    pub fn refuse_sanitizers(&self) -> Result<(), Failure> {
        match &self.kind {
            Kind::Library(library) => library.refuse_sanitizers(),
            Kind::Python(_) | Kind::Java(_) => Ok(()),
        }
    }
}
