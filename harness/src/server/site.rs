//! The contest behind the routes: takes uploads, and hands them out to be judged in turn.

use std::collections::BTreeSet;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use axum::http::StatusCode;
use jiff::Timestamp;
use tempfile::NamedTempFile;
use tokio::sync::watch;

use super::board::Editions;
use super::http_error::HttpError;
use super::statement;
use super::submissions::{Submissions, Tracked};
use super::throttle::MAX_KEPT;
use crate::contest::{Contest, Roster, Team, TeamId};
use crate::error::{Error, Result};
use crate::grading::{self, Engine, Graded, Grader};
use crate::report::Review;
use crate::rules::Coverage;
use crate::standings::{Counted, Score};
use crate::store::{Store, Upload};
use crate::submission::{Field, Submission};
use crate::sync::lock;
use crate::text;

pub struct Site {
    pub(super) contest: Contest,
    pub(super) store: Store,
    /// As HTML, for each problem.
    pub(super) statements: Vec<String>,
    pub(super) editions: Editions,
    /// Counts the changes to the ledger.
    pub(super) version: watch::Sender<u64>,
    /// Who may sign in.
    roster: Mutex<BTreeSet<TeamId>>,
    ledger: Mutex<Submissions>,
    work_to_do: Condvar,
    /// Held while an upload is checked against its team's room, and stored.
    pub(super) storing: tokio::sync::Mutex<()>,
}

impl Site {
    /// Refuses a contest whose secrets the teams could work out.
    pub fn check_secrets(contest: &Contest) -> Result<()> {
        if let Some(problem) = contest.guessable_sample() {
            return Err(Error::Input(format!(
                "`{}` samples its secrets, so a live contest needs a private `seed`; add one",
                problem.id
            )));
        }
        let listed = contest
            .problems
            .iter()
            .find(|problem| problem.play.secrets.coverage() == Coverage::Listed);
        listed.map_or(Ok(()), |problem| {
            Err(Error::Input(format!("`{}` lists its secrets, and a team's counts would give them away; use \"all\" or a sample", problem.id)))
        })
    }

    pub fn open(
        contest: Contest,
        mut field: Field,
        store: Store,
        engine: &dyn Engine,
    ) -> Result<Site> {
        let statements = contest.problems.iter().map(statement::load).collect::<Result<_>>()?;
        store.prepare_for_uploads()?;
        let uploads = grading::stored_uploads(&contest, &store, &mut field)?;
        field.warnings.iter().for_each(|warning| tracing::warn!("{}", text::line(warning)));
        let grader = Grader::new(&contest, &store, engine, false);
        let mut ledger = Submissions::default();
        ledger.teams = field.teams;
        for submission in field.submissions {
            ledger.add(format!("file-{}", submission.problem + 1), grader.look_up(submission)?);
        }
        for (upload, submission) in uploads {
            let allowance = &mut ledger.account(&upload.team).allowance;
            let _ = allowance.spend(upload.arrived);
            allowance.keep(upload.size);
            ledger.add(upload.id, grader.look_up(submission)?);
        }
        let known: Vec<Graded> =
            ledger.tickets.iter().map(|ticket| ticket.graded.clone()).collect();
        grader.note_changes(&known)?;
        let roster =
            field.roster.into_iter().flat_map(|roster| roster.teams).map(|team| team.id).collect();
        let (editions, version, work_to_do, storing) = Default::default();
        Ok(Site {
            contest,
            store,
            statements,
            editions,
            version,
            roster: Mutex::new(roster),
            ledger: Mutex::new(ledger),
            work_to_do,
            storing,
        })
    }

