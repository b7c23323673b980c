//! Finds out which workers there are, and tells them which version is asking.

use std::time::Duration;

use futures_util::StreamExt;

use super::NatsError;
use super::hub::Hub;
use super::wire::{Present, ROLL_CALL, VERSION};
use crate::code::Language;
use crate::common::text;

const TIME_TO_ANSWER: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Roll(Vec<Present>);

impl Roll {
    pub async fn call(hub: &Hub) -> Result<Roll, NatsError> {
        let inbox = hub.client.new_inbox();
        let answers = hub.client.subscribe(inbox.clone()).await?;
        hub.client.publish_with_reply(ROLL_CALL, inbox, VERSION.into()).await?;
        let answers: Vec<_> =
            answers.take_until(tokio::time::sleep(TIME_TO_ANSWER)).collect().await;
        Ok(Roll(
            answers
                .iter()
                .filter_map(|answer| serde_json::from_slice(&answer.payload).ok())
                .collect(),
        ))
    }

    pub fn toolchains(&self, language: Language) -> Vec<&str> {
        let ours = self.0.iter().filter(|worker| worker.version == VERSION);
        ours.filter_map(|worker| worker.toolchains.get(language.name()).map(String::as_str))
            .collect()
    }

    pub fn slots(&self) -> usize {
        self.0.iter().filter(|worker| worker.version == VERSION).map(|worker| worker.slots).sum()
    }

    /// Whether a job is sure to reach a worker that branches.
    pub fn branches(&self) -> bool {
        let mut ours = self.0.iter().filter(|worker| worker.version == VERSION).peekable();
        ours.peek().is_some() && ours.all(|worker| worker.branches)
    }

    pub fn in_words(&self) -> Vec<String> {
        let describe = |worker: &Present| {
            if worker.version == VERSION {
                format!("takes {}", text::quoted_list(worker.toolchains.keys()))
            } else {
                format!("declines all jobs, since it has version {}", worker.version)
            }
        };
        let mut workers: Vec<String> = self.0.iter().map(describe).collect();
        workers.sort();
        workers
    }

    /// What jobs in this language are waiting for, if it is more than their turn.
    pub fn complaint(&self, language: Language) -> Option<String> {
        if !self.toolchains(language).is_empty() {
            return None;
        }
        let declined = self.0.iter().find(|worker| worker.version != VERSION).map(|worker| {
            format!(
                " (a worker of version {} declines, since this is {VERSION})",
                text::line(&worker.version)
            )
        });
        Some(format!(
            "waiting for a worker that takes {}{}; start one with `guessjudge worker --nats URL`",
            Language::list(&[language]),
            declined.unwrap_or_default()
        ))
    }
}
