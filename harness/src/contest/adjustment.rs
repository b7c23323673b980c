//! What is added to the tiers' points or taken off them: an `[[adjustment]]`, and `late_percent`.

use serde::Deserialize;
use toml::Spanned;

use super::mistake::Mistake;
use super::problem_table::problem_named;
use super::values::{self, Checked, Field, optional, required};
use super::{Problem, TeamId};
use crate::rules::Points;

#[derive(Clone, Debug)]
pub struct Adjustment {
    pub team: TeamId,
    /// An index into `Contest::problems`; without it, all of them.
    pub problem: Option<usize>,
    pub amount: Amount,
    pub reason: String,
    /// Whether the reason is hidden from the public, who then see only the amount.
    pub private: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Amount {
    Points(Points),
    /// A percentage of the points that the tiers gave.
    Percent(Points),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an [[adjustment]] table")]
pub struct RawAdjustment {
    team: Option<Field>,
    problem: Option<Field>,
    points: Option<Field>,
    percent: Option<Field>,
    reason: Option<Field>,
    private: Option<Field>,
}

impl Amount {
    pub fn given(self, earned: Points) -> Points {
        match self {
            Amount::Points(points) => points,
            Amount::Percent(percent) => earned.percent(percent),
        }
    }
}

pub fn read(table: &Spanned<RawAdjustment>, problems: &[Problem]) -> Checked<Adjustment> {
    let raw = table.get_ref();
    let team = values::team(required(&raw.team, table.span(), "team = \"ada\"")?)?;
    let amount = match (&raw.points, &raw.percent) {
        (Some(_), Some(field)) => {
            let cause = "an adjustment has both `points` and `percent`";
            return Err(Mistake::new(field.span(), cause, "keep one, or write two adjustments"));
        }
        (None, Some(field)) => Amount::Percent(percent(field, -100)?),
        (points, None) => {
            let example = "points = -10 or percent = -25";
            Amount::Points(values::points(required(points, table.span(), example)?)?)
        }
    };
    let private = |field: &Field| {
        let cure = "write true or false, with no quotes";
        let mistake = || Mistake::new(field.span(), "`private` is neither true nor false", cure);
        field.get_ref().as_bool().ok_or_else(mistake)
    };
    Ok(Adjustment {
        team,
        problem: optional(&raw.problem, |field| problem_named(field, problems))?,
        amount,
        reason: values::string(required(&raw.reason, table.span(), "reason = \"a day late\"")?)?,
        private: optional(&raw.private, private)?.unwrap_or(true),
    })
}

pub fn percent(field: &Field, least: i64) -> Checked<Points> {
    let cure = format!("use a number from {least} to 100, with at most two decimals and no %");
    let percent: Points = values::decimal(field, "a percentage", &cure)?;
    if !(least * 100..=100 * 100).contains(&percent.hundredths()) {
        return Err(Mistake::new(field.span(), format!("{percent} is out of range"), cure));
    }
    Ok(percent)
}
