//! A problem of the contest.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use super::{InteractorSource, Pattern, RefereeFile};
use crate::code::{Code, Fingerprint, Language, Links};
use crate::package::Package;
use crate::rules::{Coverage, GamePlan, Optimum, Points, Role, Solution, Tier};

#[derive(Clone, Debug)]
pub struct Problem {
    pub id: String,
    pub title: String,
    pub statement: Option<PathBuf>,
    /// The setter's own folder of starter files.
    pub starters: Option<PathBuf>,
    pub files: Option<Pattern>,
    /// The problem's own folder or download, in place of the contest's.
    pub submissions: Option<PathBuf>,
    pub play: GamePlan,
    pub languages: Vec<Language>,
    /// Sorted; `None` allows every standard package.
    pub go_imports: Option<Vec<String>>,
    pub tiers: Vec<Tier>,
    pub referee: Option<RefereeFile>,
    pub interactor: Option<InteractorSource>,
    pub(super) shares_referee: bool,
    /// Whether the contest breaks ties by reproducibility.
    pub ranks_reproducible_first: bool,
    /// It is worked out when first needed, unless the file gives the optimum.
    pub(super) solution: Arc<OnceLock<Solution>>,
    /// The fewest queries that the worst secret needs, which is not the optimum where queries have
    /// costs. It too is worked out when first needed.
    pub(super) fewest_queries: Arc<OnceLock<Option<u64>>>,
    /// Of the files in `starters`, which are read when first needed.
    pub(super) starter_prints: Arc<OnceLock<Vec<Fingerprint>>>,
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
        match &self.interactor {
            Some(source) if source.package.is_some() => source.points.unwrap_or(Points::HUNDRED),
            _ => self.tiers.iter().map(|tier| tier.points).sum(),
        }
    }

    /// A package may put no bound on its score. `max_points` is then only a guess.
    pub fn lacks_maximum(&self) -> bool {
        self.interactor
            .as_ref()
            .is_some_and(|source| source.package.is_some() && source.points.is_none())
    }

    pub fn package(&self) -> Option<&Arc<Package>> {
        self.interactor.as_ref()?.package.as_ref()
    }

    /// What a package's own points are worth here.
    pub fn points_for(&self, of_package: Points) -> Points {
        match self.package() {
            Some(package) if !package.config.is_scored => {
                of_package.scaled(Points::HUNDRED, self.max_points())
            }
            _ => of_package,
        }
    }

    /// Whether the organizer's own code rules on its games, so that only the contest file can set them up.
    pub fn has_own_game(&self) -> bool {
        self.referee.is_some() || self.interactor.is_some()
    }

    /// The files and folders of that code, and of any package.
    pub fn own_files(&self) -> Vec<PathBuf> {
        let mut files = self.interactor.as_ref().map(InteractorSource::on_disk).unwrap_or_default();
        files.extend(self.referee.as_ref().map(|file| file.path.clone()));
        files
    }

    /// The fingerprints of the setter's own starters, by which an unchanged one is known.
    pub fn starter_prints(&self) -> &[Fingerprint] {
        let Some(folder) = &self.starters else { return &[] };
        self.starter_prints.get_or_init(|| {
            let mut prints = Vec::new();
            // Grades do not wait for a folder that has since been moved.
            for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
                let name = entry.file_name();
                if let Ok(code) = Code::read(&entry.path(), &name.to_string_lossy(), Links::Follow)
                {
                    prints.push(code.fingerprint());
                }
            }
            prints
        })
    }

    pub fn has_shares(&self) -> bool {
        self.tiers.iter().any(|tier| tier.share.is_some())
    }

    pub fn solution(&self) -> &Solution {
        let play = &self.play;
        self.solution.get_or_init(|| match play.role {
            Role::Auditor => Solution::unknown(play.range),
            role => play.game.solve(role, play.range),
        })
    }

    /// Only the plain game measures the mean of a sample or a list against that of the whole range.
    pub fn optimum(&self) -> Optimum {
        let play = &self.play;
        let mut optimum = self.solution().optimum;
        if !play.game.is_plain() && play.secrets.coverage() != Coverage::All {
            optimum.total = None;
        }
        optimum
    }
}
