//! The threads that work through the queue.

use std::thread;
use std::time::Instant;

use super::Site;
use crate::contest::Language;
use crate::grading::{Engine, Graded, Grader, TakeBack};
use crate::judge::Record;
use crate::submission::{Refusal, Submission};
use crate::text;

pub fn until_closed(site: &Site, engine: &dyn Engine, jobs: usize) {
    let grader = Grader::new(&site.contest, &site.store, engine, false);
    // What nobody can judge just now must not hold its team's turn, or a thread.
    let must_wait = |submission: &Submission| {
        let language = Language::to_try(&submission.name);
        let problem = &site.contest.problems[submission.problem];
        let mut needed = problem.referee.iter().map(|file| file.code.language).chain([language]);
        problem.languages.contains(&language) && needed.any(|language| engine.lacks(language))
    };
    let take_back = |stranded| stranded || site.ledger().closed;
    let work = || {
        while let Some((place, submission)) = site.next_turn(&must_wait) {
            let graded = grade(&grader, submission, &take_back);
            site.change(|ledger| ledger.finish(place, graded, Instant::now()));
        }
    };
    thread::scope(|scope| (0..jobs).for_each(|_| drop(scope.spawn(work))));
}

/// A failure of the store is this submission's `judge-error`, and the server goes on.
fn grade(grader: &Grader, submission: Submission, take_back: TakeBack) -> Graded {
    let stored = grader.grade(submission.clone(), take_back).and_then(|graded| {
        grader.note_changes(std::slice::from_ref(&graded))?;
        Ok(graded)
    });
    let graded = stored.unwrap_or_else(|error| Graded {
        submission,
        job: None,
        summary: Some(Record::from(Refusal::from(error)).summary),
    });
    let (team, problem) = (
        text::line(&graded.submission.team),
        &grader.contest.problems[graded.submission.problem].id,
    );
    match &graded.summary {
        Some(summary) if graded.is_settled() => {
            tracing::info!(%team, %problem, verdict = %summary.verdict, "judged")
        }
        Some(summary) => {
            let cause = summary.message.as_deref().unwrap_or_default();
            tracing::error!(%team, %problem, "{}", text::line(cause));
        }
        None => tracing::info!(%team, %problem, "set aside"),
    }
    graded
}
