//! Finds a roster's header, and reads a team from each row below it.

use super::RowMistake;
use super::row::{Row, rows};
use crate::contest::sheet::{self, Layout};
use crate::contest::{Site, Team, TeamId};

const SEPARATORS: [u8; 4] = *b",;\t|";
const RUNS_ON: &str = "a cell runs on into the next rows; close its \"quote\"";
const NO_ID: &str = "no column is headed `id`; put `id` above the column that identifies the teams, name that column in `roster_columns`, or set the `site` that the sheet is from";

pub struct Header<'a> {
    layout: &'a Layout,
    pub separator: u8,
    pub row: u64,
    pub titles: Vec<String>,
    pub id: usize,
    pub names: Vec<usize>,
}

impl<'a> Header<'a> {
    /// The first row with an id and a name, or else with an id, under whichever separator gives one.
    pub fn find(text: &str, layout: &'a Layout) -> Result<Header<'a>, RowMistake> {
        let mut candidates = Vec::new();
        for separator in SEPARATORS {
            candidates.extend(Header::candidates(text, layout, separator));
        }
        let best =
            candidates.into_iter().min_by_key(|header| (header.names.is_empty(), header.row));
        let Some(header) = best else {
            let mistake = match &layout.id {
                Some(title) => {
                    format!("no column is headed `{title}`; mend `id` in `roster_columns`")
                }
                None => NO_ID.into(),
            };
            return Err((1, mistake));
        };
        if let Some(mistake) = layout.missing(&header.titles) {
            return Err((header.row, mistake));
        }
        Ok(header)
    }

    /// Each row near the top that has an id column, when cells are cut at `separator`.
    fn candidates(text: &str, layout: &'a Layout, separator: u8) -> Vec<Header<'a>> {
        let top: Vec<Row> = rows(text, separator).take(100).collect();
        let mut headers = Vec::new();
        for (place, row) in top.iter().enumerate() {
            let mut first_cells = top[place + 1..].iter().map(|row| row.cell(0));
            let below = first_cells.find(|cell| !cell.is_empty()).unwrap_or_default();
            if let Some(id) = layout.id_column(&row.cells, below) {
                let names = layout.name_columns(&row.cells, id);
                let titles = row.cells.clone();
                headers.push(Header { layout, separator, row: row.number, titles, id, names });
            }
        }
        headers
    }

    /// Whether this row is the header again, as it is where two lists were pasted together.
    pub fn is_repeated_by(&self, Row { cells, .. }: &Row) -> bool {
        [self.id].iter().chain(&self.names).all(|&place| {
            cells.get(place).is_some_and(|cell| sheet::same_title(cell, &self.titles[place]))
        })
    }

    /// Whether this row is a code fence around a pasted list, or a total below the list. `last` is
    /// the team above the row.
    pub fn is_no_part_of_the_list(&self, row: &Row, last: Option<&Team>) -> bool {
        let is_fence = row.cell(0).starts_with("```") || row.cell(0).starts_with("~~~");
        let is_summary = |last: &Team| {
            self.layout.is_summary(row.cell(self.id), &self.name(row), &row.cells, &last.id)
        };
        !row.runs_on && (is_fence || last.is_some_and(is_summary))
    }

    fn name(&self, row: &Row) -> String {
        let words = self.names.iter().flat_map(|&column| row.cell(column).split_whitespace());
        words.collect::<Vec<_>>().join(" ")
    }

    /// The team in this row, or `None` if the row is nobody's.
    pub fn team(&self, row: &Row, is_above_all_teams: bool) -> Result<Option<Team>, String> {
        let Row { cells, runs_on, .. } = row;
        let id_cell = row.cell(self.id);
        let name = self.name(row);
        if *runs_on || id_cell.contains('\n') {
            return Err(RUNS_ON.into());
        } else if cells.iter().skip(self.titles.len()).any(|extra| !extra.is_empty()) {
            let separator = char::from(self.separator);
            return Err(format!(
                "it has more cells than the header; put \"quotes\" around a cell with {separator:?} in it, and no space before them"
            ));
        } else if is_rounded_number(id_cell) {
            return Err(format!(
                "the id `{id_cell}` is a long number that a spreadsheet has rounded; format the column as text, and enter or import the ids again"
            ));
        }
        // Canvas has "Points Possible" above the students, in the site's language.
        let is_canvas_own = (is_above_all_teams && self.layout.site == Some(Site::Canvas))
            || name == "Points Possible";
        match TeamId::new(self.layout.id_in(id_cell)) {
            Some(_) if self.is_repeated_by(row) => Ok(None),
            Some(id) if name.is_empty() => Ok(Some(Team::unnamed(id))),
            Some(id) => Ok(Some(Team { name, ..Team::unnamed(id) })),
            None if name.is_empty() || is_canvas_own => Ok(None),
            None => Err(format!("`{name}` has no id; give one, or delete the row")),
        }
    }
}

/// Whether an id looks like `4.01123E+11`, with a point or a comma.
fn is_rounded_number(id: &str) -> bool {
    id.to_ascii_uppercase().contains("E+") && id.replace(',', ".").parse::<f64>().is_ok()
}
