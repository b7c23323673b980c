//! Takes up a saved contest file, roster, statement or referee. A mistake in one changes nothing.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use tokio::signal::unix::{SignalKind, signal};

use super::reloader::{Check, Reloader, Stamps, stamps};
use super::snapshot::Snapshot;
use super::state::{Server, State};
use super::tracked::Tracked;
use crate::common::error::Result;
use crate::common::sync::lock;
use crate::common::text;
use crate::contest::Contest;
use crate::grading::{self, Graded, Grader};
use crate::judge::Summary;
use crate::submission::Submission;

const PERIOD: Duration = Duration::from_millis(400);
/// After a mistake, the cure may be a file that is not watched yet.
const PERIODS_TO_RETRY: u32 = 8;

/// Catches SIGHUP from now on. The future reloads on that signal, and when a file has been saved.
pub fn follow_files(server: Arc<Server>) -> std::io::Result<impl Future<Output = ()>> {
    let mut hang_up = signal(SignalKind::hangup())?;
    Ok(async move {
        let mut before = Stamps::new();
        for period in (0..PERIODS_TO_RETRY).cycle() {
            let is_asked = tokio::time::timeout(PERIOD, hang_up.recv()).await.is_ok();
            let server = Arc::clone(&server);
            let look = move || {
                let now = stamps(&server.snapshot());
                // A file that is still being written may well be a valid part of itself.
                let is_still = now == before;
                let is_time_to_retry = period == 0 && server.state().reload_error.is_some();
                if is_asked || (is_still && is_time_to_retry) {
                    at_once(&server);
                } else if is_still {
                    if_changed(&server);
                }
                now
            };
            before = tokio::task::spawn_blocking(look).await.unwrap_or_default();
        }
    })
}

/// Reloads whether or not a file has changed, as SIGHUP does.
pub fn at_once(server: &Server) {
    attempt(server, &mut lock(&server.reloader));
}

/// Reloads if a file has changed, for a caller that cannot wait for `follow_files`. It too leaves
/// alone a file that is still being written.
pub fn once_still(server: &Server) {
    let before = stamps(&server.snapshot());
    if lock(&server.reloader).stamps != before {
        std::thread::sleep(PERIOD);
        if stamps(&server.snapshot()) == before {
            if_changed(server);
        }
    }
}

fn if_changed(server: &Server) {
    let mut reloader = lock(&server.reloader);
    if reloader.stamps != stamps(&server.snapshot()) {
        attempt(server, &mut reloader);
    }
}

/// The stamps are taken first, so that a file saved meanwhile is read again.
fn attempt(server: &Server, reloader: &mut Reloader) {
    reloader.stamps = stamps(&server.snapshot());
    let Err(error) = reload(server, &reloader.check) else { return };
    let error = error.to_string();
    if server.state().reload_error.as_ref() != Some(&error) {
        tracing::error!("the saved files are not taken up: {}", text::block(&error));
        server.change(|state| state.reload_error = Some(error));
    }
}

fn reload(server: &Server, check: &Check) -> Result<()> {
    let old = server.snapshot();
    let contest = Contest::load(&old.contest.path)?;
    check(&contest)?;
    let (new, found) = Snapshot::take(contest, &server.store, old.generation + 1)?;
    let grader = Grader::new(&new.contest, &server.store, &*server.engine, false);
    let (mut looked_up, mut recounted) = (HashMap::new(), HashMap::new());
    for (id, submission) in &found {
        if submission.arrived.is_none() || !has_same_rules(&old, &new, submission) {
            let graded = grader.look_up(submission.clone())?;
            if graded.summary.is_none()
                && let Some(summary) =
                    grading::last_summary(&new.contest, &server.store, submission)?
            {
                recounted.insert(id.clone(), summary);
            }
            looked_up.insert(id.clone(), graded);
        }
    }
    // Judging notes a file's latest verdict. A refused file is never judged, so it is noted here.
    let refused: Vec<Graded> =
        looked_up.values().filter(|graded| graded.job.is_none()).cloned().collect();
    grader.note_latest(&refused)?;
    for warning in &new.warnings {
        if !old.warnings.contains(warning) {
            tracing::warn!("{}", text::line(warning));
        }
    }
    let was_revealed = old.contest.live.is_revealed(Timestamp::now());
    let is_revealed = new.contest.live.is_revealed(Timestamp::now());
    if was_revealed && !is_revealed {
        tracing::warn!(
            "the saved file undoes the reveal, but teams may have seen the results and the secrets"
        );
    }
    server.change(|state| {
        let list = carry_over(state, &new, found, looked_up, recounted);
        state.submissions.replace_all(list);
        state.reveal_undone = (state.reveal_undone || was_revealed) && !is_revealed;
        state.snapshot = new.into();
        state.reload_error = None;
    });
    tracing::info!("took up the saved files");
    Ok(())
}

/// The submission's problem is numbered as in `new`.
fn has_same_rules(old: &Snapshot, new: &Snapshot, submission: &Submission) -> bool {
    let problem = &new.contest.problems[submission.problem];
    old.contest
        .problem_index(&problem.id)
        .is_some_and(|place| problem.grades_like(&old.contest.problems[place]))
}

/// Lists the submissions under `new`. Each keeps its verdict if its file and its rules are the same.
fn carry_over(
    state: &State,
    new: &Snapshot,
    mut found: Vec<(String, Submission)>,
    mut looked_up: HashMap<String, Graded>,
    mut recounted: HashMap<String, Summary>,
) -> Vec<Tracked> {
    let old = &state.snapshot;
    // Uploads may have arrived since the store was read, so all that are in memory are added too.
    for known in state.submissions.all() {
        let submission = known.submission();
        if submission.arrived.is_some()
            && let Some(problem) =
                new.contest.problem_index(&old.contest.problems[submission.problem].id)
        {
            found.push((known.id.clone(), Submission { problem, ..submission.clone() }));
        }
    }
    let mut seen = HashSet::new();
    found.retain(|(id, _)| seen.insert(id.clone()));
    let mut list = Vec::new();
    for (id, mut submission) in found {
        let (job, summary) = match looked_up.remove(&id) {
            Some(graded) => (graded.job, graded.summary),
            None => (None, None),
        };
        let Some(known) = state.submissions.get(&id) else {
            list.push(Tracked::new(id, Graded { submission, job, summary }));
            continue;
        };
        submission.is_void = known.submission().is_void;
        let is_same_file =
            submission.arrived.is_some() || (job.is_some() && job == known.graded.job);
        if is_same_file && has_same_rules(old, new, &submission) {
            list.push(known.carried_over(submission));
        } else {
            let graded = Graded { submission, job, summary };
            list.push(known.under_new_rules(graded, recounted.remove(&id)));
        }
    }
    list
}
