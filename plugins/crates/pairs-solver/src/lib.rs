//! Asks about every second number and deduces the rest: at most 180 queries on 1..360.

use guessjudge_api::{Game, Reply};

fn solve(game: &mut Game) -> i64 {
    let mut low = game.min();
    while low < game.max() {
        match game.check(low + 1) {
            Reply::TooLow => low += 2,
            Reply::TooHigh => return low,
            Reply::Correct => return low + 1,
        }
    }
    low
}

guessjudge_api::export_solver!(solve);
