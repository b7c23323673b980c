//! The geometry of the pages' drawings, as SVG paths in a square of 100 by 100.

use crate::report::words::decimal;
use crate::rules::{DecisionTree, GameCount, Histogram, Node, Range};

/// More would be narrower than a pixel.
const MAX_BARS: usize = 400;

fn number(value: f64) -> String {
    decimal(value, 2)
}

fn bar(left: f64, right: f64, top: f64, bottom: f64) -> String {
    format!("M{} {}V{}H{}V{1}z", number(left), number(bottom), number(top), number(right))
}

fn stroke(from: (f64, f64), to: (f64, f64)) -> String {
    format!("M{} {}L{} {}", number(from.0), number(from.1), number(to.0), number(to.1))
}

pub fn histogram(histogram: &Histogram) -> String {
    let width = 100.0 / histogram.bins().count().max(8) as f64;
    let bins = histogram.bins().enumerate().filter(|(_, (_, games))| *games > 0);
    bins.map(|(place, (_, games))| {
        let height = (100.0 * f64::from(games) / f64::from(histogram.tallest())).max(5.0);
        let left = place as f64 * width;
        bar(left.round(), (left + width * 0.8).round(), 100.0 - height.round(), 100.0)
    })
    .collect()
}

/// Places numbers along a range. Those outside it end up just off its ends.
pub struct NumberLine(Range);

impl NumberLine {
    pub fn new(range: Range) -> NumberLine {
        NumberLine(range)
    }

    pub fn start(&self, at: i64) -> String {
        self.place(at, 0.0)
    }

    pub fn middle(&self, at: i64) -> String {
        self.place(at, 0.5)
    }

    pub fn end(&self, at: i64) -> String {
        self.place(at, 1.0)
    }

    fn place(&self, at: i64, within: f64) -> String {
        let offset = (i128::from(at) - i128::from(self.0.min)) as f64 + within;
        number((100.0 * offset / self.0.size() as f64).clamp(-2.0, 102.0))
    }
}

/// A bar for each game, or for the longest of a few neighbours.
pub struct Queries {
    pub within: String,
    pub beyond: String,
    pub lost: String,
    pub optimum_at: String,
    pub games_per_bar: usize,
    pub first: i64,
    pub last: i64,
}

impl Queries {
    pub fn new(games: &[GameCount], optimum: u64) -> Option<Queries> {
        let longest = |games: &[GameCount]| {
            games.iter().map(|game| u64::from(game.queries)).max().unwrap_or(0)
        };
        let top = longest(games).max(optimum).max(1) as f64;
        let y = |queries: u64| 100.0 - 100.0 * queries as f64 / top;
        let games_per_bar = games.len().div_ceil(MAX_BARS);
        let (first, last) = (games.first()?.secret, games.last()?.secret);
        let (within, beyond, lost) = Default::default();
        let mut chart = Queries {
            within,
            beyond,
            lost,
            optimum_at: number(y(optimum)),
            games_per_bar,
            first,
            last,
        };
        let width = 100.0 / games.len().div_ceil(games_per_bar) as f64;
        for (place, group) in games.chunks(games_per_bar).enumerate() {
            let (left, right, queries) =
                (place as f64 * width, (place + 1) as f64 * width, longest(group));
            chart.within += &bar(left, right, y(queries.min(optimum)), 100.0);
            if queries > optimum {
                chart.beyond += &bar(left, right, y(queries), y(optimum));
            }
            if group.iter().any(|game| !game.won) {
                let middle = (left.midpoint(right), 101.0);
                chart.lost += &stroke(middle, middle);
            }
        }
        Some(chart)
    }
}

/// Guesses run from left to right in order of size, and queries from top to bottom.
#[derive(Default)]
pub struct Tree {
    pub branches: String,
    pub longest: String,
    pub onward: String,
    pub labels: Vec<(String, String, i64)>,
    pub optimum_at: Option<String>,
    pub depth: u32,
    pub is_cut: bool,
}

impl Tree {
    pub fn new(tree: Option<&DecisionTree>, worst: u64, optimum: u64) -> Option<Tree> {
        let nodes = &tree?.nodes;
        let depth = nodes.last()?.depth;
        let is_cut = worst > depth.into();
        let mut guesses: Vec<i64> = nodes.iter().map(|node| node.guess).collect();
        guesses.sort_unstable();
        guesses.dedup();
        let y = |level: f64| {
            100.0 * (level - 1.0) / (f64::from(depth) - if is_cut { 0.0 } else { 0.5 })
        };
        let at = |node: &Node| {
            let place = guesses.partition_point(|&guess| guess < node.guess) as f64;
            (2.0 + 96.0 * (place + 0.5) / guesses.len() as f64, y(node.depth.into()))
        };
        let optimum_at =
            (optimum <= depth.into()).then(|| number(y(optimum as f64 + 0.5).max(0.0)));
        let mut chart = Tree { depth, is_cut, optimum_at, ..Tree::default() };
        let levels: Vec<&[Node]> = nodes.chunk_by(|a, b| a.depth == b.depth).collect();
        for (parents, children) in levels.iter().zip(&levels[1..]) {
            for child in *children {
                // Within a level, no two nodes have a number open in common.
                let parent = parents.iter().find(|parent| parent.open.contains(child.open.min))?;
                let path =
                    if child.longest == worst { &mut chart.longest } else { &mut chart.branches };
                *path += &stroke(at(parent), at(child));
            }
        }
        for node in levels.last()?.iter().filter(|node| node.longest > depth.into()) {
            chart.onward += &stroke(at(node), (at(node).0, 100.0));
        }
        // Only levels with room for all their labels, on a phone too.
        let room = |node: &Node| 2.2 * node.guess.to_string().len() as f64 + 2.0;
        let fits = |level: &&&[Node]| {
            level.is_sorted_by(|a, b| (at(b).0 - at(a).0).abs() > room(a).max(room(b)))
        };
        let labelled = levels.iter().take_while(fits).copied().flatten();
        chart.labels =
            labelled.map(|node| (number(at(node).0), number(at(node).1), node.guess)).collect();
        Some(chart)
    }
}
