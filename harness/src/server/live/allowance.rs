//! Limits how often, and how much, a team uploads.

use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};

const BURST: i32 = 10;
const INTERVAL: SignedDuration = SignedDuration::from_secs(10);
pub const MAX_KEPT: u64 = 1 << 30;

/// What one team may still upload.
#[derive(Debug, Default)]
pub struct Allowance {
    /// When its burst will be whole again.
    restored: Timestamp,
    kept: u64,
    /// Each upload that is under way holds a clone.
    under_way: Arc<()>,
}

impl Allowance {
    /// Spends an upload, which is under way until the result is dropped. A team may have only a
    /// burst of them under way, so that slow ones cannot pile up.
    pub fn begin(&mut self, now: Timestamp) -> Result<Arc<()>, SignedDuration> {
        if Arc::strong_count(&self.under_way) > BURST as usize {
            return Err(INTERVAL);
        }
        self.spend(now)?;
        Ok(Arc::clone(&self.under_way))
    }

    /// Counts an upload, or says how long the team must wait.
    pub fn spend(&mut self, now: Timestamp) -> Result<(), SignedDuration> {
        let restored = self.restored.max(now) + INTERVAL;
        let wait = restored.duration_since(now) - INTERVAL * BURST;
        if wait.is_positive() {
            return Err(wait);
        }
        self.restored = restored;
        Ok(())
    }

    /// An upload that was refused for another reason costs nothing.
    pub fn refund(&mut self) {
        self.restored -= INTERVAL;
    }

    pub fn has_room_for(&self, size: u64) -> bool {
        self.kept + size <= MAX_KEPT
    }

    pub fn keep(&mut self, size: u64) {
        self.kept += size;
    }
}

#[test]
fn no_more_than_a_burst_is_ever_under_way() {
    let mut allowance = Allowance::default();
    let mut begin =
        |minute: i64| allowance.begin(Timestamp::from_second(60 * minute).unwrap()).ok();
    assert_eq!((1..=20).filter_map(&mut begin).collect::<Vec<_>>().len(), 10);
    assert!(begin(21).is_some());
}

#[test]
fn a_burst_of_ten_then_six_a_minute_and_a_gibibyte_in_all() {
    let mut allowance = Allowance::default();
    let mut accepted_at = |second| {
        (0..20).filter(|_| allowance.spend(Timestamp::from_second(second).unwrap()).is_ok()).count()
    };
    assert_eq!([1000, 1009, 1010, 1070, 9000].map(&mut accepted_at), [10, 0, 1, 6, 10]);
    allowance.keep(MAX_KEPT - 1);
    assert!(allowance.has_room_for(1) && !allowance.has_room_for(2));
}
