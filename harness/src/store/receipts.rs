//! A second copy of the seed, the uploads and their voids, one line of JSON each, which outlives a
//! damaged database. A receipt is written after its row and read before it, so one without a row
//! shows a loss even while a server is at work.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::uploads::UNFINISHED;
use super::{Store, Upload};
use crate::common::error::{Cannot, Result};
use crate::common::private;

pub(super) const FILE: &str = "receipts.jsonl";

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum Receipt {
    Upload(Upload),
    VoidChange(VoidChange),
    /// The name of a file that no list had when the receipts were begun.
    Unexplained {
        unexplained: String,
    },
    Seed {
        seed: String,
    },
}

impl Receipt {
    /// The line has a checksum, since a receipt is believed over the database.
    fn to_line(&self) -> String {
        let mut fields = serde_json::json!(self);
        fields["check"] = checksum(&fields).into();
        fields.to_string()
    }

    /// `None` for a damaged line. A line from an earlier release has no checksum, and is believed.
    fn from_line(line: &[u8]) -> Option<Receipt> {
        let mut fields: Value = serde_json::from_slice(line).ok()?;
        if let Some(check) = fields.as_object_mut()?.remove("check")
            && check != checksum(&fields)
        {
            return None;
        }
        serde_json::from_value(fields).ok()
    }
}

/// A row of the database that differs from its receipt.
pub struct Garbled {
    pub row: Upload,
    pub receipt: Upload,
}

/// The organizer has made an upload void, or restored it.
#[derive(Serialize, Deserialize)]
pub(super) struct VoidChange {
    pub upload: String,
    pub void: bool,
    time: Timestamp,
}

impl VoidChange {
    pub fn now(upload: &str, void: bool) -> VoidChange {
        VoidChange { upload: upload.into(), void, time: super::now() }
    }
}

#[derive(Default)]
struct Receipts {
    uploads: Vec<Upload>,
    /// The latest change of each upload, by the upload's id.
    void_changes: BTreeMap<String, VoidChange>,
    unexplained: HashSet<String>,
    seed: Option<String>,
}

impl Store {
    /// Files that may be lost uploads. An upload is acknowledged only after its receipt, so while
    /// receipts are kept, a file without one is from a server that was killed before it answered.
    pub fn unexplained_files(&self) -> Result<Vec<PathBuf>> {
        let mut files = self.unclaimed_files()?;
        if self.has_receipts() {
            let unexplained = self.receipts().unexplained;
            files.retain(|file| unexplained.contains(&name_of(file)));
        }
        Ok(files)
    }

    /// The uploads whose void or restore the database has lost.
    pub fn lost_voids(&self) -> Result<Vec<Upload>> {
        let lost = self.ids_of_lost_voids()?;
        let mut uploads = self.receipts().uploads;
        uploads.retain(|upload| lost.contains(&upload.id));
        Ok(uploads)
    }

    pub(super) fn add_receipts(&self, receipts: impl IntoIterator<Item = Receipt>) -> Result<()> {
        let mut lines = String::new();
        for receipt in receipts {
            // The break goes first, so that a line that a full disk has cut spoils no other.
            lines.push('\n');
            lines.push_str(&receipt.to_line());
        }
        let path = self.folder.join(FILE);
        let file = private::file().create(true).append(true).open(&path);
        file.and_then(|mut file| file.write_all(lines.as_bytes()))
            .cannot(format!("write to {}", path.display()))
    }

    /// Adds a receipt for each upload, void and restore that has none.
    pub fn complete_receipts(&self) -> Result<()> {
        let Receipts { uploads, void_changes, .. } = self.receipts();
        let void = self.void_uploads()?;
        let garbled = self.garbled_uploads()?.into_iter().map(|garbled| garbled.row);
        let known: HashSet<String> =
            uploads.into_iter().chain(garbled).map(|upload| upload.id).collect();
        let lost = self.ids_of_lost_voids()?;
        let mut missing = Vec::new();
        if !self.has_receipts() {
            for file in self.unclaimed_files()? {
                missing.push(Receipt::Unexplained { unexplained: name_of(&file) });
            }
        }
        for upload in self.uploads()? {
            let id = upload.id.clone();
            if !known.contains(&id) {
                missing.push(Receipt::Upload(upload));
            }
            let is_void = void.contains(&id);
            let is_void_on_receipt = void_changes.get(&id).is_some_and(|change| change.void);
            if is_void != is_void_on_receipt && !lost.contains(&id) {
                missing.push(Receipt::VoidChange(VoidChange::now(&id, is_void)));
            }
        }
        self.add_receipts(missing)
    }

