//! Tries each number in turn: up to 360 queries on 1..360.

use guessjudge_api::{Game, Reply};

fn solve(game: &mut Game) -> Option<i64> {
    (game.min()..=game.max()).find(|&guess| game.check(guess) == Reply::Correct)
}

guessjudge_api::export_solver!(solve);
