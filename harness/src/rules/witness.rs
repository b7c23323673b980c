use serde::{Deserialize, Serialize};

use super::{Dialogue, Ending, Game, PlayedCase};

/// The one game or case that shows why a submission got its verdict.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Witness {
    Game(Game),
    Case(PlayedCase),
    Dialogue(Dialogue),
}

impl Witness {
    pub fn ending(&self) -> &Ending {
        match self {
            Witness::Game(game) => &game.ending,
            Witness::Case(played) => &played.ending,
            Witness::Dialogue(dialogue) => &dialogue.ending,
        }
    }

    /// What the player printed.
    pub fn output(&self) -> &str {
        match self {
            Witness::Game(game) => &game.output,
            Witness::Case(played) => &played.output,
            Witness::Dialogue(dialogue) => &dialogue.output,
        }
    }

    /// A sentence that names it, and says how it was lost.
    pub fn loss_in_words(&self) -> Option<String> {
        match self {
            Witness::Game(game) => game.loss_in_words(),
            Witness::Case(played) => played.loss_in_words(),
            Witness::Dialogue(dialogue) => dialogue.loss_in_words(),
        }
    }

    /// Its ending and its output, which are the texts that can name the player's file.
    pub fn texts_mut(&mut self) -> (&mut Ending, &mut String) {
        match self {
            Witness::Game(game) => (&mut game.ending, &mut game.output),
            Witness::Case(played) => (&mut played.ending, &mut played.output),
            Witness::Dialogue(dialogue) => (&mut dialogue.ending, &mut dialogue.output),
        }
    }
}
