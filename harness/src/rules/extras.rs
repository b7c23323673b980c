//! The games that are played beside a sample. Mistakes gather at a few numbers, which a sample
//! nearly always misses.

use std::collections::BTreeSet;

use super::{Game, GamePlan, Range};

/// How many of a game's first guesses are played as secrets.
pub const FIRST_GUESSES: usize = 3;
const MAX_OWN_GUESSES: usize = 100;

pub struct Extras {
    range: Range,
    /// The sample's secrets, in rising order.
    sample: Vec<i64>,
    /// The usual suspects, and the secrets that the contest file includes.
    fixed: Vec<i64>,
    /// The earliest of the player's own guesses, each as its place in a game and its number.
    guessed: BTreeSet<(usize, i64)>,
}

/// The secrets that are played whatever the seed and the player, if the range has them.
pub fn usual_suspects(range: Range) -> [i64; 3] {
    [0, range.min.saturating_add(1), range.max.saturating_sub(1)]
}

impl Extras {
    pub fn new(play: &GamePlan, sample: Vec<i64>) -> Extras {
        let fixed = [&usual_suspects(play.range)[..], &play.include].concat();
        Extras { range: play.range, sample, fixed, guessed: BTreeSet::new() }
    }

    pub fn observe(&mut self, game: &Game) {
        for (place, &guess) in game.guesses.iter().enumerate().take(FIRST_GUESSES) {
            if self.is_unplayed(guess) {
                self.guessed.insert((place, guess));
            }
        }
        // One number may be here once for each place.
        while self.guessed.len() > FIRST_GUESSES * MAX_OWN_GUESSES {
            self.guessed.pop_last();
        }
    }

    /// The extra secrets. They do not depend on the order in which the games were observed.
    pub fn secrets(&self) -> BTreeSet<i64> {
        let mut secrets = BTreeSet::new();
        for &(_, guess) in &self.guessed {
            if secrets.len() < MAX_OWN_GUESSES {
                secrets.insert(guess);
            }
        }
        secrets.extend(self.fixed.iter().filter(|&&secret| self.is_unplayed(secret)));
        secrets
    }

    fn is_unplayed(&self, secret: i64) -> bool {
        self.range.contains(secret) && self.sample.binary_search(&secret).is_err()
    }
}

#[test]
fn a_hundred_own_guesses_at_most_are_played_and_the_earliest_go_first() {
    let range = Range { min: -9, max: 9999 };
    let play = GamePlan { range, include: vec![7777, 5], ..GamePlan::example() };
    let mut extras = Extras::new(&play, vec![-9, 5, 9999]);
    for third in (1000..2000).rev() {
        extras.observe(&Game::won(range, 5, vec![9000, -10, third, 10]));
    }
    let expected = [-8, 0, 7777, 9000, 9998].into_iter().chain(1000..1099);
    assert_eq!(extras.secrets(), expected.collect());
}
