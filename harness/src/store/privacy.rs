//! A store holds a seed, every team's work and every grade, so it is its owner's alone.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use super::{DATABASE, JOURNAL, lock, receipts, repair, uploads};

/// Closes what an earlier release left open. `--results` may name a folder that has other uses, so
/// the folder itself is closed only if it holds nothing else.
pub fn tighten(folder: &Path) {
    let mut is_all_ours = true;
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if is_ours(&entry.file_name().to_string_lossy()) {
            close_to_others(&entry.path());
        } else {
            is_all_ours = false;
        }
    }
    if is_all_ours {
        close_to_others(folder);
    }
}

fn is_ours(name: &str) -> bool {
    let fixed = [DATABASE, JOURNAL, lock::FILE, receipts::FILE, uploads::FOLDER, repair::UNCLAIMED];
    fixed.contains(&name) || (name.starts_with(repair::DAMAGED) && name.ends_with(".sqlite"))
}

/// A failure is ignored: only a file's owner can change its mode, and anyone else who may write to
/// the store was let in on purpose.
fn close_to_others(path: &Path) {
    let Ok(metadata) = path.metadata() else { return };
    let mode = metadata.permissions().mode();
    if mode & 0o077 != 0 {
        let _ = fs::set_permissions(path, Permissions::from_mode(mode & !0o077));
    }
}
