//! One submission or one game, for a terminal. Styles are stripped on the way to anything else.

use std::fmt::Display;
use std::io::{self, Write};
use std::time::Duration;

use anstyle::{AnsiColor, Style};

use super::case::{Comparison, Row};
use super::grid::{Column, Kind};
use super::tiers::why_missed;
use super::{Outcome, Review, table, words};
use crate::common::text::{self, count};
use crate::rules::{Game, GamePlan, Step, Unit};
use crate::standings::Score;

pub const BOLD: Style = Style::new().bold();
const BAR_WIDTH: u64 = 40;
const SHOWN_LINES: usize = 40;

pub fn verdict_style(good: bool) -> Style {
    if good { AnsiColor::Green } else { AnsiColor::Red }.on_default().bold()
}

/// Users' text, made safe, indented and cut to about `most` lines.
pub fn indented(text: &str, most: usize) -> String {
    excerpt(text, most - most / 4, most / 4)
}

fn excerpt(text: &str, head: usize, tail: usize) -> String {
    let mut lines: Vec<String> =
        text::block(text).lines().map(|line| format!("  {line}")).collect();
    if lines.len() > head + tail + 1 {
        let cut = head..lines.len() - tail;
        lines.splice(cut.clone(), [format!("  [{} lines left out]", cut.len())]);
    }
    lines.join("\n")
}

pub fn review(out: &mut dyn Write, review: &Review) -> io::Result<()> {
    let Outcome { score, file, message, witness, .. } = &review.outcome;
    let verdict = score.summary.verdict;
    let (style, problem) = (verdict_style(verdict.is_ok()), score.problem);
    writeln!(out, "{style}{verdict}{style:#}: {} for {}", words::earned(score), text::line(file))?;
    // A file that never played may not have shown which role it is for.
    let has_played = score.summary.counts.games > 0;
    if has_played {
        writeln!(out, "{}: {}", text::line(&problem.title), words::rules_in_brief(problem))?;
    }
    writeln!(out, "\n{}", text::block(message.clone().unwrap_or_else(|| words::verdict(score))))?;
    if !review.warnings.is_empty() {
        heading(out, "The compiler's warnings")?;
        writeln!(out, "{}", indented(&review.warnings, SHOWN_LINES))?;
    }
    if !has_played {
        return Ok(());
    }
    heading(out, "Tiers")?;
    tiers(out, review)?;
    if review.outcome.withheld {
        optimum(out, score)?;
        writeln!(out, "\n{}", words::withheld(&review.outcome))?;
        reproducibility(out, score)?;
    }
    let Some(game) = witness else { return Ok(()) };
    if let Some(comparison) = Comparison::of(game) {
        heading(out, &words::witness_title(&review.outcome, game))?;
        lists(out, &comparison)?;
    } else {
        games(out, review, game)?;
    }
    output(out, game, SHOWN_LINES)?;
    let Some(command) = &review.replay else { return Ok(()) };
    words::replay_caveat(&review.outcome)
        .iter()
        .try_for_each(|caveat| writeln!(out, "\n{caveat}"))?;
    writeln!(out, "\nTo see it again:\n  {}", text::line(command))?;
    review.lost_cases.iter().try_for_each(|(game, command)| lost_case(out, game, command))
}

/// In brief, since there may be five.
fn lost_case(out: &mut dyn Write, game: &Game, command: &str) -> io::Result<()> {
    heading(out, &words::lost_case_title(game))?;
    writeln!(out, "{}", indented(&game.loss_in_words().unwrap_or_default(), SHOWN_LINES))?;
    if let Some(rule) = Comparison::of(game).and_then(|comparison| comparison.rule_at_stake) {
        writeln!(out, "  {}", text::line(rule))?;
    }
    writeln!(out, "  To see it again: {}", text::line(command))
}

