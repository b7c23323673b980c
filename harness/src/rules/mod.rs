//! The rules of the game. Nothing here does I/O, reads a clock or sees a process.

mod audit;
mod auditing;
mod counts;
mod dialogue;
mod dice;
mod ending;
mod extras;
mod failure;
mod game_state;
mod games;
mod histogram;
mod limits;
mod open_games;
mod optimum;
mod package_score;
mod passes;
mod points;
mod possible;
mod range;
mod reproducibility;
mod rounds;
mod scenario;
mod secrets;
mod tally;
mod tier;
mod transcript;
mod tree;
mod verdict;
mod witness;
mod words;

use serde::{Deserialize, Serialize};

pub use audit::{AuditRule, Strikes};
pub use auditing::{Case, Conduct, Group, Groups, MAX_CASE_GUESSES, PlayedCase, all_cases};
pub use counts::{Counts, SecretResult};
pub use dialogue::{Cut, Dialogue, Line, Occasion, Recorder, Speaker};
pub use ending::Ending;
pub use failure::{Blame, Failure};
pub use game_state::{GameState, KEPT_SENTENCE};
pub use games::{
    Cost, GameKind, HigherLower, HotCold, Interactive, Liar, Referee, Refereed, Ruling, Unit,
    compare,
};
pub use histogram::Histogram;
pub use limits::{Limits, MAX_SUBMISSION_QUERIES};
pub use open_games::OpenGames;
pub use optimum::Optimum;
pub use package_score::{GroupScore, PackageScore};
pub use passes::{PASSES, Wins};
pub use points::Points;
pub use possible::{Possible, Stretch};
pub use range::Range;
pub use rounds::Rounds;
pub use scenario::{MAX_LIES, Scenario, Secret};
pub use secrets::{Coverage, MAX_GAMES, Secrets};
pub use tally::{Tally, Totals};
pub use tier::Tier;
pub use transcript::{Game, Move, Step};
pub use tree::{DecisionTree, Node};
pub use verdict::Verdict;
pub use witness::Witness;
pub use words::{Said, Words};

/// Every game gives the player this seed, so a contestant's own `check` gives the grade.
pub const PLAYER_SEED: u64 = 360;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// Calls the judge, then names the secret
    Solver,
    /// Is asked for one guess at a time
    Guesser,
    /// Plays a generator, and returns the transcript with its strange guesses marked
    Auditor,
}

impl Role {
    pub const ALL: [Role; 3] = [Role::Solver, Role::Guesser, Role::Auditor];
    /// Those that look for the secret, in any language.
    pub const PLAYERS: [Role; 2] = [Role::Solver, Role::Guesser];

    pub fn name(self) -> &'static str {
        match self {
            Role::Solver => "solver",
            Role::Guesser => "guesser",
            Role::Auditor => "auditor",
        }
    }

    pub fn is_auditor(self) -> bool {
        self == Role::Auditor
    }

    /// "a solver", "an auditor".
    pub fn with_article(self) -> String {
        format!("{} {self}", if self == Role::Auditor { "an" } else { "a" })
    }

    pub fn default_strikes(self) -> Strikes {
        match self {
            Role::Solver => Strikes::Unlimited,
            Role::Guesser | Role::Auditor => Strikes::At(3),
        }
    }
}

impl std::fmt::Display for Role {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}

/// How a problem's games are played. Points are no part of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GamePlan {
    pub role: Role,
    pub range: Range,
    pub strikes: Strikes,
    pub secrets: Secrets,
    pub limits: Limits,
    /// The contest's seed, which draws the samples and orders the games.
    pub seed: String,
    pub game: GameKind,
    /// The setter's own secrets, which are played beside a sample.
    pub include: Vec<i64>,
    /// What is said to a program, where the problem takes programs.
    pub programs: Option<Words>,
}

/// What a problem puts a submission through. Each kind has its own witness and its own feedback.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TrialKind {
    /// Number games, one or more for each secret.
    Games,
    /// An auditor's fixed cases.
    Cases,
    /// A talk with the organizer's interactor, for each secret.
    Dialogues,
    /// A talk with a package's interactor, for each of its test cases.
    Package,
}

impl GamePlan {
    pub fn kind(&self) -> TrialKind {
        match (self.role, self.interactive()) {
            (Role::Auditor, _) => TrialKind::Cases,
            (_, None) => TrialKind::Games,
            (_, Some(game)) if game.is_package => TrialKind::Package,
            (_, Some(_)) => TrialKind::Dialogues,
        }
    }

    pub fn interactive(&self) -> Option<&Interactive> {
        match &self.game {
            GameKind::Interactive(game) => Some(game),
            _ => None,
        }
    }

    /// Each of an auditor's cases has a range of its own, and a package has no numbers for secrets.
    pub fn has_range(&self) -> bool {
        matches!(self.kind(), TrialKind::Games | TrialKind::Dialogues)
    }

    /// Whether there is a worst game and a mean to show.
    pub fn counts_queries(&self) -> bool {
        self.kind() != TrialKind::Cases
    }

    pub fn has_adversary(&self) -> bool {
        self.secrets.coverage() == Coverage::Sampled && self.game.compares_truthfully()
    }

    #[cfg(test)]
    pub fn example() -> GamePlan {
        GamePlan {
            role: Role::Solver,
            range: Range { min: 1, max: 10 },
            strikes: Strikes::Unlimited,
            secrets: Secrets::All,
            limits: Limits { queries: 3, ..Limits::default() },
            seed: String::new(),
            game: GameKind::default(),
            include: Vec::new(),
            programs: None,
        }
    }

    /// The adversary counts as one.
    pub fn secret_count(&self) -> u128 {
        self.secrets.count(self.range) + u128::from(self.has_adversary())
    }
}

/// The same cases on every run, so that a failure can be repeated.
#[cfg(test)]
pub fn seeded_cases() -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(360),
        failure_persistence: None,
        ..Default::default()
    }
}
