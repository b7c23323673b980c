use std::fs;
use std::path::{Path, PathBuf};

use clap::Args;

use super::options::ContestOptions;
use super::output_file::Inputs;
use super::stored::StoredResults;
use super::{Status, console};
use crate::common::error::{Cannot, Error, Result};
use crate::common::text;
use crate::contest::Contest;
use crate::export::{self, FEEDBACK, FILES, GRADEBOOK, INDEX};

const OUTPUTS: [&str; 4] = [GRADEBOOK, FEEDBACK, INDEX, FILES];

#[derive(Args)]
pub struct Export {
    #[command(flatten)]
    contest: ContestOptions,
    /// The folder to write into; an earlier export there is replaced
    #[arg(long, short, value_name = "DIR")]
    output: PathBuf,
    /// Where a result is stale or provisional, leave that team's grade empty
    #[arg(long)]
    force: bool,
}

impl Export {
    pub fn execute(self) -> Result<Status> {
        let contest = self.contest.load()?;
        let StoredResults { entrants, store, graded, .. } =
            StoredResults::read(&self.contest, &contest)?;
        let roster = entrants.roster.as_ref();
        let export = export::Export::new(&contest, &entrants.teams, roster, &graded, &store)?;
        let doubts = export.doubts();
        if !self.force && !doubts.is_empty() {
            return Err(Error::Input(format!(
                "some results are stale or provisional; {}, or pass --force to leave these teams' grades empty\n  {}",
                StoredResults::cure(&self.contest),
                doubts.join("\n  ")
            )));
        }
        let inputs = Inputs::of_contest(&contest, &self.contest.results(), &entrants.files);
        self.check_output(&contest, &inputs)?;
        self.save(&export)?;
        console::print(|out| {
            let mut paths = OUTPUTS.iter().map(|name| self.output.join(name));
            paths.try_for_each(|path| writeln!(out, "wrote {}", text::line(path.display())))
        })?;
        Ok(Status::Done)
    }

    /// Nothing but an earlier export may be replaced.
    fn check_output(&self, contest: &Contest, inputs: &Inputs) -> Result<()> {
        let Ok(folder) = self.output.canonicalize() else { return Ok(()) };
        let refuse =
            |why: String| Err(Error::Input(format!("{why}; give --output a folder of its own")));
        if !folder.is_dir() {
            return refuse(format!("{} is a file", self.output.display()));
        }
        if let Some(input) = OUTPUTS.iter().find_map(|name| inputs.at(&folder.join(name))) {
            return refuse(format!("the export would replace {}", input.display()));
        }
        let is_home =
            Path::new(".").join(&contest.home).canonicalize().is_ok_and(|home| home == folder);
        let is_foreign = folder.join(FILES).exists() && !folder.join(INDEX).exists();
        if is_foreign || is_home && contest.submissions.is_none() {
            return refuse(format!(
                "{} is not an export's to fill",
                self.output.join(FILES).display()
            ));
        }
        Ok(())
    }

    /// All is written beside the outputs first, so that a failure leaves an earlier export whole.
    fn save(&self, export: &export::Export) -> Result<()> {
        let folder = &self.output;
        let action = || format!("write to {}", folder.display());
        let is_new = !folder.exists();
        fs::create_dir_all(folder).cannot_use(action())?;
        let draft =
            tempfile::Builder::new().prefix(".export").tempdir_in(folder).cannot(action())?;
        fs::create_dir(draft.path().join(FILES)).cannot(action())?;
        let written = export.write(&mut |name, bytes| {
            let path = draft.path().join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder))
                .and_then(|()| fs::write(&path, bytes))
                .cannot(format!("write {}", folder.join(name).display()))
        });
        if written.is_err() && is_new {
            let _ = draft.close().and_then(|()| fs::remove_dir(folder));
            return written.map(drop);
        }
        written?.iter().for_each(console::warn);
        if folder.join(FILES).exists() {
            fs::rename(folder.join(FILES), draft.path().join("earlier")).cannot(action())?;
        }
        let place = |name: &&str| fs::rename(draft.path().join(name), folder.join(name));
        OUTPUTS.iter().try_for_each(place).cannot(action())
    }
}
