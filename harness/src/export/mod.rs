//! What goes back to a course site: the grades, the feedback, and the files for a similarity checker.

mod comment;
mod doubt;
mod feedback;
mod gradebook;
mod packed;
mod scale;
mod submissions;

use std::collections::{BTreeMap, BTreeSet};

pub use gradebook::{Existing, Gradebook};
pub use packed::zipped;

use crate::common::error::{Cannot, Result};
use crate::common::text;
use crate::contest::{Contest, Roster, Site, Team, TeamId};
use crate::grading::Graded;
use crate::report::{Audience, csv};
use crate::standings::Standings;
use crate::store::Store;
use crate::submission::Gap;

pub const GRADEBOOK: &str = "gradebook.csv";
pub const FEEDBACK: &str = "feedback.zip";
pub const RANKS: &str = "ranks.csv";
pub const INDEX: &str = "submissions.csv";
pub const FILES: &str = "submissions";

/// Takes each file of an export: its relative path, of names that are safe on any disk, and its bytes.
pub type Sink<'a> = &'a mut dyn FnMut(&str, &[u8]) -> Result<()>;

pub struct Export<'a> {
    /// The organizer's standings, which are never frozen.
    standings: Standings<'a>,
    teams: &'a BTreeMap<TeamId, Team>,
    roster: Option<&'a Roster>,
    graded: &'a [Graded],
    store: &'a Store,
    /// Results that are stale or provisional. Their teams get no grade and no page.
    unsettled: Vec<Gap>,
    /// Work that is missing from the results. Its teams get no grade and no page either.
    missing: Vec<Gap>,
}

/// What the organizer must settle before anything is written. Each item is a safe line of text.
pub enum Question {
    /// Whether to export without these results, and despite this missing work.
    Force { unsettled: Vec<String>, missing: Vec<String> },
    /// Whether to keep or replace what these rows of the sheet have.
    Existing(Vec<String>),
}

impl<'a> Export<'a> {
    /// `graded` is every file and upload, just looked up.
    pub fn new(
        contest: &'a Contest,
        teams: &'a BTreeMap<TeamId, Team>,
        roster: Option<&'a Roster>,
        gaps: &[Gap],
        graded: &'a [Graded],
        store: &'a Store,
    ) -> Result<Export<'a>> {
        let standings = Standings::rank(contest, teams, graded);
        let unsettled = doubt::of_results(contest, store, graded)?;
        let mut missing = gaps.to_vec();
        if let Some(roster) = roster {
            missing.extend(doubt::of_roster(&standings, roster));
        }
        Ok(Export { standings, teams, roster, graded, store, unsettled, missing })
    }

    /// The gradebook to write, unless these answers leave a question open.
    pub fn prepare(
        &self,
        is_forced: bool,
        existing: Option<Existing>,
    ) -> Result<Result<Gradebook, Question>> {
        let lines = |gaps: &[Gap]| gaps.iter().map(|gap| text::line(&gap.text)).collect();
        if !is_forced && self.gaps().next().is_some() {
            let unsettled = lines(&self.unsettled);
            let missing = lines(&self.missing);
            return Ok(Err(Question::Force { unsettled, missing }));
        }
        let mut gradebook = self.gradebook(existing)?;
        if existing.is_none() && !gradebook.conflicts.is_empty() {
            return Ok(Err(Question::Existing(gradebook.conflicts)));
        }
        gradebook.warnings.extend(self.gaps().map(|gap| match &gap.teams[..] {
            [] => format!("forced past this: {}", gap.text),
            teams => format!("no grade or page for {}: {}", text::quoted_list(teams), gap.text),
        }));
        Ok(Ok(gradebook))
    }

    pub fn write(&self, gradebook: &Gradebook, sink: Sink) -> Result<()> {
        sink(GRADEBOOK, &gradebook.csv)?;
        sink(FEEDBACK, &self.feedback()?)?;
        let mut ranks = Vec::new();
        csv::standings(&mut ranks, &self.standings, Audience::Organizer(self.store))
            .cannot("write a sheet")?;
        sink(RANKS, &ranks)?;
        self.submissions(sink)
    }

    /// How the files go back to the site, in lines.
    pub fn next_steps(&self) -> Vec<String> {
        match self.standings.contest.site() {
            Some(Site::Moodle) => vec![
                "Next, in Moodle, and in this order, since the zip makes the worksheet's rows stale:".into(),
                format!("  1. \"Upload grading worksheet\": {GRADEBOOK}. Leave the box for overwriting newer records unticked."),
                format!("  2. \"Upload multiple feedback files in a zip\": {FEEDBACK}."),
            ],
            Some(Site::Canvas) => vec![
                "Next, in Canvas, whose own late policy, if it is on, also takes points off:".into(),
                format!("  1. The gradebook's \"Import\": {GRADEBOOK}."),
                format!("  2. The assignment's \"Re-Upload Submissions\": {FEEDBACK}."),
            ],
            _ => Vec::new(),
        }
    }

    fn gaps(&self) -> impl Iterator<Item = &Gap> {
        self.unsettled.iter().chain(&self.missing)
    }

    fn teams_in_doubt(&self) -> BTreeSet<&TeamId> {
        self.gaps().flat_map(|gap| &gap.teams).collect()
    }
}
