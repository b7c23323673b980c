//! Each team's page, under the name that its site's bulk upload asks for.

use super::{Export, packed};
use crate::common::error::Result;
use crate::contest::{Site, Team};
use crate::report::team_page;

impl Export<'_> {
    pub(super) fn feedback(&self) -> Result<Vec<u8>> {
        let contest = self.standings.contest;
        let in_doubt = self.teams_in_doubt();
        packed::zip(|sink| {
            for row in &self.standings.rows {
                if !in_doubt.contains(&row.team.id) {
                    let page = team_page::render(contest, row, self.store)?;
                    sink(&page_name(contest.site(), row.team), page.as_bytes())?;
                }
            }
            Ok(())
        })
    }
}

/// Both sites cut a name at each `_`. Moodle takes the second part for the student; Canvas takes
/// the first number for the student, and the second for the file that the page is about.
fn page_name(site: Option<Site>, team: &Team) -> String {
    let id = team.id.key();
    let name = |keep: fn(char) -> bool| {
        let kept: String = team.name.chars().filter(|&letter| keep(letter)).take(40).collect();
        if kept.trim().is_empty() { "student".into() } else { kept.trim().to_owned() }
    };
    match (site, &team.attachment) {
        (Some(Site::Moodle), _) if id.parse::<u64>().is_ok() => {
            let name = name(|letter| letter.is_alphanumeric() || " -".contains(letter));
            format!("{name}_{id}_assignsubmission_file_feedback.html")
        }
        (Some(Site::Canvas), Some(attachment)) => {
            format!("{}_{id}_{attachment}_feedback.html", name(char::is_alphabetic).to_lowercase())
        }
        _ => team_page::file_name(&team.id),
    }
}
