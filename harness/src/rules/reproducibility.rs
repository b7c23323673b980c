//! Whether the same replies always led to the same next move, in constant space for each game.
//!
//! Two games get the same replies until a guess tells their secrets apart, and so does every game
//! with a secret between them. It is therefore enough to compare neighbours: each pair must agree
//! up to and including the first guess that separates them.

use std::hash::{BuildHasher, RandomState};

use super::{Game, Secret};

pub struct Reproducibility {
    /// Sorted.
    secrets: Vec<i64>,
    /// At `i`: the moves that secrets `i` and `i + 1` must share, from whichever came first.
    shared_moves: Vec<Option<u64>>,
    adversary: Option<(i64, u64)>,
    /// Keyed at random, so that no player can aim for a collision.
    hasher: RandomState,
    holds: bool,
}

impl Reproducibility {
    pub fn new(schedule: &[Secret]) -> Reproducibility {
        let fixed = schedule.iter().filter_map(|secret| match secret {
            Secret::Fixed(number) => Some(*number),
            Secret::Adversary => None,
        });
        let mut secrets: Vec<i64> = fixed.collect();
        secrets.sort_unstable();
        Reproducibility {
            shared_moves: vec![None; secrets.len()],
            secrets,
            adversary: None,
            hasher: RandomState::new(),
            holds: true,
        }
    }

    pub fn holds(&self) -> bool {
        self.holds
    }

    pub fn refute(&mut self) {
        self.holds = false;
    }

    /// Takes a game that was won. An adversary game must come before all others.
    pub fn observe(&mut self, game: &Game) {
        let place = self.secrets.binary_search(&game.secret).unwrap_or_else(|place| {
            self.secrets.insert(place, game.secret);
            self.shared_moves.push(None);
            place
        });
        if game.adversary {
            self.adversary = Some((game.secret, self.hasher.hash_one(&game.guesses)));
        } else if let Some((secret, moves)) = self.adversary
            && secret == game.secret
        {
            self.holds &= moves == self.hasher.hash_one(&game.guesses);
        }
        for pair in place.saturating_sub(1)..(place + 1).min(self.secrets.len() - 1) {
            let between = self.secrets[pair]..=self.secrets[pair + 1];
            let Some(last) = game.guesses.iter().position(|guess| between.contains(guess)) else {
                // It won without telling the two apart, so a twin would lose the other game.
                self.holds = false;
                return;
            };
            let moves = self.hasher.hash_one(&game.guesses[..=last]);
            self.holds &= *self.shared_moves[pair].get_or_insert(moves) == moves;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use proptest::prelude::*;

    use super::*;
    use crate::rules::Range;

    const RANGE: Range = Range { min: 1, max: 12 };

    /// The definition, with no thought for memory.
    fn by_definition(games: &[Game]) -> bool {
        let mut next_moves = HashMap::new();
        games.iter().all(|game| {
            let replies: Vec<_> = game.replies().collect();
            let moves = game.guesses.iter().map(|&guess| Ok(guess)).chain([Err(game.secret)]);
            moves.enumerate().all(|(turn, next)| {
                *next_moves.entry(replies[..turn].to_vec()).or_insert(next) == next
            })
        })
    }

    fn bisection(secret: i64) -> Game {
        let (mut open, mut guesses) = (RANGE, Vec::new());
        while guesses.last() != Some(&secret) {
            let guess = open.min.midpoint(open.max);
            *if guess > secret { &mut open.max } else { &mut open.min } =
                guess + (secret - guess).signum();
            guesses.push(guess);
        }
        Game::won(RANGE, secret, guesses)
    }

    proptest! {
        #![proptest_config(proptest::test_runner::Config {
            cases: 4000,
            ..crate::rules::seeded_cases()
        })]

        #[test]
        fn comparing_neighbours_agrees_with_the_definition(
            secrets in prop::sample::subsequence((1..=12).collect::<Vec<i64>>(), 1..=12).prop_shuffle(),
            adversary in prop::option::of(1..=12i64),
            (victim, turn, stray) in (0..13usize, 0..5usize, prop::option::of(0..14i64)),
        ) {
            let adversary = adversary.map(|secret| Game { adversary: true, ..bisection(secret) });
            let mut games: Vec<Game> =
                adversary.into_iter().chain(secrets.iter().map(|&secret| bisection(secret))).collect();
            if let Some(game) = games.get_mut(victim).filter(|game| turn <= game.guesses.len()) {
                match stray {
                    Some(guess) => game.guesses.insert(turn, guess),
                    None => game.guesses.truncate(turn),
                }
            }
            let schedule: Vec<Secret> = games.iter().map(Game::secret_to_replay).collect();
            let mut check = Reproducibility::new(&schedule);
            games.iter().for_each(|game| check.observe(game));
            prop_assert_eq!(check.holds(), by_definition(&games));
        }
    }
}
