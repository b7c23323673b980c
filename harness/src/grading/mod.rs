//! Gets each submission its record: from the store where it can, and from a judge where it must.

mod batch;
mod outdated;
mod stale;
mod stored;
mod uploads;

use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;

pub use batch::grade_all;
pub use stale::stale;
pub use stored::{Standard, last_summary, old_refusal};
pub use uploads::{add_uploads, stored_uploads, submission_of};

use crate::code::Language;
use crate::common::cancel::Cancel;
use crate::common::error::Result;
use crate::common::sync::lock;
use crate::contest::{Contest, Problem};
use crate::judge::{Job, JobKey, Judge, Progress, Record, Summary};
use crate::rules::{Failure, Verdict};
use crate::store::Store;
use crate::submission::Submission;

/// How often a submission that waits for its twin looks whether it is still wanted.
const PATIENCE: Duration = Duration::from_millis(100);

/// How the owner of a job follows it, and may end it before it has a record.
pub struct Oversight<'a> {
    /// Ends it at once, wherever it is.
    pub cancel: Cancel,
    /// Asked now and then about a job that is elsewhere: whether to take it back unjudged.
    /// It is told whether the job is stranded, with nobody left who could judge it.
    pub takes_back: &'a dyn Fn(bool) -> bool,
    /// First called when a judge has the job in hand.
    pub on_progress: &'a dyn Fn(Progress),
}

impl Oversight<'_> {
    pub fn none() -> Oversight<'static> {
        Oversight { cancel: Cancel::default(), takes_back: &|_| false, on_progress: &|_| {} }
    }
}

/// Somewhere that jobs get judged.
pub trait Engine: Send + Sync {
    /// `None` if the job was cancelled or taken back.
    fn judge(&self, job: &Job, oversight: &Oversight) -> Option<Record>;
    /// Whether a record made with this toolchain can stand.
    fn accepts(&self, language: Language, toolchain: &str) -> bool;
    /// Whether it would fork a player that can be forked.
    fn branches(&self) -> bool;

    /// Describes each worker for the organizer. It must answer at once.
    fn workers(&self) -> Vec<String> {
        vec!["this machine".into()]
    }

    /// How many jobs it can take without one waiting behind another. It must answer at once.
    fn slots(&self) -> usize {
        usize::MAX
    }

    /// Whether a job in this language would only wait just now. It must answer at once.
    fn lacks(&self, _language: Language) -> bool {
        false
    }
}

impl Engine for Judge {
    fn judge(&self, job: &Job, oversight: &Oversight) -> Option<Record> {
        (oversight.on_progress)(Progress::default());
        let record = Judge::judge(self, job, &oversight.cancel, oversight.on_progress);
        (!oversight.cancel.is_set()).then_some(record)
    }

    fn branches(&self) -> bool {
        Judge::branches(self)
    }

    /// Losing a compiler does not void what it built.
    fn accepts(&self, language: Language, toolchain: &str) -> bool {
        self.toolchain(language)
            .map_or(!toolchain.ends_with(crate::judge::UNCONFINED), |current| current == toolchain)
    }
}

/// A submission, and how it has fared.
#[derive(Clone, Debug)]
pub struct Graded {
    pub submission: Submission,
    /// `None` where the file could not even be read.
    pub job: Option<JobKey>,
    /// `None` while it waits.
    pub summary: Option<Summary>,
}

impl Graded {
    /// Finds what the store has for a submission, and judges nothing.
    pub fn look_up(
        contest: &Contest,
        store: &Store,
        submission: Submission,
        standard: Standard,
    ) -> Result<Graded> {
        let job = match job_of(contest, &submission) {
            Ok(job) => job,
            Err(refused) => return Ok(Graded { submission, job: None, summary: Some(*refused) }),
        };
        let key = job.key();
        let problem = &contest.problems[submission.problem];
        let summary = standard.find(store, &job, &key, problem)?;
        Ok(Graded { submission, job: Some(key), summary })
    }

    /// Whether it has a verdict of its own, and not just a failure of ours.
    pub fn is_settled(&self) -> bool {
        self.summary.as_ref().is_some_and(|summary| summary.verdict != Verdict::JudgeError)
    }

    /// Where the rest of its record is, if any was stored.
    pub fn stored_as(&self) -> Option<&JobKey> {
        if self.is_settled() { self.job.as_ref() } else { None }
    }
}

pub struct Grader<'a> {
    pub contest: &'a Contest,
    pub store: &'a Store,
    engine: &'a dyn Engine,
    /// With `--rejudge`: the jobs that have been judged again so far.
    renewed: Option<Mutex<HashSet<JobKey>>>,
    /// The jobs that are being judged, and the signal that one has left them.
    in_hand: Arc<(Mutex<HashSet<JobKey>>, Condvar)>,
}

