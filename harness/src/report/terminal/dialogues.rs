//! Games against an interactor, as conversations.

use std::io::{self, Write};

use super::figures;
use super::style::{BOLD, SHOWN_LINES, heading, indented, verdict_style};
use crate::common::text::{self, count};
use crate::report::dialogue::{self, Row};
use crate::report::{Review, words};
use crate::rules::{Dialogue, Line, Speaker};
use crate::standings::Score;

pub fn groups(out: &mut dyn Write, score: &Score) -> io::Result<()> {
    let Some(groups) = score.groups() else { return Ok(()) };
    heading(out, "Groups")?;
    for group in groups {
        let (style, verdict) = (verdict_style(group.verdict.is_ok()), group.verdict.name());
        writeln!(
            out,
            "  {style}{verdict:12}{style:#} {:>6}  {}",
            group.points,
            text::line(&group.name)
        )?;
    }
    Ok(())
}

pub fn review(out: &mut dyn Write, review: &Review, witness: &Dialogue) -> io::Result<()> {
    let score = &review.outcome.score;
    if !review.outcome.withheld && score.problem.package().is_none() {
        figures::all(out, score)?;
    } else if !review.outcome.withheld {
        let counts = &score.summary.counts;
        writeln!(
            out,
            "\n{} played, {} lost",
            words::games(score.problem, counts.games),
            counts.lost
        )?;
    }
    heading(out, &text::line(dialogue::witness_title(&review.outcome, witness)))?;
    conversation(out, witness, dialogue::abridged(witness))
}

pub fn sample(out: &mut dyn Write, sample: &Dialogue) -> io::Result<()> {
    heading(out, &text::line(dialogue::sample_title(sample)))?;
    conversation(out, sample, dialogue::abridged(sample))
}

pub fn whole(out: &mut dyn Write, dialogue: &Dialogue) -> io::Result<()> {
    writeln!(out, "{BOLD}{}{BOLD:#}", text::line(&dialogue.occasion))?;
    conversation(out, dialogue, dialogue::whole(dialogue))
}

fn conversation(out: &mut dyn Write, dialogue: &Dialogue, rows: Vec<Row>) -> io::Result<()> {
    if rows.is_empty() {
        writeln!(out, "  Nothing was said.")?;
    }
    for row in rows {
        match row {
            Row::Line(Line { from: Speaker::Player, text }) => {
                writeln!(out, "  {BOLD}    player: {}{BOLD:#}", text::line(text))?
            }
            Row::Line(Line { from: Speaker::Interactor, text }) => {
                writeln!(out, "  interactor: {}", text::line(text))?
            }
            Row::LeftOut(lines) => writeln!(out, "  [{} left out]", count(lines, "line", "lines"))?,
        }
    }
    if !dialogue.judge_message.is_empty() {
        heading(out, "The interactor's note for the organizer")?;
        writeln!(out, "{}", indented(&dialogue.judge_message, SHOWN_LINES))?;
    }
    Ok(())
}
