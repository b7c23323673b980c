use std::collections::{BTreeMap, VecDeque};

use crate::contest::TeamId;

/// A queue in which teams take turns, and none has two tickets in hand at once.
#[derive(Default)]
pub struct FairQueue {
    /// A team is here from its first waiting ticket until its last is finished.
    waiting: BTreeMap<TeamId, VecDeque<usize>>,
    /// Teams with a waiting ticket and none in hand.
    ready: VecDeque<TeamId>,
}

impl FairQueue {
    pub fn push(&mut self, team: &TeamId, ticket: usize) {
        if !self.waiting.contains_key(team) {
            self.ready.push_back(team.clone());
        }
        self.waiting.entry(team.clone()).or_default().push_back(ticket);
    }

    pub fn take(&mut self) -> Option<usize> {
        self.waiting.get_mut(&self.ready.pop_front()?)?.pop_front()
    }

    pub fn finish(&mut self, team: &TeamId) {
        if self.waiting.get(team).is_some_and(|tickets| !tickets.is_empty()) {
            self.ready.push_back(team.clone());
        } else {
            self.waiting.remove(team);
        }
    }
}

#[test]
fn a_team_with_many_tickets_does_not_hold_up_the_rest() {
    let [greedy, other, late] = ["greedy", "other", "late"].map(|id| TeamId::new(id).unwrap());
    let mut turns = FairQueue::default();
    [(&greedy, 0), (&greedy, 1), (&other, 2)]
        .into_iter()
        .for_each(|(team, ticket)| turns.push(team, ticket));
    assert_eq!([turns.take(), turns.take(), turns.take()], [Some(0), Some(2), None]);
    turns.push(&late, 3);
    turns.finish(&greedy);
    assert_eq!([turns.take(), turns.take(), turns.take()], [Some(3), Some(1), None]);
}
