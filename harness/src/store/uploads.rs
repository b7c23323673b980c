use std::fs::{self, File};
use std::path::PathBuf;

use jiff::Timestamp;
use rusqlite::{Connection, Row, params};
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use super::receipts::Receipt;
use super::{Store, team_in, time_in};
use crate::common::error::{Cannot, Result};
use crate::common::private;
use crate::contest::TeamId;

pub(super) const FOLDER: &str = "uploads";
pub(super) const UNFINISHED: &str = ".part";

/// A file that the server has taken.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Upload {
    pub id: String,
    pub team: TeamId,
    pub problem: String,
    /// The file's name, which is used only in messages and to tell the language. On disk the file
    /// is named for its digest.
    pub name: String,
    pub digest: String,
    pub size: u64,
    pub arrived: Timestamp,
}

impl Store {
    /// In order of arrival.
    pub fn uploads(&self) -> Result<Vec<Upload>> {
        self.with(|connection| listed(connection))
    }

    pub fn path_of(&self, upload: &Upload) -> PathBuf {
        self.uploads_folder().join(&upload.digest)
    }

    /// Makes the folder, and clears it of what a killed server was still receiving.
    pub fn prepare_for_uploads(&self) -> Result<()> {
        let folder = self.uploads_folder();
        let prepare = || -> std::io::Result<()> {
            private::make_folder(&folder)?;
            for entry in fs::read_dir(&folder)?.flatten() {
                if entry.file_name().to_string_lossy().starts_with(UNFINISHED) {
                    fs::remove_file(entry.path())?;
                }
            }
            Ok(())
        };
        prepare().cannot(format!("write to {}", folder.display()))?;
        self.complete_receipts()
    }

    pub fn begin_upload(&self) -> std::io::Result<NamedTempFile> {
        NamedTempFile::with_prefix_in(UNFINISHED, self.uploads_folder())
    }

    /// Puts an upload's file in its place for good. This also mends a damaged copy of the same
    /// bytes.
    pub fn keep_bytes(&self, file: NamedTempFile, upload: &Upload) -> Result<()> {
        let keep = || {
            file.as_file().sync_all()?;
            file.persist(self.path_of(upload)).map_err(|failure| failure.error)?;
            File::open(self.uploads_folder())?.sync_all()
        };
        keep().cannot(format!("write to {}", self.uploads_folder().display()))
    }

    /// Call this only after `keep_bytes`, since the row promises that the file is there.
    pub fn finish_upload(&self, upload: &Upload) -> Result<()> {
        self.list_upload(upload)?;
        // The upload is safe even if its receipt cannot be written, and the next start adds that.
        let _ = self.add_receipts([Receipt::Upload(upload.clone())]);
        Ok(())
    }

    pub(super) fn list_upload(&self, upload: &Upload) -> Result<()> {
        let Upload { id, team, problem, name, digest, size, arrived } = upload;
        let row = params![
            id,
            team.spelling(),
            problem,
            name,
            digest,
            *size as u32,
            arrived.as_microsecond()
        ];
        self.with(|connection| {
            connection.execute("INSERT INTO uploads VALUES (?, ?, ?, ?, ?, ?, ?)", row)
        })
        .map(drop)
    }

    pub(super) fn uploads_folder(&self) -> PathBuf {
        self.folder.join(FOLDER)
    }
}

const COLUMNS: &str = "id, team, problem, name, digest, size, arrived";

fn listed(connection: &Connection) -> rusqlite::Result<Vec<Upload>> {
    let query = format!("SELECT {COLUMNS} FROM uploads ORDER BY arrived, rowid");
    connection.prepare(&query)?.query_map([], read)?.collect()
}

pub(super) fn unreadable_rows(connection: &Connection) -> rusqlite::Result<Vec<i64>> {
    let mut select = connection.prepare(&format!("SELECT {COLUMNS}, rowid FROM uploads"))?;
    let mut rows = select.query([])?;
    let mut unreadable = Vec::new();
    while let Some(row) = rows.next()? {
        if read(row).is_err() {
            unreadable.push(row.get("rowid")?);
        }
    }
    Ok(unreadable)
}

fn read(row: &Row) -> rusqlite::Result<Upload> {
    Ok(Upload {
        id: row.get(0)?,
        team: team_in(row, 1)?,
        problem: row.get(2)?,
        name: row.get(3)?,
        digest: row.get(4)?,
        size: row.get::<_, u32>(5)?.into(),
        arrived: time_in(row, 6)?,
    })
}
