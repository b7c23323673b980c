//! Strides up by the square root of the range, then steps back: under 60 queries on 1..360.

use guessjudge_api::{Game, Reply};

fn solve(game: &mut Game) -> i64 {
    let stride = game.max().abs_diff(game.min()).isqrt().max(1);
    let mut guess = game.min();
    loop {
        match game.check(guess) {
            Reply::TooLow => guess = guess.saturating_add_unsigned(stride).min(game.max()),
            Reply::TooHigh => guess -= 1,
            Reply::Correct => return guess,
        }
    }
}

guessjudge_api::export_solver!(solve);
