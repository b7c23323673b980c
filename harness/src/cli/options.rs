//! Options that several commands take.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;

use super::privacy;
use crate::build::Builder;
use crate::code::Language;
use crate::common::error::Result;
use crate::common::text;
use crate::contest::Contest;
use crate::grading::Engine;
use crate::judge::{Judge, try_problem};
use crate::remote::{Address, Dispatcher};
use crate::sandbox::Isolation;
use crate::store::Store;

#[derive(Args)]
pub struct ContestOptions {
    /// The contest file
    pub contest: PathBuf,
    /// Where results are stored [default: NAME.results beside NAME.toml]
    #[arg(long, value_name = "DIR")]
    results: Option<PathBuf>,
}

#[derive(Args, Clone, Copy)]
pub struct Trust {
    /// Run players and compilers without confinement; only for code that you trust
    #[arg(long)]
    unconfined: bool,
}

#[derive(Args, Clone, Copy)]
pub struct Branching {
    /// Start a player anew for each game, and never fork it at its queries
    #[arg(long)]
    no_branching: bool,
}

#[derive(Args)]
pub struct Jobs {
    /// How many cores to judge on [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

/// Where a contest's submissions are judged.
#[derive(Args)]
pub struct Judging {
    #[command(flatten)]
    jobs: Jobs,
    /// Have workers judge, through this NATS server; --jobs is then how many are on offer [default: 64]
    #[arg(long, value_name = "URL", conflicts_with = "unconfined")]
    nats: Option<String>,
    #[command(flatten)]
    trust: Trust,
    #[command(flatten)]
    branching: Branching,
}

impl Judging {
    const ON_OFFER: usize = 64;

    /// `tell` hears what is being waited for.
    pub fn engine(&self, tell: impl Fn(&str) + Send + Sync + 'static) -> Result<Box<dyn Engine>> {
        Ok(match &self.nats {
            Some(url) => {
                Box::new(Dispatcher::new(Address::parse(url)?, !self.branching.no_branching, tell)?)
            }
            None => {
                Box::new(self.branching.apply_to(self.trust.judge()?).with_jobs(self.jobs.count()))
            }
        })
    }

    pub fn trust(&self) -> Trust {
        self.trust
    }

    pub fn jobs(&self) -> usize {
        if self.nats.is_some() && self.jobs.jobs.is_none() {
            Judging::ON_OFFER
        } else {
            self.jobs.count()
        }
    }
}

impl ContestOptions {
    pub fn load(&self) -> Result<Contest> {
        Contest::load(&self.contest)
    }

    pub fn load_despite_objections(&self) -> Result<Contest> {
        Contest::load_despite_objections(&self.contest)
    }

    pub fn results(&self) -> PathBuf {
        self.results.clone().unwrap_or_else(|| Store::folder_for(&self.contest))
    }
}

/// Writes the options back as a shell would take them.
impl std::fmt::Display for ContestOptions {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&text::shell_path(&self.contest))?;
        if let Some(folder) = &self.results {
            write!(f, " --results {}", text::shell_path(folder))?;
        }
        Ok(())
    }
}

impl Trust {
    /// Fails on a referee or an interactor that cannot work, as far as this machine can tell.
    pub fn try_referees(&self, contest: &Contest) -> Result<()> {
        if contest.problems.iter().all(|problem| !problem.has_own_game()) {
            return Ok(());
        }
        let Ok(judge) = self.judge() else { return Ok(()) };
        contest.problems.iter().try_for_each(|problem| try_problem(&judge, contest, problem))
    }

    /// Fails on a contest that a submission in one of these languages could read. See `privacy`.
    pub fn check_privacy(
        &self,
        contest: &Contest,
        languages: impl IntoIterator<Item = Language>,
        others: impl IntoIterator<Item = PathBuf>,
    ) -> Result<()> {
        if self.unconfined {
            return Ok(());
        }
        privacy::check(&Builder::new(Isolation::Confined), contest, languages, others)
    }

    pub fn judge(&self) -> Result<Judge> {
        Judge::new(if self.unconfined { Isolation::Unconfined } else { Isolation::Confined })
    }
}

impl Branching {
    pub fn apply_to(self, judge: Judge) -> Judge {
        if self.no_branching { judge.without_branching() } else { judge }
    }
}

impl Jobs {
    pub fn count(&self) -> usize {
        self.jobs.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
    }
}
