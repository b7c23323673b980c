//! Builds, by content. Only the judge writes here; a compiler writes in its own build folder.
//! All that is kept has a digest, and is made again if it no longer matches.

use std::fs::{self, DirBuilder, File};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::time::Duration;

use sha2::{Digest, Sha256};
use tempfile::{NamedTempFile, TempDir};

use crate::common::error::{Cannot, Result};

/// Part of every key, since judges of several versions may share one cache.
pub const FORMAT: u32 = 3;
const KEEP_BUILDS: Duration = Duration::from_secs(30 * 24 * 3600);
/// A build folder is locked just after it is made.
const TIME_TO_LOCK: Duration = Duration::from_secs(10);

pub struct Cache {
    root: PathBuf,
}

/// A folder for one build. It is removed when dropped, or by a later judge if this one is killed.
pub struct BuildFolder {
    folder: TempDir,
    _lock: File,
}

impl Cache {
    /// In the user's cache folder, or among temporary files for a user who has none.
    pub fn open() -> Result<Cache> {
        let set =
            |name| std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
        let base = set("XDG_CACHE_HOME").or_else(|| Some(set("HOME")?.join(".cache")));
        let spare = std::env::temp_dir()
            .join(format!("guessjudge-{}", rustix::process::geteuid().as_raw()));
        let usual = base.and_then(|base| Cache::at(&base.join("guessjudge")).ok());
        usual.map_or_else(|| Cache::at(&spare), Ok).cannot(format!(
            "keep builds in {}; set XDG_CACHE_HOME to a folder of yours",
            spare.display()
        ))
    }

    fn at(root: &Path) -> io::Result<Cache> {
        DirBuilder::new().recursive(true).mode(0o700).create(root)?;
        if root.symlink_metadata()?.uid() != rustix::process::geteuid().as_raw() {
            return Err(io::Error::other("it belongs to another user"));
        }
        for part in ["builds", "support", "work"] {
            fs::create_dir_all(root.join(part))?;
        }
        Ok(Cache { root: root.canonicalize()? })
    }

    pub fn get(&self, key: &str) -> Option<Vec<u8>> {
        let mut output = fs::read(self.root.join("builds").join(key)).ok()?;
        let digest = output.split_off(output.len().checked_sub(Sha256::output_size())?);
        (digest == digest_of_build(key, &output)).then_some(output)
    }

    pub fn put(&self, key: &str, output: &[u8]) -> Result<()> {
        let build_folder = self.build_folder()?;
        let write = || {
            let mut file = NamedTempFile::new_in(build_folder.path())?;
            file.write_all(output)?;
            file.write_all(&digest_of_build(key, output))?;
            file.as_file().sync_data()?;
            file.persist(self.root.join("builds").join(key)).map_err(|failure| failure.error)
        };
        write().map(drop).cannot(format!("write to {}", self.root.display()))
    }

    /// What all builds of one toolchain share. `prepare` fills a folder, unless it is there and whole.
    pub fn support(&self, key: &str, prepare: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
        let folder = self.root.join("support").join(key);
        let action = format!("write to {}", folder.display());
        let lock = File::create(folder.with_extension("lock")).cannot(&action)?;
        lock.lock().cannot(&action)?;
        let digest = folder.with_extension("sha256");
        let expected = fs::read(&digest).unwrap_or_default();
        if !digest_of_folder(&folder).is_ok_and(|found| found == expected) {
            if folder.exists() {
                fs::remove_dir_all(&folder).cannot(&action)?;
            }
            let build_folder = self.build_folder()?;
            prepare(build_folder.path())?;
            digest_of_folder(build_folder.path())
                .and_then(|made| fs::write(&digest, made))
                .and_then(|()| fs::rename(build_folder.path(), &folder))
                .cannot(&action)?;
        }
        Ok(folder)
    }

    pub fn build_folder(&self) -> Result<BuildFolder> {
        static SWEPT: Once = Once::new();
        SWEPT.call_once(|| self.sweep());
        let make = || {
            let folder = TempDir::with_prefix_in("build-", self.root.join("work"))?;
            let lock = File::open(folder.path())?;
            lock.lock().map(|()| BuildFolder { folder, _lock: lock })
        };
        make().cannot(format!("write to {}", self.root.display()))
    }

    pub fn free_space(&self) -> u64 {
        rustix::fs::statvfs(&self.root).map_or(u64::MAX, |disk| disk.f_bavail * disk.f_frsize)
    }

    fn sweep(&self) {
        let older_than = |part: &str, age: Duration| {
            let entries = fs::read_dir(self.root.join(part)).into_iter().flatten().flatten();
            let written =
                |entry: &fs::DirEntry| entry.metadata().ok()?.modified().ok()?.elapsed().ok();
            entries
                .filter(move |entry| written(entry).is_some_and(|ago| ago > age))
                .map(|entry| entry.path())
        };
        for build in older_than("builds", KEEP_BUILDS) {
            let _ = fs::remove_file(build);
        }
        for build_folder in older_than("work", TIME_TO_LOCK) {
            if File::open(&build_folder).is_ok_and(|folder| folder.try_lock().is_ok()) {
                let _ = fs::remove_dir_all(build_folder);
            }
        }
    }
}

fn digest_of_build(key: &str, output: &[u8]) -> Vec<u8> {
    Sha256::new_with_prefix(key).chain_update(output).finalize().to_vec()
}

fn digest_of_folder(folder: &Path) -> io::Result<Vec<u8>> {
    let mut entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_key(fs::DirEntry::file_name);
    let mut digest = Sha256::new();
    for entry in entries {
        digest.update(entry.file_name().as_encoded_bytes());
        if entry.file_type()?.is_dir() {
            digest.update(digest_of_folder(&entry.path())?);
        } else {
            digest.update(Sha256::digest(fs::read(entry.path())?));
        }
    }
    Ok(digest.finalize().to_vec())
}

impl BuildFolder {
    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}
