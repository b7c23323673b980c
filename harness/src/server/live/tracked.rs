//! One submission of a running server.

use std::sync::{Arc, Mutex};

use crate::common::cancel::Cancel;
use crate::grading::Graded;
use crate::judge::{Progress, Summary};
use crate::submission::Submission;

/// One submission, and how far it has got.
#[derive(Clone)]
pub struct Tracked {
    pub id: String,
    pub graded: Arc<Graded>,
    /// Its verdict stands only until a new one lands.
    pub is_outdated: bool,
    /// What the last try to judge it failed on.
    pub trouble: Option<String>,
    pub is_running: bool,
    /// Ends the judging that is under way.
    pub cancel: Cancel,
    /// `None` until a judge has it in hand.
    pub progress: Arc<Mutex<Option<Progress>>>,
    pub(super) is_queued: bool,
    /// Which queue it was last taken from.
    pub(super) was_urgent: bool,
    /// Goes up when a verdict that is under way must not land.
    pub(super) revision: u64,
    pub(super) failures: usize,
}

impl Tracked {
    pub fn new(id: String, graded: Graded) -> Tracked {
        Tracked {
            id,
            graded: graded.into(),
            is_outdated: false,
            trouble: None,
            is_running: false,
            cancel: Cancel::default(),
            progress: Arc::default(),
            is_queued: false,
            was_urgent: false,
            revision: 0,
            failures: 0,
        }
    }

    /// After a restart, a submission that must be judged again shows its verdict from `before` meanwhile.
    pub fn resumed(id: String, mut graded: Graded, before: Option<Summary>) -> Tracked {
        let is_outdated = graded.summary.is_none() && before.is_some();
        if is_outdated {
            graded.job = None;
            graded.summary = before;
        }
        Tracked { is_outdated, ..Tracked::new(id, graded) }
    }

    pub fn is_being_judged_again(&self) -> bool {
        self.is_outdated && self.needs_judging()
    }

    pub fn submission(&self) -> &Submission {
        &self.graded.submission
    }

    pub fn status(&self) -> &'static str {
        match self.graded.summary {
            Some(_) => "done",
            None if self.is_running => "running",
            None => "queued",
        }
    }

    pub(super) fn is_urgent(&self) -> bool {
        self.submission().arrived.is_some() && self.graded.summary.is_none()
    }

    pub fn needs_judging(&self) -> bool {
        !self.submission().is_void && (self.is_outdated || !self.graded.is_settled())
    }

    /// The same result, for the same submission as another snapshot has it.
    pub fn carried_over(&self, submission: Submission) -> Tracked {
        Tracked {
            graded: Graded { submission, ..Graded::clone(&self.graded) }.into(),
            ..self.clone()
        }
    }

    /// Takes what was `found` in the store under new rules. If that has no verdict, the old one
    /// stands until the new one lands, as it was `recounted` for today's tiers.
    pub fn under_new_rules(&self, mut found: Graded, recounted: Option<Summary>) -> Tracked {
        let is_outdated = found.summary.is_none() && self.graded.is_settled();
        if is_outdated {
            // Its games are not shown, since they were played by other rules.
            found.job = None;
            found.summary = recounted.or_else(|| self.graded.summary.clone());
        }
        Tracked {
            graded: found.into(),
            is_outdated,
            trouble: None,
            revision: self.revision + 1,
            failures: 0,
            ..self.clone()
        }
    }

    /// Changes whenever a page about it would.
    pub fn stamp(&self) -> impl std::hash::Hash + use<> {
        let result = self
            .graded
            .summary
            .as_ref()
            .map(|summary| (summary.verdict.name(), summary.usage.cpu_microseconds));
        (result, self.is_running, self.is_outdated, self.revision, self.submission().is_void)
    }
}
