//! A team's private page, as a file of its own.

use jiff::Timestamp;

use super::html::{Feedback, Page};
use super::{Revealed, Review, files_are_revealed};
use crate::common::error::Result;
use crate::contest::{Contest, Team, TeamId};
use crate::standings::Standing;
use crate::store::Store;

pub fn render(contest: &Contest, row: &Standing, store: &Store) -> Result<String> {
    // Two students may have one name.
    let Team { name, id, .. } = row.team;
    let heading = if name == id.spelling() { name.clone() } else { format!("{name} ({id})") };
    page(contest, row, &heading, Some(row), store)
}

/// It has the work of this member's group, but not the member's own points or adjustments.
pub fn render_for_group(
    contest: &Contest,
    member: &Standing,
    group: &str,
    store: &Store,
) -> Result<String> {
    page(contest, member, group, None, store)
}

fn page(
    contest: &Contest,
    row: &Standing,
    heading: &str,
    standing: Option<&Standing>,
    store: &Store,
) -> Result<String> {
    let now = Timestamp::now();
    let revealed = Revealed {
        games: files_are_revealed(contest, now),
        better_moves: contest.live.shows_better_moves(now),
    };
    let reviews = row.counted.iter().map(|counted| {
        counted.map(|counted| Review::for_team(counted, store, revealed)).transpose()
    });
    let problems = contest.problems.iter().zip(reviews.collect::<Result<Vec<_>>>()?).collect();
    let feedback = Feedback { contest: &contest.name, heading, standing, problems };
    Ok(Page::feedback(&feedback).document())
}

pub fn file_name(team: &TeamId) -> String {
    format!("{}.html", team.file_name())
}
