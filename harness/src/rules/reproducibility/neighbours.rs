//! The exact check for truthful comparisons, in constant space for each game.
//!
//! Two games get the same replies until a guess tells their secrets apart, and so does every game
//! with a secret between them. It is therefore enough to compare neighbours: each pair must agree
//! up to and including the first guess that separates them, or else to the end.

use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroU64;

use crate::rules::{Game, Scenario, Secret};

pub struct Neighbours {
    /// Sorted.
    secrets: Vec<i64>,
    /// At `i`, a hash of the moves that secrets `i` and `i + 1` must share, from whichever of them
    /// was played first.
    shared_moves: Vec<Option<NonZeroU64>>,
    /// The secret that the adversary ended on, and a hash of its whole game.
    adversary: Option<(i64, u64)>,
}

impl Neighbours {
    pub fn new(round: &[Scenario]) -> Neighbours {
        let fixed = round.iter().filter(|scenario| scenario.secret() != Secret::Adversary);
        let mut secrets: Vec<i64> = fixed.map(|scenario| scenario.number()).collect();
        secrets.sort_unstable();
        Neighbours { shared_moves: vec![None; secrets.len()], secrets, adversary: None }
    }

    /// An adversary's game is held to the most if it comes before all others.
    pub fn agree_with(&mut self, game: &Game, hasher: &RandomState) -> bool {
        let place = self.secrets.binary_search(&game.secret).unwrap_or_else(|place| {
            self.secrets.insert(place, game.secret);
            self.shared_moves.insert(place, None);
            // Its two neighbours are a pair no longer.
            self.shared_moves[place.saturating_sub(1)] = None;
            place
        });
        let whole = || hasher.hash_one((&game.guesses, game.last_move()));
        if game.adversary {
            self.adversary = Some((game.secret, whole()));
        }
        if let Some((secret, moves)) = self.adversary
            && secret == game.secret
            && moves != whole()
        {
            return false;
        }
        // A secret is in a pair with the one below it, and in a pair with the one above it.
        let pairs = place.saturating_sub(1)..(place + 1).min(self.secrets.len() - 1);
        for pair in pairs {
            let between = self.secrets[pair]..=self.secrets[pair + 1];
            let moves = match game.guesses.iter().position(|guess| between.contains(guess)) {
                Some(last) => hasher.hash_one(&game.guesses[..=last]),
                None => whole(),
            };
            // With its lowest bit set, a hash leaves room for `None` in the same eight bytes.
            let moves = NonZeroU64::MIN | moves;
            if *self.shared_moves[pair].get_or_insert(moves) != moves {
                return false;
            }
        }
        true
    }
}
