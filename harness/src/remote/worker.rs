//! What a worker's jobs share, and which languages it takes just now.

use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::sync::Notify;

use super::hub::Hub;
use super::packages::Shelf;
use crate::code::Language;
use crate::common::sync::lock;
use crate::common::text;
use crate::judge::{Judge, try_language};

/// How long a language that has failed rests before each new try.
const REST: Duration = Duration::from_secs(5);

pub struct Worker {
    pub hub: Hub,
    pub judge: Judge,
    /// The ids of the jobs that are being judged.
    pub in_hand: Mutex<HashSet<String>>,
    pub leaving: Notify,
    pub packages: Shelf,
    pub slots: usize,
    /// The toolchain of each language that is being taken just now.
    pub toolchains: Mutex<BTreeMap<Language, String>>,
}

impl Worker {
    /// A broken worker is always free, and would use up the tries of every job. So after a failure
    /// it leaves that language to others, until an example works again.
    pub fn suspend(self: &Arc<Self>, language: Language, cause: &str) {
        if lock(&self.toolchains).remove(&language).is_none() {
            return;
        }
        tracing::warn!(
            "not taking {} until it works again: {}",
            language.name(),
            text::line(cause)
        );
        let worker = Arc::clone(self);
        tokio::task::spawn_blocking(move || {
            let toolchain = loop {
                std::thread::sleep(REST);
                if let Ok(toolchain) = try_language(&worker.judge, language) {
                    break toolchain;
                }
            };
            lock(&worker.toolchains).insert(language, toolchain);
            tracing::info!("taking {} again", language.name());
        });
    }

    pub fn takes(&self, language: Language) -> bool {
        lock(&self.toolchains).contains_key(&language)
    }
}
