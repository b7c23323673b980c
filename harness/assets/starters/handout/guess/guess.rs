use guessjudge_api::{Game, Reply};

/// Finds the secret, from `game.min()` to `game.max()`, and returns it.
fn solve(game: &mut Game) -> i64 {
    let guess = game.min();
    // Your turn: use the reply, and ask until you know the secret.
    match game.check(guess) {
        Reply::TooHigh => {}
        Reply::TooLow => {}
        Reply::Correct => {}
    }
    guess
}

guessjudge_api::export_solver!(solve);
