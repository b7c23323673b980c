//! The list of teams: CSV as spreadsheets save it.

use std::collections::{BTreeMap, BTreeSet};

use csv::{ByteRecord, Reader, ReaderBuilder};

use super::sheet::{self, Layout, Sheet, SheetRow};
use super::{Contest, MAX_TEAMS, Site, Team, TeamId};
use crate::common::error::{Error, Result};

const SEPARATORS: [u8; 4] = *b",;\t|";
const RUNS_ON: &str = "a cell runs on into the next rows; close its \"quote\"";
const NO_ID: &str = "no column is headed `id`; put `id` above the column that identifies the teams, name that column in `roster_columns`, or set the `site` that the sheet is from";
const MAY_RUN_ON: &str =
    "a cell has several lines that look like rows; if they are teams, mend its \"quotes\"";

/// A row's number, and what is wrong with it.
type RowMistake = (u64, String);

#[derive(Debug, Default)]
pub struct Roster {
    /// In the file's order.
    pub teams: Vec<Team>,
    pub warnings: Vec<String>,
    pub sheet: Sheet,
    late: BTreeSet<TeamId>,
    by_id: BTreeMap<TeamId, usize>,
    by_name: BTreeMap<TeamId, Vec<usize>>,
}

struct Row {
    number: u64,
    /// Trimmed.
    cells: Vec<String>,
    untrimmed: Vec<String>,
    /// A quote is left open, and has swallowed what follows.
    runs_on: bool,
    /// If it has several lines, the fewest cells that one of them would have as a row.
    narrowest_line: Option<usize>,
}

struct Header<'a> {
    layout: &'a Layout,
    separator: u8,
    row: u64,
    titles: Vec<String>,
    id: usize,
    names: Vec<usize>,
}

impl Roster {
    /// `None` for a contest without one.
    pub fn of(contest: &Contest) -> Result<Option<Roster>> {
        let Some(path) = &contest.roster else { return Ok(None) };
        let bytes = super::read_bounded(path, "roster")?;
        let locate = |(row, mistake): RowMistake| {
            format!("{}, row {row}: {}", path.display(), crate::common::text::line(mistake))
        };
        let (roster, doubts) = Roster::parse(&bytes, &contest.layout).map_err(|mistakes| {
            Error::Input(mistakes.into_iter().map(locate).collect::<Vec<_>>().join("\n"))
        })?;
        // Canvas marks the files themselves.
        let needs_marks = contest.late_percent.is_some() && contest.site() != Some(Site::Canvas);
        let late = match roster.sheet.late_teams() {
            Ok(teams) => teams.cloned().collect(),
            Err(why) if needs_marks => {
                let path = path.display();
                return Err(Error::Input(format!(
                    "{path}: `late_percent` needs late marks, but {why}"
                )));
            }
            Err(_) => BTreeSet::new(),
        };
        Ok(Some(Roster { warnings: doubts.into_iter().map(locate).collect(), late, ..roster }))
    }

