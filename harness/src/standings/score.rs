use crate::contest::{Problem, TieBreak};
use crate::judge::Summary;
use crate::rules::{Counts, Coverage, Optimum, Points, Tier};

/// A record, read under a problem's tiers.
#[derive(Clone, Copy)]
pub struct Score<'a> {
    pub problem: &'a Problem,
    pub summary: &'a Summary,
    /// Its reader may not see its counts of queries.
    pub hidden: bool,
}

impl<'a> Score<'a> {
    pub fn new(problem: &'a Problem, summary: &'a Summary) -> Score<'a> {
        Score { problem, summary, hidden: false }
    }

    /// As `won`, for display.
    pub fn shown(&self) -> Option<&'a Counts> {
        self.won().filter(|_| !self.hidden)
    }

    /// The counts of a submission that won every game.
    pub fn won(&self) -> Option<&'a Counts> {
        self.summary.verdict.is_ok().then_some(&self.summary.counts)
    }

    /// Each tier, and whether it was earned.
    pub fn tiers(self) -> impl Iterator<Item = (&'a Tier, bool)> {
        self.problem
            .tiers
            .iter()
            .map(move |tier| (tier, self.won().is_some_and(|counts| tier.is_earned_by(counts))))
    }

    pub fn points(&self) -> Points {
        self.tiers().filter(|&(_, earned)| earned).map(|(tier, _)| tier.points).sum()
    }

    pub fn optimum(&self) -> Optimum {
        let play = &self.problem.play;
        play.game.optimum(play.role, play.range)
    }

    pub fn coverage(&self) -> Coverage {
        self.problem.play.secrets.coverage()
    }

    /// For display only.
    pub fn mean(&self) -> Option<f64> {
        self.shown().map(|counts| counts.total as f64 / counts.games as f64)
    }

    /// What this problem adds to a tie-break. The time of an upload is not its to know.
    pub fn figure(&self, key: TieBreak) -> i64 {
        let Some(counts) = self.won() else { return 0 };
        match key {
            TieBreak::Reproducible => i64::from(!counts.reproducible),
            TieBreak::Strange => counts.strange as i64,
            TieBreak::Worst => counts.worst as i64 - self.optimum().worst as i64,
            TieBreak::Mean => self.optimum().mean_excess(counts.total, counts.games),
            TieBreak::Submitted => 0,
        }
    }
}
