//! An auditor's case, with the two lists side by side.

use crate::rules::{Case, Game, Move, Verdict};

/// In place of a table with no row.
pub const NO_GUESS: &str =
    "The generator finishes before its first guess, so the right list is [].";

pub struct Comparison {
    pub title: String,
    /// The right item and the returned one; empty where a list has ended.
    pub rows: Vec<[String; 2]>,
    /// The first row that differs.
    pub parting: Option<usize>,
    pub rule_at_stake: Option<String>,
}

impl Comparison {
    /// `None` for any other game.
    pub fn of(game: &Game) -> Option<Comparison> {
        let (conduct, case) = (game.conduct.as_ref()?, Case::of(game));
        let (right, returned) = (case.items(), &conduct.items);
        let has_list =
            matches!(game.verdict, Verdict::Ok | Verdict::WrongAnswer) && conduct.instead.is_none();
        let parting = case.parting(returned).filter(|_| has_list);
        let row = |place: usize| {
            [right.get(place).map(|item| &item.0), returned.get(place)]
                .map(|item| item.cloned().unwrap_or_default())
        };
        // A mark too many is about the guess before it, unless a strange guess is due there.
        let at_stake = |place: usize| {
            let is_stray = returned.get(place).is_some_and(|item| item.starts_with("'!"));
            let due = right.get(place).filter(|(_, played)| !is_stray || played.broke.is_some());
            due.or_else(|| right.get(place.min(right.len()).checked_sub(1)?))
                .map(|(_, played)| explain(played))
        };
        Some(Comparison {
            title: format!(
                "{}, secret {}, guesses {:?} (a case of {})",
                game.range,
                game.secret,
                game.guesses,
                case.group().name()
            ),
            rows: (0..right.len().max(returned.len())).map(row).collect(),
            parting,
            rule_at_stake: parting.and_then(at_stake),
        })
    }
}

fn explain(played: &Move) -> String {
    let guess = played.guess;
    match played.broke {
        None => format!(
            "The guess {guess} is listed, and is not strange: no earlier one was correct, it is in the range, and only the guess just before it can point the way."
        ),
        Some(rule) => {
            let third = if played.reply.is_none() {
                " It is the third, so '!!!' follows that and ends the list."
            } else {
                ""
            };
            format!(
                "The guess {guess} is strange ({}: {}), so one '!' follows it.{third}",
                rule.name(),
                rule.explanation()
            )
        }
    }
}
