//! What a NATS server refuses by its settings, so that waiting would never end.

use std::error::Error as StdError;

use async_nats::ServerInfo;
use async_nats::jetstream::ErrorCode;
use async_nats::jetstream::context::{CreateStreamError, CreateStreamErrorKind};
use async_nats::jetstream::stream::{ConsumerError, ConsumerErrorKind};

use super::{Address, NatsError};
use crate::common::error::{Error, Result};
use crate::common::text;

/// A chunk of the object store, and its headers.
const LEAST_PAYLOAD: usize = 132 << 10;

pub fn check_settings(address: &Address, server: &ServerInfo) -> Result<()> {
    if !server.jetstream {
        return Err(Error::Input(format!(
            "the NATS server at {address} has no JetStream; start it with -js"
        )));
    }
    if server.max_payload < LEAST_PAYLOAD {
        let [has, needs] = [server.max_payload, LEAST_PAYLOAD].map(|size| text::bytes(size as u64));
        return Err(Error::Input(format!(
            "the NATS server at {address} has a `max_payload` of {has}, which is too small for \
             a job; raise it to {needs} or more"
        )));
    }
    Ok(())
}

/// Explains a failure to make a stream or a consumer, if the server's settings are its cause.
pub fn lasting(address: &Address, error: &NatsError) -> Option<Error> {
    let mut causes =
        std::iter::successors(Some(&**error as &dyn StdError), |cause| (*cause).source());
    let refusal = causes.find_map(from_jetstream)?;
    let cure = match refusal.error_code() {
        ErrorCode::STREAM_MAX_BYTES_REQUIRED => "turn `max_bytes_required` off for this account",
        ErrorCode::MAXIMUM_STREAMS_LIMIT => {
            "raise the account's `max_streams` to leave room for two"
        }
        ErrorCode::MAXIMUM_CONSUMERS_LIMIT => {
            "raise the account's `max_consumers` to leave room for one for each language"
        }
        ErrorCode::STORAGE_RESOURCES_EXCEEDED | ErrorCode::ACCOUNT_RESOURCES_EXCEEDED => {
            "give the account more file storage, with `max_file`"
        }
        _ => return None,
    };
    Some(Error::Input(format!("the NATS server at {address} refuses our queue: {refusal}; {cure}")))
}

fn from_jetstream(cause: &(dyn StdError + 'static)) -> Option<async_nats::jetstream::Error> {
    if let Some(CreateStreamErrorKind::JetStream(refusal)) =
        cause.downcast_ref().map(CreateStreamError::kind)
    {
        return Some(refusal);
    }
    match cause.downcast_ref().map(ConsumerError::kind) {
        Some(ConsumerErrorKind::JetStream(refusal)) => Some(refusal),
        _ => None,
    }
}
