//! Cuts CSV text into rows, numbered as a spreadsheet numbers them.

use csv::{ByteRecord, ReaderBuilder};

pub struct Row {
    pub number: u64,
    /// Trimmed.
    pub cells: Vec<String>,
    pub untrimmed: Vec<String>,
    /// A quote is left open, and has swallowed what follows.
    pub runs_on: bool,
    /// If it has several lines, the fewest cells that one of them would have as a row.
    pub narrowest_line: Option<usize>,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }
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

pub fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let mut reader = ReaderBuilder::new()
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
