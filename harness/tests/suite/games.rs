//! The rules, through real libraries.

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn every_audit_case_comes_out_of_replay_exactly() {
    let room = Room::new();
    let cases: Vec<Value> = serde_json::from_str(include_str!("../data/audit.json")).unwrap();
    assert!(cases.len() > 20);
    for case in cases {
        let guesses: String = case["guesses"]
            .as_array()
            .unwrap()
            .iter()
            .map(|guess| format!("{}u,", guess.as_i64().unwrap() as u64))
            .collect();
        let source = format!(
            "#include \"guessjudge.h\"\nstatic uint64_t script[] = {{{guesses} 0}}, *next = script;\n\
             void *gj_guesser_start_v1(const gj_game *game) {{ return 0; }}\n\
             int32_t gj_guesser_next_v1(void *s, int32_t r, int64_t *guess) {{ *guess = *next++; return next < (&script)[1]; }}"
        );
        room.compile("scripted.so", &source, "");
        let replay = format!(
            "replay scripted.so --min {} --max {} --secret {}",
            case["min"], case["max"], case["secret"]
        );
        let listed = room
            .judge(&format!("{replay} --format list"))
            .exits(i32::from(case["verdict"] != "ok"));
        assert_eq!(
            listed.out,
            case["transcript"].to_string().replace('"', "'").replace(',', ", ") + "\n",
            "{}",
            case["name"]
        );
        let game = room.judge(&format!("{replay} --format json")).json();
        assert_eq!(
            (&game["verdict"], &game["transcript"]),
            (&case["verdict"], &case["transcript"])
        );
    }
}

#[test]
fn bisection_and_the_optimal_solver_reach_the_known_values() {
    let room = Room::new();
    for (max, plain, optimal) in [
        (1, [1, 1], [0, 0]),
        (10, [4, 29], [3, 24]),
        (100, [7, 580], [6, 530]),
        (360, [9, 2738], [8, 2558]),
        (1000, [10, 8987], [9, 8487]),
    ] {
        for (library, role, own, best) in [
            ("bisection_solver", "solver", plain, optimal),
            ("optimal_solver", "solver", optimal, optimal),
            ("correct_guesser", "guesser", plain, plain),
        ] {
            room.write(
                "contest.toml",
                contest("", "")
                    .replace("max = 10", &format!("max = {max}"))
                    .replace("solver", role),
            );
            let result = room
                .judge(&format!("check {} --contest contest.toml --format json", built(library)))
                .exits(0)
                .json();
            assert_eq!(json!([result["worst"], result["total"]]), json!(own), "{library} on {max}");
            assert_eq!(result["optimum"], json!({ "worst": best[0], "total": best[1] }));
        }
    }
}

#[test]
fn a_result_has_exactly_the_documented_keys() {
    let tier = json!({ "points": 25, "earned": true });
    let expected = json!({
        "verdict": "ok", "message": null, "points": 100, "tiers": [tier, tier, tier, tier],
        "coverage": "all", "games": 360, "lost": 0, "worst": 9, "total": 2738, "strange": 0, "reproducible": true,
        "optimum": { "worst": 8, "total": 2558 },
        "witness": { "verdict": "ok", "secret": 4, "transcript": [180, 90, 45, 22, 11, 5, 2, 3, 4], "output": "" },
    });
    assert_eq!(without_usage(Room::new().check("player.c", example("solver.c"), "")), expected);
}

#[test]
fn a_bisection_that_is_wrong_on_one_secret_gets_nothing_and_is_shown_why() {
    let room = Room::new();
    let slip = "printf(\"found %d\", (int)guess); gj_answer(game, guess + (guess == 269))";
    room.compile("slip.so", &example("solver.c").replace("gj_answer(game, guess)", slip), "");
    let result = room.judge("check slip.so --format json").exits(1).json();
    has_verdict(&result, "wrong-answer", &["Your Number was 270", "Your Number was 269"]);
    assert_eq!(figures(&result), [Some(0), None, None]);
    assert_eq!(
        json!([
            result["games"],
            result["lost"],
            result["witness"]["secret"],
            result["witness"]["output"]
        ]),
        json!([360, 1, 269, "found 269"])
    );
    let report = room.judge("check slip.so").says(&[
        "missed",
        "1 of 360 games lost",
        "too high",
        "found 269",
    ]);
    room.shell(report.out.lines().last().unwrap()).exits(1).says(&["secret 269", "wrong-answer"]);
}

#[test]
fn check_names_each_broken_rule_and_a_missing_seed() {
    let room = Room::new();
    room.judge(&format!("check {}", built("stupid_guesser"))).exits(1).says(&[
        "! not-lower",
        "! !!! not-lower",
        "no reply",
    ]);
    room.judge(&format!("check {}", built("careless_guesser"))).exits(0).says(&[
        "! after-correct",
        "missed",
        "one game had 1",
    ]);
    room.write("contest.toml", contest("", ""));

    room.write(
        "clock.c",
        c_solver("").replace(" int64_t guess", "gj_check(game, getpid()); int64_t guess"),
    );
    room.judge("check clock.c --contest contest.toml")
        .exits(0)
        .says(&["Not reproducible", "player seed"]);
}

