//! The bytes of a player or a referee, and their language.

mod language;
mod signs;
mod tool;

use std::borrow::Cow;
use std::fs::{self, OpenOptions};
use std::io::{self, ErrorKind, Read};
use std::os::unix::fs::{FileTypeExt, OpenOptionsExt};
use std::path::Path;

use sha2::{Digest, Sha256};

pub use language::Language;
pub use signs::{
    Claim, Signs, draws_from_the_system, has_void_main, opens_a_file, surely_has_function,
};
pub use tool::{Tool, is_python_2};

use crate::common::error::Error;
use crate::common::text;
use crate::rules::Failure;

/// Every source is built under this name, and reports put the contestant's own back. So equal
/// files share one build and one record, and no chosen name reaches a compiler.
pub const SOURCE_STEM: &str = "gj_submission";

pub type Fingerprint = [u8; 32];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Code {
    pub language: Language,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Links {
    Follow,
    /// In a contestant's folder, a link could point at a rival's file.
    Refuse,
}

impl Code {
    /// `name` decides the language.
    pub fn read(path: &Path, name: &str, links: Links) -> Result<Code, Failure> {
        Code::new(name, read_file(path, links, Language::to_try(name).max_size())?)
    }

    pub fn new(name: &str, bytes: Vec<u8>) -> Result<Code, Failure> {
        if let Some(what) = language::not_judged(name) {
            let sources = Language::list(&Language::SOURCES);
            return Err(Failure::load(format!(
                "it is {what}, which this judge does not run. Hand in a source in one of: {sources}."
            )));
        }
        let language = Language::to_try(name);
        check_size(language, bytes.len() as u64).map(|()| Code { language, bytes })
    }

    /// As UTF-8, or as its byte order mark says. A byte that fits neither becomes U+FFFD.
    pub fn text(&self) -> Cow<'_, str> {
        encoding_rs::UTF_8.decode(&self.bytes).0
    }

    /// The same for a source however it was saved, and whatever ends its lines.
    pub fn fingerprint(&self) -> Fingerprint {
        if self.language == Language::Library {
            return Sha256::digest(&self.bytes).into();
        }
        let text = self.text().replace("\r\n", "\n").replace('\r', "\n");
        Sha256::digest(text.strip_suffix('\n').unwrap_or(&text)).into()
    }
}

/// At most one byte more than `most`.
pub fn read_file(path: &Path, links: Links, most: u64) -> Result<Vec<u8>, Failure> {
    let failed = |error: io::Error| match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => Failure::load(format!(
            "there is no file at {}. Check the path, or build it first.",
            path.display()
        )),
        _ => Error::Judge(format!("cannot read {}: {error}", path.display())).into(),
    };
    let look = if links == Links::Follow { fs::metadata(path) } else { fs::symlink_metadata(path) };
    let found = look.map_err(failed)?;
    if let Some(kind) = odd_kind(found.file_type()) {
        return Err(not_a_file(kind));
    }
    // The flags and the bound hold even if the file is swapped after that look.
    let flags = libc::O_NONBLOCK | if links == Links::Follow { 0 } else { libc::O_NOFOLLOW };
    let file = OpenOptions::new().read(true).custom_flags(flags).open(path).map_err(failed)?;
    let mut bytes = Vec::with_capacity(found.len().min(most + 1) as usize);
    file.take(most + 1).read_to_end(&mut bytes).map_err(failed)?;
    Ok(bytes)
}

/// `kind` is what was found in the file's place, such as "a folder".
pub fn not_a_file(kind: &str) -> Failure {
    Failure::load(format!("it is {kind}. Hand in the file itself."))
}

fn odd_kind(kind: fs::FileType) -> Option<&'static str> {
    if kind.is_file() {
        None
    } else if kind.is_dir() {
        Some("a folder")
    } else if kind.is_symlink() {
        Some("a symbolic link")
    } else if kind.is_fifo() {
        Some("a FIFO")
    } else {
        Some("a device or a socket")
    }
}

fn check_size(language: Language, size: u64) -> Result<(), Failure> {
    let too_large = |cure| {
        format!("it is larger than the limit of {}. {cure}", text::bytes(language.max_size()))
    };
    match language {
        _ if size == 0 => Err(Failure::load("the file is empty. Save or build it again.")),
        _ if size <= language.max_size() => Ok(()),
        Language::Library => {
            Err(Failure::load(too_large("Build it without debug information, or strip it.")))
        }
        _ => Err(Failure::build(too_large("Hand in a shorter source."))),
    }
}
