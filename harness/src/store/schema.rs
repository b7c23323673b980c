//! The store's format. A change adds a migration; none that has been released is ever edited.

use std::time::Duration;

use rusqlite::backup::Backup;
use rusqlite::{Connection, ErrorCode, TransactionBehavior, ffi};

/// Marks the file as ours.
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"GJdg");

/// Migration `n` leads to format `n + 1`.
const MIGRATIONS: [&str; 2] = [FORMAT_1, FORMAT_2];

const FORMAT_1: &str = "
    -- One row for each distinct job. `witness` and `detail` are zlib-compressed JSON.
    CREATE TABLE records (
        job TEXT PRIMARY KEY, toolchain TEXT, summary TEXT NOT NULL,
        witness BLOB NOT NULL, detail BLOB NOT NULL
    ) STRICT;
    -- The last summary of each team's file, to tell what has changed or gone stale.
    CREATE TABLE latest (
        team TEXT NOT NULL, problem TEXT NOT NULL, summary TEXT NOT NULL, PRIMARY KEY (team, problem)
    ) STRICT;
    -- The bytes are in uploads/DIGEST. `arrived` is in microseconds since 1970.
    CREATE TABLE uploads (
        id TEXT PRIMARY KEY, team TEXT NOT NULL, problem TEXT NOT NULL, name TEXT NOT NULL,
        digest TEXT NOT NULL, size INTEGER NOT NULL, arrived INTEGER NOT NULL
    ) STRICT;
    CREATE TABLE tokens (team TEXT PRIMARY KEY, hash TEXT NOT NULL UNIQUE) STRICT;
";

/// Times are in microseconds since 1970. The organizer's token is that of the team ''.
const FORMAT_2: &str = "
    -- A session lasts only while its token is in `tokens`. Both columns hold hashes.
    CREATE TABLE sessions (hash TEXT PRIMARY KEY, token TEXT NOT NULL, began INTEGER NOT NULL) STRICT;
    CREATE INDEX sessions_by_token ON sessions (token, began);
    CREATE TABLE sign_ins (team TEXT PRIMARY KEY, time INTEGER NOT NULL) STRICT;
    CREATE TABLE announcements (id TEXT PRIMARY KEY, time INTEGER NOT NULL, text TEXT NOT NULL) STRICT;
    CREATE TABLE questions (
        id TEXT PRIMARY KEY, team TEXT NOT NULL, time INTEGER NOT NULL, problem TEXT,
        text TEXT NOT NULL, answer TEXT, public INTEGER NOT NULL
    ) STRICT;
    CREATE TABLE void_uploads (id TEXT PRIMARY KEY) STRICT;
    -- Records that no longer stand, and are kept until new ones replace them.
    CREATE TABLE rejudges (job TEXT PRIMARY KEY) STRICT;
    -- What the organizer did.
    CREATE TABLE actions (
        id INTEGER PRIMARY KEY, time INTEGER NOT NULL, what TEXT NOT NULL, subject TEXT NOT NULL
    ) STRICT;
";

/// Checks the file and brings it up to date. The inner error says why a sound file is not usable.
pub fn prepare(connection: &mut Connection) -> rusqlite::Result<Result<(), String>> {
    // An acknowledged upload must survive a power cut.
    connection.pragma_update(None, "synchronous", "EXTRA")?;
    let health: String = connection.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
    if health != "ok" {
        let corrupt = ffi::Error::new(ffi::SQLITE_CORRUPT);
        return Err(rusqlite::Error::SqliteFailure(corrupt, Some(health.replace('\n', " "))));
    }
    // A reader of a current store must not need to write.
    if state(connection)? == (MIGRATIONS.len(), true) {
        return Ok(Ok(()));
    }
    let is_read_only = |error: &rusqlite::Error| {
        matches!(error.sqlite_error_code(), Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen))
    };
    match migrate(connection) {
        // An older store that cannot be written is read through a copy, which refuses writes as it would.
        Err(error) if is_read_only(&error) => {
            let mut copy = Connection::open_in_memory()?;
            Backup::new(connection, &mut copy)?.run_to_completion(
                i32::MAX,
                Duration::ZERO,
                None,
            )?;
            let usable = migrate(&mut copy)?;
            *connection = copy;
            connection.pragma_update(None, "query_only", true).map(|()| usable)
        }
        migrated => migrated,
    }
}

fn migrate(connection: &mut Connection) -> rusqlite::Result<Result<(), String>> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let (format, ours) = state(&transaction)?;
    if !ours {
        return Ok(Err(
            "it is another program's database. Choose another folder with --results.".into()
        ));
    }
    let Some(due) = MIGRATIONS.get(format..) else {
        return Ok(Err(format!(
            "it has format {format}, from a newer guessjudge. Upgrade this one."
        )));
    };
    due.iter().try_for_each(|migration| transaction.execute_batch(migration))?;
    transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
    transaction.pragma_update(None, "user_version", MIGRATIONS.len() as u32)?;
    transaction.commit().map(Ok)
}

/// The format, and whether the file is ours or else empty.
fn state(connection: &Connection) -> rusqlite::Result<(usize, bool)> {
    let query =
        "SELECT user_version, application_id = ?1 OR (SELECT count(*) FROM sqlite_schema) = 0
                 FROM pragma_user_version, pragma_application_id";
    connection
        .query_row(query, [APPLICATION_ID], |row| Ok((row.get::<_, u32>(0)? as usize, row.get(1)?)))
}
