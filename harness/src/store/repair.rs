//! Makes a sound store out of what is left of a damaged one. Nothing is deleted.

use std::fs;
use std::path::{Path, PathBuf};

use rusqlite::types::Value;
use rusqlite::{Connection, OpenFlags, params_from_iter};

use super::{DATABASE, Store, Upload, connect, is_damage, records, schema, uploads};
use crate::common::error::{Cannot, Result};
use crate::common::private;

/// Begins the name of a database that is set aside.
pub(super) const DAMAGED: &str = "damaged-";
pub(super) const UNCLAIMED: &str = "unclaimed";

pub struct Repair {
    /// Where the damaged database is now, if it was damaged.
    pub set_aside: Option<PathBuf>,
    /// Whether the database had lost anything, as far as can be told.
    pub had_losses: bool,
    /// Those that the database had lost or garbled, as their receipts have them.
    pub restored: Vec<Upload>,
    pub uploads: usize,
    pub void: usize,
    pub tokens: u32,
    /// Where files went that belong to no known upload, and how many.
    pub unclaimed: (PathBuf, usize),
}

pub fn repair(folder: &Path) -> Result<Repair> {
    let was_gone = !Store::exists(folder);
    let set_aside = is_damaged(&folder.join(DATABASE)).then(|| set_aside(folder)).transpose()?;
    let store = Store::open_to_write(folder)?;
    if let Some(damaged) = &set_aside {
        store.with(|sound| salvage(damaged, sound))?;
        store.drop_unreadable_rows()?;
    }
    if let Some(seed) = store.seed()? {
        store.keep_seed(&seed)?;
    }
    for garbled in store.garbled_uploads()? {
        let delete = "DELETE FROM uploads WHERE id = ?";
        store.with(|connection| connection.execute(delete, [&garbled.row.id]))?;
    }
    let (uploads, void_changes) = (store.unlisted_receipts()?, store.lost_void_changes()?);
    uploads.iter().try_for_each(|upload| store.list_upload(upload))?;
    void_changes
        .iter()
        .try_for_each(|void_change| store.set_void(&void_change.upload, void_change.void))?;
    let unexplained = store.unexplained_files()?.len();
    let (files, unclaimed) = (store.unclaimed_files()?, folder.join(UNCLAIMED));
    for file in &files {
        private::make_folder(&unclaimed)
            .and_then(|()| fs::rename(file, unclaimed.join(file.file_name().unwrap_or_default())))
            .cannot(format!("write to {}", unclaimed.display()))?;
    }
    let count = "SELECT count(*) FROM tokens WHERE team != ''";
    Ok(Repair {
        had_losses: was_gone
            || set_aside.is_some()
            || uploads.len() + void_changes.len() + unexplained > 0,
        set_aside,
        restored: uploads,
        uploads: store.uploads()?.len(),
        void: store.void_uploads()?.len(),
        tokens: store.with(|connection| connection.query_row(count, [], |row| row.get(0)))?,
        unclaimed: (unclaimed, files.len()),
    })
}

/// Any other trouble is left for `Store::open` to explain.
fn is_damaged(database: &Path) -> bool {
    let has_garbled_rows = || {
        let mut connection = connect(database)?;
        if schema::prepare(&mut connection)?.is_err() {
            return Ok(false);
        }
        // Unlike the quick check, this compares each index with its table.
        schema::check_health(&connection, "integrity_check")?;
        Ok(!unreadable_rows(&connection)?.is_empty())
    };
    has_garbled_rows().unwrap_or_else(|error| is_damage(&error))
}

fn set_aside(folder: &Path) -> Result<PathBuf> {
    let names = (1..).map(|number| folder.join(format!("{DAMAGED}{number}.sqlite")));
    let free = names.into_iter().find(|path| !path.exists()).unwrap_or_default();
    fs::rename(folder.join(DATABASE), &free).cannot(format!("write to {}", folder.display()))?;
    Ok(free)
}

/// Copies each table from both ends, as far as it can be read.
fn salvage(damaged: &Path, sound: &mut Connection) -> rusqlite::Result<()> {
    let Ok(damaged) = Connection::open_with_flags(damaged, OpenFlags::SQLITE_OPEN_READ_ONLY) else {
        return Ok(());
    };
    // With this, SQLite reads a file that is shorter than its header says.
    let _ = damaged.pragma_update(None, "writable_schema", true);
    let transaction = sound.transaction()?;
    let tables = "SELECT name FROM sqlite_schema WHERE type = 'table'";
    let tables: Vec<String> =
        transaction.prepare(tables)?.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
    for (table, order) in tables.iter().flat_map(|table| [(table, "ASC"), (table, "DESC")]) {
        let Ok(mut select) =
            damaged.prepare(&format!("SELECT * FROM {table} ORDER BY rowid {order}"))
        else {
            continue;
        };
        let columns = select.column_count();
        // An earlier format lacks the last columns.
        let mut values = vec!["?"; columns];
        values
            .resize(transaction.prepare(&format!("SELECT * FROM {table}"))?.column_count(), "NULL");
        if values.len() < columns {
            continue;
        }
        let insert = format!("INSERT OR IGNORE INTO {table} VALUES ({})", values.join(", "));
        let rows =
            select.query_map([], |row| (0..columns).map(|column| row.get(column)).collect())?;
        for row in rows.map_while(Result::<Vec<Value>, _>::ok) {
            // A garbled row fails its columns' types, and is left behind.
            match transaction.prepare_cached(&insert)?.execute(params_from_iter(row)) {
                Err(error)
                    if error.sqlite_error_code()
                        == Some(rusqlite::ErrorCode::ConstraintViolation) => {}
                inserted => _ = inserted?,
            }
        }
    }
    transaction.commit()
}

/// Each with its table.
fn unreadable_rows(connection: &Connection) -> rusqlite::Result<Vec<(&'static str, i64)>> {
    let mut rows = records::unreadable_rows(connection)?;
    rows.extend(uploads::unreadable_rows(connection)?.into_iter().map(|row| ("uploads", row)));
    Ok(rows)
}

impl Store {
    /// What they held is judged again, or comes back from its receipt.
    fn drop_unreadable_rows(&self) -> Result<()> {
        self.with(|connection| unreadable_rows(connection))?.into_iter().try_for_each(
            |(table, row)| {
                let delete = format!("DELETE FROM {table} WHERE rowid = ?");
                self.with(|connection| connection.execute(&delete, [row])).map(drop)
            },
        )
    }
}
