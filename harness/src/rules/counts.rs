//! The figures that are kept of a submission's games.

use serde::{Deserialize, Serialize};

use super::{Game, Groups};

/// Figures over the games that a submission played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    pub games: u64,
    pub lost: u64,
    /// The cost of the dearest game.
    pub worst: u64,
    /// The cost of each secret's dearest game, summed.
    pub total: u128,
    pub strange: u64,
    /// The most strange guesses in one game.
    pub worst_strange: u64,
    pub reproducible: bool,
    /// Where that is not `games`.
    pub secrets: Option<u64>,
    /// The most queries in one game, where that is not `worst`.
    pub longest: Option<u64>,
    /// Those in which an auditor lost a case.
    pub lost_groups: Option<Groups>,
    /// How often all games were played, if more than once. Each figure is the largest of any pass.
    pub passes: Option<u32>,
}

/// The games of one secret, in brief: the worst of each figure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SecretResult {
    pub secret: i64,
    pub queries: u32,
    pub won: bool,
    pub cost: u64,
    pub strange: u32,
}

impl Counts {
    pub fn secrets(&self) -> u64 {
        self.secrets.unwrap_or(self.games)
    }

    pub fn worst_of_all(&self) -> SecretResult {
        let (queries, strange) =
            (self.longest.unwrap_or(self.worst) as u32, self.worst_strange as u32);
        SecretResult { secret: 0, queries, won: self.lost == 0, cost: self.worst, strange }
    }
}

impl SecretResult {
    pub fn of(game: &Game) -> SecretResult {
        SecretResult {
            secret: game.secret,
            queries: game.guesses.len() as u32,
            won: game.verdict().is_ok(),
            cost: game.cost(),
            strange: game.strange as u32,
        }
    }

    pub fn worst_with(self, other: SecretResult) -> SecretResult {
        SecretResult {
            secret: self.secret,
            queries: self.queries.max(other.queries),
            won: self.won && other.won,
            cost: self.cost.max(other.cost),
            strange: self.strange.max(other.strange),
        }
    }
}
