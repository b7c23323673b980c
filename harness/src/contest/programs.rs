//! The key `programs`: whether a problem takes players that talk in lines, and in which words.

use toml::{Table, Value};

use super::mistake::Mistake;
use super::values::{Checked, Field};
use crate::common::text;
use crate::rules::{Range, Words};

const EXAMPLE: &str = "write true, false, or words like { too_high = \"<\", too_low = \">\" }";
const LONGEST: usize = 1000;

pub fn read(field: &Field) -> Checked<Option<Words>> {
    match field.get_ref() {
        Value::Boolean(false) => Ok(None),
        Value::Boolean(true) => Ok(Some(Words::default())),
        Value::Table(table) => {
            words(table).map(Some).map_err(|(cause, cure)| Mistake::new(field.span(), cause, cure))
        }
        other => Err(Mistake::new(field.span(), format!("`programs` cannot be {other}"), EXAMPLE)),
    }
}

/// The words that are not the default ones, as the contest file would have them.
pub fn written(words: &Words) -> String {
    let usual = Words::default();
    let mut table = Table::new();
    for ((key, word), usual) in Words::KEYS.into_iter().zip(words.all()).zip(usual.all()) {
        if word != usual {
            table.insert(key.into(), word.into());
        }
    }
    if table.is_empty() { "true".into() } else { Value::Table(table).to_string() }
}

/// The error is a cause and its cure.
fn words(table: &Table) -> Result<Words, (String, String)> {
    let mut all = Words::default().all().map(String::from);
    for (key, value) in table {
        let Some(place) = Words::KEYS.iter().position(|known| known == key) else {
            return Err((format!("unknown key `{key}`"), text::suggest(key, &Words::KEYS)));
        };
        let Some(word) = value.as_str() else {
            return Err((
                format!("`{key}` must be text"),
                format!("write it in quotes: \"{value}\""),
            ));
        };
        if word.len() > LONGEST || word.contains(char::is_control) {
            return Err((
                format!("`{key}` is not one line"),
                format!("keep it to {LONGEST} bytes, with no line end"),
            ));
        }
        if key != "opening" && word.trim().is_empty() {
            return Err((format!("`{key}` is empty"), "give each reply a word".into()));
        }
        all[place] = word.into();
    }
    let words = Words::from_all(all);
    let opening = words.opening_line(Range { min: 1, max: 2 }).unwrap_or_default();
    if opening.contains('{') {
        return Err((
            "`opening` has a field that is unknown".into(),
            "use {min}, {max} and {seed}".into(),
        ));
    }
    for [one, two, three] in [
        [&words.too_high, &words.too_low, &words.correct],
        [&words.hotter, &words.colder, &words.same],
    ] {
        if one == two || one == three || two == three {
            let twice = if two == three { two } else { one };
            return Err((
                format!("{twice:?} stands for two replies"),
                "give each reply a word of its own".into(),
            ));
        }
    }
    Ok(words)
}
