//! The shipped contest of interactors, and the interactor that `new` writes.

use std::time::Duration;

use serde_json::{Value, json};

use crate::services::*;
use crate::support::*;

fn shipped(path: &str) -> String {
    project("contests").join(path).display().to_string()
}

#[test]
fn the_interactive_contest_meets_its_expectations_and_init_writes_the_same() {
    let room = Room::new();
    let contest = shipped("interactive.toml");
    let run = room.judge(&format!("run '{contest}' --results results --format json")).exits(0);
    let board = run.json();
    let rows = board["standings"].as_array().unwrap();
    let ranks: Value = rows.iter().map(|row| picked(row, "team points")).collect();
    assert_eq!((ranks, &*run.err), (json!([["best", 500], ["good", 300], ["naive", 150]]), ""));
    let best = &team(&board, "best")["problems"];
    for (problem, figures) in
        [("coins", [24, 3, 72]), ("sort", [120, 7, 832]), ("fox", [18, 36, 342])]
    {
        assert_eq!(picked(&best[problem], "games worst total"), json!(figures), "{problem}");
    }

    room.judge("init cup --example interactive").exits(0);
    room.shell(&format!("diff -r cup/interactive '{}'", shipped("interactive"))).exits(0);
    let written = room.read("cup/contest.toml");
    let (seed, rest): (Vec<&str>, Vec<&str>) =
        written.split_inclusive('\n').partition(|line| line.starts_with("seed = "));
    assert_eq!((seed.len(), rest.concat()), (1, std::fs::read_to_string(contest).unwrap()));
    room.judge("verify cup/interactive/peak").exits(0).says(&["3 of 3"]);
}

#[test]
#[ignore = "needs nats-server"]
fn the_interactive_contest_has_the_same_standings_live_on_a_worker() {
    let (room, elsewhere) = (Room::new(), Room::new());
    room.judge("init . --example interactive").exits(0);
    let local = room.judge("run contest.toml --format json").exits(0).json();

    let nats = Nats::start(&elsewhere, -1, "");
    let worker = nats.worker(&elsewhere, "");
    let server = Server::start(&room, &format!("--results remote --nats {}", nats.url()));
    let mut live = server.standings();
    while live["provisional"] == true {
        live = eventually("a verdict", || {
            std::thread::sleep(Duration::from_millis(200));
            Some(server.standings()).filter(|now| now["waiting"] != live["waiting"])
        });
    }
    // A live board shows no count of a package's games before a reveal.
    let mut shown = room.judge("leaderboard contest.toml --format json").exits(0).json();
    for row in shown["standings"].as_array_mut().unwrap() {
        for key in ["games", "lost", "worst", "total", "strange"] {
            if let Some(result) = row["problems"].get_mut("peak") {
                result[key].take();
            }
        }
    }
    assert_eq!(live, shown);
    let remote = room.judge("leaderboard contest.toml --results remote --private --format json");
    assert_eq!(without_usage(remote.exits(0).json()), without_usage(local));
    assert_eq!(worker.log().matches("fetched a package").count(), 1);
    contains(&server.get("/problems/peak", &[]).text, &["A ridge lies in fog", "1380762258"]);
}

#[test]
fn a_new_interactor_accepts_its_player_and_rejects_every_bad_line() {
    let room = Room::new();
    let no_move = "a line must be like";
    let bad_players = [
        ("b''", "ended without digging"),
        (r"b'! 0 0\n'", "is not there"),
        (r"b'? 8 0\n'", "not on the board"),
        (r"b'? 0 0 ? 7 0\n'", no_move),
        (r"b'? 0 0' + b' ' * 300 + b'? 7 0\n'", no_move),
        (r"b'\xff\0\n'", no_move),
    ];
    for language in ["c", "cpp", "rust", "python"] {
        let made = room.judge(&format!("new {language} --role interactor --language {language}"));
        let next = made.exits(0).out.rsplit("Next: guessjudge").next().unwrap().to_owned();
        let run = room.judge(&format!("{next} --format json")).exits(0);
        let result = &team(&run.json(), "starter")["problems"]["treasure"].clone();
        assert_eq!((picked(result, "points games worst"), &*run.err), (json!([100, 64, 2]), ""));

        let replay =
            format!("replay bad.py --contest {language}/contest.toml --secret 42 --format json");
        for (bytes, message) in bad_players {
            room.write("bad.py", format!("import os\ninput()\nos.write(1, {bytes})\n"));
            has_verdict(&room.judge(&replay).exits(1).json(), "wrong-answer", &[message]);
        }
    }
    room.judge("new go --role interactor --language go").exits(2).says(&["c, cpp, rust or python"]);
    assert!(!room.path("go").exists());
}

#[test]
fn a_function_is_told_that_an_interactor_wants_a_program() {
    let room = Room::new();
    room.judge("new . --role interactor --language python").exits(0);
    for name in ["solver.c", "solver.py", "guesser.py"] {
        let result = room.check(name, example(name), "--contest contest.toml");
        has_verdict(&result, "load-error", &["wants a program"]);
    }
}
