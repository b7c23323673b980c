//! A compiler must read its own folders, and a player the system's libraries. A contest that lies
//! in one of them would be open to every submission.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::build::Builder;
use crate::code::Language;
use crate::common::error::{Error, Result};
use crate::contest::Contest;

/// `others` are the results and the teams' files, as far as they are known.
pub fn check(
    builder: &Builder,
    contest: &Contest,
    languages: impl IntoIterator<Item = Language>,
    others: impl IntoIterator<Item = PathBuf>,
) -> Result<()> {
    let mut readable = BTreeSet::new();
    for language in BTreeSet::from_iter(languages) {
        readable.extend(builder.readable(language).iter().flat_map(|path| path.canonicalize()));
    }
    for path in own_paths(contest).into_iter().chain(others) {
        let Some(real) = real_place(&path) else { continue };
        if let Some(folder) = real.ancestors().find(|folder| readable.contains(*folder)) {
            return Err(Error::Input(format!(
                "{} lies in {}, which players or their compilers must be able to read, so a submission could read it too; move it elsewhere, such as into your home folder",
                path.display(),
                folder.display()
            )));
        }
    }
    Ok(())
}

fn own_paths(contest: &Contest) -> Vec<PathBuf> {
    let mut paths = vec![contest.path.clone()];
    paths.extend(contest.roster.clone());
    paths.extend(contest.places().into_iter().map(|(place, _)| place));
    paths.extend(contest.entries.iter().map(|entry| entry.file.clone()));
    for problem in &contest.problems {
        paths.extend(problem.referee.as_ref().map(|referee| referee.path.clone()));
        paths.extend(problem.interactor.as_ref().map(|source| source.path.clone()));
    }
    paths
}

/// For one that is not made yet, the nearest folder above it.
fn real_place(path: &Path) -> Option<PathBuf> {
    std::path::absolute(path).ok()?.ancestors().find_map(|place| place.canonicalize().ok())
}
