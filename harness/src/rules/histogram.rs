use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::GameCount;

const MAX_BINS: u32 = 16;

/// How many games took how many queries.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Histogram {
    fewest: u32,
    most: u32,
    games: Vec<u32>,
}

impl Histogram {
    pub fn of(games: &[GameCount]) -> Histogram {
        let queries = || games.iter().map(|game| game.queries);
        let Some((fewest, most)) = queries().min().zip(queries().max()) else {
            return Histogram::default();
        };
        let mut histogram = Histogram { fewest, most, games: Vec::new() };
        let width = histogram.width();
        histogram.games = vec![0; ((most - fewest) / width + 1) as usize];
        queries().for_each(|count| histogram.games[((count - fewest) / width) as usize] += 1);
        histogram
    }

    pub fn span(&self) -> RangeInclusive<u32> {
        self.fewest..=self.most
    }

    /// Each bin's queries and games.
    pub fn bins(&self) -> impl Iterator<Item = (RangeInclusive<u32>, u32)> + '_ {
        let starts = (self.fewest..).step_by(self.width() as usize);
        starts
            .zip(&self.games)
            .map(|(start, &games)| (start..=self.most.min(start + self.width() - 1), games))
    }

    pub fn tallest(&self) -> u32 {
        self.games.iter().copied().max().unwrap_or(0).max(1)
    }

    fn width(&self) -> u32 {
        (self.most - self.fewest + 1).div_ceil(MAX_BINS)
    }
}

#[test]
fn every_game_falls_in_one_of_a_few_bins() {
    let games: Vec<GameCount> =
        (1..=100).map(|queries| GameCount { secret: 0, queries, won: true }).collect();
    let bins: Vec<_> = Histogram::of(&games).bins().collect();
    assert_eq!((bins.len(), &bins[0], &bins[14]), (15, &(1..=7, 7), &(99..=100, 2)));
}
