//! The roster's faults, and the file of tokens.

use std::os::unix::fs::PermissionsExt;

use crate::services::*;
use crate::support::*;

const ISSUE: &str = "tokens contest.toml --output tokens.csv";

fn with_roster(roster: &str) -> Room {
    let room = Room::with(&contest("roster = \"teams.csv\"", ""), &[]);
    room.write("teams.csv", roster);
    room
}

/// Each line's team, and whether its token signs in.
fn lines(room: &Room) -> Vec<String> {
    let (server, text) = (Server::start(room, ""), room.read("tokens.csv"));
    let rows = text.strip_prefix("team,token\n").unwrap().lines();
    let describe = |(team, token)| {
        let reply = server.api(token, "submissions", None);
        format!("{team} {}", if reply.status == 200 { "works" } else { "is dead" })
    };
    rows.map(|row| describe(row.split_once(',').unwrap())).collect()
}

#[test]
fn the_file_of_tokens_is_private_and_only_grows() {
    let room = with_roster("id\na\n");
    let mode = || room.path("tokens.csv").metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!((room.judge(ISSUE).exits(0).says(&["1 token to"]).out, mode()), ("".into(), 0o600));
    room.judge(ISSUE).exits(0).says(&["has a token already"]);
    room.write("tokens.csv", room.read("tokens.csv").trim_end());
    room.shell("chmod 644 tokens.csv").exits(0);
    room.write("teams.csv", "id\na\nb\n");
    room.judge(ISSUE).exits(0);
    room.judge(&format!("{ISSUE} --reset b")).exits(0).says(&["last line"]);
    assert_eq!(lines(&room), ["a works", "b is dead", "b works"]);
    assert_eq!(mode(), 0o600);
}

#[test]
fn a_file_that_cannot_take_the_tokens_changes_nothing() {
    let room = with_roster("id\na\n");
    room.judge(ISSUE).exits(0);
    room.write("teams.csv", "id\na\nb\n");
    room.judge("tokens contest.toml --output teams.csv").exits(2).says(&["would overwrite"]);
    room.write("other.csv", "id\na\n");
    room.judge("tokens contest.toml --output other.csv").exits(2).says(&["`team,token`"]);
    room.judge("tokens contest.toml --output none/tokens.csv")
        .exits(2)
        .says(&["none/tokens.csv", "make it"]);
    // The store fits under the limit, and only a part of a new line does.
    let nearly_full = format!("team,token{}", "\n".repeat(999_980));
    room.write("full.csv", &nearly_full);
    for options in ["", "--reset a"] {
        let issue = format!("guessjudge tokens contest.toml --output full.csv {options}");
        room.shell(&format!("prlimit --fsize=1000000 {issue}")).exits(3).says(&["no token has"]);
        assert!(room.read("full.csv") == nearly_full);
    }
    room.judge(ISSUE).exits(0);
    assert_eq!(lines(&room), ["a works", "b works"]);
}

#[test]
fn every_fault_of_a_roster_is_named_at_once() {
    let room = with_roster("id,name\na,\nb,\nA,\nB,\n4.01123E+11,\nc,\"Cy\nd,Di\ne,\"Ed\nf,Fay\n");
    room.judge("run contest.toml").exits(2).says(&[
        "row 4: the id `A` repeats `a` of row 2",
        "row 5: the id `B` repeats `b` of row 3",
        "row 6: the id `4.01123E+11`",
        "row 7: a cell runs on",
    ]);
}

#[test]
fn stray_quotes_that_happen_to_pair_up_get_a_warning() {
    let room = with_roster("id,name\na,\"Ann\nb,Bob\nc,Cy\"\nd,Di\n");
    for command in ["run", "tokens"] {
        room.judge(&format!("{command} contest.toml")).exits(0).says(&["row 2", "look like rows"]);
    }
}
