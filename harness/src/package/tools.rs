//! Finds an interactor or a grader among the organizer's files.

use std::collections::BTreeMap;
use std::path::Path;

use super::files::{Fault, Files};
use crate::code::{Links, Tool, read_file};

/// A source file, or a folder.
pub fn read_tool(path: &Path) -> Result<Tool, Fault> {
    if path.is_dir() {
        return at(&Files::open(path)?, "");
    }
    let bytes = read_file(path, Links::Follow, Tool::MAX_SIZE)
        .map_err(|failure| failure.message().to_owned())?;
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    Tool::new(BTreeMap::from([(name.into(), bytes)]))
}

/// The one program in a folder of programs, if there is any.
pub fn only_one_in(files: &Files, folder: &str) -> Result<Option<Tool>, Fault> {
    let mut programs = files.children(folder);
    // A header or a note may lie beside a lone source.
    programs.retain(|name| {
        files.get(&format!("{folder}/{name}")).is_none() || Tool::language_of(name).is_some()
    });
    match programs[..] {
        [] if files.children(folder).is_empty() => Ok(None),
        [name] if files.get(&format!("{folder}/{name}")).is_none() => {
            at(files, &format!("{folder}/{name}")).map(Some)
        }
        [] | [_] => at(files, folder).map(Some),
        _ => Err(format!(
            "{folder} has several programs ({}), and this judge runs only one",
            programs.join(", ")
        )),
    }
}

/// The program that is this folder, or else the only folder within it.
pub fn at(files: &Files, folder: &str) -> Result<Tool, Fault> {
    let within =
        |name: &str| if folder.is_empty() { name.into() } else { format!("{folder}/{name}") };
    if let [only] = files.children(folder)[..]
        && files.get(&within(only)).is_none()
    {
        return at(files, &within(only));
    }
    let title = if folder.is_empty() { "it" } else { folder };
    if files.below(folder).map(|(_, entry)| entry.size).fold(0, u64::saturating_add)
        > Tool::MAX_SIZE
    {
        return Err(format!(
            "{title} is larger than {}",
            crate::common::text::bytes(Tool::MAX_SIZE)
        ));
    }
    let mut all = BTreeMap::new();
    for (name, _) in files.below(folder) {
        all.insert(name.to_owned(), files.read(&within(name), Tool::MAX_SIZE)?);
    }
    Tool::new(all).map_err(|cause| {
        if folder.is_empty() { cause } else { format!("{folder} is no program: {cause}") }
    })
}
