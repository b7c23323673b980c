//! The threads that work through the queue.

use std::thread;
use std::time::Instant;

use super::state::Server;
use crate::common::sync::lock;
use crate::common::text;
use crate::contest::Problem;
use crate::grading::{Graded, Grader, Oversight};
use crate::judge::Record;
use crate::rules::Failure;
use crate::submission::Submission;

pub fn until_closed(server: &Server, jobs: usize) {
    let first = server.snapshot();
    let grader = Grader::new(&first.contest, &server.store, &*server.engine, false);
    // What nobody can judge just now must not hold its team's turn, or a thread.
    let must_wait = |problem: &Problem, submission: &Submission| {
        let language = crate::code::Language::to_try(&submission.name);
        let referee = problem.referee.iter().map(|file| file.code.language);
        let interactor = problem.interactor.iter().map(|source| source.tool.language());
        let mut needed = referee.chain(interactor).chain([language]);
        problem.languages.contains(&language)
            && needed.any(|language| server.engine.lacks(language))
    };
    let takes_back = |stranded| stranded || server.state().closed;
    let work = || {
        while let Some((snapshot, taken)) = server.next_to_judge(&must_wait) {
            let on_progress = |now| *lock(&taken.progress) = Some(now);
            let graded = grade(
                &grader.for_contest(&snapshot.contest),
                taken.submission().clone(),
                &Oversight {
                    cancel: taken.cancel.clone(),
                    takes_back: &takes_back,
                    on_progress: &on_progress,
                },
            );
            server.change(|state| state.submissions.finish(&taken, graded, Instant::now()));
        }
    };
    thread::scope(|scope| {
        for _ in 0..jobs {
            scope.spawn(work);
        }
    });
}

/// A failure of the store is this submission's `judge-error`, and the server goes on.
fn grade(grader: &Grader, submission: Submission, oversight: &Oversight) -> Graded {
    let stored = grader.grade(submission.clone(), oversight).and_then(|graded| {
        grader.note_latest(std::slice::from_ref(&graded))?;
        Ok(graded)
    });
    let graded = stored.unwrap_or_else(|error| Graded {
        submission,
        job: None,
        summary: Some(Record::from(Failure::from(error)).summary),
    });
    let team = text::line(&graded.submission.team);
    let problem = &grader.contest.problems[graded.submission.problem].id;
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
