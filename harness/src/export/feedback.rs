//! Each team's page, under the name that its site's bulk upload asks for.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::Export;
use crate::contest::{Site, Team};
use crate::error::{Cannot, Result};
use crate::report::team_page;

impl Export<'_> {
    pub(super) fn feedback(&self) -> Result<Vec<u8>> {
        let (contest, in_doubt) = (self.standings.contest, self.teams_in_doubt());
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for row in self.standings.rows.iter().filter(|row| !in_doubt.contains(&row.team.id)) {
            let page = team_page::render(contest, row, self.store)?;
            zip.start_file(page_name(contest.site(), row.team), SimpleFileOptions::default())
                .cannot("pack the feedback")?;
            zip.write_all(page.as_bytes()).cannot("pack the feedback")?;
        }
        Ok(zip.finish().cannot("pack the feedback")?.into_inner())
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
