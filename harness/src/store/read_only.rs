//! A store that cannot be written may still need a migration, or a crash's journal rolled back.
//! It is then read through a copy in memory, which refuses writes as the store would.

use std::fs;
use std::path::Path;
use std::time::Duration;

use rusqlite::backup::Backup;
use rusqlite::{Connection, ErrorCode};

use super::{DATABASE, JOURNAL, connect, schema};

pub fn is_the_cause_of(error: &rusqlite::Error) -> bool {
    matches!(
        error.sqlite_error_code(),
        Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::SystemIoFailure)
    )
}

/// The inner error is that of `schema::prepare`.
pub fn open_copy(folder: &Path) -> rusqlite::Result<Result<Connection, String>> {
    let mut copy = match in_memory(folder) {
        Err(error) if folder.join(JOURNAL).exists() => match rolled_back(folder) {
            Some(copy) => copy?,
            None => return Err(error),
        },
        copy => copy?,
    };
    let usable = schema::prepare(&mut copy)?;
    copy.pragma_update(None, "query_only", true)?;
    Ok(usable.map(|()| copy))
}

/// SQLite rolls a journal back only where it can write, so this copies both files to a scratch
/// folder. `None` if they cannot be copied.
fn rolled_back(folder: &Path) -> Option<rusqlite::Result<Connection>> {
    let scratch = tempfile::tempdir().ok()?;
    for name in [DATABASE, JOURNAL] {
        let mut copy = crate::common::private::file();
        let mut copy = copy.write(true).create_new(true).open(scratch.path().join(name)).ok()?;
        std::io::copy(&mut fs::File::open(folder.join(name)).ok()?, &mut copy).ok()?;
    }
    Some(in_memory(scratch.path()))
}

fn in_memory(folder: &Path) -> rusqlite::Result<Connection> {
    let stored = connect(&folder.join(DATABASE))?;
    let mut copy = Connection::open_in_memory()?;
    Backup::new(&stored, &mut copy)?.run_to_completion(i32::MAX, Duration::ZERO, None)?;
    Ok(copy)
}
