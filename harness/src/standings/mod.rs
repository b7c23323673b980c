//! Ranks teams. Like `rules`, it does no I/O and reads no clock.

mod counted;
mod score;
#[cfg(test)]
mod tests;
mod tie_break;

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;

pub use counted::Counted;
pub use score::Score;
pub use tie_break::{Decision, Figure};

use crate::contest::{Adjustment, Contest, Problem, Team, TeamId};
use crate::grading::Graded;
use crate::rules::Points;
use crate::submission::Submission;

pub struct Standings<'a> {
    pub contest: &'a Contest,
    pub rows: Vec<Standing<'a>>,
    /// Submissions that wait, or ended in a failure of the judge's.
    pub unsettled: usize,
    /// Uploads after this are left out.
    pub frozen_at: Option<Timestamp>,
}

pub struct Standing<'a> {
    /// A hidden team has none.
    pub rank: Option<usize>,
    pub team: &'a Team,
    pub points: Points,
    /// For each problem, the submission that counts.
    pub counted: Vec<Option<Counted<'a>>>,
    /// For each problem, how many uploads the freeze leaves out.
    pub left_out: Vec<usize>,
    /// For each problem, whether a submission waits or has ended in a failure of the judge's.
    pub waits: Vec<bool>,
    pub adjustments: Vec<Adjusted>,
    /// The figures that set it apart from its neighbours on the same points.
    pub deciders: Vec<Figure>,
    /// What puts it ahead of the next team on the same points, or else behind the one before.
    pub decided_by: Option<Decision>,
    figures: Vec<Figure>,
}

/// What an adjustment or a late mark came to.
pub struct Adjusted {
    pub points: Points,
    reason: String,
    private: bool,
}

