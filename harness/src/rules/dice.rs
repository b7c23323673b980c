use std::collections::BTreeSet;

use rand_chacha::ChaCha20Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use sha2::{Digest, Sha256};

/// Draws from the raw stream with our own code, since a library's sampling may change between
/// versions, and grades would change with it.
pub struct Dice(ChaCha20Rng);

impl Dice {
    pub fn new(seed: &str) -> Dice {
        Dice(ChaCha20Rng::from_seed(Sha256::digest(seed).into()))
    }

    /// Dice that roll differently for each submission.
    pub fn for_submission(seed: &str, bytes: &[u8]) -> Dice {
        let both = Sha256::new_with_prefix(Sha256::digest(seed)).chain_update(bytes);
        Dice(ChaCha20Rng::from_seed(both.finalize().into()))
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last as u64 + 1) as usize);
        }
    }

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
    pub fn distinct(&mut self, count: u64, bound: u64) -> BTreeSet<u64> {
        let mut chosen = BTreeSet::new();
        for top in bound - count..bound {
            if !chosen.insert(self.below(top + 1)) {
                chosen.insert(top);
            }
        }
        chosen
    }
}
