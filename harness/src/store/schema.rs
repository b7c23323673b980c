//! The store's format. A change adds a migration; none that has been released is ever edited.

use rusqlite::{Connection, TransactionBehavior, ffi};

/// Marks the file as ours.
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"GJdg");

/// Migration `n` leads to format `n + 1`.
const MIGRATIONS: [&str; 3] = [FORMAT_1, FORMAT_2, FORMAT_3];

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

const FORMAT_3: &str = "
    -- For a contest file that has no seed of its own.
    CREATE TABLE seed (id INTEGER PRIMARY KEY CHECK (id = 1), seed TEXT NOT NULL) STRICT;
    ALTER TABLE records ADD COLUMN referee_toolchain TEXT;
    -- The record that a summary is from, whose games a tier's share is counted in.
    ALTER TABLE latest ADD COLUMN job TEXT;
    UPDATE latest SET job = records.job FROM records WHERE records.summary = latest.summary;
    -- The key of the id 1001.0 is now 1001.
    CREATE TEMP VIEW new_keys AS
        SELECT team AS old, substr(team, 1, length(team) - length(ltrim(team, '0123456789'))) AS new
        FROM (SELECT team FROM tokens UNION SELECT team FROM sign_ins UNION SELECT team FROM latest)
        WHERE team GLOB '[0-9]*' AND ltrim(team, '0123456789') IN ('.0', '.00', ',0', ',00');
    UPDATE OR IGNORE tokens SET team = new FROM new_keys WHERE team = old;
    UPDATE OR IGNORE sign_ins SET team = new FROM new_keys WHERE team = old;
    UPDATE OR IGNORE latest SET team = new FROM new_keys WHERE team = old;
    DROP VIEW new_keys;
";

/// Checks the file and brings it up to date. The inner error says why a sound file is not usable.
pub fn prepare(connection: &mut Connection) -> rusqlite::Result<Result<(), String>> {
    // An acknowledged upload must survive a power cut.
    connection.pragma_update(None, "synchronous", "EXTRA")?;
    check_health(connection, "quick_check")?;
    // A reader of a current store must not need to write.
    if state(connection)? == (MIGRATIONS.len(), true) {
        return Ok(Ok(()));
    }
    migrate(connection)
}

/// `check` names one of SQLite's own.
pub fn check_health(connection: &Connection, check: &str) -> rusqlite::Result<()> {
    let health: String =
        connection.query_row(&format!("PRAGMA {check}(1)"), [], |row| row.get(0))?;
    if health != "ok" {
        let corrupt = ffi::Error::new(ffi::SQLITE_CORRUPT);
        return Err(rusqlite::Error::SqliteFailure(corrupt, Some(health.replace('\n', " "))));
    }
    Ok(())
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
