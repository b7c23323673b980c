//! Counts up from the bottom. That is slow, but no guess is strange.

use guessjudge_api::{Guesser, Reply, Setup};

struct CountUp(i64);

impl Guesser for CountUp {
    fn start(setup: Setup) -> Self {
        CountUp(setup.min)
    }

    fn next(&mut self, reply: Option<Reply>) -> Option<i64> {
        match reply {
            Some(Reply::Correct) => return None,
            Some(_) => self.0 += 1,
            None => {}
        }
        Some(self.0)
    }
}

guessjudge_api::export_guesser!(CountUp);
