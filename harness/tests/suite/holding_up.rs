//! Nobody holds the judge: not a player, a slow referee, a rejudge or a source that cries wolf.

use serde_json::{Value, json};

use crate::services::*;
use crate::support::*;

const ROSTER: &str = "roster = \"teams.csv\"";
/// Unless it is stopped, one game of it outlasts `eventually`.
const PATIENT: &str = "[problem.limits]\ntime = \"60s\"\ntotal_time = \"600s\"";

fn sleeper() -> String {
    c_solver("sleep(170)")
}

fn refereed(limits: &str) -> Room {
    let room = Room::with(
        &contest("", &format!("referee = \"referee.py\"\n[problem.limits]\n{limits}")),
        &[],
    );
    room.write("referee.py", faulty("slow_referee.py"));
    room
}

/// Returns its id, once it is being judged.
fn running(server: &Server, token: &str, source: &str) -> String {
    let id = server.upload(token, "a.c", source).json()["id"].as_str().unwrap().to_owned();
    let status = || server.api(token, &format!("submissions/{id}"), None).json()["status"].clone();
    eventually("its turn", || (status() == "running").then_some(()));
    id
}

#[test]
fn a_game_may_take_ten_seconds_of_its_referees_time() {
    let loops = c_solver("for (int n = 0; n < 2000; n++) gj_check(game, 1)");
    let result = refereed("").check("a.c", loops, "--contest contest.toml");
    has_verdict(&result, "query-limit", &["referee for more than 10s in one game"]);
}

#[test]
fn a_submission_may_take_ten_times_total_time_of_it() {
    let room = refereed("total_time = \"300ms\"");
    has_verdict(&room.check("a.c", c_solver(""), "--contest contest.toml"), "ok", &[]);
    room.write("a.c", c_solver("for (int n = 0; n < 50; n++) gj_check(game, 1)"));
    let words = ["query-limit", "more than 3s over all games", "One game may not show this"];
    room.judge("check a.c --contest contest.toml").exits(1).says(&words);
}

fn a_void_and_a_changed_rule_end_the_judging(room: &Room, options: &str) {
    let (token, organizer) = (enrol(room, &["a"]).remove("a").unwrap(), organizers_token(room));
    let server = Server::start(room, options);
    let id = running(&server, &token, &sleeper());
    assert_eq!(
        server.api(&organizer, &format!("submissions/{id}/void"), Some(json!({}))).status,
        200
    );
    server.judged(&token, "a.c", &example("solver.c"));

    let id = running(&server, &token, &(sleeper() + "\n"));
    room.write("contest.toml", contest(ROSTER, "[problem.limits]\ntime = \"100ms\""));
    let verdict = || {
        server.api(&token, &format!("submissions/{id}"), None).json()["result"]["verdict"].clone()
    };
    assert_eq!(eventually("a verdict", || Some(verdict()).filter(Value::is_string)), "idle-limit");
}

#[test]
fn a_void_and_a_changed_rule_end_the_judging_here() {
    a_void_and_a_changed_rule_end_the_judging(
        &Room::with(&contest(ROSTER, PATIENT), &[]),
        "--jobs 1",
    );
}

#[test]
#[ignore = "needs nats-server"]
fn a_void_and_a_changed_rule_end_the_judging_on_a_worker() {
    let room = Room::with(&contest(ROSTER, PATIENT), &[]);
    let nats = Nats::start(&room, -1, "");
    let worker = nats.worker(&room, "");
    a_void_and_a_changed_rule_end_the_judging(&room, &format!("--nats {}", nats.url()));
    lacks(&worker.log(), &["until it works again"]);
}

#[test]
fn a_new_upload_goes_ahead_of_a_rejudge() {
    let room = Room::with(&contest(ROSTER, ""), &[]);
    let teams = ["a", "b", "c", "d", "e", "f"];
    for (team, extra) in teams.iter().zip(0..) {
        room.write(
            &format!("submissions/{team}.c"),
            c_solver(&format!("usleep(100000 + {extra})")),
        );
    }
    let token = enrol(&room, &teams).remove("f").unwrap();
    room.run();
    room.write("contest.toml", contest(ROSTER, "[problem.limits]\nqueries = 99"));
    let server = Server::start(&room, "--jobs 1");
    server.judged(&token, "a.c", &example("solver.c"));
    let log = server.service.log();
    let before = log.split("team=f problem=guess verdict").next().unwrap();
    assert!(before.matches("judged").count() < 5, "{log}");
}

#[test]
fn a_source_that_imitates_a_kill_or_a_full_disk_is_a_build_error() {
    let room = Room::with(&contest("", ""), &["honest"]);
    let source = faulty("imitates_a_kill.c");
    room.write("submissions/kill.c", &source);
    room.write("submissions/disk.c", source.replace("signal: killed", "No space left on device"));
    let board = room.judge("run contest.toml --format json").exits(0).json();
    for id in ["kill", "disk"] {
        has_verdict(result_of(&board, id), "build-error", &[]);
    }
    room.judge("export contest.toml -o out").exits(0);
}

#[test]
#[ignore = "needs nats-server"]
fn a_crashing_referee_does_not_make_a_worker_suspend_the_players_language() {
    let room = refereed("");
    room.write("referee.py", "def referee(turn):\n    turn.reply = 1 // (turn.secret - 3)\n");
    room.write("submissions/a.c", example("solver.c"));
    let nats = Nats::start(&room, -1, "");
    let worker = nats.worker(&room, "");
    let ran = room.judge(&format!("run contest.toml --nats {}", nats.url()));
    ran.exits(3).says(&["the referee raised ZeroDivisionError"]);
    lacks(&worker.log(), &["until it works again"]);
    assert_eq!(worker.log().matches("started").count(), 1);
}

#[test]
#[ignore = "needs nats-server"]
fn a_refusal_that_will_last_is_named_and_not_waited_on() {
    let account = |limits: &str| {
        format!(
            "accounts {{ A {{ users [{{user: u, password: p}}], jetstream {{ {limits} }} }} }}\nno_auth_user: u"
        )
    };
    for (settings, name) in [
        (account("max_bytes_required: true"), "`max_bytes_required`"),
        (account("max_streams: 1"), "`max_streams`"),
        ("max_payload: 64KB".into(), "`max_payload`"),
    ] {
        let room = Room::with(&contest("", ""), &["a"]);
        room.write("nats.conf", settings);
        let nats = Nats::start(&room, -1, "-c nats.conf");
        for command in ["run contest.toml", "worker"] {
            let line = format!("timeout 100 guessjudge {command} --nats {}", nats.url());
            room.shell(&line).exits(2).says(&[name]);
        }
    }
}
