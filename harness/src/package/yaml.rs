//! Reads a package's YAML files, whose values people write in several ways.

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::files::{Fault, Files};

const MAX_SIZE: u64 = 1 << 20;

/// A file that is missing or empty gives the default.
pub fn read<T: DeserializeOwned + Default>(files: &Files, path: &str) -> Result<T, Fault> {
    if files.get(path).is_none() {
        return Ok(T::default());
    }
    let bytes = files.read(path, MAX_SIZE)?;
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    if text
        .lines()
        .map(str::trim)
        .all(|line| line.is_empty() || line.starts_with('#') || line == "---")
    {
        return Ok(T::default());
    }
    serde_saphyr::from_str(&text).map_err(|error| {
        format!("{path} has a mistake, or a key that this judge does not know: {error}")
    })
}

/// A list's items, or the words of a text.
pub fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::Array(items) => items.iter().map(text).collect(),
        other => text(other).split_whitespace().map(Into::into).collect(),
    }
}

pub fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

pub fn number(value: &Value, key: &str, path: &str) -> Result<f64, Fault> {
    let number = text(value).trim().parse::<f64>().ok();
    number
        .filter(|number| number.is_finite())
        .ok_or_else(|| format!("{path}: `{key}` must be a number, and is {value}"))
}
