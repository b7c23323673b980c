//! Zip archives, read in place: a site's download, and a student's own.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use zip::ZipArchive;
use zip::result::{ZipError, ZipResult};

use super::Refusal;
use crate::common::error::{Cannot, Error, Result};
use crate::common::sync::lock;
use crate::common::text;
use crate::contest::Language;

pub const MAX_DOWNLOAD_ENTRIES: usize = 100_000;
const MAX_DOWNLOAD_SIZE: u64 = 4 << 30;
const MAX_OWN_ENTRIES: usize = 1_000;
/// The names of deeper folders are dropped, so that a long path costs little memory.
const MAX_DEPTH: usize = 64;
const MAX_OWN_SIZE: u64 = 64 << 20;
pub const CURE: &str = "Hand in the file itself, or a plain .zip that holds it.";
const OTHER_KINDS: [&str; 9] = ["rar", "7z", "tar", "gz", "tgz", "bz2", "xz", "zst", "zipx"];

/// A file in an archive.
pub struct Member {
    pub index: usize,
    /// Never empty, and none of its names is `.` or `..`.
    pub path: Vec<String>,
    pub size: u64,
    pub is_link: bool,
    is_encrypted: bool,
}

/// A site's.
pub struct Download {
    pub path: PathBuf,
    zip: Mutex<ZipArchive<BufReader<File>>>,
}

/// A student's.
pub struct OwnArchive<'a>(ZipArchive<Cursor<&'a [u8]>>);

pub fn is_zip(name: &str) -> bool {
    Path::new(name).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

pub fn is_other_archive(name: &str) -> bool {
    let extension = Path::new(name).extension().unwrap_or_default();
    OTHER_KINDS.iter().any(|kind| extension.eq_ignore_ascii_case(kind))
}

pub fn too_many_entries(download: &Path) -> Error {
    Error::Input(format!(
        "{} has more than {MAX_DOWNLOAD_ENTRIES} entries; download fewer students at a time",
        download.display()
    ))
}

impl Download {
    pub fn open(path: &Path) -> Result<(Download, Vec<Member>)> {
        let shown = path.display();
        let file = File::open(path).cannot_use(format!("read the download {shown}"))?;
        let damaged = |error: ZipError| {
            Error::Input(format!(
                "{shown} is damaged or no zip archive ({error}); download it again, or unpack it and name the folder"
            ))
        };
        let zip = ZipArchive::new(BufReader::new(file)).map_err(damaged)?;
        if zip.len() > MAX_DOWNLOAD_ENTRIES {
            return Err(too_many_entries(path));
        }
        let members = members(&zip).map_err(damaged)?;
        if members.iter().map(|member| u128::from(member.size)).sum::<u128>()
            > MAX_DOWNLOAD_SIZE.into()
        {
            return Err(Error::Input(format!(
                "{shown} unpacks to more than {}; download fewer students at a time",
                text::bytes(MAX_DOWNLOAD_SIZE)
            )));
        } else if members.iter().any(|member| member.is_encrypted) {
            return Err(Error::Input(format!(
                "{shown} is encrypted; unpack it, and name the folder"
            )));
        }
        Ok((Download { path: path.into(), zip: Mutex::new(zip) }, members))
    }

    /// At most one byte more than `most`. The site packed it, so damage is not the student's.
    pub fn read(&self, index: usize, most: u64) -> Result<Vec<u8>> {
        inflate(&mut lock(&self.zip), index, most).map_err(|error| {
            let path = self.path.display();
            Error::Judge(format!("{path} is damaged ({error}). Download it again, or unpack it."))
        })
    }
}

impl std::fmt::Debug for Download {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.path.fmt(f)
    }
}

impl OwnArchive<'_> {
    pub fn open(bytes: &[u8]) -> Result<OwnArchive<'_>, Refusal> {
        let beyond = |limit| Err(Refusal::load(format!("the archive {limit}. {CURE}")));
        if bytes.len() as u64 > MAX_OWN_SIZE {
            return beyond(format!("is larger than the limit of {}", text::bytes(MAX_OWN_SIZE)));
        }
        let zip = ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
        if zip.len() > MAX_OWN_ENTRIES {
            return beyond(format!("has more than {MAX_OWN_ENTRIES} entries"));
        }
        Ok(OwnArchive(zip))
    }

    pub fn members(&self) -> Result<Vec<Member>, Refusal> {
        let members = members(&self.0).map_err(unreadable)?;
        if members.iter().any(|member| member.is_encrypted) {
            return Err(Refusal::load(format!("the archive is encrypted. {CURE}")));
        }
        Ok(members)
    }

    pub fn read(&mut self, index: usize, language: Language) -> Result<Vec<u8>, Refusal> {
        let most = language.max_size();
        let bytes = inflate(&mut self.0, index, most).map_err(unreadable)?;
        if bytes.len() as u64 > most {
            return Err(Refusal::load(format!(
                "it unpacks to more than the limit of {}. Hand in a smaller file.",
                text::bytes(most)
            )));
        }
        Ok(bytes)
    }
}

fn unreadable(error: ZipError) -> Refusal {
    let cause = match error {
        ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
            "is packed by another method than deflate"
        }
        _ => "is damaged, or is no zip",
    };
    Refusal::load(format!("the archive {cause}. {CURE}"))
}

fn members<R: Read + Seek>(zip: &ZipArchive<R>) -> ZipResult<Vec<Member>> {
    let mut members = Vec::new();
    for index in 0..zip.len() {
        let entry = zip.by_index_data(index)?;
        let name = entry.name()?;
        // Some of Windows' packers write its own separator.
        let mut names = name.split(['/', '\\']).filter(|name| !["", ".", ".."].contains(name));
        let last = names.next_back();
        let path: Vec<String> = names.take(MAX_DEPTH).chain(last).map(Into::into).collect();
        if !entry.is_dir() && !path.is_empty() {
            let (size, is_link, is_encrypted) =
                (entry.size(), entry.is_symlink(), entry.encrypted());
            members.push(Member { index, path, size, is_link, is_encrypted });
        }
    }
    Ok(members)
}

/// The size that an archive states may be a lie, so the reading itself is bounded.
fn inflate<R: Read + Seek>(zip: &mut ZipArchive<R>, index: usize, most: u64) -> ZipResult<Vec<u8>> {
    let mut bytes = Vec::new();
    io::copy(&mut zip.by_index(index)?.take(most + 1), &mut bytes)?;
    Ok(bytes)
}
