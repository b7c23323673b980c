//! Cuts CSV text into rows, numbered as a spreadsheet numbers them.

use csv::{ByteRecord, ReaderBuilder};

pub struct Row {
    pub number: u64,
    /// The cells without the spaces around them.
    pub cells: Vec<String>,
    pub untrimmed: Vec<String>,
    /// A quote is left open, and has swallowed what follows.
    pub runs_on: bool,
    /// If the row has several lines, the fewest cells that one of them would have as a row of its
    /// own.
    pub narrowest_line: Option<usize>,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }
}

/// Whether a quote was left open. The CSV reader forgives a quote that is closed in mid-cell or
/// never, so we check that each cell of several lines stands properly quoted in `written`.
fn runs_on(record: &ByteRecord, written: &str) -> bool {
    let quoted = |cell: &str| format!("\"{}\"", cell.replace('"', "\"\""));
    let mut rest = written;
    for cell in record.iter().filter(|cell| cell.contains(&b'\n')) {
        let cell = String::from_utf8_lossy(cell);
        let found = rest
            .split_once(&quoted(&cell))
            .or_else(|| rest.split_once(&quoted(cell.trim_end_matches(' '))));
        let Some((_, after)) = found else { return true };
        rest = after;
    }
    false
}

fn narrowest_line(record: &ByteRecord, written: &str, separator: u8) -> Option<usize> {
    if !record.as_slice().contains(&b'\n') {
        return None;
    }
    let lines = written.trim_matches('\n').lines();
    lines.map(|line| line.split(char::from(separator)).count()).min()
}

pub fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let mut reader = ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let mut record = ByteRecord::new();
    std::iter::from_fn(move || {
        let Ok(true) = reader.read_byte_record(&mut record) else { return None };
        // A record's position is before the blank lines that the reader passed over.
        let start = record.position()?;
        let blank = text.as_bytes()[start.byte() as usize..]
            .iter()
            .take_while(|&&byte| byte == b'\n')
            .count();
        let untrimmed: Vec<String> =
            record.iter().map(|cell| String::from_utf8_lossy(cell).into()).collect();
        let written = &text[start.byte() as usize..reader.position().byte() as usize];

        Some(Row {
            number: start.line() + blank as u64,
            cells: untrimmed.iter().map(|cell| cell.trim().into()).collect(),
            untrimmed,
            runs_on: runs_on(&record, written),
            narrowest_line: narrowest_line(&record, written, separator),
        })
    })
}
