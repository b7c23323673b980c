//! One of a problem's `tiers`.

use serde::Deserialize;
use toml::Spanned;

use super::mistake::Mistake;
use super::values::{self, Checked, Field, optional, required};
use crate::rules::{GameKind, Group, Groups, Points, Role, Tier};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a tier like { points = 25, max_queries = 10 }")]
pub struct RawTier {
    points: Option<Field>,
    max_queries: Option<Field>,
    max_strange: Option<Field>,
    max_cost: Option<Field>,
    max_mean: Option<Field>,
    share: Option<Field>,
    cases: Option<Spanned<Vec<Field>>>,
}

pub fn read(table: &Spanned<RawTier>, role: Role, game: &GameKind) -> Checked<Tier> {
    let raw = table.get_ref();
    let field = required(&raw.points, table.span(), "points = 25")?;
    let points = values::points(field)?;
    if points.is_negative() {
        return Err(Mistake::new(
            field.span(),
            "a tier cannot take points away",
            "use an [[adjustment]] for a penalty",
        ));
    }
    let keys_for_players = [
        ("max_queries", &raw.max_queries),
        ("max_strange", &raw.max_strange),
        ("max_cost", &raw.max_cost),
        ("max_mean", &raw.max_mean),
        ("share", &raw.share),
    ];
    not_for_auditors(role, &keys_for_players)?;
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
        cases: raw.cases.as_ref().map(|list| cases(list, role)).transpose()?,
        share: optional(&raw.share, share)?.flatten(),
    })
}

/// Refuses a key about strange guesses, in a game that has none.
pub fn needs_audit(field: &Option<Field>, key: &str, game: &GameKind) -> Checked<()> {
    if let Some(field) = field
        && game.audit().is_empty()
    {
        let cause = format!("this game has no use for `{key}`, since no guess is strange in it");
        return Err(Mistake::new(field.span(), cause, "remove it"));
    }
    Ok(())
}

/// Refuses any of these keys in an auditor's problem.
pub fn not_for_auditors(role: Role, keys: &[(&str, &Option<Field>)]) -> Checked<()> {
    if !role.is_auditor() {
        return Ok(());
    }
    for (key, field) in keys {
        if let Some(field) = field {
            let cause =
                format!("an auditor's problem has no use for `{key}`, since its cases are fixed");
            return Err(Mistake::new(field.span(), cause, "remove it"));
        }
    }
    Ok(())
}

fn cases(list: &Spanned<Vec<Field>>, role: Role) -> Checked<Groups> {
    if !role.is_auditor() {
        return Err(Mistake::new(
            list.span(),
            "only an auditor's problem has a use for `cases`",
            "remove it",
        ));
    }
    let group = |field| values::choice(field, "group of cases", &Group::ALL, Group::name);
    let groups = list.get_ref().iter().map(group).collect::<Checked<Vec<_>>>()?;
    Groups::of(&groups).ok_or_else(|| {
        Mistake::new(
            list.span(),
            "no group of cases is named",
            "name one, or remove `cases` to ask for all",
        )
    })
}

/// `None` for 100%, which is what a tier without a `share` asks for.
fn share(field: &Field) -> Checked<Option<Points>> {
    let cure = "use a number above 0 and up to 100, with at most two decimals, and no quotes or %";
    let share: Points = values::decimal(field, "a percentage", cure)?;
    match share.hundredths() {
        10_000 => Ok(None),
        1..10_000 => Ok(Some(share)),
        _ => Err(Mistake::new(field.span(), format!("{share} is out of range"), cure)),
    }
}
