use std::collections::HashMap;

use guessjudge_api::{Game, Reply};
use rayon::prelude::*;

fn solve(game: &mut Game) -> i64 {
    let mut replies = HashMap::new();
    let mut open: Vec<i64> = (game.min()..=game.max()).collect();
    while open.len() > 1 {
        let guess = open[rand::random_range(0..open.len())];
        replies.insert(guess, game.check(guess));
        let fits = |secret: &i64| match replies[&guess] {
            Reply::TooLow => *secret > guess,
            Reply::Correct => *secret == guess,
            Reply::TooHigh => *secret < guess,
        };
        open = open.into_par_iter().filter(fits).collect();
    }
    open[0]
}

guessjudge_api::export_solver!(solve);
