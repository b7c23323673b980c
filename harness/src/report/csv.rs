//! The leaderboard for a spreadsheet or a grade book.

use std::io::{self, Write};

use super::Audience;
use super::grid::{Grid, Kind};
use crate::standings::{Figure, Standings};

pub fn standings(out: &mut dyn Write, standings: &Standings, audience: Audience) -> io::Result<()> {
    let grid = Grid(standings);
    // The fixed columns already show the other figures.
    let unseen = |figure: &Figure| {
        matches!(figure, Figure::NotReproducible(_) | Figure::Strange(_) | Figure::Submitted(_))
    };
    let needs_tie_break = standings.rows.iter().flat_map(|row| &row.deciders).any(unseen);
    let mut columns = vec![grid.rank(), grid.team(), grid.name(), grid.points()];
    columns.extend(grid.problems(6));
    columns.extend(grid.tie_break().filter(|_| needs_tie_break));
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
