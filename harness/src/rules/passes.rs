//! A player that is not reproducible may be lucky once. So it plays all its games several times
//! over, and is held to its worst pass.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::tally::{strangeness, weight};
use super::{Counts, Game, SecretResult, Tier, Totals};

pub const PASSES: u32 = 10;

/// One pass, as a tier's share needs it: each way in which secrets were won, and how many were.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Wins(pub Vec<(SecretResult, u64)>);

impl Wins {
    pub fn of(games: &[SecretResult]) -> Wins {
        let mut wins = BTreeMap::new();
        for game in games.iter().filter(|game| game.won) {
            *wins.entry(SecretResult { secret: 0, ..*game }).or_default() += 1;
        }
        Wins(wins.into_iter().collect())
    }

    pub fn admitted_by(&self, tier: &Tier) -> u64 {
        self.0.iter().filter(|(win, _)| tier.admits(win)).map(|(_, secrets)| secrets).sum()
    }
}

impl Totals {
    pub fn stopped_at_a_limit(&self) -> bool {
        self.witness.as_ref().is_some_and(|game| game.verdict().stops_submission())
    }

    /// The worst of these passes and one more.
    pub fn with_pass(mut self, next: Totals) -> Totals {
        let passes = Some(self.counts.passes.unwrap_or(1) + 1);
        if next.stopped_at_a_limit() {
            return Totals { counts: Counts { passes, ..next.counts }, ..next };
        }
        if self.wins.is_empty() {
            self.wins.push(Wins::of(&self.games));
        }
        self.wins.push(Wins::of(&next.games));
        let is_worse = badness(&next.games) > badness(&self.games);
        Totals {
            counts: Counts { passes, ..largest_figures(self.counts, next.counts) },
            games: if is_worse { next.games } else { self.games },
            witness: greater(self.witness, next.witness, weight),
            strangest: greater(self.strangest, next.strangest, strangeness),
            public_loss: greater(self.public_loss, next.public_loss, weight),
            tree: None,
            wins: self.wins,
        }
    }
}

fn largest_figures(one: Counts, other: Counts) -> Counts {
    let (games, worst) = (one.games.max(other.games), one.worst.max(other.worst));
    let longest = one.worst_of_all().queries.max(other.worst_of_all().queries).into();
    Counts {
        games,
        lost: one.lost.max(other.lost),
        worst,
        total: one.total.max(other.total),
        strange: one.strange.max(other.strange),
        worst_strange: one.worst_strange.max(other.worst_strange),
        reproducible: false,
        secrets: (one.secrets() != games).then_some(one.secrets()),
        longest: (longest != worst).then_some(longest),
        ..one
    }
}

/// The secrets that were lost, and then the total.
fn badness(games: &[SecretResult]) -> (usize, u128) {
    let lost = games.iter().filter(|game| !game.won).count();
    (lost, games.iter().map(|game| u128::from(game.cost)).sum())
}

fn greater<K: Ord>(
    one: Option<Game>,
    other: Option<Game>,
    key: impl Fn(&Game) -> K,
) -> Option<Game> {
    if other.as_ref().map(&key) > one.as_ref().map(&key) { other } else { one }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::rules::{GamePlan, Points, Scenario, Secret, Tally, Verdict};

    /// A game of no queries is lost.
    fn pass(queries: &[usize]) -> Totals {
        let play = GamePlan::example();
        let round: Vec<Scenario> = (1..=4).map(|secret| Secret::Fixed(secret).into()).collect();
        let mut tally = Tally::new(&play, &round);
        for (&scenario, &queries) in round.iter().zip(queries) {
            let game = Game::won(play.range, scenario.number(), vec![9; queries]);
            let verdict = if queries == 0 { Verdict::GaveUp } else { Verdict::Ok };
            tally.add(scenario, game.with_verdict(verdict));
        }
        tally.finish()
    }

    proptest! {
        #![proptest_config(crate::rules::seeded_cases())]

        #[test]
        fn a_tier_is_earned_exactly_when_every_pass_earns_it(
            passes in prop::collection::vec(prop::collection::vec(prop_oneof![1 => Just(0), 30 => 1..5usize], 4), 2..4),
            max_queries in prop::option::of(2..5u64),
            mean in prop::option::of(2..5u8),
            share in prop::option::of(prop::sample::select(vec!["50", "75"])),
        ) {
            let tier = Tier {
                points: Points::default(),
                max_queries,
                max_strange: None,
                max_cost: None,
                max_mean: mean.map(|mean| mean.to_string().parse().unwrap()),
                share: share.map(|share| share.parse().unwrap()),
                cases: None,
            };
            let earns_alone = |queries: &Vec<usize>| {
                let alone = pass(queries);
                tier.is_earned_by(&alone.counts, Wins::of(&alone.games).admitted_by(&tier))
            };
            let all = passes.iter().map(|queries| pass(queries)).reduce(Totals::with_pass).unwrap();
            let admitted = all.wins.iter().map(|wins| wins.admitted_by(&tier)).min().unwrap();
            prop_assert_eq!(tier.is_earned_by(&all.counts, admitted), passes.iter().all(earns_alone));
        }
    }
}
