//! Bisects, and finishes on the correct guess. It never makes a strange guess.

use guessjudge_api::{Guesser, Reply, Setup};

struct Bisection {
    low: i64,
    high: i64,
}

impl Guesser for Bisection {
    fn start(setup: Setup) -> Self {
        Bisection { low: setup.min, high: setup.max }
    }

    fn next(&mut self, reply: Option<Reply>) -> Option<i64> {
        let previous = self.low.midpoint(self.high);
        match reply {
            Some(Reply::TooLow) => self.low = previous + 1,
            Some(Reply::TooHigh) => self.high = previous - 1,
            Some(Reply::Correct) => return None,
            None => {}
        }
        Some(self.low.midpoint(self.high))
    }
}

guessjudge_api::export_guesser!(Bisection);
