use std::path::{Path, PathBuf};

use clap::Args;

use super::export_folder::{self, ExportFolder, OUTPUTS};
use super::output_file::Inputs;
use super::stored::{Purpose, StoredOptions, StoredResults};
use super::{Status, console};
use crate::common::error::{Error, Result};
use crate::common::text;
use crate::contest::Contest;
use crate::export::{self, Existing, FILES, Question};

#[derive(Args)]
pub struct Export {
    #[command(flatten)]
    stored: StoredOptions,
    /// The folder to write into; an earlier export there is replaced
    #[arg(long, short, value_name = "DIR")]
    output: PathBuf,
    /// Export despite missing work, and give no grade to a team whose result is in doubt
    #[arg(long)]
    force: bool,
    /// What to do where the sheet already has another grade, or a teacher's comment
    #[arg(long, ignore_case = true)]
    existing: Option<Existing>,
}

impl Export {
    pub fn execute(self) -> Result<Status> {
        let mut contest = self.stored.contest.load()?;
        let StoredResults { entrants, store, graded, cure, .. } =
            self.stored.read(&mut contest, Purpose::Grade)?;
        let (teams, roster) = (&entrants.teams, entrants.roster.as_ref());
        let export = export::Export::new(&contest, teams, roster, &entrants.gaps, &graded, &store)?;
        let gradebook = export
            .prepare(self.force, self.existing)?
            .map_err(|question| Export::ask(question, &cure))?;

        self.keep_out_of_the_submissions(&contest)?;
        let mut folder = ExportFolder::open(&self.output)?;
        export.write(&gradebook, &mut |name, bytes| folder.add(name, bytes))?;
        folder.finish(&Inputs::of_contest(
            &contest,
            &self.stored.contest.results(),
            &entrants.files,
        ))?;

        gradebook.warnings.iter().for_each(console::warn);
        let wrote = OUTPUTS.map(|name| format!("wrote {}", self.output.join(name).display()));
        let lines = [&wrote[..], &gradebook.notes, &export.next_steps()].concat();
        console::print(|out| {
            lines.iter().try_for_each(|line| writeln!(out, "{}", text::line(line)))
        })?;
        Ok(Status::Done)
    }

    fn ask(question: Question, cure: &str) -> Error {
        let list = |heading: String, lines: Vec<String>| {
            if lines.is_empty() {
                return String::new();
            }
            format!("{heading}\n  {}\n", lines.join("\n  "))
        };
        Error::Input(match question {
            Question::Force { unsettled, missing } => {
                list(format!("some results are stale or provisional; {cure}"), unsettled)
                    + &list(
                        "some work is missing, so grades would be empty or too low".into(),
                        missing,
                    )
                    + "Nothing was written. To export anyway, with no grade for a team in doubt, pass --force."
            }
            Question::Existing(conflicts) => {
                list(
                    "the sheet already has grades or comments that ours would replace".into(),
                    conflicts,
                ) + "Nothing was written. Pass --existing keep to leave these rows alone, or --existing replace."
            }
        })
    }

    /// The files of an export beside the contest would be taken for what teams handed in.
    fn keep_out_of_the_submissions(&self, contest: &Contest) -> Result<()> {
        let real = |path: &Path| Path::new(".").join(path).canonicalize().ok();
        if contest.submissions.is_none() && real(&self.output) == real(&contest.home) {
            let files = self.output.join(FILES);
            return Err(export_folder::refusal(format!(
                "{} is for what teams hand in",
                files.display()
            )));
        }
        Ok(())
    }
}
