//! What the organizer does. Each deed and its line in the log are stored together.

use std::collections::HashSet;

use jiff::Timestamp;
use rusqlite::{Connection, Params, Row, params};

use super::receipts::{Receipt, VoidChange};
use super::{Store, time_in};
use crate::common::error::Result;
use crate::judge::JobKey;

/// The values of `what` that queries look for. They are stored, so they must not change.
const VOID: &str = "void";
const RESTORE: &str = "restore";
pub(super) const ANSWER: &str = "answer";

pub struct Action {
    pub time: Timestamp,
    pub what: String,
    pub subject: String,
}

impl Store {
    /// Newest first.
    pub fn latest_actions(&self, most: usize) -> Result<Vec<Action>> {
        let read = |row: &Row| {
            Ok(Action { time: time_in(row, 0)?, what: row.get(1)?, subject: row.get(2)? })
        };
        let query = "SELECT time, what, subject FROM actions ORDER BY id DESC LIMIT ?";
        self.with(|connection| connection.prepare(query)?.query_map([most as u32], read)?.collect())
    }

    pub fn void_uploads(&self) -> Result<HashSet<String>> {
        self.with(|connection| {
            connection
                .prepare("SELECT id FROM void_uploads")?
                .query_map([], |row| row.get(0))?
                .collect()
        })
    }

    pub fn set_void(&self, upload: &str, is_void: bool) -> Result<()> {
        if is_void {
            self.act(VOID, upload, "INSERT OR IGNORE INTO void_uploads VALUES (?)", [upload])?;
        } else {
            self.act(RESTORE, upload, "DELETE FROM void_uploads WHERE id = ?", [upload])?;
        }
        // The change holds even if its receipt cannot be written, and the next start adds that.
        let _ = self.add_receipts([Receipt::VoidChange(VoidChange::now(upload, is_void))]);
        Ok(())
    }

    /// Whether the log has a void or a restore of this upload after that time.
    pub(super) fn is_ruled_on_since(&self, upload: &str, time: Timestamp) -> Result<bool> {
        let query = "SELECT EXISTS (SELECT 1 FROM actions WHERE what IN (?, ?) AND subject = ? AND time > ?)";
        let values = params![VOID, RESTORE, upload, time.as_microsecond()];
        self.with(|connection| connection.query_row(query, values, |row| row.get(0)))
    }

    /// `job` is the key of the submission's record, if it has one. No reader finds that record
    /// until it is replaced.
    pub fn request_rejudge(&self, submission: &str, job: Option<&JobKey>) -> Result<()> {
        let statement = "INSERT OR IGNORE INTO rejudges SELECT job FROM records WHERE job = ?";
        self.act("rejudge", submission, statement, [job.map(|job| &job.0)])
    }

    /// Runs the statement and logs it, in one transaction.
    pub(super) fn act(
        &self,
        what: &str,
        subject: &str,
        statement: &str,
        values: impl Params,
    ) -> Result<()> {
        self.with(|connection| {
            let transaction = connection.transaction()?;
            transaction.execute(statement, values)?;
            log(&transaction, what, subject)?;
            transaction.commit()
        })
    }
}

pub(super) fn log(connection: &Connection, what: &str, subject: &str) -> rusqlite::Result<()> {
    let row = params![Timestamp::now().as_microsecond(), what, subject];
    connection.execute("INSERT INTO actions (time, what, subject) VALUES (?, ?, ?)", row).map(drop)
}