    pub(super) fn ledger(&self) -> MutexGuard<'_, Submissions> {
        lock(&self.ledger)
    }

    /// A team that joined the roster after the start is let in as soon as it has a token.
    pub(super) fn team_with_token(&self, token: &str) -> Result<Option<Team>> {
        let Some(id) = self.store.team_with_token(token)? else { return Ok(None) };
        if lock(&self.roster).contains(&id) {
            return Ok(self.ledger().teams.get(&id).cloned());
        }
        let roster = Roster::of(&self.contest)?;
        let newcomer = roster.and_then(|roster| roster.by_id(&id).cloned());
        if let Some(team) = &newcomer {
            self.change(|ledger| ledger.teams.insert(team.id.clone(), team.clone()));
            lock(&self.roster).insert(id);
        }
        Ok(newcomer)
    }

    /// Stores an upload and queues it. Once this returns, no crash can lose it.
    pub(super) fn accept(
        &self,
        file: NamedTempFile,
        upload: Upload,
        problem: usize,
    ) -> Result<String, HttpError> {
        if !self.ledger().account(&upload.team).allowance.has_room_for(upload.size) {
            let message = format!(
                "Your uploads would pass {} in all, which is the limit. Hand in source, which is smaller.",
                text::bytes(MAX_KEPT)
            );
            return Err(HttpError::new(StatusCode::TOO_MANY_REQUESTS, message));
        }
        self.store.finish_upload(file, &upload).map_err(HttpError::not_stored)?;
        let graded = Graded {
            submission: grading::submission_of(&self.store, &upload, problem),
            job: None,
            summary: None,
        };
        tracing::info!(team = %text::line(&upload.team), problem = %upload.problem, id = %upload.id, bytes = upload.size, "accepted");
        self.change(|ledger| {
            ledger.account(&upload.team).allowance.keep(upload.size);
            ledger.add(upload.id.clone(), graded);
        });
        Ok(upload.id)
    }

    /// Only after the start, since the refusal lists the problems.
    pub(super) fn problem_called(&self, id: &str) -> Result<usize, HttpError> {
        self.contest.problem_index(id).ok_or_else(|| {
            let ids = text::quoted_list(self.contest.problems.iter().map(|problem| &problem.id));
            HttpError::new(
                StatusCode::NOT_FOUND,
                format!("There is no such problem. The contest has {ids}."),
            )
        })
    }

    /// Another team's submission is as unknown as one that does not exist.
    pub(super) fn ticket(&self, team: &TeamId, id: &str) -> Result<Tracked, HttpError> {
        self.ledger()
            .tickets_of(team)
            .find(|ticket| ticket.id == id)
            .cloned()
            .ok_or_else(|| HttpError::not_found("submission"))
    }

    /// What the team may see of a submission; `None` until it is judged.
    pub(super) fn review<'a>(&'a self, graded: &'a Graded) -> Result<Option<Review<'a>>> {
        let problem = &self.contest.problems[graded.submission.problem];
        let revealed = self.contest.live.is_revealed(Timestamp::now());
        let review = |summary| {
            Review::for_team(
                Counted { graded, score: Score::new(problem, summary) },
                &self.store,
                revealed,
            )
        };
        graded.summary.as_ref().map(review).transpose()
    }

    pub(super) fn close(&self) {
        self.change(|ledger| ledger.closed = true);
    }

    /// Waits for a ticket to judge; `None` once the site is closed.
    pub(super) fn next_turn(
        &self,
        must_wait: &dyn Fn(&Submission) -> bool,
    ) -> Option<(usize, Submission)> {
        let mut ledger = self.ledger();
        while !ledger.closed {
            if let Some(place) = ledger.take_next(Instant::now(), must_wait) {
                return Some((place, ledger.tickets[place].graded.submission.clone()));
            }
            ledger = self
                .work_to_do
                .wait_timeout(ledger, Duration::from_secs(1))
                .unwrap_or_else(PoisonError::into_inner)
                .0;
        }
        None
    }

    pub(super) fn change<T>(&self, edit: impl FnOnce(&mut Submissions) -> T) {
        edit(&mut self.ledger());
        self.version.send_modify(|version| *version += 1);
        self.work_to_do.notify_all();
    }
}
