//! The state of a live contest.
//!
//! The `state` holds the current `snapshot` of the contest's files, which `reload` replaces, and the
//! `submissions` that `judging` works through.

pub mod allowance;
mod fair_queue;
pub mod judging;
pub mod messages;
pub mod principal;
pub mod reload;
pub mod reloader;
pub mod snapshot;
pub mod state;
mod statement;
pub mod submissions;
pub mod tracked;
