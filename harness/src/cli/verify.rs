//! Judges a package's own submissions, and holds each to what the package expects of it.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use clap::Args;
use serde::Serialize;

use super::Status;
use super::console::{self, Progress};
use super::options::{Jobs, Trust};
use super::run::Format;
use crate::common::error::{Error, Result};
use crate::common::sync::lock;
use crate::common::text;
use crate::contest::{Contest, Problem};
use crate::judge::{Job, Judge, Record, play_every_case, try_problem};
use crate::package::{LONGEST_TIME, Package, Solution, Verified};
use crate::report::terminal::{indented, verdict_style};
use crate::report::{self, json};
use crate::rules::{Failure, Points, Verdict};
use crate::standings::Score;

#[derive(Args)]
pub struct Verify {
    /// A problem package: a folder or a zip
    package: PathBuf,
    #[command(flatten)]
    jobs: Jobs,
    /// How to print the results
    #[arg(long, default_value = "table", ignore_case = true)]
    format: Format,
    #[command(flatten)]
    trust: Trust,
}

#[derive(Serialize)]
struct Report<'a> {
    time_limit: f64,
    submissions: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct Row<'a> {
    file: &'a str,
    verdict: Verdict,
    points: Points,
    as_expected: bool,
    /// How it differs from what is expected.
    #[serde(skip_serializing_if = "Option::is_none")]
    difference: Option<String>,
}

/// A submission that could not be built has no `Verified`.
type Judged = (Record, Option<Verified>);

/// A package, with its own submissions.
pub struct Trial {
    judge: Judge,
    jobs: usize,
    /// Under the longest time limit.
    problem: Problem,
    solutions: Vec<Solution>,
}

impl Verify {
    pub fn execute(self) -> Result<Status> {
        let trial = Trial::open(&self.package, self.trust, self.jobs.count())?;
        let (time, mut judged) = trial.time_limit()?;
        trial.judge_the_rest(time, &mut judged, |_| true)?;
        let rows = trial
            .solutions
            .iter()
            .zip(judged.iter().flatten())
            .map(|(solution, judged)| trial.row(solution, judged));
        let report = Report { time_limit: time.as_secs_f64(), submissions: rows.collect() };
        match self.format {
            Format::Json => console::print_data(|out| json::write(out, &report)),
            Format::Table => print(&report, trial.package().config.limits.time.is_none()),
        }?;
        let are_all_as_expected = report.submissions.iter().all(|row| row.as_expected);
        Ok(if are_all_as_expected { Status::Done } else { Status::NotOk })
    }
}

impl Trial {
    pub fn open(path: &Path, trust: Trust, jobs: usize) -> Result<Trial> {
        let unusable =
            |cause| Error::Input(format!("the package {} cannot be used: {cause}", path.display()));
        let (solutions, warnings) =
            Package::open(path).and_then(|package| package.solutions()).map_err(unusable)?;
        warnings.iter().for_each(console::warn);
        let mut contest = Contest::of_package(path, LONGEST_TIME)?;
        let judge = trust.judge()?;
        try_problem(&judge, &contest, &contest.problems[0])?;
        Ok(Trial { judge, jobs, problem: contest.problems.remove(0), solutions })
    }

    pub fn package(&self) -> &Package {
        self.problem.package().expect("the problem is made of a package")
    }

    /// The stated limit, or else the inferred one. Also returns what was judged to infer it, by solution.
    pub fn time_limit(&self) -> Result<(Duration, Vec<Option<Judged>>)> {
        let package = self.package();
        let mut judged: Vec<Option<Judged>> = self.solutions.iter().map(|_| None).collect();
        if let Some(time) = package.config.limits.time {
            return Ok((time, judged));
        }
        let cases = package.cases();
        let bounds_it = |solution: &Solution| {
            cases.iter().any(|case| package.bounds_the_time(solution, &case.name))
        };
        self.judge_the_rest(LONGEST_TIME, &mut judged, bounds_it)?;
        let mut slowest = None;
        for (solution, judged) in self.solutions.iter().zip(&judged) {
            if let Some((_, Some(verified))) = judged {
                let bounding = verified.cases.iter().filter(|case| {
                    package.bounds_the_time(solution, &case.name)
                        && case.verdict != Verdict::TimeLimit
                });
                slowest = slowest.max(bounding.map(|case| case.cpu).max());
            }
        }
        let slowest = slowest.ok_or_else(|| {
            Error::Input(format!("{} has no time limit, and no accepted submission that runs here to infer one from; add one, or a .timelimit file", package.files.root.display()))
        })?;
        let time = package.inferred_time(slowest);
        // One that was slower than that in some other test case must meet the real limit.
        for slot in &mut judged {
            slot.take_if(|(_, verified)| {
                verified.iter().flat_map(|verified| &verified.cases).any(|case| case.cpu > time)
            });
        }
        Ok((time, judged))
    }

