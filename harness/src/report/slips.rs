//! What the coach says of one game, for the terminal and for pages.

use super::Outcome;
use crate::common::text::count;
use crate::rules::{Better, COACHED_MOVES, Game, GamePlan, Move, Role, Slip, Unit};

/// How many slips an abridged game shows, wherever they are.
const FIRST_SLIPS: usize = 5;

pub struct Slips<'a> {
    play: &'a GamePlan,
    /// In the order of their queries.
    slips: Vec<Slip>,
    /// The game went on after the coach had stopped reading.
    is_cut: bool,
}

impl<'a> Slips<'a> {
    pub fn of(outcome: &Outcome<'a>, game: &Game) -> Slips<'a> {
        let slips = outcome.slips(game);
        Slips {
            play: &outcome.score.problem.play,
            is_cut: slips.is_some() && game.guesses.len() > COACHED_MOVES,
            slips: slips.unwrap_or_default(),
        }
    }

    pub fn is_among_the_first(&self, played: &Move) -> bool {
        self.slips.iter().take(FIRST_SLIPS).any(|slip| slip.query == played.number)
    }

    pub fn better_guess(&self, played: &Move) -> Option<i64> {
        match self.at(played)?.better {
            Better::Guess(guess) => Some(guess),
            Better::Stop | Better::Hidden => None,
        }
    }

    pub fn names_a_guess(&self) -> bool {
        self.slips.iter().any(|slip| matches!(slip.better, Better::Guess(_)))
    }

    /// `None` if this move is no slip.
    pub fn in_words(&self, played: &Move) -> Option<String> {
        let Slip { before, after, better, .. } = self.at(played)?;
        let promise = match (after, self.play.game.unit()) {
            (None, _) => "to win".into(),
            (Some(after), Unit::Queries) => format!("fewer than {after} in all"),
            (Some(after), Unit::Cost) => format!("to pay less than {after} in all"),
        };
        let better = match better {
            Better::Guess(guess) => guess.to_string(),
            Better::Stop if self.play.role == Role::Guesser => "finishing instead".into(),
            Better::Stop => "answering instead".into(),
            Better::Hidden => "another move".into(),
        };
        Some(format!("After this guess no player can promise {promise}; {better} keeps {before}."))
    }

    /// The sentences under the game's table.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if !self.slips.is_empty() {
            let slips = count(self.slips.len(), "slip", "slips");
            notes.push(format!(
                "This game has {slips}. A slip is a move whose worst reply raises what the best play could still promise."
            ));
        }
        if self.is_cut {
            notes.push(format!("Only the first {COACHED_MOVES} moves were searched for slips."));
        }
        if self.slips.iter().any(|slip| slip.better == Better::Hidden) {
            notes.push("The better moves stay hidden until the results are revealed.".into());
        }
        notes
    }

    fn at(&self, played: &Move) -> Option<&Slip> {
        let place = self.slips.binary_search_by_key(&played.number, |slip| slip.query).ok()?;
        Some(&self.slips[place])
    }
}
