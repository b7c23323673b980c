//! Submissions as a reader is shown them: which count, why, and what may be seen of each.

use std::collections::HashMap;
use std::sync::Arc;

use super::http::error::HttpError;
use super::live::principal::Principal;
use super::live::snapshot::Snapshot;
use super::live::tracked::Tracked;
use super::visit::Visit;
use crate::common::error::Result;
use crate::contest::{Problem, TeamId};
use crate::report::{Revealed, Review, words};
use crate::rules::Points;
use crate::standings::{Counted, Score, Standings};

/// Submissions, with the snapshot that they belong to.
pub struct Results {
    pub snapshot: Arc<Snapshot>,
    list: Vec<Tracked>,
}

pub struct Row<'a> {
    pub tracked: &'a Tracked,
    pub problem: &'a Problem,
    pub score: Option<Score<'a>>,
    /// The one that counts for its team and problem, and its id.
    best: Option<(Counted<'a>, &'a str)>,
    /// The best of the others, if this one counts.
    runner_up: Option<Counted<'a>>,
    snapshot: &'a Snapshot,
}

/// Whether a submission counts, and why.
pub struct Place<'a> {
    pub words: String,
    /// The id of the one that counts instead.
    pub better: Option<&'a str>,
    pub is_good: bool,
}

impl Results {
    pub fn all(visit: &Visit) -> Results {
        let (snapshot, list) = visit.server.select(|submissions| submissions.all().into());
        Results { snapshot, list }
    }

    /// The organizer gets all of them. A team gets its own, once the contest has started.
    pub fn of_reader(visit: &Visit) -> Result<Results, HttpError> {
        let Principal::Team(team) = visit.principal.clone()? else {
            return Ok(Results::all(visit));
        };
        let mut own = Results::of_team(visit, &team.id);
        if visit.check_started().is_err() {
            own.list.clear();
        }
        Ok(own)
    }

    /// All submissions of the team that made this one. To a team, another's does not seem to exist.
    pub fn around(visit: &Visit, id: &str) -> Result<Results, HttpError> {
        let principal = visit.principal.clone()?;
        visit.check_started()?;
        let unknown = || HttpError::not_found("submission");
        let owner =
            visit.server.state().submissions.get(id).ok_or_else(unknown)?.submission().team.clone();
        if let Principal::Team(team) = principal
            && team.id != owner
        {
            return Err(unknown());
        }
        Ok(Results::of_team(visit, &owner))
    }

    fn of_team(visit: &Visit, team: &TeamId) -> Results {
        let (snapshot, list) =
            visit.server.select(|submissions| submissions.of_team(team).cloned().collect());
        Results { snapshot, list }
    }

    pub fn tracked(&self) -> &[Tracked] {
        &self.list
    }

