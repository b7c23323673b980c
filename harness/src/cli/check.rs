use clap::{Args, ValueEnum};
use jiff::Timestamp;

use super::Status;
use super::console::{self, Progress};
use super::options::Jobs;
use super::single::{Prepared, Single};
use crate::common::cancel::Cancel;
use crate::common::error::{Error, Result};
use crate::judge::Record;
use crate::report::html::{Feedback, Page};
use crate::report::json::{self, ResultObject};
use crate::report::{self, Outcome, Revealed, Review, gradescope, terminal};
use crate::rules::{Coverage, Verdict};
use crate::standings::Score;

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    single: Single,
    #[command(flatten)]
    jobs: Jobs,
    /// How to print the result
    #[arg(long, default_value = "table", ignore_case = true)]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Table,
    Json,
    Html,
    /// An autograder's results.json
    Gradescope,
}

impl Check {
    pub fn execute(self) -> Result<Status> {
        let progress = Progress::new("games");
        let Prepared { judge, contest_name, has_private_seed, live, name, problem, job } =
            self.single.prepare()?;
        let is_sampled = problem.play.secrets.coverage() == Coverage::Sampled;
        if matches!(self.format, Format::Gradescope) && is_sampled && !has_private_seed {
            return Err(Error::Input(format!(
                "`{}` samples its secrets, and without a `seed` students could work them out; add a private one to the contest file",
                problem.id
            )));
        }
        let judge = judge.with_jobs(self.jobs.count());
        let mut record = job.map_or_else(Record::from, |job| {
            judge.judge(&job, &Cancel::default(), &|now| progress.set(now.played, now.games))
        });
        drop(progress);
        record.summary.count_admitted(&problem.tiers, &record.detail);
        let Record { summary, witness, detail, .. } = record;
        let outcome = Outcome::new(Score::new(&problem, &summary), &name, witness);
        let review =
            Review::in_full(outcome, detail, &self.single.as_arguments(problem.play.kind()));
        match self.format {
            Format::Table => console::print(|out| terminal::review(out, &review)),
            Format::Json => {
                console::print_data(|out| json::write(out, &ResultObject::private(&review.outcome)))
            }
            Format::Gradescope => {
                // The cause is for the teacher, who alone sees stderr.
                if summary.verdict == Verdict::JudgeError
                    && let Some(cause) = &summary.message
                {
                    console::error(cause);
                }
                let options = report::own_options(&name, self.single.function.as_deref(), &problem);
                let better_moves = live.shows_better_moves(Timestamp::now());
                let review = review.withholding(Revealed { games: false, better_moves }, &options);
                console::print_data(|out| gradescope::results(out, &review))
            }
            Format::Html => {
                let problems = vec![(&problem, Some(review))];
                let page = Page::feedback(&Feedback {
                    contest: &contest_name,
                    heading: &name,
                    standing: None,
                    problems,
                });
                console::print_data(|out| out.write_all(page.document().as_bytes()))
            }
        }?;
        Ok(summary.verdict.into())
    }
}
