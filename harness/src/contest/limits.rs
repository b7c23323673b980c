//! A `[limits]` table, of the contest or of one problem.

use std::time::Duration;

use serde::Deserialize;

use super::values::{self, Checked, Field, optional};
use crate::rules::Limits;

pub const LIMIT_KEYS: [&str; 5] = ["time", "total_time", "memory", "output", "queries"];
pub const A_YEAR: Duration = Duration::from_secs(365 * 24 * 3600);

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [limits] table")]
pub struct RawLimits {
    time: Option<Field>,
    total_time: Option<Field>,
    memory: Option<Field>,
    output: Option<Field>,
    queries: Option<Field>,
}

impl RawLimits {
    /// These limits, with `base` for those that are not given.
    pub fn over(&self, base: Limits) -> Checked<Limits> {
        let shortest = Duration::from_millis(10);
        let time = |field: &Field| values::duration(field, shortest..=Duration::from_secs(60));
        let total_time = |field: &Field| values::duration(field, shortest..=A_YEAR);
        Ok(Limits {
            time: optional(&self.time, time)?.unwrap_or(base.time),
            total_time: optional(&self.total_time, total_time)?.unwrap_or(base.total_time),
            memory: optional(&self.memory, |field| values::size(field, 16 << 20..=16 << 30))?
                .unwrap_or(base.memory),
            output: optional(&self.output, |field| values::size(field, 0..=64 << 20))?
                .unwrap_or(base.output),
            queries: optional(&self.queries, |field| values::count(field, 1..=10_000_000))?
                .unwrap_or(base.queries),
        })
    }
}
