//! Damage to what is stored is ours, and is mended without loss.

use std::fs;

use serde_json::json;

use crate::grades::after_a_live_contest;
use crate::services::*;
use crate::support::*;

const DATABASE: &str = "contest.results/results.sqlite";
const RECEIPTS: &str = "contest.results/receipts.jsonl";

#[test]
fn a_damaged_upload_is_a_judge_error_until_the_same_file_comes_again() {
    let (room, token) = after_a_live_contest();
    let stored =
        fs::read_dir(room.path("contest.results/uploads")).unwrap().next().unwrap().unwrap().path();
    for kept in [0, 300] {
        fs::write(&stored, &example("solver.c")[..kept]).unwrap();
        let board = room.judge("run contest.toml --format json").exits(3).json();
        has_verdict(
            result_of(&board, "a"),
            "judge-error",
            &["damaged", "upload the same file again"],
        );
        room.judge("leaderboard contest.toml").says(&["provisional", "damaged"]);
    }
    assert_eq!(Server::start(&room, "").upload(&token, "a.c", example("solver.c")).status, 202);
    has_verdict(
        result_of(&room.judge("run contest.toml --format json").exits(0).json(), "a"),
        "ok",
        &[],
    );
}

#[test]
fn repair_keeps_every_upload_and_all_else_that_can_be_read() {
    let (room, token) = after_a_live_contest();
    let (good, before) = (fs::read(room.path(DATABASE)).unwrap(), without_usage(room.run()));
    let overwritten =
        |at: usize, bytes: &[u8]| [&good[..at], bytes, &good[at + bytes.len()..]].concat();
    let summary = good.windows(10).position(|bytes| bytes == b"{\"revision").unwrap();
    for (number, (damaged, keeps_token)) in (1..).zip([
        (overwritten(4096, &[7; 4096]), true),
        (overwritten(summary, b"junk"), true),
        (good[..good.len() - 4096].into(), true),
        (overwritten(0, b"junk"), false),
    ]) {
        room.write(DATABASE, &damaged);
        room.judge("run contest.toml").exits(3).says(&["damaged", "guessjudge repair"]);
        room.judge("repair contest.toml").exits(0).says(&["1 upload and"]);
        assert!(
            fs::read(room.path(&format!("contest.results/damaged-{number}.sqlite"))).unwrap()
                == damaged
        );
        assert_eq!(without_usage(room.run()), before);
        let signs_in = Server::start(&room, "")
            .get("/api/submissions/none", &[("authorization", &format!("Bearer {token}"))]);
        assert_eq!(signs_in.status != 401, keeps_token, "case {number}");
    }
}

#[test]
fn a_database_that_was_moved_away_is_noticed() {
    let (room, _) = after_a_live_contest();
    fs::remove_file(room.path(DATABASE)).unwrap();
    for command in ["run", "leaderboard"] {
        room.judge(&format!("{command} contest.toml"))
            .says(&["does not list 1 upload", "guessjudge repair"]);
    }
    Server::start(&room, "").service.wait_for("does not list 1 upload");
    room.judge("repair contest.toml").exits(0);
    assert_eq!(room.judge("run contest.toml").says(&["100  ok"]).err, "");

    // A store of the first release has no receipts.
    room.shell(&format!("rm {DATABASE} {RECEIPTS}")).exits(0);
    room.judge("run contest.toml").says(&["does not list 1 upload"]);
    room.judge("repair contest.toml").exits(0).says(&["1 file in contest.results/unclaimed"]);
}

#[test]
fn repair_brings_back_voids_and_restores() {
    let (room, _) = after_a_live_contest();
    let token = organizers_token(&room);
    let rule = |action: &str| {
        let server = Server::start(&room, "");
        let id = server.api(&token, "submissions", None).json()["submissions"][0]["id"].take();
        let path = format!("submissions/{}/{action}", id.as_str().unwrap());
        assert_eq!(server.api(&token, &path, Some(json!({}))).status, 200);
    };
    let points = || team(&room.run(), "a")["points"].clone();
    for (action, expected) in [("void", 0), ("restore", 100), ("void", 0)] {
        let backup = fs::read(room.path(DATABASE)).unwrap();
        rule(action);
        room.write(DATABASE, backup);
        Server::start(&room, "").service.wait_for("has lost the void or restore of 1 upload");
        room.judge("repair contest.toml").exits(0);
        assert_eq!(points(), expected, "{action}");
    }

    // A ruling whose receipt was never written stands, and gets one at the next start.
    for (action, expected) in [("restore", 100), ("void", 0)] {
        let receipts = room.read(RECEIPTS);
        rule(action);
        room.write(RECEIPTS, receipts);
        assert_eq!(room.judge("repair contest.toml").exits(0).err, "");
        assert_eq!(points(), expected, "{action}");
        Server::start(&room, "");
    }
    room.write(DATABASE, "junk");
    room.judge("repair contest.toml").exits(0).says(&[
        "1 upload is void",
        "questions",
        "may be lost",
    ]);
    assert_eq!(points(), 0);
}

