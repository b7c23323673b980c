//! Finds what the store has for a submission.

use super::outdated::is_outdated;
use crate::code::Language;
use crate::common::error::Result;
use crate::contest::{Contest, Problem};
use crate::judge::{Job, JobKey, Summary};
use crate::rules::Verdict;
use crate::store::{FoundRecord, Latest, Store};
use crate::submission::Submission;

/// Which stored records a reader takes.
#[derive(Clone, Copy)]
pub struct Standard<'a> {
    /// Those that an earlier revision of the rules may have got wrong.
    pub takes_outdated: bool,
    /// Those that ran out of time or queries for want of branching.
    pub takes_unbranched: &'a dyn Fn() -> bool,
    pub takes_toolchain: &'a dyn Fn(Language, &str) -> bool,
}

impl Standard<'_> {
    /// `None` where there is no record that meets it, or none that can answer the problem's tiers.
    pub(super) fn find(
        self,
        store: &Store,
        job: &Job,
        key: &JobKey,
        problem: &Problem,
    ) -> Result<Option<Summary>> {
        let Some(stored) = store.find(key)? else { return Ok(None) };
        if !self.is_met_by(&stored, job, problem) {
            return Ok(None);
        }
        let mut summary = stored.summary;
        if problem.has_shares() && !summary.count_admitted(&problem.tiers, &store.detail(key)?) {
            return Ok(None);
        }
        Ok(Some(summary))
    }

    fn is_met_by(self, stored: &FoundRecord, job: &Job, problem: &Problem) -> bool {
        if !self.takes_outdated && is_outdated(&stored.summary, &job.code, problem) {
            return false;
        }
        if stored.summary.lacked_branching && !(self.takes_unbranched)() {
            return false;
        }
        let toolchains = [&stored.toolchain, &stored.referee_toolchain];
        job.languages().zip(toolchains).all(|(language, toolchain)| {
            toolchain.as_ref().is_none_or(|toolchain| (self.takes_toolchain)(language, toolchain))
        })
    }
}

/// What it got when it was last judged, by whatever rules, with its games counted for today's tiers.
pub fn last_summary(
    contest: &Contest,
    store: &Store,
    submission: &Submission,
) -> Result<Option<Summary>> {
    let latest = store.latest(&submission.team, &submission.slot(contest))?;
    let Some(Latest { mut summary, job }) = latest else { return Ok(None) };
    let problem = &contest.problems[submission.problem];
    if problem.has_shares()
        && let Some(job) = job
    {
        summary.count_admitted(&problem.tiers, &store.detail(&job)?);
    }
    Ok(Some(summary))
}

/// The load error of an earlier release that found no file to judge, where this one may. It has no record.
pub fn old_refusal(
    contest: &Contest,
    store: &Store,
    submission: &Submission,
) -> Result<Option<Summary>> {
    Ok(match store.latest(&submission.team, &submission.slot(contest))? {
        Some(Latest { summary, job: None })
            if summary.revision == 0 && summary.verdict == Verdict::LoadError =>
        {
            Some(summary)
        }
        _ => None,
    })
}
