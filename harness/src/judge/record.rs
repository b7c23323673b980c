use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::rules::{Counts, DecisionTree, Game, Histogram, SecretResult, Tier, Totals, Verdict};
use crate::submission::Refusal;

/// What judging found. It holds no points and no file name, so neither can make it stale.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub summary: Summary,
    pub witness: Option<Game>,
    pub detail: Detail,
    /// `None` where no toolchain had a say.
    pub toolchain: Option<String>,
}

/// The small part, which is kept in memory for every submission.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Summary {
    pub verdict: Verdict,
    pub message: Option<String>,
    pub counts: Counts,
    pub histogram: Histogram,
    pub usage: Usage,
    /// How many secrets each tier admits, where one has a share. It is no part of a stored record.
    #[serde(skip)]
    pub admitted: Vec<u64>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Detail {
    pub games: Vec<SecretResult>,
    pub tree: Option<DecisionTree>,
    pub strangest: Option<Game>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub public_loss: Option<Game>,
    /// The compiler's. They come before any game, and so give no secret away.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub warnings: String,
}

/// The only figures that differ between two runs.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    pub cpu_microseconds: u64,
    pub peak_memory_bytes: u64,
}

impl Summary {
    /// False if these `games` cannot say: the first release kept no strange guesses for each secret.
    pub fn count_admitted(&mut self, tiers: &[Tier], games: &[SecretResult]) -> bool {
        let admitted = |tier: &Tier| games.iter().filter(|count| tier.admits(count)).count() as u64;
        self.admitted = tiers.iter().map(admitted).collect();
        let needs_strange = |tier: &Tier| {
            tier.share.and(tier.max_strange).is_some_and(|most| self.counts.worst_strange > most)
        };
        !tiers.iter().any(needs_strange) || games.iter().any(|count| count.strange > 0)
    }
}

impl Usage {
    pub fn new(cpu: Duration, peak_memory_bytes: u64) -> Usage {
        Usage { cpu_microseconds: cpu.as_micros() as u64, peak_memory_bytes }
    }
}

impl Record {
    pub fn of_games(totals: Totals, usage: Usage) -> Record {
        let Totals { counts, games, witness, tree, strangest, public_loss } = totals;
        let message = witness.as_ref().and_then(Game::loss_in_words);
        let verdict = witness.as_ref().map_or(Verdict::Ok, |game| game.verdict);
        let summary = Summary {
            verdict,
            message,
            counts,
            histogram: Histogram::of(&games),
            usage,
            admitted: Vec::new(),
        };
        Record {
            summary,
            witness,
            detail: Detail { games, tree, strangest, public_loss, warnings: String::new() },
            toolchain: None,
        }
    }
}

impl From<Refusal> for Record {
    fn from(Refusal { verdict, message }: Refusal) -> Record {
        let (counts, histogram, usage, admitted) = Default::default();
        let summary =
            Summary { verdict, message: Some(message), counts, histogram, usage, admitted };
        Record { summary, witness: None, detail: Detail::default(), toolchain: None }
    }
}
