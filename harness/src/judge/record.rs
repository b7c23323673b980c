use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::rules::{
    Blame, Counts, DecisionTree, Failure, Game, Histogram, SecretResult, Tier, Totals, Verdict,
    Wins,
};

/// Goes up when the same job may get another verdict. `grading` says which older records still stand.
pub const REVISION: u32 = 1;

/// What judging found. It holds no points and no file name, so neither can make it stale.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub summary: Summary,
    pub witness: Option<Game>,
    pub detail: Detail,
    /// `None` where no toolchain had a say.
    pub toolchain: Option<String>,
    pub referee_toolchain: Option<String>,
    /// Only where it is made from a `Failure`.
    pub blame: Option<Blame>,
}

/// The small part, which is kept in memory for every submission.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Summary {
    /// That of the rules which made it.
    #[serde(default)]
    pub revision: u32,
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
    /// The game with the most strange guesses, where the witness has none to show.
    pub strangest: Option<Game>,
    /// A lost game that gives no secret away, where the witness would.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub public_loss: Option<Game>,
    /// An auditor's shortest lost case of each group but the witness's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lost_cases: Vec<Game>,
    /// For each pass, where there were several. `games` are then those of the worst.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub wins: Vec<Wins>,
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
    /// False if the `detail` cannot say: the first release kept no strange guesses for each secret.
    pub fn count_admitted(&mut self, tiers: &[Tier], detail: &Detail) -> bool {
        let Detail { games, wins, .. } = detail;
        let admitted = |tier: &Tier| {
            let in_one_pass = || games.iter().filter(|count| tier.admits(count)).count() as u64;
            wins.iter().map(|wins| wins.admitted_by(tier)).min().unwrap_or_else(in_one_pass)
        };
        self.admitted = tiers.iter().map(admitted).collect();
        let needs_strange = |tier: &Tier| {
            tier.share.and(tier.max_strange).is_some_and(|most| self.counts.worst_strange > most)
        };
        self.revision > 0
            || !tiers.iter().any(needs_strange)
            || games.iter().any(|count| count.strange > 0)
    }
}

impl Usage {
    pub fn new(cpu: Duration, peak_memory_bytes: u64) -> Usage {
        Usage { cpu_microseconds: cpu.as_micros() as u64, peak_memory_bytes }
    }

    pub fn largest_with(self, other: Usage) -> Usage {
        Usage {
            cpu_microseconds: self.cpu_microseconds.max(other.cpu_microseconds),
            peak_memory_bytes: self.peak_memory_bytes.max(other.peak_memory_bytes),
        }
    }
}

impl Record {
    pub fn of_games(totals: Totals, usage: Usage) -> Record {
        let Totals { counts, games, witness, tree, strangest, public_loss, wins } = totals;
        let strangest =
            strangest.filter(|_| witness.as_ref().is_some_and(|game| game.strange == 0));
        let public_loss = public_loss.filter(|game| witness.as_ref() != Some(game));
        let message = witness.as_ref().and_then(Game::loss_in_words);
        let verdict = witness.as_ref().map_or(Verdict::Ok, |game| game.verdict);
        let summary = Summary {
            revision: REVISION,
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
            detail: Detail { games, tree, strangest, public_loss, wins, ..Detail::default() },
            toolchain: None,
            referee_toolchain: None,
            blame: None,
        }
    }
}

impl From<Failure> for Record {
    fn from(failure: Failure) -> Record {
        let mut record = Record::of_games(Totals::default(), Usage::default());
        record.summary.verdict = failure.verdict();
        record.summary.message = Some(failure.message().into());
        Record { blame: Some(failure.blame()), ..record }
    }
}
