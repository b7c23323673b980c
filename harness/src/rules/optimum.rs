use super::{Range, Role};

const BILLION: u128 = 1_000_000_000;

/// The fewest queries that any one decision tree needs over all secrets of a range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Optimum {
    pub worst: u64,
    pub total: u128,
    secrets: u128,
}

impl Optimum {
    pub fn of(role: Role, range: Range) -> Optimum {
        let secrets = range.size();
        // A complete binary tree: query number `depth` can find 2^(depth - 1) secrets.
        let depth = secrets.ilog2() + 1;
        let total = u128::from(depth) * (secrets + 1) + 1 - (1 << depth);
        match role {
            Role::Guesser => Optimum { worst: depth.into(), total, secrets },
            // A solver deduces each leaf, and at best every second number is a leaf.
            Role::Solver => {
                Optimum { worst: (depth - 1).into(), total: total - secrets.div_ceil(2), secrets }
            }
        }
    }

    /// For display only.
    pub fn mean(self) -> f64 {
        self.total as f64 / self.secrets as f64
    }

    /// How far `total / games` lies above the optimal mean, in whole billionths of a query.
    pub fn mean_excess(self, total: u64, games: u64) -> i64 {
        let (total, games) = (u128::from(total), u128::from(games));
        let optimal_total = self.total * BILLION / self.secrets * games
            + self.total * BILLION % self.secrets * games / self.secrets;
        ((total * BILLION) as i128 - optimal_total as i128).div_euclid(games as i128) as i64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn figures(role: Role, min: i64, max: i64) -> (u64, u128) {
        let optimum = Optimum::of(role, Range { min, max });
        (optimum.worst, optimum.total)
    }

    #[test]
    fn known_values_hold() {
        for (max, guesser, solver) in [
            (1, (1, 1), (0, 0)),
            (10, (4, 29), (3, 24)),
            (100, (7, 580), (6, 530)),
            (360, (9, 2738), (8, 2558)),
            (1000, (10, 8987), (9, 8487)),
        ] {
            assert_eq!(figures(Role::Guesser, 1, max), guesser);
            assert_eq!(figures(Role::Solver, 1, max), solver);
        }
        assert_eq!(figures(Role::Guesser, i64::MIN, i64::MAX).0, 65);
        assert_eq!(figures(Role::Solver, i64::MIN, i64::MAX).0, 64);
    }

    #[test]
    fn the_formula_agrees_with_a_search_of_all_trees() {
        for (role, last_number) in [(Role::Guesser, (1, 1)), (Role::Solver, (0, 0))] {
            let mut best: Vec<(u64, u128)> = vec![(0, 0), last_number];
            for size in 2..=400 {
                let splits = || (0..size).map(|below| (best[below], best[size - 1 - below]));
                let worst = 1 + splits().map(|(low, high)| low.0.max(high.0)).min().unwrap();
                let total =
                    size as u128 + splits().map(|(low, high)| low.1 + high.1).min().unwrap();
                assert_eq!(figures(role, 1, size as i64), (worst, total), "{role} on {size}");
                best.push((worst, total));
            }
        }
    }

    #[test]
    fn the_mean_excess_is_exact_in_billionths() {
        let optimum = Optimum::of(Role::Solver, Range { min: 1, max: 360 });
        assert_eq!(optimum.mean_excess(2558, 360), 0);
        assert_eq!(optimum.mean_excess(2738, 360), 500_000_000);
        assert_eq!(optimum.mean_excess(2559, 360), 2_777_777);
        let widest = Optimum::of(Role::Guesser, Range { min: i64::MIN, max: i64::MAX });
        assert_eq!(widest.mean_excess(64_000_000, 1_000_000), 1_000_000_000);
    }
}
