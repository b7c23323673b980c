//! The stream and the object store that dispatchers and workers meet at.

use std::io::Write;
use std::time::Duration;

use async_nats::connection::State;
use async_nats::jetstream::consumer::{PullConsumer, pull};
use async_nats::jetstream::object_store::{self, ObjectStore};
use async_nats::jetstream::stream::{self, RetentionPolicy, Stream};
use async_nats::{Client, jetstream};
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE, Engine};
use tokio::time::timeout;

use super::wire::{self, HEARTBEAT, JOBS, LEASE, Payload};
use super::{Address, NatsError, refusal};
use crate::code::Language;
use crate::common::error::{Error, Result};

const STREAM: &str = "GUESSJUDGE_JOBS";
const BUCKET: &str = "guessjudge";
/// Whatever a killed process left goes after this. An owner offers a job again if it still wants it.
const SHELF_LIFE: Duration = Duration::from_secs(24 * 3600);
/// A cluster keeps this many copies, so that any one node may stop.
const REPLICAS: usize = 3;
const MAX_INLINE: usize = 32 << 10;
const TRANSFER_TIME: Duration = Duration::from_secs(120);

#[derive(Clone)]
pub struct Hub {
    pub client: Client,
    pub context: jetstream::Context,
    pub jobs: Stream,
    pub files: ObjectStore,
}

impl Hub {
    pub async fn join(address: &Address) -> Result<Hub> {
        let client = address.connect().await?;
        refusal::check_settings(address, &client.server_info())?;
        Hub::set_up(client).await.map_err(|error| {
            let passing = || Error::Judge(format!("its JetStream is not ready: {error}"));
            refusal::lasting(address, &error).unwrap_or_else(passing)
        })
    }

    /// Waits for the server. `on_wait` is told of the first failure.
    pub async fn await_join(address: &Address, on_wait: impl FnOnce(String)) -> Result<Hub> {
        let mut on_wait = Some(on_wait);
        loop {
            match Hub::join(address).await {
                Err(Error::Judge(cause)) => {
                    if let Some(tell) = on_wait.take() {
                        tell(format!("waiting for the NATS server at {address}: {cause}"));
                    }
                }
                settled => return settled,
            }
            tokio::time::sleep(Duration::from_millis(500)).await;
        }
    }

    /// Makes what is missing, as after a restart of the server without its data.
    pub async fn set_up(client: Client) -> Result<Hub, NatsError> {
        let context = jetstream::new(client.clone());
        let jobs = stream::Config {
            name: STREAM.into(),
            subjects: vec![format!("{JOBS}.>")],
            retention: RetentionPolicy::WorkQueue,
            max_age: SHELF_LIFE,
            ..Default::default()
        };
        let jobs = context.get_or_create_stream(jobs).await?;
        let files = match context.get_object_store(BUCKET).await {
            Ok(files) => files,
            Err(_) => {
                context
                    .create_object_store(object_store::Config {
                        bucket: BUCKET.into(),
                        max_age: SHELF_LIFE,
                        ..Default::default()
                    })
                    .await?
            }
        };
        let hub = Hub { client, context, jobs, files };
        if hub.client.server_info().cluster.is_some() {
            for name in [STREAM, &format!("OBJ_{BUCKET}")] {
                hub.replicate(name).await?;
            }
        }
        Ok(hub)
    }

    /// This is apart from making the stream, since that may be older than the cluster's third node.
    async fn replicate(&self, name: &str) -> Result<(), NatsError> {
        let config = self.context.get_stream(name).await?.cached_info().config.clone();
        let wanted =
            stream::Config { num_replicas: config.num_replicas.max(REPLICAS), ..config.clone() };
        if wanted != config
            && let Err(cause) = self.context.update_stream(wanted).await
        {
            tracing::warn!(
                "cannot keep {name} on {REPLICAS} nodes, so the loss of one may stall judging: {cause}"
            );
        }
        Ok(())
    }

    pub fn is_connected(&self) -> bool {
        self.client.connection_state() == State::Connected
    }

    /// A server that has stalled still looks connected.
    pub async fn responds(&self) -> bool {
        self.is_connected()
            && timeout(HEARTBEAT, self.client.request("$JS.API.INFO", Default::default()))
                .await
                .is_ok_and(|answer| answer.is_ok())
    }

    /// Deliveries need no cap here: a job's owner withdraws it after its third failure.
    pub async fn consumer(&self, language: Language) -> Result<PullConsumer, NatsError> {
        let name = wire::queue(language);
        let filter_subject = format!("{JOBS}.{name}");
        let config = pull::Config {
            durable_name: Some(name.clone()),
            filter_subject,
            ack_wait: LEASE,
            max_ack_pending: -1,
            ..Default::default()
        };
        Ok(self.jobs.get_or_create_consumer(&name, config).await?)
    }

    pub async fn wrap(&self, name: &str, bytes: &[u8]) -> Result<Payload, NatsError> {
        if bytes.len() <= MAX_INLINE {
            return Ok(Payload::Inline(BASE64_STANDARD.encode(bytes)));
        }
        timeout(TRANSFER_TIME, self.files.put(name, &mut &*bytes)).await??;
        Ok(Payload::Object(name.into()))
    }

    pub async fn unwrap(&self, payload: &Payload) -> Result<Vec<u8>, NatsError> {
        match payload {
            Payload::Inline(text) => Ok(BASE64_STANDARD.decode(text)?),
            Payload::Object(name) => {
                let mut bytes = Vec::new();
                timeout(TRANSFER_TIME, self.download(name, &mut bytes)).await??;
                Ok(bytes)
            }
        }
    }

    /// The object store's own get makes a consumer, which a cluster may put on a node that is down.
    pub async fn download(
        &self,
        name: &str,
        to: &mut (impl Write + Send),
    ) -> Result<(), NatsError> {
        let object = self.files.info(name).await?;
        let stream = self.context.get_stream_no_info(format!("OBJ_{BUCKET}")).await?;
        let subject = format!("$O.{BUCKET}.C.{}", object.nuid);
        let (mut size, mut next) = (0, 1);
        while size < object.size {
            let chunk = stream.get_first_raw_message_by_subject(&subject, next).await?;
            to.write_all(&chunk.payload)?;
            size += chunk.payload.len();
            next = chunk.sequence + 1;
        }
        Ok(())
    }

    /// The object store's own delete would leave a marker for every job.
    pub async fn discard(&self, payload: &Payload) {
        let Payload::Object(name) = payload else { return };
        let Ok(object) = self.files.info(name).await else { return };
        let Ok(stream) = self.context.get_stream_no_info(format!("OBJ_{BUCKET}")).await else {
            return;
        };
        for subject in [format!("C.{}", object.nuid), format!("M.{}", BASE64_URL_SAFE.encode(name))]
        {
            let _ = stream.purge().filter(format!("$O.{BUCKET}.{subject}")).await;
        }
    }
}
