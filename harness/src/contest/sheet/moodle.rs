//! Moodle's grading worksheet. Its titles are translated, so a column is also found by its place.

use super::{STATUS_TITLES, Sheet, SheetRow, any_column, column, holds_word, number};
use crate::contest::TeamId;

/// No grading worksheet has fewer columns.
const WIDTH: usize = 5;
/// These three are in some of Moodle's languages.
const GROUP_TITLES: [&str; 6] = ["group", "gruppe", "groupe", "grupo", "gruppo", "گروه"];
const NO: [&str; 7] = ["no", "nein", "non", "não", "nee", "нет", "خیر"];
const DRAFT: [&str; 6] = ["draft", "entwurf", "brouillon", "borrador", "bozza", "پیشنویس"];

/// `ID` of "Participant ID", whatever the word.
pub fn participant(cell: &str) -> Option<&str> {
    let word = cell.trim_end_matches(char::is_numeric);
    (!word.is_empty() && word != cell).then(|| &cell[word.len()..])
}

pub fn id_column(titles: &[String], below: &str) -> Option<usize> {
    any_column(titles, &["identifier", "id"]).or_else(|| {
        let is_full =
            titles.len() >= WIDTH && titles[..WIDTH].iter().all(|title| !title.is_empty());
        (is_full && participant(&titles[0]).is_none() && participant(below).is_some()).then_some(0)
    })
}

pub fn name_column(titles: &[String], id: usize) -> Option<usize> {
    any_column(titles, &["full name", "name"]).or_else(|| {
        let is_anonymous = any_column(titles, &STATUS_TITLES) == Some(1);
        (id == 0 && titles.len() >= WIDTH && !is_anonymous).then_some(1)
    })
}

pub fn grade_column(sheet: &Sheet) -> Option<usize> {
    column(&sheet.titles, "grade").or_else(|| Some(maximum_column(sheet)? - 1))
}

pub fn group_column(sheet: &Sheet) -> Option<usize> {
    any_column(&sheet.titles, &GROUP_TITLES)
}

/// In any language, it follows "Last modified (grade)".
pub fn comment_column(sheet: &Sheet) -> Option<usize> {
    column(&sheet.titles, "feedback comments").or_else(|| {
        let next = modified_column(sheet)? + 1;
        (next > maximum_column(sheet)? && !sheet.titles.get(next)?.is_empty()).then_some(next)
    })
}

pub fn maximum(sheet: &Sheet) -> Option<&str> {
    Some(&students(sheet).next()?.cells[maximum_column(sheet)?])
}

/// Such a worksheet lists the scale's words where another has its maximum.
pub fn has_scale(sheet: &Sheet) -> bool {
    if column(&sheet.titles, "maximum grade").is_some() {
        return false;
    }
    let is_worksheet = is_translated(sheet) && modified_column(sheet).is_some();
    column(&sheet.titles, "scale").is_some()
        || is_worksheet && students(sheet).next().is_some() && maximum_column(sheet).is_none()
}

pub fn is_translated(sheet: &Sheet) -> bool {
    sheet.titles.len() >= WIDTH && any_column(&sheet.titles, &["identifier", "grade"]).is_none()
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

/// Without a team that somebody added by hand, which has no participant's number.
fn students(sheet: &Sheet) -> impl Iterator<Item = &SheetRow> {
    sheet.rows.iter().filter(|row| row.team.as_ref().is_some_and(TeamId::is_number))
}

/// "Last modified (grade)", which in any language is the last title with brackets.
fn modified_column(sheet: &Sheet) -> Option<usize> {
    sheet.titles.iter().rposition(|title| title.ends_with([')', '）']))
}

/// In any language, it is the last column before that with one number for all, and follows the grade.
fn maximum_column(sheet: &Sheet) -> Option<usize> {
    let by_contents = || {
        let first = students(sheet).next().filter(|_| sheet.titles.len() >= WIDTH)?;
        (2..modified_column(sheet).unwrap_or(sheet.titles.len())).rfind(|&place| {
            let maximum = number(&first.cells[place]);
            let fits = |row: &SheetRow| {
                let grade = row.cells[place - 1].trim();
                number(&row.cells[place]) == maximum
                    && (grade.is_empty() || number(grade).is_some())
            };
            maximum.is_some() && students(sheet).all(fits)
        })
    };
    column(&sheet.titles, "maximum grade").filter(|&place| place > 0).or_else(by_contents)
}
