//! How a number game is put in words, for the terminal and for pages.

use super::slips::Slips;
use super::{Outcome, words};
use crate::rules::{Game, GamePlan, Move, Step, Verdict};

/// How many moves of a long game are shown from its start, from its end, and for being strange.
const FIRST_MOVES: usize = 24;
const LAST_MOVES: usize = 6;
const STRANGE_MOVES: usize = 20;

/// A row of a game's table.
pub enum Row {
    Move(Step),
    /// So many moves are not shown.
    LeftOut(usize),
}

pub fn witness_title(outcome: &Outcome, game: &Game) -> String {
    format!("{}: {}", words::which_game(outcome, game.verdict()), occasion(game))
}

pub fn strangest_title(game: &Game) -> String {
    format!("The game with the most strange guesses: {}", occasion(game))
}

pub fn occasion(game: &Game) -> String {
    let adversary = if game.adversary { "the adversary, which settled on " } else { "" };
    let lies = game.lies_in_words().map(|lies| format!(", with {lies}")).unwrap_or_default();
    format!("{adversary}secret {}{lies}", game.secret)
}

pub fn reply(play: &GamePlan, played: &Move) -> String {
    played.reply.map_or("no reply".into(), |reply| play.game.reply_in_words(reply))
}

/// Whether a guess broke a rule.
pub fn is_fault(game: &Game, played: &Move) -> bool {
    played.broke.is_some() || played.reply.is_none() && game.verdict() == Verdict::Foul
}

/// What is wrong or wasteful about a guess, or about its reply.
pub fn remark(play: &GamePlan, game: &Game, step: &Step) -> Option<String> {
    let played = &step.played;
    let mut remarks = Vec::new();
    if played.is_lie {
        remarks.push("a lie".into());
    }
    if let Some(rule) = played.broke {
        remarks.push(format!(
            "{} {}: {}",
            played.marks().join(" "),
            rule.name(),
            rule.explanation()
        ));
    } else if is_fault(game, played) {
        remarks.push("foul".into());
    } else {
        remarks.extend(play.game.criticize(step));
    }
    if remarks.is_empty() { None } else { Some(remarks.join("; ")) }
}

/// The moves worth showing of a long game: the first, the last, the lies, the first slips, and the
/// first strange ones with the moves that made them strange.
pub fn abridged(play: &GamePlan, game: &Game, slips: &Slips) -> Vec<Row> {
    let mut rows = Vec::new();
    let mut strange_left = STRANGE_MOVES;
    let mut is_found = false;
    let mut left_out = 0;
    let mut last_left_out = None;
    for step in game.steps(play) {
        let played = step.played;
        let at_an_end =
            played.number <= FIRST_MOVES || played.number + LAST_MOVES > game.guesses.len();
        let is_strange = !at_an_end && played.broke.is_some() && strange_left > 0;
        if is_strange {
            strange_left -= 1;
        }
        let finds = !is_found && played.guess == game.secret && game.strange > 0;
        is_found |= finds;
        if !(at_an_end || is_strange || finds || played.is_lie || slips.is_among_the_first(&played))
        {
            left_out += 1;
            last_left_out = Some(step);
            continue;
        }
        // A guess may be strange because of the one just before it.
        let cause = if played.broke.is_some() { last_left_out.take() } else { None };
        if cause.is_some() {
            left_out -= 1;
        }
        if left_out > 0 {
            rows.push(Row::LeftOut(left_out));
        }
        rows.extend(cause.map(Row::Move));
        rows.push(Row::Move(step));
        left_out = 0;
        last_left_out = None;
    }
    rows
}

/// How to read the picture beside each move.
pub fn legend(play: &GamePlan, game: &Game) -> String {
    let mut legend = String::from("The dot is the guess, and the dashes mark the secret.");
    if game.steps(play).next().is_some_and(|step| step.before.is_some()) {
        legend += " Each bar is what was still open before the guess.";
    }
    if game.lies.is_some() {
        legend += " Where it is thin, a reply would have to be a lie.";
    }
    legend
}
