//! Reads TOML into a struct. The cure for a mistake is chosen by what stands at its place.

use std::ops::Range;

use serde::de::DeserializeOwned;
use toml::de::{DeTable, DeValue, Error};

use super::mistake::Mistake;
use super::shape::{ITEM, Shape};
use super::values::Checked;
use crate::common::text;

/// Tables whose keys are easily misplaced, since TOML puts a key that follows a table into that table.
const HOMES: [(&[&str], &str); 5] = [
    (&[], "if it is the contest's own, move it above the first [table]"),
    (&["limits"], "move it under [limits], or under [problem.limits] for one problem"),
    (&["problem", ITEM], "if it is a problem's own, move it directly under that [[problem]]"),
    (
        &["problem", ITEM, "tiers", ITEM],
        "put it in a tier, like tiers = [{ points = 25, max_queries = 10 }]",
    ),
    (&["live"], "move it under [live]"),
];
const PLAIN_CURE: &str = "write each line as key = value, with text in straight \"double quotes\"";

pub fn read<T: DeserializeOwned>(source: &str) -> Checked<T> {
    toml::from_str(source).map_err(|error: Error| {
        let (span, cause) = (error.span().unwrap_or(0..0), error.message());
        match DeTable::parse(source) {
            Ok(table) => Misfit { source, span: span.clone(), cause }
                .within::<T>(&DeValue::Table(table.into_inner()), &[])
                .unwrap_or_else(|| Mistake::new(span, cause, PLAIN_CURE)),
            Err(_) => Mistake::new(span.clone(), cause, syntax_cure(source, span)),
        }
    })
}

fn syntax_cure(source: &str, span: Range<usize>) -> &'static str {
    let Some((before, after)) = source.get(..span.start).zip(source.get(span.end..)) else {
        return PLAIN_CURE;
    };
    // Whether the mistake is gone once the text up to its end reads so.
    let is_cured_by = |start: String| {
        let error = DeTable::parse(&format!("{start}{after}")).err();
        error.and_then(|error| error.span()).is_none_or(|next| next.start > start.len())
    };
    let is_key = DeTable::parse(&format!("{} = 0", &source[span.clone()])).is_ok();
    let (earlier, line) = before.split_at(before.rfind('\n').unwrap_or(0));
    if is_key && is_cured_by(format!("{before}another_key")) {
        "keep only one of the two"
    } else if line.contains('\\')
        && is_cured_by(format!("{earlier}{}{}", line.replace('\\', "/"), &source[span]))
    {
        "write paths with /, or put the text in 'single quotes'"
    } else {
        PLAIN_CURE
    }
}

/// Good TOML that does not fit the struct.
struct Misfit<'a> {
    source: &'a str,
    span: Range<usize>,
    cause: &'a str,
}

impl Misfit<'_> {
    /// Looks for it among the keys and items of `value`, which is at `path`.
    fn within<T: DeserializeOwned>(&self, value: &DeValue, path: &[&str]) -> Option<Mistake> {
        let entries = || value.as_table().into_iter().flatten();
        if let Some((key, _)) = entries().find(|(key, _)| key.span() == self.span)
            && let Shape::Table(known) = Shape::at::<T>(path)
            && let key = key.get_ref().as_ref()
            && !known.contains(&key)
        {
            return Some(Mistake::new(
                self.span.clone(),
                format!("unknown key `{key}`"),
                key_cure::<T>(key, known),
            ));
        }
        let items = value.as_array().into_iter().flatten().map(|item| (ITEM, item));
        entries().map(|(key, inner)| (key.get_ref().as_ref(), inner)).chain(items).find_map(
            |(step, inner)| {
                let path = [path, &[step]].concat();
                let cure = (inner.span() == self.span)
                    .then(|| self.value_cure(inner.get_ref(), Shape::at::<T>(&path)));
                let mistake =
                    cure.flatten().map(|cure| Mistake::new(self.span.clone(), self.cause, cure));
                mistake.or_else(|| self.within::<T>(inner.get_ref(), &path))
            },
        )
    }

    fn value_cure(&self, found: &DeValue, expected: Shape) -> Option<String> {
        let written = &self.source[self.span.clone()];
        Some(match expected {
            Shape::List if found.is_table() && written.starts_with('[') => {
                format!("write [{written}], with two brackets on each side")
            }
            Shape::List if !found.is_array() => {
                "write a list in brackets, like [\"one\", \"two\"]".into()
            }
            Shape::Table(_) if !found.is_table() => {
                "write a table, like { key = value } or a [section]".into()
            }
            Shape::Any if found.is_integer() || found.is_float() => {
                format!("use a number from {} to {}", i64::MIN, i64::MAX)
            }
            _ => return None,
        })
    }
}

fn key_cure<T: DeserializeOwned>(key: &str, known: &[&str]) -> String {
    // In a tier `queries` is a slip for `max_queries`, and in an entry `files` for `file`.
    let is_slip =
        known.iter().any(|near| *near == format!("max_{key}") || format!("{near}s") == key);
    let has_key = |path| matches!(Shape::at::<T>(path), Shape::Table(keys) if keys.contains(&key));
    // [[problem]] and its like are headings, which cannot be misplaced.
    let is_heading = matches!(Shape::at::<T>(&[key, ITEM]), Shape::Table(_));
    let home = HOMES.iter().find(|(path, _)| !is_slip && !is_heading && has_key(path));
    home.map_or_else(|| text::suggest(key, known), |(_, cure)| (*cure).into())
}
