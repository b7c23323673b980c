//! Judging on other machines: a transport around `Judge::judge`, and nothing more.
//!
//! ```text
//! dispatcher --- job ---> work-queue stream, a consumer for each language ---> worker
//!      ^------------------ reports: working, working, ..., done -----------------'
//! ```
//!
//! The dispatcher owns its jobs. It counts their failures, takes the first result, and removes what
//! is left. A worker drops a job whose owner does not answer.

mod address;
mod attempts;
mod dispatcher;
mod hub;
mod intake;
mod packages;
mod refusal;
mod roll_call;
mod running_job;
mod wire;
mod worker;

pub use address::Address;
pub use dispatcher::Dispatcher;
pub use intake::work;

use crate::common::error::{Cannot, Result};

type NatsError = async_nats::Error;

fn runtime() -> Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_multi_thread()
        .worker_threads(1)
        .enable_all()
        .build()
        .cannot("start the NATS client")
}
