//! Number games, as tables of their moves.

use std::fmt::Display;
use std::io::{self, Write};

use anstyle::Style;

use super::figures;
use super::style::{BOLD, heading, verdict_style};
use crate::common::text::{self, count};
use crate::report::game::{self, Row};
use crate::report::slips::Slips;
use crate::report::{Outcome, Review};
use crate::rules::{Game, GamePlan};

pub fn review(out: &mut dyn Write, review: &Review, witness: &Game) -> io::Result<()> {
    if !review.outcome.withheld {
        figures::all(out, &review.outcome.score)?;
    }
    if let Some(findings) = review.detail.findings.of_games()
        && let Some(strangest) = &findings.strangest
    {
        heading(out, &game::strangest_title(strangest))?;
        abridged(out, &review.outcome, strangest)?;
    }
    heading(out, &game::witness_title(&review.outcome, witness))?;
    abridged(out, &review.outcome, witness)
}

fn abridged(out: &mut dyn Write, outcome: &Outcome, game: &Game) -> io::Result<()> {
    let (play, slips) = (&outcome.score.problem.play, Slips::of(outcome, game));
    moves(out, play, game, &slips, game::abridged(play, game, &slips))
}

/// With every move.
pub fn whole(out: &mut dyn Write, outcome: &Outcome, game: &Game) -> io::Result<()> {
    let play = &outcome.score.problem.play;
    writeln!(out, "{BOLD}{} on {}, {}{BOLD:#}", play.role, game.range, game::occasion(game))?;
    moves(out, play, game, &Slips::of(outcome, game), game.steps(play).map(Row::Move))
}

pub fn win_in_words(game: &Game) -> String {
    let queries = count(game.guesses.len(), "query", "queries");
    match game.costs {
        Some(_) => format!("won with {queries}, at a cost of {}", game.cost()),
        None => format!("won with {queries}"),
    }
}

/// Laid out by hand, since a game may have millions of rows.
fn moves(
    out: &mut dyn Write,
    play: &GamePlan,
    game: &Game,
    slips: &Slips,
    rows: impl IntoIterator<Item = Row>,
) -> io::Result<()> {
    if game.guesses.is_empty() {
        return writeln!(out, "  No guess was made.");
    }
    let digits = |number: Option<&i64>| number.map_or(0, |number| number.to_string().len());
    let count_width = game.guesses.len().to_string().len();
    let guess_width =
        digits(game.guesses.iter().min()).max(digits(game.guesses.iter().max())).max(5);
    let open_width =
        (2 * digits(Some(&game.range.min)).max(digits(Some(&game.range.max))) + 2).max(10);
    let cost_width = game.costs.iter().flatten().max().map(|most| most.to_string().len().max(4));
    let cost = |cell: &dyn Display| {
        cost_width.map(|width| format!("{cell:>width$}  ")).unwrap_or_default()
    };
    let has_possible = game.steps(play).next().is_some_and(|step| step.after.is_some());
    let (title, open_width) = if has_possible { ("still open", open_width) } else { ("", 0) };
    let titles = format!(
        "  {:>count_width$}  {:>guess_width$}  reply     {}{title}",
        "#",
        "guess",
        cost(&"cost")
    );
    writeln!(out, "{}", titles.trim_end())?;
    for row in rows {
        let line = match &row {
            Row::LeftOut(skipped) => format!("  [{} left out]", count(*skipped, "move", "moves")),
            Row::Move(step) => {
                let played = &step.played;
                let style =
                    if game::is_fault(game, played) { verdict_style(false) } else { Style::new() };
                let remark = game::remark(play, game, step)
                    .map(|remark| format!("{style}{remark}{style:#}"))
                    .unwrap_or_default();
                // A referee's game has nothing in this column but the referee's text.
                let open = match game.text_of(played.number) {
                    Some(words) => text::line(words),
                    None => step.after.as_ref().map(ToString::to_string).unwrap_or_default(),
                };
                let (reply, cost) = (game::reply(play, played), cost(&played.cost));
                format!(
                    "  {:>count_width$}  {:>guess_width$}  {reply:8}  {cost}{open:open_width$}  {remark}",
                    played.number, played.guess
                )
            }
        };
        writeln!(out, "{}", line.trim_end())?;
        if let Row::Move(step) = &row
            && let Some(slip) = slips.in_words(&step.played)
        {
            writeln!(out, "  {:count_width$}  {BOLD}^ {slip}{BOLD:#}", "")?;
        }
    }
    for sentence in slips.notes() {
        writeln!(out, "  {sentence}")?;
    }
    if game.lies.is_some() {
        writeln!(out, "  Each * is a lie that those numbers would need.")?;
    }
    Ok(())
}