    /// The uploads that the database has lost.
    pub fn unlisted_receipts(&self) -> Result<Vec<Upload>> {
        let receipts = self.receipts().uploads;
        let mut listed: HashSet<String> =
            self.uploads()?.into_iter().map(|upload| upload.id).collect();
        Ok(receipts.into_iter().filter(|upload| listed.insert(upload.id.clone())).collect())
    }

    pub fn garbled_uploads(&self) -> Result<Vec<Garbled>> {
        let receipts = self.receipts().uploads;
        let rows = self.uploads()?;
        let unlisted = self.unlisted_receipts()?;
        let by_id: HashMap<&str, &Upload> =
            receipts.iter().map(|receipt| (receipt.id.as_str(), receipt)).collect();
        let mut garbled = Vec::new();
        for row in rows {
            // If the id itself is garbled, the row's receipt is the one that agrees in every other
            // field.
            let is_its_own =
                |receipt: &&Upload| Upload { id: receipt.id.clone(), ..row.clone() } == **receipt;
            let receipt = by_id.get(row.id.as_str()).copied();
            if let Some(receipt) = receipt.or_else(|| unlisted.iter().find(is_its_own))
                && *receipt != row
            {
                garbled.push(Garbled { row, receipt: receipt.clone() });
            }
        }
        Ok(garbled)
    }

    pub(super) fn seed_on_receipt(&self) -> Option<String> {
        self.receipts().seed
    }

    /// The voids and restores on receipts that the database contradicts, although its log has no
    /// later one.
    pub(super) fn lost_void_changes(&self) -> Result<Vec<VoidChange>> {
        let void_changes = self.receipts().void_changes;
        let void = self.void_uploads()?;
        let mut lost = Vec::new();
        for (id, void_change) in void_changes {
            if void_change.void != void.contains(&id)
                && !self.is_ruled_on_since(&id, void_change.time)?
            {
                lost.push(void_change);
            }
        }
        Ok(lost)
    }

    fn ids_of_lost_voids(&self) -> Result<HashSet<String>> {
        Ok(self.lost_void_changes()?.into_iter().map(|change| change.upload).collect())
    }

    /// The files in the uploads' folder that neither the database nor a receipt knows of.
    pub(super) fn unclaimed_files(&self) -> Result<Vec<PathBuf>> {
        let known = self.uploads()?.into_iter().chain(self.receipts().uploads);
        let claimed: HashSet<PathBuf> = known.map(|upload| self.path_of(&upload)).collect();
        let files = fs::read_dir(self.uploads_folder()).into_iter().flatten().flatten();
        let whole =
            files.filter(|file| !file.file_name().to_string_lossy().starts_with(UNFINISHED));
        Ok(whole.map(|file| file.path()).filter(|path| !claimed.contains(path)).collect())
    }

    fn has_receipts(&self) -> bool {
        self.folder.join(FILE).exists()
    }

    fn receipts(&self) -> Receipts {
        let text = fs::read(self.folder.join(FILE)).unwrap_or_default();
        let mut all = Receipts::default();
        for receipt in text.split(|&byte| byte == b'\n').filter_map(Receipt::from_line) {
            match receipt {
                Receipt::Upload(upload) => all.uploads.push(upload),
                Receipt::VoidChange(void_change) => {
                    all.void_changes.insert(void_change.upload.clone(), void_change);
                }
                Receipt::Unexplained { unexplained } => {
                    all.unexplained.insert(unexplained);
                }
                Receipt::Seed { seed } => all.seed = Some(seed),
            }
        }
        all
    }
}

fn checksum(fields: &Value) -> String {
    hex::encode(&Sha256::digest(fields.to_string())[..4])
}

fn name_of(file: &Path) -> String {
    file.file_name().unwrap_or_default().to_string_lossy().into()
}