    pub fn is_late(&self, id: &TeamId) -> bool {
        self.late.contains(id)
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

    /// The roster and what is doubtful in it, or else every mistake.
    fn parse(bytes: &[u8], layout: &Layout) -> Result<(Roster, Vec<RowMistake>), Vec<RowMistake>> {
        let text = str::from_utf8(bytes).map_err(|error| {
            let row = bytes[..error.valid_up_to()].split(|&byte| byte == b'\n').count();
            vec![(row as u64, "this is not UTF-8 text; save it again as \"CSV UTF-8\"".to_owned())]
        })?;
        // One kind of line break, so that rows are numbered as a spreadsheet numbers them.
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let header = Header::find(&text, layout).map_err(|mistake| vec![mistake])?;
        let titles = header.titles.clone();
        let team_columns = [&[header.id], &header.names[..]].concat();
        let sheet = Sheet { layout: layout.clone(), titles, team_columns, rows: Vec::new() };
        let mut roster = Roster { sheet, ..Roster::default() };
        let (mut team_rows, mut doubts, mut mistakes) = (Vec::new(), Vec::new(), Vec::new());
        for row in rows(&text, header.separator).filter(|row| row.number >= header.row) {
            if header.is_no_part_of_the_list(&row, roster.teams.last()) {
                continue;
            }
            if row.narrowest_line.is_some_and(|cells| cells >= header.titles.len()) {
                doubts.push((row.number, MAY_RUN_ON.into()));
            }
            let team = header.team(&row, roster.teams.is_empty());
            if !header.is_repeated_by(&row) && row.cells.iter().any(|cell| !cell.is_empty()) {
                let mut cells = row.untrimmed;
                cells.resize(header.titles.len(), String::new());
                let team = team.iter().flatten().next().map(|team| team.id.clone());
                roster.sheet.rows.push(SheetRow { team, cells });
            }
            let added = match team {
                Ok(None) => continue,
                Ok(Some(team)) => roster.add(team, &team_rows),
                Err(mistake) => Err(mistake),
            };
            match added {
                Ok(()) => team_rows.push(row.number),
                Err(mistake) => mistakes.push((row.number, mistake)),
            }
            if team_rows.len() + mistakes.len() > MAX_TEAMS {
                let mistake = format!("there are more than {MAX_TEAMS} teams; split the contest");
                mistakes.push((row.number, mistake));
                break;
            }
        }
        if mistakes.is_empty() { Ok((roster, doubts)) } else { Err(mistakes) }
    }

    /// `rows` has the row of each team so far.
    fn add(&mut self, team: Team, rows: &[u64]) -> Result<(), String> {
        if let Some(&earlier) = self.by_id.get(&team.id) {
            let (id, twin, row) = (&team.id, &self.teams[earlier].id, rows[earlier]);
            return Err(format!(
                "the id `{id}` repeats `{twin}` of row {row}; give each team its own"
            ));
        }
        let place = self.teams.len();
        self.by_id.insert(team.id.clone(), place);
        if let Some(name) = TeamId::new(&team.name) {
            self.by_name.entry(name).or_default().push(place);
        }
        self.teams.push(team);
        Ok(())
    }
}

impl<'a> Header<'a> {
    /// The first row with an id and a name, or else with an id, under whichever separator gives one.
    fn find(text: &str, layout: &'a Layout) -> Result<Header<'a>, RowMistake> {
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
    fn is_repeated_by(&self, Row { cells, .. }: &Row) -> bool {
        [self.id].iter().chain(&self.names).all(|&place| {
            cells
                .get(place..=place)
                .and_then(|cell| sheet::column(cell, &self.titles[place]))
                .is_some()
        })
    }

    /// A code fence around a pasted list, or a total below it. `last` is the team above.
    fn is_no_part_of_the_list(&self, row: &Row, last: Option<&Team>) -> bool {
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
    fn team(&self, row: &Row, is_early: bool) -> Result<Option<Team>, String> {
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

impl Row {
    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }
}

/// Like `4.01123E+11`, with a point or a comma.
fn is_rounded_number(id: &str) -> bool {
    id.to_ascii_uppercase().contains("E+") && id.replace(',', ".").parse::<f64>().is_ok()
}

/// The reader forgives a quote that is closed in mid-cell or never. So each cell of several lines
/// is looked for as it should have been written.
fn runs_on(record: &ByteRecord, written: &str) -> bool {
    let mut tall = record.iter().filter(|cell| cell.contains(&b'\n')).map(String::from_utf8_lossy);
    let found = tall.try_fold(written, |rest, cell| {
        let after = |cell: &str| rest.split_once(&format!("\"{}\"", cell.replace('"', "\"\"")));
        Some(after(&cell).or_else(|| after(cell.trim_end_matches(' ')))?.1)
    });
    found.is_none()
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
        let untrimmed: Vec<String> =
            record.iter().map(|cell| String::from_utf8_lossy(cell).into()).collect();
        let written = &text[start.byte() as usize..reader.position().byte() as usize];
        let widths = written
            .trim_matches('\n')
            .lines()
            .map(|line| line.split(char::from(separator)).count());
        Some(Row {
            number: start.line() + blank as u64,
            cells: untrimmed.iter().map(|cell| cell.trim().into()).collect(),
            untrimmed,
            runs_on: runs_on(&record, written),
            narrowest_line: widths.min().filter(|_| record.as_slice().contains(&b'\n')),
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(bytes: &[u8]) -> Result<(Roster, Vec<RowMistake>), Vec<RowMistake>> {
        Roster::parse(bytes, &Layout::default())
    }

    #[test]
    fn rosters_as_spreadsheets_save_them_read_like_the_clean_file() {
        for saved in [
            "id,name\n007,\"Doe, A\"\nb,\n",
            "\u{feff}id,name\r\n007,\"Doe, A\"\r\nb,\r\n",
            "ID;Name\n007;Doe, A\n;\n\nb;\n",
            "Course,Algo\nID,CS101\n\nid,name,note\n007,\"Doe, A\",\"two,\nlines\"\nid,name\nb,,5\" tall\n",
            "id,name\n007,\"Doe,\nA\"\nb\n",
            "id,name,note,height\n007,\"Doe, A\",\"said \"\"hi\"\",\n\nleft\" ,5\" tall\nb\n",
            "```csv\nid,name\n007,\"Doe, A\"\nb,\n```\n",
            "id,name,grade\n007,\"Doe, A\",1\nb,,2\nTotal,,\nAverage:,2 students,1.5\n,Sum,3\n",
            "sep=;\rid;name\r007;Doe, A\rb",
            "Class list, autumn\n\nMail\t NAME \tId\nx\tDoe, A\t 007 \n\t\t\ny\t\tb\n",
        ] {
            let (roster, doubts) = parse(saved.as_bytes()).unwrap();
            assert_eq!(doubts, []);
            let teams: Vec<_> =
                roster.teams.iter().map(|team| (team.id.spelling(), team.name.as_str())).collect();
            assert_eq!(teams, [("007", "Doe, A"), ("b", "b")], "{saved:?}");
        }
    }

    #[test]
    fn a_team_may_be_called_as_a_total_is() {
        for saved in ["id\nhalves\nmean\n", "id,name\n1,A\ntotal,Total Recall\n", "id\n1\njury\n"] {
            assert_eq!(parse(saved.as_bytes()).unwrap().0.teams.len(), 2, "{saved}");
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
            (b"id,name\na,\"Ann\nb,Bob\nc,Cy\nd,\"Di\ne,Ed\n", 2, "close its"),
            (b"id,name\na,\"Ann\nb,\"Bob\"\nc,\"Cy\n", 2, "close its"),
            (b"id,name,\"note\na,A,x\n", 1, "close its"),
            (b"id\n4e11\n4.01123E+11\n", 3, "as text"),
            (b"id;name\n4,01123E+11;A\n", 2, "as text"),
            (b"id\n4e+11\n", 2, "as text"),
        ] {
            let (at, mistake) = parse(saved).unwrap_err().remove(0);
            assert!(at == row && mistake.contains(words), "row {at}: {mistake}");
        }
    }

    #[test]
    fn twenty_thousand_teams_are_the_limit() {
        let roster =
            |teams| (0..teams).fold("id\n".to_owned(), |text, id: usize| text + &format!("{id}\n"));
        assert_eq!(parse(roster(MAX_TEAMS).as_bytes()).unwrap().0.teams.len(), MAX_TEAMS);
        assert!(parse(roster(MAX_TEAMS + 1).as_bytes()).unwrap_err()[0].1.contains("20000"));
    }
}
