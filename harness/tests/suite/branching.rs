//! Players that are forked at their queries get what they would get game by game.

use serde_json::{Value, json};

use crate::services::Nats;
use crate::support::*;

pub const CHECK: &str = "--contest contest.toml";

/// A solver's contest on `1..=max`.
pub fn room_for(max: u64, more: &str) -> Room {
    let contest = contest("seed = \"sesame\"", more).replace("max = 10", &format!("max = {max}"));
    Room::with(&contest, &[])
}

/// A bisection in C, which runs these statements at its start, after each query, and before its answer.
pub fn bisection(start: &str, each: &str, last: &str) -> String {
    include_str!("../data/branching/frame.c")
        .replace("@START@", start)
        .replace("@EACH@", each)
        .replace("@LAST@", last)
}

#[track_caller]
pub fn both_ways(room: &Room, file: &str, options: &str) -> Value {
    let check = |way: &str| {
        without_usage(room.judge(&format!("check {file} --format json {options} {way}")).json())
    };
    let result = check("--no-branching");
    for jobs in ["--jobs 1", "--jobs 2"] {
        assert_eq!(check(jobs), result, "{file} {options} {jobs}");
    }
    result
}

#[test]
fn seeded_random_players_get_the_same_result_both_ways() {
    let mut verdicts = std::collections::BTreeSet::new();
    for (rules, seed) in [
        "strikes = 2",
        "too_high_limit = 3\ncost = \"guess\"",
        "game = \"liar\"\nlies = 1",
        "game = \"hot-cold\"",
        "referee = \"referee.c\"",
        "secrets = { sample = 9 }",
    ]
    .into_iter()
    .flat_map(|rules| [rules; 3])
    .zip(1..)
    {
        let room = room_for(if rules.contains("sample") { 5000 } else { 14 }, rules);
        room.write("referee.c", example("referee.c"));
        let (file, source) = match seed % 3 {
            0 => ("a.py", include_str!("../data/branching/random.py")),
            _ => ("a.c", include_str!("../data/branching/random.c")),
        };
        room.write(file, source.replace("SEED", &seed.to_string()));
        let result = both_ways(&room, file, CHECK);
        assert_ne!(result["reproducible"], false, "{result}");
        verdicts.insert(result["verdict"].to_string());
    }
    assert!(verdicts.len() >= 4, "{verdicts:?}");
}

#[test]
fn the_examples_get_the_same_result_both_ways() {
    let room = Room::new();
    for role in ["solver", "guesser", "counting_guesser"] {
        for extension in ["c", "cpp", "rs", "py"] {
            let file = format!("{role}.{extension}");
            room.write(&file, example(&file));
            has_verdict(&both_ways(&room, &file, "--max 40"), "ok", &[]);
        }
    }
    let classics = project("contests/classics.toml");
    let run = |way: &str| {
        let line = format!("run {} --format json --results results {way}", classics.display());
        without_usage(room.judge(&line).exits(0).json())
    };
    assert_eq!(run(""), run("--no-branching --rejudge"));
}

#[test]
fn a_walk_that_is_shared_between_cores_gives_the_same_result_and_the_same_limit() {
    let room = room_for(600, "[limits]\nqueries = 50");
    room.write("a.c", bisection("", "", "if (low % 97 == 0) abort(); printf(\"%d\", (int)low)"));
    has_verdict(&both_ways(&room, "a.c", CHECK), "crash", &["secret 97"]);
    let endless = bisection("", "", "while (low % 300 == 290) gj_check(game, low)");
    let on = |jobs| without_usage(room.check("a.c", &endless, &format!("{CHECK} --jobs {jobs}")));
    has_verdict(&on(1), "query-limit", &[]);
    assert_eq!(on(1), on(2));
}

#[test]
fn shared_work_counts_once_and_a_verdict_reached_without_branching_is_played_again() {
    let room = room_for(100, "[limits]\ntotal_time = \"2s\"");
    room.write("submissions/c.c", bisection("work(100)", "", ""));
    let table = "import os\nwhile os.times().user < 0.1:\n    sum(range(9999))\n";
    room.write("submissions/python.py", example("solver.py") + table);
    let run =
        |options: &str| room.judge(&format!("run contest.toml --format json {options}")).json();
    let one_by_one = run("--no-branching");
    for team in ["c", "python"] {
        has_verdict(
            result_of(&one_by_one, team),
            "time-limit",
            &["over all games", "without branching"],
        );
    }
    assert_eq!(run("--no-branching"), one_by_one);
    let branched = run("");
    for team in ["c", "python"] {
        has_verdict(result_of(&branched, team), "ok", &[]);
    }
    assert_eq!(run("--no-branching"), branched);
}

#[test]
fn a_verdict_that_branching_cannot_change_is_played_only_once() {
    let room = room_for(100, "[limits]\ntotal_time = \"300ms\"");
    room.write("submissions/each.c", bisection("", "", "work(20)"));
    room.write("submissions/random.c", bisection("getrandom(&low, 0, 0); work(20)", "", ""));
    let first = room.run();
    has_verdict(result_of(&first, "each"), "time-limit", &["300ms over all games"]);
    lacks(result_of(&first, "each")["message"].as_str().unwrap(), &["without branching"]);
    has_verdict(result_of(&first, "random"), "time-limit", &["without branching"]);
    assert_eq!(room.run(), first);
}

