//! A mistake in a contest file, and how it is shown.

use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::problem::LIMIT_KEYS;
use crate::text;

/// Keys that are easily misplaced, since TOML puts a key that follows a table into that table.
const HOMES: [(&[&str], &str); 5] = [
    (
        &[
            "name",
            "seed",
            "site",
            "submissions",
            "roster",
            "roster_columns",
            "late_percent",
            "late_word",
            "tie_break",
        ],
        "if it is the contest's own, move it above the first [table]",
    ),
    (&LIMIT_KEYS, "move it under [limits], or under [problem.limits] for one problem"),
    (
        &[
            "id",
            "title",
            "statement",
            "files",
            "role",
            "min",
            "max",
            "game",
            "lies",
            "too_high_limit",
            "cost",
            "referee",
            "optimum",
            "strikes",
            "secrets",
            "languages",
            "go_imports",
            "tiers",
        ],
        "if it is a problem's own, move it directly under that [[problem]]",
    ),
    (
        &["max_queries", "max_strange", "max_cost", "max_mean", "share", "cases"],
        "put it in a tier, like tiers = [{ points = 25, max_queries = 10 }]",
    ),
    (&["start", "freeze", "end", "reveal"], "move it under [live]"),
];

#[derive(Debug)]
pub struct Fault {
    span: Range<usize>,
    cause: String,
    cure: String,
}

/// Without its place, for a value that came from no file.
impl std::fmt::Display for Fault {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}; {}", self.cause, self.cure)
    }
}

impl Fault {
    pub fn new(span: Range<usize>, cause: impl Into<String>, cure: impl Into<String>) -> Fault {
        Fault { span, cause: cause.into(), cure: cure.into() }
    }

    pub fn from_toml(error: &toml::de::Error, source: &str) -> Fault {
        let (span, message) = (error.span().unwrap_or(0..0), error.message());
        let quoted: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
        let at_fault = source.get(span.clone()).unwrap_or_default();
        if let Some((key, known)) =
            quoted.split_first().filter(|_| message.starts_with("unknown field"))
        {
            // In a tier `queries` is a slip for `max_queries`, and in an entry `files` for `file`.
            let is_slip = known
                .iter()
                .any(|near| *near == format!("max_{key}") || format!("{near}s") == *key);
            let home = HOMES.iter().find(|(keys, _)| keys.contains(key) && !is_slip);
            let cure = home.map_or_else(|| text::suggest(key, known), |(_, cure)| (*cure).into());
            return Fault::new(span, format!("unknown key `{key}`"), cure);
        }
        let cure = if message.contains("expected a sequence") && at_fault.starts_with('[') {
            format!("write [{at_fault}], with two brackets on each side")
        } else if message.contains("expected a sequence") {
            "write a list in brackets, like [\"one\", \"two\"]".into()
        } else if message.starts_with("invalid type") {
            "write a table, like { key = value } or a [section]".into()
        } else if message.contains("duplicate") {
            "keep only one of the two".into()
        } else if message.contains("escape") || message.contains("unicode") {
            "write paths with /, or put the text in 'single quotes'".into()
        } else if message.contains("overflow") || message.contains("too large") {
            format!("use a number from {} to {}", i64::MIN, i64::MAX)
        } else {
            "write each line as key = value, with text in straight \"double quotes\"".into()
        };
        Fault::new(span, message, cure)
    }

    pub fn render(&self, source: &str, path: &Path) -> String {
        // Of a whole table, the first line is enough.
        let first_line = source.get(self.span.clone()).and_then(|text| text.lines().next());
        let span = self.span.start..self.span.start + first_line.map_or(0, str::len);
        let snippet = Snippet::source(source)
            .path(path.to_string_lossy())
            .annotation(AnnotationKind::Primary.span(span));
        let report = Level::ERROR
            .primary_title(&self.cause)
            .element(snippet)
            .element(Level::HELP.message(&self.cure));
        Renderer::plain().render(&[report]).trim_start_matches("error: ").into()
    }
}
