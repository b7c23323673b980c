//! A problem of the contest.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use super::{Pattern, RefereeFile};
use crate::code::Language;
use crate::rules::{Coverage, GamePlan, Optimum, Points, Role, Tier};

#[derive(Clone, Debug)]
pub struct Problem {
    pub id: String,
    pub title: String,
    pub statement: Option<PathBuf>,
    pub files: Option<Pattern>,
    /// The problem's own folder or download, in place of the contest's.
    pub submissions: Option<PathBuf>,
    pub play: GamePlan,
    pub languages: Vec<Language>,
    /// Sorted; `None` allows every standard package.
    pub go_imports: Option<Vec<String>>,
    pub tiers: Vec<Tier>,
    pub referee: Option<RefereeFile>,
    pub(super) shares_referee: bool,
    /// Whether the contest breaks ties by reproducibility.
    pub ranks_reproducible_first: bool,
    /// The optimum over the whole range. It is worked out when first needed, unless the file gives
    /// it.
    pub(super) optimum: Arc<OnceLock<Optimum>>,
    /// The fewest queries that the worst secret needs, which is not `optimum` where queries have
    /// costs. It too is worked out when first needed.
    pub(super) fewest_queries: Arc<OnceLock<Option<u64>>>,
}

impl Problem {
    /// Letter case is ignored, since ids are file names too.
    pub fn is_called(&self, id: &str) -> bool {
        self.id.to_lowercase() == id.trim().to_lowercase()
    }

    /// Whether a file's summary under this problem also holds under `other`. A summary counts the
    /// secrets of each tier that has a `share`, so with shares the tiers must be equal too.
    pub fn grades_like(&self, other: &Problem) -> bool {
        self.play == other.play
            && self.languages == other.languages
            && self.go_imports == other.go_imports
            && (!self.has_shares() || self.tiers == other.tiers)
    }

    pub fn max_points(&self) -> Points {
        self.tiers.iter().map(|tier| tier.points).sum()
    }

    pub fn has_shares(&self) -> bool {
        self.tiers.iter().any(|tier| tier.share.is_some())
    }

    /// Only the plain game measures the mean of a sample or a list against that of the whole range.
    pub fn optimum(&self) -> Optimum {
        let play = &self.play;
        let mut optimum = *self.optimum.get_or_init(|| match play.role {
            Role::Auditor => Optimum::new(None, None, play.range),
            role => play.game.optimum(role, play.range),
        });
        if !play.game.is_plain() && play.secrets.coverage() != Coverage::All {
            optimum.total = None;
        }
        optimum
    }
}
