//! Workers, against a real `nats-server`.

use std::io::Write;

use rustix::process::Signal;
use serde_json::Value;

use crate::services::*;
use crate::support::*;

/// Workers run elsewhere, with no contest file, and here with no Go or Rust.
const PLAIN: &str = "env PATH=/usr/bin:/bin";

fn dispatch(room: &Room, nats: &Nats) -> Service {
    Service::judge(
        room,
        &format!("run contest.toml --format json --results remote --nats {}", nats.url()),
    )
}

fn outcome(run: Service, code: i32) -> Value {
    without_usage(run.process.finish().exits(code).json())
}

/// One submission, which takes `seconds` to judge.
fn slow_contest(seconds: u32) -> Room {
    let room = Room::with(&contest("", "secrets = [1]\n[limits]\ntime = \"60s\""), &[]);
    room.compile("submissions/slow.so", &c_solver(&format!("sleep({seconds})")), "");
    room
}

fn stored_messages(nats: &Nats) -> u64 {
    let list = nats.ask("$JS.API.STREAM.LIST");
    assert_eq!(list["total"], 2);
    list["streams"]
        .as_array()
        .unwrap()
        .iter()
        .map(|stream| stream["state"]["messages"].as_u64().unwrap())
        .sum()
}

#[test]
#[ignore = "needs nats-server"]
fn two_workers_serve_two_contests_as_a_local_run_would_and_leave_nothing_behind() {
    let (elsewhere, one, other) =
        (Room::new(), mixed_contest(), Room::with(&contest("", ""), &["plain"]));
    // Both the library and its record are too large to travel in a message.
    let bulky = c_solver("for (int n = 0; n < 60000; n++) putchar(33 + rand() % 90 + bulk[n])");
    other.compile(
        "submissions/bulky.so",
        &format!("volatile char bulk[3000000] = {{1}};\n{bulky}"),
        "",
    );
    let nats = Nats::start(&elsewhere, -1, "");
    let workers = [(); 2].map(|()| nats.worker(&elsewhere, PLAIN));
    let runs = [&one, &other].map(|room| dispatch(room, &nats));
    for (run, room) in runs.into_iter().zip([&one, &other]) {
        assert_eq!(outcome(run, 0), without_usage(room.run()));
    }
    let judged = workers.each_ref().map(|worker| worker.log().matches("judged").count());
    assert!(judged.iter().sum::<usize>() == 13 && !judged.contains(&0), "{judged:?}");
    assert_eq!(stored_messages(&nats), 0);
}

#[test]
#[ignore = "needs nats-server"]
fn a_dead_workers_job_goes_to_another_and_a_long_job_stays_with_its_own() {
    let room = slow_contest(14);
    let nats = Nats::start(&room, -1, "");
    let (doomed, run) = (nats.worker(&room, PLAIN), dispatch(&room, &nats));
    doomed.wait_for("started");
    drop(doomed);
    let heirs = [(); 2].map(|()| nats.worker(&room, PLAIN));
    let local = room.run();
    assert_eq!(outcome(run, 0), without_usage(local));
    assert_eq!(heirs.iter().map(|heir| heir.log().matches("started").count()).sum::<usize>(), 1);
    assert_eq!(stored_messages(&nats), 0);
}

#[test]
#[ignore = "needs nats-server"]
fn a_run_survives_a_restart_of_the_server_with_or_without_its_data() {
    for wiped in [false, true] {
        let room = slow_contest(2);
        (0..3).for_each(|number| {
            room.write(
                &format!("submissions/{number}.c"),
                c_solver(&format!("usleep(30000{number})")),
            )
        });
        let nats = Nats::start(&room, -1, "");
        let (worker, run, port) = (nats.worker(&room, PLAIN), dispatch(&room, &nats), nats.port);
        worker.wait_for("started");
        drop(nats);
        run.wait_for("waiting for the NATS server");
        if wiped {
            std::fs::remove_dir_all(room.path("nats")).unwrap();
        }
        let nats = Nats::start(&room, port.into(), "");
        assert_eq!(outcome(run, 0), without_usage(room.run()));
        eventually("an empty stream", || (stored_messages(&nats) == 0).then_some(()));
    }
}

#[test]
#[ignore = "needs nats-server"]
fn a_job_that_fails_three_times_is_a_judge_error() {
    let room = slow_contest(1);
    let nats = Nats::start(&room, -1, "");
    // Under this cap a worker cannot give a player its stack.
    let (worker, run) =
        (nats.worker(&room, &format!("{PLAIN} prlimit --stack=9000000")), dispatch(&room, &nats));
    has_verdict(result_of(&outcome(run, 3), "slow"), "judge-error", &["3 tries", "ulimit"]);
    assert_eq!((worker.log().matches("started").count(), stored_messages(&nats)), (3, 0));
}

#[test]
#[ignore = "needs nats-server"]
fn a_job_that_outlives_three_workers_is_a_judge_error() {
    let room = slow_contest(100);
    let nats = Nats::start(&room, -1, "");
    let run = dispatch(&room, &nats);
    (0..3).for_each(|_| _ = nats.worker(&room, "env PATH=/none").wait_for("started"));
    run.wait_for("waiting for a worker");
    eventually("an empty stream", || (stored_messages(&nats) == 0).then_some(()));
    has_verdict(result_of(&outcome(run, 3), "slow"), "judge-error", &["died"]);
}

