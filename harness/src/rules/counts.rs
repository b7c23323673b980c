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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub secrets: Option<u64>,
    /// The most queries in one game, where that is not `worst`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub longest: Option<u64>,
    /// Those in which an auditor lost a case.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lost_groups: Option<Groups>,
    /// How often all games were played, if more than once. Each figure is the largest of any pass.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub passes: Option<u32>,
}

/// The games of one secret, in brief: the worst of each figure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "StoredCount", into = "StoredCount")]
pub struct SecretResult {
    pub secret: i64,
    pub queries: u32,
    pub won: bool,
    pub cost: u64,
    pub strange: u32,
}

/// Leaves out what is usual.
#[derive(Serialize, Deserialize)]
struct StoredCount {
    secret: i64,
    queries: u32,
    won: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    cost: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    strange: Option<u32>,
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
            won: game.verdict.is_ok(),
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

impl From<StoredCount> for SecretResult {
    fn from(StoredCount { secret, queries, won, cost, strange }: StoredCount) -> SecretResult {
        SecretResult {
            secret,
            queries,
            won,
            cost: cost.unwrap_or(queries.into()),
            strange: strange.unwrap_or(0),
        }
    }
}

impl From<SecretResult> for StoredCount {
    fn from(SecretResult { secret, queries, won, cost, strange }: SecretResult) -> StoredCount {
        let (cost, strange) =
            ((cost != u64::from(queries)).then_some(cost), (strange > 0).then_some(strange));
        StoredCount { secret, queries, won, cost, strange }
    }
}