#[test]
#[ignore = "needs nats-server"]
fn workers_branch_unless_the_run_says_not_to() {
    let room = room_for(100, "[limits]\ntotal_time = \"2s\"");
    room.write("submissions/a.c", bisection("work(100)", "", ""));
    let nats = Nats::start(&room, -1, "");
    let _worker = nats.worker(&room, "env PATH=/usr/bin:/bin");
    for (way, verdict) in [("--no-branching", "time-limit"), ("", "ok")] {
        let run =
            room.judge(&format!("run contest.toml --format json --nats {} {way}", nats.url()));
        has_verdict(result_of(&run.json(), "a"), verdict, &[]);
    }
}

#[test]
fn each_game_is_held_to_its_limits_with_the_part_that_it_shares() {
    let limits = "[limits]\ntime = \"300ms\"\nmemory = \"64MiB\"\noutput = \"1KiB\"\nqueries = 6";
    let room = room_for(8, limits);
    for (half, verdict) in [
        ("work(200)", "time-limit"),
        ("usleep(600000)", "idle-limit"),
        ("fill(40)", "memory-limit"),
        ("printf(\"%600d\\n\", 1)", "output-limit"),
        ("gj_check(game, 1); gj_check(game, 1)", "query-limit"),
    ] {
        has_verdict(&room.check("a.c", bisection(half, "", ""), CHECK), "ok", &[]);
        let twice = bisection(half, "", &format!("if (low == 4) {{ {half}; }}"));
        has_verdict(&room.check("a.c", twice, CHECK), verdict, &["secret 4"]);
    }
    // Among so many games, those that are played again do not find this one.
    let twice = bisection("work(200)", "", "if (low == 100) work(200)");
    let result = room_for(128, "[limits]\ntime = \"300ms\"").check("a.c", twice, CHECK);
    has_verdict(&result, "time-limit", &["secret 100"]);
    // What one game prints is gone for the next.
    has_verdict(&room.check("a.c", bisection("", "", "printf(\"%600d\\n\", 1)"), CHECK), "ok", &[]);
}

#[test]
fn a_player_that_never_ends_is_stopped_after_two_tries() {
    let room = room_for(64, "[limits]\ntime = \"200ms\"\ntotal_time = \"1s\"");
    let result = room.check("a.c", bisection("", "", "work(9000)"), CHECK);
    has_verdict(&result, "time-limit", &["200ms in one game"]);
}

#[test]
fn the_forks_themselves_cost_a_game_no_time() {
    let room = room_for(400, "[limits]\ntime = \"60ms\"");
    let counts_up = "def guess_my_number(game):\n    guess = 1\n    while game.ask(guess):\n        guess += 1\n    \
        return f'Your Number was {guess}'\n";
    assert_eq!(
        picked(&room.check("a.py", counts_up, CHECK), "verdict total"),
        json!(["ok", 80200])
    );
}

#[test]
fn a_slow_table_and_plain_knuth_in_python_reach_the_best_worst_game_of_the_classics() {
    let room = Room::new();
    let classics = format!("--contest {} --problem", project("contests/classics.toml").display());
    let knuth = include_str!("../data/branching/knuth.py");
    let result = room.check("a.py", knuth, &format!("{classics} mastermind"));
    assert_eq!(picked(&result, "verdict worst reproducible"), json!(["ok", 5, true]), "{result}");
    let table = "import os\nwhile os.times().user < 2:\n    sum(range(9999))\n\
        def guess_my_number(game):\n    low, high = 1, 360\n    while low < high:\n        \
        reply = game.ask(middle := (low + high) // 2)\n        \
        low, high = (middle + 1, high) if reply < 0 else (low, middle - 1) if reply else (middle, middle)\n    \
        return f'Your Number was {low}'\n";
    let result = room.check("b.py", table, &format!("{classics} guess"));
    assert_eq!(picked(&result, "verdict worst reproducible"), json!(["ok", 8, true]), "{result}");
}

#[test]
fn a_set_of_plain_python_objects_is_as_reproducible_as_it_is_game_by_game() {
    let room = Room::new();
    room.write(
        "a.py",
        "class Box:\n    def __init__(self, n): self.n = n\n\
         def guess_my_number(game):\n    left = {Box(n) for n in range(game.min, game.max + 1)}\n    \
         while True:\n        guess = next(iter(left)).n\n        \
         if game.ask(guess) == 0: return f'Your Number was {guess}'\n        \
         left = {box for box in left if box.n != guess}\n",
    );
    let is_reproducible = |way: &str| {
        room.judge(&format!("check a.py --max 20 --format json {way}")).json()["reproducible"]
            .take()
    };
    assert_eq!(is_reproducible(""), is_reproducible("--no-branching"));
}

#[test]
fn a_table_is_shared_despite_a_counter_and_any_other_late_import_is_named() {
    let room = Room::new();
    let check = |last: &str| {
        let source = format!(
            "from collections import Counter\nfrom resource import getrusage\n\
             while sum(getrusage(0)[:2]) < 0.1: pass\n\
             def guess_my_number(game):\n    n = game.min\n    while game.ask(n): n += 1\n    \
             {last}\n    return f'Your Number was {{n}}'\n"
        );
        room.check("a.py", source, "--max 40 --set total_time=2s")
    };
    has_verdict(&check("Counter([n]).most_common(1)"), "ok", &[]);
    has_verdict(&check("import colorsys"), "time-limit", &["import all that it needs at the top"]);
}
