//! Stored results: what is played again, and what survives.

use std::fs;

use serde_json::{Value, json};

use crate::support::*;

/// Prints the time, so that its witness tells one playing from another.
fn stamped(tag: &str) -> String {
    c_solver(&format!(
        "/* {tag} */ long stamp; getentropy(&stamp, sizeof stamp); printf(\"%ld\", stamp)"
    ))
}

fn stamp(board: &Value, id: &str) -> String {
    result_of(board, id)["witness"]["output"].as_str().unwrap().into()
}

#[test]
fn only_what_governs_a_verdict_plays_a_submission_again() {
    let room = Room::with(&contest("", ""), &[]);
    ["a", "twin"].iter().for_each(|id| room.write(&format!("submissions/{id}.c"), stamped("")));
    let first = room.run();
    assert_eq!(stamp(&first, "a"), stamp(&first, "twin"));
    assert_eq!(room.run(), first);

    let rescored = contest(
        "tie_break = []",
        "title = \"New\"\n[[adjustment]]\nteam = \"a\"\npoints = 0.29\nreason = \"r\"",
    )
    .replace("max_queries = 4", "max_queries = 10");
    room.write("contest.toml", rescored);
    assert_eq!(
        team(&room.judge("leaderboard contest.toml --format json").json(), "a")["points"],
        json!(100.29)
    );
    assert_eq!(stamp(&room.run(), "a"), stamp(&first, "a"));

    let mut stamps = vec![stamp(&first, "a")];
    let changed = [
        "strikes = 9",
        "secrets = [1]",
        "languages = [\"c\"]",
        "go_imports = []",
        "[limits]\nqueries = 99",
    ]
    .map(|line| contest("", line));
    for text in changed
        .into_iter()
        .chain([contest("seed = \"new\"", ""), contest("", "").replace("min = 1", "min = 2")])
    {
        room.write("contest.toml", text);
        room.judge("leaderboard contest.toml").exits(2).says(&["stale", "guessjudge run"]);
        stamps.push(stamp(&room.run(), "a"));
    }
    for options in ["--rejudge", "--rejudge --unconfined", ""] {
        let board = room.judge(&format!("run contest.toml --format json {options}")).json();
        assert_eq!(stamp(&board, "a"), stamp(&board, "twin"));
        stamps.push(stamp(&board, "a"));
    }
    assert_eq!(stamps.iter().collect::<std::collections::HashSet<_>>().len(), stamps.len());
}

#[test]
fn twins_share_a_record_but_not_a_file_name() {
    let room = Room::with(&contest("", ""), &[]);
    ["one", "other"].iter().for_each(|id| room.write(&format!("submissions/{id}.c"), "int x = ;"));
    let board = room.run();
    has_verdict(result_of(&board, "other"), "build-error", &["other.c:1:9"]);
    lacks(&result_of(&board, "other").to_string(), &["one.c"]);
}

#[test]
fn a_changed_file_prints_whose_result_changed() {
    let room = Room::with(&contest("", ""), &["mended", "untouched"]);
    room.write("submissions/mended.c", c_solver("abort()"));
    room.judge("leaderboard contest.toml --results kept").exits(2).says(&["no results in kept"]);
    room.judge("run contest.toml --results kept").exits(0);
    room.write("submissions/mended.c", example("solver.c") + "/* mended */");
    room.judge("leaderboard contest.toml --results kept").exits(2).says(&["`mended`", "stale"]);
    assert_eq!(
        room.judge("run contest.toml --results kept").err,
        "changed: crash, 0 points -> ok, 100 points on guess: mended\n"
    );
    assert_eq!(room.judge("run contest.toml --results kept --rejudge").err, "");
    assert!(!room.path("contest.results").exists());
}

#[test]
fn a_second_run_is_refused_a_leaderboard_is_not_and_a_killed_run_resumes() {
    let room = Room::with(&contest("", "secrets = [1]\n[limits]\ntime = \"60s\""), &[]);
    room.write("submissions/a.c", stamped(""));
    room.write("submissions/b.c", c_solver("sleep(100)"));
    let running = room.start("run contest.toml --jobs 1");
    let during = eventually("a's result", || {
        let ran = room.judge("leaderboard contest.toml --format json --private");
        (ran.code == Some(0) && result_of(&ran.json(), "a").is_object()).then(|| ran.json())
    });
    assert_eq!(during["provisional"], true);
    room.judge("run contest.toml").exits(3).says(&["another guessjudge", "contest.results"]);
    drop(running);
    room.write("submissions/b.c", stamped("b"));
    let after = room.run();
    assert_eq!((stamp(&after, "a"), &after["provisional"]), (stamp(&during, "a"), &json!(false)));
}

#[test]
fn a_damaged_or_newer_store_exits_3_and_is_left_alone() {
    let room = Room::with(&contest("", ""), &["a"]);
    room.run();
    room.judge("leaderboard contest.toml --output board.csv").exits(0);
    let (path, board) = ("contest.results/results.sqlite", room.read("board.csv"));
    let good = fs::read(room.path(path)).unwrap();
    let overwritten =
        |at: usize, bytes: &[u8]| [&good[..at], bytes, &good[at + bytes.len()..]].concat();
    for (bytes, phrase) in [
        (overwritten(0, b"junk"), "damaged"),
        (overwritten(4096, &[7; 4096]), "damaged"),
        (good[..6000].into(), "damaged"),
        (overwritten(63, &[99]), "newer guessjudge"),
    ] {
        room.write(path, &bytes);
        room.judge("run contest.toml").exits(3).says(&[path, phrase]);
        room.judge("leaderboard contest.toml --output board.csv").exits(3).says(&[path]);
        assert!(fs::read(room.path(path)).unwrap() == bytes && room.read("board.csv") == board);
    }
}

/// A cap on file sizes fails the same writes as a full disk, and needs no root.
#[test]
fn a_full_disk_exits_3_and_keeps_earlier_results_and_outputs() {
    let room = Room::with(&contest("", "[limits]\noutput = \"1KiB\""), &["a"]);
    let before = room.run();
    room.write("board.html", "old");
    room.shell("prlimit --fsize=2048 guessjudge leaderboard contest.toml --output board.html")
        .exits(3)
        .says(&["board.html"]);
    room.write("submissions/b.so", "not a library");
    room.shell("prlimit --fsize=2048 guessjudge run contest.toml")
        .exits(3)
        .says(&["results.sqlite", "space"]);
    room.shell("sh -c '\"$0\" leaderboard contest.toml >/dev/full' guessjudge")
        .exits(3)
        .says(&["cannot print"]);
    fs::remove_file(room.path("submissions/b.so")).unwrap();
    assert_eq!((room.run(), room.read("board.html")), (before, "old".into()));
    assert_eq!(fs::read_dir(room.path(".")).unwrap().count(), 4);
}
