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
        let under = |separator| {
            let top: Vec<Row> = rows(text, separator).take(100).collect();
            (0..top.len()).filter_map(move |place| {
                let Row { number: row, cells, .. } = &top[place];
                let mut firsts = top[place + 1..].iter().filter_map(|row| row.cells.first());
                let below = firsts.find(|cell| !cell.is_empty()).map_or("", String::as_str);
                let id = layout.id_column(cells, below)?;
                let names = layout.name_columns(cells, id);
                Some(Header { layout, separator, row: *row, titles: cells.clone(), id, names })
            })
        };
        let first = SEPARATORS
            .into_iter()
            .flat_map(under)
            .min_by_key(|header| (header.names.is_empty(), header.row));
        let header = first.ok_or_else(|| match &layout.id {
            Some(title) => {
                (1, format!("no column is headed `{title}`; mend `id` in `roster_columns`"))
            }
            None => (1, NO_ID.into()),
        })?;
        layout.missing(&header.titles).map_or(Ok(()), |mistake| Err((header.row, mistake)))?;
        Ok(header)
    }

    /// It comes again where two lists were pasted together.
    pub fn is_repeated_by(&self, Row { cells, .. }: &Row) -> bool {
        [self.id].iter().chain(&self.names).all(|&place| {
            cells
                .get(place..=place)
                .and_then(|cell| sheet::column(cell, &self.titles[place]))
                .is_some()
        })
    }

    /// A code fence around a pasted list, or a total below it. `last` is the team above.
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

    /// `None` for a row that is nobody's. `is_early` holds until the first team.
    pub fn team(&self, row: &Row, is_early: bool) -> Result<Option<Team>, String> {
        let Row { cells, runs_on, .. } = row;
        let (cell, name) = (|column| row.cell(column), self.name(row));
        if *runs_on || cell(self.id).contains('\n') {
            return Err(RUNS_ON.into());
        } else if cells.iter().skip(self.titles.len()).any(|extra| !extra.is_empty()) {
            let separator = char::from(self.separator);
            return Err(format!(
                "it has more cells than the header; put \"quotes\" around a cell with {separator:?} in it, and no space before them"
            ));
        } else if is_rounded_number(cell(self.id)) {
            return Err(format!(
                "the id `{}` is a long number that a spreadsheet has rounded; format the column as text, and enter or import the ids again",
                cell(self.id)
            ));
        }
        // Canvas has "Points Possible" above the students, in the site's language.
        let is_canvas_own =
            is_early && self.layout.site == Some(Site::Canvas) || name == "Points Possible";
        match TeamId::new(self.layout.id_in(cell(self.id))) {
            Some(_) if self.is_repeated_by(row) => Ok(None),
            Some(id) if name.is_empty() => Ok(Some(Team::unnamed(id))),
            Some(id) => Ok(Some(Team { name, ..Team::unnamed(id) })),
            None if name.is_empty() || is_canvas_own => Ok(None),
            None => Err(format!("`{name}` has no id; give one, or delete the row")),
        }
    }
}

/// Like `4.01123E+11`, with a point or a comma.
fn is_rounded_number(id: &str) -> bool {
    id.to_ascii_uppercase().contains("E+") && id.replace(',', ".").parse::<f64>().is_ok()
}
