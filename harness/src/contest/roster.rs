//! The list of teams: CSV as spreadsheets save it.

use std::collections::BTreeMap;
use std::path::Path;

use csv::{ByteRecord, Reader, ReaderBuilder};

use super::{MAX_TEAMS, Team, TeamId};
use crate::error::{Error, Result};

const SEPARATORS: [u8; 4] = *b",;\t|";
const RUNS_ON: &str = "a cell runs on into the next rows; close its \"quote\"";

#[derive(Debug, Default)]
pub struct Roster {
    /// In the file's order.
    pub teams: Vec<Team>,
    by_id: BTreeMap<TeamId, usize>,
    by_name: BTreeMap<TeamId, Vec<usize>>,
}

struct Row {
    number: u64,
    /// Trimmed.
    cells: Vec<String>,
    /// A quote is left open, and has swallowed what follows.
    runs_on: bool,
}

struct Header {
    separator: u8,
    row: u64,
    id: usize,
    name: Option<usize>,
    width: usize,
}

impl Roster {
    pub fn load(path: &Path) -> Result<Roster> {
        let bytes = super::read_bounded(path, "roster")?;
        Roster::parse(&bytes)
            .map_err(|(row, fault)| Error::Input(format!("{}, row {row}: {fault}", path.display())))
    }

    pub fn by_id(&self, id: &TeamId) -> Option<&Team> {
        self.by_id.get(id).map(|&place| &self.teams[place])
    }

    /// The team with this id, or else all with this name.
    pub fn matching(&self, label: &TeamId) -> Vec<&Team> {
        let named = || {
            self.by_name.get(label).into_iter().flatten().map(|&place| &self.teams[place]).collect()
        };
        self.by_id(label).map_or_else(named, |team| vec![team])
    }

    fn parse(bytes: &[u8]) -> Result<Roster, (u64, String)> {
        let text = str::from_utf8(bytes).map_err(|error| {
            let row = bytes[..error.valid_up_to()].split(|&byte| byte == b'\n').count();
            (row as u64, "this is not UTF-8 text; save it again as \"CSV UTF-8\"".to_owned())
        })?;
        // One kind of line break, so that rows are numbered as a spreadsheet numbers them.
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let header = Header::find(&text)?;
        let mut roster = Roster::default();
        let mut first_rows = Vec::new();
        for Row { number: row, cells, runs_on } in
            rows(&text, header.separator).filter(|row| row.number > header.row)
        {
            if runs_on {
                return Err((row, RUNS_ON.into()));
            }
            let Some(team) = header.team(&cells).map_err(|fault| (row, fault))? else { continue };
            let place = roster.teams.len();
            if let Some(earlier) = roster.by_id.insert(team.id.clone(), place) {
                let (id, twin, twin_row) =
                    (&team.id, &roster.teams[earlier].id, first_rows[earlier]);
                return Err((
                    row,
                    format!(
                        "the id `{id}` repeats `{twin}` of row {twin_row}; give each team its own"
                    ),
                ));
            } else if place == MAX_TEAMS {
                return Err((
                    row,
                    format!("there are more than {MAX_TEAMS} teams; split the contest"),
                ));
            }
            if let Some(name) = TeamId::new(&team.name) {
                roster.by_name.entry(name).or_default().push(place);
            }
            roster.teams.push(team);
            first_rows.push(row);
        }
        Ok(roster)
    }
}

impl Header {
    /// The first row with `id` and `name`, or else with `id`, under whichever separator gives one.
    fn find(text: &str) -> Result<Header, (u64, String)> {
        let under = |separator| {
            rows(text, separator).take(100).filter_map(move |Row { number: row, cells, .. }| {
                let column =
                    |title: &str| cells.iter().position(|cell| cell.eq_ignore_ascii_case(title));
                Some(Header {
                    separator,
                    row,
                    id: column("id")?,
                    name: column("name"),
                    width: cells.len(),
                })
            })
        };
        let first = SEPARATORS
            .into_iter()
            .flat_map(under)
            .min_by_key(|header| (header.name.is_none(), header.row));
        first.ok_or((
            1,
            "no column is headed `id`; put `id` above the column that identifies the teams".into(),
        ))
    }

