//! The side of `run` and `serve`: offers a job, and waits for the first record of it.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use async_nats::jetstream::stream::RawMessageErrorKind;
use futures_util::StreamExt;
use tokio::runtime::Runtime;
use tokio::sync::OnceCell;
use tokio::time::{MissedTickBehavior, sleep};

use super::attempts::Attempts;
use super::hub::Hub;
use super::packages;
use super::roll_call::Roll;
use super::wire::{self, HEARTBEAT, JOBS, NEW_JOB, Offer, Payload};
use super::{Address, NatsError};
use crate::code::Language;
use crate::common::error::{Cannot, Error, Result};
use crate::common::sync::lock;
use crate::common::token;
use crate::grading::{Engine, Oversight};
use crate::judge::{Job, JobKey, Record, UNCONFINED};
use crate::rules::Failure;

/// How often an owner looks whether its job is still wanted.
const GLANCE: Duration = Duration::from_millis(100);

pub struct Dispatcher {
    runtime: Runtime,
    shared: Arc<Shared>,
    /// A stored record may have to be checked against the workers before `explain_waits` has called
    /// the roll. It is then called once, and kept here.
    first_roll: OnceLock<Roll>,
}

struct Shared {
    address: Address,
    may_branch: bool,
    hub: OnceCell<Hub>,
    /// How many jobs are out in each language. A count of 0 means that jobs are being held back.
    wanted: Mutex<BTreeMap<Language, usize>>,
    /// The latest roll call, while the server answers.
    roll: Mutex<Option<Roll>>,
    /// The tries at jobs that were taken back, so that a job which kills its workers still runs out.
    earlier_attempts: Mutex<HashMap<JobKey, Attempts>>,
    tell: Box<dyn Fn(&str) + Send + Sync>,
}

/// A job in the stream.
struct Offered {
    sequence: u64,
    payload: Payload,
}

impl Dispatcher {
    /// Wrong credentials fail at once; a server that is not there yet is waited for when needed.
    /// `tell` hears what is being waited for.
    pub fn new(
        address: Address,
        may_branch: bool,
        tell: impl Fn(&str) + Send + Sync + 'static,
    ) -> Result<Dispatcher> {
        let runtime = super::runtime()?;
        let hub = match runtime.block_on(Hub::join(&address)) {
            Err(refused @ Error::Input(_)) => return Err(refused),
            joined => OnceCell::new_with(joined.ok()),
        };
        let shared = Arc::new(Shared {
            address,
            may_branch,
            hub,
            wanted: Mutex::default(),
            roll: Mutex::default(),
            earlier_attempts: Mutex::default(),
            tell: Box::new(tell),
        });
        runtime.spawn(Arc::clone(&shared).explain_waits());
        Ok(Dispatcher { runtime, shared, first_roll: OnceLock::new() })
    }

    fn ask_the_roll(&self, question: impl Fn(&Roll) -> bool) -> bool {
        let call = || {
            let hub = self.shared.hub.get();
            hub.and_then(|hub| self.runtime.block_on(Roll::call(hub)).ok()).unwrap_or_default()
        };
        let by_latest = lock(&self.shared.roll).as_ref().map(&question);
        by_latest.unwrap_or_else(|| question(self.first_roll.get_or_init(call)))
    }
}

impl Engine for Dispatcher {
    fn judge(&self, job: &Job, oversight: &Oversight) -> Option<Record> {
        // No worker may ever come for a language that the problem does not take.
        if let Err(refusal) = job.terms.admit(&job.code) {
            return Some(refusal.into());
        }
        for language in job.languages() {
            *lock(&self.shared.wanted).entry(language).or_default() += 1;
        }
        let record = self.runtime.block_on(self.shared.see_through(job, oversight));
        for language in job.languages() {
            if let Some(count) = lock(&self.shared.wanted).get_mut(&language) {
                *count -= 1;
            }
        }
        record.unwrap_or_else(|error| Some(Failure::from(error).into()))
    }

    fn workers(&self) -> Vec<String> {
        lock(&self.shared.roll).as_ref().map(Roll::in_words).unwrap_or_default()
    }

    fn slots(&self) -> usize {
        lock(&self.shared.roll).as_ref().map_or(0, Roll::slots).max(1)
    }

    /// Every language is lacking before the first roll call, and while the server is away.
    fn lacks(&self, language: Language) -> bool {
        let lacks = lock(&self.shared.roll)
            .as_ref()
            .is_none_or(|roll| roll.toolchains(language).is_empty());
        if lacks {
            lock(&self.shared.wanted).entry(language).or_default();
        }
        lacks
    }

    fn accepts(&self, language: Language, toolchain: &str) -> bool {
        self.ask_the_roll(|roll| {
            let current = roll.toolchains(language);
            current.contains(&toolchain) || (current.is_empty() && !toolchain.ends_with(UNCONFINED))
        })
    }

    fn branches(&self) -> bool {
        self.shared.may_branch && self.ask_the_roll(Roll::branches)
    }
}

impl Shared {
    async fn hub(&self) -> Result<&Hub> {
        self.hub
            .get_or_try_init(|| Hub::await_join(&self.address, |notice| (self.tell)(&notice)))
            .await
    }