impl<'a> Standings<'a> {
    /// The organizer's: never frozen, and with the hidden teams last.
    pub fn rank(
        contest: &'a Contest,
        teams: &'a BTreeMap<TeamId, Team>,
        graded: impl IntoIterator<Item = &'a Graded>,
    ) -> Standings<'a> {
        Standings::of(contest, teams.values(), graded, |_| None)
    }

    pub fn public(
        contest: &'a Contest,
        teams: &'a BTreeMap<TeamId, Team>,
        graded: impl IntoIterator<Item = &'a Graded>,
        now: Timestamp,
    ) -> Standings<'a> {
        let frozen_at = contest.live.frozen_at(now);
        let shown = teams.values().filter(|team| !team.is_hidden);
        Standings { frozen_at, ..Standings::of(contest, shown, graded, |_| frozen_at) }
    }

    /// A step of the ceremony. They are final once nothing is left out.
    pub fn frozen_but_for(
        contest: &'a Contest,
        teams: &'a BTreeMap<TeamId, Team>,
        graded: impl IntoIterator<Item = &'a Graded>,
        uncovered: &BTreeSet<&TeamId>,
    ) -> Standings<'a> {
        let (freeze, shown) = (contest.live.freeze, teams.values().filter(|team| !team.is_hidden));
        let standings = Standings::of(contest, shown, graded, |team| {
            freeze.filter(|_| !uncovered.contains(team))
        });
        Standings {
            frozen_at: freeze.filter(|_| standings.rows.iter().any(Standing::has_left_out)),
            ..standings
        }
    }

    /// `cut_off` is the time after which a team's uploads are left out.
    fn of(
        contest: &'a Contest,
        teams: impl Iterator<Item = &'a Team>,
        graded: impl IntoIterator<Item = &'a Graded>,
        cut_off: impl Fn(&TeamId) -> Option<Timestamp>,
    ) -> Standings<'a> {
        let blank = |team| Standing {
            rank: None,
            left_out: vec![0; contest.problems.len()],
            waits: vec![false; contest.problems.len()],
            team,
            points: Points::default(),
            counted: vec![None; contest.problems.len()],
            adjustments: Vec::new(),
            deciders: Vec::new(),
            decided_by: None,
            figures: Vec::new(),
        };
        let mut rows: BTreeMap<&TeamId, Standing> =
            teams.map(|team| (&team.id, blank(team))).collect();
        let mut unsettled = 0;
        for graded in graded.into_iter().filter(|graded| !graded.submission.is_void) {
            let Submission { team, problem, arrived, .. } = &graded.submission;
            let (Some(row), problem) = (rows.get_mut(team), *problem) else { continue };
            if cut_off(team).is_some_and(|time| *arrived > Some(time)) {
                row.left_out[problem] += 1;
                continue;
            }
            if !graded.is_settled() {
                unsettled += 1;
                row.waits[problem] = true;
            }
            if let Some(summary) = &graded.summary {
                let new =
                    Counted { graded, score: Score::new(&contest.problems[problem], summary) };
                let best = &mut row.counted[problem];
                *best =
                    best.iter().copied().chain([new]).min_by_key(|counted| counted.merit(contest));
            }
        }
        rows.values_mut().for_each(|row| row.adjust_for_lateness(contest));
        for adjustment in &contest.adjustments {
            rows.entry(&adjustment.team).and_modify(|row| row.adjust(adjustment));
        }
        let mut rows: Vec<Standing> = rows.into_values().collect();
        for row in &mut rows {
            let counted: Vec<Counted> = row.counted.iter().flatten().copied().collect();
            let earned = counted.iter().map(|counted| counted.score.points());
            row.points =
                earned.chain(row.adjustments.iter().map(|adjustment| adjustment.points)).sum();
            row.figures = tie_break::figures(&counted, &contest.tie_break);
        }
        // The sort is stable, so equal teams stay in the order of their ids.
        rows.sort_by(|a, b| {
            (a.team.is_hidden, b.points, &a.figures).cmp(&(b.team.is_hidden, a.points, &b.figures))
        });
        let ranked = rows.partition_point(|row| !row.team.is_hidden);
        tie_break::assign_ranks(&mut rows[..ranked]);
        Standings { contest, rows, unsettled, frozen_at: None }
    }

    pub fn is_provisional(&self) -> bool {
        self.unsettled > 0
    }

    /// Keeps the ranks, but not the counts of these problems, nor any tie-break that sums them.
    pub fn hide_figures(&mut self, is_hidden: impl Fn(&Problem) -> bool) {
        for row in &mut self.rows {
            for Counted { score, .. } in row.counted.iter_mut().flatten() {
                score.hidden = is_hidden(score.problem);
            }
            if row.counted.iter().flatten().any(|counted| counted.score.hidden) {
                row.deciders.clear();
            }
        }
        // A decision also shows a neighbour's figure.
        if self.hides_figures() {
            self.rows.iter_mut().for_each(|row| row.decided_by = None);
        }
    }

    /// Leaves nothing of other teams but this one's rank among them.
    pub fn keep_only(&mut self, team: &TeamId) {
        self.rows.retain(|row| row.team.id == *team);
        self.rows.iter_mut().for_each(|row| row.decided_by = None);
    }

    pub fn hides_figures(&self) -> bool {
        self.rows
            .iter()
            .flat_map(|row| row.counted.iter().flatten())
            .any(|counted| counted.score.hidden)
    }
}

impl Standing<'_> {
    pub fn has_submission(&self) -> bool {
        self.counted.iter().any(Option::is_some)
    }

    pub fn has_left_out(&self) -> bool {
        self.left_out.iter().any(|&uploads| uploads > 0)
    }

    fn adjust_for_lateness(&mut self, contest: &Contest) {
        for counted in self.counted.iter().flatten() {
            let reason = || match contest.problems.len() {
                1 => "late".into(),
                _ => format!("late for {}", counted.score.problem.id),
            };
            let adjusted = |points| Adjusted { points, reason: reason(), private: true };
            self.adjustments.extend(counted.late_penalty(contest).map(adjusted));
        }
    }

    fn adjust(&mut self, Adjustment { problem, amount, reason, private, .. }: &Adjustment) {
        let concerned =
            problem.map_or(&self.counted[..], |problem| &self.counted[problem..=problem]);
        let earned = concerned.iter().flatten().map(|counted| counted.score.points()).sum();
        let points = amount.given(earned);
        self.adjustments.push(Adjusted { points, reason: reason.clone(), private: *private });
    }
}

impl Adjusted {
    /// `in_private` is for its own team and the organizer.
    pub fn reason(&self, in_private: bool) -> Option<&str> {
        (in_private || !self.private).then_some(&self.reason)
    }
}
