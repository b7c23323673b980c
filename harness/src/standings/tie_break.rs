//! Orders teams that have the same points, and says what set them apart.

use std::cmp::Reverse;

use jiff::Timestamp;

use super::{Counted, Standing};
use crate::contest::TieBreak;

/// Something that orders teams on equal points. The smaller comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Figure {
    Solved(Reverse<usize>),
    NotReproducible(i128),
    Strange(i128),
    WorstExcess(i128),
    /// In billionths.
    MeanExcess(i128),
    Submitted(Option<Timestamp>),
}

/// The first figure in which a team differs from a neighbour.
#[derive(Clone, Copy)]
pub struct Decision {
    pub own: Figure,
    pub other: Figure,
}

pub fn figures(counted: &[Counted], keys: &[TieBreak]) -> Vec<Figure> {
    let solved = || counted.iter().filter(|counted| counted.score.won().is_some());
    let figure = |&key: &TieBreak| {
        let sum = solved().map(|counted| counted.score.figure(key)).sum();
        match key {
            TieBreak::Reproducible => Figure::NotReproducible(sum),
            TieBreak::Strange => Figure::Strange(sum),
            TieBreak::Worst => Figure::WorstExcess(sum),
            TieBreak::Mean => Figure::MeanExcess(sum),
            TieBreak::Submitted => Figure::Submitted(
                solved().filter_map(|counted| counted.graded.submission.arrived).max(),
            ),
        }
    };
    let mut figures = vec![Figure::Solved(Reverse(solved().count()))];
    figures.extend(keys.iter().map(figure));
    figures
}

/// `rows` are already in order. Equal teams share a rank.
pub fn assign_ranks(rows: &mut [Standing]) {
    let mut groups: Vec<&mut [Standing]> =
        rows.chunk_by_mut(|a, b| (a.points, &a.figures) == (b.points, &b.figures)).collect();
    let mut rank = 1;
    for place in 0..groups.len() {
        let own = &groups[place][0];
        let mut decisions = Vec::new();
        if let Some(below) = groups.get(place + 1) {
            decisions.extend(decision(own, &below[0]));
        }
        if place > 0 {
            decisions.extend(decision(own, &groups[place - 1][0]));
        }
        let mut deciders = own.figures.clone();
        deciders.retain(|&figure| decisions.iter().any(|decision| decision.own == figure));
        for row in groups[place].iter_mut() {
            row.rank = Some(rank);
            row.deciders = deciders.clone();
            row.decided_by = decisions.first().copied();
        }
        rank += groups[place].len();
    }
}

/// `None` where the points decide.
fn decision(row: &Standing, neighbour: &Standing) -> Option<Decision> {
    if row.points != neighbour.points {
        return None;
    }
    let (&own, &other) =
        row.figures.iter().zip(&neighbour.figures).find(|(own, other)| own != other)?;
    Some(Decision { own, other })
}
