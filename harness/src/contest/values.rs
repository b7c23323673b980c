//! Reads single values of the contest file, each with an error that says what would do.

use std::ops::{Range, RangeInclusive};
use std::time::Duration;

use bytesize::ByteSize;
use jiff::{SignedDuration, Timestamp};
use toml::{Spanned, Value};

use super::TeamId;
use super::mistake::Mistake;
use crate::common::text;
use crate::rules::Points;

pub type Field = Spanned<Value>;
pub type Checked<T> = Result<T, Mistake>;

/// `example` is a line that would do, and begins with the key.
pub fn required<'a, T>(field: &'a Option<T>, table: Range<usize>, example: &str) -> Checked<&'a T> {
    let key = example.split(' ').next().unwrap_or(example);
    field.as_ref().ok_or_else(|| {
        Mistake::new(table, format!("`{key}` is missing"), format!("add a line like {example}"))
    })
}

pub fn optional<T>(
    field: &Option<Field>,
    read: impl FnOnce(&Field) -> Checked<T>,
) -> Checked<Option<T>> {
    field.as_ref().map(read).transpose()
}

pub fn at_most<T>(items: &[Spanned<T>], most: usize, what: &str) -> Checked<()> {
    let Some(extra) = items.get(most) else { return Ok(()) };
    let cause = format!("there are more than {most} {what}");
    Err(Mistake::new(extra.span(), cause, format!("keep it to {most}")))
}

fn expected(field: &Field, what: &str, cure: impl Into<String>) -> Mistake {
    let found = match field.get_ref() {
        Value::String(text) if text.trim().is_empty() => "empty text".into(),
        Value::String(text) => format!("the text {:?}", text.chars().take(40).collect::<String>()),
        Value::Array(_) => "a list".into(),
        Value::Table(_) => "a table".into(),
        other => other.to_string(),
    };
    Mistake::new(field.span(), format!("expected {what}, but found {found}"), cure)
}

pub fn string(field: &Field) -> Checked<String> {
    match field.get_ref() {
        Value::String(text) if !text.trim().is_empty() => Ok(text.clone()),
        _ => Err(expected(field, "text", "write some text in \"double quotes\"")),
    }
}

pub fn team(field: &Field) -> Checked<TeamId> {
    TeamId::new(&string(field)?)
        .ok_or_else(|| expected(field, "a team's id", "use visible characters"))
}

pub fn boolean(field: &Field) -> Checked<bool> {
    let value = field.get_ref();
    value.as_bool().ok_or_else(|| {
        Mistake::new(
            field.span(),
            format!("{value} is neither true nor false"),
            "write true or false, without quotes",
        )
    })
}

pub fn integer(field: &Field) -> Checked<i64> {
    let number = field.get_ref().as_integer();
    number.ok_or_else(|| {
        expected(field, "a whole number", "write digits alone, with no quotes or point")
    })
}

pub fn count(field: &Field, allowed: RangeInclusive<u64>) -> Checked<u64> {
    if let Ok(number) = u64::try_from(integer(field)?)
        && allowed.contains(&number)
    {
        return Ok(number);
    }
    let range = match allowed.into_inner() {
        (least, u64::MAX) => format!("{least} or more"),
        (least, most) => format!("{least} to {most}"),
    };
    Err(out_of_range(field, &range))
}

/// A table of counts, each of them optional.
pub fn counts<const N: usize>(
    field: &Field,
    keys: [&str; N],
    allowed: RangeInclusive<u64>,
    example: &str,
) -> Checked<[Option<u64>; N]> {
    let table = field
        .get_ref()
        .as_table()
        .ok_or_else(|| expected(field, "a table", format!("write {example}")))?;
    let mut counts = [None; N];
    for (key, value) in table {
        let Some(place) = keys.iter().position(|known| known == key) else {
            let cause = format!("unknown key `{key}`");
            return Err(Mistake::new(field.span(), cause, text::suggest(key, &keys)));
        };
        counts[place] = Some(count(&Spanned::new(field.span(), value.clone()), allowed.clone())?);
    }
    Ok(counts)
}

pub fn duration(field: &Field, allowed: RangeInclusive<Duration>) -> Checked<Duration> {
    let written = field.get_ref().as_str().unwrap_or_default();
    let Ok(signed) = written.trim().to_lowercase().parse::<SignedDuration>() else {
        return Err(expected(field, "a time with its unit", "write it like \"1s\" or \"500ms\""));
    };
    match Duration::try_from(signed) {
        Ok(duration) if allowed.contains(&duration) => Ok(duration),
        _ => Err(out_of_range(field, &format!("{:?} to {:?}", allowed.start(), allowed.end()))),
    }
}

pub fn size(field: &Field, allowed: RangeInclusive<u64>) -> Checked<u64> {
    let written = field.get_ref().as_str().unwrap_or_default();
    let Ok(ByteSize(size)) = written.trim().parse() else {
        return Err(expected(field, "a size with its unit", "write it like \"256MiB\""));
    };
    if !allowed.contains(&size) {
        let range = format!("{} to {}", text::bytes(*allowed.start()), text::bytes(*allowed.end()));
        return Err(out_of_range(field, &range));
    }
    Ok(size)
}

fn out_of_range(field: &Field, range: &str) -> Mistake {
    let cause = format!("{} is out of range", field.get_ref());
    Mistake::new(field.span(), cause, format!("use {range}"))
}

/// Goes through the shortest decimal form, since 0.29 × 100 is not 29 in floating point.
pub fn decimal<T: std::str::FromStr>(field: &Field, what: &str, cure: &str) -> Checked<T> {
    let digits = match field.get_ref() {
        Value::Integer(number) => number.to_string(),
        Value::Float(number) => number.to_string(),
        _ => return Err(expected(field, what, cure)),
    };
    digits.parse().map_err(|_| expected(field, what, cure))
}

pub fn points(field: &Field) -> Checked<Points> {
    let cure =
        format!("use a number up to {}, with at most two decimals and no quotes", Points::LARGEST);
    decimal(field, "points", &cure)
}

pub fn timestamp(field: &Field) -> Checked<Timestamp> {
    let written = match field.get_ref() {
        Value::Datetime(time) => time.to_string(),
        other => other.as_str().unwrap_or_default().into(),
    };
    let cure = "write it like 2027-03-01T09:00:00+03:30, or end it with Z for UTC";
    written.parse().map_err(|_| expected(field, "a date and time with its offset from UTC", cure))
}

/// One of `choices`, by name, in any letter case.
pub fn choice<T: Copy>(
    field: &Field,
    what: &str,
    choices: &[T],
    name: fn(T) -> &'static str,
) -> Checked<T> {
    let word = string(field)?;
    for &choice in choices {
        if name(choice).eq_ignore_ascii_case(word.trim()) {
            return Ok(choice);
        }
    }
    let names: Vec<&str> = choices.iter().copied().map(name).collect();
    let cause = format!("unknown {what} `{word}`");
    Err(Mistake::new(field.span(), cause, text::suggest(&word, &names)))
}

pub fn is_word(field: &Field, word: &str) -> bool {
    field.get_ref().as_str().is_some_and(|text| text.trim().eq_ignore_ascii_case(word))
}
