//! guessjudge. Data flows one way:
//!
//! ```text
//! contest -> submission -> grading -> standings -> report, export
//!                          |     \
//!                        judge   store
//!                       /  |  \
//!                  build rules sandbox
//! ```

#[cfg(not(all(
    target_os = "linux",
    target_env = "gnu",
    any(target_arch = "x86_64", target_arch = "aarch64")
)))]
compile_error!("guessjudge runs on x86-64 or AArch64 Linux with glibc; on Windows, use WSL 2");

mod build;
mod cli;
mod client;
mod code;
mod common;
mod contest;
mod export;
mod grading;
mod judge;
mod package;
mod remote;
mod report;
mod rules;
mod sandbox;
mod server;
mod standings;
mod starter;
mod store;
mod submission;

fn main() -> std::process::ExitCode {
    cli::main()
}
