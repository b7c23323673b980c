use rusqlite::types::Type;
use rusqlite::{Connection, OptionalExtension, Row, params};
use serde::de::DeserializeOwned;

use super::Store;
use super::format::{StoredDetail, StoredSummary};
use super::stored_dialogue::StoredWitness;
use crate::common::error::Result;
use crate::common::packed::{self, pack};
use crate::contest::TeamId;
use crate::judge::{Detail, JobKey, Record, Summary};
use crate::rules::Witness;

pub struct FoundRecord {
    pub summary: Summary,
    pub toolchain: Option<String>,
    pub referee_toolchain: Option<String>,
}

/// What a team's file or upload got when it was last judged.
pub struct Latest {
    pub summary: Summary,
    /// `None` where there was no record, or it is gone.
    pub job: Option<JobKey>,
}

impl Store {
    pub fn save(&self, job: &JobKey, record: &Record) -> Result<()> {
        let row = params![
            job.0,
            record.toolchain,
            json(&record.summary),
            pack(&record.witness.as_ref().map(StoredWitness::from)),
            pack(&StoredDetail::from(&record.detail)),
            record.referee_toolchain
        ];
        self.with(|connection| {
            let transaction = connection.transaction()?;
            transaction.execute("INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?, ?, ?)", row)?;
            transaction.execute("DELETE FROM rejudges WHERE job = ?", [&job.0])?;
            transaction.commit()
        })
    }

    pub fn find(&self, job: &JobKey) -> Result<Option<FoundRecord>> {
        let read = |row: &Row| {
            Ok(FoundRecord {
                summary: parse(row, 0)?,
                toolchain: row.get(1)?,
                referee_toolchain: row.get(2)?,
            })
        };
        self.with(|connection| {
            connection
                .prepare_cached(
                    "SELECT summary, toolchain, referee_toolchain FROM records WHERE job = ? AND job NOT IN rejudges",
                )?
                .query_row([&job.0], read)
                .optional()
        })
    }

    pub fn witness(&self, job: &JobKey) -> Result<Option<Witness>> {
        let witness: Option<StoredWitness> = self.with(|connection| {
            connection
                .prepare_cached("SELECT witness FROM records WHERE job = ?")?
                .query_row([&job.0], |row| unpack(row, 0))
        })?;
        Ok(witness.map(Into::into))
    }

    pub fn detail(&self, job: &JobKey) -> Result<Detail> {
        self.with(|connection| {
            connection.query_row("SELECT detail FROM records WHERE job = ?", [&job.0], |row| {
                unpack::<StoredDetail>(row, 0).map(Into::into)
            })
        })
    }

    pub fn is_empty(&self) -> Result<bool> {
        let query = "SELECT NOT (EXISTS (SELECT 1 FROM records) OR EXISTS (SELECT 1 FROM latest) OR EXISTS (SELECT 1 FROM uploads))";
        self.with(|connection| connection.query_row(query, [], |row| row.get(0)))
    }

    /// How many records there are, in a store from before uploads had their latest summary.
    pub fn records_without_history(&self) -> Result<u32> {
        let query = "SELECT count(*) FROM records WHERE NOT EXISTS (SELECT 1 FROM latest WHERE problem LIKE '% %')";
        self.with(|connection| connection.query_row(query, [], |row| row.get(0)))
    }

    /// See `Submission::slot`.
    pub fn latest(&self, team: &TeamId, slot: &str) -> Result<Option<Latest>> {
        let query = "SELECT latest.summary, records.job FROM latest LEFT JOIN records USING (job) WHERE team = ? AND problem = ?";
        let read = |row: &Row| {
            Ok(Latest { summary: parse(row, 0)?, job: row.get::<_, Option<_>>(1)?.map(JobKey) })
        };
        self.with(|connection| {
            connection.prepare_cached(query)?.query_row([team.key(), slot], read).optional()
        })
    }

    /// The row stays, to show that this store keeps them for uploads.
    pub fn forget_latest(&self, team: &TeamId, slot: &str) -> Result<()> {
        let rename = "UPDATE OR REPLACE latest SET problem = problem || ' before' WHERE team = ? AND problem = ?";
        self.with(|connection| connection.execute(rename, [team.key(), slot])).map(drop)
    }

    pub fn set_latest<'a>(
        &self,
        files: impl IntoIterator<Item = (&'a TeamId, String, &'a Summary, Option<&'a JobKey>)>,
    ) -> Result<()> {
        let upsert = "INSERT INTO latest VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET summary = ?3, job = ?4 WHERE (summary, job) IS NOT (?3, ?4)";
        self.with(|connection| {
            let transaction = connection.transaction()?;
            for (team, slot, summary, job) in files {
                let row = params![team.key(), slot, json(summary), job.map(|job| &job.0)];
                transaction.prepare_cached(upsert)?.execute(row)?;
            }
            transaction.commit()
        })
    }
}

/// The tables and row ids of results that are garbled.
pub(super) fn unreadable_rows(
    connection: &Connection,
) -> rusqlite::Result<Vec<(&'static str, i64)>> {
    let query = "SELECT summary, witness, detail, rowid FROM records UNION ALL SELECT summary, NULL, NULL, -rowid FROM latest";
    let check = |row: &Row| {
        let id: i64 = row.get(3)?;
        let has_games =
            || unpack::<Option<StoredWitness>>(row, 1).and(unpack::<StoredDetail>(row, 2)).is_ok();
        let sound = parse(row, 0).is_ok() && (id < 0 || has_games());
        Ok((!sound).then_some((if id < 0 { "latest" } else { "records" }, id.abs())))
    };
    connection.prepare(query)?.query_map([], check)?.filter_map(Result::transpose).collect()
}

fn json(summary: &Summary) -> String {
    serde_json::to_string(&StoredSummary::from(summary)).expect("a record is plain data")
}

fn parse(row: &Row, column: usize) -> rusqlite::Result<Summary> {
    let stored = serde_json::from_str::<StoredSummary>(row.get_ref(column)?.as_str()?);
    stored.map(Into::into).map_err(damaged)
}

fn unpack<T: DeserializeOwned>(row: &Row, column: usize) -> rusqlite::Result<T> {
    packed::unpack(row.get_ref(column)?.as_blob()?).map_err(damaged)
}

fn damaged(error: serde_json::Error) -> rusqlite::Error {
    rusqlite::Error::FromSqlConversionFailure(0, Type::Text, error.into())
}