#[test]
fn the_widest_range_is_sampled_and_meets_the_adversary() {
    let widest = contest("", "")
        .replace("min = 1", "min = -9223372036854775808")
        .replace("max = 10", "max = 9223372036854775807");
    let room = Room::with(&widest, &["plain"]);
    std::fs::copy(built("optimal_solver"), room.path("submissions/optimal.so")).unwrap();
    let board = room.judge("run contest.toml --format json").exits(0).json();
    // Beside the sample: 0, the ends' neighbours, and seven guesses.
    for (id, worst) in [("plain", 65), ("optimal", 64)] {
        let result = result_of(&board, id);
        assert_eq!(
            json!([result["coverage"], result["games"], result["worst"], result["reproducible"]]),
            json!(["sampled", 1013, worst, true])
        );
        assert_eq!(result["optimum"], json!({ "worst": 64, "total": null }));
    }
}

#[test]
fn the_adversary_catches_an_answer_that_was_a_gamble() {
    let room = Room::new();
    room.write("gamble.c", "#include \"guessjudge.h\"\nvoid gj_solve_v1(const gj_game *game) { gj_check(game, 5); gj_answer(game, 6); }");
    let game = room
        .judge("replay gamble.c --secret adversary --min 1 --max 10 --format json")
        .exits(1)
        .json();
    assert_eq!(
        json!([game["verdict"], game["secret"], game["transcript"]]),
        json!(["wrong-answer", 7, [5]])
    );
    room.judge("replay gamble.c --secret 361").exits(2).says(&["outside 1..360", "--max"]);
}

#[test]
fn a_guesser_that_returns_neither_0_nor_1_crashes() {
    let source = example("guesser.c").replace("return 1;", "return 7;");
    has_verdict(&Room::new().check("player.c", source, ""), "crash", &["returned 7"]);
}

#[test]
fn the_json_is_the_same_at_any_number_of_jobs() {
    let room = mixed_contest();
    let [one, eight] = [1, 8].map(|jobs| {
        room.judge(&format!("run contest.toml --format json --rejudge --jobs {jobs}")).exits(0)
    });
    assert_eq!(without_usage(one.json()), without_usage(eight.json()));
    assert_eq!((&*one.err, &*eight.err), ("", ""), "a piped run is quiet");
    assert_eq!(result_of(&one.json(), "crashes")["witness"]["output"], "at 4");
}

fn run_shipped(name: &str) -> Ran {
    let room = Room::new();
    let text = std::fs::read_to_string(project("contests").join(name)).unwrap();
    let libraries = built("").replace("lib.so", "");
    room.write(
        name,
        text.replace("../target/release/", &libraries)
            .replace("../plugins", &project("plugins").display().to_string()),
    );
    let board =
        |way: &str| without_usage(room.judge(&format!("run {name} --format json {way}")).json());
    assert_eq!(board("--no-branching --results one-by-one"), board(""));
    room.judge(&format!("run {name}")).exits(0)
}

#[test]
fn the_quick_start_contest_meets_its_expectations() {
    run_shipped("quick-start.toml").says(&[" 100  ok", " 75  ok", " 50  ok", " 25  ok"]);
}

#[test]
#[ignore = "needs Go"]
fn the_built_in_contests_meet_their_expectations() {
    run_shipped("guess-my-number.toml").says(&[" 100  ok", " 75  ok", " 50  ok", " 25  ok"]);
    run_shipped("strange-guesses.toml").says(&["struck-out", "random-overshooting"]);
}

#[test]
fn an_expectation_that_does_not_hold_exits_1() {
    let room = Room::with(
        &contest(
            "",
            "[[entry]]\nteam = \"a\"\nfile = \"submissions/a.c\"\nexpect = { points = 99.5 }",
        ),
        &["a"],
    );
    room.judge("run contest.toml").exits(1).says(&["100 points", "`expect` says 99.5 points"]);
}

#[test]
fn colour_is_for_terminals_and_honours_no_color() {
    let room = Room::with(&contest("", ""), &["a"]);
    let on_terminal = |setting: &str| {
        room.shell(&format!("env -u NO_COLOR -u CI TERM=xterm {setting} script -qec '{JUDGE} run contest.toml --rejudge' /dev/null")).exits(0).out
    };
    contains(&on_terminal(""), &["\x1b[32m", "submissions"]);
    lacks(&on_terminal("NO_COLOR=1"), &["\x1b[32m", "\x1b[1m"]);
    lacks(&room.judge("run contest.toml").out, &["\x1b"]);
}
