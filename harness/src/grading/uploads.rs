use std::collections::BTreeSet;

use crate::common::error::Result;
use crate::common::text;
use crate::contest::{Contest, Team};
use crate::store::{Store, Upload};
use crate::submission::{Entrants, Gap, Source, Submission};

/// Completes the entrants with the stored uploads, and returns them beside their submissions.
pub fn stored_uploads(
    contest: &Contest,
    store: &Store,
    entrants: &mut Entrants,
) -> Result<Vec<(Upload, Submission)>> {
    let (mut found, mut orphans) = (Vec::new(), BTreeSet::new());
    let (void, mut removed) = (store.void_uploads()?, BTreeSet::new());
    for mut upload in store.uploads()? {
        match contest.problem_index(&upload.problem) {
            Some(problem) => {
                let team = entrants
                    .teams
                    .entry(upload.team.clone())
                    .or_insert_with(|| Team::unnamed(upload.team.clone()));
                upload.team = team.id.clone();
                if entrants.roster.as_ref().is_some_and(|roster| roster.by_id(&team.id).is_none()) {
                    team.is_hidden = true;
                    removed.insert(team.id.clone());
                }
                let submission = Submission {
                    is_void: void.contains(&upload.id),
                    ..submission_of(store, &upload, problem)
                };
                found.push((upload, submission));
            }
            None if void.contains(&upload.id) => {}
            None => _ = orphans.insert(upload.problem),
        }
    }
    for id in orphans {
        entrants.add_gap(Gap::new(format!(
            "uploads for `{id}` are kept but not counted, since no problem has that id now; give the problem that id again"
        )));
    }
    entrants.warnings.extend(removed.iter().map(|id| format!("team `{id}` is not on the roster; its uploads are kept, but it is hidden and has no rank")));
    losses(store)?.into_iter().for_each(|gap| entrants.add_gap(gap));
    let late = found
        .iter()
        .filter(|(upload, _)| contest.schedule_of(&upload.team).has_ended(upload.arrived))
        .filter(|(_, submission)| !submission.is_void)
        .count();
    entrants.warnings.extend((late > 0).then(|| format!("`end` is now earlier than {}; what was accepted still counts, so void it in the console, or use an [[adjustment]]", text::count(late, "upload", "uploads"))));
    entrants.apply_team_terms(contest);
    entrants.check_lone_entries(found.iter().map(|(upload, _)| &upload.team));
    entrants.check_adjustments(contest)?;
    Ok(found)
}

/// What the database has lost, as the receipts and the files show.
fn losses(store: &Store) -> Result<Vec<Gap>> {
    let (unlisted, rulings) = (store.unlisted_receipts()?, store.lost_voids()?);
    let (lost, mut gaps) = (unlisted.len() + store.unexplained_files()?.len(), Vec::new());
    let teams = |uploads: &[Upload]| {
        Vec::from_iter(BTreeSet::from_iter(uploads.iter().map(|upload| upload.team.clone())))
    };
    if lost > 0 {
        let text = format!(
            "the database does not list {} that the results folder holds, so grades may be too low; `guessjudge repair` brings back what it can",
            text::count(lost, "upload", "uploads")
        );
        gaps.push(Gap { text, teams: teams(&unlisted) });
    }
    let garbled = Vec::from_iter(store.garbled_uploads()?.into_iter().map(|it| it.receipt));
    if !garbled.is_empty() {
        let text = format!(
            "the database differs from the receipts on {}, so grades may be wrong; `guessjudge repair` puts that right",
            text::count(garbled.len(), "upload", "uploads")
        );
        gaps.push(Gap { text, teams: teams(&garbled) });
    }
    if !rulings.is_empty() {
        let text = format!(
            "the database has lost the void or restore of {}, so grades may be wrong; `guessjudge repair` brings that back",
            text::count(rulings.len(), "upload", "uploads")
        );
        gaps.push(Gap { text, teams: teams(&rulings) });
    }
    Ok(gaps)
}

/// Adds the stored uploads to the entrants' submissions.
pub fn add_uploads(contest: &Contest, store: &Store, entrants: &mut Entrants) -> Result<()> {
    let uploads = stored_uploads(contest, store, entrants)?;
    entrants.submissions.extend(uploads.into_iter().map(|(_, submission)| submission));
    Ok(())
}

pub fn submission_of(store: &Store, upload: &Upload, problem: usize) -> Submission {
    Submission {
        team: upload.team.clone(),
        problem,
        name: upload.name.clone(),
        source: Source::Upload {
            id: upload.id.clone(),
            path: store.path_of(upload),
            digest: upload.digest.clone(),
        },
        function: None,
        expect: Default::default(),
        late: false,
        is_void: false,
        arrived: Some(upload.arrived),
    }
}
