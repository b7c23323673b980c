//! A guesser that counts up. It is slow, but no lie misleads it, and it is never too high.

use guessjudge_api::{Guesser, Reply, Setup};

struct CountUp(std::ops::RangeInclusive<i64>);

impl Guesser for CountUp {
    fn start(setup: Setup) -> Self {
        CountUp(setup.min..=setup.max)
    }

    fn next(&mut self, reply: Option<Reply>) -> Option<i64> {
        self.0.next().filter(|_| reply != Some(Reply::Correct))
    }
}

guessjudge_api::export_guesser!(CountUp);
