//! Colours, headings, and users' text made safe and short.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};

use crate::common::text;

pub const BOLD: Style = Style::new().bold();
pub const SHOWN_LINES: usize = 40;

pub fn verdict_style(good: bool) -> Style {
    if good { AnsiColor::Green } else { AnsiColor::Red }.on_default().bold()
}

/// Users' text, made safe, indented and cut to about `most` lines.
pub fn indented(text: &str, most: usize) -> String {
    excerpt(text, most - most / 4, most / 4)
}

fn excerpt(text: &str, head: usize, tail: usize) -> String {
    let mut lines: Vec<String> =
        text::block(text).lines().map(|line| format!("  {line}")).collect();
    if lines.len() > head + tail + 1 {
        let cut = head..lines.len() - tail;
        lines.splice(cut.clone(), [format!("  [{} lines left out]", cut.len())]);
    }
    lines.join("\n")
}

pub fn heading(out: &mut dyn Write, title: &str) -> io::Result<()> {
    writeln!(out, "\n{BOLD}{title}{BOLD:#}")
}

/// What the player printed, cut to about `most` lines. A traceback comes last, so most of the end is kept.
pub fn output(out: &mut dyn Write, printed: &str, most: usize) -> io::Result<()> {
    if printed.is_empty() {
        return Ok(());
    }
    heading(out, "What the player printed")?;
    writeln!(out, "{}", excerpt(printed, most / 4, most - most / 4))
}
