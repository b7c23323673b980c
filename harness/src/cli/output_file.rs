//! The files that a command is asked to write.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, Permissions};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use crate::common::error::{Cannot, Error, Result};
use crate::common::private;
use crate::contest::Contest;
use crate::store::Store;

/// The files that no output may replace: where each really is, and what the user calls it.
pub struct Inputs(BTreeMap<PathBuf, PathBuf>);

impl Inputs {
    pub fn new(paths: impl IntoIterator<Item = PathBuf>) -> Inputs {
        Inputs(
            paths.into_iter().filter_map(|path| Some((path.canonicalize().ok()?, path))).collect(),
        )
    }

    /// The contest's own files, its results, and what the teams handed in.
    pub fn of_contest(contest: &Contest, results: &Path, handed_in: &BTreeSet<PathBuf>) -> Inputs {
        let of_problems = contest.problems.iter().flat_map(|problem| {
            problem
                .statement
                .iter()
                .cloned()
                .chain(problem.own_files().into_iter().filter(|path| path.is_file()))
        });
        let own = [&contest.path].into_iter().chain(&contest.roster);
        Inputs::new(own.chain(handed_in).cloned().chain(of_problems).chain(Store::files(results)))
    }

    /// An input that is this very file, or that lies in this folder.
    pub fn at(&self, output: &Path) -> Option<&Path> {
        let target = output.canonicalize().ok()?;
        let (real, input) = self.0.range(target.clone()..).next()?;
        real.starts_with(target).then_some(input)
    }

    /// Refuses an output that has no folder to go in, or is one of these.
    pub fn check(&self, output: &Path) -> Result<()> {
        let folder = output.parent().filter(|folder| !folder.as_os_str().is_empty());
        if let Some(folder) = folder.filter(|folder| !folder.is_dir()) {
            return Err(Error::Input(format!(
                "there is no folder {} for {}; make it first",
                folder.display(),
                output.display()
            )));
        }
        if !output.is_dir()
            && let Some(input) = self.at(output)
        {
            return Err(Error::Input(format!(
                "the output would overwrite {}; choose another name",
                input.display()
            )));
        }
        Ok(())
    }
}

/// Who may read a new file. One that is replaced keeps its permissions.
#[derive(Clone, Copy)]
pub enum Readers {
    Owner,
    /// As the umask allows.
    Anyone,
}

/// Replaces a file all at once, so that a failure leaves the old one and a reader never sees half.
pub fn save(path: &Path, bytes: &[u8], readers: Readers) -> Result<()> {
    let mode = match readers {
        Readers::Owner => private::FILE_MODE,
        Readers::Anyone => 0o666,
    };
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
            .permissions(Permissions::from_mode(mode))
            .tempfile_in(folder)?;
        if let Some(old) = old {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.as_file().write_all(bytes)?;
        file.as_file_mut().sync_data()?;
        file.persist(&target).map(drop).map_err(|failure| failure.error)
    };
    replace().cannot(format!("write {}", path.display()))
}
