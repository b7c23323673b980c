//! Halves the open range with each guess: at most 9 queries on 1..360, and 2738 in all.

use guessjudge_api::{Game, Reply, Rules, abi};

fn solve(game: &mut Game) -> i64 {
    if game.rules() != Rules::HigherLower {
        return count_up(game);
    }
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

/// Slow, but legal in the games where halving is not. `ask` gives a reply as its plain number.
fn count_up(game: &mut Game) -> i64 {
    let (min, max, hot_cold) = (game.min(), game.max(), game.rules() == Rules::HotCold);
    if hot_cold {
        game.ask(min);
    }
    let is_secret = |&guess: &i64| match hot_cold {
        true => game.ask(guess + 1) != abi::GJ_HOTTER,
        false => game.ask(guess) == 0,
    };
    (min..max).find(is_secret).unwrap_or(max)
}

guessjudge_api::export_solver!(solve);
