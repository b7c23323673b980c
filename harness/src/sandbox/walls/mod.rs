//! What holds an untrusted process. The judge builds these, and the process itself enters them.

pub mod confine;
pub mod files;
pub mod gate_filter;
pub mod player_filter;
pub mod rlimits;
pub mod syscalls;
