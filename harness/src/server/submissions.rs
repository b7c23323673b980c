//! What the server keeps in memory. All of it is rebuilt from the store at a restart.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use super::fair_queue::FairQueue;
use super::throttle::Allowance;
use crate::contest::{Team, TeamId};
use crate::grading::Graded;
use crate::submission::Submission;

/// Seconds before each new try after a `judge-error`. They end, since the file may be its cause.
const RETRY_AFTER: [u64; 5] = [5, 30, 120, 600, 3600];

#[derive(Default)]
pub struct Submissions {
    pub teams: BTreeMap<TeamId, Team>,
    pub tickets: Vec<Tracked>,
    pub accounts: BTreeMap<TeamId, Account>,
    pub closed: bool,
    turns: FairQueue,
    /// Tickets that are out of the queue until that time, and until somebody can judge them.
    parked: Vec<(usize, Instant)>,
}

/// One submission.
#[derive(Clone)]
pub struct Tracked {
    /// Unique within its team.
    pub id: String,
    pub graded: Graded,
    running: bool,
    failures: usize,
}

#[derive(Default)]
pub struct Account {
    pub allowance: Allowance,
    tickets: Vec<usize>,
}

impl Tracked {
    pub fn status(&self) -> &'static str {
        match self.graded.summary {
            Some(_) => "done",
            None if self.running => "running",
            None => "queued",
        }
    }
}

impl Submissions {
    pub fn account(&mut self, team: &TeamId) -> &mut Account {
        self.accounts.entry(team.clone()).or_default()
    }

    pub fn add(&mut self, id: String, graded: Graded) {
        let (team, place) = (&graded.submission.team, self.tickets.len());
        self.account(team).tickets.push(place);
        if !graded.is_settled() {
            self.turns.push(team, place);
        }
        self.tickets.push(Tracked { id, graded, running: false, failures: 0 });
    }

    /// Oldest first.
    pub fn tickets_of(&self, team: &TeamId) -> impl DoubleEndedIterator<Item = &Tracked> {
        self.accounts
            .get(team)
            .into_iter()
            .flat_map(|account| &account.tickets)
            .map(|&place| &self.tickets[place])
    }

    pub fn take_next(
        &mut self,
        now: Instant,
        must_wait: &dyn Fn(&Submission) -> bool,
    ) -> Option<usize> {
        let submission = |place: usize| &self.tickets[place].graded.submission;
        let is_due = |&mut (place, until): &mut _| until <= now && !must_wait(submission(place));
        for (place, _) in self.parked.extract_if(.., is_due) {
            self.turns.push(&submission(place).team, place);
        }
        loop {
            let place = self.turns.take()?;
            if !must_wait(submission(place)) {
                self.tickets[place].running = true;
                return Some(place);
            }
            self.turns.finish(&submission(place).team);
            self.parked.push((place, now));
        }
    }

    pub fn finish(&mut self, place: usize, graded: Graded, now: Instant) {
        self.turns.finish(&graded.submission.team);
        let ticket = &mut self.tickets[place];
        (ticket.graded, ticket.running) = (graded, false);
        if ticket.graded.summary.is_none() {
            self.parked.push((place, now));
        } else if !ticket.graded.is_settled()
            && let Some(&seconds) = RETRY_AFTER.get(ticket.failures)
        {
            ticket.failures += 1;
            self.parked.push((place, now + Duration::from_secs(seconds)));
        }
    }
}

#[test]
fn a_judge_error_is_tried_five_more_times_and_a_verdict_never() {
    use crate::judge::Record;
    use crate::submission::{Refusal, Source};

    let seconds_of_tries = |refusal: Refusal| {
        let submission = Submission {
            team: TeamId::new("a").unwrap(),
            problem: 0,
            name: "a.c".into(),
            source: Source::Refused(refusal.clone()),
            function: None,
            expect: Default::default(),
            late: false,
            arrived: None,
        };
        let waiting = Graded { submission, job: None, summary: None };
        let judged = Graded { summary: Some(Record::from(refusal).summary), ..waiting.clone() };
        let (mut ledger, start) = (Submissions::default(), Instant::now());
        ledger.add("id".into(), waiting);
        let is_tried = |&second: &u64| {
            let now = start + Duration::from_secs(second);
            let place = ledger.take_next(now, &|_| false);
            place.map(|place| ledger.finish(place, judged.clone(), now)).is_some()
        };
        (0..20_000).filter(is_tried).collect::<Vec<_>>()
    };
    let ours = crate::error::Error::Judge("no compiler".into());
    assert_eq!(seconds_of_tries(ours.into()), [0, 5, 35, 155, 755, 4355]);
    assert_eq!(seconds_of_tries(Refusal::load("empty")), [0]);
}
