//! The geometry of the pages' drawings, as SVG paths in a square of 100 by 100.

use crate::report::words::decimal;
use crate::rules::{DecisionTree, Histogram, Range, SecretResult, Unit};
use crate::standings::Score;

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

/// A bar for each secret, or for the costliest of a few neighbours.
pub struct Costs {
    pub within: String,
    pub beyond: String,
    pub lost: String,
    pub optimum_at: Option<String>,
    pub games_per_bar: usize,
    pub first: i64,
    pub last: i64,
}

impl Costs {
    pub fn new(games: &[SecretResult], optimum: Option<u64>) -> Option<Costs> {
        let longest =
            |games: &[SecretResult]| games.iter().map(|game| game.cost).max().unwrap_or(0);
        let top = longest(games).max(optimum.unwrap_or(0)).max(1) as f64;
        let y = |queries: u64| 100.0 - 100.0 * queries as f64 / top;
        let games_per_bar = games.len().div_ceil(MAX_BARS);
        let (first, last) = (games.first()?.secret, games.last()?.secret);
        let (within, beyond, lost) = Default::default();
        let mut chart = Costs {
            within,
            beyond,
            lost,
            optimum_at: optimum.map(|best| number(y(best))),
            games_per_bar,
            first,
            last,
        };
        let optimum = optimum.unwrap_or(u64::MAX);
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

/// Queries run from top to bottom, and higher replies lead to the left.
#[derive(Default)]
pub struct Tree {
    pub branches: String,
    /// The branches that lead to a game worse than the optimum's worst.
    pub beyond: String,
    pub onward: String,
    pub labels: Vec<(String, String, i64)>,
    pub optimum_at: Option<String>,
    pub depth: u32,
    pub is_cut: bool,
}

impl Tree {
    pub fn new(tree: Option<&DecisionTree>, score: &Score) -> Option<Tree> {
        let (tree, nodes) = (tree?, &tree?.nodes);
        let depth = nodes.last()?.depth;
        let is_cut = nodes.iter().any(|node| node.depth == depth && node.goes_on);
        let optimum = score.optimum().worst;
        let columns = columns(tree);
        let y = |level: f64| {
            100.0 * (level - 1.0) / (f64::from(depth) - if is_cut { 0.0 } else { 0.5 })
        };
        let at = |place: usize| {
            (
                2.0 + 96.0 * (columns[place] as f64 + 0.5) / nodes.len() as f64,
                y(nodes[place].depth.into()),
            )
        };
        let as_depth = optimum.filter(|&best| {
            score.problem.play.game.unit() == Unit::Queries && best <= depth.into()
        });
        let optimum_at = as_depth.map(|best| number(y(best as f64 + 0.5).max(0.0)));
        let mut chart = Tree { depth, is_cut, optimum_at, ..Tree::default() };
        for (place, node) in nodes.iter().enumerate() {
            if let Some((parent, _)) = node.from {
                let path = if optimum.is_some_and(|best| node.longest > best) {
                    &mut chart.beyond
                } else {
                    &mut chart.branches
                };
                *path += &stroke(at(parent), at(place));
            }
            if node.depth == depth && node.goes_on {
                chart.onward += &stroke(at(place), (at(place).0, 100.0));
            }
        }
        // Only levels with room for all their labels, on a phone too.
        let places: Vec<usize> = (0..nodes.len()).collect();
        let room = |&place: &usize| 2.2 * nodes[place].guess.to_string().len() as f64 + 2.0;
        let fits = |level: &&[usize]| {
            level.is_sorted_by(|a, b| (at(*b).0 - at(*a).0).abs() > room(a).max(room(b)))
        };
        let levels = places.chunk_by(|&a, &b| nodes[a].depth == nodes[b].depth);
        let label = |&place: &usize| (number(at(place).0), number(at(place).1), nodes[place].guess);
        chart.labels = levels.take_while(fits).flatten().map(label).collect();
        Some(chart)
    }
}

/// Gives each node a column of its own, between those of its children, so that no branches cross.
fn columns(tree: &DecisionTree) -> Vec<usize> {
    let mut children = vec![Vec::new(); tree.nodes.len()];
    for (place, node) in tree.nodes.iter().enumerate() {
        if let Some((parent, reply)) = node.from {
            children[parent].push((reply, place));
        }
    }
    let (mut columns, mut next) = (vec![0; tree.nodes.len()], 0);
    let mut to_do = vec![(0, false)];
    while let Some((place, is_due)) = to_do.pop() {
        if is_due {
            (columns[place], next) = (next, next + 1);
            continue;
        }
        let below = &children[place];
        let on_the_left = if below.iter().all(|(reply, _)| (-1..=1).contains(reply)) {
            below.partition_point(|&(reply, _)| reply > 0)
        } else {
            below.len() / 2
        };
        let mut row: Vec<_> = below.iter().map(|&(_, child)| (child, false)).collect();
        row.insert(on_the_left, (place, true));
        to_do.extend(row.into_iter().rev());
    }
    columns
}