fn games(out: &mut dyn Write, review: &Review, game: &Game) -> io::Result<()> {
    let (score, problem) = (&review.outcome.score, review.outcome.score.problem);
    if !review.outcome.withheld {
        optimum(out, score)?;
        figures(out, score)?;
    }
    if !review.outcome.withheld && !game.verdict.stops_submission() {
        heading(out, &format!("Secrets, by their {}", words::unit(problem)))?;
        histogram(out, score)?;
    }
    if let Some(strangest) = &review.detail.strangest {
        heading(out, &words::strangest_title(strangest))?;
        moves(out, &problem.play, strangest, words::abridged(&problem.play, strangest))?;
    }
    heading(out, &words::witness_title(&review.outcome, game))?;
    moves(out, &problem.play, game, words::abridged(&problem.play, game))?;
    Ok(())
}

fn lists(out: &mut dyn Write, comparison: &Comparison) -> io::Result<()> {
    if comparison.rows.is_empty() {
        return writeln!(out, "  {}\n  {}", comparison.title, super::case::NO_GUESS);
    }
    let column = |title: &str, kind, cell: fn(&Row) -> String| Column {
        title: title.into(),
        kind,
        cells: comparison.rows.iter().map(|row| text::line(cell(row))).collect(),
    };
    let columns = [
        column("#", Kind::Number, |row| row.number.to_string()),
        column("right", Kind::Text, |row| row.right.clone()),
        column("returned", Kind::Text, |row| row.returned.clone()),
        column("", Kind::Text, |row| if row.is_parting { "<- they part here" } else { "" }.into()),
    ];
    writeln!(out, "  {}\n{}", comparison.title, table::lay_out(&columns))?;
    comparison.rule_at_stake.iter().try_for_each(|rule| writeln!(out, "  {rule}"))
}

pub fn game(out: &mut dyn Write, outcome: &Outcome) -> io::Result<()> {
    let verdict = outcome.score.summary.verdict;
    let style = verdict_style(verdict.is_ok());
    let Some(game) = &outcome.witness else {
        return writeln!(
            out,
            "{style}{verdict}{style:#}: {}",
            text::block(outcome.message.as_deref().unwrap_or_default())
        );
    };
    if let Some(comparison) = Comparison::of(game) {
        lists(out, &comparison)?;
        output(out, game, usize::MAX - 1)?;
        let what = text::block(game.message.as_deref().unwrap_or("returned the right list"));
        return writeln!(out, "\n{style}{verdict}{style:#}: the auditor {what}");
    }
    writeln!(
        out,
        "{BOLD}{} on {}, {}{BOLD:#}",
        outcome.score.problem.play.role,
        game.range,
        words::occasion(game)
    )?;
    let play = &outcome.score.problem.play;
    moves(out, play, game, game.steps(play).map(Ok))?;
    output(out, game, usize::MAX - 1)?;
    let cost =
        game.costs.as_ref().map(|_| format!(", at a cost of {}", game.cost())).unwrap_or_default();
    let won = || format!("won with {}{cost}", count(game.guesses.len(), "query", "queries"));
    writeln!(
        out,
        "\n{style}{verdict}{style:#}: the player {}",
        text::block(game.message.clone().unwrap_or_else(won))
    )
}

/// The transcript as a Python list; for an auditor, the one that it returned.
pub fn list(out: &mut dyn Write, outcome: &Outcome) -> io::Result<()> {
    if let Some(conduct) = outcome.witness.as_ref().and_then(|game| game.conduct.as_ref()) {
        return writeln!(out, "[{}]", text::line(conduct.items.join(", ")));
    }
    write!(out, "[")?;
    for played in outcome.moves() {
        write!(out, "{}{}", if played.number > 1 { ", " } else { "" }, played.guess)?;
        played.marks().iter().try_for_each(|mark| write!(out, ", '{mark}'"))?;
    }
    writeln!(out, "]")
}

fn heading(out: &mut dyn Write, title: &str) -> io::Result<()> {
    writeln!(out, "\n{BOLD}{title}{BOLD:#}")
}

