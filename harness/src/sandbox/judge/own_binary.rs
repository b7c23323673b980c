//! Starts this binary again, as a launcher or a keeper.

use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

pub fn command(subcommand: &str) -> Command {
    let mut command = Command::new(path());
    command.env_clear().arg0("guessjudge").arg(subcommand);
    command
}

/// The link in `/proc` leads to this program even if its file is replaced while it runs. Under
/// valgrind it leads to valgrind, which only pretends otherwise to those who read it.
pub fn path() -> PathBuf {
    if under_valgrind()
        && let Ok(path) = std::env::current_exe()
    {
        return path;
    }
    "/proc/self/exe".into()
}

pub fn under_valgrind() -> bool {
    std::env::var("LD_PRELOAD").is_ok_and(|list| list.contains("vgpreload"))
}
