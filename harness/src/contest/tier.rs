//! One of a problem's `tiers`.

use serde::Deserialize;
use toml::Spanned;

use super::fault::Fault;
use super::values::{self, Checked, Field, optional, required};
use crate::rules::{GameKind, Points, Tier};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a tier like { points = 25, max_queries = 10 }")]
pub struct RawTier {
    points: Option<Field>,
    max_queries: Option<Field>,
    max_strange: Option<Field>,
    max_cost: Option<Field>,
    max_mean: Option<Field>,
    share: Option<Field>,
}

pub fn read(table: &Spanned<RawTier>, game: &GameKind) -> Checked<Tier> {
    let raw = table.get_ref();
    let field = required(&raw.points, table.span(), "points = 25")?;
    let points = values::points(field)?;
    if points.is_negative() {
        return Err(Fault::new(
            field.span(),
            "a tier cannot take points away",
            "use an [[adjustment]] for a penalty",
        ));
    }
    needs_audit(&raw.max_strange, "max_strange", game)?;
    let most = |field| optional(field, |field| values::count(field, 0..=u64::MAX));
    let mean = |field: &Field| {
        values::decimal(
            field,
            "a mean",
            "use a number from 0 up, with at most three decimals and no quotes",
        )
    };
    Ok(Tier {
        points,
        max_queries: most(&raw.max_queries)?,
        max_strange: most(&raw.max_strange)?,
        max_cost: most(&raw.max_cost)?,
        max_mean: optional(&raw.max_mean, mean)?,
        share: optional(&raw.share, share)?.flatten(),
    })
}

/// Refuses a key about strange guesses, in a game that has none.
pub fn needs_audit(field: &Option<Field>, key: &str, game: &GameKind) -> Checked<()> {
    field.as_ref().filter(|_| game.audit().is_empty()).map_or(Ok(()), |field| {
        Err(Fault::new(
            field.span(),
            format!("this game has no use for `{key}`, since no guess is strange in it"),
            "remove it",
        ))
    })
}

fn share(field: &Field) -> Checked<Option<Points>> {
    let cure = "use a number above 0 and up to 100, with at most two decimals, and no quotes or %";
    let share: Points = values::decimal(field, "a percentage", cure)?;
    match share.hundredths() {
        10_000 => Ok(None),
        1..10_000 => Ok(Some(share)),
        _ => Err(Fault::new(field.span(), format!("{share} is out of range"), cure)),
    }
}
