//! Every submission of a running server, and the queue of those that need judging.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::fair_queue::FairQueue;
use super::tracked::Tracked;
use crate::common::cancel::Cancel;
use crate::common::sync::lock;
use crate::contest::TeamId;
use crate::grading::Graded;
use crate::judge::Progress;
use crate::submission::Submission;

/// Seconds before each new try after a `judge-error`. They end, since the file may be its cause.
const RETRY_AFTER: [u64; 5] = [5, 30, 120, 600, 3600];

#[derive(Default)]
pub struct Submissions {
    /// Files, and then uploads as they came.
    list: Vec<Tracked>,
    places: HashMap<String, usize>,
    by_team: BTreeMap<TeamId, Vec<usize>>,
    /// Uploads that have had no verdict yet, whose teams are waiting.
    urgent: FairQueue<String>,
    others: FairQueue<String>,
    /// The ids of those being judged, in the order in which they were taken.
    running: Vec<String>,
    /// These stay out of the queue until their time has come and somebody can judge them.
    parked: Vec<(String, Instant)>,
}

/// Where a submission is on its way to a verdict.
#[derive(Clone, Copy, Hash)]
pub enum Stage {
    /// Its place in the queue, from 1.
    Queued(usize),
    Playing(Progress),
}

impl Submissions {
    pub fn all(&self) -> &[Tracked] {
        &self.list
    }

    pub fn get(&self, id: &str) -> Option<&Tracked> {
        self.places.get(id).map(|&place| &self.list[place])
    }

    pub fn of_team(&self, team: &TeamId) -> impl Iterator<Item = &Tracked> {
        self.by_team.get(team).into_iter().flatten().map(|&place| &self.list[place])
    }

    /// `None` if it needs no judging, or is set aside.
    pub fn stage(&self, id: &str) -> Option<Stage> {
        let tracked = self.get(id).filter(|tracked| tracked.needs_judging())?;
        let progress = |id: &str| self.get(id).and_then(|tracked| *lock(&tracked.progress));
        // With workers, one that has been taken still waits for one of them.
        let mut on_offer = self.running.iter().filter(|id| progress(id).is_none());
        if tracked.is_running {
            return match on_offer.position(|other| other == id) {
                Some(ahead) => Some(Stage::Queued(ahead + 1)),
                None => progress(id).map(Stage::Playing),
            };
        }
        let (team, id) = (&tracked.submission().team, &tracked.id);
        let ahead = match self.urgent.ahead_of(team, id) {
            Some(ahead) => ahead,
            None => self.urgent.len() + self.others.ahead_of(team, id)?,
        };
        Some(Stage::Queued(on_offer.count() + ahead + 1))
    }

    /// A team's earlier upload of the same file, unless that is void.
    pub fn twin_of(&self, upload: &Submission) -> Option<&Tracked> {
        self.of_team(&upload.team).find(|tracked| {
            let earlier = tracked.submission();
            (earlier.problem, &earlier.name) == (upload.problem, &upload.name)
                && earlier.source.on_disk() == upload.source.on_disk()
                && !earlier.is_void
        })
    }

    /// A reload may have found an upload in the store already, and then nothing changes.
    pub fn add(&mut self, tracked: Tracked) {
        if self.places.contains_key(&tracked.id) {
            return;
        }
        let id = tracked.id.clone();
        let place = self.list.len();
        // One that has failed is parked already, or has run out of tries.
        let has_failed = tracked.failures > 0;
        self.by_team.entry(tracked.submission().team.clone()).or_default().push(place);
        self.places.insert(id.clone(), place);
        self.list.push(tracked);
        if !has_failed {
            self.enqueue(&id);
        }
    }

    /// The queue stays, so nobody loses a turn.
    pub fn replace_all(&mut self, list: Vec<Tracked>) {
        let before = std::mem::take(&mut self.list);
        self.places.clear();
        self.by_team.clear();
        for tracked in list {
            self.add(tracked);
        }
        for running in before.iter().filter(|tracked| tracked.is_running) {
            if self.get(&running.id).is_none_or(|now| now.revision != running.revision) {
                running.cancel.set();
            }
        }
    }

    pub fn set_void(&mut self, id: &str, is_void: bool) {
        if let Some(&place) = self.places.get(id) {
            Arc::make_mut(&mut self.list[place].graded).submission.is_void = is_void;
            if is_void {
                self.list[place].cancel.set();
            }
            self.enqueue(id);
        }
    }

    pub fn judge_again(&mut self, id: &str) {
        if let Some(&place) = self.places.get(id) {
            let tracked = &mut self.list[place];
            tracked.is_outdated = tracked.graded.is_settled();
            tracked.failures = 0;
            tracked.revision += 1;
            tracked.cancel.set();
            self.enqueue(id);
        }
    }

    /// Urgent submissions come first. At most `slots` of the others are taken at once, since more
    /// would wait in the workers' queue, ahead of the next upload.
    pub fn take_next(
        &mut self,
        now: Instant,
        slots: usize,
        must_wait: &dyn Fn(&Submission) -> bool,
    ) -> Option<Tracked> {
        self.unpark(now, must_wait);
        loop {
            let (is_urgent, (team, id)) = match self.urgent.take() {
                Some(next) => (true, next),
                None if self.others.in_hand() < slots => (false, self.others.take()?),
                None => return None,
            };
            if let Some(&place) = self.places.get(&id) {
                let tracked = &mut self.list[place];
                tracked.is_queued = false;
                if tracked.needs_judging() && must_wait(tracked.submission()) {
                    self.parked.push((id, now));
                } else if tracked.needs_judging() {
                    tracked.is_running = true;
                    tracked.was_urgent = is_urgent;
                    tracked.cancel = Cancel::default();
                    tracked.progress = Arc::default();
                    self.running.push(id);
                    return Some(tracked.clone());
                }
            }
            self.queue(is_urgent).finish(&team);
        }
    }

