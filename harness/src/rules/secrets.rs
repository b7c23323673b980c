use serde::{Deserialize, Serialize};

use super::Range;
use super::dice::Dice;

pub const MAX_GAMES: u128 = 1_000_000;

/// Which secrets a problem plays.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Secrets {
    All,
    Listed(Vec<i64>),
    /// This many inner secrets, both ends, and any adversary.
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

    /// How many secrets are played, not counting an adversary.
    pub fn count(&self, range: Range) -> u128 {
        match self {
            Secrets::All => range.size(),
            Secrets::Listed(listed) => listed.len() as u128,
            Secrets::Sample(count) => u128::from(*count) + 2,
        }
    }

    /// The secrets in rising order. A sample depends on the seed, and not on the submission.
    pub fn numbers(&self, range: Range, seed: &str) -> Vec<i64> {
        match self {
            Secrets::All => (range.min..=range.max).collect(),
            Secrets::Listed(listed) => listed.clone(),
            Secrets::Sample(count) => {
                let offsets = Dice::new(seed).distinct(*count, range.max.abs_diff(range.min) - 1);
                let inner = offsets.into_iter().map(|n| range.min.wrapping_add_unsigned(n + 1));
                [range.min].into_iter().chain(inner).chain([range.max]).collect()
            }
        }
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
        let numbers = Secrets::Sample(3).numbers(Range { min: 1, max: 1000 }, "pinned");
        assert_eq!(numbers, [1, 224, 351, 542, 1000]);
    }

    proptest! {
        #![proptest_config(crate::rules::seeded_cases())]

        #[test]
        fn a_sample_has_distinct_secrets_and_both_ends(
            (min, max) in prop_oneof![Just((i64::MIN, i64::MAX)), Just((-20, 21)), Just((0, 99))],
            count in 1..=40u64,
            seed: String,
        ) {
            let range = Range { min, max };
            let numbers = Secrets::Sample(count).numbers(range, &seed);
            prop_assert_eq!(numbers.len() as u128, Secrets::Sample(count).count(range));
            prop_assert!(numbers.is_sorted_by(|a, b| a < b));
            prop_assert_eq!((numbers.first(), numbers.last()), (Some(&min), Some(&max)));
        }
    }
}
