use std::fmt;

use super::Range;

/// The secrets that fit a game's replies so far, as ranges in rising order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Possible(pub Vec<Stretch>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stretch {
    pub range: Range,
    /// How many replies were lies, if the secret is here.
    pub lies: usize,
}

impl Possible {
    pub fn all(range: Range) -> Possible {
        Possible(vec![Stretch { range, lies: 0 }])
    }

    /// The possible secrets that lie within `bounds`. `None` stands for an empty range.
    pub fn within(&self, bounds: Option<Range>) -> Possible {
        let cut = |stretch: &Stretch| {
            Some(Stretch { range: stretch.range.overlap(bounds?)?, ..*stretch })
        };
        Possible(self.0.iter().filter_map(cut).collect())
    }

    pub fn size(&self) -> u128 {
        self.0.iter().map(|stretch| stretch.range.size()).sum()
    }

    pub fn is_on_one_side_of(&self, number: i64) -> bool {
        let ranges = || self.0.iter().map(|stretch| stretch.range);
        ranges().all(|range| range.min > number) || ranges().all(|range| range.max < number)
    }
}

/// Lists the stretches, each with a star for every lie that it needs.
impl fmt::Display for Possible {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let describe = |&Stretch { range, lies }: &Stretch| {
            let numbers = if range.size() == 1 { range.min.to_string() } else { range.to_string() };
            numbers + &"*".repeat(lies)
        };
        f.pad(&self.0.iter().map(describe).collect::<Vec<_>>().join(", "))
    }
}
