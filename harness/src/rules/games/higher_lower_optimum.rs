//! The best decision trees for higher or lower.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Cost, HigherLower};
use crate::rules::{Optimum, Range, Role};

const MAX_SECRETS_BY_REPLY: u128 = 100_000;
/// The cube of the secrets, times any limit on too-high replies.
const MAX_STEPS_BY_GUESS: u128 = 500_000_000;

pub fn of(game: &HigherLower, role: Role, range: Range) -> Optimum {
    let size = range.size();
    let limit = game.too_high_limit.filter(|&limit| u128::from(limit) < size);
    let steps = size.saturating_pow(3).saturating_mul(limit.unwrap_or(1).into());
    let (worst, total) = match game.cost {
        cost if cost == Cost::default() && limit.is_none() => plain(role, size),
        Cost::ByReply { too_high, too_low, correct } if size <= MAX_SECRETS_BY_REPLY => {
            by_reply(role, size as usize, limit, [too_high, too_low, correct])
        }
        Cost::Guess if steps <= MAX_STEPS_BY_GUESS => return by_guess(role, range, limit),
        _ => return Optimum::new(None, None, range),
    };
    Optimum::new(Some(worst), Some(total), range)
}

/// In the plain game, for the worst of `size` secrets.
pub fn fewest_queries(role: Role, size: u128) -> u32 {
    size.ilog2() + u32::from(role == Role::Guesser)
}

fn plain(role: Role, size: u128) -> (u64, u128) {
    // A complete binary tree: query number `depth` can find 2^(depth - 1) secrets.
    let depth = fewest_queries(Role::Guesser, size);
    let total = u128::from(depth) * (size + 1) + 1 - (1 << depth);
    // A solver deduces each leaf, and at best every second number is a leaf.
    let deduced = if role == Role::Solver { size.div_ceil(2) } else { 0 };
    (fewest_queries(role, size).into(), total - deduced)
}

/// Each node of the endless tree of replies can hold one secret, at the cost of the way there. So
/// the best tree asks at the cheapest nodes, and a solver deduces at the cheapest of their children.
fn by_reply(
    role: Role,
    size: usize,
    limit: Option<u64>,
    [too_high, too_low, correct]: [u64; 3],
) -> (u64, u128) {
    let (mut frontier, mut ways) = (BinaryHeap::from([Reverse((0, 0))]), Vec::new());
    while ways.len() < size
        && let Some(Reverse((way, highs))) = frontier.pop()
    {
        ways.push(way);
        frontier.push(Reverse((way + too_low, highs)));
        frontier.extend((Some(highs + 1) != limit).then_some(Reverse((way + too_high, highs + 1))));
    }
    let mut sums = vec![0];
    ways.iter().for_each(|way| sums.push(sums[sums.len() - 1] + way));
    // The dearest and the sum, of one step from each of the `count` cheapest nodes.
    let beyond = |count: usize, step: u64| {
        (
            count.checked_sub(1).map_or(0, |last| ways[last] + step),
            sums[count] + count as u64 * step,
        )
    };
    if role == Role::Guesser {
        let (worst, total) = beyond(size, correct);
        return (worst, total.into());
    }
    let (cheap, dear, children) = (too_high.min(too_low), too_high.max(too_low), size - 1);
    let cheap_children = (0..children)
        .fold(0, |taken, all| taken + usize::from(ways[taken] + cheap <= ways[all - taken] + dear));
    let asking_at = |nodes: usize| {
        let cheap_children = cheap_children.min(nodes);
        let (one, other) = (beyond(cheap_children, cheap), beyond(children - cheap_children, dear));
        (beyond(nodes, correct).0.max(one.0).max(other.0), one.1 + other.1 + nodes as u64 * correct)
    };
    let (worst, total) =
        (children.div_ceil(2)..=children).map(asking_at).fold((u64::MAX, u64::MAX), each_least);
    (worst, total.into())
}

/// Tries every first guess in every stretch, for one more too-high reply at a time.
fn by_guess(role: Role, range: Range, limit: Option<u64>) -> Optimum {
    const NEVER: (u64, u64) = (u64::MAX, u64::MAX);
    let size = range.size() as usize;
    let free = usize::from(role == Role::Solver);
    // By the stretch's start, then by its length.
    let no_guess: Vec<Vec<_>> =
        vec![
            (0..=size).map(|length| if length <= free { (0, 0) } else { NEVER }).collect();
            size + 1
        ];
    let mut best = no_guess;
    for _ in 0..limit.unwrap_or(1) {
        let after_too_high = limit.map(|_| best.clone());
        for (length, start) in (free + 1..=size)
            .flat_map(|length| (0..=size - length).map(move |start| (length, start)))
        {
            let below = &after_too_high.as_ref().unwrap_or(&best)[start];
            let first_guess = |skipped: usize| {
                let cost = range.min.unsigned_abs() + (start + skipped) as u64;
                let (low, high) = (below[skipped], best[start + skipped + 1][length - skipped - 1]);
                let total =
                    cost.saturating_mul(length as u64).saturating_add(low.1).saturating_add(high.1);
                (cost.saturating_add(low.0.max(high.0)), total)
            };
            best[start][length] = (0..length).map(first_guess).fold(NEVER, each_least);
        }
    }
    let exact = |figure: u64| (figure < u64::MAX).then_some(figure);
    let (worst, total) = best[0][size];
    Optimum::new(exact(worst), exact(total).map(Into::into), range)
}

fn each_least(one: (u64, u64), other: (u64, u64)) -> (u64, u64) {
    (one.0.min(other.0), one.1.min(other.1))
}

#[test]
fn the_plain_formula_agrees_with_the_tree_of_cheapest_nodes() {
    for role in [Role::Guesser, Role::Solver] {
        for size in 1..=400 {
            assert_eq!(
                plain(role, size as u128),
                by_reply(role, size, None, [1; 3]),
                "{role} on {size}"
            );
        }
    }
    assert_eq!([Role::Guesser, Role::Solver].map(|role| plain(role, 1 << 64).0), [65, 64]);
}
