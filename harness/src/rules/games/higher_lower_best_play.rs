//! The best play from any position of higher or lower.

use super::higher_lower_optimum::fewest_queries;
use super::{Cost, HigherLower};
use crate::rules::{BestPlay, Position, Range, Role};

/// For the plain game.
pub struct Halving(pub Role);

/// For a price on each reply, where only the number of possible secrets matters.
pub struct ByReply {
    pub game: HigherLower,
    pub role: Role,
    pub too_high: u64,
    pub too_low: u64,
    pub correct: u64,
}

/// For guesses that cost their own value.
pub struct ByGuess {
    pub game: HigherLower,
    pub range: Range,
    /// The worst cost by the too-high replies that are left, a stretch's start, and its length.
    /// The last table also holds for any more replies.
    pub tables: Vec<Vec<Vec<u64>>>,
}

/// How many more too-high replies there may be. After the last, no guess is allowed.
fn too_highs_left(game: &HigherLower, position: &Position) -> u64 {
    game.too_high_limit.map_or(u64::MAX, |limit| limit.saturating_sub(position.too_high_replies))
}

impl BestPlay for Halving {
    fn needs(&self, position: &Position) -> Option<u64> {
        Some(fewest_queries(self.0, position.possible.size()).into())
    }

    fn worth_trying(&self, position: &Position, _: u64) -> Vec<i64> {
        vec![position.span().middle()]
    }
}

impl BestPlay for ByReply {
    fn needs(&self, position: &Position) -> Option<u64> {
        let left = too_highs_left(&self.game, position);
        if left == 0 {
            return None;
        }
        let size = position.possible.size() as u64;
        // Counting up never costs more than `high`.
        let (mut low, mut high) = (0, size * self.too_high.max(self.too_low).max(self.correct));
        while low < high {
            let budget = low.midpoint(high);
            if self.capacity(budget, left, size) == size {
                high = budget;
            } else {
                low = budget + 1;
            }
        }
        Some(low)
    }

    /// The guess nearest to the middle that leaves no side more than the budget can search.
    fn worth_trying(&self, position: &Position, budget: u64) -> Vec<i64> {
        let left = too_highs_left(&self.game, position);
        let others = position.possible.size() as u64 - 1;
        let room = |cost: u64, left: u64| {
            budget.checked_sub(cost).map_or(0, |rest| self.capacity(rest, left, others))
        };
        let most_below = room(self.too_high, left - 1);
        let fewest_below = others - room(self.too_low, left);
        let below = (others / 2).max(fewest_below).min(most_below);
        vec![position.span().min + below as i64]
    }

    fn cost(&self, guess: i64, reply: i32) -> u64 {
        self.game.cost.of(guess, reply)
    }
}

impl ByReply {
    /// How many secrets a budget can tell apart, up to `enough`. Each node of the tree of replies
    /// holds one: a guesser must be able to ask there, and a solver only to get there.
    fn capacity(&self, budget: u64, too_highs_left: u64, enough: u64) -> u64 {
        let asking = |reply_cost: u64| match budget.checked_sub(reply_cost.max(self.correct)) {
            Some(way) if too_highs_left > 0 => self.nodes(way, too_highs_left - 1, enough),
            _ => 0,
        };
        let secrets = match self.role {
            Role::Guesser => asking(self.correct),
            _ => 1 + asking(self.too_high) + asking(self.too_low),
        };
        secrets.min(enough)
    }

    /// How many series of replies cost at most `way`, and have at most so many that are too high.
    /// The count stops once it is `enough`.
    fn nodes(&self, way: u64, most_too_highs: u64, enough: u64) -> u64 {
        let afford = |spent: u64, cost: u64| (way - spent).checked_div(cost).unwrap_or(u64::MAX);
        let highs = |lows: u64| afford(lows * self.too_low, self.too_high).min(most_too_highs);
        let lows = |highs: u64| afford(highs * self.too_high, self.too_low);
        // Counted by the rarer reply, the terms grow so fast that a few dozen are enough.
        let (most_rare, most_common): (u64, &dyn Fn(u64) -> u64) =
            if highs(0) <= lows(0) { (highs(0), &lows) } else { (lows(0), &highs) };
        let mut nodes = 0;
        for rare in 0..=most_rare {
            // The series with `rare` of one reply, and up to so many of the other.
            nodes += arrangements(rare + 1, most_common(rare).min(enough), enough);
            if nodes >= enough {
                break;
            }
        }
        nodes
    }
}

/// The ways to line up so many of two kinds of thing. The count stops once it is `enough`.
fn arrangements(one: u64, other: u64, enough: u64) -> u64 {
    let mut ways = 1;
    for taken in 1..=one.min(other) {
        ways = ways * (one.max(other) + taken) / taken;
        if ways >= enough {
            break;
        }
    }
    ways
}

impl ByGuess {
    fn table(&self, too_highs_left: u64) -> &[Vec<u64>] {
        &self.tables[too_highs_left.min(self.tables.len() as u64 - 1) as usize]
    }

    /// The start and the length of the possible secrets.
    fn stretch(&self, position: &Position) -> (usize, usize) {
        let span = position.span();
        (span.min.abs_diff(self.range.min) as usize, span.size() as usize)
    }
}

impl BestPlay for ByGuess {
    fn needs(&self, position: &Position) -> Option<u64> {
        let left = too_highs_left(&self.game, position);
        if left == 0 {
            return None;
        }
        let (start, length) = self.stretch(position);
        Some(self.table(left)[start][length])
    }

    fn worth_trying(&self, position: &Position, _: u64) -> Vec<i64> {
        let left = too_highs_left(&self.game, position);
        let (below, above) = (self.table(left - 1), self.table(left));
        let (start, length) = self.stretch(position);
        let first = position.span().min;
        let worst = |&skipped: &usize| {
            let rest = below[start][skipped].max(above[start + skipped + 1][length - skipped - 1]);
            rest.saturating_add(first.unsigned_abs() + skipped as u64)
        };
        (0..length).min_by_key(worst).map(|skipped| first + skipped as i64).into_iter().collect()
    }

    fn cost(&self, guess: i64, reply: i32) -> u64 {
        Cost::Guess.of(guess, reply)
    }
}
