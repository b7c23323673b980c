//! The contest as its files were at one moment, checked. A saved file gives a new one.

use std::collections::BTreeMap;
use std::path::PathBuf;

use jiff::Timestamp;
use sha2::{Digest, Sha256};

use super::statement::Statement;
use crate::common::error::{Error, Result};
use crate::common::text;
use crate::contest::{Contest, Roster, Team, TeamId};
use crate::grading;
use crate::rules::Coverage;
use crate::server::http::error::HttpError;
use crate::starter::Offer;
use crate::store::Store;
use crate::submission::{Entrants, Gap, Submission};

pub struct Snapshot {
    /// Counts the snapshots of this run of the server.
    pub generation: u64,
    pub contest: Contest,
    pub teams: BTreeMap<TeamId, Team>,
    /// Who may sign in.
    pub roster: Option<Roster>,
    /// One for each problem, in the contest's order.
    pub statements: Vec<Statement>,
    /// Likewise.
    pub offers: Vec<Offer>,
    pub warnings: Vec<String>,
    pub gaps: Vec<Gap>,
}

/// Refuses a contest whose secrets the teams could work out.
pub fn check_secrets(contest: &Contest) -> Result<()> {
    for problem in &contest.problems {
        // No count of a package's games is shown until the reveal.
        if problem.play.secrets.coverage() == Coverage::Listed && problem.package().is_none() {
            return Err(Error::Input(format!(
                "`{}` lists its secrets, and a team's counts would give them away; use \"all\" or a sample",
                problem.id
            )));
        }
    }
    Ok(())
}

impl Snapshot {
    /// Also returns every file and upload, each with its id.
    pub fn take(
        mut contest: Contest,
        store: &Store,
        generation: u64,
    ) -> Result<(Snapshot, Vec<(String, Submission)>)> {
        let mut entrants = Entrants::gather(&contest)?;
        let statements: Vec<Statement> =
            contest.problems.iter().map(Statement::load).collect::<Result<_>>()?;
        let offer = |problem| Offer::of(&contest, problem);
        let offers: Vec<Offer> = contest.problems.iter().map(offer).collect::<Result<_>>()?;
        let uploads = grading::stored_uploads(&contest, store, &mut entrants)?;
        entrants.refuse_objections()?;
        if !contest.has_private_seed {
            contest.adopt_seed(&store.draw_seed_once()?);
        }
        let Entrants { roster, teams, submissions, mut warnings, gaps, .. } = entrants;
        warnings.extend(statements.iter().flat_map(|statement| statement.warnings.clone()));
        warnings.extend(offers.iter().flat_map(|offer| offer.warnings.clone()));
        if roster.is_none() {
            warnings
                .push("the contest has no `roster`, so no team can have a token or upload".into());
        }
        let files = submissions
            .into_iter()
            .map(|file| (id_of_file(&file.team, &contest.problems[file.problem].id), file));
        let all = files
            .chain(uploads.into_iter().map(|(upload, submission)| (upload.id, submission)))
            .collect();
        let snapshot =
            Snapshot { generation, contest, teams, roster, statements, offers, warnings, gaps };
        Ok((snapshot, all))
    }

    pub fn on_roster(&self, id: &TeamId) -> Option<&Team> {
        self.roster.as_ref()?.by_id(id)?;
        self.teams.get(id)
    }

    pub fn roster(&self) -> impl Iterator<Item = &Team> {
        self.teams.keys().filter_map(|id| self.on_roster(id))
    }

    /// The files that are watched: saving one of them makes a new snapshot.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        let contest = &self.contest;
        let of_problems = contest.problems.iter().flat_map(|problem| problem.own_files());
        let statements = self.statements.iter().flat_map(|statement| &statement.files);
        [&contest.path]
            .into_iter()
            .chain(&contest.roster)
            .chain(statements)
            .chain(self.offers.iter().flat_map(|offer| &offer.on_disk))
            .cloned()
            .chain(of_problems)
    }

    /// A hidden team need not wait, so that the jury can try the contest.
    pub fn check_started(&self, team: Option<&TeamId>, now: Timestamp) -> Result<(), HttpError> {
        if team.and_then(|id| self.teams.get(id)).is_some_and(|team| team.is_hidden) {
            return Ok(());
        }
        let live = &self.contest.live;
        if let Some(start) = live.start
            && !live.has_started(now)
        {
            return Err(HttpError::forbidden(format!(
                "The contest has not started. It starts at {}.",
                text::time(start)
            )));
        }
        Ok(())
    }

    pub fn check_open(&self, team: &TeamId, now: Timestamp) -> Result<(), HttpError> {
        let live = self.contest.schedule_of(team);
        if let Some(end) = live.end
            && live.has_ended(now)
        {
            return Err(HttpError::forbidden(format!(
                "The contest ended at {}, so it takes no more uploads.",
                text::time(end)
            )));
        }
        self.check_started(Some(team), now)
    }
}

/// An upload has a stored id. A file in the folder, or an entry, gets one that a restart keeps.
fn id_of_file(team: &TeamId, problem: &str) -> String {
    let digest = Sha256::digest(format!("{} {}", problem.to_lowercase(), team.key()));
    format!("file-{}", hex::encode(&digest[..8]))
}
