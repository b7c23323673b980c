//! A keeper leads the process group of one compiler, and ends that group if the judge dies.

use std::io::{self, Read};

use rustix::process::{self, Signal};

pub const SUBCOMMAND: &str = "__keeper";

/// Waits until the judge lets go of its standard input, by choice or by dying, and then kills its
/// process group. A parent-death signal would miss the compiler's own children.
pub fn main() -> ! {
    let _ = io::stdin().read(&mut [0]);
    if process::getpgrp() == process::getpid() {
        let _ = process::kill_current_process_group(Signal::KILL);
    }
    std::process::exit(3)
}
