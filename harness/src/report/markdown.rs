//! The leaderboard for a forum, a wiki or a README.

use std::io::{self, Write};

use super::grid::{Column, Grid, Kind};
use super::{Audience, words};
use crate::common::text;
use crate::standings::Standings;

pub fn standings(out: &mut dyn Write, standings: &Standings, audience: Audience) -> io::Result<()> {
    let grid = Grid(standings);
    let mut columns = vec![grid.rank(), grid.team(), grid.name(), grid.points()];
    columns.extend(grid.problems_in_brief());
    columns.extend(
        grid.tie_break()
            .into_iter()
            .chain(grid.adjustments(audience))
            .chain(grid.messages(audience)),
    );

    writeln!(out, "# {}\n", escape(&text::line(&standings.contest.name)))?;
    for notice in words::notices(standings, &audience) {
        writeln!(out, "{notice}\n")?;
    }
    let mut line = |cell: &dyn Fn(&Column) -> String| {
        writeln!(out, "| {} |", columns.iter().map(cell).collect::<Vec<_>>().join(" | "))
    };
    line(&|column| escape(&column.title))?;
    line(&|column| if column.kind == Kind::Number { "--:" } else { "---" }.into())?;
    (0..standings.rows.len()).try_for_each(|row| {
        line(&|column| {
            if column.kind == Kind::Text {
                escape(&column.cells[row])
            } else {
                column.cells[row].clone()
            }
        })
    })
}

fn escape(text: &str) -> String {
    let escape = |character: char| match character {
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '&' => "&amp;".into(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '!' | '$' | '@' => {
            format!("\\{character}")
        }
        _ => character.to_string(),
    };
    // A bare address would become a link.
    text.chars().map(escape).collect::<String>().replace("://", "\\://").replace("www.", "www\\.")
}
