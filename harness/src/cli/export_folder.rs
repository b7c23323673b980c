//! The folder of an export. A hidden list there has the digest of each file that was written, and no
//! other file is ever replaced or removed.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use sha2::{Digest, Sha256};
use tempfile::TempDir;

use super::output_file::Inputs;
use crate::common::error::{Cannot, Error, Result};
use crate::common::private;
use crate::export::{FEEDBACK, FILES, GRADEBOOK, INDEX, RANKS};

pub const OUTPUTS: [&str; 5] = [GRADEBOOK, FEEDBACK, RANKS, INDEX, FILES];
const LIST: &str = ".guessjudge";
/// A draft's name is this, and so many random letters.
const DRAFT: &str = ".export";
const RANDOM_LETTERS: usize = 6;

/// Each file's digest, by its relative path.
type Digests = BTreeMap<String, String>;

/// All is written to a draft first, so that a failure or a refusal leaves the folder as it was.
pub struct ExportFolder<'a> {
    path: &'a Path,
    draft: TempDir,
    written: Digests,
    _lock: File,
}

pub fn refusal(why: String) -> Error {
    Error::Input(format!("{why}; give --output a folder of its own"))
}

impl<'a> ExportFolder<'a> {
    pub fn open(path: &'a Path) -> Result<ExportFolder<'a>> {
        if path.exists() && !path.is_dir() {
            return Err(refusal(format!("{} is a file", path.display())));
        }
        let open = || {
            private::make_folder(path)?;
            let lock = File::open(path)?;
            lock.lock()?;
            remove_abandoned_drafts(path)?;
            let draft = tempfile::Builder::new()
                .prefix(DRAFT)
                .rand_bytes(RANDOM_LETTERS)
                .tempdir_in(path)?;
            io::Result::Ok(ExportFolder { path, draft, written: Digests::new(), _lock: lock })
        };
        open().cannot_use(format!("write to {}", path.display()))
    }

    pub fn add(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        self.written.insert(name.into(), hex::encode(Sha256::digest(bytes)));
        self.write_draft(name, bytes).cannot(format!("write {}", self.path.join(name).display()))
    }

    /// Puts the draft in the place of an earlier export.
    pub fn finish(self, inputs: &Inputs) -> Result<()> {
        let earlier = self.earlier_files(inputs)?;
        self.replace(&earlier).cannot(format!("write to {}", self.path.display()))
    }

    /// Those that are still as an export wrote them. Any other in the way is an error.
    fn earlier_files(&self, inputs: &Inputs) -> Result<Digests> {
        if let Some(input) = OUTPUTS.iter().find_map(|name| inputs.at(&self.path.join(name))) {
            return Err(refusal(format!("the export would replace {}", input.display())));
        }
        let list = fs::read_to_string(self.path.join(LIST)).unwrap_or_default();
        let listed: BTreeSet<(&str, &str)> =
            list.lines().filter_map(|line| line.split_once("  ")).collect();
        let mut earlier = Digests::new();
        for name in self.in_the_way().cannot(format!("read {}", self.path.display()))? {
            let path = self.path.join(&name);
            let digest = digest_of(&path).unwrap_or_default();
            if !listed.contains(&(&digest, &name)) && self.written.get(&name) != Some(&digest) {
                return Err(refusal(format!(
                    "{} is not as an export wrote it, and would be lost unless you move it away",
                    path.display()
                )));
            }
            earlier.insert(name, digest);
        }
        Ok(earlier)
    }

    /// The files that have an output's name or lie in `FILES`, but for hidden ones.
    fn in_the_way(&self) -> io::Result<Vec<String>> {
        let (mut files, mut names) = (Vec::new(), Vec::from(OUTPUTS.map(String::from)));
        while let Some(name) = names.pop() {
            let Ok(found) = self.path.join(&name).symlink_metadata() else { continue };
            if !found.is_dir() || Path::new(&name).iter().next() != Some(FILES.as_ref()) {
                files.push(name);
                continue;
            }
            for entry in fs::read_dir(self.path.join(&name))? {
                let inside = entry?.file_name().to_string_lossy().into_owned();
                if !inside.starts_with('.') {
                    names.push(format!("{name}/{inside}"));
                }
            }
        }
        Ok(files)
    }

    fn replace(&self, earlier: &Digests) -> io::Result<()> {
        // Both are listed meanwhile, so that a kill leaves no file that seems to be somebody else's.
        self.save_list(&[earlier, &self.written])?;
        for name in earlier.keys().filter(|name| !self.written.contains_key(*name)) {
            let path = self.path.join(name);
            fs::remove_file(&path)?;
            for folder in path.ancestors().skip(1).take(name.matches('/').count()) {
                // It stays if it has other files.
                let _ = fs::remove_dir(folder);
            }
        }
        private::make_folder(&self.path.join(FILES))?;
        for name in self.written.keys() {
            let path = self.path.join(name);
            private::make_folder(path.parent().unwrap_or(self.path))?;
            fs::rename(self.draft.path().join(name), path)?;
        }
        self.save_list(&[&self.written])
    }

    fn save_list(&self, files: &[&Digests]) -> io::Result<()> {
        let lines =
            files.iter().copied().flatten().map(|(name, digest)| format!("{digest}  {name}\n"));
        self.write_draft(LIST, lines.collect::<String>().as_bytes())?;
        fs::rename(self.draft.path().join(LIST), self.path.join(LIST))
    }

    fn write_draft(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let path = self.draft.path().join(name);
        private::make_folder(path.parent().unwrap_or(self.path))?;
        private::file().write(true).create_new(true).open(path)?.write_all(bytes)
    }
}

/// The caller holds the folder's lock, so a draft there is that of an export that was killed.
fn remove_abandoned_drafts(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        let is_draft = name.strip_prefix(DRAFT).is_some_and(|end| end.len() == RANDOM_LETTERS);
        let is_output = |inside: fs::DirEntry| {
            OUTPUTS.iter().chain(&[LIST]).any(|name| inside.file_name() == *name)
        };
        if is_draft
            && entry.file_type()?.is_dir()
            && fs::read_dir(entry.path())?.flatten().all(is_output)
        {
            fs::remove_dir_all(entry.path())?;
        }
    }
    Ok(())
}

/// `None` for a link, a folder, or what cannot be read.
fn digest_of(path: &Path) -> Option<String> {
    path.symlink_metadata().ok().filter(fs::Metadata::is_file)?;
    Some(hex::encode(Sha256::digest(fs::read(path).ok()?)))
}
