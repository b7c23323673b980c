//! The games. Each is one file that implements [`Rules`], and nothing outside asks which is played.

mod higher_lower;

use std::ops::Deref;

use serde::{Deserialize, Serialize};

pub use higher_lower::{HigherLower, compare};

use super::{Move, Optimum, Possible, Range, Role, Rule, Secret};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum GameKind {
    HigherLower(HigherLower),
}

/// All that differs between games. A reply is its code in the ABI.
pub trait Rules {
    /// What replies to one game's guesses.
    fn oracle(&self, range: Range, secret: Secret) -> Box<dyn Oracle + '_>;

    /// The rules under which a guess is strange.
    fn audit(&self) -> &'static [Rule];

    fn optimum(&self, role: Role, range: Range) -> Optimum;

    /// What is still possible after a move that got this reply.
    fn narrow(&self, possible: &Possible, played: &Move, reply: i32) -> Possible;

    fn reply_in_words(&self, reply: i32) -> String;

    /// What is wasteful about a move, where that is certain.
    fn criticize(
        &self,
        role: Role,
        played: &Move,
        before: &Possible,
        after: &Possible,
    ) -> Option<String>;
}

/// Replies to the guesses of one game.
pub trait Oracle {
    fn reply(&mut self, guess: i64) -> i32;

    /// For an adversary, the smallest number that fits the replies.
    fn secret(&self) -> i64;

    /// The player has named `secret`. An adversary takes another number, if any fits.
    fn dodge(&mut self) {}
}

impl GameKind {
    /// Higher or lower, with no cost and no limit. Its jobs and records do not name their game.
    pub fn is_plain(&self) -> bool {
        *self == GameKind::default()
    }
}

impl Default for GameKind {
    fn default() -> GameKind {
        GameKind::HigherLower(HigherLower::default())
    }
}

impl Deref for GameKind {
    type Target = dyn Rules;

    fn deref(&self) -> &Self::Target {
        match self {
            GameKind::HigherLower(game) => game,
        }
    }
}
