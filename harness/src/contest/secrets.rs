//! A problem's `secrets`: which games are played.

use std::collections::BTreeSet;

use toml::{Spanned, Value};

use super::mistake::Mistake;
use super::values::{self, Checked, Field};
use crate::rules::{Coverage, MAX_GAMES, Range, Secrets};

const FORMS: &str = "use \"auto\", \"all\", a list like [5, 269], { sample = 1000 }, or { sample = 1000, include = [1024] }";

/// Whether the choice is left to the judge.
pub fn is_automatic(field: &Option<Field>) -> bool {
    field.as_ref().is_none_or(|field| values::is_word(field, "auto"))
}

/// The secrets, and those that are included beside a sample.
pub fn read(
    field: &Option<Field>,
    range: Range,
    adversaries: u128,
) -> Checked<(Secrets, Vec<i64>)> {
    let field = match field {
        Some(field) if !values::is_word(field, "auto") => field,
        _ => return Ok((Secrets::auto(range), Vec::new())),
    };
    let unclear =
        || Mistake::new(field.span(), "`secrets` does not say which games to play", FORMS);
    let mut included = Vec::new();
    let secrets = match field.get_ref() {
        _ if values::is_word(field, "all") => Secrets::All,
        Value::Array(items) if !items.is_empty() => Secrets::Listed(list(field, items, range)?),
        Value::Table(table) if table.keys().all(|key| key == "sample" || key == "include") => {
            if let Some(include) = table.get("include") {
                included = list(field, include.as_array().ok_or_else(unclear)?, range)?;
            }
            let count =
                Spanned::new(field.span(), table.get("sample").ok_or_else(unclear)?.clone());
            Secrets::sample(values::count(&count, 1..=u64::MAX)?, range)
        }
        _ => return Err(unclear()),
    };
    let mut games = secrets.count(range);
    if secrets.coverage() == Coverage::Sampled {
        games += adversaries + included.len() as u128;
    } else {
        // The sample covers the whole range, so the included secrets are played anyway.
        included.clear();
    }
    if games > MAX_GAMES {
        let cause = format!("that is {games} games, and the limit is {MAX_GAMES}");
        return Err(Mistake::new(field.span(), cause, "play fewer, with { sample = 1000 }"));
    }
    Ok((secrets, included))
}

/// Reads a list of secrets, and sorts it.
fn list(field: &Field, items: &[Value], range: Range) -> Checked<Vec<i64>> {
    let mut listed = BTreeSet::new();
    for item in items {
        let secret = values::integer(&Spanned::new(field.span(), item.clone()))?;
        if !range.contains(secret) {
            let cause = format!("the secret {secret} is outside {range}");
            return Err(Mistake::new(field.span(), cause, "remove it, or widen the range"));
        }
        if !listed.insert(secret) {
            let cause = format!("the secret {secret} is listed twice");
            return Err(Mistake::new(field.span(), cause, "remove one"));
        }
    }
    Ok(listed.into_iter().collect())
}
