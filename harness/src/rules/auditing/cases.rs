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
    // A generator that stops early.
    (1, 10, 5, &[]), (1, 10, 5, &[2]), (1, 10, 5, &[2, 8]), (1, 10, 5, &[11]), (1, 10, 5, &[8, 9]), (1, 10, 5, &[3, 2]),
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

/// Shortest first.
pub fn all_cases() -> Vec<Case> {
    let case = |&(min, max, secret, guesses): &(_, _, _, &[i64])| Case {
        range: Range { min, max },
        secret,
        guesses: guesses.into(),
    };
    let mut cases: Vec<Case> = CHOSEN.iter().map(case).collect();
    // Every pair of guesses at a boundary, in ranges where 0 is outside, too low and too high.
    for (min, max, secret, inner) in [(1, 10, 5, [4, 6]), (-5, 5, 3, [0, -1]), (-5, 5, -3, [0, 1])]
    {
        let edges = [min - 1, min, inner[0], inner[1], secret, max, max + 1];
        for (first, second) in edges.iter().flat_map(|&first| edges.map(|second| (first, second))) {
            let ending = (first != secret && second != secret).then_some(secret);
            let guesses = [first, second].into_iter().chain(ending).collect();
            let new = Case { range: Range { min, max }, secret, guesses };
            cases.extend((!cases.contains(&new)).then_some(new));
        }
    }
    cases.sort_by_key(|case| (case.guesses.len(), case.group() != Group::Clean));
    cases
}

#[test]
fn every_group_has_cases_and_all_are_few() {
    let cases = all_cases();
    assert!(cases.len() <= 600);
    for group in Group::ALL {
        assert!(cases.iter().filter(|case| case.group() == group).count() >= 10, "{group:?}");
    }
}
