//! How the contest file says to read its roster, and which columns and rows identify the teams.

use super::{any_column, column, moodle, number};
use crate::common::text;
use crate::contest::{Site, TeamId};

/// What people call a row that sums up the others.
const SUMMARIES: [&str; 12] = [
    "total",
    "totals",
    "sum",
    "average",
    "mean",
    "median",
    "summe",
    "gesamt",
    "moyenne",
    "promedio",
    "جمع",
    "میانگین",
];

#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub site: Option<Site>,
    /// These five are the titles in `roster_columns`.
    pub id: Option<String>,
    pub name: Option<String>,
    pub grade: Option<String>,
    pub status: Option<String>,
    pub group: Option<String>,
    pub late_word: Option<String>,
}

impl Layout {
    /// Whether the sheet goes back into a site, where each of its cells may change something.
    pub fn is_imported(&self) -> bool {
        matches!(self.site, Some(Site::Moodle | Site::Canvas))
    }

    /// The column of ids, if `titles` is the header. `below` is the next first cell under it that
    /// is not empty.
    pub fn id_column(&self, titles: &[String], below: &str) -> Option<usize> {
        match (&self.id, self.site) {
            (Some(title), _) => column(titles, title),
            (None, Some(Site::Moodle)) => moodle::id_column(titles, below),
            (None, _) => column(titles, "id"),
        }
    }

    /// The columns that make up a name, in order.
    pub fn name_columns(&self, titles: &[String], id: usize) -> Vec<usize> {
        let found = match (&self.name, self.site) {
            (Some(title), _) => column(titles, title),
            (None, Some(Site::Moodle)) => moodle::name_column(titles, id),
            (None, Some(Site::Canvas)) => {
                if let [Some(first), Some(last)] =
                    ["firstname", "lastname"].map(|title| column(titles, title))
                {
                    return vec![first, last];
                }
                match any_column(titles, &["student", "name"]) {
                    // In a translated sheet, the name is still the column before the id.
                    None if id == 1 => Some(0),
                    found => found,
                }
            }
            (None, _) => column(titles, "name"),
        };
        found.into_iter().collect()
    }

    pub fn id_in<'a>(&self, cell: &'a str) -> &'a str {
        let id = TeamId::without_zero_decimals(cell);
        match self.site {
            Some(Site::Moodle) => moodle::participant(id).unwrap_or(id),
            _ => id,
        }
    }

    /// Whether somebody added this row below the teams, as a total or the like. A team may well be
    /// called `average`, so the word alone is not enough. `last` is the id of the team above.
    pub fn is_summary(&self, id: &str, name: &str, cells: &[String], last: &TeamId) -> bool {
        let begins_with = |cell: &str, words: &[&str]| {
            let first = cell.split([' ', ':']).next().unwrap_or_default();
            words.contains(&first.to_lowercase().as_str())
        };
        if id.is_empty() {
            return begins_with(name, &SUMMARIES);
        }
        let is_nameless = name.is_empty() || name.starts_with(|first: char| first.is_numeric());
        let breaks_the_numbers = last.is_number() && !id.ends_with(char::is_numeric);
        let has_figures = cells.iter().any(|cell| number(cell).is_some());
        if begins_with(id, &SUMMARIES) {
            is_nameless && (last.is_number() || has_figures || begins_with(id, &["total"]))
        } else {
            // A site's students all have numbers and names, so this holds in any language.
            is_nameless && breaks_the_numbers && self.is_imported()
        }
    }

    /// The mistake to report, if the header lacks a title that `roster_columns` names.
    pub fn missing(&self, titles: &[String]) -> Option<String> {
        let mut wanted = [&self.name, &self.grade, &self.status, &self.group].into_iter().flatten();
        let title = wanted.find(|title| column(titles, title).is_none())?;
        let known: Vec<&str> = titles.iter().map(String::as_str).collect();
        let cure = text::suggest(title, &known);
        Some(format!("`roster_columns` names `{title}`, but no column is headed so; {cure}"))
    }
}
