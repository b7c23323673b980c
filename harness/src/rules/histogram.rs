use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::SecretResult;

const MAX_BINS: u64 = 16;

/// How many secrets cost how much.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Histogram {
    pub fewest: u64,
    pub most: u64,
    /// The secrets in each bin, from the cheapest.
    pub games: Vec<u32>,
}

impl Histogram {
    pub fn of(games: &[SecretResult]) -> Histogram {
        let costs = || games.iter().map(|game| game.cost);
        let Some((fewest, most)) = costs().min().zip(costs().max()) else {
            return Histogram::default();
        };
        let mut histogram = Histogram { fewest, most, games: Vec::new() };
        let width = histogram.width();
        histogram.games = vec![0; ((most - fewest) / width + 1) as usize];
        costs().for_each(|cost| histogram.games[((cost - fewest) / width) as usize] += 1);
        histogram
    }

    pub fn span(&self) -> RangeInclusive<u64> {
        self.fewest..=self.most
    }

    /// Each bin's costs and secrets.
    pub fn bins(&self) -> impl Iterator<Item = (RangeInclusive<u64>, u32)> + '_ {
        self.games.iter().zip(0..).map(|(&games, place)| {
            let start = self.fewest + place * self.width();
            (start..=self.most.min(start.saturating_add(self.width() - 1)), games)
        })
    }

    pub fn tallest(&self) -> u32 {
        self.games.iter().copied().max().unwrap_or(0).max(1)
    }

    fn width(&self) -> u64 {
        (self.most - self.fewest) / MAX_BINS + 1
    }
}

#[test]
fn every_game_falls_in_one_of_a_few_bins() {
    let games: Vec<SecretResult> = (1..=100)
        .map(|cost| SecretResult { secret: 0, queries: 1, cost, strange: 0, won: true })
        .collect();
    let bins: Vec<_> = Histogram::of(&games).bins().collect();
    assert_eq!((bins.len(), &bins[0], &bins[14]), (15, &(1..=7, 7), &(99..=100, 2)));
}
