//! `init` and `new`.

use std::fs;
use std::path::{Path, PathBuf};

use clap::Args;

use super::{Status, console};
use crate::contest::Language;
use crate::error::{Cannot, Error, Result};
use crate::rules::Role;
use crate::starter::{self, Files};
use crate::text;

#[derive(Args)]
pub struct Init {
    /// The folder for the contest
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

#[derive(Args)]
pub struct New {
    /// The folder for the player
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The language to write it in
    #[arg(long, ignore_case = true)]
    language: Language,
    /// The role that the contest asks for
    #[arg(long, ignore_case = true)]
    role: Role,
}

impl Init {
    pub fn execute(self) -> Result<Status> {
        let files = starter::contest(&crate::token::random()?);
        write_new(&self.folder, &files, "run")
    }
}

impl New {
    pub fn execute(self) -> Result<Status> {
        write_new(&self.folder, &starter::player(self.language, self.role), "check")
    }
}

/// Writes all of the files or none, and says how to try the first.
fn write_new(folder: &Path, files: &Files, next_command: &str) -> Result<Status> {
    let paths: Vec<PathBuf> = files.iter().map(|(name, _)| folder.join(name)).collect();
    if let Some(taken) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
        return Err(Error::Input(format!(
            "{} already exists; choose an empty folder",
            taken.display()
        )));
    }
    for (path, (_, text)) in paths.iter().zip(files) {
        fs::create_dir_all(path.parent().unwrap_or(folder))
            .cannot_use(format!("make the folder {}", folder.display()))?;
        fs::write(path, text).cannot(format!("write {}", path.display()))?;
    }
    console::print(|out| {
        paths.iter().try_for_each(|path| writeln!(out, "wrote {}", text::line(path.display())))?;
        let first = paths[0].to_string_lossy();
        writeln!(
            out,
            "\nNext: guessjudge {next_command} {}",
            text::line(shlex::try_quote(&first).unwrap_or(first.clone()))
        )
    })?;
    Ok(Status::Done)
}
