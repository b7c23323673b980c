use clap::Args;

use super::options::{Branching, Jobs, Trust};
use super::{Status, console};
use crate::common::error::Result;
use crate::remote::{self, Address};

#[derive(Args)]
pub struct Worker {
    /// The NATS server to take jobs from
    #[arg(long, value_name = "URL")]
    nats: String,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    trust: Trust,
    #[command(flatten)]
    branching: Branching,
}

impl Worker {
    pub fn execute(self) -> Result<Status> {
        console::start_log()?;
        remote::work(
            Address::parse(&self.nats)?,
            self.branching.apply_to(self.trust.judge()?).with_jobs(self.jobs.count()),
            self.jobs.count(),
        )
        .map(|()| Status::Done)
    }
}
