//! Halves the open range with each guess: at most 9 queries on 1..360, and 2738 in all.

use guessjudge_api::{Game, Reply};

fn solve(game: &mut Game) -> i64 {
    let (mut low, mut high) = (game.min(), game.max());
    loop {
        let guess = low.midpoint(high);
        match game.check(guess) {
            Reply::TooLow => low = guess + 1,
            Reply::TooHigh => high = guess - 1,
            Reply::Correct => return guess,
        }
    }
}

guessjudge_api::export_solver!(solve);
