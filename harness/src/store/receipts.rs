//! A second list of the uploads, one line of JSON each, which outlives a damaged database.

use std::collections::HashSet;
use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::PathBuf;

use super::uploads::UNFINISHED;
use super::{Store, Upload};
use crate::common::error::{Cannot, Result};

const FILE: &str = "receipts.jsonl";

impl Store {
    /// How many uploads the database has lost, by their receipts or by their files alone.
    pub fn unlisted_uploads(&self) -> Result<usize> {
        Ok(self.unlisted_receipts()?.len() + self.unclaimed_files()?.len())
    }

    pub(super) fn add_receipts<'a>(
        &self,
        uploads: impl IntoIterator<Item = &'a Upload>,
    ) -> Result<()> {
        // The break goes first, so that a line that a full disk has cut spoils no other.
        let line = |upload| format!("\n{}", serde_json::json!(upload));
        let (lines, path) =
            (uploads.into_iter().map(line).collect::<String>(), self.folder.join(FILE));
        let file = OpenOptions::new().create(true).append(true).open(&path);
        file.and_then(|mut file| file.write_all(lines.as_bytes()))
            .cannot(format!("write to {}", path.display()))
    }

    /// Adds a receipt for each upload that has none.
    pub(super) fn complete_receipts(&self) -> Result<()> {
        let known: HashSet<String> = self.receipts().into_iter().map(|upload| upload.id).collect();
        self.add_receipts(self.uploads()?.iter().filter(|upload| !known.contains(&upload.id)))
    }

    pub(super) fn unlisted_receipts(&self) -> Result<Vec<Upload>> {
        let mut listed: HashSet<String> =
            self.uploads()?.into_iter().map(|upload| upload.id).collect();
        Ok(self.receipts().into_iter().filter(|upload| listed.insert(upload.id.clone())).collect())
    }

    /// Files of uploads of which neither list knows.
    pub(super) fn unclaimed_files(&self) -> Result<Vec<PathBuf>> {
        let known = self.uploads()?.into_iter().chain(self.receipts());
        let claimed: HashSet<PathBuf> = known.map(|upload| self.path_of(&upload)).collect();
        let files = fs::read_dir(self.uploads_folder()).into_iter().flatten().flatten();
        let whole =
            files.filter(|file| !file.file_name().to_string_lossy().starts_with(UNFINISHED));
        Ok(whole.map(|file| file.path()).filter(|path| !claimed.contains(path)).collect())
    }

    fn receipts(&self) -> Vec<Upload> {
        let text = fs::read(self.folder.join(FILE)).unwrap_or_default();
        text.split(|&byte| byte == b'\n')
            .filter_map(|line| serde_json::from_slice(line).ok())
            .collect()
    }
}
