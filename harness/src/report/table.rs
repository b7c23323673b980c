//! The leaderboard for a terminal.

use std::io::{self, Write};

use comfy_table::{CellAlignment, Table, presets};

use super::grid::{Column, Grid, Kind};
use super::terminal::{BOLD, indented, verdict_style};
use super::{Audience, words};
use crate::common::text;
use crate::standings::Standings;

pub fn standings(out: &mut dyn Write, standings: &Standings, audience: Audience) -> io::Result<()> {
    let grid = Grid(standings);
    let mut columns = vec![grid.rank(), grid.points()];
    columns.extend(grid.problems_in_brief());
    columns.extend(grid.tie_break().into_iter().chain(grid.adjustments(audience)));
    // Names go last, where right-to-left text cannot upset the columns.
    let (team, name) = (grid.team(), grid.name());
    let named = team.cells != name.cells;
    columns.extend([team].into_iter().chain(named.then_some(name)));

    writeln!(out, "{BOLD}{}{BOLD:#}\n", text::line(&standings.contest.name))?;
    if standings.rows.is_empty() {
        return writeln!(out, "No team has handed anything in.");
    }
    writeln!(out, "{}", lay_out(&columns))?;
    for notice in words::caveats(standings) {
        writeln!(out, "\n{notice}")?;
    }
    for row in &standings.rows {
        for counted in row.counted.iter().flatten() {
            if let Some(message) = audience.message(counted) {
                let verdict = counted.score.summary.verdict;
                let (style, problem) = (verdict_style(verdict.is_ok()), &counted.score.problem.id);
                writeln!(
                    out,
                    "\n{style}{verdict}{style:#} on {problem}: {}",
                    text::line(&row.team.id)
                )?;
                writeln!(out, "{}", indented(&message, 8))?;
            }
        }
    }
    Ok(())
}

pub(super) fn lay_out(columns: &[Column]) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING);
    table.set_header(columns.iter().map(|column| format!("{BOLD}{}{BOLD:#}", column.title)));
    for row in 0..columns[0].cells.len() {
        table.add_row(columns.iter().map(|column| match (column.kind, &column.cells[row]) {
            (Kind::Verdict, cell) => format!("{0}{cell}{0:#}", verdict_style(cell == "ok")),
            (_, cell) => cell.clone(),
        }));
    }
    for (laid_out, column) in table.column_iter_mut().zip(columns) {
        laid_out.set_padding((2, 0));
        if column.kind == Kind::Number {
            laid_out.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
}
