//! Gets each submission its record: from the store where it can, and from a judge where it must.

mod batch;
mod stale;
mod uploads;

use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, PoisonError};

pub use batch::{Change, grade_all};
pub use stale::stale;
pub use uploads::{add_uploads, stored_uploads, submission_of};

use crate::common::error::{Error, Result};
use crate::common::sync::lock;
use crate::contest::{Contest, Language, Problem};
use crate::judge::{Job, JobKey, Judge, Record, Summary};
use crate::rules::Verdict;
use crate::store::{Store, StoredSummary};
use crate::submission::{Refusal, Submission};

/// Asked now and then about a job that is elsewhere: whether to take it back unjudged.
/// It is told whether the job is stranded, with nobody left who could judge it.
pub type TakeBack<'a> = &'a dyn Fn(bool) -> bool;

/// Somewhere that jobs get judged.
pub trait Engine: Send + Sync {
    /// `None` if the job was taken back.
    fn judge(&self, job: &Job, take_back: TakeBack) -> Option<Record>;
    /// Whether a record made with this toolchain can stand.
    fn accepts(&self, language: Language, toolchain: &str) -> bool;

    /// In words, for the organizer. It must answer at once.
    fn workers(&self) -> Vec<String> {
        vec!["this machine".into()]
    }

    /// Whether a job in this language would only wait just now. It must answer at once.
    fn lacks(&self, _language: Language) -> bool {
        false
    }
}

impl Engine for Judge {
    fn judge(&self, job: &Job, _: TakeBack) -> Option<Record> {
        Some(Judge::judge(self, job, &|_| {}))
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
    /// Judges nothing. `accept` may turn a stored record down.
    pub fn look_up(
        contest: &Contest,
        store: &Store,
        submission: Submission,
        accept: impl Fn(Language, &StoredSummary) -> bool,
    ) -> Result<Graded> {
        let job = match job_of(contest, &submission) {
            Ok(job) => job,
            Err(refused) => return Ok(Graded { submission, job: None, summary: Some(*refused) }),
        };
        let key = job.key();
        let problem = &contest.problems[submission.problem];
        let summary =
            stored_summary(store, &key, problem, |stored| accept(job.code.language, stored))?;
        Ok(Graded { submission, job: Some(key), summary })
    }

    /// Whether it has a verdict of its own, and not just a failure of ours.
    pub fn is_settled(&self) -> bool {
        self.summary.as_ref().is_some_and(|summary| summary.verdict != Verdict::JudgeError)
    }

    /// Where the rest of its record is, if any was stored.
    pub fn stored_as(&self) -> Option<&JobKey> {
        self.job.as_ref().filter(|_| self.is_settled())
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

    /// One for a later version of the contest, which still never judges twins at once.
    pub fn for_contest<'b>(&'b self, contest: &'b Contest) -> Grader<'b> {
        Grader {
            in_hand: Arc::clone(&self.in_hand),
            ..Grader::new(contest, self.store, self.engine, false)
        }
    }

    pub fn look_up(&self, submission: Submission) -> Result<Graded> {
        let accept = |language, stored: &StoredSummary| {
            self.renewed.is_none() && self.is_current(language, stored)
        };
        Graded::look_up(self.contest, self.store, submission, accept)
    }

    /// Only a failure of the store is an error; one of the judge is a verdict.
    pub fn grade(&self, submission: Submission, take_back: TakeBack) -> Result<Graded> {
        let job = match job_of(self.contest, &submission) {
            Ok(job) => job,
            Err(refused) => return Ok(Graded { submission, job: None, summary: Some(*refused) }),
        };
        let key = job.key();
        // A twin that is being judged right now will leave its record for this one.
        let (in_hand, handed_back) = &*self.in_hand;
        handed_back
            .wait_while(lock(in_hand), |jobs| jobs.contains(&key))
            .unwrap_or_else(PoisonError::into_inner)
            .insert(key.clone());
        let summary =
            self.find_or_judge(&job, &key, &self.contest.problems[submission.problem], take_back);
        lock(in_hand).remove(&key);
        handed_back.notify_all();
        Ok(Graded { submission, job: Some(key), summary: summary? })
    }

    fn find_or_judge(
        &self,
        job: &Job,
        key: &JobKey,
        problem: &Problem,
        take_back: TakeBack,
    ) -> Result<Option<Summary>> {
        if self.renewed.as_ref().is_none_or(|renewed| lock(renewed).contains(key))
            && let Some(summary) = stored_summary(self.store, key, problem, |stored| {
                self.is_current(job.code.language, stored)
            })?
        {
            return Ok(Some(summary));
        }
        // A panic must not leave twins waiting for this job, or take a server's thread.
        let judged = catch_unwind(AssertUnwindSafe(|| self.engine.judge(job, take_back)));
        let bug = || Refusal::from(Error::Judge("the judge panicked; see its log".into()));
        let Some(mut record) = judged.unwrap_or_else(|_| Some(bug().into())) else {
            return Ok(None);
        };
        if record.summary.verdict != Verdict::JudgeError {
            self.store.save(key, &record)?;
            self.renewed.iter().for_each(|renewed| _ = lock(renewed).insert(key.clone()));
        }
        if problem.has_shares() {
            record.summary.count_admitted(&problem.tiers, &record.detail.games);
        }
        Ok(Some(record.summary))
    }

    fn is_current(&self, language: Language, stored: &StoredSummary) -> bool {
        stored.toolchain.as_ref().is_none_or(|toolchain| self.engine.accepts(language, toolchain))
    }
}

/// `None` where there is no record, or none that can answer the problem's tiers.
fn stored_summary(
    store: &Store,
    key: &JobKey,
    problem: &Problem,
    accept: impl Fn(&StoredSummary) -> bool,
) -> Result<Option<Summary>> {
    let Some(StoredSummary { mut summary, .. }) = store.find(key)?.filter(accept) else {
        return Ok(None);
    };
    let answers =
        !problem.has_shares() || summary.count_admitted(&problem.tiers, &store.detail(key)?.games);
    Ok(answers.then_some(summary))
}

fn job_of(contest: &Contest, submission: &Submission) -> Result<Job, Box<Summary>> {
    let code = submission.read().map_err(|refusal| Record::from(refusal).summary)?;
    Ok(Job::new(code, &contest.problems[submission.problem], submission.function.as_deref()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Role;
    use crate::submission::{Links, Source};

    struct Panicking;

    impl Engine for Panicking {
        fn judge(&self, _: &Job, _: TakeBack) -> Option<Record> {
            panic!("a bug")
        }

        fn accepts(&self, _: Language, _: &str) -> bool {
            true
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
            let graded = grader.grade(submission.clone(), &|_| false).unwrap();
            assert_eq!(graded.summary.unwrap().verdict, Verdict::JudgeError);
        }
        assert!(store.is_empty().unwrap());
    }
}
