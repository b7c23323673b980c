//! Reads each reply backwards, so it walks away from the secret and strikes out.

use guessjudge_api::{Guesser, Reply, Setup};

struct Backwards(i64);

impl Guesser for Backwards {
    fn start(setup: Setup) -> Self {
        Backwards(setup.min.midpoint(setup.max))
    }

    fn next(&mut self, reply: Option<Reply>) -> Option<i64> {
        match reply {
            Some(Reply::TooLow) => self.0 -= 1,
            Some(Reply::TooHigh) => self.0 += 1,
            Some(Reply::Correct) => return None,
            None => {}
        }
        Some(self.0)
    }
}

guessjudge_api::export_guesser!(Backwards);