fn tiers(out: &mut dyn Write, review: &Review) -> io::Result<()> {
    let score = &review.outcome.score;
    for (place, (tier, earned)) in score.tiers().enumerate() {
        let (word, why) = if earned {
            ("earned", String::new())
        } else {
            ("missed", format!(" ({})", why_missed(place, review)))
        };
        let style = verdict_style(earned);
        writeln!(
            out,
            "  {style}{word}{style:#} {:>5}  {}{why}",
            tier.points,
            words::describe_tier(score.problem, tier)
        )?;
    }
    Ok(())
}

fn optimum(out: &mut dyn Write, score: &Score) -> io::Result<()> {
    let rows = words::against_optimum(score);
    if rows.is_empty() {
        return Ok(());
    }
    heading(out, if score.problem.play.game.unit() == Unit::Cost { "Cost" } else { "Queries" })?;
    let column = |(place, title): (usize, &str)| Column {
        title: title.into(),
        kind: if place == 0 { Kind::Text } else { Kind::Number },
        cells: rows.iter().map(|row| row[place].clone()).collect(),
    };
    let columns: Vec<Column> =
        ["", "yours", "optimum", "distance"].into_iter().enumerate().map(column).collect();
    writeln!(out, "{}", table::lay_out(&columns))
}

fn figures(out: &mut dyn Write, score: &Score) -> io::Result<()> {
    let (counts, usage) = (score.summary.counts, score.summary.usage);
    let (games, strange) = (
        count(counts.games, "game", "games"),
        count(counts.strange, "strange guess", "strange guesses"),
    );
    let (cpu, memory) =
        (Duration::from_micros(usage.cpu_microseconds), text::bytes(usage.peak_memory_bytes));
    writeln!(
        out,
        "\n{games}, {} lost, {strange}; {cpu:.0?} of CPU, at most {memory} of memory",
        counts.lost
    )?;
    reproducibility(out, score)
}

fn reproducibility(out: &mut dyn Write, score: &Score) -> io::Result<()> {
    if score.is_unreproducible() {
        writeln!(out, "Not reproducible. {}", words::not_reproducible(score))?;
    }
    Ok(())
}

fn histogram(out: &mut dyn Write, score: &Score) -> io::Result<()> {
    let histogram = &score.summary.histogram;
    let width = histogram.bins().map(|(queries, _)| words::span(&queries).len()).max().unwrap_or(0);
    for (queries, games) in histogram.bins() {
        let bar = "█"
            .repeat((u64::from(games) * BAR_WIDTH).div_ceil(histogram.tallest().into()) as usize);
        writeln!(out, "  {:>width$} |{bar} {games}", words::span(&queries))?;
    }
    Ok(())
}

/// Laid out by hand, since a game may have millions of rows.
fn moves(
    out: &mut dyn Write,
    play: &GamePlan,
    game: &Game,
    rows: impl IntoIterator<Item = Result<Step, usize>>,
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
        let line = match row {
            Err(skipped) => format!("  [{} left out]", count(skipped, "move", "moves")),
            Ok(step) => {
                let played = &step.played;
                let style =
                    if words::is_fault(game, played) { verdict_style(false) } else { Style::new() };
                let remark = words::remark(play, game, &step)
                    .map(|remark| format!("{style}{remark}{style:#}"))
                    .unwrap_or_default();
                let open = step.after.as_ref().map(ToString::to_string).unwrap_or_default();
                let (reply, cost) = (words::reply(play, played), cost(&played.cost));
                format!(
                    "  {:>count_width$}  {:>guess_width$}  {reply:8}  {cost}{open:open_width$}  {remark}",
                    played.number, played.guess
                )
            }
        };
        writeln!(out, "{}", line.trim_end())?;
    }
    if game.lies.is_some() {
        writeln!(out, "  Each * is a lie that those numbers would need.")?;
    }
    Ok(())
}

fn output(out: &mut dyn Write, game: &Game, most: usize) -> io::Result<()> {
    if game.output.is_empty() {
        return Ok(());
    }
    heading(out, "What the player printed")?;
    // A traceback comes last.
    writeln!(out, "{}", excerpt(&game.output, most / 4, most - most / 4))
}
