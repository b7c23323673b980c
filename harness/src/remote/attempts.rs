//! What a job's owner knows of the workers' tries at it.

use std::collections::{HashMap, HashSet};
use std::time::Instant;

use async_nats::Message;

use super::hub::Hub;
use super::wire::{HEARTBEAT, LEASE, News, Report};
use crate::common::error::Error;
use crate::common::packed;
use crate::judge::{Progress, Record};
use crate::rules::Blame;

const MAX_FAILURES: usize = 3;

#[derive(Default)]
pub struct Attempts {
    last_heard: HashMap<String, Instant>,
    failed: HashSet<String>,
    last_cause: String,
}

impl Attempts {
    pub fn is_under_way(&self) -> bool {
        !self.last_heard.is_empty()
    }

    pub fn given_up(&self) -> Option<Error> {
        if self.failed.len() < MAX_FAILURES {
            return None;
        }
        let cause = &self.last_cause;
        Some(Error::Judge(format!(
            "the job failed on {MAX_FAILURES} tries, the last because {cause}"
        )))
    }

    /// Takes one report, and returns a record that settles the job.
    pub async fn hear(
        &mut self,
        hub: &Hub,
        message: Message,
        on_progress: &dyn Fn(Progress),
    ) -> Option<Record> {
        let Report { attempt, news } = serde_json::from_slice(&message.payload).ok()?;
        let mut settled = None;
        match news {
            News::Working(progress) => {
                on_progress(progress);
                self.failed.remove(&attempt);
                self.last_heard.insert(attempt, Instant::now());
            }
            News::HandedBack => {
                self.last_heard.remove(&attempt);
            }
            News::Done(payload) => {
                // If the record cannot be fetched, the worker gets no answer and reports again.
                let bytes = hub.unwrap(&payload).await.ok()?;
                match packed::unpack::<Record>(&bytes) {
                    // A referee that has failed would fail on any worker.
                    Ok(record) if record.blame != Some(Blame::Judge) => settled = Some(record),
                    Ok(record) => self.fail(attempt, record.summary.message.unwrap_or_default()),
                    Err(cause) => self.fail(attempt, format!("its result was damaged: {cause}")),
                }
                hub.discard(&payload).await;
            }
        }
        if let Some(worker) = message.reply {
            let _ = hub.client.publish(worker, Default::default()).await;
        }
        settled
    }

    /// Nobody can be heard while the server is away, so that time does not count.
    pub async fn expire_leases(&mut self, hub: &Hub) {
        let silent_for =
            |time| self.last_heard.iter().filter(move |(_, heard)| heard.elapsed() > time);
        let dead: Vec<String> = silent_for(LEASE).map(|(attempt, _)| attempt.clone()).collect();
        if silent_for(2 * HEARTBEAT).next().is_some() && !hub.responds().await {
            for heard in self.last_heard.values_mut() {
                *heard = Instant::now();
            }
        } else {
            for attempt in dead {
                self.fail(attempt, "its worker died or fell silent".into());
            }
        }
    }

    fn fail(&mut self, attempt: String, cause: String) {
        self.last_heard.remove(&attempt);
        self.failed.insert(attempt);
        self.last_cause = cause;
    }
}
