//! The check for any game: a bounded map from the replies so far to the next move.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hasher, RandomState};

use crate::rules::Game;

/// This many positions fill a table of 17 MiB. Games come in a random order, so the positions that
/// get in are mostly the top of the decision tree.
const MAX_POSITIONS: usize = 900_000;

#[derive(Default)]
pub struct NextMoves(HashMap<u64, u64>);

impl NextMoves {
    pub fn agree_with(&mut self, game: &Game, hasher: &RandomState) -> bool {
        let mut position = hasher.build_hasher();
        let mut replies = game.replies();
        for &guess in &game.guesses {
            if !self.agrees(position.finish(), hasher.hash_one(guess)) {
                return false;
            }
            let Some(reply) = replies.next() else { return true };
            position.write_i32(reply);
        }
        self.agrees(position.finish(), hasher.hash_one(game.last_move()))
    }

    fn agrees(&mut self, position: u64, next: u64) -> bool {
        if self.0.len() < MAX_POSITIONS {
            return *self.0.entry(position).or_insert(next) == next;
        }
        self.0.get(&position).is_none_or(|&known| known == next)
    }
}