    /// One row for each submission, the oldest first.
    pub fn rows(&self) -> Vec<Row<'_>> {
        let contest = &self.snapshot.contest;
        let mut rivals: HashMap<_, Vec<(Counted, &str)>> = HashMap::new();
        for tracked in &self.list {
            let submission = tracked.submission();
            if let Some(counted) = counted(&self.snapshot, tracked)
                && !submission.is_void
            {
                let slot = (submission.team.key(), submission.problem);
                rivals.entry(slot).or_default().push((counted, &tracked.id));
            }
        }
        for rivals in rivals.values_mut() {
            rivals.sort_by_cached_key(|(counted, _)| counted.merit(contest));
        }
        let row = |tracked| {
            let submission = Tracked::submission(tracked);
            let rivals = rivals
                .get(&(submission.team.key(), submission.problem))
                .map_or(&[][..], Vec::as_slice);
            Row {
                tracked,
                problem: &contest.problems[submission.problem],
                score: counted(&self.snapshot, tracked).map(|counted| counted.score),
                best: rivals.first().copied(),
                runner_up: rivals.get(1).map(|&(counted, _)| counted),
                snapshot: &self.snapshot,
            }
        };
        self.list.iter().map(row).collect()
    }

    pub fn row(&self, id: &str) -> Result<Row<'_>, HttpError> {
        self.rows()
            .into_iter()
            .find(|row| row.tracked.id == id)
            .ok_or_else(|| HttpError::not_found("submission"))
    }

    /// The standings stay provisional while a submission that they show is being judged again.
    pub fn standings<'a>(
        &'a self,
        rank: impl FnOnce(&'a Snapshot, Vec<&'a crate::grading::Graded>) -> Standings<'a>,
    ) -> Standings<'a> {
        let mut standings =
            rank(&self.snapshot, self.list.iter().map(|tracked| &*tracked.graded).collect());
        let is_listed = |team: &TeamId| standings.rows.iter().any(|row| row.team.id == *team);
        let is_shown = |tracked: &&Tracked| {
            standings.frozen_at.is_none() || tracked.submission().arrived <= standings.frozen_at
        };
        let outdated =
            self.list.iter().filter(|tracked| tracked.is_being_judged_again()).filter(is_shown);
        let outdated = outdated.filter(|tracked| is_listed(&tracked.submission().team)).count();
        standings.unsettled += outdated;
        standings
    }
}

fn counted<'a>(snapshot: &'a Snapshot, tracked: &'a Tracked) -> Option<Counted<'a>> {
    let problem = &snapshot.contest.problems[tracked.submission().problem];
    Some(Counted {
        graded: &tracked.graded,
        score: Score::new(problem, tracked.graded.summary.as_ref()?),
    })
}

impl<'a> Row<'a> {
    pub fn counts(&self) -> bool {
        self.best.is_some_and(|(_, id)| id == self.tracked.id)
    }

    /// `None` while it has no verdict.
    pub fn standing(&self) -> Option<Place<'a>> {
        let plain = |words: &str| Place { words: words.into(), better: None, is_good: false };
        if self.tracked.submission().is_void {
            return Some(plain("void: the organizer has struck it out, so it never counts"));
        }
        let own = counted(self.snapshot, self.tracked).filter(|own| own.graded.is_settled())?;
        if !self.counts() {
            let (best, id) = self.best?;
            let words = match self.decider(own, best) {
                Some((ours, theirs)) => format!("{ours}, against {theirs} in the best"),
                None if best.score.points() == own.score.points() => {
                    "an earlier one is as good".into()
                }
                None => "another has more points".into(),
            };
            return Some(Place { words, better: Some(id), is_good: false });
        }
        if own.score.points() == Points::default() {
            return Some(plain("earns no points"));
        }
        let words = match self.runner_up.and_then(|other| self.decider(own, other)) {
            Some((ours, theirs)) => format!("counts: {ours}, against {theirs} in the next best"),
            None => "counts".into(),
        };
        Some(Place { words, better: None, is_good: true })
    }

    /// The figures, in words, that set two submissions on equal points apart.
    fn decider(&self, own: Counted, other: Counted) -> Option<(String, String)> {
        if !other.graded.is_settled() || other.score.points() != own.score.points() {
            return None;
        }
        let (ours, theirs) = own.decider(other, &self.snapshot.contest.tie_break)?;
        Some((words::figure(&ours), words::figure(&theirs)))
    }

    /// What this reader may see of it; `None` until it is judged.
    pub fn review(&self, visit: &Visit) -> Result<Option<Review<'a>>> {
        let Some(counted) = counted(self.snapshot, self.tracked) else { return Ok(None) };
        let store = &visit.server.store;
        let review = if visit.is_organizer() {
            Review::for_organizer(counted, store)?
        } else {
            let live = &self.snapshot.contest.live;
            let revealed = Revealed {
                games: live.is_revealed(visit.now),
                better_moves: live.shows_better_moves(visit.now),
            };
            Review::for_team(counted, store, revealed)?
        };
        Ok(Some(review))
    }
}
