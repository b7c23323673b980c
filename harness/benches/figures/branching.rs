//! What it gains to fork a player at its queries.

use crate::install::{FIRST_RELEASE, clean_install};
use crate::support::*;
use crate::tools::*;

pub fn against_game_by_game() {
    let (room, core) = (Room::new(), on_core(0));
    let path = plain_path(&room);
    let classic = |file: &str, problem: &str| {
        let contest = project("contests/classics.toml");
        let file = project("plugins/classics").join(file);
        format!("'{}' --contest '{}' --problem {problem}", file.display(), contest.display())
    };
    room.compile("counts.so", &c_solver(""), "");
    for (name, arguments, rounds, goal) in [
        ("bisection in C", built_example(&room, "solver.c"), 15, Goal::None),
        ("bisection in Rust", built_example(&room, "solver.rs"), 15, Goal::AtLeast(1.5)),
        ("bisection in Python", built_example(&room, "solver.py"), 9, Goal::AtLeast(1.25)),
        ("mastermind_knuth.c", classic("mastermind_knuth.c", "mastermind"), 3, Goal::AtLeast(4.0)),
        ("hot_cold_best.c", classic("hot_cold_best.c", "hot-cold"), 3, Goal::AtLeast(8.0)),
        ("counting up on 1..1000", "counts.so --max 1000".into(), 3, Goal::AtLeast(8.0)),
    ] {
        let check =
            |way| timed(&room, &format!("{path} {core} guessjudge check {arguments} {way}"));
        let gain = paired(rounds, || check("--no-branching"), || check(""));
        report(&format!("speed against --no-branching: {name}"), gain, "x", goal);
    }
}

pub fn two_cores() {
    let room = with_yardsticks(Room::new());
    let file = built_example(&room, "solver.c");
    let on = |jobs: u32| timed(&room, &format!("guessjudge check {file} --max 5000 --jobs {jobs}"));
    let [first, second] = [0, 1].map(|core| format!("{} ./baseline 700 ./player", on_core(core)));
    let baselines =
        |between| timed(&room, &format!("sh -c '{first} {between} {second} && wait $!'"));
    report(
        "a lone submission's gain from two cores / two baselines'",
        paired(9, || on(1) / on(2), || baselines("&&") / baselines("&")),
        "x",
        Goal::AtLeast(0.9),
    );
}

pub fn against_the_first_release() {
    let (room, core) = (Room::new(), on_core(0));
    clean_install(FIRST_RELEASE, &room);
    let file = built_example(&room, "solver.c");
    let check =
        |judge: &str, way: &str| timed(&room, &format!("{core} {judge} check {file} {way}"));
    report(
        "C bisection with --no-branching / the first release",
        paired(25, || check("guessjudge", "--no-branching"), || check("bin/guessjudge", "")),
        "x",
        Goal::AtMost(1.0),
    );
}
