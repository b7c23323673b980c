use std::time::Duration;

use serde::{Deserialize, Serialize};

/// The queries of one submission, over all its games.
pub const MAX_SUBMISSION_QUERIES: u64 = 50_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    /// CPU in one game.
    pub time: Duration,
    /// CPU over all games.
    pub total_time: Duration,
    /// Peak resident bytes.
    pub memory: u64,
    /// Bytes printed in one game.
    pub output: u64,
    /// Guesses in one game.
    pub queries: u64,
}

impl Limits {
    /// How many times its CPU limit a player may take on the clock.
    pub const CLOCK_FACTOR: u32 = 3;
    /// What `queries` is where a package has no such limit.
    pub const NO_QUERY_LIMIT: u64 = u64::MAX;
    /// How long one game may keep its referee busy or asleep.
    pub const REFEREE_TIME: Duration = Duration::from_secs(10);

    /// As `REFEREE_TIME`, over all games.
    pub fn total_referee_time(&self) -> Duration {
        self.total_time * 10
    }
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            time: Duration::from_secs(1),
            total_time: Duration::from_secs(60),
            memory: 256 << 20,
            output: 1 << 20,
            queries: 10_000,
        }
    }
}
