use clap::Args;

use super::options::ContestOptions;
use super::{Status, console};
use crate::common::error::{Error, Result};
use crate::common::text::{self, count};
use crate::store::{self, Lock};

#[derive(Args)]
pub struct Repair {
    #[command(flatten)]
    contest: ContestOptions,
}

impl Repair {
    pub fn execute(self) -> Result<Status> {
        let folder = self.contest.results();
        if !folder.is_dir() {
            return Err(Error::Input(format!(
                "there are no results in {}; name their folder with --results",
                folder.display()
            )));
        }
        // The results can be mended whatever state the contest file is in.
        if let Ok(contest) = self.contest.load_despite_objections() {
            contest.objections().for_each(console::warn);
        }
        let _lock = Lock::take(&folder)?;
        let repair = store::repair(&folder)?;
        if let (place, files @ 1..) = &repair.unclaimed {
            console::warn(format!(
                "nothing says whose {} in {} were; they do not count until an [[entry]] names them, under a name with their extension",
                count(files, "file", "files"),
                place.display()
            ));
        }
        if repair.had_losses {
            console::warn(
                "only uploads, voids and the seed have a second copy; tokens, announcements, questions, answers and requests to rejudge may be lost, so check them in the console",
            );
        }
        console::print(|out| {
            if let Some(path) = &repair.set_aside {
                writeln!(out, "The damaged database is kept as {}.", text::line(path.display()))?;
            }
            for upload in &repair.restored {
                let (team, problem) = (text::line(&upload.team), text::line(&upload.problem));
                let time = text::time(upload.arrived);
                writeln!(
                    out,
                    "Restored from its receipt: the upload of `{team}` for `{problem}` at {time}."
                )?;
            }
            let (uploads, tokens) = (
                count(repair.uploads, "upload", "uploads"),
                count(repair.tokens, "token", "tokens"),
            );
            writeln!(out, "The results are sound, with {uploads} and {tokens}.")?;
            if repair.void > 0 {
                writeln!(out, "{} void.", count(repair.void, "upload is", "uploads are"))?;
            }
            writeln!(
                out,
                "Next: `run` or `serve` judges what lacks a result, and `tokens` replaces any token that was lost."
            )
        })?;
        Ok(Status::Done)
    }
}
