//! What travels. It is private: only equal versions work together. The roll call alone must stay
//! readable by every version, since it is how they find out.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::NatsError;
use crate::code::{Code, Language, Tool};
use crate::judge::{Job, Progress};

/// The release, and a number that goes up with any change to this file or to what it carries.
pub const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "-7");

pub const JOBS: &str = "guessjudge.jobs";
/// Published for each new job, so that idle workers need not poll.
pub const NEW_JOB: &str = "guessjudge.bell";
pub const ROLL_CALL: &str = "guessjudge.roll";

/// A job whose worker is silent for this long goes to another.
pub const LEASE: Duration = Duration::from_secs(10);
pub const HEARTBEAT: Duration = Duration::from_secs(2);

/// Names a consumer, and is one token of a subject. With the version in it, no worker can take a
/// job that it could not read.
pub fn queue(language: Language) -> String {
    format!("{}-{}", VERSION.replace('.', "_"), language.name())
}

pub fn owner_of(job: &str) -> String {
    format!("guessjudge.owner.{job}")
}

/// Published by a job's owner once it wants no more work done on it.
pub fn cancel_of(job: &str) -> String {
    format!("guessjudge.cancel.{job}")
}

/// A worker's answer to a roll call, whose own payload is the caller's version.
#[derive(Clone, Serialize, Deserialize)]
pub struct Present {
    pub version: String,
    /// The key is the name of the language.
    pub toolchains: std::collections::BTreeMap<String, String>,
    #[serde(default)]
    pub slots: usize,
    #[serde(default)]
    pub branches: bool,
}

/// A line of JSON, then any referee's bytes, then the submission's. A package travels apart.
pub fn encode_job(job: &Job) -> Result<Vec<u8>, NatsError> {
    let referee = job.referee.as_ref().map(|code| (code.language, code.bytes.len()));
    let mut bytes =
        serde_json::to_vec(&(job.code.language, &job.terms, referee, job.interactor.as_deref()))?;
    bytes.push(b'\n');
    if let Some(referee) = &job.referee {
        bytes.extend(&referee.bytes);
    }
    bytes.extend(&job.code.bytes);
    Ok(bytes)
}

pub fn decode_job(bytes: &[u8]) -> Result<Job, NatsError> {
    let end = bytes.iter().position(|&byte| byte == b'\n').ok_or("the job is damaged")?;
    let (language, terms, referee, interactor): (_, _, Option<(Language, usize)>, Option<Tool>) =
        serde_json::from_slice(&bytes[..end])?;
    let length = referee.map_or(0, |(_, length)| length);
    let (its_bytes, rest) =
        bytes[end + 1..].split_at_checked(length).ok_or("the job is damaged")?;
    let referee = referee.map(|(language, _)| Code { language, bytes: its_bytes.into() }.into());
    Ok(Job {
        code: Code { language, bytes: rest.into() },
        terms,
        referee,
        interactor: interactor.map(Into::into),
        package: None,
        may_branch: true,
    })
}

/// Bytes in a message: themselves if they are few, or else their name in the object store.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Payload {
    Inline(String),
    Object(String),
}

/// A message in the stream.
#[derive(Serialize, Deserialize)]
pub struct Offer {
    pub id: String,
    pub job: Payload,
    /// A worker must have this language too.
    pub referee: Option<Language>,
    pub may_branch: bool,
}

/// From a worker to a job's owner.
#[derive(Serialize, Deserialize)]
pub struct Report {
    pub attempt: String,
    pub news: News,
}

#[derive(Serialize, Deserialize)]
pub enum News {
    Working(Progress),
    Done(Payload),
    /// The worker is stopping, which is no failure of the job's.
    HandedBack,
}
