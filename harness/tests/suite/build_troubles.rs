//! The machine's troubles in mid-build, none of which may become a team's verdict.

use std::fs;
use std::path::PathBuf;

use rustix::process::Signal;
use serde_json::Value;

use crate::builds::compiler_in_front;
use crate::support::*;

/// A contest with one C++ solver, whose build is long enough to be caught at work.
fn slow_to_build() -> Room {
    let room = Room::with(&contest("", ""), &[]);
    let sum = "constexpr long sum(long n) { for (int i = 0; i < 200000; i++) n += i; return n; }";
    let sums: String = (0..3).map(|n| format!("static_assert(sum({n}));")).collect();
    // The room's name keeps the cache from answering.
    let unique = room.path("");
    room.write("submissions/a.cpp", format!("// {unique:?}\n{sum}{sums}\n{}", c_solver("")));
    room
}

/// The `cc1plus` that is at work, and the `c++` that started it.
fn helper_and_driver(judge: &Running) -> Option<(u32, u32)> {
    let is_helper = |id: &u32| {
        fs::read_to_string(format!("/proc/{id}/comm")).is_ok_and(|name| name == "cc1plus\n")
    };
    let helper = judge.descendants(2).into_iter().find(is_helper)?;
    Some((helper, parent_of_living(helper)?))
}

const RUN: &str = "run contest.toml --format json";

#[test]
fn a_build_whose_helper_is_killed_once_is_tried_again() {
    let room = slow_to_build();
    let judge = room.start(RUN);
    signal(eventually("cc1plus", || helper_and_driver(&judge)).0, Signal::KILL);
    has_verdict(result_of(&judge.finish().exits(0).json(), "a"), "ok", &[]);
}

#[test]
fn a_compiler_that_is_killed_or_told_to_stop_leaves_no_verdict() {
    let room = slow_to_build();
    for (how, helper_alone, phrase) in [
        (Signal::KILL, true, "was killed"),
        (Signal::TERM, true, "was killed"),
        (Signal::TERM, false, "told to stop"),
    ] {
        let mut judge = room.start(RUN);
        eventually("the judge to give up", || {
            if let Some((helper, driver)) = helper_and_driver(&judge) {
                signal(if helper_alone { helper } else { driver }, how);
            }
            judge.0.try_wait().unwrap()
        });
        has_verdict(result_of(&judge.finish().exits(3).json(), "a"), "judge-error", &[phrase]);
    }
    has_verdict(result_of(&room.run(), "a"), "ok", &[]);
}

#[test]
fn a_killed_linker_is_a_judge_error() {
    let room = Room::with(&contest("", ""), &[]);
    room.write("a.rs", example("solver.rs"));
    let path =
        compiler_in_front(&room, "cc", "exec python3 -c 'import signal; signal.raise_signal(15)'");
    let mut check = room.command("guessjudge check a.rs --format json");
    check.env("PATH", path).env("XDG_CACHE_HOME", room.path("cache"));
    has_verdict(&Ran::of(&mut check).json(), "judge-error", &["was killed"]);
}

#[test]
fn a_source_that_only_speaks_of_trouble_has_a_build_error() {
    let room = Room::new();
    for words in ["Killed signal terminated program cc1", "No space left on device"] {
        for place in ["", "#line 1 \"util.h\"\n"] {
            let source = format!("{place}#error {words}");
            has_verdict(&room.check("a.c", source, ""), "build-error", &[words]);
        }
    }
}

#[test]
fn a_low_limit_on_file_size_is_a_judge_error() {
    let room = Room::new();
    room.write("a.c", "char table[9 << 20] = {1};");
    let result = room.shell("prlimit --fsize=4000000 guessjudge check a.c --format json").json();
    has_verdict(&result, "judge-error", &["ulimit"]);
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_nearly_full_disk_is_a_judge_error_unless_the_source_is_wrong() {
    let room = Room::with(&contest("", ""), &[]);
    let table = "#[unsafe(no_mangle)] pub static TABLE: [u8; 1 << 20] = [1; 1 << 20];";
    room.write("good.rs", example("solver.rs"));
    room.write("large.rs", example("solver.rs") + table);
    room.write("wrong.rs", "fn wrong(");
    // There is room for the example, and for the large one's object, but not for its library too.
    room.write(
        "script",
        r#"check() { "$1" check $2.rs --contest contest.toml --format json >$2.json; }
        check "$1" good
        fallocate -l $(($(df --output=avail -k disk | tail -1) - 1800))K disk/filler
        check "$1" large; check "$1" wrong
        mv large.json full.json; rm disk/filler; check "$1" large"#,
    );
    let disk = room.path("disk").display().to_string();
    room.shell(&format!(
        "bwrap --dev-bind / / --size 16000000 --tmpfs {disk} --setenv XDG_CACHE_HOME {disk} sh script guessjudge"
    ))
    .exits(0);
    let result = |name: &str| serde_json::from_str::<Value>(&room.read(name)).unwrap();
    has_verdict(&result("full.json"), "judge-error", &["disk", "free some space"]);
    has_verdict(&result("wrong.json"), "build-error", &["wrong.rs:1"]);
    has_verdict(&result("large.json"), "ok", &[]);
}

#[test]
fn what_is_damaged_in_the_cache_is_made_again() {
    let damages: [fn(&mut Vec<u8>); 3] = [
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| bytes.clear(),
        |bytes| {
            let half = bytes.len() / 2;
            bytes[half / 2..half].fill(0xFF)
        },
    ];
    for (name, shared) in [
        ("solver.c", Some("guessjudge.h")),
        ("solver.rs", Some("libguessjudge_api.rlib")),
        ("solver.py", None),
    ] {
        let room = Room::with(&contest("", ""), &[]);
        room.write(name, example(name));
        let check = || {
            let mut check =
                room.command(&format!("guessjudge check {name} --contest contest.toml"));
            Ran::of(check.env("XDG_CACHE_HOME", room.path("cache"))).exits(0)
        };
        let inside = |part: &str| -> Vec<PathBuf> {
            let entries = fs::read_dir(room.path("cache/guessjudge").join(part)).unwrap();
            entries.map(|entry| entry.unwrap().path()).collect()
        };
        check();
        let support = inside("support").into_iter().find(|path| path.is_dir()).unwrap();
        let files = [inside("builds"), Vec::from_iter(shared.map(|file| support.join(file)))];
        for damage in damages {
            for file in files.concat() {
                let mut bytes = fs::read(&file).unwrap();
                damage(&mut bytes);
                fs::write(file, bytes).unwrap();
            }
            check();
        }
    }
}
