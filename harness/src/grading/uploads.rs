use std::collections::BTreeSet;

use crate::contest::Contest;
use crate::error::Result;
use crate::store::{Store, Upload};
use crate::submission::{Entrants, Source, Submission};
use crate::text;

/// Completes the entrants with the stored uploads, and returns them beside their submissions.
pub fn stored_uploads(
    contest: &Contest,
    store: &Store,
    entrants: &mut Entrants,
) -> Result<Vec<(Upload, Submission)>> {
    let (mut found, mut orphans) = (Vec::new(), BTreeSet::new());
    for mut upload in store.uploads()? {
        match contest.problem_index(&upload.problem) {
            Some(problem) => {
                upload.team = entrants.enrol_id(&upload.team);
                let submission = submission_of(store, &upload, problem);
                found.push((upload, submission));
            }
            None => _ = orphans.insert(upload.problem),
        }
    }
    entrants.warnings.extend(orphans.iter().map(|id| {
        format!("uploads for `{id}` are kept but not counted, since no problem has that id now")
    }));
    // A running server puts each file there just before it lists it.
    let unlisted = if store.is_being_judged() { 0 } else { store.unlisted_uploads()? };
    entrants.warnings.extend((unlisted > 0).then(|| {
        format!(
            "the database does not list {} that the results folder holds, so grades may be too low; `guessjudge repair` brings back what it can",
            text::count(unlisted, "upload", "uploads")
        )
    }));
    let late = found.iter().filter(|(upload, _)| contest.live.has_ended(upload.arrived)).count();
    entrants.warnings.extend((late > 0).then(|| format!("`end` is now earlier than {}; what was accepted still counts, so use an [[adjustment]] to correct for it", text::count(late, "upload", "uploads"))));
    entrants.check_adjustments(contest)?;
    Ok(found)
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
        arrived: Some(upload.arrived),
    }
}
