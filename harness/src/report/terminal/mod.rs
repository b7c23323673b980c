//! One submission or one game, for a terminal. Styles are stripped on the way to anything else.

mod cases;
mod dialogues;
mod figures;
mod games;
mod style;

use std::io::{self, Write};

pub use style::{BOLD, indented, verdict_style};

use self::style::{SHOWN_LINES, heading, output};
use super::tiers::why_missed;
use super::{Outcome, Review, replay, words};
use crate::common::text;
use crate::rules::Witness;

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
    if let Some(earlier) = words::before_the_limit(review) {
        writeln!(out, "{earlier}")?;
    }
    if !review.warnings.is_empty() {
        heading(out, "The compiler's warnings")?;
        writeln!(out, "{}", indented(&review.warnings, SHOWN_LINES))?;
    }
    if !has_played {
        return Ok(());
    }
    if !problem.tiers.is_empty() {
        heading(out, "Tiers")?;
        tiers(out, review)?;
    }
    dialogues::groups(out, score)?;
    if review.outcome.withheld {
        figures::optimum(out, score)?;
        writeln!(out, "\n{}", words::withheld(&review.outcome))?;
        figures::reproducibility(out, score)?;
    }
    for sample in &review.samples {
        dialogues::sample(out, sample)?;
    }
    let (Some(witness), Some(command)) = (witness, &review.replay) else { return Ok(()) };
    match witness {
        Witness::Game(game) => games::review(out, review, game)?,
        Witness::Case(played) => cases::review(out, played)?,
        Witness::Dialogue(dialogue) => dialogues::review(out, review, dialogue)?,
    }
    output(out, witness.output(), SHOWN_LINES)?;
    if let Some(caveat) = replay::caveat(witness, score) {
        writeln!(out, "\n{caveat}")?;
    }
    writeln!(out, "\nTo see it again:\n  {}", text::line(command))?;
    for (played, command) in &review.lost_cases {
        cases::in_brief(out, played, command)?;
    }
    Ok(())
}

/// The one game or case that `replay` has played, whole.
pub fn game(out: &mut dyn Write, outcome: &Outcome) -> io::Result<()> {
    let verdict = outcome.score.summary.verdict;
    let style = verdict_style(verdict.is_ok());
    let Some(witness) = &outcome.witness else {
        let why = text::block(outcome.message.as_deref().unwrap_or_default());
        return writeln!(out, "{style}{verdict}{style:#}: {why}");
    };
    let said_of = |who: &str, win: String| {
        format!("the {who} {}", witness.ending().message.clone().unwrap_or(win))
    };
    let what = match witness {
        Witness::Game(game) => {
            games::whole(out, outcome, game)?;
            said_of("player", games::win_in_words(game))
        }
        Witness::Case(played) => {
            cases::whole(out, played)?;
            said_of("auditor", "returned the right list".into())
        }
        Witness::Dialogue(dialogue) => {
            dialogues::whole(out, dialogue)?;
            dialogue.ending_in_words()
        }
    };
    output(out, witness.output(), usize::MAX - 1)?;
    writeln!(out, "\n{style}{verdict}{style:#}: {}", text::block(what))
}

/// The transcript as a Python list; for an auditor, the one that it returned.
pub fn list(out: &mut dyn Write, outcome: &Outcome) -> io::Result<()> {
    if let Some(Witness::Case(played)) = &outcome.witness {
        return writeln!(out, "[{}]", text::line(played.conduct.items.join(", ")));
    }
    write!(out, "[")?;
    for played in outcome.moves() {
        write!(out, "{}{}", if played.number > 1 { ", " } else { "" }, played.guess)?;
        played.marks().iter().try_for_each(|mark| write!(out, ", '{mark}'"))?;
    }
    writeln!(out, "]")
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
