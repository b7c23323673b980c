//! What it costs to get the judge.

use crate::support::*;
use crate::tools::*;

pub const FIRST_RELEASE: &str = "ed8489ce96dc5134824c07f8f6110ecd1517aa63";

pub fn against_the_first_release() {
    let (first, now) =
        (clean_install(FIRST_RELEASE, &Room::new()), clean_install("HEAD", &Room::new()));
    report("a clean `cargo install` of the first release", first, "s", Goal::None);
    report("a clean `cargo install` of HEAD / that", now / first, "x", Goal::AtMost(0.6));
}

/// The seconds that it takes, downloads aside. The binary is then the room's `bin/guessjudge`.
pub fn clean_install(commit: &str, room: &Room) -> f64 {
    let repository = project("");
    room.shell(&format!("git clone --quiet --no-checkout '{}' .", repository.display())).exits(0);
    room.shell(&format!("git checkout --quiet {commit}")).exits(0);
    room.shell("cargo fetch --locked").exits(0);
    let install = "cargo install --locked --offline --path harness --root . --target-dir target";
    // Cargo's own variables would carry this benchmark's job server and compiler cache over.
    timed(room, &format!("env -u CARGO_MAKEFLAGS -u RUSTC_WRAPPER {install}"))
}
