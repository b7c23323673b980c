//! What goes back to a course site: the grades, the feedback, and the files for a similarity checker.

mod feedback;
mod gradebook;
mod packed;
mod submissions;

use std::collections::BTreeSet;

pub use packed::zipped;

use crate::common::error::{Cannot, Result};
use crate::common::text;
use crate::contest::{Contest, Roster, TeamId};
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
    pub standings: &'a Standings<'a>,
    pub roster: Option<&'a Roster>,
    /// Every file and upload.
    pub graded: &'a [Graded],
    pub store: &'a Store,
    /// Their teams get no grade and no page.
    pub doubts: &'a [Doubt<'a>],
}

/// A submission whose result cannot be handed out yet.
pub struct Doubt<'a> {
    graded: &'a Graded,
    why: &'static str,
}

impl<'a> Doubt<'a> {
    /// Those that are stale or provisional.
    pub fn all(contest: &Contest, store: &Store, graded: &'a [Graded]) -> Result<Vec<Doubt<'a>>> {
        let stale = grading::stale(contest, store, graded)?;
        let stale: BTreeSet<*const Graded> = stale.into_iter().map(std::ptr::from_ref).collect();
        let doubt = |graded: &'a Graded| {
            let why = match graded.summary {
                _ if stale.contains(&std::ptr::from_ref(graded)) => "is stale",
                None => "is not judged yet",
                Some(_) if !graded.is_settled() => "ended in a judge-error",
                Some(_) => return None,
            };
            Some(Doubt { graded, why })
        };
        Ok(graded.iter().filter(|graded| !graded.submission.is_void).filter_map(doubt).collect())
    }

    pub fn in_words(&self, contest: &Contest) -> String {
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

impl Export<'_> {
    /// Returns its warnings. A roster that cannot take the grades fails before `sink` gets anything.
    pub fn write(&self, sink: Sink) -> Result<Vec<String>> {
        let mut warnings = Vec::new();
        sink(GRADEBOOK, &self.gradebook(&mut warnings)?)?;
        sink(FEEDBACK, &self.feedback()?)?;
        self.submissions(sink)?;
        Ok(warnings)
    }

    fn teams_in_doubt(&self) -> BTreeSet<&TeamId> {
        self.doubts.iter().map(|doubt| &doubt.graded.submission.team).collect()
    }
}

/// With a byte order mark, without which Excel takes UTF-8 for a local encoding.
fn spreadsheet(rows: impl IntoIterator<Item = Vec<String>>) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::from("\u{feff}"));
    rows.into_iter().try_for_each(|row| writer.write_record(row)).cannot("write a sheet")?;
    writer.into_inner().cannot("write a sheet")
}
