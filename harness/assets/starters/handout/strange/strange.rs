use guessjudge_api::{Guesser, Reply, Setup};

struct Player {
    first: i64,
}

impl Guesser for Player {
    /// The secret is from `setup.min` to `setup.max`.
    fn start(setup: Setup) -> Self {
        Player { first: setup.min }
    }

    /// Returns the next guess, or `None` to stop. There is no reply before the first guess.
    fn next(&mut self, reply: Option<Reply>) -> Option<i64> {
        match reply {
            None => Some(self.first),
            Some(Reply::Correct) => None,
            // Your turn: go on guessing.
            Some(Reply::TooHigh) => None,
            Some(Reply::TooLow) => None,
        }
    }
}

guessjudge_api::export_guesser!(Player);
