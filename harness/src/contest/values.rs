//! Reads single values of the contest file, each with an error that says what would do.

use std::ops::{Range, RangeInclusive};
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use toml::{Spanned, Value};

use super::TeamId;
use super::mistake::Mistake;
use crate::common::text;
use crate::rules::Points;

pub type Field = Spanned<Value>;
pub type Checked<T> = Result<T, Mistake>;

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
    items.get(most).map_or(Ok(()), |extra| {
        Err(Mistake::new(
            extra.span(),
            format!("there are more than {most} {what}"),
            format!("keep it to {most}"),
        ))
    })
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
    let text = field.get_ref().as_str().filter(|text| !text.trim().is_empty());
    text.map(Into::into)
        .ok_or_else(|| expected(field, "text", "write some text in \"double quotes\""))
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
    let number = u64::try_from(integer(field)?).ok();
    let (least, most) = (allowed.start(), allowed.end());
    let range =
        if *most == u64::MAX { format!("{least} or more") } else { format!("{least} to {most}") };
    within(field, number.filter(|number| allowed.contains(number)), &range)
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
        let unknown = || {
            Mistake::new(field.span(), format!("unknown key `{key}`"), text::suggest(key, &keys))
        };
        let place = keys.iter().position(|known| known == key).ok_or_else(unknown)?;
        counts[place] = Some(count(&Spanned::new(field.span(), value.clone()), allowed.clone())?);
    }
    Ok(counts)
}

pub fn duration(field: &Field, allowed: RangeInclusive<Duration>) -> Checked<Duration> {
    let signed = field
        .get_ref()
        .as_str()
        .and_then(|text| text.trim().to_lowercase().parse::<SignedDuration>().ok());
    let signed = signed.ok_or_else(|| {
        expected(field, "a time with its unit", "write it like \"1s\" or \"500ms\"")
    })?;
    let duration = Duration::try_from(signed).ok().filter(|duration| allowed.contains(duration));
    within(field, duration, &format!("{:?} to {:?}", allowed.start(), allowed.end()))
}

pub fn size(field: &Field, allowed: RangeInclusive<u64>) -> Checked<u64> {
    let size =
        field.get_ref().as_str().and_then(|text| text.trim().parse::<bytesize::ByteSize>().ok());
    let size =
        size.ok_or_else(|| expected(field, "a size with its unit", "write it like \"256MiB\""))?;
    let range = format!("{} to {}", text::bytes(*allowed.start()), text::bytes(*allowed.end()));
    within(field, Some(size.0).filter(|size| allowed.contains(size)), &range)
}

fn within<T>(field: &Field, value: Option<T>, range: &str) -> Checked<T> {
    value.ok_or_else(|| {
        Mistake::new(
            field.span(),
            format!("{} is out of range", field.get_ref()),
            format!("use {range}"),
        )
    })
}

/// Goes through the shortest decimal form, since 0.29 × 100 is not 29 in floating point.
pub fn decimal<T: std::str::FromStr>(field: &Field, what: &str, cure: &str) -> Checked<T> {
    let digits = match field.get_ref() {
        Value::Integer(number) => number.to_string(),
        Value::Float(number) => number.to_string(),
        _ => "none".into(),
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
    choices
        .iter()
        .copied()
        .find(|&choice| name(choice).eq_ignore_ascii_case(word.trim()))
        .ok_or_else(|| {
            let names: Vec<&str> = choices.iter().copied().map(name).collect();
            Mistake::new(
                field.span(),
                format!("unknown {what} `{word}`"),
                text::suggest(&word, &names),
            )
        })
}

pub fn is_word(field: &Field, word: &str) -> bool {
    field.get_ref().as_str().is_some_and(|text| text.trim().eq_ignore_ascii_case(word))
}
