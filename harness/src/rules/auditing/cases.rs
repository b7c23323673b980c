//! The cases that every auditor meets.

use super::{Case, Group};
use crate::rules::Range;

/// The range, the secret and the guesses.
#[rustfmt::skip]
const CHOSEN: &[(i64, i64, i64, &[i64])] = &[
    // The exercise's four samples.
    (1, 100, 50, &[5, 15, 74, 71, 55, 49, 50]),
    (1, 10, 7, &[1, 2, 3, 4, 5, 6, 7]),
    (1, 30, 15, &[22, 2, 8, 9, 20, 18, 11, 15, 16, 14, 14]),
    (1, 10, 5, &[4, 3, 2, 1, 0, -1]),
    // Only the guess just before counts.
    (1, 10, 5, &[3, 8, 2, 5]), (1, 10, 5, &[8, 3, 9, 5]), (1, 10, 5, &[3, 8, 3, 8, 5]), (1, 10, 5, &[4, 6, 1, 10, 5]),
    (1, 5, 3, &[4, 6, 5]), (1, 5, 3, &[2, 0, 1]), (1, 5, 3, &[2, 4, 1, 3, 3]),
    // A generator that stops early.
    (1, 10, 5, &[2]), (1, 10, 5, &[2, 8]), (1, 10, 5, &[11]), (1, 10, 5, &[8, 9]), (1, 10, 5, &[3, 2]),
    // Odd ranges, and secrets at their ends.
    (7, 7, 7, &[7]), (7, 7, 7, &[6, 8, 7]), (1, 10, 1, &[2, 1]), (1, 10, 10, &[9, 10]), (0, 5, 0, &[3, 0]), (0, 5, 0, &[0, 0]),
    (-20, -10, -15, &[-10, -20, -15]), (-20, -10, -15, &[-10, -9, -15]), (-20, -10, -15, &[0, -15]),
    (1000, 9999, 5000, &[7000, 3000, 5000]), (1000, 9999, 5000, &[7000, 7000, 5000]), (1000, 9999, 5000, &[5000, 5000]),
    // Every guess after the correct one, and not just the next.
    (1, 10, 5, &[5, 4, 6]), (1, 10, 5, &[5, 6, 4]), (1, 10, 5, &[3, 5, 7, 6]), (1, 10, 5, &[5, 11, 4]), (1, 10, 5, &[5, 7, 8]),
    // One rule twice.
    (1, 10, 5, &[7, 8, 9, 5]), (1, 10, 5, &[3, 2, 1, 5]), (1, 10, 5, &[7, 7, 3, 6, 6, 5]), (1, 10, 5, &[2, 2, 7, 4, 4, 5]),
    // A strange guess is still the one just before.
    (1, 10, 8, &[4, 2, 3, 9, 10, 8]), (1, 10, 3, &[7, 9, 8, 2, 1, 3]), (1, 10, 5, &[8, 12, 9, 3, 3, 5]), (1, 10, 5, &[3, -1, 2, 7, 7, 5]),
    // Three strikes: in a row, apart, on the secret, and with guesses after them.
    (1, 10, 5, &[7, 7, 7, 7]), (1, 10, 5, &[6, 7, 8, 9, 5]), (1, 10, 5, &[0, 11, 12, 5]), (1, 10, 5, &[5, 5, 5, 5, 5]),
    (1, 100, 50, &[0, 60, 70, 40, 30, 50]), (1, 100, 50, &[60, 70, 10, 55, 55, 20, 52, 101, 50]), (1, 10, 5, &[0, 11, 5, 5]),
    (1, 10, 5, &[0, 11, 5, 4, 5, 6]), (1, 10, 5, &[8, 11, 12, 13, 14]), (1, 10, 5, &[2, 2, 8, 8, 5]), (1, 10, 5, &[0, 5, 0]),
    (-5, 5, 3, &[0, 0, 0, 0, 3]), (-5, 5, -3, &[0, 1, -4, -5, -6, -3]),
];

/// The range, the secret, and two guesses inside. Among them, 0 and a negative number are each
/// end, the secret, just past each end, too low and too high.
#[rustfmt::skip]
const BOUNDARIES: [(i64, i64, i64, [i64; 2]); 7] = [
    (1, 10, 5, [4, 6]), (-5, 5, 3, [0, -1]), (-5, 5, -3, [0, 1]), (-5, 5, 0, [-1, 1]),
    (-9, 0, -4, [-5, -3]), (0, 9, 4, [3, 5]), (-9, -1, -5, [-6, -4]),
];

/// Past the counts at which an auditor is likely to give up, and Python's usual depth of recursion.
const LONG: [i64; 3] = [20, 120, 1010];

/// Shortest first.
pub fn all_cases() -> Vec<Case> {
    let mut cases = Vec::new();
    let mut add = |min, max, secret, guesses: Vec<i64>| {
        let case = Case { range: Range { min, max }, secret, guesses };
        if !cases.contains(&case) {
            cases.push(case);
        }
    };
    for &(min, max, secret, guesses) in CHOSEN {
        add(min, max, secret, guesses.into());
    }
    for (min, max, secret, inner) in BOUNDARIES {
        let edges = [min - 1, min, inner[0], inner[1], secret, max, max + 1];
        for first in edges {
            for second in edges {
                let mut guesses = vec![first, second];
                if !guesses.contains(&secret) {
                    guesses.push(secret);
                }
                add(min, max, secret, guesses);
            }
        }
    }
    // Every three guesses on a small range.
    for code in 0..125 {
        add(1, 5, 3, vec![code / 25 + 1, code / 5 % 5 + 1, code % 5 + 1]);
    }
    for length in LONG {
        add(1, 2000, length, (1..=length).collect());
    }
    add(1, 2000, 2000, (1..=120).chain([120; 3]).collect());
    cases.sort_by_key(|case| (case.guesses.len(), case.group() != Group::Clean));
    cases
}

#[test]
fn every_group_has_cases_and_all_are_few() {
    let cases = all_cases();
    assert!(
        cases.len() <= 600
            && cases.iter().all(|case| case.guesses.len() <= super::MAX_CASE_GUESSES)
    );
    for group in Group::ALL {
        assert!(cases.iter().filter(|case| case.group() == group).count() >= 10, "{group:?}");
    }
}
