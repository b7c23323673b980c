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
    (&["problem", ITEM, "tiers", ITEM], IN_A_TIER),
    (&["live"], "move it under [live]"),
];
pub const IN_A_TIER: &str = "put it in a tier, like tiers = [{ points = 25, max_queries = 10 }]";
const PLAIN_CURE: &str = "write each line as key = value, with text in straight \"double quotes\"";

pub fn read<T: DeserializeOwned>(source: &str) -> Checked<T> {
    toml::from_str(source).map_err(|error| explain::<T>(source, &error))
}

fn explain<T: DeserializeOwned>(source: &str, error: &Error) -> Mistake {
    let span = error.span().unwrap_or(0..0);
    let cause = error.message();
    let Ok(table) = DeTable::parse(source) else {
        return Mistake::new(span.clone(), cause, syntax_cure(source, span));
    };
    let misfit = Misfit { source, span: span.clone(), cause };
    let found = misfit.find_in::<T>(&DeValue::Table(table.into_inner()), &[]);
    found.unwrap_or_else(|| Mistake::new(span, cause, PLAIN_CURE))
}

/// Tries each likely cure on the text, and names the one that gets the parser past the mistake.
fn syntax_cure(source: &str, span: Range<usize>) -> &'static str {
    let (Some(before), Some(after)) = (source.get(..span.start), source.get(span.end..)) else {
        return PLAIN_CURE;
    };
    // `start` replaces the text up to the end of the mistake.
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
    /// Looks for the misfit among the keys and items of `value`, which is at `path`.
    fn find_in<T: DeserializeOwned>(&self, value: &DeValue, path: &[&str]) -> Option<Mistake> {
        let mut children = Vec::new();
        if let Some(table) = value.as_table() {
            for (key, child) in table {
                let name: &str = key.get_ref();
                if key.span() == self.span
                    && let Shape::Table(known) = Shape::at::<T>(path)
                    && !known.contains(&name)
                {
                    let cause = format!("unknown key `{name}`");
                    return Some(Mistake::new(key.span(), cause, key_cure::<T>(name, known)));
                }
                children.push((name, child));
            }
        } else if let Some(items) = value.as_array() {
            children.extend(items.iter().map(|item| (ITEM, item)));
        }
        for (step, child) in children {
            let path = [path, &[step]].concat();
            if child.span() == self.span
                && let Some(cure) = self.value_cure(child.get_ref(), Shape::at::<T>(&path))
            {
                return Some(Mistake::new(child.span(), self.cause, cure));
            }
            if let Some(mistake) = self.find_in::<T>(child.get_ref(), &path) {
                return Some(mistake);
            }
        }
        None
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
    if !is_slip && !is_heading {
        for (path, cure) in HOMES {
            if has_key(path) {
                return cure.into();
            }
        }
    }
    text::suggest(key, known)
}
