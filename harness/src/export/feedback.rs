//! Each team's page, under the name that its site's bulk upload asks for.

use std::collections::BTreeSet;

use super::{Export, Sink, packed};
use crate::common::error::Result;
use crate::contest::{Group, Site, Team};
use crate::report::team_page;
use crate::standings::Standing;

impl Export<'_> {
    pub(super) fn feedback(&self) -> Result<Vec<u8>> {
        let contest = self.standings.contest;
        let in_doubt = self.teams_in_doubt();
        let mut rows = Vec::from_iter(&self.standings.rows);
        let is_by_group = rows.iter().any(|row| row.team.group.is_some());
        rows.retain(|row| !in_doubt.contains(&row.team.id));
        packed::zip(|sink| {
            if is_by_group {
                return self.pages_of_groups(&rows, sink);
            }
            for row in &rows {
                let page = team_page::render(contest, row, self.store)?;
                sink(&page_name(contest.site(), row.team), page.as_bytes())?;
            }
            Ok(())
        })
    }

    /// Moodle then reads each page's number as a group's, so a student's own page would go to strangers.
    fn pages_of_groups(&self, rows: &[&Standing], sink: Sink) -> Result<()> {
        let contest = self.standings.contest;
        let mut written = BTreeSet::new();
        for row in rows {
            let has_own_entry = contest.entries.iter().any(|entry| entry.team == row.team.id);
            if let Some(Group { name, number: Some(number) }) = &row.team.group
                && !has_own_entry
                && written.insert(number)
            {
                let page = team_page::render_for_group(contest, row, name, self.store)?;
                sink(&name_on_moodle(name, number.key()), page.as_bytes())?;
            }
        }
        Ok(())
    }
}

/// Both sites cut a name at each `_`. Moodle takes the second part for the student; Canvas takes
/// the first number for the student, and the second for the file that the page is about.
fn page_name(site: Option<Site>, team: &Team) -> String {
    let id = team.id.key();
    match (site, &team.attachment) {
        (Some(Site::Moodle), _) if id.parse::<u64>().is_ok() => name_on_moodle(&team.name, id),
        (Some(Site::Canvas), Some(attachment)) => {
            let name = shortened(&team.name, char::is_alphabetic).to_lowercase();
            format!("{name}_{id}_{attachment}_feedback.html")
        }
        _ => team_page::file_name(&team.id),
    }
}

fn name_on_moodle(name: &str, number: &str) -> String {
    let name = shortened(name, |letter| letter.is_alphanumeric() || " -".contains(letter));
    format!("{name}_{number}_assignsubmission_file_feedback.html")
}

fn shortened(name: &str, keep: fn(char) -> bool) -> String {
    let kept: String = name.chars().filter(|&letter| keep(letter)).take(40).collect();
    if kept.trim().is_empty() { "student".into() } else { kept.trim().to_owned() }
}
