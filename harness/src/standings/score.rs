use crate::contest::{Problem, TieBreak};
use crate::judge::Summary;
use crate::rules::{Counts, Coverage, GroupScore, Optimum, Points, Tier};

/// A record, read under a problem's tiers.
#[derive(Clone, Copy)]
pub struct Score<'a> {
    pub problem: &'a Problem,
    pub summary: &'a Summary,
    /// Whether the counts of queries are hidden from the reader.
    pub hidden: bool,
    /// Whether every figure that a player could have made equal to a secret is hidden from the
    /// reader.
    pub withheld: bool,
}

impl<'a> Score<'a> {
    pub fn new(problem: &'a Problem, summary: &'a Summary) -> Score<'a> {
        Score { problem, summary, hidden: false, withheld: false }
    }

    /// The counts of `won`, if they are to be shown. An auditor's are not, since it makes no
    /// queries.
    pub fn shown(&self) -> Option<&'a Counts> {
        if self.hidden || !self.problem.play.counts_queries() {
            return None;
        }
        self.won()
    }

    /// Against a liar the number of games gives away the number of queries, so it is hidden too.
    /// In a package it says which test case was lost.
    pub fn hides_games(&self) -> bool {
        self.hidden && (self.problem.play.game.lies() > 0 || self.problem.package().is_some())
    }

    /// The counts of a submission that won every game.
    pub fn won(&self) -> Option<&'a Counts> {
        if self.summary.verdict.is_ok() { Some(&self.summary.counts) } else { None }
    }

    /// Whether the player was seen not to be reproducible. Games that stop at a limit prove nothing
    /// either way.
    pub fn is_unreproducible(&self) -> bool {
        let counts = &self.summary.counts;
        !counts.reproducible && (counts.passes.is_some() || self.summary.verdict.is_ok())
    }

    /// Each tier, and whether it was earned.
    pub fn tiers(self) -> impl Iterator<Item = (&'a Tier, bool)> {
        let Summary { verdict, counts, .. } = self.summary;
        // After a limit, the order of games would decide how many were won.
        let played_all = counts.games > 0 && !verdict.stops_submission();
        self.problem.tiers.iter().enumerate().map(move |(place, tier)| {
            let is_earned = played_all
                && !self.needs_reproducibility(tier)
                && tier.is_earned_by(counts, self.admitted(place));
            (tier, is_earned)
        })
    }

    /// Whether this tier is refused because the player is not reproducible. Such a player can beat
    /// the optimum, but only by luck.
    pub fn needs_reproducibility(&self, tier: &Tier) -> bool {
        let counts = &self.summary.counts;
        if counts.reproducible {
            return false;
        }
        // A record without passes is from an earlier release, and keeps its points under that
        // release's rule.
        if counts.passes.is_none() {
            return self.problem.play.game.lies() > 0 && tier.bounds_cost_or_queries();
        }
        self.coverage() != Coverage::Listed && self.problem.why_out_of_reach(tier).is_some()
    }

    /// How many secrets were won within this tier's conditions, if it has a share.
    pub fn admitted(&self, tier: usize) -> u64 {
        self.summary.admitted.get(tier).copied().unwrap_or(0)
    }

    /// A package's groups, if their results are to be shown.
    pub fn groups(&self) -> Option<Vec<GroupScore>> {
        let package = self.problem.package()?;
        if self.hidden && !package.config.shows_groups {
            return None;
        }
        let groups = self.summary.score.iter().flat_map(|score| &score.groups);
        Some(
            groups
                .map(|group| GroupScore {
                    points: self.problem.points_for(group.points),
                    ..group.clone()
                })
                .collect(),
        )
    }

    pub fn points(&self) -> Points {
        if let Some(score) = &self.summary.score {
            return self.problem.points_for(score.points);
        }
        self.tiers().filter(|&(_, earned)| earned).map(|(tier, _)| tier.points).sum()
    }

    pub fn optimum(&self) -> Optimum {
        self.problem.optimum()
    }

    pub fn coverage(&self) -> Coverage {
        self.problem.play.secrets.coverage()
    }

    /// For display only.
    pub fn mean(&self) -> Option<f64> {
        self.shown().map(|counts| counts.total as f64 / counts.secrets() as f64)
    }

    /// What this problem adds to a tie-break. It adds nothing to `Submitted`, since a record has no
    /// time.
    pub fn figure(&self, key: TieBreak) -> i128 {
        let Some(counts) = self.won() else { return 0 };
        match key {
            TieBreak::Reproducible => i128::from(!counts.reproducible),
            TieBreak::Strange => counts.strange.into(),
            TieBreak::Worst => self.optimum().worst_excess(counts.worst),
            TieBreak::Mean => self.optimum().mean_excess(counts.total, counts.secrets()),
            TieBreak::Submitted => 0,
        }
    }
}
