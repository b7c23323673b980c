//! What goes back to a course site: the grades, the feedback, and the files for a similarity checker.

mod feedback;
mod gradebook;
mod packed;
mod submissions;

use std::collections::{BTreeMap, BTreeSet};

pub use packed::zipped;

use crate::common::error::Result;
use crate::common::text;
use crate::contest::{Contest, Roster, Team, TeamId};
use crate::grading::{self, Graded};
use crate::standings::Standings;
use crate::store::Store;

pub const GRADEBOOK: &str = "gradebook.csv";
pub const FEEDBACK: &str = "feedback.zip";
pub const INDEX: &str = "submissions.csv";
pub const FILES: &str = "submissions";

/// Takes each file of an export: its relative path, of names that are safe on any disk, and its bytes.
pub type Sink<'a> = &'a mut dyn FnMut(&str, &[u8]) -> Result<()>;

pub struct Export<'a> {
    /// Never frozen.
    standings: Standings<'a>,
    roster: Option<&'a Roster>,
    graded: &'a [Graded],
    store: &'a Store,
    /// Their teams get no grade and no page.
    doubts: Vec<Doubt<'a>>,
}

/// A submission whose result cannot be handed out yet.
struct Doubt<'a> {
    graded: &'a Graded,
    why: &'static str,
}

impl<'a> Doubt<'a> {
    /// Those that are stale or provisional.
    fn all(contest: &Contest, store: &Store, graded: &'a [Graded]) -> Result<Vec<Doubt<'a>>> {
        let stale = grading::stale(contest, store, graded)?;
        let stale: BTreeSet<*const Graded> = stale.into_iter().map(std::ptr::from_ref).collect();
        let doubt = |graded: &'a Graded| {
            let why = match graded.summary {
                _ if stale.contains(&std::ptr::from_ref(graded)) => "is stale",
                // A judge-error is never stored.
                None => "is not judged yet, or ended in a judge-error",
                Some(_) if !graded.is_settled() => "ended in a judge-error",
                Some(_) => return None,
            };
            Some(Doubt { graded, why })
        };
        Ok(graded.iter().filter(|graded| !graded.submission.is_void).filter_map(doubt).collect())
    }

    fn in_words(&self, contest: &Contest) -> String {
        let submission = &self.graded.submission;
        let time = submission.arrived.map(|time| format!(" at {}", text::time(time)));
        text::line(format!(
            "{} of `{}` for `{}`{} {}",
            submission.name,
            submission.team,
            contest.problems[submission.problem].id,
            time.unwrap_or_default(),
            self.why
        ))
    }
}

impl<'a> Export<'a> {
    /// `graded` is every file and upload, just looked up.
    pub fn new(
        contest: &'a Contest,
        teams: &'a BTreeMap<TeamId, Team>,
        roster: Option<&'a Roster>,
        graded: &'a [Graded],
        store: &'a Store,
    ) -> Result<Export<'a>> {
        let doubts = Doubt::all(contest, store, graded)?;
        Ok(Export {
            standings: Standings::rank(contest, teams, graded),
            roster,
            graded,
            store,
            doubts,
        })
    }

    /// The submissions that are stale or provisional, in words. Only a forced export may have any.
    pub fn doubts(&self) -> Vec<String> {
        self.doubts.iter().map(|doubt| doubt.in_words(self.standings.contest)).collect()
    }

    /// Returns its warnings. A roster that cannot take the grades fails before `sink` gets anything.
    pub fn write(&self, sink: Sink) -> Result<Vec<String>> {
        let ungraded = |doubt| format!("{doubt}, so its team gets no grade or page");
        let mut warnings = self.doubts().into_iter().map(ungraded).collect();
        sink(GRADEBOOK, &self.gradebook(&mut warnings)?)?;
        sink(FEEDBACK, &self.feedback()?)?;
        self.submissions(sink)?;
        Ok(warnings)
    }

    fn teams_in_doubt(&self) -> BTreeSet<&TeamId> {
        self.doubts.iter().map(|doubt| &doubt.graded.submission.team).collect()
    }
}
