//! Takes up a saved contest file, roster, statement or referee. A mistake in one changes nothing.

use std::collections::HashMap;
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

/// Catches SIGHUP from now on.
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
                if is_asked || is_still && period == 0 && server.state().reload_error.is_some() {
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

/// As on SIGHUP.
pub fn at_once(server: &Server) {
    attempt(server, &mut lock(&server.reloader));
}

/// For a caller that cannot wait for the watcher. It keeps the watcher's rule on half-written files.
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
    let error = Some(error.to_string());
    if server.state().reload_error != error {
        tracing::error!(
            "the saved files are not taken up: {}",
            text::block(error.as_deref().unwrap_or_default())
        );
        server.change(|state| state.reload_error = error);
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
            if graded.summary.is_none() {
                let summary = grading::last_summary(&new.contest, &server.store, submission)?;
                recounted.extend(summary.map(|summary| (id.clone(), summary)));
            }
            looked_up.insert(id.clone(), graded);
        }
    }
    // A refused file never joins the queue, where a new verdict ends the stale one.
    grader.note_latest(&Vec::from_iter(
        looked_up.values().filter(|graded| graded.job.is_none()).cloned(),
    ))?;
    new.warnings
        .iter()
        .filter(|warning| !old.warnings.contains(warning))
        .for_each(|warning| tracing::warn!("{}", text::line(warning)));
    let [was_revealed, is_revealed] =
        [&*old, &new].map(|snapshot| snapshot.contest.live.is_revealed(Timestamp::now()));
    if was_revealed && !is_revealed {
        tracing::warn!(
            "the saved file undoes the reveal, but teams may have seen the results and the secrets"
        );
    }
    server.change(|state| {
        let list = carry_over(state, &new, found, looked_up, recounted);
        state.submissions.replace_all(list);
        state.reveal_undone = (state.reveal_undone || was_revealed) && !is_revealed;
        (state.snapshot, state.reload_error) = (new.into(), None);
    });
    tracing::info!("took up the saved files");
    Ok(())
}

/// `submission` is as `new` has it.
fn has_same_rules(old: &Snapshot, new: &Snapshot, submission: &Submission) -> bool {
    let problem = &new.contest.problems[submission.problem];
    old.contest
        .problem_index(&problem.id)
        .is_some_and(|place| problem.grades_like(&old.contest.problems[place]))
}

fn carry_over(
    state: &State,
    new: &Snapshot,
    mut found: Vec<(String, Submission)>,
    mut looked_up: HashMap<String, Graded>,
    mut recounted: HashMap<String, Summary>,
) -> Vec<Tracked> {
    let (old, tracked) = (&state.snapshot, &state.submissions);
    // Uploads that have arrived since the store was read. Those that were found already are not added twice.
    found.extend(
        tracked.all().iter().filter(|known| known.submission().arrived.is_some()).filter_map(
            |known| {
                let problem = new
                    .contest
                    .problem_index(&old.contest.problems[known.submission().problem].id)?;
                Some((known.id.clone(), Submission { problem, ..known.submission().clone() }))
            },
        ),
    );
    let mut seen = std::collections::HashSet::new();
    found.retain(|(id, _)| seen.insert(id.clone()));
    let carry = |(id, mut submission): (String, Submission)| {
        let known = tracked.get(&id);
        submission.is_void = known.map_or(submission.is_void, |known| known.submission().is_void);
        let (job, summary) =
            looked_up.remove(&id).map_or((None, None), |graded| (graded.job, graded.summary));
        let Some(known) = known else {
            return Tracked::new(id, Graded { submission, job, summary });
        };
        let is_same_file = submission.arrived.is_some() || job.is_some() && job == known.graded.job;
        match is_same_file && has_same_rules(old, new, &submission) {
            true => known.carried_over(submission),
            false => {
                known.under_new_rules(Graded { submission, job, summary }, recounted.remove(&id))
            }
        }
    };
    found.into_iter().map(carry).collect()
}
