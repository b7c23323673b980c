//! `check` as a Gradescope autograder, whose output students read.

use serde_json::json;

use crate::support::*;

const CHECK: &str = "check main.c --contest contest.toml --format gradescope";

#[test]
fn there_is_a_test_for_each_tier() {
    let room = Room::with(&contest("", ""), &[]);
    let results = |source: &str| {
        room.write("main.c", source);
        room.judge(CHECK).json()
    };
    let slow = results(&c_solver(""));
    let tests =
        slow["tests"].as_array().unwrap().iter().map(|test| picked(test, "score max_score status"));
    assert_eq!(Vec::from_iter(tests), [json!([60, 60, "passed"]), json!([0, 40, "failed"])]);
    assert_eq!(slow["score"], 60);
    let broken = results("not C");
    assert_eq!((&broken["score"], broken["tests"].as_array().unwrap().len()), (&json!(0), 2));
    assert!(broken["output"].as_str().unwrap().starts_with("build-error: 0 of 100"), "{broken}");
}

#[test]
fn no_listed_or_sampled_secret_is_shown() {
    let room = Room::new();
    let rules = |top, secrets| contest(top, secrets).replace("max = 10", "max = 5000");
    room.write("contest.toml", rules("", "secrets = [4242]"));
    for body in ["", "printf(\"%d\\n\", (int)guess++)"] {
        room.write("main.c", c_solver(body));
        lacks(&room.judge(CHECK).says(&["stay hidden"]).out, &["4242", "4243", "4,242"]);
    }
    room.write("main.c", c_solver("guess += guess > 3 && guess < 4999"));
    room.write("contest.toml", rules("", "secrets = { sample = 3 }"));
    assert_eq!(room.judge(CHECK).exits(2).says(&["`seed`"]).out, "");
    room.write("contest.toml", rules("seed = \"s\"", "secrets = { sample = 3 }"));
    lacks(&room.judge(CHECK).exits(1).out, &["With secret", "Your Number was", "Secrets, by"]);
}

#[test]
fn a_fault_of_ours_gives_no_score() {
    let room = Room::with(&contest("", ""), &[]);
    room.write("main.c", example("solver.c"));
    let ran = room.shell(&format!("env PATH=/none guessjudge {CHECK}")).exits(3);
    assert_eq!(
        ran.json(),
        json!({ "output": "The judge failed. This is not the player's fault." })
    );
    contains(&ran.err, &["Install a C compiler"]);
    lacks(&room.shell("env PATH=/none guessjudge check main.c").exits(3).out, &["0 of 100"]);
}

#[test]
fn the_manuals_script_writes_results_only_for_a_verdict() {
    let room = Room::new();
    let manual = std::fs::read_to_string(project("docs/gradescope.md")).unwrap();
    let script = manual.split("```sh\n").last().unwrap().split("```").next().unwrap();
    let script = script.replace("/autograder", ".").replace("/tmp/", "./");
    room.write("run_autograder", script.replace("runuser -u nobody -- guessjudge", JUDGE));
    room.write("submission/hw/main.c", c_solver("guess++"));
    room.write("results/stdout", "");
    room.shell("sh run_autograder").exits(2);
    assert!(!room.path("results/results.json").exists());
    room.write("source/contest.toml", contest("", ""));
    room.shell("sh run_autograder").exits(0);
    contains(&room.read("results/results.json"), &["\"score\": 0,", "wrong-answer"]);
}
