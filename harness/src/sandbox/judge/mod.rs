//! What runs in the judge's own process: it starts the others, watches them and talks to them.

pub mod branches;
pub mod census;
pub mod core_pin;
pub mod debug_program;
pub mod debuggee;
mod environment;
pub mod gate;
pub mod java;
pub mod launcher;
mod memory_file;
mod own_binary;
pub mod player;
pub mod program;
pub mod python;
mod stall;
pub mod streams;
pub mod tool;
mod tripwire;
pub mod watch;
