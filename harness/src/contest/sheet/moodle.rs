//! Moodle's grading worksheet. Its titles are translated, so a column is also found by its place.

use super::{STATUS_TITLES, Sheet, SheetRow, any_column, column, holds_word, number};
use crate::contest::TeamId;

/// No grading worksheet has fewer columns.
const MIN_COLUMNS: usize = 5;
/// These three lists each hold one word, in some of Moodle's languages.
const GROUP_TITLES: [&str; 6] = ["group", "gruppe", "groupe", "grupo", "gruppo", "گروه"];
const NO: [&str; 7] = ["no", "nein", "non", "não", "nee", "нет", "خیر"];
const DRAFT: [&str; 6] = ["draft", "entwurf", "brouillon", "borrador", "bozza", "پیشنویس"];

/// The number in a cell like "Participant 42", in any language.
pub fn participant(cell: &str) -> Option<&str> {
    let word = cell.trim_end_matches(char::is_numeric);
    if word.is_empty() || word == cell {
        return None;
    }
    Some(&cell[word.len()..])
}

pub fn id_column(titles: &[String], below: &str) -> Option<usize> {
    if let Some(place) = any_column(titles, &["identifier", "id"]) {
        return Some(place);
    }
    // In a translated worksheet it is the first column, whose participants begin below the header.
    let is_full =
        titles.len() >= MIN_COLUMNS && titles[..MIN_COLUMNS].iter().all(|title| !title.is_empty());
    if is_full && participant(&titles[0]).is_none() && participant(below).is_some() {
        return Some(0);
    }
    None
}

pub fn name_column(titles: &[String], id: usize) -> Option<usize> {
    if let Some(place) = any_column(titles, &["full name", "name"]) {
        return Some(place);
    }
    // In a translated worksheet it is the second column, unless grading is anonymous.
    let is_anonymous = any_column(titles, &STATUS_TITLES) == Some(1);
    if id == 0 && titles.len() >= MIN_COLUMNS && !is_anonymous {
        return Some(1);
    }
    None
}

pub fn grade_column(sheet: &Sheet) -> Option<usize> {
    column(&sheet.titles, "grade").or_else(|| Some(maximum_column(sheet)? - 1))
}

pub fn group_column(sheet: &Sheet) -> Option<usize> {
    any_column(&sheet.titles, &GROUP_TITLES)
}

/// In any language, the column for comments follows "Last modified (grade)".
pub fn comment_column(sheet: &Sheet) -> Option<usize> {
    if let Some(place) = column(&sheet.titles, "feedback comments") {
        return Some(place);
    }
    let next = modified_column(sheet)? + 1;
    if next <= maximum_column(sheet)? || sheet.titles.get(next)?.is_empty() {
        return None;
    }
    Some(next)
}

pub fn maximum(sheet: &Sheet) -> Option<&str> {
    Some(&students(sheet).next()?.cells[maximum_column(sheet)?])
}

/// Whether the assignment is graded on a scale of words. Its worksheet lists those words where
/// another has its maximum.
pub fn has_scale(sheet: &Sheet) -> bool {
    if column(&sheet.titles, "maximum grade").is_some() {
        return false;
    }
    let is_worksheet = is_translated(sheet) && modified_column(sheet).is_some();
    column(&sheet.titles, "scale").is_some()
        || (is_worksheet && students(sheet).next().is_some() && maximum_column(sheet).is_none())
}

pub fn is_translated(sheet: &Sheet) -> bool {
    sheet.titles.len() >= MIN_COLUMNS
        && any_column(&sheet.titles, &["identifier", "grade"]).is_none()
}

/// "Grade can be changed" follows the maximum, or the marking workflow's state after that.
pub fn is_locked(sheet: &Sheet) -> impl Fn(&SheetRow) -> bool {
    let places = match (column(&sheet.titles, "grade can be changed"), maximum_column(sheet)) {
        (Some(place), _) => place..place + 1,
        (None, Some(maximum)) => maximum + 1..sheet.titles.len().min(maximum + 3),
        (None, None) => 0..0,
    };
    move |row| any_column(&row.cells[places.clone()], &NO).is_some()
}

pub fn is_draft(sheet: &Sheet) -> impl Fn(&SheetRow) -> bool {
    let status = sheet.status_column();
    move |row| {
        status.is_some_and(|place| DRAFT.iter().any(|word| holds_word(&row.cells[place], word)))
    }
}

/// The rows that Moodle wrote. A team that somebody added by hand has no participant's number.
fn students(sheet: &Sheet) -> impl Iterator<Item = &SheetRow> {
    sheet.rows.iter().filter(|row| row.team.as_ref().is_some_and(TeamId::is_number))
}

/// "Last modified (grade)", which in any language is the last title with brackets.
fn modified_column(sheet: &Sheet) -> Option<usize> {
    sheet.titles.iter().rposition(|title| title.ends_with([')', '）']))
}

/// In a translated worksheet, the maximum is the last column before "Last modified (grade)" that
/// has the same number for every student, and follows a column of grades.
fn maximum_column(sheet: &Sheet) -> Option<usize> {
    if let Some(place) = column(&sheet.titles, "maximum grade")
        && place > 0
    {
        return Some(place);
    }
    if sheet.titles.len() < MIN_COLUMNS {
        return None;
    }
    let first = students(sheet).next()?;
    let end = modified_column(sheet).unwrap_or(sheet.titles.len());
    (2..end).rfind(|&place| {
        let maximum = number(&first.cells[place]);
        let fits = |row: &SheetRow| {
            let grade = row.cells[place - 1].trim();
            number(&row.cells[place]) == maximum && (grade.is_empty() || number(grade).is_some())
        };
        maximum.is_some() && students(sheet).all(fits)
    })
}