#[test]
#[ignore = "needs nats-server"]
fn a_stalled_server_does_not_hand_a_job_out_twice() {
    let room = slow_contest(18);
    let nats = Nats::start(&room, -1, "");
    let worker = Service::start(
        &room,
        room.command(&format!("{PLAIN} guessjudge worker --jobs 2 --nats {}", nats.url())),
    );
    let run = dispatch(&room, &nats);
    worker.wait_for("started");
    signal(nats.service.process.0.id(), Signal::STOP);
    std::thread::sleep(std::time::Duration::from_secs(13));
    signal(nats.service.process.0.id(), Signal::CONT);
    run.wait_for("waiting for the NATS server");
    has_verdict(result_of(&outcome(run, 0), "slow"), "ok", &[]);
    assert_eq!(worker.log().matches("started").count(), 1);
}

#[test]
#[ignore = "needs nats-server"]
fn a_worker_that_is_stopped_hands_its_job_back_at_no_cost() {
    let room = slow_contest(100);
    let nats = Nats::start(&room, -1, "");
    let _run = dispatch(&room, &nats);
    for _ in 0..3 {
        let worker = nats.worker(&room, "env PATH=/none");
        worker.wait_for("started");
        signal(worker.process.0.id(), Signal::TERM);
        worker.process.finish().exits(0);
    }
    // Had the three stops been failures, the run would have given up by now.
    std::thread::sleep(std::time::Duration::from_secs(13));
    nats.worker(&room, "env PATH=/none").wait_for("started");
}

#[test]
#[ignore = "needs nats-server"]
fn a_worker_that_breaks_leaves_the_jobs_to_a_sound_one() {
    let room = Room::with(&contest("", "secrets = [1]"), &[]);
    (0..4).for_each(|number| {
        room.write(&format!("submissions/{number}.c"), c_solver(&format!("usleep(90000{number})")))
    });
    let nats = Nats::start(&room, -1, "");
    let broken =
        nats.worker(&room, &format!("{PLAIN} XDG_CACHE_HOME={}", room.path("cache").display()));
    std::fs::remove_dir_all(room.path("cache")).unwrap();
    let run = dispatch(&room, &nats);
    broken.wait_for("not taking c until");
    let _sound = nats.worker(&room, PLAIN);
    assert_eq!(outcome(run, 0)["provisional"], false);
    assert_eq!(broken.log().matches("started").count(), 1);
}

#[test]
#[ignore = "needs nats-server"]
fn an_upload_that_no_worker_takes_does_not_hold_up_its_team() {
    let room = Room::with(&contest("roster = \"teams.csv\"", ""), &[]);
    let (tokens, nats) = (enrol(&room, &["a"]), Nats::start(&room, -1, ""));
    let _libraries_only = nats.worker(&room, "env PATH=/none");
    let server = Server::start(&room, &format!("--jobs 1 --nats {}", nats.url()));
    let source = server.upload(&tokens["a"], "a.c", example("solver.c"));
    has_verdict(
        &server.result(&tokens["a"], &server.upload(&tokens["a"], "a.so", "x")),
        "load-error",
        &[],
    );
    server.service.wait_for("waiting for a worker that takes C");
    let _able = nats.worker(&room, PLAIN);
    has_verdict(&server.result(&tokens["a"], &source), "ok", &[]);
}

#[test]
#[ignore = "needs nats-server"]
fn a_server_takes_back_a_job_that_loses_its_last_worker_and_all_jobs_when_it_stops() {
    let room = Room::with(&contest("roster = \"teams.csv\"", "[limits]\ntime = \"60s\""), &[]);
    let (tokens, nats) = (enrol(&room, &["a"]), Nats::start(&room, -1, ""));
    let server = Server::start(&room, &format!("--jobs 1 --nats {}", nats.url()));
    let only = nats.worker(&room, PLAIN);
    server.upload(&tokens["a"], "slow.c", c_solver("sleep(15)"));
    only.wait_for("started");
    drop(only);
    let _libraries_only = nats.worker(&room, "env PATH=/none");
    let later = server.upload(&tokens["a"], "a.so", "x");
    has_verdict(&server.result(&tokens["a"], &later), "load-error", &[]);

    let able = nats.worker(&room, PLAIN);
    able.wait_for("started");
    signal(server.service.process.0.id(), Signal::TERM);
    server.service.process.finish().exits(0);
    drop(able);
    assert_eq!(stored_messages(&nats), 0);
}

#[test]
#[ignore = "needs nats-server"]
fn the_user_is_told_what_is_being_waited_for() {
    let room = Room::with(&contest("", ""), &["c"]);
    room.write("submissions/rust.rs", example("solver.rs"));
    let nats = Nats::start(&room, -1, "");
    let (port, url) = (nats.port, nats.url());
    drop(nats);
    let run = Service::judge(&room, &format!("run contest.toml --format json --nats {url}"));
    run.wait_for("waiting for the NATS server");
    let nats = Nats::start(&room, port.into(), "");
    run.wait_for("waiting for a worker that takes C (.c)");
    let plain = nats.worker(&room, "env PATH=/usr/bin:/bin RUSTUP_HOME=/none");
    plain.wait_for("verdict=ok");

    let (mut stranger, mut lines) =
        nats.raw("SUB guessjudge.roll 1\r\nPUB guessjudge.roll 3\r\n9.9\r\n");
    plain.wait_for("declining the jobs of version 9.9");
    let caller = lines
        .find_map(|line| line.split(' ').find(|word| word.starts_with("_INBOX")).map(String::from))
        .unwrap();
    let answer = r#"{"version":"9.9","toolchains":{"rust":"any"}}"#;
    stranger
        .write_all(format!("PUB {caller} {}\r\n{answer}\r\n", answer.len()).as_bytes())
        .unwrap();
    run.wait_for("takes Rust (.rs) (a worker of version 9.9 declines");
    let _able = nats.worker(&room, "");
    has_verdict(result_of(&outcome(run, 0), "rust"), "ok", &[]);
}