    /// `None` for an empty row, or the header again where two lists were pasted together.
    fn team(&self, cells: &[String]) -> Result<Option<Team>, String> {
        let cell = |column: usize| cells.get(column).map_or("", String::as_str);
        let name = self.name.map_or("", cell);
        if cells.iter().skip(self.width).any(|extra| !extra.is_empty()) {
            let separator = char::from(self.separator);
            return Err(format!(
                "it has more cells than the header; put \"quotes\" around a cell with {separator:?} in it, and no space before them"
            ));
        } else if cell(self.id).contains('\n') {
            return Err(RUNS_ON.into());
        }
        match TeamId::new(cell(self.id)) {
            Some(id)
                if id.key() == "id"
                    && (self.name.is_none() || name.eq_ignore_ascii_case("name")) =>
            {
                Ok(None)
            }
            Some(id) if name.is_empty() => Ok(Some(Team::unnamed(id))),
            Some(id) => {
                Ok(Some(Team { id, name: name.split_whitespace().collect::<Vec<_>>().join(" ") }))
            }
            None if name.is_empty() => Ok(None),
            None => Err(format!("`{name}` has no id; give one, or delete the row")),
        }
    }
}

fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let mut reader: Reader<&[u8]> = ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let mut record = ByteRecord::new();
    std::iter::from_fn(move || {
        reader.read_byte_record(&mut record).ok().filter(|&more| more)?;
        // A record's position is before the blank lines that the reader passed over.
        let start = record.position()?;
        let blank = text.as_bytes()[start.byte() as usize..]
            .iter()
            .take_while(|&&byte| byte == b'\n')
            .count();
        let cells = record.iter().map(|cell| String::from_utf8_lossy(cell).trim().to_owned());
        let written = &text.as_bytes()[start.byte() as usize..reader.position().byte() as usize];
        let runs_on = written.iter().filter(|&&byte| byte == b'"').count() % 2 == 1
            && record.as_slice().contains(&b'\n');
        Some(Row { number: start.line() + blank as u64, cells: cells.collect(), runs_on })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rosters_as_spreadsheets_save_them_read_like_the_clean_file() {
        for saved in [
            "id,name\n007,\"Doe, A\"\nb,\n",
            "\u{feff}id,name\r\n007,\"Doe, A\"\r\nb,\r\n",
            "ID;Name\n007;Doe, A\n;\n\nb;\n",
            "Course,Algo\nID,CS101\n\nid,name,note\n007,\"Doe, A\",\"two,\nlines\"\nid,name\nb,,5\" tall\n",
            "id,name\n007,\"Doe,\nA\"\nb\n",
            "sep=;\rid;name\r007;Doe, A\rb",
            "Class list, autumn\n\nMail\t NAME \tId\nx\tDoe, A\t 007 \n\t\t\ny\t\tb\n",
        ] {
            let roster = Roster::parse(saved.as_bytes()).unwrap();
            let teams: Vec<_> =
                roster.teams.iter().map(|team| (team.id.spelling(), team.name.as_str())).collect();
            assert_eq!(teams, [("007", "Doe, A"), ("b", "b")], "{saved:?}");
        }
    }

    #[test]
    fn a_faulty_roster_names_the_row_and_the_cure() {
        for (saved, row, words) in [
            (&b"id,name\na,A\nb,Zo\xeb\n"[..], 3, "CSV UTF-8"),
            (b"student,name\na,A\n", 1, "headed `id`"),
            (b"id\r\nAda\r\n\r\n\r\nADA \r\n", 5, "`ADA` repeats `Ada` of row 2"),
            (b"id,name,note\na,A,\"oops\nb,B,x\n", 2, "close its"),
            (b"id,name\n,Nobody\n", 2, "has no id"),
            (b"id,name\na,Doe, A\n", 2, "quotes"),
            (b"id,name\na,\"Doe\nb,B\n", 2, "close its"),
        ] {
            let (at, fault) = Roster::parse(saved).unwrap_err();
            assert!(at == row && fault.contains(words), "row {at}: {fault}");
        }
    }

    #[test]
    fn twenty_thousand_teams_are_the_limit() {
        let roster =
            |teams| (0..teams).fold("id\n".to_owned(), |text, id: usize| text + &format!("{id}\n"));
        assert_eq!(Roster::parse(roster(MAX_TEAMS).as_bytes()).unwrap().teams.len(), MAX_TEAMS);
        assert!(Roster::parse(roster(MAX_TEAMS + 1).as_bytes()).unwrap_err().1.contains("20000"));
    }
}
