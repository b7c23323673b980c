use std::fmt;
use std::iter::Sum;
use std::ops::{Add, Neg};
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Whole hundredths, so that sums are exact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Points(i64);

impl Points {
    /// Small enough that no sum of a contest's points loses a digit in JSON.
    pub const LARGEST: Points = Points(1_000_000 * 100);

    pub const HUNDRED: Points = Points(100 * 100);

    pub fn from_hundredths(hundredths: i64) -> Points {
        Points(hundredths)
    }

    /// `None` beyond `LARGEST`, or for what is no number.
    pub fn nearest(points: f64) -> Option<Points> {
        let hundredths = (points * 100.0).round();
        (hundredths.abs() <= Points::LARGEST.0 as f64).then_some(Points(hundredths as i64))
    }

    pub fn hundredths(self) -> i64 {
        self.0
    }

    pub fn is_negative(self) -> bool {
        self.0 < 0
    }

    /// So many percent of these, rounded as `scaled` rounds.
    pub fn percent(self, percent: Points) -> Points {
        self.scaled(Points(100 * 100), percent)
    }

    /// `self * to / from`, rounded to a hundredth with halves away from zero. `from` is above 0.
    pub fn scaled(self, from: Points, to: Points) -> Points {
        let exact = i128::from(self.0) * i128::from(to.0);
        let from = i128::from(from.0);
        Points(((2 * exact + exact.signum() * from) / (2 * from)) as i64)
    }
}

impl<'de> Deserialize<'de> for Points {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Points, D::Error> {
        Points::nearest(f64::deserialize(deserializer)?)
            .ok_or_else(|| serde::de::Error::custom("too many points"))
    }
}

impl FromStr for Points {
    type Err = ();

    fn from_str(text: &str) -> Result<Points, ()> {
        let (whole, decimals) = text.split_once('.').unwrap_or((text, ""));
        let hundredths: i64 = format!("{whole}{decimals:0<2}").parse().map_err(drop)?;
        if decimals.len() > 2 || hundredths.unsigned_abs() > Points::LARGEST.0 as u64 {
            return Err(());
        }
        Ok(Points(hundredths))
    }
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.is_negative() { "-" } else { "" };
        let text = format!("{sign}{}.{:02}", self.0.abs() / 100, self.0.abs() % 100);
        f.pad(text.trim_end_matches('0').trim_end_matches('.'))
    }
}

impl Serialize for Points {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0 % 100 == 0 {
            serializer.serialize_i64(self.0 / 100)
        } else {
            serializer.serialize_f64(self.0 as f64 / 100.0)
        }
    }
}

impl Add for Points {
    type Output = Points;

    fn add(self, other: Points) -> Points {
        Points(self.0 + other.0)
    }
}

impl Neg for Points {
    type Output = Points;

    fn neg(self) -> Points {
        Points(-self.0)
    }
}

impl Sum for Points {
    fn sum<I: Iterator<Item = Points>>(points: I) -> Points {
        points.fold(Points::default(), Add::add)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn points_have_at_most_two_decimals() {
        assert_eq!("0.29".parse(), Ok(Points(29)));
        assert_eq!("-0.5".parse(), Ok(Points(-50)));
        for bad in ["0.125", "NaN", "inf", "1000000.01"] {
            assert_eq!(bad.parse::<Points>(), Err(()), "{bad}");
        }
    }

    #[test]
    fn a_percentage_rounds_its_halves_away_from_zero() {
        for (of, percent, is) in
            [(25, 1000, 3), (25, -1000, -3), (24, 1000, 2), (10000, -3333, -3333)]
        {
            assert_eq!(Points(of).percent(Points(percent)), Points(is));
        }
    }

    proptest! {
        #![proptest_config(crate::rules::seeded_cases())]

        #[test]
        fn a_scaled_grade_is_the_nearest_hundredth(
            points in 0..30_000i64, from in 1..30_000i64, to in 1..200_000i64,
        ) {
            let scaled = Points(points).scaled(Points(from), Points(to));
            prop_assert!(2 * (scaled.0 * from - points * to).abs() <= from);
            prop_assert_eq!(Points(from).scaled(Points(from), Points(to)), Points(to));
        }

        #[test]
        fn text_and_json_keep_every_hundredth(hundredths in -20_000..20_000i64) {
            let points = Points(hundredths);
            prop_assert_eq!(points.to_string().parse(), Ok(points));
            prop_assert_eq!(serde_json::to_string(&points).unwrap(), points.to_string());
        }
    }
}
