//! Where a submission's bytes are.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use sha2::{Digest, Sha256};

use super::archive::{self, Download, Entry, OwnArchive};
use crate::code::{Code, Language, Links, not_a_file, read_file};
use crate::common::error::Error;
use crate::rules::Failure;

#[derive(Clone, Debug)]
pub enum Source {
    File {
        path: PathBuf,
        links: Links,
    },
    /// In the store, with the SHA-256 of what arrived.
    Upload {
        id: String,
        path: PathBuf,
        digest: String,
    },
    InDownload {
        download: Arc<Download>,
        entry: Entry,
    },
    /// In a student's own zip.
    InArchive {
        archive: Arc<Source>,
        entry: Entry,
    },
    Refused(Failure),
}

impl Source {
    /// A file that was found among contestants' files, where a link must not be followed.
    pub(super) fn found_at(path: PathBuf) -> Source {
        if path.is_symlink() {
            return Source::Refused(not_a_file("a symbolic link"));
        }
        Source::File { path, links: Links::Refuse }
    }

    /// The file on disk that the bytes are read from.
    pub fn on_disk(&self) -> Option<&Path> {
        match self {
            Source::File { path, .. } | Source::Upload { path, .. } => Some(path),
            Source::InDownload { download, .. } => Some(&download.path),
            Source::InArchive { archive, .. } => archive.on_disk(),
            Source::Refused(_) => None,
        }
    }

    /// `name` decides the language.
    pub(super) fn code(&self, name: &str) -> Result<Code, Failure> {
        Code::new(name, self.bytes(Language::to_try(name).max_size())?)
    }

    /// Stops reading once it has more than `most` bytes.
    pub(super) fn bytes(&self, most: u64) -> Result<Vec<u8>, Failure> {
        match self {
            Source::File { path, links } => read_file(path, *links, most),
            Source::Upload { path, digest, .. } => Ok(read_upload(path, digest)?),
            Source::InDownload { download, entry } => Ok(download.read(entry, most)?),
            Source::InArchive { archive, entry } => {
                OwnArchive(&archive.bytes(archive::MAX_SIZE_READ)?).read(entry, most)
            }
            Source::Refused(failure) => Err(failure.clone()),
        }
    }
}

fn read_upload(path: &Path, digest: &str) -> Result<Vec<u8>, Error> {
    let damaged = |cause: &str| {
        Error::Judge(format!(
            "the upload {} is damaged or gone: {cause}. Restore it from a backup, or have its team upload the same file again.",
            path.display()
        ))
    };
    let bytes = std::fs::read(path).map_err(|error| damaged(&error.to_string()))?;
    if hex::encode(Sha256::digest(&bytes)) != digest {
        return Err(damaged("it is not what arrived"));
    }
    Ok(bytes)
}
