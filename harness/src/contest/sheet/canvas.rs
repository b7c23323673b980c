//! The export of Canvas's gradebook, and what its importer takes back.

use super::{Sheet, is_one_of};

/// The importer finds these by their places, and wants `Section` after the others.
const IDENTIFYING: [&str; 9] = [
    "student",
    "lastname",
    "firstname",
    "id",
    "sis user id",
    "sis login id",
    "integration id",
    "root account",
    "section",
];

/// The importer passes over a title that holds any of these, in this letter case.
const TOTALS: [&str; 8] = [
    "Current Score",
    "Current Points",
    "Current Grade",
    "Final Score",
    "Final Points",
    "Final Grade",
    "Override Score",
    "Override Grade",
];

/// The columns of assignments. Read-only columns are returned only if there is no other, since the
/// total of a grading period can look like an assignment.
pub fn assignments(sheet: &Sheet) -> Vec<usize> {
    let places = 0..sheet.titles.len();
    let (read_only, writable): (Vec<usize>, Vec<usize>) = places
        .filter(|&place| is_assignment(&sheet.titles[place]))
        .partition(|&place| is_read_only(sheet, place));
    if writable.is_empty() { read_only } else { writable }
}

pub fn identifies_a_student(title: &str) -> bool {
    is_one_of(title, &IDENTIFYING)
}

pub fn maximum(sheet: &Sheet, place: usize) -> Option<&str> {
    above_the_students(sheet, place).find(|cell| cell.contains(char::is_numeric))
}

/// Why the importer would drop this column, and the cure.
pub fn why_dropped(sheet: &Sheet, place: usize) -> Option<String> {
    let title = &sheet.titles[place];
    if is_read_only(sheet, place) {
        return Some(format!(
            "the column `{title}` is marked (read only), so Canvas would drop it; name the assignment's own column in `roster_columns`"
        ));
    }
    let words = TOTALS.iter().find(|words| title.contains(*words))?;
    Some(format!(
        "Canvas's importer passes over `{title}`, since that title holds \"{words}\"; rename the assignment in Canvas, and download the sheet again"
    ))
}

/// Canvas ends an assignment's title with its number, like `HW2 (555)`.
fn is_assignment(title: &str) -> bool {
    let id = title.strip_suffix(')').and_then(|rest| rest.rsplit_once(" ("));
    id.is_some_and(|(_, id)| id.parse::<u64>().is_ok())
}

/// Canvas writes "(read only)" above the students. The words are translated, but the brackets stay.
fn is_read_only(sheet: &Sheet, place: usize) -> bool {
    above_the_students(sheet, place).any(|cell| cell.starts_with(['(', '（']))
}

/// The cells of "Points Possible" and of the posting policy.
fn above_the_students(sheet: &Sheet, place: usize) -> impl Iterator<Item = &str> {
    let rows = sheet.rows.iter().take_while(|row| row.team.is_none());
    rows.map(move |row| row.cells[place].trim())
}
