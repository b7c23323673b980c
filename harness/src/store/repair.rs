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
    /// The uploads that the database had lost or garbled, as their receipts have them.
    pub restored: Vec<Upload>,
    pub uploads: usize,
    pub void: usize,
    pub tokens: u32,
    /// Where files went that belong to no known upload, and how many.
    pub unclaimed: (PathBuf, usize),
}

pub fn repair(folder: &Path) -> Result<Repair> {
    let was_gone = !Store::exists(folder);
    let set_aside =
        if is_damaged(&folder.join(DATABASE)) { Some(set_aside(folder)?) } else { None };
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
    let uploads = store.unlisted_receipts()?;
    let void_changes = store.lost_void_changes()?;
    for upload in &uploads {
        store.list_upload(upload)?;
    }
    for change in &void_changes {
        store.set_void(&change.upload, change.void)?;
    }
    let unexplained = store.unexplained_files()?.len();
    let files = store.unclaimed_files()?;
    let unclaimed = folder.join(UNCLAIMED);
    for file in &files {
        private::make_folder(&unclaimed)
            .and_then(|()| fs::rename(file, unclaimed.join(file.file_name().unwrap_or_default())))
            .cannot(format!("write to {}", unclaimed.display()))?;
    }
    store.complete_receipts()?;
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

/// Whether the database's contents are damaged. Any other trouble is left for `Store::open` to
/// explain.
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
    let mut names = (1..).map(|number| folder.join(format!("{DAMAGED}{number}.sqlite")));
    let free = names.find(|path| !path.exists()).unwrap_or_default();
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
    for table in &tables {
        for order in ["ASC", "DESC"] {
            copy_rows(&damaged, &transaction, table, order)?;
        }
    }
    transaction.commit()
}

/// Copies a table's rows in this order, up to the first that cannot be read.
fn copy_rows(
    damaged: &Connection,
    sound: &Connection,
    table: &str,
    order: &str,
) -> rusqlite::Result<()> {
    let Ok(mut select) = damaged.prepare(&format!("SELECT * FROM {table} ORDER BY rowid {order}"))
    else {
        return Ok(());
    };
    let columns = select.column_count();
    let sound_columns = sound.prepare(&format!("SELECT * FROM {table}"))?.column_count();
    if columns > sound_columns {
        return Ok(());
    }
    // An earlier format lacks the last columns.
    let mut values = vec!["?"; columns];
    values.resize(sound_columns, "NULL");
    let insert = format!("INSERT OR IGNORE INTO {table} VALUES ({})", values.join(", "));
    let rows = select.query_map([], |row| (0..columns).map(|column| row.get(column)).collect())?;
    for row in rows.map_while(Result::<Vec<Value>, _>::ok) {
        // A garbled row fails its columns' types, and is left behind.
        if let Err(error) = sound.prepare_cached(&insert)?.execute(params_from_iter(row))
            && error.sqlite_error_code() != Some(rusqlite::ErrorCode::ConstraintViolation)
        {
            return Err(error);
        }
    }
    Ok(())
}

/// The table and the `rowid` of each row that cannot be read.
fn unreadable_rows(connection: &Connection) -> rusqlite::Result<Vec<(&'static str, i64)>> {
    let mut rows = records::unreadable_rows(connection)?;
    rows.extend(uploads::unreadable_rows(connection)?.into_iter().map(|row| ("uploads", row)));
    Ok(rows)
}

impl Store {
    /// Nothing is lost by this: a record is judged again, and an upload comes back from its
    /// receipt.
    fn drop_unreadable_rows(&self) -> Result<()> {
        for (table, row) in self.with(|connection| unreadable_rows(connection))? {
            let delete = format!("DELETE FROM {table} WHERE rowid = ?");
            self.with(|connection| connection.execute(&delete, [row]))?;
        }
        Ok(())
    }
}
