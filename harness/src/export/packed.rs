//! Several files as one download.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{Doubt, Export, Sink};
use crate::contest::Contest;
use crate::error::{Cannot, Error, Result};
use crate::grading::{self, Graded};
use crate::standings::Standings;
use crate::store::Store;
use crate::submission::Entrants;

/// The export of what is stored. Without `force`, a result in doubt is an error.
pub fn as_one_zip(contest: &Contest, store: &Store, force: bool) -> Result<Vec<u8>> {
    let mut entrants = Entrants::gather(contest)?;
    grading::add_uploads(contest, store, &mut entrants)?;
    let look_up = |submission| Graded::look_up(contest, store, submission, |_, _| true);
    let graded = entrants.submissions.drain(..).map(look_up).collect::<Result<Vec<_>>>()?;
    let doubts = Doubt::all(contest, store, &graded)?;
    let named: Vec<String> = doubts.iter().map(|doubt| doubt.in_words(contest)).collect();
    if let Some(first) = named.first().filter(|_| !force) {
        return Err(Error::Input(format!(
            "{first}. Wait for the queue, or download it from the console with grades left empty."
        )));
    }
    let standings = Standings::rank(contest, &entrants.teams, &graded);
    let export = Export {
        standings: &standings,
        roster: entrants.roster.as_ref(),
        graded: &graded,
        store,
        doubts: &doubts,
    };
    zip(|sink| {
        let ungraded =
            named.iter().map(|doubt| format!("{doubt}, so its team gets no grade or page"));
        let warnings: Vec<String> = ungraded.chain(export.write(sink)?).collect();
        if warnings.is_empty() {
            Ok(())
        } else {
            sink("WARNINGS.txt", (warnings.join("\n") + "\n").as_bytes())
        }
    })
}

pub fn zipped(files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Result<Vec<u8>> {
    zip(|sink| files.into_iter().try_for_each(|(name, bytes)| sink(&name, &bytes)))
}

pub(super) fn zip(fill: impl FnOnce(Sink) -> Result<()>) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    fill(&mut |name, bytes| {
        zip.start_file(name, SimpleFileOptions::default()).cannot("make a zip")?;
        zip.write_all(bytes).cannot("make a zip")
    })?;
    Ok(zip.finish().cannot("make a zip")?.into_inner())
}
