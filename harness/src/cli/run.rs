use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::console::{self, Progress};
use super::options::{ContestOptions, Judging};
use super::output_file::Inputs;
use super::{Status, feedback};
use crate::code::Language;
use crate::common::error::Result;
use crate::contest::Contest;
use crate::grading::{self, Graded, Grader};
use crate::judge::Summary;
use crate::report::{Audience, json, table, words};
use crate::rules::Verdict;
use crate::standings::{Score, Standings};
use crate::store::{Lock, Store};
use crate::submission::Entrants;

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    contest: ContestOptions,
    #[command(flatten)]
    judging: Judging,
    /// How to print the standings
    #[arg(long, default_value = "table", ignore_case = true)]
    format: Format,
    /// Judge everything again, whatever is stored
    #[arg(long)]
    rejudge: bool,
    /// Write a private page for each team into this folder
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Table,
    Json,
}

impl Run {
    pub fn execute(self) -> Result<Status> {
        let mut contest = self.contest.load()?;
        self.judging.trust().try_referees(&contest)?;
        let mut entrants = Entrants::gather(&contest)?;
        let _lock = Lock::take(&self.contest.results())?;
        let store = Store::open_to_write(&self.contest.results())?;
        grading::add_uploads(&contest, &store, &mut entrants)?;
        entrants.refuse_objections()?;
        let languages = entrants.submissions.iter().map(|it| Language::to_try(&it.name));
        let private = entrants.files.iter().cloned().chain([self.contest.results()]);
        self.judging.trust().check_privacy(&contest, languages, private)?;
        if !contest.has_private_seed {
            contest.adopt_seed(&store.draw_seed_once()?);
        }
        // The first release wrote none.
        store.complete_receipts()?;
        entrants.submissions.retain(|submission| !submission.is_void);
        entrants.warnings.iter().for_each(console::warn);

        let last_summary = |submission| grading::last_summary(&contest, &store, submission);
        let before = entrants.submissions.iter().map(last_summary).collect::<Result<Vec<_>>>()?;

        let progress = Progress::new("submissions");
        let engine = self.judging.engine(progress.warner())?;
        let grader = Grader::new(&contest, &store, &*engine, self.rejudge);
        let graded =
            grading::grade_all(&grader, entrants.submissions, self.judging.jobs(), &|done, of| {
                progress.set(done, of)
            })?;
        drop(progress);
        grader.note_latest(&graded)?;

        let standings = Standings::rank(&contest, &entrants.teams, &graded);
        match self.format {
            Format::Table => {
                console::print(|out| table::standings(out, &standings, Audience::Organizer(&store)))
            }
            Format::Json => console::print_data(|out| {
                json::standings(out, &standings, Audience::Organizer(&store))
            }),
        }?;
        for (before, now) in before.iter().zip(&graded) {
            if let Some(before) = before
                && now.is_settled()
            {
                report_change(&contest, before, now);
            }
        }
        if let Some(folder) = &self.feedback {
            let inputs = Inputs::of_contest(&contest, &self.contest.results(), &entrants.files);
            feedback::write_all(folder, &standings, &store, &inputs)?;
        }
        Ok(graded
            .iter()
            .map(|graded| check_expectation(&contest, graded))
            .max()
            .unwrap_or(Status::Done))
    }
}

fn report_change(contest: &Contest, before: &Summary, now: &Graded) {
    let problem = &contest.problems[now.submission.problem];
    let describe = |summary: &Summary| {
        format!("{}, {}", summary.verdict, words::points(Score::new(problem, summary).points()))
    };
    if let Some(after) =
        now.summary.as_ref().map(describe).filter(|after| *after != describe(before))
    {
        console::note(
            "changed",
            format!("{} -> {after} on {}: {}", describe(before), problem.id, now.submission.team),
        );
    }
}

fn check_expectation(contest: &Contest, Graded { submission, summary, .. }: &Graded) -> Status {
    let Some(summary) = summary.as_ref().filter(|summary| summary.verdict != Verdict::JudgeError)
    else {
        return Status::JudgeFailed;
    };
    let problem = &contest.problems[submission.problem];
    let (verdict, points) = (summary.verdict, Score::new(problem, summary).points());
    let expected =
        (submission.expect.verdict.unwrap_or(verdict), submission.expect.points.unwrap_or(points));
    if expected == (verdict, points) {
        return Status::Done;
    }
    let wanted = submission.expect.verdict.map(|verdict| verdict.to_string()).into_iter();
    let wanted: Vec<String> = wanted.chain(submission.expect.points.map(words::points)).collect();
    console::note(
        "unexpected",
        format!(
            "{verdict}, {} on {}, but `expect` says {}: {}",
            words::points(points),
            problem.id,
            wanted.join(", "),
            submission.team
        ),
    );
    Status::NotOk
}
