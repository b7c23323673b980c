//! An auditor's cases, with the right list beside the one that it returned.

use std::io::{self, Write};

use super::style::{SHOWN_LINES, heading, indented};
use crate::common::text;
use crate::report::case::{self, Comparison, Row};
use crate::report::grid::{Column, Kind};
use crate::report::table;
use crate::rules::PlayedCase;

pub fn review(out: &mut dyn Write, witness: &PlayedCase) -> io::Result<()> {
    heading(out, case::witness_title(witness))?;
    whole(out, witness)
}

/// There may be five of these, so each is kept short.
pub fn in_brief(out: &mut dyn Write, played: &PlayedCase, command: &str) -> io::Result<()> {
    heading(out, &case::group_title(played))?;
    writeln!(out, "{}", indented(&played.loss_in_words().unwrap_or_default(), SHOWN_LINES))?;
    if let Some(rule) = Comparison::of(played).rule_at_stake {
        writeln!(out, "  {}", text::line(rule))?;
    }
    writeln!(out, "  To see it again: {}", text::line(command))
}

pub fn whole(out: &mut dyn Write, played: &PlayedCase) -> io::Result<()> {
    let comparison = Comparison::of(played);
    if comparison.rows.is_empty() {
        return writeln!(out, "  {}\n  {}", comparison.title, case::NO_GUESS);
    }
    let column = |title: &str, kind, cell: fn(&Row) -> String| Column {
        title: title.into(),
        kind,
        cells: comparison.rows.iter().map(|row| text::line(cell(row))).collect(),
    };
    let columns = [
        column("#", Kind::Number, |row| row.number.to_string()),
        column("right", Kind::Text, |row| row.right.clone()),
        column("returned", Kind::Text, |row| row.returned.clone()),
        column("", Kind::Text, |row| if row.is_parting { "<- they part here" } else { "" }.into()),
    ];
    writeln!(out, "  {}\n{}", comparison.title, table::lay_out(&columns))?;
    if let Some(rule) = &comparison.rule_at_stake {
        writeln!(out, "  {}", text::line(rule))?;
    }
    Ok(())
}
