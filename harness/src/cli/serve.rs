use std::io::ErrorKind;
use std::net::TcpListener;

use clap::Args;

use super::options::{ContestOptions, Judging};
use super::{Status, console};
use crate::common::error::{Error, Result};
use crate::contest::Contest;
use crate::server::{self, Server};
use crate::store::{Lock, Store};

#[derive(Args)]
pub struct Serve {
    #[command(flatten)]
    contest: ContestOptions,
    /// The address and port; put an HTTPS proxy in front to open it to a network
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8360")]
    listen: String,
    #[command(flatten)]
    judging: Judging,
}

impl Serve {
    pub fn execute(self) -> Result<Status> {
        console::start_log()?;
        let (read_at, contest) = (server::ReadAt::now(), self.contest.load()?);
        let (trust, results) = (self.judging.trust(), self.contest.results());
        let check = move |contest: &Contest| {
            server::check_secrets(contest)?;
            let languages = contest.problems.iter().flat_map(|problem| problem.languages.clone());
            trust.check_privacy(contest, languages, [results.clone()])?;
            trust.try_referees(contest)
        };
        check(&contest)?;
        let _lock = Lock::take(&self.contest.results())?;
        let socket = TcpListener::bind(&self.listen).map_err(|error| {
            let message = format!(
                "cannot listen on {}: {error}; choose another with --listen, like 127.0.0.1:8361",
                self.listen
            );
            if error.kind() == ErrorKind::AddrInUse {
                Error::Judge(message)
            } else {
                Error::Input(message)
            }
        })?;
        let engine = self.judging.engine(|notice| tracing::warn!("{notice}"))?;
        let server = Server::open(
            (contest, read_at),
            Store::open_to_write(&self.contest.results())?,
            engine,
            check,
        )?;
        server::serve(server, self.judging.jobs(), socket).map(|()| Status::Done)
    }
}
