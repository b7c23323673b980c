//! One worker's try at one job.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_nats::RequestErrorKind;
use async_nats::jetstream::{AckKind, Message};
use futures_util::StreamExt;
use tokio::time::{sleep, timeout};

use super::NatsError;
use super::wire::{self, HEARTBEAT, LEASE, News, Offer, Payload, Report};
use super::worker::Worker;
use crate::code::Language;
use crate::common::cancel::Cancel;
use crate::common::error::Error;
use crate::common::sync::lock;
use crate::common::{packed, token};
use crate::judge::{Progress, Record};
use crate::rules::{Blame, Failure};

const FETCHES: u32 = 5;

struct RunningJob<'a> {
    worker: &'a Arc<Worker>,
    offer: Offer,
    id: String,
    cancel: Cancel,
    progress: Arc<Mutex<Progress>>,
}

pub async fn carry_out(worker: &Arc<Worker>, language: Language, message: &Message) {
    let settlement = match (serde_json::from_slice::<Offer>(&message.payload), token::random()) {
        (Ok(offer), _) if offer.referee.is_some_and(|language| !worker.takes(language)) => {
            AckKind::Nak(Some(Duration::from_millis(200)))
        }
        // A server that has stalled hands out again what is still in hand.
        (Ok(offer), _) if !lock(&worker.in_hand).insert(offer.id.clone()) => AckKind::Progress,
        (Ok(offer), Ok(id)) => {
            let running = RunningJob {
                worker,
                offer,
                id,
                cancel: Cancel::default(),
                progress: Arc::default(),
            };
            let settlement = tokio::select! {
                // In this order, a cancel is listened for before the owner hears from us.
                biased;
                never = running.await_cancel() => never,
                settlement = running.run(language) => settlement,
                never = running.beat(message) => never,
                () = worker.leaving.notified() => {
                    let _ = running.report(News::HandedBack).await;
                    AckKind::Nak(None)
                }
            };
            running.cancel.set();
            lock(&worker.in_hand).remove(&running.offer.id);
            settlement
        }
        _ => AckKind::Term,
    };
    let _ = message.ack_with(settlement).await;
    let _ = timeout(HEARTBEAT, worker.hub.client.flush()).await;
}

impl RunningJob<'_> {
    async fn run(&self, language: Language) -> AckKind {
        if self.report(News::Working(Progress::default())).await
            == Err(RequestErrorKind::NoResponders)
        {
            tracing::info!(job = %self.offer.id, "dropped, since nobody waits for it");
            return self.abandon().await;
        }
        tracing::info!(job = %self.offer.id, "started");
        let (worker, cancel) = (Arc::clone(self.worker), self.cancel.clone());
        let progress = Arc::clone(&self.progress);
        let on_progress = move |now| *lock(&progress) = now;
        let judged = async {
            let mut job = wire::decode_job(&self.fetch().await?)?;
            job.may_branch = self.offer.may_branch;
            if let Some(game) = job.terms.play.interactive()
                && game.is_package
            {
                job.package = Some(self.worker.packages.get(&self.worker.hub, &game.digest).await?);
            }
            Ok::<_, NatsError>(
                tokio::task::spawn_blocking(move || {
                    worker.judge.judge(&job, &cancel, &on_progress)
                })
                .await?,
            )
        };
        let record = judged.await.unwrap_or_else(|cause| {
            Failure::from(Error::Judge(format!("a worker could not fetch it: {cause}"))).into()
        });
        if self.cancel.is_set() {
            tracing::info!(job = %self.offer.id, "cancelled");
            return self.abandon().await;
        }
        tracing::info!(job = %self.offer.id, verdict = %record.summary.verdict, "judged");
        let failed = record.blame == Some(Blame::Judge);
        if failed {
            self.worker.suspend(language, record.summary.message.as_deref().unwrap_or_default());
        }
        if !self.deliver(&record).await {
            return self.abandon().await;
        }
        if failed { AckKind::Nak(None) } else { AckKind::Ack }
    }

    /// A cluster that has just lost a node fails a few requests, which is no failure of the job's.
    async fn fetch(&self) -> Result<Vec<u8>, NatsError> {
        for _ in 1..FETCHES {
            match self.worker.hub.unwrap(&self.offer.job).await {
                Ok(bytes) => return Ok(bytes),
                Err(cause) => tracing::debug!(job = %self.offer.id, "cannot fetch it yet: {cause}"),
            }
            sleep(HEARTBEAT).await;
        }
        self.worker.hub.unwrap(&self.offer.job).await
    }

    /// Keeps trying through an outage. An owner that stays away for a whole lease is gone.
    async fn deliver(&self, record: &Record) -> bool {
        let (mut payload, mut tries_left) = (None, LEASE.as_secs());
        while tries_left > 0 {
            if self.worker.hub.is_connected() {
                tries_left -= 1;
                if payload.is_none() {
                    payload = self.worker.hub.wrap(&self.id, &packed::pack(record)).await.ok();
                }
                if let Some(payload) = &payload
                    && self.report(News::Done(payload.clone())).await.is_ok()
                {
                    return true;
                }
            }
            sleep(Duration::from_secs(1)).await;
        }
        self.worker.hub.discard(&Payload::Object(self.id.clone())).await;
        false
    }

    async fn abandon(&self) -> AckKind {
        self.worker.hub.discard(&self.offer.job).await;
        AckKind::Ack
    }

    async fn await_cancel(&self) -> AckKind {
        if let Ok(mut word) =
            self.worker.hub.client.subscribe(wire::cancel_of(&self.offer.id)).await
            && word.next().await.is_some()
        {
            self.cancel.set();
        }
        std::future::pending().await
    }

    /// Tells the server and the owner that the job is in hand, for as long as it is.
    async fn beat(&self, message: &Message) -> AckKind {
        loop {
            sleep(HEARTBEAT).await;
            let _ = message.ack_with(AckKind::Progress).await;
            let progress = *lock(&self.progress);
            let _ = self.report(News::Working(progress)).await;
        }
    }

    async fn report(&self, news: News) -> Result<(), RequestErrorKind> {
        let report = serde_json::to_vec(&Report { attempt: self.id.clone(), news })
            .expect("a report is plain data");
        let request = async_nats::Request::new().payload(report.into()).timeout(Some(HEARTBEAT));
        self.worker
            .hub
            .client
            .send_request(wire::owner_of(&self.offer.id), request)
            .await
            .map(drop)
            .map_err(|error| error.kind())
    }
}
