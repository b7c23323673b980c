//! Which of a team's submissions to a problem counts.

use std::cmp::Reverse;

use super::Score;
use super::tie_break::{Figure, figures};
use crate::contest::{Contest, TieBreak};
use crate::grading::Graded;
use crate::rules::Points;

/// A submission that has a result, with its score.
#[derive(Clone, Copy)]
pub struct Counted<'a> {
    pub graded: &'a Graded,
    pub score: Score<'a>,
}

impl Counted<'_> {
    pub(super) fn late_penalty(self, contest: &Contest) -> Option<Points> {
        if !self.graded.submission.late {
            return None;
        }
        let percent = contest.late_percent?;
        Some(-self.score.points().percent(percent))
    }

    /// The first figure, time aside, in which two submissions differ: this one's and the other's.
    pub fn decider(self, other: Counted, keys: &[TieBreak]) -> Option<(Figure, Figure)> {
        let mut pairs = figures(&[self], keys).into_iter().zip(figures(&[other], keys));
        pairs
            .find(|(ours, theirs)| ours != theirs)
            .filter(|(ours, _)| !matches!(ours, Figure::Submitted(_)))
    }

    /// A key to sort by. Of a team's submissions to one problem, the one with the smallest key
    /// counts.
    pub fn merit(self, contest: &Contest) -> impl Ord + use<> {
        let graded = self.graded;
        (
            !graded.is_settled(),
            Reverse(self.score.points() + self.late_penalty(contest).unwrap_or_default()),
            figures(&[self], &contest.tie_break),
            graded.submission.arrived,
        )
    }
}