#[test]
fn a_file_that_a_killed_server_never_acknowledged_is_no_lost_upload() {
    let (room, _) = after_a_live_contest();
    room.write("contest.results/uploads/unacknowledged", "int a;");
    assert_eq!(room.judge("export contest.toml --output out").exits(0).err, "");

    // With no receipts, as in a store of the first release, nothing shows that it was not.
    fs::remove_file(room.path(RECEIPTS)).unwrap();
    let _server = Server::start(&room, "");
    room.judge("export contest.toml --output out").exits(2).says(&["does not list 1 upload "]);
}

#[test]
fn not_every_failure_of_the_database_is_called_damage() {
    let room = Room::with(&contest("", ""), &[]);
    room.run();
    let trigger =
        "CREATE TRIGGER no BEFORE INSERT ON records BEGIN SELECT raise(ABORT, 'not now'); END";
    rusqlite::Connection::open(room.path(DATABASE)).unwrap().execute(trigger, []).unwrap();
    room.write("submissions/a.c", example("solver.c"));
    lacks(&room.judge("run contest.toml").exits(3).says(&["not now"]).err, &["damaged"]);
}

#[test]
fn one_flipped_bit_in_an_uploads_row_is_found_and_mended_from_its_receipt() {
    let (room, _) = after_a_live_contest();
    let (before, good) = (without_usage(room.run()), fs::read(room.path(DATABASE)).unwrap());
    let receipts = room.read(RECEIPTS);
    let receipt = receipts.lines().find(|line| line.contains("digest")).unwrap();
    let receipt: serde_json::Value = serde_json::from_str(receipt).unwrap();
    let row = format!("{}aguess", receipt["id"].as_str().unwrap());
    let start = good.windows(row.len()).position(|bytes| bytes == row.as_bytes()).unwrap();
    // The id, the team (twice, once into no text), the problem and the digest.
    for (offset, bit) in [(3, 1), (16, 2), (16, 128), (18, 1), (40, 1)] {
        let mut damaged = good.clone();
        damaged[start + offset] ^= bit;
        room.write(DATABASE, damaged);
        assert_ne!(
            room.judge("export contest.toml -o out").says(&["guessjudge repair"]).code,
            Some(0)
        );
        room.judge("repair contest.toml").exits(0).says(&[
            "Restored from its receipt",
            "`a`",
            "1 upload and",
        ]);
        assert_eq!(without_usage(room.run()), before, "{offset}");
    }
    // A receipt is not believed where it is the one that is damaged.
    room.write(RECEIPTS, receipts.replace("\"guess\"", "\"guest\""));
    lacks(&room.judge("repair contest.toml").exits(0).out, &["Restored"]);
    assert_eq!(without_usage(room.run()), before);
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_read_only_store_with_a_crashs_journal_opens() {
    let (room, _) = after_a_live_contest();
    let before = room.judge("leaderboard contest.toml").exits(0).out;
    let database = rusqlite::Connection::open(room.path(DATABASE)).unwrap();
    database.execute_batch("BEGIN; DELETE FROM uploads").unwrap();
    database.cache_flush().unwrap();
    room.shell("cp -r contest.results crashed").exits(0);
    assert!(room.path("crashed/results.sqlite-journal").exists());
    let read_only =
        format!("bwrap --dev-bind / / --ro-bind {0} {0}", room.path("crashed").display());
    let after =
        room.shell(&format!("{read_only} guessjudge leaderboard contest.toml --results crashed"));
    assert_eq!(after.exits(0).out, before);
}
