//! The organizer's console. `routes` lets nobody else reach these pages.

pub mod boards;
pub mod ceremony;
mod console;
pub mod export;
pub mod overview;
pub mod slips;
pub mod submissions;
pub mod teams;
