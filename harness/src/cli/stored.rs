//! What `leaderboard` and `export` share: a contest's results as they are stored, with nothing judged.

use super::console;
use super::options::ContestOptions;
use crate::common::error::{Error, Result};
use crate::contest::Contest;
use crate::grading::{self, Graded};
use crate::store::Store;
use crate::submission::Entrants;

pub struct StoredResults {
    /// Its submissions have moved to `graded`.
    pub entrants: Entrants,
    pub store: Store,
    pub graded: Vec<Graded>,
    /// Whether a `run` or `serve` is at work.
    pub judging: bool,
}

impl StoredResults {
    pub fn read(options: &ContestOptions, contest: &Contest) -> Result<StoredResults> {
        let mut entrants = Entrants::gather(contest)?;
        let folder = options.results();
        let none = || {
            let cure = StoredResults::cure(options);
            Error::Input(format!("there are no results in {}; {cure}", folder.display()))
        };
        let store = Store::exists(&folder).then(|| Store::open(&folder)).ok_or_else(none)??;
        let judging = store.is_being_judged();
        grading::add_uploads(contest, &store, &mut entrants)?;
        entrants.warnings.iter().for_each(console::warn);
        if !judging && store.is_empty()? && !entrants.submissions.is_empty() {
            return Err(none());
        }
        let look_up = |submission| Graded::look_up(contest, &store, submission, |_, _| true);
        let graded = entrants.submissions.drain(..).map(look_up).collect::<Result<Vec<_>>>()?;
        Ok(StoredResults { entrants, store, graded, judging })
    }

    pub fn cure(options: &ContestOptions) -> String {
        format!("run `guessjudge run {options}` first, and mend any judge-error that it shows")
    }
}
