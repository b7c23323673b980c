use std::io::Write;

use clap::Args;

use super::options::ContestOptions;
use super::{Status, console};
use crate::contest::{Roster, TeamId};
use crate::error::{Cannot, Error, Result};
use crate::report::csv::as_text;
use crate::store::Store;
use crate::{text, token};

#[derive(Args)]
pub struct Tokens {
    #[command(flatten)]
    contest: ContestOptions,
    /// Give this team a new token; its old one stops working
    #[arg(long, value_name = "TEAM")]
    reset: Option<String>,
}

impl Tokens {
    pub fn execute(self) -> Result<Status> {
        let no_roster = || {
            Error::Input(
                "tokens are for the teams of a roster; add a line like roster = \"teams.csv\""
                    .into(),
            )
        };
        let roster = Roster::load(&self.contest.load()?.roster.ok_or_else(no_roster)?)?;
        let teams = match &self.reset {
            None => roster.teams.iter().collect(),
            Some(id) => {
                let team = TeamId::new(id).and_then(|id| roster.by_id(&id));
                vec![team.ok_or_else(|| {
                    Error::Input(format!("the roster has no team with the id `{id}`"))
                })?]
            }
        };
        let fresh =
            teams.iter().map(|team| Ok((&team.id, token::random()?))).collect::<Result<_>>()?;
        let store = Store::open(&self.contest.results())?;
        let issued = store.set_tokens(fresh, self.reset.is_some())?;
        if let Err(error) = print(&issued) {
            // Nobody has seen these, so the next call must issue them again.
            issued.iter().try_for_each(|(_, token)| store.revoke_token(token))?;
            let lost = if self.reset.is_some() {
                " (the old one is revoked, so run this again)"
            } else {
                ""
            };
            return Err(error).cannot(format!("print the tokens{lost}"));
        }
        if issued.is_empty() {
            console::note(
                "note",
                "every team has a token already; --reset TEAM replaces a lost one",
            );
        }
        Ok(Status::Done)
    }
}

fn print(issued: &[(&TeamId, String)]) -> csv::Result<()> {
    let mut writer = csv::Writer::from_writer(std::io::stdout());
    writer.write_record(["team", "token"])?;
    issued
        .iter()
        .try_for_each(|(team, token)| writer.write_record([&as_text(&text::line(team)), token]))?;
    writer.flush()?;
    Ok(std::io::stdout().flush()?)
}