    async fn see_through(&self, job: &Job, oversight: &Oversight<'_>) -> Result<Option<Record>> {
        let hub = self.hub().await?;
        let id = token::random()?;
        let mut reports =
            hub.client.subscribe(wire::owner_of(&id)).await.cannot("listen for workers")?;
        let (key, mut offered) = (job.key(), None);
        let mut attempts = lock(&self.earlier_attempts).remove(&key).unwrap_or_default();
        let mut checks = tokio::time::interval(HEARTBEAT);
        checks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut glances = tokio::time::interval(GLANCE);
        let outcome = loop {
            tokio::select! {
                biased;
                Some(report) = reports.next() => {
                    if let Some(record) = attempts.hear(hub, report, oversight.on_progress).await {
                        break Ok(Some(record));
                    }
                }
                _ = glances.tick() => {
                    if oversight.cancel.is_set() {
                        break Ok(None);
                    }
                }
                _ = checks.tick() => {
                    attempts.expire_leases(hub).await;
                    let waits = !attempts.is_under_way() && hub.is_connected();
                    let stranded = waits
                        && job.languages().any(|language| self.has_no_worker_for(language));
                    if attempts.given_up().is_none() && (oversight.takes_back)(stranded) {
                        lock(&self.earlier_attempts).insert(key, attempts);
                        break Ok(None);
                    } else if waits {
                        self.keep_on_offer(hub, &id, job, &mut offered).await;
                    }
                }
            }
            if let Some(error) = attempts.given_up() {
                break Err(error);
            }
        };
        // A worker that starts later finds nobody listening.
        drop(reports);
        let _ = hub.client.publish(wire::cancel_of(&id), Default::default()).await;
        if let Some(Offered { sequence, payload }) = offered {
            let _ = hub.jobs.delete_message(sequence).await;
            hub.discard(&payload).await;
        }
        outcome
    }

    /// False while the server is away, since an offer could not be withdrawn then.
    fn has_no_worker_for(&self, language: Language) -> bool {
        lock(&self.roll).as_ref().is_some_and(|roll| roll.toolchains(language).is_empty())
    }

    /// Offers the job, the first time and whenever the server has lost it.
    async fn keep_on_offer(&self, hub: &Hub, id: &str, job: &Job, offered: &mut Option<Offered>) {
        if let Some(Offered { sequence, .. }) = offered {
            let lost = match hub.jobs.get_raw_message(*sequence).await {
                Ok(message) => !serde_json::from_slice(&message.payload)
                    .is_ok_and(|offer: Offer| offer.id == id),
                Err(error) => matches!(
                    error.kind(),
                    RawMessageErrorKind::NoMessageFound | RawMessageErrorKind::JetStream(_)
                ),
            };
            if !lost {
                return;
            }
        }
        match offer(hub, id, job, self.may_branch).await {
            Ok(new) => *offered = Some(new),
            Err(cause) => {
                (self.tell)(&format!(
                    "waiting for the NATS server at {} to take a job: {cause}",
                    self.address
                ));
                let _ = Hub::set_up(hub.client.clone()).await;
            }
        }
    }

    /// `roll` is `None` while the server does not answer.
    fn complaints(&self, roll: Option<&Roll>) -> Vec<String> {
        let mut wanted = lock(&self.wanted);
        let complaints = match roll {
            Some(roll) => wanted.keys().filter_map(|&language| roll.complaint(language)).collect(),
            None if wanted.is_empty() => Vec::from_iter(self.address.standing_refusal()),
            None => vec![self.address.standing_refusal().unwrap_or_else(|| {
                format!("waiting for the NATS server at {} to come back", self.address)
            })],
        };
        wanted.retain(|_, out| *out > 0);
        complaints
    }

    /// Keeps calling the roll, and says what open jobs are waiting for, once for each wait.
    async fn explain_waits(self: Arc<Self>) {
        let mut told = Vec::new();
        loop {
            let is_needed = self.hub.initialized() || !lock(&self.wanted).is_empty();
            if !is_needed {
                sleep(HEARTBEAT).await;
                continue;
            }
            let hub = match self.hub().await {
                Ok(hub) => hub,
                Err(refused) => {
                    (self.tell)(&refused.to_string());
                    sleep(HEARTBEAT).await;
                    continue;
                }
            };
            let roll = Roll::call(hub).await.ok();
            let roll = if hub.responds().await { roll } else { None };
            let complaints = self.complaints(roll.as_ref());
            *lock(&self.roll) = roll;
            for complaint in &complaints {
                if !told.contains(complaint) {
                    (self.tell)(complaint);
                }
            }
            told = complaints;
            sleep(Duration::from_secs(1)).await;
        }
    }
}

async fn offer(hub: &Hub, id: &str, job: &Job, may_branch: bool) -> Result<Offered, NatsError> {
    if let Some(package) = &job.package {
        packages::publish(hub, package).await?;
    }
    let payload = hub.wrap(id, &wire::encode_job(job)?).await?;
    let message = serde_json::to_vec(&Offer {
        may_branch,
        id: id.into(),
        job: payload.clone(),
        referee: job.languages().nth(1),
    })?;
    let stored = hub
        .context
        .publish(format!("{JOBS}.{}", wire::queue(job.code.language)), message.into())
        .await?
        .await?;
    hub.client.publish(NEW_JOB, Default::default()).await?;
    Ok(Offered { sequence: stored.sequence, payload })
}
