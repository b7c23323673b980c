//! How a game against an interactor is put in words, for the terminal and for pages.

use super::{Outcome, words};
use crate::rules::{Dialogue, Line, Occasion};

/// How many lines of a long dialogue feedback shows from its start, and from its end.
const FIRST_LINES: usize = 40;
const LAST_LINES: usize = 20;
const WIDEST: usize = 400;

pub enum Row {
    Line(Line),
    /// So many lines are not shown.
    LeftOut(u64),
}

pub fn witness_title(outcome: &Outcome, dialogue: &Dialogue) -> String {
    let which = match dialogue.occasion {
        // A limit loses only its own game there.
        Occasion::Case(_) if !outcome.withheld && !dialogue.ending.is_win() => {
            "The first lost game".into()
        }
        _ => words::which_game(outcome, dialogue.verdict()),
    };
    format!("{which}: {}", dialogue.occasion)
}

pub fn sample_title(dialogue: &Dialogue) -> String {
    format!("The {}: {}", dialogue.occasion, dialogue.verdict())
}

/// All that the record has.
pub fn whole(dialogue: &Dialogue) -> Vec<Row> {
    let mut rows: Vec<Row> = dialogue.lines.iter().cloned().map(Row::Line).collect();
    if let Some(cut) = dialogue.cut {
        rows.insert(cut.after.min(rows.len()), Row::LeftOut(cut.lines));
    }
    rows
}

/// Its first and its last lines, none of them very long.
pub fn abridged(dialogue: &Dialogue) -> Vec<Row> {
    let mut rows = whole(dialogue);
    if rows.len() > FIRST_LINES + LAST_LINES + 1 {
        let lines = |row: Row| if let Row::LeftOut(lines) = row { lines } else { 1 };
        let left_out = rows.drain(FIRST_LINES..rows.len() - LAST_LINES).map(lines).sum();
        rows.insert(FIRST_LINES, Row::LeftOut(left_out));
    }
    for row in &mut rows {
        if let Row::Line(line) = row
            && let Some((end, _)) = line.text.char_indices().nth(WIDEST)
        {
            line.text.replace_range(end.., " …");
        }
    }
    rows
}
