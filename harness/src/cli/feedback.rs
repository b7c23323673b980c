//! `run --feedback`: one page for each team.

use std::fs;
use std::path::Path;

use jiff::Timestamp;
use sha2::{Digest, Sha256};

use super::console;
use crate::contest::TeamId;
use crate::error::{Cannot, Result};
use crate::report::Review;
use crate::report::html::{Feedback, Page};
use crate::standings::Standings;
use crate::store::Store;

pub fn write_all(folder: &Path, standings: &Standings, store: &Store) -> Result<()> {
    fs::create_dir_all(folder).cannot(format!("make {}", folder.display()))?;
    let contest = standings.contest;
    let revealed = Review::feedback_is_revealed(contest, Timestamp::now());
    for row in &standings.rows {
        let reviews = row.counted.iter().map(|counted| {
            counted.map(|counted| Review::for_team(counted, store, revealed)).transpose()
        });
        let problems = contest.problems.iter().zip(reviews.collect::<Result<Vec<_>>>()?).collect();
        let feedback = Feedback {
            contest: &contest.name,
            heading: &row.team.name,
            standing: Some(row),
            problems,
        };
        console::save(
            &folder.join(file_name(&row.team.id)),
            Page::feedback(&feedback).document().as_bytes(),
        )?;
    }
    Ok(())
}

/// `ID.html` where the id is a safe name on any system. Otherwise a hash keeps the names apart.
fn file_name(team: &TeamId) -> String {
    let id = team.spelling();
    let keep = |(place, character): (usize, char)| {
        let is_mark = unicode_normalization::char::is_combining_mark(character);
        let safe = character.is_alphanumeric()
            || character == '_'
            || place > 0 && (is_mark || " -.@+\u{200c}".contains(character));
        if safe { character } else { '_' }
    };
    let safe: String = id.char_indices().take_while(|&(place, _)| place < 200).map(keep).collect();
    if safe == id {
        format!("{id}.html")
    } else {
        format!("{safe}~{}.html", hex::encode(&Sha256::digest(team.key())[..6]))
    }
}
