use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;

use super::options::ContestOptions;
use super::output_file::Inputs;
use super::token_file::{HEADER, TokenFile};
use super::{Status, console};
use crate::common::error::{Cannot, Error, Result};
use crate::common::{text, token};
use crate::contest::{Roster, TeamId};
use crate::report::csv::as_text;
use crate::store::Store;

#[derive(Args)]
pub struct Tokens {
    #[command(flatten)]
    contest: ContestOptions,
    /// Give this team a new token; its old one stops working
    #[arg(long, value_name = "TEAM")]
    reset: Option<String>,
    /// Add the new tokens to this private file, and print none
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print a new token for the organizer; the one before stops working
    #[arg(long, conflicts_with_all = ["reset", "output"])]
    organizer: bool,
}

type Token<'a> = (&'a TeamId, String);

impl Tokens {
    pub fn execute(self) -> Result<Status> {
        if self.organizer {
            return self.issue_for_organizer().map(|()| Status::Done);
        }
        let no_roster = || {
            Error::Input(
                "tokens are for the teams of a roster; add a line like roster = \"teams.csv\""
                    .into(),
            )
        };
        let contest = self.contest.load()?;
        let roster = Roster::of(&contest)?.ok_or_else(no_roster)?;
        roster.warnings.iter().for_each(console::warn);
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
        let store = Store::open_to_write(&self.contest.results())?;
        let issued = match &self.output {
            Some(path) => {
                // Only an empty file or one of tokens is added to, so the teams' files need no search.
                Inputs::of_contest(&contest, &self.contest.results(), &Default::default())
                    .check(path)?;
                self.issue_into(path, &store, fresh)?
            }
            None => self.issue_and_print(&store, fresh)?,
        };
        if issued == 0 {
            console::note(
                "note",
                "every team has a token already; --reset TEAM replaces a lost one",
            );
        } else if let Some(path) = &self.output {
            let count = text::count(issued, "token", "tokens");
            let stale = if self.reset.is_some() { "; only a team's last line works" } else { "" };
            console::note("added", format!("{count} to {}{stale}", path.display()));
        }
        Ok(Status::Done)
    }

    fn issue_for_organizer(&self) -> Result<()> {
        self.contest.load()?;
        let token = token::random()?;
        Store::open_to_write(&self.contest.results())?.set_organizers_token(&token)?;
        writeln!(io::stdout(), "{token}")
            .cannot("print the token (the old one is revoked, so run this again)")
    }

    /// A token is on disk before it counts, so neither a failure nor a kill loses one.
    fn issue_into(&self, path: &Path, store: &Store, fresh: Vec<Token>) -> Result<usize> {
        let mut file = TokenFile::open(path)?;
        let issued = store.set_tokens(fresh, self.reset.is_some(), |issued| {
            rows(issued)
                .and_then(|rows| file.add(&rows))
                .cannot(format!("write {}, so no token has changed", path.display()))
        });
        if issued.is_err() {
            file.restore().cannot(format!("take unissued tokens out of {}", path.display()))?;
        }
        Ok(issued?.len())
    }

    /// Prints afterwards, since a slow reader would keep a running server out of the store.
    fn issue_and_print(&self, store: &Store, fresh: Vec<Token>) -> Result<usize> {
        let issued = store.set_tokens(fresh, self.reset.is_some(), |_| Ok(()))?;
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
        Ok(issued.len())
    }
}

fn print(issued: &[Token]) -> io::Result<()> {
    let mut out = io::stdout().lock();
    writeln!(out, "{HEADER}")?;
    out.write_all(&rows(issued)?)?;
    out.flush()
}

fn rows(issued: &[Token]) -> io::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    issued
        .iter()
        .try_for_each(|(team, token)| writer.write_record([&as_text(&text::line(team)), token]))?;
    writer.into_inner().map_err(|error| error.into_error())
}
