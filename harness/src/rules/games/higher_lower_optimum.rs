//! The best decision trees for higher or lower.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::higher_lower_best_play::{ByGuess, ByReply, Halving};
use super::{Cost, HigherLower};
use crate::rules::{Optimum, Range, Role, Solution};

const MAX_SECRETS_BY_REPLY: u128 = 100_000;
/// `by_guess` takes as many steps as the cube of the secrets, times any limit on too-high replies.
const MAX_STEPS_BY_GUESS: u128 = 500_000_000;

pub fn solve(game: &HigherLower, role: Role, range: Range) -> Solution {
    let size = range.size();
    // Best play never meets a limit of `size` or more, but a player that wastes guesses may.
    let limit = game.too_high_limit.filter(|&limit| u128::from(limit) < size);
    let exact = |(worst, total)| Optimum::new(Some(worst), Some(total), range);
    let is_quick =
        |tables: u128| size.saturating_pow(3).saturating_mul(tables) <= MAX_STEPS_BY_GUESS;
    match game.cost {
        _ if *game == HigherLower::default() => {
            Solution::new(exact(plain(role, size)), Halving(role))
        }
        Cost::ByReply { too_high, too_low, correct } if size <= MAX_SECRETS_BY_REPLY => {
            let optimum = exact(by_reply(role, size as usize, limit, [too_high, too_low, correct]));
            Solution::new(optimum, ByReply { game: game.clone(), role, too_high, too_low, correct })
        }
        cost if cost == Cost::default() && limit.is_none() => exact(plain(role, size)).into(),
        Cost::Guess if is_quick(game.too_high_limit.map_or(1, |limit| size.min(limit.into()))) => {
            let (optimum, tables) = by_guess(role, range, game.too_high_limit);
            Solution::new(optimum, ByGuess { game: game.clone(), range, tables })
        }
        Cost::Guess if limit.is_none() && is_quick(1) => by_guess(role, range, None).0.into(),
        _ => Solution::unknown(range),
    }
}

/// The fewest queries that the worst of `size` secrets needs in the plain game.
pub fn fewest_queries(role: Role, size: u128) -> u32 {
    size.ilog2() + u32::from(role == Role::Guesser)
}

/// Like `by_reply`, this returns the cost of the worst secret and the total for all.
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
    let ways = cheapest_ways(size, limit, too_high, too_low);
    let mut sums = vec![0];
    for way in &ways {
        sums.push(sums[sums.len() - 1] + way);
    }
    // The worst and the total cost of going one `step` beyond each of the `count` cheapest nodes.
    let beyond = |count: usize, step: u64| {
        let worst = if count == 0 { 0 } else { ways[count - 1] + step };
        (worst, sums[count] + count as u64 * step)
    };
    if role == Role::Guesser {
        let (worst, total) = beyond(size, correct);
        return (worst, total.into());
    }
    // Every secret but the root's lies at a child, which the cheaper or the dearer reply leads to.
    let cheap = too_high.min(too_low);
    let dear = too_high.max(too_low);
    let children = size - 1;
    let mut cheap_children = 0;
    for taken in 0..children {
        let dear_children = taken - cheap_children;
        if ways[cheap_children] + cheap <= ways[dear_children] + dear {
            cheap_children += 1;
        }
    }
    let mut best = (u64::MAX, u64::MAX);
    for asking_nodes in children.div_ceil(2)..=children {
        let cheap_children = cheap_children.min(asking_nodes);
        let (cheap_worst, cheap_total) = beyond(cheap_children, cheap);
        let (dear_worst, dear_total) = beyond(children - cheap_children, dear);
        let (asked_worst, _) = beyond(asking_nodes, correct);
        let worst = asked_worst.max(cheap_worst).max(dear_worst);
        let total = cheap_total + dear_total + asking_nodes as u64 * correct;
        best = each_least(best, (worst, total));
    }
    let (worst, total) = best;
    (worst, total.into())
}

/// The cost of the way to each of the `count` cheapest nodes at which a query is allowed, in
/// rising order.
fn cheapest_ways(count: usize, limit: Option<u64>, too_high: u64, too_low: u64) -> Vec<u64> {
    let mut frontier = BinaryHeap::from([Reverse((0, 0))]);
    let mut ways = Vec::new();
    while ways.len() < count
        && let Some(Reverse((way, too_high_replies))) = frontier.pop()
    {
        ways.push(way);
        frontier.push(Reverse((way + too_low, too_high_replies)));
        if limit != Some(too_high_replies + 1) {
            frontier.push(Reverse((way + too_high, too_high_replies + 1)));
        }
    }
    ways
}

/// Tries every first guess in every stretch, for one more too-high reply at a time. It
/// returns the tables of `ByGuess` too.
fn by_guess(role: Role, range: Range, limit: Option<u64>) -> (Optimum, Vec<Vec<Vec<u64>>>) {
    const NEVER: (u64, u64) = (u64::MAX, u64::MAX);
    let size = range.size() as usize;
    // A stretch of this many secrets costs nothing, since a solver deduces the last one.
    let free = usize::from(role == Role::Solver);
    let without_a_guess = |start: usize| -> Vec<_> {
        (0..=size - start).map(|length| if length <= free { (0, 0) } else { NEVER }).collect()
    };
    let worst_of = |table: &[Vec<(u64, u64)>]| {
        table.iter().map(|row| row.iter().map(|&(worst, _)| worst).collect()).collect()
    };
    // The worst and the total cost, by a stretch's start and then by its length.
    let mut best: Vec<_> = (0..=size).map(without_a_guess).collect();
    let mut tables = vec![worst_of(&best)];
    for _ in 0..limit.unwrap_or(1) {
        // Under a limit, a too-high reply leads into the table of the pass before.
        let after_too_high = if limit.is_some() { Some(best.clone()) } else { None };
        for length in free + 1..=size {
            for start in 0..=size - length {
                let below = &after_too_high.as_ref().unwrap_or(&best)[start];
                let first_guess = |skipped: usize| {
                    let cost = range.min.unsigned_abs() + (start + skipped) as u64;
                    let (low_worst, low_total) = below[skipped];
                    let (high_worst, high_total) = best[start + skipped + 1][length - skipped - 1];
                    let worst = cost.saturating_add(low_worst.max(high_worst));
                    let total = cost
                        .saturating_mul(length as u64)
                        .saturating_add(low_total)
                        .saturating_add(high_total);
                    (worst, total)
                };
                best[start][length] = (0..length).map(first_guess).fold(NEVER, each_least);
            }
        }
        // Once one more reply gains nothing, no further one does.
        if after_too_high.as_ref() == Some(&best) {
            break;
        }
        tables.push(worst_of(&best));
    }
    // A figure that has saturated is not known.
    let exact = |figure: u64| if figure < u64::MAX { Some(figure) } else { None };
    let (worst, total) = best[0][size];
    (Optimum::new(exact(worst), exact(total).map(Into::into), range), tables)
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
