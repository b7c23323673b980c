//! What the server keeps in memory. All of it is rebuilt from the store at a restart.

use std::collections::BTreeMap;

use super::throttle::Allowance;
use super::turns::Turns;
use crate::contest::{Team, TeamId};
use crate::grading::Graded;
use crate::submission::Submission;

#[derive(Default)]
pub struct Ledger {
    pub teams: BTreeMap<TeamId, Team>,
    pub tickets: Vec<Ticket>,
    pub accounts: BTreeMap<TeamId, Account>,
    pub closed: bool,
    turns: Turns,
    /// Tickets that are out of the queue until somebody can judge them.
    parked: Vec<usize>,
}

/// One submission.
#[derive(Clone)]
pub struct Ticket {
    /// Unique within its team.
    pub id: String,
    pub graded: Graded,
    running: bool,
}

#[derive(Default)]
pub struct Account {
    pub allowance: Allowance,
    tickets: Vec<usize>,
}

impl Ticket {
    pub fn status(&self) -> &'static str {
        match self.graded.summary {
            Some(_) => "done",
            None if self.running => "running",
            None => "queued",
        }
    }
}

impl Ledger {
    pub fn account(&mut self, team: &TeamId) -> &mut Account {
        self.accounts.entry(team.clone()).or_default()
    }

    pub fn add(&mut self, id: String, graded: Graded) {
        let (team, place) = (&graded.submission.team, self.tickets.len());
        self.account(team).tickets.push(place);
        if graded.summary.is_none() {
            self.turns.push(team, place);
        }
        self.tickets.push(Ticket { id, graded, running: false });
    }

    /// Oldest first.
    pub fn tickets_of(&self, team: &TeamId) -> impl DoubleEndedIterator<Item = &Ticket> {
        self.accounts
            .get(team)
            .into_iter()
            .flat_map(|account| &account.tickets)
            .map(|&place| &self.tickets[place])
    }

    pub fn take_next(&mut self, must_wait: &dyn Fn(&Submission) -> bool) -> Option<usize> {
        let submission = |place: usize| &self.tickets[place].graded.submission;
        for place in self.parked.extract_if(.., |&mut place| !must_wait(submission(place))) {
            self.turns.push(&submission(place).team, place);
        }
        loop {
            let place = self.turns.take()?;
            if !must_wait(submission(place)) {
                self.tickets[place].running = true;
                return Some(place);
            }
            self.turns.finish(&submission(place).team);
            self.parked.push(place);
        }
    }

    pub fn finish(&mut self, place: usize, graded: Graded) {
        self.turns.finish(&graded.submission.team);
        self.tickets[place].graded = graded;
    }
}
