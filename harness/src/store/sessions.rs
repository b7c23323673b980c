//! What a browser's cookie stands for.

use std::collections::BTreeMap;
use std::time::Duration;

use jiff::Timestamp;
use rusqlite::{Row, params};

use super::tokens::{Holder, hash};
use super::{Store, time_in};
use crate::common::error::Result;
use crate::common::token;

pub const SESSION_LIFE: Duration = Duration::from_secs(7 * 24 * 3600);
/// The most sessions that one token can have. The oldest end first, so that signing in again and
/// again cannot fill the disk.
const MAX_SESSIONS: u32 = 50;

impl Store {
    /// Returns the cookie's value.
    pub fn begin_session(&self, token: &str) -> Result<String> {
        let session = token::random()?;
        let token = hash(token);
        let now = Timestamp::now().as_microsecond();
        let trim = "DELETE FROM sessions WHERE rowid IN (SELECT rowid FROM sessions WHERE token = ? ORDER BY began DESC LIMIT -1 OFFSET ?)";
        self.with(|connection| {
            let transaction = connection.transaction()?;
            transaction.execute(
                "INSERT INTO sessions VALUES (?, ?, ?)",
                params![hash(&session), token, now],
            )?;
            transaction.execute(trim, params![token, MAX_SESSIONS])?;
            transaction.execute(
                "INSERT OR REPLACE INTO sign_ins SELECT team, ? FROM tokens WHERE hash = ?",
                params![now, token],
            )?;
            transaction.commit()
        })?;
        Ok(session)
    }

    pub fn end_session(&self, session: &str) -> Result<()> {
        self.with(|connection| {
            connection.execute("DELETE FROM sessions WHERE hash = ?", [hash(session)])
        })
        .map(drop)
    }

    pub fn holder_of_session(&self, session: &str) -> Result<Option<Holder>> {
        let query = "SELECT team FROM sessions JOIN tokens ON tokens.hash = token WHERE sessions.hash = ? AND began > ?";
        self.holder(
            query,
            params![hash(session), (Timestamp::now() - SESSION_LIFE).as_microsecond()],
        )
    }

    /// For the key of each team that has a token, when it last signed in.
    pub fn sign_ins(&self) -> Result<BTreeMap<String, Option<Timestamp>>> {
        let read = |row: &Row| Ok((row.get(0)?, time_in(row, 1).ok()));
        let query = "SELECT team, time FROM tokens LEFT JOIN sign_ins USING (team)";
        self.with(|connection| connection.prepare_cached(query)?.query_map([], read)?.collect())
    }
}
