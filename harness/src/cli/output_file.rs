//! The files that a command is asked to write.

use std::fs::{self, Permissions};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use crate::common::error::{Cannot, Error, Result};

/// Refuses an output that has no folder to go in, or is one of the command's own inputs.
pub fn check<'a>(output: &Path, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
    let Ok(target) = output.canonicalize() else {
        let folder =
            output.parent().filter(|folder| !folder.as_os_str().is_empty() && !folder.is_dir());
        return folder.map_or(Ok(()), |folder| {
            Err(Error::Input(format!("there is no folder {}; make it first", folder.display())))
        });
    };
    match inputs.into_iter().find(|input| input.canonicalize().is_ok_and(|input| input == target)) {
        Some(input) => Err(Error::Input(format!(
            "--output would overwrite {}; choose another name",
            input.display()
        ))),
        None => Ok(()),
    }
}

/// Replaces a file all at once, so that a failure leaves the old one and a reader never sees half.
pub fn save(path: &Path, bytes: &[u8]) -> Result<()> {
    let replace = || {
        let (target, old) = (path.canonicalize().unwrap_or(path.into()), fs::metadata(path).ok());
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return fs::write(path, bytes);
        }
        let folder = target
            .parent()
            .filter(|folder| !folder.as_os_str().is_empty())
            .unwrap_or(Path::new("."));
        let mut file = tempfile::Builder::new()
            .permissions(Permissions::from_mode(0o666))
            .tempfile_in(folder)?;
        old.map_or(Ok(()), |old| file.as_file().set_permissions(old.permissions()))?;
        file.as_file().write_all(bytes)?;
        file.as_file_mut().sync_data()?;
        file.persist(&target).map(drop).map_err(|failure| failure.error)
    };
    replace().cannot(format!("write {}", path.display()))
}
