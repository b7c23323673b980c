//! What is remembered from one reload to the next, to tell whether a file has been saved since.

use std::os::unix::fs::MetadataExt;

use super::snapshot::Snapshot;
use crate::common::error::Result;
use crate::contest::Contest;

/// The identity, size and time of change of each file, if it exists.
pub type Stamps = Vec<Option<(u64, u64, i64, i64)>>;
pub type Check = Box<dyn Fn(&Contest) -> Result<()> + Send>;

pub struct Reloader {
    pub check: Check,
    /// The files as they were at the last attempt to reload them.
    pub stamps: Stamps,
}

impl Reloader {
    /// A file that was saved while the first snapshot was being made is read again.
    pub fn new(
        snapshot: &Snapshot,
        read_at: ReadAt,
        check: impl Fn(&Contest) -> Result<()> + Send + 'static,
    ) -> Reloader {
        let mut stamps = stamps(snapshot);
        stamps.retain(|stamp| {
            stamp.is_none_or(|(.., seconds, nanoseconds)| (seconds, nanoseconds) < read_at.0)
        });
        Reloader { check: Box::new(check), stamps }
    }
}

/// A moment before the contest file was first read, by the clock that stamps files.
#[derive(Clone, Copy)]
pub struct ReadAt((i64, i64));

impl ReadAt {
    pub fn now() -> ReadAt {
        let now = rustix::time::clock_gettime(rustix::time::ClockId::RealtimeCoarse);
        ReadAt((now.tv_sec, now.tv_nsec))
    }
}

pub fn stamps(snapshot: &Snapshot) -> Stamps {
    let stamp =
        |file: std::fs::Metadata| (file.ino(), file.size(), file.ctime(), file.ctime_nsec());
    snapshot.files().map(|path| path.metadata().ok().map(stamp)).collect()
}
