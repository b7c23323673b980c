//! A limit that the judge inherits is never a player's verdict.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::support::*;

/// Each is legal, and named for what it needs.
const PLAYERS: [(&str, &str); 4] = [
    ("little", ""),
    (
        "threads",
        "pthread_t t; for (int n = 0; n < 64; n++) if (pthread_create(&t, 0, (void *)sleep, (void *)5)) abort()",
    ),
    ("descriptors", "for (int n = 0; n < 24; n++) if (dup(0) < 0) return"),
    ("time", "while (clock() < 1.2 * CLOCKS_PER_SEC) {}"),
];

fn room() -> Room {
    let room = Room::with(&contest("", "secrets = [1]\n[limits]\ntime = \"3s\""), &[]);
    for (name, body) in PLAYERS {
        let source = format!("#include <pthread.h>\n{}", c_solver(body));
        room.compile(&format!("{name}.so"), &source, "-pthread");
    }
    room
}

fn check(room: &Room, judge: &str, player: &str) -> Ran {
    room.shell(&format!("{judge} check {player}.so --contest contest.toml --format json"))
}

#[test]
fn a_hard_limit_that_stops_a_legal_player_is_a_judge_error_and_a_soft_one_is_lifted() {
    let room = room();
    for (limit, player, words) in [
        ("as=512000000", "threads", "`ulimit -H -v 500000`"),
        ("data=409600000", "threads", "`ulimit -H -d 400000`"),
        ("nofile=24", "descriptors", "`ulimit -H -n 24`"),
        ("cpu=1", "time", "`ulimit -H -t 1`"),
    ] {
        let hard = format!("prlimit --{limit} guessjudge");
        let stopped = check(&room, &hard, player).exits(3).json();
        has_verdict(&stopped, "judge-error", &[words, "raise it to"]);
        check(&room, &hard, "little").exits(0);
        check(&room, &format!("prlimit --{limit}: guessjudge"), player).exits(0);
    }
}

#[test]
#[ignore = "needs root, to become a user with no other processes"]
fn so_is_a_limit_on_processes() {
    let room = room();
    fs::set_permissions(room.path("."), fs::Permissions::from_mode(0o755)).unwrap();
    fs::copy(JUDGE, room.path("judge")).unwrap();
    let under = |limit| {
        format!(
            "setpriv --reuid=61234 --regid=61234 --clear-groups prlimit --nproc={limit} ./judge"
        )
    };
    let stopped = check(&room, &under("40"), "threads").exits(3).json();
    has_verdict(&stopped, "judge-error", &["`ulimit -H -u 40`", "raise it to"]);
    check(&room, &under("40"), "little").exits(0);
    check(&room, &under("40:"), "threads").exits(0);
}
