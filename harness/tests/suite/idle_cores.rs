//! A lone submission's games on several cores, which must give what one core gives.

use serde_json::Value;

use crate::support::*;

fn room_with(keys: &str) -> Room {
    assert!(std::thread::available_parallelism().unwrap().get() > 1, "this test needs two cores");
    Room::with(&contest("", keys).replace("max = 10", "max = 150"), &[])
}

fn on_one_core_and_two(keys: &str, source: &str) -> Value {
    let room = room_with(keys);
    let [one, two] = [1, 2].map(|jobs| {
        without_usage(room.check("a.c", source, &format!("--contest contest.toml --jobs {jobs}")))
    });
    assert_eq!(one, two, "{keys}");
    one
}

#[test]
fn the_result_is_the_same_at_any_jobs_limits_and_witnesses_included() {
    for (keys, body, verdict) in [
        ("", "", "ok"),
        ("", "guess += guess % 7 == 0", "wrong-answer"),
        ("", "if (guess % 40 == 0) abort()", "crash"),
        ("[limits]\nqueries = 140", "", "query-limit"),
        ("[limits]\nqueries = 150", "", "ok"),
        (
            "[limits]\ntime = \"200ms\"",
            "while (guess % 50 == 0 && clock() < 5 * CLOCKS_PER_SEC) {}",
            "time-limit",
        ),
    ] {
        assert_eq!(on_one_core_and_two(keys, &c_solver(body))["verdict"], verdict, "{keys} {body}");
    }
    assert!(
        on_one_core_and_two("game = \"liar\"", &example("solver.c"))["games"].as_u64() > Some(150)
    );
    let referee = format!("referee = \"{}\"", project("plugins/sources/referee.c").display());
    assert_eq!(on_one_core_and_two(&referee, &c_solver(""))["games"], 150);
}

#[test]
fn time_over_all_games_is_counted_across_cores() {
    let room = room_with("[limits]\ntotal_time = \"500ms\"");
    let result = room.check(
        "a.c",
        c_solver("while (clock() < CLOCKS_PER_SEC / 100) {}"),
        "--contest contest.toml --jobs 2",
    );
    has_verdict(&result, "time-limit", &["over all"]);
    assert!(result["games"].as_u64() < Some(60), "{result}");
}

#[test]
fn a_lone_submission_gets_a_launcher_on_each_core() {
    let room = room_with("");
    room.write("submissions/.keep", "");
    room.compile("submissions/a.so", &c_solver("usleep(20000)"), "");
    for command in ["check submissions/a.so --contest contest.toml", "run contest.toml"] {
        let judge = room.start(&format!("{command} --jobs 2"));
        eventually("two players, on two cores", || {
            let cores = judge.descendants(2).into_iter().filter_map(|player| {
                let status = std::fs::read_to_string(format!("/proc/{player}/status")).ok()?;
                status.lines().find_map(|line| {
                    line.strip_prefix("Cpus_allowed_list:")?.trim().parse::<u32>().ok()
                })
            });
            (cores.collect::<std::collections::BTreeSet<_>>().len() == 2).then_some(())
        });
        judge.finish().exits(0);
    }
}
