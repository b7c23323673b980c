use std::collections::BTreeSet;
use std::num::NonZeroU32;
use std::ops::RangeInclusive;

use clap::{Args, ValueEnum};

use super::single::{Prepared, Single};
use super::{Status, console};
use crate::common::error::{Error, Result};
use crate::common::text;
use crate::contest::Problem;
use crate::judge::{self, Judge, OneTrial, Record};
use crate::report::{Outcome, json, terminal};
use crate::rules::{
    Case, GamePlan, MAX_CASE_GUESSES, MAX_LIES, Occasion, Scenario, Secret, TrialKind,
};
use crate::sandbox::Isolation;
use crate::standings::Score;

#[derive(Args)]
pub struct Replay {
    #[command(flatten)]
    single: Single,
    /// A number, or `adversary`
    #[arg(long, value_name = "N", required_unless_present = "case")]
    secret: Option<Secret>,
    /// For a package: the test case, like secret/g1/03
    #[arg(long, value_name = "NAME", conflicts_with_all = ["secret", "lies", "guesses"])]
    case: Option<String>,
    /// The queries to lie to, counted from 1, where the game has lies
    #[arg(long, value_name = "N,N", value_delimiter = ',')]
    lies: Vec<NonZeroU32>,
    /// For an auditor: what the generator guesses; A..B counts up from A to B
    #[arg(long, value_name = "N,N", value_delimiter = ',', num_args = 0..=1, allow_hyphen_values = true, value_parser = run_of_guesses)]
    guesses: Option<Vec<RangeInclusive<i64>>>,
    /// Play unconfined and with no limit of time, memory or output, for gdb, valgrind, sanitizers and pdb; only for code that you trust
    #[arg(long)]
    debug: bool,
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

fn run_of_guesses(text: &str) -> Result<RangeInclusive<i64>, &'static str> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    match (first.trim().parse(), last.trim().parse()) {
        (Ok(first), Ok(last)) if first <= last => Ok(first..=last),
        _ => Err("give a 64-bit whole number, or a rising run of them like 1..20"),
    }
}

impl Replay {
    pub fn execute(self) -> Result<Status> {
        let Prepared { judge, name, problem, job, .. } = if self.debug {
            self.single.prepare_with(|| Judge::new(Isolation::Unconfined))?
        } else {
            self.single.prepare()?
        };
        let (play, file) = (&problem.play, &self.single.file);
        let tell = |guess, reply| {
            console::note("guess", format!("{guess}, reply: {}", play.game.reply_in_words(reply)))
        };
        let record = match job {
            Ok(job) if self.debug => judge::debug(&judge, &job, file, self.trial(&problem)?, &tell),
            Ok(job) => judge.play_one(&job, self.trial(&problem)?),
            Err(failure) => Record::from(failure),
        };
        let verdict = record.summary.verdict;
        let outcome = Outcome::new(Score::new(&problem, &record.summary), &name, record.witness);
        match self.format {
            Format::Table => console::print(|out| terminal::game(out, &outcome))?,
            Format::Json => console::print_data(|out| json::game(out, &outcome, self.secret))?,
            Format::List => {
                console::print_data(|out| terminal::list(out, &outcome))?;
                if let Some(message) = &outcome.message {
                    console::explain(verdict.name(), message);
                }
            }
        }
        Ok(verdict.into())
    }

    fn trial(&self, problem: &Problem) -> Result<OneTrial> {
        let play = &problem.play;
        match play.kind() {
            TrialKind::Dialogues => {
                Ok(OneTrial::Dialogue(Occasion::Secret(self.scenario(play)?.number())))
            }
            TrialKind::Package => {
                self.test_case(problem).map(|name| OneTrial::Dialogue(Occasion::Case(name)))
            }
            TrialKind::Games => self.scenario(play).map(OneTrial::Game),
            TrialKind::Cases => self.case(play).map(OneTrial::Case),
        }
    }

    fn test_case(&self, problem: &Problem) -> Result<String> {
        let cases = problem.package().map(|package| package.cases()).unwrap_or_default();
        let names: Vec<&str> = cases.iter().map(|case| case.name.as_str()).collect();
        let Some(given) = &self.case else {
            return Err(Error::Input(format!(
                "a package has test cases in place of secrets; pass one, like --case {}",
                names[0]
            )));
        };
        // A shell completes the name of the file.
        let name = given.rsplit("data/").next().unwrap_or(given).trim_end_matches(".in");
        if !names.contains(&name) {
            return Err(Error::Input(format!(
                "the package has no test case `{name}`; it has {}",
                text::first_few(names.iter())
            )));
        }
        Ok(name.into())
    }

    fn case(&self, play: &GamePlan) -> Result<Case> {
        let spell_out =
            |runs: Vec<_>| Vec::from_iter(runs.into_iter().flatten().take(MAX_CASE_GUESSES + 1));
        match (self.scenario(play)?.secret(), self.guesses.clone().map(spell_out)) {
            (Secret::Fixed(secret), Some(guesses)) if guesses.len() <= MAX_CASE_GUESSES => {
                Ok(Case { range: play.range, secret, guesses })
            }
            _ => Err(Error::Input(format!(
                "an auditor's case needs a number for --secret and up to {MAX_CASE_GUESSES} guesses, like --guesses 4,3,2"
            ))),
        }
    }

    fn scenario(&self, play: &GamePlan) -> Result<Scenario> {
        let (lies, range) =
            (BTreeSet::from_iter(self.lies.iter().map(|query| query.get())), play.range);
        let secret = self
            .secret
            .ok_or_else(|| Error::Input("--case is for a package; pass --secret".into()))?;
        Err(Error::Input(match secret {
            Secret::Fixed(secret) if !range.contains(secret) => {
                format!(
                    "the secret {secret} is outside {range}; choose another, or pass --min and --max"
                )
            }
            _ if self.guesses.is_some() && play.kind() != TrialKind::Cases => {
                "--guesses is for an auditor; leave it out, or pass --role auditor".into()
            }
            Secret::Adversary if !play.game.compares_truthfully() => {
                "this game has no adversary; give --secret a number".into()
            }
            _ if lies.len() > play.game.lies() => format!(
                "this game allows {}; name fewer with --lies, or pass --set game=liar --set lies={}",
                text::count(play.game.lies(), "lie", "lies"),
                lies.len().min(MAX_LIES)
            ),
            _ => return Ok(lies.into_iter().fold(secret.into(), Scenario::with_lie)),
        }))
    }
}
