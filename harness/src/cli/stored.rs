//! What `leaderboard` and `export` share: a contest's results as they are stored, with nothing judged.

use std::cell::Cell;

use clap::Args;

use super::console;
use super::options::ContestOptions;
use crate::common::error::{Error, Result};
use crate::contest::{Contest, PUBLIC_SEED};
use crate::grading::{self, Graded, Standard};
use crate::judge::UNCONFINED;
use crate::store::Store;
use crate::submission::Entrants;

#[derive(Args)]
pub struct StoredOptions {
    #[command(flatten)]
    pub contest: ContestOptions,
    /// Take results that were judged without confinement; without this they are stale
    #[arg(long)]
    unconfined: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// What an earlier release judged is shown as it was, and a new objection is only a warning.
    Show,
    Grade,
}

pub struct StoredResults {
    /// Its submissions have moved to `graded`.
    pub entrants: Entrants,
    pub store: Store,
    pub graded: Vec<Graded>,
    /// Whether a `run` or `serve` is at work.
    pub judging: bool,
    /// For results that are stale or missing.
    pub cure: String,
}

impl StoredOptions {
    /// A contest with no seed of its own gets the store's.
    pub fn read(&self, contest: &mut Contest, purpose: Purpose) -> Result<StoredResults> {
        let mut entrants = Entrants::gather(contest)?;
        let folder = self.contest.results();
        let mut cure = format!(
            "run `guessjudge run {}` first, and mend any judge-error that it shows",
            self.contest
        );
        let none = Error::Input(format!("there are no results in {}; {cure}", folder.display()));
        if !Store::exists(&folder) {
            return Err(none);
        }
        let store = Store::open(&folder)?;
        let judging = store.is_being_judged();
        grading::add_uploads(contest, &store, &mut entrants)?;
        if purpose == Purpose::Grade {
            entrants.refuse_objections()?;
        }
        entrants.objections.iter().chain(&entrants.warnings).for_each(console::warn);
        if !judging && store.is_empty()? && !entrants.submissions.is_empty() {
            return Err(none);
        }

        let met_unconfined = Cell::new(false);
        let takes_toolchain = |_, toolchain: &str| {
            let is_refused = toolchain.ends_with(UNCONFINED) && !self.unconfined;
            met_unconfined.set(met_unconfined.get() || is_refused);
            !is_refused
        };
        let standard = Standard {
            takes_outdated: purpose == Purpose::Show,
            takes_unbranched: &|| true,
            takes_toolchain: &takes_toolchain,
        };
        let submissions = entrants.submissions.drain(..);
        let mut graded: Vec<Graded> =
            submissions.map(|submission| Graded { submission, job: None, summary: None }).collect();
        if contest.has_private_seed {
            look_up_the_rest(contest, &store, standard, &mut graded)?;
        } else {
            // A seed that is not drawn yet has no records.
            contest.adopt_seed(&store.seed()?.unwrap_or_default());
            look_up_the_rest(contest, &store, standard, &mut graded)?;
            if purpose == Purpose::Show {
                contest.adopt_seed(PUBLIC_SEED);
                look_up_the_rest(contest, &store, standard, &mut graded)?;
            }
        }
        if purpose == Purpose::Show {
            for graded in graded.iter_mut().filter(|graded| graded.summary.is_none()) {
                if let Some(refusal) = grading::old_refusal(contest, &store, &graded.submission)? {
                    (graded.job, graded.summary) = (None, Some(refusal));
                }
            }
        }
        if met_unconfined.get() {
            cure += "; or pass --unconfined, to take what was judged without confinement";
        }
        Ok(StoredResults { entrants, store, graded, judging, cure })
    }
}

fn look_up_the_rest(
    contest: &Contest,
    store: &Store,
    standard: Standard,
    graded: &mut [Graded],
) -> Result<()> {
    for graded in graded.iter_mut().filter(|graded| graded.summary.is_none()) {
        *graded = Graded::look_up(contest, store, graded.submission.clone(), standard)?;
    }
    Ok(())
}
