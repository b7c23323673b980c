//! All that a running server shares between its threads.

use std::collections::BTreeMap;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use tokio::sync::watch;

use super::allowance::Allowance;
use super::messages::Messages;
use super::reloader::{ReadAt, Reloader};
use super::snapshot::Snapshot;
use super::submissions::Submissions;
use super::tracked::Tracked;
use crate::common::error::Result;
use crate::common::sync::lock;
use crate::common::{text, token};
use crate::contest::{Contest, Problem, TeamId};
use crate::grading::{self, Engine, Grader};
use crate::store::Store;
use crate::submission::Submission;

pub struct Server {
    pub store: Store,
    pub engine: Box<dyn Engine>,
    pub(super) reloader: Mutex<Reloader>,
    /// A random id, so that a page's tag from before a restart matches none after it.
    pub run: String,
    /// Counts the changes to the state.
    pub version: watch::Sender<u64>,
    /// Held while an upload is checked against its team's room, and stored.
    pub storing: tokio::sync::Mutex<()>,
    /// Held while a message or an organizer's action goes to the store and then to the state.
    pub acting: Mutex<()>,
    state: Mutex<State>,
    work_to_do: Condvar,
}

/// What is kept in memory, and rebuilt from the store at a restart. Nothing slow is done under its lock.
pub struct State {
    pub snapshot: Arc<Snapshot>,
    /// Their problems are numbered as in `snapshot`, so the two are replaced together.
    pub submissions: Submissions,
    pub messages: Messages,
    allowances: BTreeMap<TeamId, Allowance>,
    /// Why the files, as last saved, were not taken up.
    pub reload_error: Option<String>,
    /// A saved file has hidden again what was revealed.
    pub reveal_undone: bool,
    pub closed: bool,
}

impl State {
    pub fn allowance(&mut self, team: &TeamId) -> &mut Allowance {
        self.allowances.entry(team.clone()).or_default()
    }
}

impl Server {
    /// `check` fails on a contest that must not go live. It is asked again at each reload.
    pub fn open(
        (contest, read_at): (Contest, ReadAt),
        store: Store,
        engine: Box<dyn Engine>,
        check: impl Fn(&Contest) -> Result<()> + Send + 'static,
    ) -> Result<Server> {
        store.prepare_for_uploads()?;
        let (snapshot, found) = Snapshot::take(contest, &store, 0)?;
        for warning in &snapshot.warnings {
            tracing::warn!("{}", text::line(warning));
        }
        let submissions = resume_submissions(&snapshot.contest, &store, &*engine, found)?;
        let allowances = resume_allowances(&store)?;
        let messages = Messages::load(&store)?;
        let reloader = Reloader::new(&snapshot, read_at, check);
        let state = State {
            snapshot: snapshot.into(),
            submissions,
            messages,
            allowances,
            reload_error: None,
            reveal_undone: false,
            closed: false,
        };
        Ok(Server {
            store,
            engine,
            reloader: Mutex::new(reloader),
            run: token::random()?,
            version: watch::Sender::default(),
            storing: tokio::sync::Mutex::default(),
            acting: Mutex::default(),
            state: Mutex::new(state),
            work_to_do: Condvar::new(),
        })
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    pub fn snapshot(&self) -> Arc<Snapshot> {
        Arc::clone(&self.state().snapshot)
    }

    /// Some submissions, with the snapshot that they belong to.
    pub fn select(
        &self,
        choose: impl FnOnce(&Submissions) -> Vec<Tracked>,
    ) -> (Arc<Snapshot>, Vec<Tracked>) {
        let state = self.state();
        (Arc::clone(&state.snapshot), choose(&state.submissions))
    }

    pub fn change<T>(&self, edit: impl FnOnce(&mut State) -> T) -> T {
        let result = edit(&mut self.state());
        self.version.send_modify(|version| *version += 1);
        self.work_to_do.notify_all();
        result
    }

    pub fn close(&self) {
        self.change(|state| state.closed = true);
    }

    /// Waits for a submission to judge; `None` once the server is closed.
    pub(super) fn next_to_judge(
        &self,
        must_wait: &dyn Fn(&Problem, &Submission) -> bool,
    ) -> Option<(Arc<Snapshot>, Tracked)> {
        let mut state = self.state();
        while !state.closed {
            let snapshot = Arc::clone(&state.snapshot);
            let must_wait = |submission: &Submission| {
                must_wait(&snapshot.contest.problems[submission.problem], submission)
            };
            if let Some(next) =
                state.submissions.take_next(Instant::now(), self.engine.slots(), &must_wait)
            {
                self.version.send_modify(|version| *version += 1);
                return Some((snapshot, next));
            }
            state = self
                .work_to_do
                .wait_timeout(state, Duration::from_secs(1))
                .unwrap_or_else(PoisonError::into_inner)
                .0;
        }
        None
    }
}

/// Gives each submission the verdict that the store has for it, and queues the rest.
fn resume_submissions(
    contest: &Contest,
    store: &Store,
    engine: &dyn Engine,
    found: Vec<(String, Submission)>,
) -> Result<Submissions> {
    let grader = Grader::new(contest, store, engine, false);
    let (ids, found): (Vec<_>, Vec<_>) = found.into_iter().unzip();
    let graded = found
        .into_iter()
        .map(|submission| grader.look_up(submission))
        .collect::<Result<Vec<_>>>()?;
    grader.note_latest(&graded)?;
    let mut submissions = Submissions::default();
    for (id, graded) in ids.into_iter().zip(graded) {
        let before = match graded.summary {
            Some(_) => None,
            None => grading::last_summary(contest, store, &graded.submission)?,
        };
        submissions.add(Tracked::resumed(id, graded, before));
    }
    Ok(submissions)
}

/// Counts the stored uploads again, so that a restart gives no team a fresh allowance.
fn resume_allowances(store: &Store) -> Result<BTreeMap<TeamId, Allowance>> {
    let mut allowances = BTreeMap::<_, Allowance>::new();
    for upload in store.uploads()? {
        let allowance = allowances.entry(upload.team).or_default();
        let _ = allowance.spend(upload.arrived);
        allowance.keep(upload.size);
    }
    Ok(allowances)
}