    /// `taken` is what `take_next` gave. A result without a summary was set aside.
    pub fn finish(&mut self, taken: &Tracked, result: Graded, now: Instant) {
        self.running.retain(|id| *id != taken.id);
        self.queue(taken.was_urgent).finish(&taken.submission().team);
        let Some(&place) = self.places.get(&taken.id) else { return };
        let tracked = &mut self.list[place];
        let was_running = std::mem::take(&mut tracked.is_running);
        // If it was not marked as running, it has left the contest meanwhile and come back.
        if !was_running || tracked.revision != taken.revision {
            self.enqueue(&taken.id);
            return;
        }
        let Some(summary) = &result.summary else {
            self.parked.push((taken.id.clone(), now));
            return;
        };
        if result.is_settled() {
            tracked.trouble = None;
            tracked.is_outdated = false;
        } else {
            tracked.trouble = summary.message.clone();
            if let Some(&seconds) = RETRY_AFTER.get(tracked.failures) {
                self.parked.push((taken.id.clone(), now + Duration::from_secs(seconds)));
            }
            tracked.failures += 1;
        }
        if !tracked.is_outdated {
            tracked.graded = Graded { submission: tracked.submission().clone(), ..result }.into();
        }
    }

    fn unpark(&mut self, now: Instant, must_wait: &dyn Fn(&Submission) -> bool) {
        let mut due = Vec::new();
        for (id, until) in &self.parked {
            if *until <= now && !self.get(id).is_some_and(|tracked| must_wait(tracked.submission()))
            {
                due.push(id.clone());
            }
        }
        for id in due {
            self.enqueue(&id);
        }
    }

    fn enqueue(&mut self, id: &str) {
        self.parked.retain(|(parked, _)| parked != id);
        let Some(&place) = self.places.get(id) else { return };
        let tracked = &mut self.list[place];
        if tracked.needs_judging() && !tracked.is_queued && !tracked.is_running {
            tracked.is_queued = true;
            let (team, is_urgent) = (tracked.submission().team.clone(), tracked.is_urgent());
            self.queue(is_urgent).push(&team, id.into());
        }
    }

    fn queue(&mut self, is_urgent: bool) -> &mut FairQueue<String> {
        if is_urgent { &mut self.urgent } else { &mut self.others }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::common::error::Error;
    use crate::judge::Record;
    use crate::rules::Failure;

    fn graded(refusal: Option<Failure>) -> Graded {
        Graded {
            submission: Submission::example("a"),
            job: None,
            summary: refusal.map(|refusal| Record::from(refusal).summary),
        }
    }

    #[test]
    fn a_judge_error_is_tried_five_more_times_and_a_verdict_never() {
        let seconds_of_tries = |refusal: Failure| {
            let (mut submissions, start) = (Submissions::default(), Instant::now());
            submissions.add(Tracked::new("id".into(), graded(None)));
            let is_tried = |&second: &u64| {
                let now = start + Duration::from_secs(second);
                let taken = submissions.take_next(now, 1, &|_| false);
                taken
                    .map(|taken| submissions.finish(&taken, graded(Some(refusal.clone())), now))
                    .is_some()
            };
            (0..20_000).filter(is_tried).collect::<Vec<_>>()
        };
        assert_eq!(
            seconds_of_tries(Error::Judge("no compiler".into()).into()),
            [0, 5, 35, 155, 755, 4355]
        );
        assert_eq!(seconds_of_tries(Failure::load("empty")), [0]);
    }

    #[test]
    fn a_verdict_is_dropped_if_its_submission_left_the_contest_and_came_back() {
        let (mut submissions, now) = (Submissions::default(), Instant::now());
        submissions.add(Tracked::new("id".into(), graded(None)));
        let taken = submissions.take_next(now, 1, &|_| false).unwrap();
        submissions.replace_all(vec![Tracked::new("id".into(), graded(None))]);
        submissions.finish(&taken, graded(Some(Failure::load("old rules"))), now);
        assert!(submissions.take_next(now, 1, &|_| false).unwrap().graded.summary.is_none());
    }

    #[test]
    fn a_verdict_under_older_rules_is_dropped_and_the_one_before_stands_meanwhile() {
        let (mut submissions, now) = (Submissions::default(), Instant::now());
        let message = |submissions: &Submissions| {
            submissions.all()[0].graded.summary.as_ref()?.message.clone()
        };
        submissions.add(Tracked::new("id".into(), graded(Some(Failure::load("first")))));
        submissions.judge_again("id");
        let taken = submissions.take_next(now, 1, &|_| false).unwrap();
        submissions.replace_all(vec![submissions.all()[0].under_new_rules(graded(None), None)]);
        submissions.finish(&taken, graded(Some(Failure::load("dropped"))), now);
        assert_eq!(message(&submissions).as_deref(), Some("first"));
        let taken = submissions.take_next(now, 1, &|_| false).unwrap();
        submissions.finish(&taken, graded(Some(Failure::load("new"))), now);
        assert_eq!(
            (message(&submissions).as_deref(), submissions.all()[0].needs_judging()),
            (Some("new"), false)
        );
    }
}
