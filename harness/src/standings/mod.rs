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

/// The reason that is given for a late penalty, in a contest of one problem.
pub const LATE: &str = "late";

/// The reason that is given for a late penalty, in a contest of several problems.
pub fn late_for(problem: &Problem) -> String {
    format!("{LATE} for {}", problem.id)
}

pub struct Standings<'a> {
    pub contest: &'a Contest,
    pub rows: Vec<Standing<'a>>,
    /// Submissions that wait, or ended in a failure of the judge's.
    pub unsettled: usize,
    /// While the board is frozen, the time after which uploads are left out.
    pub frozen_at: Option<Timestamp>,
}

pub struct Standing<'a> {
    /// `None` for a hidden team.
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
    /// The organizer's standings, which are never frozen and have the hidden teams last.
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

    /// A step of the ceremony: frozen for all but the `uncovered` teams. The standings are final
    /// once no upload is left out.
    pub fn frozen_but_for(
        contest: &'a Contest,
        teams: &'a BTreeMap<TeamId, Team>,
        graded: impl IntoIterator<Item = &'a Graded>,
        uncovered: &BTreeSet<&TeamId>,
    ) -> Standings<'a> {
        let freeze = contest.live.freeze;
        let shown = teams.values().filter(|team| !team.is_hidden);
        let cut_off = |team: &TeamId| if uncovered.contains(team) { None } else { freeze };
        let mut standings = Standings::of(contest, shown, graded, cut_off);
        if standings.rows.iter().any(Standing::has_left_out) {
            standings.frozen_at = freeze;
        }
        standings
    }

    /// `cut_off` is the time after which a team's uploads are left out.
    fn of(
        contest: &'a Contest,
        teams: impl Iterator<Item = &'a Team>,
        graded: impl IntoIterator<Item = &'a Graded>,
        cut_off: impl Fn(&TeamId) -> Option<Timestamp>,
    ) -> Standings<'a> {
        let mut rows: BTreeMap<&TeamId, Standing> =
            teams.map(|team| (&team.id, Standing::blank(team, contest.problems.len()))).collect();
        let mut unsettled = 0;
        for graded in graded.into_iter().filter(|graded| !graded.submission.is_void) {
            let Submission { team, problem, arrived, .. } = &graded.submission;
            let problem = *problem;
            let Some(row) = rows.get_mut(team) else { continue };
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
                if best.is_none_or(|best| new.merit(contest) < best.merit(contest)) {
                    *best = Some(new);
                }
            }
        }
        for row in rows.values_mut() {
            row.adjust_for_lateness(contest);
        }
        for adjustment in &contest.adjustments {
            if let Some(row) = rows.get_mut(&adjustment.team) {
                row.adjust(adjustment);
            }
        }
        let mut rows: Vec<Standing> = rows.into_values().collect();
        for row in &mut rows {
            row.add_up(contest);
        }
        // The sort is stable, so equal teams stay in the order of their ids.
        rows.sort_by(|a, b| {
            let hidden_last = a.team.is_hidden.cmp(&b.team.is_hidden);
            let most_points_first = b.points.cmp(&a.points);
            hidden_last.then(most_points_first).then_with(|| a.figures.cmp(&b.figures))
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
            self.hide_decisions();
        }
    }

    /// Leaves nothing of other teams but this one's rank among them.
    pub fn keep_only(&mut self, team: &TeamId) {
        self.rows.retain(|row| row.team.id == *team);
        self.hide_decisions();
    }

    fn hide_decisions(&mut self) {
        for row in &mut self.rows {
            row.decided_by = None;
        }
    }

    pub fn hides_figures(&self) -> bool {
        self.rows
            .iter()
            .flat_map(|row| row.counted.iter().flatten())
            .any(|counted| counted.score.hidden)
    }
}

impl<'a> Standing<'a> {
    fn blank(team: &'a Team, problems: usize) -> Standing<'a> {
        Standing {
            rank: None,
            team,
            points: Points::default(),
            counted: vec![None; problems],
            left_out: vec![0; problems],
            waits: vec![false; problems],
            adjustments: Vec::new(),
            deciders: Vec::new(),
            decided_by: None,
            figures: Vec::new(),
        }
    }

    fn add_up(&mut self, contest: &Contest) {
        let counted: Vec<Counted> = self.counted.iter().flatten().copied().collect();
        let earned: Points = counted.iter().map(|counted| counted.score.points()).sum();
        let adjusted: Points = self.adjustments.iter().map(|adjusted| adjusted.points).sum();
        self.points = earned + adjusted;
        self.figures = tie_break::figures(&counted, &contest.tie_break);
    }

    pub fn has_submission(&self) -> bool {
        self.counted.iter().any(Option::is_some)
    }

    pub fn has_left_out(&self) -> bool {
        self.left_out.iter().any(|&uploads| uploads > 0)
    }

    fn adjust_for_lateness(&mut self, contest: &Contest) {
        for counted in self.counted.iter().flatten() {
            let Some(points) = counted.late_penalty(contest) else { continue };
            let reason = match contest.problems.len() {
                1 => LATE.into(),
                _ => late_for(counted.score.problem),
            };
            self.adjustments.push(Adjusted { points, reason, private: true });
        }
    }

    fn adjust(&mut self, Adjustment { problem, amount, reason, private, .. }: &Adjustment) {
        let concerned = match *problem {
            Some(problem) => &self.counted[problem..=problem],
            None => &self.counted[..],
        };
        let earned = concerned.iter().flatten().map(|counted| counted.score.points()).sum();
        let points = amount.given(earned);
        self.adjustments.push(Adjusted { points, reason: reason.clone(), private: *private });
    }
}

impl Adjusted {
    /// `in_private` says that the reader is the team itself or the organizer.
    pub fn reason(&self, in_private: bool) -> Option<&str> {
        if in_private || !self.private { Some(&self.reason) } else { None }
    }
}
