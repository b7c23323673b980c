//! The side of `worker`: pulls one job for each free slot, in the languages that work here.

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_nats::jetstream::Message;
use async_nats::jetstream::consumer::PullConsumer;
use futures_util::{FutureExt, StreamExt};
use tokio::sync::{Notify, Semaphore};
use tokio::time::{sleep, timeout};

use super::hub::Hub;
use super::packages::Shelf;
use super::wire::{HEARTBEAT, LEASE, NEW_JOB, Present, ROLL_CALL, VERSION};
use super::worker::Worker;
use super::{Address, NatsError, refusal, running_job};
use crate::code::Language;
use crate::common::error::{Cannot, Result};
use crate::common::sync::lock;
use crate::common::{shutdown, text};
use crate::judge::{Judge, try_language};

/// How long a stop waits for the jobs in hand. The rest are handed back.
const GRACE: Duration = Duration::from_secs(10);

type Consumers = VecDeque<(Language, PullConsumer)>;

/// Works until SIGINT or SIGTERM.
pub fn work(address: Address, judge: Judge, slots: usize) -> Result<()> {
    let runtime = super::runtime()?;
    let hub = runtime.block_on(Hub::await_join(&address, |notice| tracing::warn!("{notice}")))?;
    let mut toolchains = BTreeMap::new();
    for language in Language::ALL {
        match try_language(&judge, language) {
            Ok(toolchain) => {
                toolchains.insert(language, toolchain);
            }
            Err(cause) => tracing::warn!("not taking {}: {}", language.name(), text::line(cause)),
        }
    }
    let languages: Vec<Language> = toolchains.keys().copied().collect();
    for &language in &languages {
        if let Err(cause) = runtime.block_on(hub.consumer(language))
            && let Some(lasting) = refusal::lasting(&address, &cause)
        {
            return Err(lasting);
        }
    }

    let worker = Arc::new(Worker {
        hub,
        judge,
        in_hand: Mutex::default(),
        leaving: Notify::new(),
        packages: Shelf::default(),
        slots,
        toolchains: Mutex::new(toolchains),
    });
    let worked = runtime.block_on(async {
        let (stop, free) = (shutdown::requested()?, Arc::new(Semaphore::new(slots)));
        tracing::info!(version = %VERSION, slots, "taking {} from {address}", Language::list(&languages));
        tokio::select! {
            failed = worker.answer_roll_calls() => failed?,
            failed = worker.take_jobs(&address, &languages, &free) => failed?,
            () = stop => {}
        }
        tracing::info!("stopping");
        if timeout(GRACE, free.acquire_many(slots as u32)).await.is_err() {
            worker.leaving.notify_waiters();
            let _ = timeout(2 * HEARTBEAT, free.acquire_many(slots as u32)).await;
        }
        Ok::<_, NatsError>(())
    });
    runtime.shutdown_background();
    worked.cannot("go on working")
}

impl Worker {
    async fn answer_roll_calls(&self) -> Result<(), NatsError> {
        let mut calls = self.hub.client.subscribe(ROLL_CALL).await?;
        let mut declined = HashSet::new();
        while let Some(call) = calls.next().await {
            let version = text::line(format!("{:.40}", String::from_utf8_lossy(&call.payload)));
            if version != VERSION && declined.insert(version.clone()) {
                tracing::warn!(
                    "declining the jobs of version {version}, since this worker is version \
                     {VERSION}; install the same guessjudge on both"
                );
            }
            let named = lock(&self.toolchains)
                .iter()
                .map(|(language, toolchain)| (language.name().into(), toolchain.clone()))
                .collect();
            let answer = serde_json::to_vec(&Present {
                version: VERSION.into(),
                toolchains: named,
                slots: self.slots,
                branches: self.judge.branches(),
            })?;
            if let Some(caller) = call.reply {
                self.hub.client.publish(caller, answer.into()).await?;
            }
        }
        Ok(())
    }

    async fn take_jobs(
        self: &Arc<Self>,
        address: &Address,
        languages: &[Language],
        free: &Arc<Semaphore>,
    ) -> Result<(), NatsError> {
        let mut new_jobs = self.hub.client.subscribe(NEW_JOB).await?;
        let mut consumers = Consumers::new();
        let mut in_trouble = false;
        let mut was_refused = false;
        loop {
            let slot = Arc::clone(free).acquire_owned().await?;
            // The pull below finds the jobs that have been announced so far.
            while new_jobs.next().now_or_never().flatten().is_some() {}
            let pulled = timeout(LEASE, self.pull(languages, &mut consumers))
                .await
                .unwrap_or_else(|late| Err(late.into()));
            match &pulled {
                Err(cause) if !in_trouble => tracing::warn!("waiting for the NATS server: {cause}"),
                Ok(_) if in_trouble => tracing::info!("the NATS server is back"),
                _ => {}
            }
            let refusal = address.standing_refusal();
            if let Some(refusal) = &refusal
                && !was_refused
            {
                tracing::warn!("{refusal}");
            }
            in_trouble = pulled.is_err();
            was_refused = refusal.is_some();
            match pulled {
                Ok(Some((language, message))) => {
                    let worker = Arc::clone(self);
                    tokio::spawn(async move {
                        running_job::carry_out(&worker, language, &message).await;
                        drop(slot);
                    });
                }
                // A dead worker's job comes back with no notice. The pause varies, or a worker that
                // must decline a job could be the first to it every time.
                Ok(None) => {
                    let pause = 700 + getrandom::u64().unwrap_or_default() % 600;
                    let _ = timeout(Duration::from_millis(pause), new_jobs.next()).await;
                }
                Err(_) => {
                    consumers.clear();
                    sleep(Duration::from_millis(500)).await;
                }
            }
        }
    }

    /// Asks each language's consumer in turn, since NATS 2.9 lets none filter on several subjects.
    async fn pull(
        &self,
        languages: &[Language],
        consumers: &mut Consumers,
    ) -> Result<Option<(Language, Message)>, NatsError> {
        if !self.hub.is_connected() {
            return Err("the connection is lost".into());
        } else if consumers.is_empty() {
            let hub = Hub::set_up(self.hub.client.clone()).await?;
            for &language in languages {
                consumers.push_back((language, hub.consumer(language).await?));
            }
        }
        for _ in 0..consumers.len() {
            consumers.rotate_left(1);
            let (language, consumer) = &consumers[0];
            if self.takes(*language)
                && let Some(message) =
                    consumer.fetch().max_messages(1).messages().await?.next().await
            {
                return Ok(Some((*language, message?)));
            }
        }
        Ok(None)
    }
}
