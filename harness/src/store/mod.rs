//! A contest's results on disk: one SQLite file, and a folder of uploads.

mod actions;
mod format;
mod lock;
mod messages;
mod privacy;
mod read_only;
mod receipts;
mod records;
mod repair;
mod schema;
mod seed;
mod sessions;
mod stored_dialogue;
mod stored_game;
mod tokens;
mod uploads;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use jiff::Timestamp;
use rusqlite::types::Type;
use rusqlite::{Connection, ErrorCode, OpenFlags, Row};

pub use actions::Action;
pub use lock::Lock;
pub use messages::{Announcement, Question};
pub use records::{FoundRecord, Latest};
pub use repair::repair;
pub use sessions::SESSION_LIFE;
pub use tokens::Holder;
pub use uploads::Upload;

use crate::common::error::{Cannot, Error, Result};
use crate::common::private;
use crate::contest::TeamId;

const DATABASE: &str = "results.sqlite";
const JOURNAL: &str = "results.sqlite-journal";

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

    /// All that a store in this folder is made of.
    pub fn files(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
        let uploads = fs::read_dir(folder.join(uploads::FOLDER)).into_iter().flatten().flatten();
        let named = [DATABASE, receipts::FILE, lock::FILE].map(|name| folder.join(name));
        named.into_iter().chain(uploads.map(|upload| upload.path()))
    }

    /// Opens the store, and makes it if there is none.
    pub fn open(folder: &Path) -> Result<Store> {
        make_folder(folder)?;
        let path = folder.join(DATABASE);
        // SQLite would make it for all to read. It gives a journal the mode of its database.
        let _ = private::file().write(true).create_new(true).open(&path);
        let opened = match open_in_place(&path) {
            Err(error) if read_only::is_the_cause_of(&error) && has_content(&path) => {
                read_only::open_copy(folder)
            }
            opened => opened,
        };
        let usable = opened.map_err(|error| explain(&path, &error))?;
        let connection = usable.cannot(format!("use {}", path.display()))?;
        Ok(Store { folder: folder.into(), connection: connection.into() })
    }

    /// As `open`, and it makes the store private.
    pub fn open_to_write(folder: &Path) -> Result<Store> {
        let store = Store::open(folder)?;
        privacy::tighten(folder);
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

/// As exact as the store keeps it, so that a restart does not change it.
pub fn now() -> Timestamp {
    Timestamp::from_microsecond(Timestamp::now().as_microsecond()).unwrap_or_default()
}

fn open_in_place(path: &Path) -> rusqlite::Result<Result<Connection, String>> {
    let mut connection = connect(path)?;
    Ok(schema::prepare(&mut connection)?.map(|()| connection))
}

fn has_content(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.len() > 0)
}

fn connect(path: &Path) -> rusqlite::Result<Connection> {
    let connection =
        Connection::open_with_flags(path, OpenFlags::default() - OpenFlags::SQLITE_OPEN_URI)?;
    connection.busy_timeout(Duration::from_secs(60)).map(|()| connection)
}

fn time_in(row: &Row, column: usize) -> rusqlite::Result<Timestamp> {
    Timestamp::from_microsecond(row.get(column)?).map_err(|error| {
        rusqlite::Error::FromSqlConversionFailure(column, Type::Integer, error.into())
    })
}

fn team_in(row: &Row, column: usize) -> rusqlite::Result<TeamId> {
    let blank =
        || rusqlite::Error::FromSqlConversionFailure(column, Type::Text, "a blank team".into());
    TeamId::new(row.get_ref(column)?.as_str()?).ok_or_else(blank)
}

fn make_folder(folder: &Path) -> Result<()> {
    private::make_folder(folder)
        .cannot(format!("make {} (choose another folder with --results)", folder.display()))
}

fn is_damage(error: &rusqlite::Error) -> bool {
    use rusqlite::Error::{
        FromSqlConversionFailure, IntegralValueOutOfRange, InvalidColumnType, Utf8Error,
    };
    matches!(
        error,
        FromSqlConversionFailure(..)
            | IntegralValueOutOfRange(..)
            | InvalidColumnType(..)
            | Utf8Error(..)
    ) || matches!(
        error.sqlite_error_code(),
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase)
    )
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
        _ if is_damage(error) => {
            "It is damaged: run `guessjudge repair` on the contest, which saves all that it can."
        }
        _ => {
            "If this lasts, move that file away, and run `guessjudge repair` on the contest to bring back the uploads."
        }
    };
    Error::Judge(format!("cannot use {}: {error}. {cure}", path.display()))
}
