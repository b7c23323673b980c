use std::io::Write;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use jiff::Timestamp;

use super::output_file::{Inputs, Readers};
use super::stored::{Purpose, StoredOptions, StoredResults};
use super::{Status, console, output_file};
use crate::common::error::{Cannot, Error, Result};
use crate::common::text;
use crate::contest::Contest;
use crate::grading::{self, Graded};
use crate::report::html::Page;
use crate::report::{self, Audience, csv, json, markdown, table};
use crate::standings::Standings;
use crate::store::Store;

#[derive(Args)]
pub struct Leaderboard {
    #[command(flatten)]
    stored: StoredOptions,
    /// How to write them [default: by the extension of --output, or else table]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    /// Replace this file, in place of printing
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The organizer's view: with messages and witnesses, and never frozen
    #[arg(long)]
    private: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Table,
    #[value(alias = "htm")]
    Html,
    Csv,
    #[value(alias = "md")]
    Markdown,
    Json,
}

impl Leaderboard {
    pub fn execute(self) -> Result<Status> {
        let mut contest = self.stored.contest.load_despite_objections()?;
        self.check_extension()?;
        let StoredResults { entrants, store, graded, judging, cure } =
            self.stored.read(&mut contest, Purpose::Show)?;
        if let Some(output) = &self.output {
            Inputs::of_contest(&contest, &self.stored.contest.results(), &entrants.files)
                .check(output)?;
        }
        if !judging {
            Leaderboard::refuse_stale(&contest, &store, &graded, &cure)?;
        }

        let now = Timestamp::now();
        let (audience, mut standings) = if self.private {
            (Audience::Organizer(&store), Standings::rank(&contest, &entrants.teams, &graded))
        } else {
            (Audience::Public, Standings::public(&contest, &entrants.teams, &graded, now))
        };
        let revealed = self.private || report::files_are_revealed(&contest, now);
        standings.hide_figures(|problem| report::figures_are_secret(problem, revealed));
        warn_of_gaps(&standings, &graded);
        self.write(&standings, audience).map(|()| Status::Done)
    }

    fn refuse_stale(contest: &Contest, store: &Store, graded: &[Graded], cure: &str) -> Result<()> {
        let stale = grading::stale(contest, store, graded)?;
        let Some(Graded { submission, .. }) = stale.first() else { return Ok(()) };
        let others = match stale.len() - 1 {
            0 => String::new(),
            more => format!(" (and {more} more)"),
        };
        Err(Error::Input(format!(
            "the result of `{}` for `{}`{others} is stale, since its file or the rules have changed; {cure}",
            submission.team, contest.problems[submission.problem].id,
        )))
    }

    fn check_extension(&self) -> Result<()> {
        let Some(output) = &self.output else { return Ok(()) };
        let extension = output.extension().unwrap_or_default().to_ascii_lowercase();
        if ["xlsx", "xls", "ods", "pdf"].iter().any(|other| extension == *other) {
            return Err(Error::Input(format!(
                "no format makes a {} file; write .csv or .html, and open that",
                extension.display()
            )));
        }
        Ok(())
    }

    fn write(&self, standings: &Standings, audience: Audience) -> Result<()> {
        let by_extension =
            || Format::from_str(self.output.as_ref()?.extension()?.to_str()?, true).ok();
        let format = self.format.or_else(by_extension).unwrap_or(Format::Table);
        let render = |out: &mut dyn Write| match format {
            Format::Table => table::standings(out, standings, audience),
            Format::Html => out.write_all(
                Page::board(standings, audience, Timestamp::now()).document().as_bytes(),
            ),
            Format::Csv => csv::standings(out, standings, audience),
            Format::Markdown => markdown::standings(out, standings, audience),
            Format::Json => json::standings(out, standings, audience),
        };
        let Some(path) = &self.output else {
            return if format == Format::Table {
                console::print(render)
            } else {
                console::print_data(render)
            };
        };
        let mut bytes = Vec::new();
        render(&mut bytes).cannot(format!("write {}", path.display()))?;
        if format == Format::Table {
            bytes = anstream::adapter::strip_bytes(&bytes).into_vec();
        }
        output_file::save(path, &bytes, if self.private { Readers::Owner } else { Readers::Anyone })
    }
}

/// The file says these things too, but whoever makes it may pass it on unread.
fn warn_of_gaps(standings: &Standings, graded: &[Graded]) {
    if let Some(time) = standings.frozen_at {
        console::warn(format!(
            "these standings are frozen, and leave out uploads after {}; for grades, pass --private",
            text::time(time)
        ));
    }
    if standings.hides_figures() {
        console::warn(
            "the counts of listed secrets are hidden until the reveal; to see them, pass --private",
        );
    }
    if standings.is_provisional() {
        console::warn(format!(
            "these standings are provisional; submissions still to be judged: {}",
            standings.unsettled
        ));
    }
    let unreadable = graded.iter().filter(|graded| !graded.is_settled());
    unreadable
        .filter_map(|graded| graded.summary.as_ref()?.message.as_ref())
        .for_each(console::warn);
}