impl<'a> Grader<'a> {
    pub fn new(
        contest: &'a Contest,
        store: &'a Store,
        engine: &'a dyn Engine,
        rejudge: bool,
    ) -> Grader<'a> {
        Grader {
            contest,
            store,
            engine,
            renewed: rejudge.then(Mutex::default),
            in_hand: Arc::default(),
        }
    }

    /// A grader for a later version of the contest. The two never judge the same job at once.
    pub fn for_contest<'b>(&'b self, contest: &'b Contest) -> Grader<'b> {
        Grader {
            in_hand: Arc::clone(&self.in_hand),
            ..Grader::new(contest, self.store, self.engine, false)
        }
    }

    pub fn look_up(&self, submission: Submission) -> Result<Graded> {
        let mut graded = self.with_standard(|standard| {
            Graded::look_up(self.contest, self.store, submission, standard)
        })?;
        if self.renewed.is_some() && graded.job.is_some() {
            graded.summary = None;
        }
        Ok(graded)
    }

    /// Only a failure of the store is an error; one of the judge is a verdict.
    pub fn grade(&self, submission: Submission, oversight: &Oversight) -> Result<Graded> {
        let job = match job_of(self.contest, &submission) {
            Ok(job) => job,
            Err(refused) => return Ok(Graded { submission, job: None, summary: Some(*refused) }),
        };
        let key = job.key();
        // A twin that is being judged right now will leave its record for this one.
        let (in_hand, handed_back) = &*self.in_hand;
        let mut jobs = lock(in_hand);
        while !jobs.insert(key.clone()) {
            if oversight.cancel.is_set() {
                return Ok(Graded { submission, job: Some(key), summary: None });
            }
            jobs =
                handed_back.wait_timeout(jobs, PATIENCE).unwrap_or_else(PoisonError::into_inner).0;
        }
        drop(jobs);
        let summary =
            self.find_or_judge(&job, &key, &self.contest.problems[submission.problem], oversight);
        lock(in_hand).remove(&key);
        handed_back.notify_all();
        Ok(Graded { submission, job: Some(key), summary: summary? })
    }

    fn find_or_judge(
        &self,
        job: &Job,
        key: &JobKey,
        problem: &Problem,
        oversight: &Oversight,
    ) -> Result<Option<Summary>> {
        if self.renewed.as_ref().is_none_or(|renewed| lock(renewed).contains(key))
            && let Some(summary) =
                self.with_standard(|standard| standard.find(self.store, job, key, problem))?
        {
            return Ok(Some(summary));
        }
        // A panic must not leave twins waiting for this job, or take a server's thread.
        let judged = catch_unwind(AssertUnwindSafe(|| self.engine.judge(job, oversight)));
        let bug = || Failure::Judge("the judge panicked; see its log".into());
        let Some(mut record) = judged.unwrap_or_else(|_| Some(bug().into())) else {
            return Ok(None);
        };
        if record.summary.verdict != Verdict::JudgeError {
            self.store.save(key, &record)?;
            if let Some(renewed) = &self.renewed {
                lock(renewed).insert(key.clone());
            }
        }
        if problem.has_shares() {
            record.summary.count_admitted(&problem.tiers, &record.detail);
        }
        Ok(Some(record.summary))
    }

    fn with_standard<T>(&self, read: impl FnOnce(Standard) -> T) -> T {
        let takes_toolchain = |language, toolchain: &str| self.engine.accepts(language, toolchain);
        read(Standard {
            takes_outdated: false,
            takes_unbranched: &|| !self.engine.branches(),
            takes_toolchain: &takes_toolchain,
        })
    }
}

fn job_of(contest: &Contest, submission: &Submission) -> Result<Job, Box<Summary>> {
    let code = submission.read().map_err(|failure| Record::from(failure).summary)?;
    Ok(Job::new(code, &contest.problems[submission.problem], submission.function.as_deref()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::code::Links;
    use crate::rules::Role;
    use crate::submission::Source;

    struct Panicking;

    impl Engine for Panicking {
        fn judge(&self, _: &Job, _: &Oversight) -> Option<Record> {
            panic!("a bug")
        }

        fn accepts(&self, _: Language, _: &str) -> bool {
            true
        }

        fn branches(&self) -> bool {
            false
        }
    }

    #[test]
    fn a_panic_is_a_judge_error_that_holds_up_no_twin() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.c");
        std::fs::write(&path, "int a;").unwrap();
        let source = Source::File { path, links: Links::Refuse };
        let submission = Submission { name: "a.c".into(), source, ..Submission::example("a") };
        let (contest, store) =
            (Contest::built_in(Role::Solver), Store::open(folder.path()).unwrap());
        let grader = Grader::new(&contest, &store, &Panicking, false);
        for _twin in 0..2 {
            let graded = grader.grade(submission.clone(), &Oversight::none()).unwrap();
            assert_eq!(graded.summary.unwrap().verdict, Verdict::JudgeError);
        }
        assert!(store.is_empty().unwrap());
    }
}
