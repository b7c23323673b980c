//! What a submission's games came to: their queries, their time and their spread.

use std::io::{self, Write};
use std::time::Duration;

use super::style::heading;
use crate::common::text::{self, count};
use crate::report::grid::{Column, Kind};
use crate::report::{table, words};
use crate::rules::Unit;
use crate::standings::Score;

const BAR_WIDTH: u64 = 40;

pub fn all(out: &mut dyn Write, score: &Score) -> io::Result<()> {
    optimum(out, score)?;
    totals(out, score)?;
    if !score.summary.verdict.stops_submission() {
        heading(out, &format!("Secrets, by their {}", words::unit(score.problem)))?;
        histogram(out, score)?;
    }
    Ok(())
}

pub fn optimum(out: &mut dyn Write, score: &Score) -> io::Result<()> {
    let rows = words::against_optimum(score);
    if rows.is_empty() {
        return Ok(());
    }
    heading(out, if score.problem.play.game.unit() == Unit::Cost { "Cost" } else { "Queries" })?;
    let column = |(place, title): (usize, &str)| Column {
        title: title.into(),
        kind: if place == 0 { Kind::Text } else { Kind::Number },
        cells: rows.iter().map(|row| row[place].clone()).collect(),
    };
    let columns: Vec<Column> =
        ["", "yours", "optimum", "distance"].into_iter().enumerate().map(column).collect();
    writeln!(out, "{}", table::lay_out(&columns))
}

fn totals(out: &mut dyn Write, score: &Score) -> io::Result<()> {
    let (counts, usage) = (score.summary.counts, score.summary.usage);
    let (games, strange) = (
        count(counts.games, "game", "games"),
        match score.problem.play.interactive() {
            Some(_) => String::new(),
            None => format!(", {}", count(counts.strange, "strange guess", "strange guesses")),
        },
    );
    let (cpu, memory) =
        (Duration::from_micros(usage.cpu_microseconds), text::bytes(usage.peak_memory_bytes));
    writeln!(
        out,
        "\n{games}, {} lost{strange}; {cpu:.0?} of CPU, at most {memory} of memory",
        counts.lost
    )?;
    reproducibility(out, score)
}

pub fn reproducibility(out: &mut dyn Write, score: &Score) -> io::Result<()> {
    if score.is_unreproducible() {
        writeln!(out, "Not reproducible. {}", words::not_reproducible(score))?;
    }
    Ok(())
}

fn histogram(out: &mut dyn Write, score: &Score) -> io::Result<()> {
    let histogram = &score.summary.histogram;
    let width = histogram.bins().map(|(queries, _)| words::span(&queries).len()).max().unwrap_or(0);
    for (queries, games) in histogram.bins() {
        let bar = "█"
            .repeat((u64::from(games) * BAR_WIDTH).div_ceil(histogram.tallest().into()) as usize);
        writeln!(out, "  {:>width$} |{bar} {games}", words::span(&queries))?;
    }
    Ok(())
}
