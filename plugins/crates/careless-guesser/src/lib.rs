//! Bisects, but says the secret a second time before it finishes: one strange guess a game.

use guessjudge_api::{Guesser, Reply, Setup};

struct Careless {
    low: i64,
    high: i64,
    found: bool,
}

impl Guesser for Careless {
    fn start(setup: Setup) -> Self {
        Careless { low: setup.min, high: setup.max, found: false }
    }

    fn next(&mut self, reply: Option<Reply>) -> Option<i64> {
        match reply {
            _ if self.found => return None,
            Some(Reply::Correct) => self.found = true,
            Some(Reply::TooLow) => self.low = self.low.midpoint(self.high) + 1,
            Some(Reply::TooHigh) => self.high = self.low.midpoint(self.high) - 1,
            None => {}
        }
        Some(self.low.midpoint(self.high))
    }
}

guessjudge_api::export_guesser!(Careless);
