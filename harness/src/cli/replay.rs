use clap::{Args, ValueEnum};

use super::single::{Prepared, Single};
use super::{Status, console};
use crate::error::{Error, Result};
use crate::judge::{Job, Record};
use crate::report::{Outcome, json, terminal};
use crate::rules::{Range, Secret};
use crate::standings::Score;

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct Replay {
    #[command(flatten)]
    single: Single,
    /// A number, or `adversary`
    #[arg(long, value_name = "N")]
    secret: Secret,
    /// The bottom of the range [default: the problem's]
    #[arg(long, value_name = "A")]
    min: Option<i64>,
    /// The top of the range [default: the problem's]
    #[arg(long, value_name = "B")]
    max: Option<i64>,
    /// Change a rule: strikes, time, total_time, memory, output, queries or go_imports
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// How to print the game
    #[arg(long, default_value = "table", ignore_case = true)]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Table,
    List,
    Json,
}

impl Replay {
    pub fn execute(self) -> Result<Status> {
        let Prepared { judge, mut problem, job, .. } = self.single.prepare()?;
        self.set.iter().try_for_each(|setting| problem.set(setting))?;
        let record = match job {
            Ok(Job { code, terms }) => {
                problem.play.range = self.range(problem.play.range)?;
                judge.play(
                    &Job::new(code, &problem, terms.function.as_deref()),
                    &[self.secret],
                    &|_| {},
                )
            }
            Err(refusal) => Record::from(refusal),
        };
        let (name, verdict) = (self.single.name(), record.summary.verdict);
        let outcome = Outcome::new(Score::new(&problem, &record.summary), &name, record.witness);
        match self.format {
            Format::Table => console::print(|out| terminal::game(out, &outcome))?,
            Format::Json => console::print_data(|out| json::game(out, &outcome, self.secret))?,
            Format::List => {
                console::print_data(|out| terminal::list(out, &outcome))?;
                outcome
                    .message
                    .iter()
                    .for_each(|message| console::explain(verdict.name(), message));
            }
        }
        Ok(verdict.into())
    }

    fn range(&self, usual: Range) -> Result<Range> {
        let (min, max) = (self.min.unwrap_or(usual.min), self.max.unwrap_or(usual.max));
        match (Range::new(min, max), self.secret) {
            (None, _) => Err(Error::Input(format!(
                "the range {min}..{max} is empty; keep --min at or below --max"
            ))),
            (Some(range), Secret::Fixed(secret)) if !range.contains(secret) => {
                Err(Error::Input(format!(
                    "the secret {secret} is outside {range}; choose another, or pass --min and --max"
                )))
            }
            (Some(range), _) => Ok(range),
        }
    }
}
