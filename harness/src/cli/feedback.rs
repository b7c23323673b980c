//! `run --feedback`: one page for each team. Each ends in a seal over its name and its text, and no
//! file without a whole one is ever replaced or removed.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use sha2::{Digest, Sha256};

use super::console;
use super::output_file::{self, Inputs, Readers};
use crate::common::error::{Cannot, Error, Result};
use crate::common::private;
use crate::report::team_page::{self, file_name};
use crate::standings::Standings;
use crate::store::Store;

pub fn write_all(
    folder: &Path,
    standings: &Standings,
    store: &Store,
    inputs: &Inputs,
) -> Result<()> {
    private::make_folder(folder).cannot(format!("make {}", folder.display()))?;
    let names: Vec<String> = standings.rows.iter().map(|row| file_name(&row.team.id)).collect();
    for name in &names {
        let path = folder.join(name);
        inputs.check(&path)?;
        if path.symlink_metadata().is_ok() && !is_sealed(folder, name) {
            return Err(Error::Input(format!(
                "{} is not as --feedback wrote it, and would be lost; move it away, or give --feedback a folder of its own",
                path.display()
            )));
        }
    }
    for (row, name) in standings.rows.iter().zip(&names) {
        let page = team_page::render(standings.contest, row, store)?;
        let sealed = format!("{page}{}", seal(name, &page));
        output_file::save(&folder.join(name), sealed.as_bytes(), Readers::Owner)?;
    }
    remove_outdated(folder, &BTreeSet::from_iter(names))
}

/// The page of a team that has gone, or has another id now, would still be handed out.
fn remove_outdated(folder: &Path, current: &BTreeSet<String>) -> Result<()> {
    for entry in fs::read_dir(folder).cannot(format!("read {}", folder.display()))?.flatten() {
        let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
        let shown = path.display();
        if current.contains(&name) || !name.ends_with(".html") {
            continue;
        }
        if is_sealed(folder, &name) {
            fs::remove_file(&path).cannot(format!("remove {shown}"))?;
            console::note("removed", format!("{shown}, which is no team's page now"));
        } else {
            console::warn(format!(
                "{shown} is no team's page of this contest; look at it before you hand the folder out"
            ));
        }
    }
    Ok(())
}

fn seal(name: &str, page: &str) -> String {
    let digest = Sha256::new_with_prefix(name).chain_update(page).finalize();
    format!("\n<!-- {} -->\n", hex::encode(digest))
}

fn is_sealed(folder: &Path, name: &str) -> bool {
    let path = folder.join(name);
    let is_file = path.symlink_metadata().is_ok_and(|found| found.is_file());
    let text = if is_file { fs::read_to_string(path).unwrap_or_default() } else { String::new() };
    text.rfind("\n<!-- ").is_some_and(|end| text[end..] == seal(name, &text[..end]))
}
