//! What lies directly in a folder.

use std::fs;
use std::path::{Path, PathBuf};

use crate::common::error::{Cannot, Result};

pub struct Item {
    pub name: String,
    pub path: PathBuf,
    pub kind: fs::FileType,
}

/// The items of a folder in the order of their names.
pub fn list_all(folder: &Path) -> Result<Vec<Item>> {
    let read = |entry: std::io::Result<fs::DirEntry>| {
        let entry = entry?;
        Ok(Item {
            name: entry.file_name().to_string_lossy().into(),
            path: entry.path(),
            kind: entry.file_type()?,
        })
    };
    let items: std::io::Result<Vec<Item>> =
        fs::read_dir(folder).and_then(|entries| entries.map(read).collect());
    let mut items = items.cannot_use(format!("read the submissions in {}", folder.display()))?;
    items.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(items)
}
