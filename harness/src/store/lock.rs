use std::fs::File;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use rustix::fs::{FlockOperation, fcntl_lock};
use rustix::io::Errno;
use rustix::process::{FlockType, fcntl_getlk};

use crate::common::error::{Cannot, Error, Result};
use crate::common::private;

pub(super) const FILE: &str = "lock";

static HELD_HERE: AtomicBool = AtomicBool::new(false);

/// The right to judge into a results folder, held until this is dropped or the process ends.
/// It is a record lock, since one can ask about those without taking them, and children never inherit them.
pub struct Lock {
    _file: File,
}

impl Lock {
    pub fn take(folder: &Path) -> Result<Lock> {
        super::make_folder(folder)?;
        let action =
            format!("write to {} (choose another folder with --results)", folder.display());
        let file =
            private::file().append(true).create(true).open(folder.join(FILE)).cannot(&action)?;
        match fcntl_lock(&file, FlockOperation::NonBlockingLockExclusive) {
            Err(Errno::AGAIN | Errno::ACCESS) => Err(Error::Judge(format!(
                "another guessjudge is judging into {}. Wait for that `run` to end, or stop that `serve`; `leaderboard` works meanwhile.",
                folder.display()
            ))),
            taken => {
                HELD_HERE.store(taken.is_ok(), Ordering::Relaxed);
                taken.cannot(&action).map(|()| Lock { _file: file })
            }
        }
    }

    /// The process that holds the lock must not open the file to ask, since closing any descriptor
    /// of that file would release the lock.
    pub(super) fn is_held_elsewhere(folder: &Path) -> bool {
        if HELD_HERE.load(Ordering::Relaxed) {
            return false;
        }
        let Ok(file) = File::open(folder.join(FILE)) else { return false };
        matches!(fcntl_getlk(file, &FlockType::WriteLock.into()), Ok(Some(_)))
    }
}
