//! `run --feedback`: one page for each team.

use std::collections::HashSet;
use std::fs;
use std::io::Read;
use std::path::Path;

use jiff::Timestamp;
use sha2::{Digest, Sha256};

use super::console;
use crate::contest::TeamId;
use crate::error::{Cannot, Result};
use crate::report::html::{Feedback, Page};
use crate::report::{self, Review};
use crate::standings::Standings;
use crate::store::Store;

pub fn write_all(folder: &Path, standings: &Standings, store: &Store) -> Result<()> {
    fs::create_dir_all(folder).cannot(format!("make {}", folder.display()))?;
    let contest = standings.contest;
    let revealed = report::files_are_revealed(contest, Timestamp::now());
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
    remove_outdated(folder, standings)
}

/// The page of a team that has gone, or has another id now, would still be handed out.
fn remove_outdated(folder: &Path, standings: &Standings) -> Result<()> {
    let current: HashSet<String> =
        standings.rows.iter().map(|row| file_name(&row.team.id)).collect();
    for entry in fs::read_dir(folder).cannot(format!("read {}", folder.display()))?.flatten() {
        let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
        if current.contains(&name)
            || !name.ends_with(".html")
            || !entry.file_type().is_ok_and(|kind| kind.is_file())
        {
            continue;
        }
        let mut start = Vec::new();
        let _ = fs::File::open(&path).and_then(|file| file.take(256 << 10).read_to_end(&mut start));
        match Feedback::is_of_contest(&String::from_utf8_lossy(&start), &standings.contest.name) {
            Some(true) => {
                fs::remove_file(&path).cannot(format!("remove {}", path.display()))?;
                console::note(
                    "removed",
                    format!("{}, which is no team's page now", path.display()),
                );
            }
            Some(false) => console::warn(format!(
                "{} is feedback from a contest of another name; remove it before you hand the folder out",
                path.display()
            )),
            None => {}
        }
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
