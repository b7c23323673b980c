//! The games. Each is one file that implements [`GameRules`], and nothing outside asks which is played.

#[cfg(test)]
mod coach_tests;
mod higher_lower;
mod higher_lower_best_play;
mod higher_lower_optimum;
mod hot_cold;
mod interactive;
mod liar;
mod refereed;
#[cfg(test)]
mod tests;

use std::ops::Deref;

use guessjudge_api::abi::GjRules;
use serde::{Deserialize, Serialize};

pub use higher_lower::{Cost, HigherLower, compare};
pub use hot_cold::HotCold;
pub use interactive::Interactive;
pub use liar::Liar;
pub use refereed::{Referee, Refereed};

use super::{AuditRule, Move, Optimum, Possible, Range, Role, Scenario, Solution, Step};
use crate::rules::Failure;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum GameKind {
    HigherLower(HigherLower),
    Liar(Liar),
    HotCold(HotCold),
    Refereed(Refereed),
    Interactive(Interactive),
}

/// All that differs between games. A reply is its code in the ABI.
pub trait GameRules {
    /// What a player is told of the game.
    fn for_player(&self) -> GjRules;

    /// Makes the oracle that replies to one game's guesses.
    fn oracle<'a>(
        &'a self,
        range: Range,
        scenario: Scenario,
        referee: Option<&'a dyn Referee>,
    ) -> Box<dyn Oracle + 'a>;

    /// The optimum over all secrets, and the best play. Working them out may take a second.
    fn solve(&self, _: Role, range: Range) -> Solution {
        Solution::unknown(range)
    }

    fn optimum(&self, role: Role, range: Range) -> Optimum {
        self.solve(role, range).optimum
    }

    /// What is still possible after a move that got this reply, if the judge can tell.
    fn narrow(&self, possible: &Possible, played: &Move, reply: i32) -> Option<Possible>;

    /// The keys that set this game up, for `--set`.
    fn settings(&self) -> Vec<(&'static str, String)>;

    /// The rules in a few words. The plain game needs none.
    fn in_brief(&self) -> Vec<String>;

    /// The rules, as sentences for a contestant.
    fn in_words(&self) -> Vec<String>;

    fn reply_in_words(&self, reply: i32) -> String;

    /// What is wasteful about a move, where that is certain.
    fn criticize(&self, _: &Step) -> Option<String> {
        None
    }

    fn roles(&self) -> &'static [Role] {
        &[Role::Solver]
    }

    /// The rules under which a guess is strange.
    fn audit(&self) -> &'static [AuditRule] {
        &[]
    }

    fn unit(&self) -> Unit {
        Unit::Queries
    }

    /// The game in which the fewest queries are the same as here, and each costs 1, if one is known.
    fn without_costs(&self) -> Option<GameKind> {
        None
    }

    /// Whether each reply truthfully compares the guess with the secret. Only such a game has an adversary.
    fn compares_truthfully(&self) -> bool {
        false
    }

    /// How many replies of a game may be lies. Each way to tell them is a game of its own.
    fn lies(&self) -> usize {
        0
    }

    /// How many games one secret takes, with a sensible player.
    fn games_for_a_secret(&self, _: Range) -> u128 {
        1
    }

    /// Why the game cannot be played on this range, and the cure.
    fn objection_to(&self, _: Range) -> Option<(&'static str, &'static str)> {
        None
    }
}

/// What `worst` and `total` count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Queries,
    Cost,
}

/// Replies to the guesses of one game.
pub trait Oracle {
    /// `guesses` are the game's so far, the new one last. Only a referee can fail.
    fn rule(&mut self, guesses: &[i64]) -> Result<Ruling, Failure>;

    /// The game's secret. For an adversary, it is the smallest number that fits the replies.
    fn secret(&self) -> i64;

    /// The player has named `secret`. An adversary takes another number, if any fits.
    fn dodge(&mut self) {}
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ruling {
    pub reply: i32,
    pub cost: u64,
    pub is_lie: bool,
    /// The rule that the guess breaks, which loses the game.
    pub foul: Option<String>,
    /// A referee's words on the move, for people. It may be empty.
    pub text: String,
}

impl Ruling {
    pub fn reply(reply: i32) -> Ruling {
        Ruling { reply, cost: 1, is_lie: false, foul: None, text: String::new() }
    }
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
    type Target = dyn GameRules;

    fn deref(&self) -> &Self::Target {
        match self {
            GameKind::HigherLower(game) => game,
            GameKind::Liar(game) => game,
            GameKind::HotCold(game) => game,
            GameKind::Refereed(game) => game,
            GameKind::Interactive(game) => game,
        }
    }
}
