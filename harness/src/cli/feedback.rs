//! `run --feedback`: one page for each team.

use std::collections::HashSet;
use std::fs;
use std::io::Read;
use std::path::Path;

use super::output_file::Inputs;
use super::{console, output_file};
use crate::common::error::{Cannot, Result};
use crate::report::html::Feedback;
use crate::report::team_page::{self, file_name};
use crate::standings::Standings;
use crate::store::Store;

pub fn write_all(
    folder: &Path,
    standings: &Standings,
    store: &Store,
    inputs: &Inputs,
) -> Result<()> {
    fs::create_dir_all(folder).cannot(format!("make {}", folder.display()))?;
    for row in &standings.rows {
        let page = team_page::render(standings.contest, row, store)?;
        let path = folder.join(file_name(&row.team.id));
        inputs.check(&path)?;
        output_file::save(&path, page.as_bytes())?;
    }
    remove_outdated(folder, standings)
}

/// The page of a team that has gone, or has another id now, would still be handed out.
fn remove_outdated(folder: &Path, standings: &Standings) -> Result<()> {
    let current: HashSet<String> =
        standings.rows.iter().map(|row| file_name(&row.team.id)).collect();
    for entry in fs::read_dir(folder).cannot(format!("read {}", folder.display()))?.flatten() {
        let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
        if current.contains(&name)
            || !name.ends_with(".html")
            || !entry.file_type().is_ok_and(|kind| kind.is_file())
        {
            continue;
        }
        let mut start = Vec::new();
        let _ = fs::File::open(&path).and_then(|file| file.take(256 << 10).read_to_end(&mut start));
        match Feedback::is_of_contest(&String::from_utf8_lossy(&start), &standings.contest.name) {
            Some(true) => {
                fs::remove_file(&path).cannot(format!("remove {}", path.display()))?;
                console::note(
                    "removed",
                    format!("{}, which is no team's page now", path.display()),
                );
            }
            Some(false) => console::warn(format!(
                "{} is feedback from a contest of another name; remove it before you hand the folder out",
                path.display()
            )),
            None => {}
        }
    }
    Ok(())
}
