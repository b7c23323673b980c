use std::collections::BTreeSet;

use rand_chacha::ChaCha20Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{Range, Secret};

pub const MAX_GAMES: u128 = 1_000_000;

/// Which games a problem plays.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Secrets {
    All,
    Listed(Vec<i64>),
    /// This many inner secrets, both ends, and the adversary.
    Sample(u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Coverage {
    All,
    Sampled,
    Listed,
}

impl Secrets {
    pub fn auto(range: Range) -> Secrets {
        if range.size() <= 5_000 { Secrets::All } else { Secrets::sample(1_000, range) }
    }

    pub fn sample(count: u64, range: Range) -> Secrets {
        if range.size() < u128::from(count) + 2 { Secrets::All } else { Secrets::Sample(count) }
    }

    pub fn coverage(&self) -> Coverage {
        match self {
            Secrets::All => Coverage::All,
            Secrets::Listed(_) => Coverage::Listed,
            Secrets::Sample(_) => Coverage::Sampled,
        }
    }

    pub fn games(&self, range: Range) -> u128 {
        match self {
            Secrets::All => range.size(),
            Secrets::Listed(listed) => listed.len() as u128,
            Secrets::Sample(count) => u128::from(*count) + 3,
        }
    }

    /// The games in playing order. The seed alone draws a sample, but the order depends on the
    /// `submission` too, so that one upload learns nothing about the next one's. The adversary goes
    /// first, so that the secret it settles on is known when the other games are compared with it.
    pub fn schedule(&self, range: Range, seed: &str, submission: &[u8]) -> Vec<Secret> {
        let seed = Sha256::digest(seed);
        let mut dice = Dice(ChaCha20Rng::from_seed(seed.into()));
        let mut numbers: Vec<i64> = match self {
            Secrets::All => (range.min..=range.max).collect(),
            Secrets::Listed(listed) => listed.clone(),
            Secrets::Sample(count) => {
                let offsets = dice.distinct(*count, range.max.abs_diff(range.min) - 1);
                let inner = offsets.into_iter().map(|n| range.min.wrapping_add_unsigned(n + 1));
                inner.chain([range.min, range.max]).collect()
            }
        };
        let order = Sha256::new_with_prefix(seed).chain_update(submission).finalize();
        let mut dice = Dice(ChaCha20Rng::from_seed(order.into()));
        for last in (1..numbers.len()).rev() {
            numbers.swap(last, dice.below(last as u64 + 1) as usize);
        }
        let adversary = matches!(self, Secrets::Sample(_)).then_some(Secret::Adversary);
        adversary.into_iter().chain(numbers.into_iter().map(Secret::Fixed)).collect()
    }
}

/// Our own sampling over the raw stream: a library's may change, and grades with it.
struct Dice(ChaCha20Rng);

impl Dice {
    fn below(&mut self, bound: u64) -> u64 {
        let fair = u64::MAX - u64::MAX % bound;
        loop {
            let roll = self.0.next_u64();
            if roll < fair {
                return roll % bound;
            }
        }
    }

    /// Floyd's algorithm: `count` different numbers below `bound`, in `count` rolls.
    fn distinct(&mut self, count: u64, bound: u64) -> BTreeSet<u64> {
        let mut chosen = BTreeSet::new();
        for top in bound - count..bound {
            if !chosen.insert(self.below(top + 1)) {
                chosen.insert(top);
            }
        }
        chosen
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn auto_samples_beyond_five_thousand_secrets() {
        assert_eq!(Secrets::auto(Range { min: 1, max: 5000 }), Secrets::All);
        assert_eq!(Secrets::auto(Range { min: 0, max: 5000 }), Secrets::Sample(1000));
        assert_eq!(Secrets::sample(8, Range { min: 1, max: 10 }), Secrets::Sample(8));
        assert_eq!(Secrets::sample(9, Range { min: 1, max: 10 }), Secrets::All);
    }

    /// Stored results rest on this: a seed must draw the same games in every version.
    #[test]
    fn a_seed_always_draws_the_same_games() {
        for submission in [b"one", b"two"] {
            let games =
                Secrets::Sample(3).schedule(Range { min: 1, max: 1000 }, "pinned", submission);
            let mut games: Vec<String> = games.iter().map(Secret::to_string).collect();
            games.sort();
            assert_eq!(games.join(" "), "1 1000 224 351 542 adversary");
        }
    }

    proptest! {
        #![proptest_config(crate::rules::seeded_cases())]

        #[test]
        fn a_sample_has_distinct_secrets_both_ends_and_the_adversary(
            (min, max) in prop_oneof![Just((i64::MIN, i64::MAX)), Just((-20, 21)), Just((0, 99))],
            count in 1..=40u64,
            seed: String,
        ) {
            let range = Range { min, max };
            let games = Secrets::Sample(count).schedule(range, &seed, b"");
            let numbers: BTreeSet<i64> = games
                .iter()
                .filter_map(|game| if let Secret::Fixed(n) = game { Some(*n) } else { None })
                .collect();
            prop_assert_eq!(games[0], Secret::Adversary);
            prop_assert_eq!(games.len() as u128, Secrets::Sample(count).games(range));
            prop_assert_eq!(numbers.len(), games.len() - 1);
            prop_assert_eq!((numbers.first(), numbers.last()), (Some(&min), Some(&max)));
        }
    }
}
