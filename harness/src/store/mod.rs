//! A contest's results on disk: one SQLite file, and a folder of uploads.

mod actions;
mod lock;
mod messages;
mod receipts;
mod records;
mod repair;
mod schema;
mod sessions;
mod tokens;
mod uploads;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use jiff::Timestamp;
use rusqlite::{Connection, ErrorCode, OpenFlags, Row};

pub use actions::Action;
pub use lock::Lock;
pub use messages::{Announcement, Question};
pub use records::Stored;
pub use repair::repair;
pub use sessions::SESSION_LIFE;
pub use tokens::Holder;
pub use uploads::Upload;

use crate::common::error::{Cannot, Error, Result};
use crate::contest::TeamId;

const DATABASE: &str = "results.sqlite";

pub struct Store {
    folder: PathBuf,
    connection: Mutex<Connection>,
}

impl Store {
    /// Where the results of `NAME.toml` go, unless the user says otherwise.
    pub fn folder_for(contest: &Path) -> PathBuf {
        contest.with_extension("results")
    }

    pub fn exists(folder: &Path) -> bool {
        folder.join(DATABASE).exists()
    }

    /// Opens the store, and makes it if there is none.
    pub fn open(folder: &Path) -> Result<Store> {
        make_folder(folder)?;
        let path = folder.join(DATABASE);
        let connection =
            Connection::open_with_flags(&path, OpenFlags::default() - OpenFlags::SQLITE_OPEN_URI);
        let connection = connection.map_err(|error| explain(&path, &error))?;
        let store = Store { folder: folder.into(), connection: Mutex::new(connection) };
        store.with(|connection| connection.busy_timeout(Duration::from_secs(60)))?;
        store.with(schema::prepare)?.cannot(format!("use {}", path.display()))?;
        Ok(store)
    }

    /// Whether another `run` or `serve` is at work on these results.
    pub fn is_being_judged(&self) -> bool {
        Lock::is_held_elsewhere(&self.folder)
    }

    fn with<T>(&self, work: impl FnOnce(&mut Connection) -> rusqlite::Result<T>) -> Result<T> {
        let mut connection = crate::common::sync::lock(&self.connection);
        work(&mut connection).map_err(|error| explain(&self.folder.join(DATABASE), &error))
    }
}

fn time_in(row: &Row, column: usize) -> rusqlite::Result<Timestamp> {
    Timestamp::from_microsecond(row.get(column)?)
        .map_err(|_| rusqlite::Error::InvalidColumnIndex(column))
}

fn team_in(row: &Row, column: usize) -> rusqlite::Result<TeamId> {
    TeamId::new(row.get_ref(column)?.as_str()?).ok_or(rusqlite::Error::InvalidColumnIndex(column))
}

fn make_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)
        .cannot(format!("make {} (choose another folder with --results)", folder.display()))
}

fn explain(path: &Path, error: &rusqlite::Error) -> Error {
    let cure = match error.sqlite_error_code() {
        Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => {
            "Free some space on that disk; earlier results are safe."
        }
        Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::PermissionDenied) => {
            "Check its permissions and the disk's free space, or choose another folder with --results."
        }
        Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => {
            "Close whatever else has it open."
        }
        _ => schema::IF_DAMAGED,
    };
    Error::Judge(format!("cannot use {}: {error}. {cure}", path.display()))
}
