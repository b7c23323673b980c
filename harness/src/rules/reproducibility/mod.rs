//! Whether the same replies always led to the same next move.

mod neighbours;
mod next_moves;

use std::hash::RandomState;

use self::neighbours::Neighbours;
use self::next_moves::NextMoves;
use super::{Game, GameKind, Scenario};

pub struct Reproducibility {
    /// `None` once a game has shown that the player is not reproducible.
    check: Option<Check>,
    /// Keyed at random, so that no player can aim for a collision.
    hasher: RandomState,
}

enum Check {
    Neighbours(Neighbours),
    NextMoves(NextMoves),
}

impl Reproducibility {
    pub fn new(game: &GameKind, first_round: &[Scenario]) -> Reproducibility {
        let check = if game.compares_truthfully() {
            Check::Neighbours(Neighbours::new(first_round))
        } else {
            Check::NextMoves(NextMoves::default())
        };
        Reproducibility { check: Some(check), hasher: RandomState::new() }
    }

    pub fn holds(&self) -> bool {
        self.check.is_some()
    }

    pub fn refute(&mut self) {
        self.check = None;
    }

    pub fn observe(&mut self, game: &Game) {
        let agrees = match &mut self.check {
            Some(Check::Neighbours(check)) => check.agree_with(game, &self.hasher),
            Some(Check::NextMoves(check)) => check.agree_with(game, &self.hasher),
            None => return,
        };
        if !agrees {
            self.refute();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use proptest::prelude::*;

    use super::*;
    use crate::rules::{HotCold, Range, Verdict};

    const RANGE: Range = Range { min: 1, max: 12 };

    /// The definition, with no thought for memory.
    fn by_definition(games: &[Game]) -> bool {
        let mut next_moves = HashMap::new();
        games.iter().all(|game| {
            let replies: Vec<_> = game.replies().collect();
            let moves = game.guesses.iter().map(|&guess| Ok(guess)).chain([Err(game.last_move())]);
            moves.enumerate().all(|(turn, next)| {
                *next_moves.entry(replies[..turn].to_vec()).or_insert(next) == next
            })
        })
    }

    fn bisection(secret: i64) -> Game {
        let mut open = RANGE;
        let mut guesses = Vec::new();
        while guesses.last() != Some(&secret) {
            let guess = open.min.midpoint(open.max);
            if guess > secret {
                open.max = guess - 1;
            } else {
                open.min = guess + 1;
            }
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
        fn both_checks_agree_with_the_definition(
            secrets in prop::sample::subsequence((1..=12).collect::<Vec<i64>>(), 1..=12).prop_shuffle(),
            adversary in prop::option::of(1..=12i64),
            (victim, turn, stray) in (0..13usize, 0..5usize, prop::option::of(0..14i64)),
            gives_up_after in 0..8usize,
        ) {
            let adversary = adversary.map(|secret| Game { adversary: true, ..bisection(secret) });
            let mut games: Vec<Game> =
                adversary.into_iter().chain(secrets.iter().map(|&secret| bisection(secret))).collect();
            for game in games.iter_mut().filter(|game| game.guesses.len() > gives_up_after) {
                game.guesses.truncate(gives_up_after);
                game.ending.verdict = Verdict::GaveUp;
            }
            if let Some(game) = games.get_mut(victim).filter(|game| turn <= game.guesses.len()) {
                match stray {
                    Some(guess) => game.guesses.insert(turn, guess),
                    None => game.guesses.truncate(turn),
                }
            }
            let round: Vec<Scenario> = games.iter().map(Game::scenario).collect();
            for kind in [GameKind::default(), GameKind::HotCold(HotCold {})] {
                let mut check = Reproducibility::new(&kind, &round);
                for game in &games {
                    check.observe(game);
                }
                prop_assert_eq!(check.holds(), by_definition(&games));
            }
        }
    }
}