    fn judge_the_rest(
        &self,
        time: Duration,
        judged: &mut [Option<Judged>],
        is_wanted: impl Fn(&Solution) -> bool,
    ) -> Result<()> {
        let mut problem = self.problem.clone();
        problem.play.limits.time = time;
        let mut waiting: Vec<_> = self.solutions.iter().zip(judged).collect();
        waiting.retain(|(solution, slot)| slot.is_none() && is_wanted(solution));
        let all = waiting.len();
        let (queue, progress) = (Mutex::new(waiting.into_iter()), Progress::new("submissions"));
        let next = || {
            let mut queue = lock(&queue);
            progress.set(all - queue.len(), all);
            queue.next()
        };
        let work = || {
            while let Some((solution, slot)) = next() {
                *slot = Some(
                    match play_every_case(
                        &self.judge,
                        &Job::new(solution.code.clone(), &problem, None),
                    ) {
                        Ok((record, verified)) => (record, Some(verified)),
                        Err(Failure::Organizer(cause)) => {
                            return Err(Error::Input(format!(
                                "while {} was judged, {cause}",
                                solution.file
                            )));
                        }
                        Err(Failure::Judge(cause)) => {
                            return Err(Error::Judge(format!(
                                "cannot judge {}: {cause}",
                                solution.file
                            )));
                        }
                        Err(failure) => (failure.into(), None),
                    },
                );
            }
            Ok(())
        };
        std::thread::scope(|scope| {
            let threads: Vec<_> = (0..self.jobs).map(|_| scope.spawn(work)).collect();
            threads.into_iter().try_for_each(|thread| {
                thread.join().unwrap_or_else(|_| Err(Error::Judge("a thread panicked".into())))
            })
        })
    }

    fn row<'a>(&self, solution: &'a Solution, (record, verified): &Judged) -> Row<'a> {
        let points = Score::new(&self.problem, &record.summary).points();
        let message = report::message(&record.summary, &solution.file);
        let difference = match verified {
            Some(verified) => {
                self.package().difference(solution, verified, points).map(|difference| {
                    format!("{difference}\n{}", message.unwrap_or_default()).trim_end().into()
                })
            }
            None => message,
        };
        Row {
            file: &solution.file,
            verdict: record.summary.verdict,
            points,
            as_expected: difference.is_none(),
            difference,
        }
    }
}

fn print(report: &Report, is_inferred: bool) -> Result<()> {
    console::print(|out| {
        writeln!(
            out,
            "time limit: {} s, {}\n",
            report.time_limit,
            if is_inferred { "inferred" } else { "as the package says" }
        )?;
        for row in &report.submissions {
            let (style, mark) = (
                verdict_style(row.as_expected),
                if row.as_expected { "as expected" } else { "differs" },
            );
            writeln!(
                out,
                "  {style}{mark:11}{style:#}  {:12} {:>6}  {}",
                row.verdict.name(),
                row.points,
                text::line(row.file)
            )?;
            if let Some(difference) = &row.difference {
                writeln!(out, "{}", indented(&indented(difference, 12), 16))?;
            }
        }
        let expected = report.submissions.iter().filter(|row| row.as_expected).count();
        writeln!(
            out,
            "\n{expected} of {} as expected",
            text::count(report.submissions.len(), "submission is", "submissions are")
        )
    })
}
