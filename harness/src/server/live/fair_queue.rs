use std::collections::{BTreeMap, VecDeque};

use crate::contest::TeamId;

/// A queue in which teams take turns, and none has two items in hand at once.
#[derive(Default)]
pub struct FairQueue<T> {
    /// A team is here from its first waiting item until its last is finished.
    waiting: BTreeMap<TeamId, VecDeque<T>>,
    /// Teams with a waiting item and none in hand.
    ready: VecDeque<TeamId>,
}

impl<T> FairQueue<T> {
    pub fn push(&mut self, team: &TeamId, item: T) {
        if !self.waiting.contains_key(team) {
            self.ready.push_back(team.clone());
        }
        self.waiting.entry(team.clone()).or_default().push_back(item);
    }

    pub fn take(&mut self) -> Option<(TeamId, T)> {
        let team = self.ready.pop_front()?;
        self.waiting.get_mut(&team)?.pop_front().map(|item| (team, item))
    }

    pub fn len(&self) -> usize {
        self.waiting.values().map(VecDeque::len).sum()
    }

    /// How many items get their turn before this one, if no more are pushed.
    pub fn ahead_of(&self, team: &TeamId, item: &T) -> Option<usize>
    where
        T: PartialEq,
    {
        let own = self.waiting.get(team)?.iter().position(|other| other == item)?;
        let earlier = self.ready.iter().take_while(|other| *other != team);
        let in_its_round = earlier.filter(|other| self.waiting[*other].len() > own).count();
        Some(self.waiting.values().map(|items| items.len().min(own)).sum::<usize>() + in_its_round)
    }

    pub fn in_hand(&self) -> usize {
        self.waiting.len() - self.ready.len()
    }

    pub fn finish(&mut self, team: &TeamId) {
        if self.waiting.get(team).is_some_and(|items| !items.is_empty()) {
            self.ready.push_back(team.clone());
        } else {
            self.waiting.remove(team);
        }
    }
}

#[test]
fn a_team_with_many_items_does_not_hold_up_the_rest() {
    let [greedy, other, late] = ["greedy", "other", "late"].map(|id| TeamId::new(id).unwrap());
    let mut queue = FairQueue::default();
    for (team, item) in [(&greedy, 0), (&greedy, 1), (&other, 2)] {
        queue.push(team, item);
    }
    let ahead =
        [(&greedy, 0), (&other, 2), (&greedy, 1)].map(|(team, item)| queue.ahead_of(team, &item));
    assert_eq!(ahead, [Some(0), Some(1), Some(2)]);
    assert_eq!([(); 3].map(|()| queue.take().map(|(_, item)| item)), [Some(0), Some(2), None]);
    queue.push(&late, 3);
    queue.finish(&greedy);
    assert_eq!([(); 3].map(|()| queue.take().map(|(_, item)| item)), [Some(3), Some(1), None]);
}
