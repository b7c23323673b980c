//! The leaderboard for a spreadsheet or a grade book.

use std::io::{self, Write};

use super::Audience;
use super::grid::{Column, Grid, Kind};
use crate::standings::{Figure, Standing, Standings};

pub fn standings(out: &mut dyn Write, standings: &Standings, audience: Audience) -> io::Result<()> {
    let grid = Grid(standings);
    // The fixed columns already show the other figures.
    let unseen = |figure: &Figure| {
        matches!(figure, Figure::NotReproducible(_) | Figure::Strange(_) | Figure::Submitted(_))
    };
    let needs_tie_break = standings.rows.iter().flat_map(|row| &row.deciders).any(unseen);
    let when_final = |mut column: Column| {
        for (cell, row) in column.cells.iter_mut().zip(&standings.rows) {
            if row.has_left_out() || row.waits.contains(&true) {
                cell.clear();
            }
        }
        column
    };
    let mut columns =
        vec![when_final(grid.rank()), grid.team(), grid.name(), when_final(grid.points())];
    for problem in 0..standings.contest.problems.len() {
        columns.extend(of_problem(&grid, problem));
    }
    if needs_tie_break {
        columns.extend(grid.tie_break().map(when_final));
    }
    columns.extend(grid.adjustments(audience));
    columns.extend(grid.messages(audience));

    let titles = columns.iter().map(|column| as_text(&column.title)).collect();
    let rows = (0..standings.rows.len()).map(|row| {
        let cells = columns.iter().map(|column| match column.kind {
            Kind::Text => as_text(&column.cells[row]),
            Kind::Number | Kind::Verdict => column.cells[row].clone(),
        });
        cells.collect()
    });
    out.write_all(&spreadsheet(titles, rows)?)
}

/// A sheet has no place for a notice, so a figure that may still change gives way to a word.
fn of_problem(grid: &Grid, problem: usize) -> [Column; 4] {
    let [mut points, mut verdict, mut worst, mut mean] = grid.problem(problem, 6);
    for (place, row) in grid.0.rows.iter().enumerate() {
        if let Some(word) = why_open(row, problem) {
            (points.cells[place], verdict.cells[place]) = (word.into(), word.into());
            (worst.cells[place], mean.cells[place]) = Default::default();
        }
    }
    [points, verdict, worst, mean]
}

fn why_open(row: &Standing, problem: usize) -> Option<&'static str> {
    if row.left_out[problem] > 0 { Some("frozen") } else { row.waits[problem].then_some("waiting") }
}

/// With a byte order mark, without which Excel takes UTF-8 for a local encoding.
pub fn spreadsheet(
    titles: Vec<String>,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> io::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::from("\u{feff}"));
    [titles].into_iter().chain(rows).try_for_each(|row| writer.write_record(row))?;
    writer.into_inner().map_err(|error| error.into_error())
}

/// Keeps a spreadsheet from running a cell as a formula, even one that splits cells at `;` or a tab.
pub fn as_text(cell: &str) -> String {
    let defuse = |part: &str| {
        let formula = part
            .trim_start_matches(|sign: char| sign.is_whitespace() || sign == '"')
            .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        format!("{}{part}", if formula { "'" } else { "" })
    };
    cell.split_inclusive([';', '\t']).map(defuse).collect()
}
