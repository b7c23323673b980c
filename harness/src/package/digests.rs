//! The digests of a package's test data. Hashing gigabytes at every command would be slow, so
//! they are remembered for as long as no file changes.

use std::collections::BTreeMap;
use std::io::{self, Write};

use sha2::{Digest, Sha256};

use super::files::{Entry, Fault, Files};
use crate::build::Cache;

/// By each file's real path.
pub type Digests = BTreeMap<String, String>;

struct Hasher(Sha256);

impl Write for Hasher {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn of(files: &Files, entries: &BTreeMap<&str, &Entry>) -> Result<Digests, Fault> {
    let key = hex::encode(Sha256::digest(format!("digests of {entries:?}")));
    let cache = Cache::open().ok();
    let remembered = cache.as_ref().and_then(|cache| cache.get(&key));
    if let Some(digests) = remembered.and_then(|json| serde_json::from_slice(&json).ok()) {
        return Ok(digests);
    }
    let are_settled = entries.values().all(|entry| entry.stamp.is_settled());
    let mut digests = Digests::new();
    for (&path, entry) in entries {
        let mut hasher = Hasher(Sha256::new());
        files.copy(entry, &mut hasher).map_err(|error| format!("cannot read {path}: {error}"))?;
        digests.insert(path.into(), hex::encode(hasher.0.finalize()));
    }
    if are_settled && let Some(cache) = cache {
        // A cache that cannot be written only costs time.
        let _ = cache.put(&key, &serde_json::to_vec(&digests).expect("digests are plain data"));
    }
    Ok(digests)
}
