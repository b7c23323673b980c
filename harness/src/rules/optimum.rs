use super::Range;

const BILLION: u128 = 1_000_000_000;

/// The least that any one decision tree costs over all secrets of a range: exact, or not known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Optimum {
    pub worst: Option<u64>,
    pub total: Option<u128>,
    pub secrets: u128,
}

impl Optimum {
    pub fn new(worst: Option<u64>, total: Option<u128>, range: Range) -> Optimum {
        Optimum { worst, total, secrets: range.size() }
    }

    /// For display only.
    pub fn mean(self) -> Option<f64> {
        Some(self.total? as f64 / self.secrets as f64)
    }

    /// How far `worst` lies above the optimum. Where the optimum is not known, it is measured from
    /// zero.
    pub fn worst_excess(self, worst: u64) -> i128 {
        i128::from(worst) - i128::from(self.worst.unwrap_or(0))
    }

    /// How far `total / secrets` lies above the optimal mean, in whole billionths. Where the
    /// optimum is not known, it is measured from zero.
    pub fn mean_excess(self, total: u128, secrets: u64) -> i128 {
        let secrets = u128::from(secrets);
        let total = total * BILLION;
        let best_of_all = self.total.unwrap_or(0) * BILLION;
        // This is `best_of_all * secrets / self.secrets`, in two parts so that it cannot overflow.
        let whole = best_of_all / self.secrets * secrets;
        let remainder = best_of_all % self.secrets * secrets / self.secrets;
        (total as i128 - (whole + remainder) as i128).div_euclid(secrets as i128)
    }
}

#[test]
fn the_mean_excess_is_exact_in_billionths() {
    use super::{GameKind, Role};

    let optimum = GameKind::default().optimum(Role::Solver, Range { min: 1, max: 360 });
    assert_eq!(
        [2558, 2738, 2559].map(|total| optimum.mean_excess(total, 360)),
        [0, 500_000_000, 2_777_777]
    );
    assert_eq!(
        Optimum { total: None, ..optimum }.mean_excess(u64::MAX.into(), 1),
        i128::from(u64::MAX) * 1_000_000_000
    );
    let widest = GameKind::default().optimum(Role::Guesser, Range { min: i64::MIN, max: i64::MAX });
    assert_eq!(widest.mean_excess(64_000_000, 1_000_000), 1_000_000_000);
}
