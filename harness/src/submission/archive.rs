//! Zip archives, read in place: a site's download, and a student's own.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use zip::read::{ArchiveOffset, Config, OwnedZipFileEntry};
use zip::result::ZipResult;
use zip::unstable::read::ZipIterable;
use zip::{SUPPORTED_COMPRESSION_METHODS, ZipReadOptions};

use super::litter;
use crate::common::error::{Cannot, Error, Result};
use crate::common::sync::lock;
use crate::common::text;
use crate::rules::Failure;

pub const MAX_DOWNLOAD_ENTRIES: usize = 100_000;
const MAX_DOWNLOAD_SIZE: u64 = 4 << 30;
/// These two limits on a student's zip do not count the files of a virtual environment.
const MAX_OWN_FILES: usize = 1_000;
const MAX_OWN_SIZE: u64 = 64 << 20;
/// These two limits count everything, and so bound the judge's memory.
const MAX_ENTRIES_READ: usize = 200_000;
pub const MAX_SIZE_READ: u64 = 1 << 30;
/// The names of deeper folders are dropped, so that a long path costs little memory.
const MAX_DEPTH: usize = 64;
pub const CURE: &str = "Hand in the file itself, or a plain .zip that holds it.";
const OTHER_KINDS: [&str; 9] = ["rar", "7z", "tar", "gz", "tgz", "bz2", "xz", "zst", "zipx"];
const OTHER_METHOD: &str = "is packed by another method than deflate, Deflate64 or bzip2";

/// Where a file lies in its archive. Two may have one path.
pub type Entry = Arc<OwnedZipFileEntry>;

/// A file in an archive.
pub struct Member {
    pub entry: Entry,
    /// Never empty, and none of its names is `.` or `..`.
    pub path: Vec<String>,
    pub size: u64,
    pub is_link: bool,
    packed_size: u64,
    is_encrypted: bool,
    has_known_method: bool,
}

/// The zip of all submissions that a course site gives.
#[derive(Debug)]
pub struct Download {
    pub path: PathBuf,
    file: Mutex<BufReader<File>>,
}

/// The bytes of a zip that a student handed in.
pub struct OwnArchive<'a>(pub &'a [u8]);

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
        let mut file = BufReader::new(file);
        let listed = members(&mut file, MAX_DOWNLOAD_ENTRIES).map_err(|error| {
            Error::Input(format!(
                "{shown} is damaged or no zip archive ({error}); download it again, or unpack it and name the folder"
            ))
        })?;
        let members = listed.ok_or_else(|| too_many_entries(path))?;
        let fault = if total(&members, |member| member.size) > MAX_DOWNLOAD_SIZE {
            let most = text::bytes(MAX_DOWNLOAD_SIZE);
            format!("unpacks to more than {most}; download fewer students at a time")
        } else if members.iter().any(|member| member.is_encrypted) {
            "is encrypted; unpack it, and name the folder".into()
        } else if !members.iter().all(|member| member.has_known_method) {
            format!("{OTHER_METHOD}; unpack it, and name the folder")
        } else {
            return Ok((Download { path: path.into(), file: Mutex::new(file) }, members));
        };
        Err(Error::Input(format!("{shown} {fault}")))
    }

    /// Reads at most one byte more than `most`. The site packed the download, so damage is not the
    /// student's fault.
    pub fn read(&self, entry: &Entry, most: u64) -> Result<Vec<u8>> {
        inflate(&mut *lock(&self.file), entry, most).map_err(|error| {
            let path = self.path.display();
            Error::Judge(format!("{path} is damaged ({error}). Download it again, or unpack it."))
        })
    }
}

impl OwnArchive<'_> {
    /// Lists the archive's files, without those of a virtual environment.
    pub fn members(&self) -> Result<Vec<Member>, Failure> {
        let too_large =
            |most| faulty(&format!("is larger than the limit of {}", text::bytes(most)));
        let too_many = |most| faulty(&format!("has more than {most} entries"));
        if self.0.len() as u64 > MAX_SIZE_READ {
            return Err(too_large(MAX_SIZE_READ));
        }
        let listed = members(&mut Cursor::new(self.0), MAX_ENTRIES_READ).map_err(|_| damaged())?;
        let mut members = listed.ok_or_else(|| too_many(MAX_ENTRIES_READ))?;
        litter::drop_environments(&mut members, |member| &member.path);
        if members.len() > MAX_OWN_FILES {
            Err(too_many(MAX_OWN_FILES))
        } else if total(&members, |member| member.packed_size) > MAX_OWN_SIZE {
            Err(too_large(MAX_OWN_SIZE))
        } else if members.iter().any(|member| member.is_encrypted) {
            Err(faulty("is encrypted"))
        } else if !members.iter().all(|member| member.has_known_method) {
            Err(faulty(OTHER_METHOD))
        } else {
            Ok(members)
        }
    }

    pub fn read(&self, entry: &Entry, most: u64) -> Result<Vec<u8>, Failure> {
        let bytes = inflate(&mut Cursor::new(self.0), entry, most).map_err(|_| damaged())?;
        if bytes.len() as u64 > most {
            return Err(Failure::load(format!(
                "it unpacks to more than the limit of {}. Hand in a smaller file.",
                text::bytes(most)
            )));
        }
        Ok(bytes)
    }
}

pub fn faulty(cause: &str) -> Failure {
    Failure::load(format!("the archive {cause}. {CURE}"))
}

fn damaged() -> Failure {
    faulty("is damaged, or is no zip")
}

fn total(members: &[Member], size: fn(&Member) -> u64) -> u64 {
    members.iter().map(size).fold(0, u64::saturating_add)
}

/// Lists an archive's files, or returns `None` if it has more than `most` entries.
fn members(zip: &mut (impl Read + Seek), most: usize) -> ZipResult<Option<Vec<Member>>> {
    // Without a fixed offset, a zip that is cut short would be mistaken for a whole zip that is
    // stored inside it.
    let mut zip = ZipIterable::try_new(zip, Config { archive_offset: ArchiveOffset::Known(0) })?;
    if zip.len() > most {
        return Ok(None);
    }
    let mut members = Vec::new();
    for entry in zip.files()? {
        let entry = entry?;
        let name = entry.name()?;
        // Some packers on Windows separate names with a backslash.
        let mut names = name.split(['/', '\\']).filter(|name| !["", ".", ".."].contains(name));
        let last = names.next_back();
        let path: Vec<String> = names.take(MAX_DEPTH).chain(last).map(Into::into).collect();
        if !entry.is_dir() && !path.is_empty() {
            members.push(Member {
                path,
                size: entry.size(),
                is_link: entry.is_symlink(),
                packed_size: entry.compressed_size(),
                is_encrypted: entry.encrypted(),
                has_known_method: SUPPORTED_COMPRESSION_METHODS.contains(&entry.compression()),
                entry: Arc::new(entry.into()),
            });
        }
    }
    Ok(Some(members))
}

/// The size that an archive states may be a lie, so the reading itself is bounded.
fn inflate(zip: &mut (impl Read + Seek), entry: &Entry, most: u64) -> ZipResult<Vec<u8>> {
    let file = OwnedZipFileEntry::as_ref(entry).with_reader(zip, ZipReadOptions::new())?;
    let mut bytes = Vec::new();
    io::copy(&mut file.take(most + 1), &mut bytes)?;
    Ok(bytes)
}
