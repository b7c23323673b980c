use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::rules::{
    Blame, Counts, DecisionTree, Dialogue, Failure, Game, Histogram, PackageScore, PlayedCase,
    SecretResult, Tier, Totals, Verdict, Wins, Witness,
};

/// Goes up when the same job may get another verdict. `grading` says which older records still stand.
pub const REVISION: u32 = 1;

/// What judging found. It holds no points and no file name, so neither can make it stale.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub summary: Summary,
    pub witness: Option<Witness>,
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
    pub revision: u32,
    pub verdict: Verdict,
    pub message: Option<String>,
    pub counts: Counts,
    pub histogram: Histogram,
    pub usage: Usage,
    /// Only a package gives one.
    pub score: Option<PackageScore>,
    /// It ran out of `total_time` or of queries on a judge that did not branch, and could have been forked.
    pub lacked_branching: bool,
    /// How many secrets each tier admits, where one has a share. It is no part of a stored record.
    #[serde(skip)]
    pub admitted: Vec<u64>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Detail {
    /// One for each secret.
    pub games: Vec<SecretResult>,
    /// For each pass, where there were several. `games` are then those of the worst.
    pub wins: Vec<Wins>,
    /// The compiler's. They come before any game, and so give no secret away.
    pub warnings: String,
    pub findings: Findings,
}

/// What each kind of trial keeps beside its witness.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub enum Findings {
    #[default]
    None,
    Games(Box<GameFindings>),
    /// The shortest lost case of each group but the witness's.
    Cases(Vec<PlayedCase>),
    /// The dialogues that give no secret away: a package's samples, or a sample's public loss.
    Dialogues(Vec<Dialogue>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GameFindings {
    pub tree: Option<DecisionTree>,
    /// The game with the most strange guesses, where the witness has none to show.
    pub strangest: Option<Game>,
    /// A lost game that gives no secret away, where the witness would.
    pub public_loss: Option<Game>,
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

impl Findings {
    pub fn of_games(&self) -> Option<&GameFindings> {
        match self {
            Findings::Games(findings) => Some(findings),
            _ => None,
        }
    }
}

impl Record {
    /// The witness gives the verdict. Without one, it is `ok`.
    pub fn new(counts: Counts, witness: Option<Witness>, detail: Detail, usage: Usage) -> Record {
        let summary = Summary {
            revision: REVISION,
            verdict: witness.as_ref().map_or(Verdict::Ok, |witness| witness.ending().verdict),
            message: witness.as_ref().and_then(Witness::loss_in_words),
            counts,
            histogram: Histogram::of(&detail.games),
            usage,
            score: None,
            lacked_branching: false,
            admitted: Vec::new(),
        };
        Record { summary, witness, detail, toolchain: None, referee_toolchain: None, blame: None }
    }

    pub fn of_games(totals: Totals, usage: Usage) -> Record {
        let Totals { counts, games, witness, tree, mut strangest, mut public_loss, wins } = totals;
        if witness.as_ref().is_none_or(|game| game.strange > 0) {
            strangest = None;
        }
        if public_loss == witness {
            public_loss = None;
        }
        let findings = Findings::Games(Box::new(GameFindings { tree, strangest, public_loss }));
        let detail = Detail { games, wins, findings, ..Detail::default() };
        Record::new(counts, witness.map(Witness::Game), detail, usage)
    }
}

impl From<Failure> for Record {
    fn from(failure: Failure) -> Record {
        let mut record = Record::new(Counts::default(), None, Detail::default(), Usage::default());
        record.summary.verdict = failure.verdict();
        record.summary.message = Some(failure.message().into());
        Record { blame: Some(failure.blame()), ..record }
    }
}
