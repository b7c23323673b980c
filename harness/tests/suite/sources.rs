//! Source files as contestants really write them.

use std::env;

use serde_json::Value;

use crate::support::*;

const GO_EXERCISE: &str = "package main\n\nimport \"fmt\"\n\nfunc GuessMyNumber(game Game) string {\n\tlow, high := 1, 360\n\tfor {\n\
    \t\tguess := (low + high) / 2\n\t\tswitch game.CheckNumber(guess) {\n\t\tcase \"My Number is Greater\":\n\t\t\tlow = guess + 1\n\
    \t\tcase \"My Number is Lower\":\n\t\t\thigh = guess - 1\n\t\tdefault:\n\t\t\treturn fmt.Sprintf(\"Your Number was %d\", guess)\n\t\t}\n\t}\n}\n";

fn generator(body: &str) -> String {
    format!("import random\ndef play(low, high):\n    {}\n", body.replace('\n', "\n    "))
}

/// Checks a Go file with the Go in the folder that `variable` names.
fn check_go(variable: &str, source: &str, options: &str) -> Value {
    let folder = env::var(variable)
        .unwrap_or_else(|_| panic!("{variable} is not set; run the tests through .ci/test"));
    let room = Room::with(&contest("", "[limits]\nmemory = \"64MiB\""), &[]);
    room.write("main.go", source);
    let mut check = room.command(&format!("guessjudge check main.go --format json {options}"));
    Ran::of(check.env("PATH", format!("{folder}:{}", env::var("PATH").unwrap()))).json()
}

fn go_files_run_unchanged(variable: &str) {
    let check = |source: &str, options| check_go(variable, source, options);
    let own_everything = "\u{feff}//go:build ignore\n\n".to_owned()
        + &GO_EXERCISE.replace("package main", "package quiz").replace('\n', "\r\n")
        + "type Game interface{ CheckNumber(int) string }\nfunc main() { panic(0) }\nvar host, solver, player, C int\nfunc check() {}";
    for source in [GO_EXERCISE, &own_everything] {
        assert_eq!(figures(&check(source, "")), [100, 9, 2738].map(Some));
    }
    for marked in [
        GO_EXERCISE.replace("360", "1000"),
        GO_EXERCISE.replace("\tfor {", "\tgame.CheckNumber(0)\n\tfor {"),
    ] {
        let result = check(&marked, "");
        assert!(result["points"] == 100 && result["strange"].as_u64() >= Some(360), "{result}");
    }
    let random = GO_EXERCISE
        .replace("import \"fmt\"", "import (\"fmt\"; \"math/rand\")\nvar early = rand.Intn(1000)")
        .replace("(low + high) / 2", "low + (early+rand.Intn(1000))%(high-low+1)");
    let asks_range = random.replace("1, 360", "game.(interface{ Range() (int, int) }).Range()");
    assert_eq!(check(&asks_range, "--contest contest.toml")["reproducible"], true);
    assert_eq!(figures(&check(&example("guesser.go"), "")), [100, 7, 580].map(Some));

    let broken = check(&GO_EXERCISE.replace("high = guess", "hihg = guess"), "");
    has_verdict(&broken, "build-error", &["\nmain.go:13:4: undefined: hihg"]);
    has_verdict(
        &check("package main\n\nfunc GuessMyNumber(game Game) int { return 0 }", ""),
        "build-error",
        &["\nmain.go:3", "The forms are"],
    );
    let only_main = check("package main\nfunc main() {}", "--contest contest.toml");
    has_verdict(&only_main, "load-error", &["func GuessMyNumber"]);
    let panicked = check(
        &GO_EXERCISE
            .replace("\tfor {", "\thelper()\n\tfor {")
            .replace("import \"fmt\"", "import \"fmt\"; func helper() { panic(\"no\") }"),
        "--contest contest.toml",
    );
    assert_eq!(
        panicked["witness"]["output"],
        "panicked at main.go:3: no\n  main.go:3, in helper\n  main.go:7, in GuessMyNumber\n"
    );
}

#[test]
#[ignore = "needs Go 1.19"]
fn go_files_run_unchanged_on_the_oldest_go() {
    go_files_run_unchanged("TEST_GO_OLDEST");
}

#[test]
#[ignore = "needs a current Go"]
fn go_files_run_unchanged_on_a_current_go() {
    go_files_run_unchanged("TEST_GO_CURRENT");
}

#[test]
#[ignore = "needs Go"]
fn a_go_import_that_is_not_allowed_is_named() {
    let room = Room::with(&contest("", ""), &[]);
    let importing =
        |name: &str| GO_EXERCISE.replace("import \"fmt\"", &format!("import (\"fmt\"; _ {name})"));
    has_verdict(
        &room.check("main.go", importing("\"sort\""), ""),
        "build-error",
        &["\"sort\"", "`math/rand`"],
    );
    has_verdict(
        &room.check("main.go", importing("\"container/heap\""), "--contest contest.toml"),
        "ok",
        &[],
    );
    for foreign in ["\"C\"", "\"\\x43\"", "\"player/host\"", "\"example.com/x\"", "`../x`"] {
        has_verdict(
            &room.check("main.go", importing(foreign), "--contest contest.toml"),
            "build-error",
            &["not a standard package"],
        );
    }
}

#[test]
fn a_python_generator_may_have_any_name_print_and_be_random() {
    let room = Room::new();
    let bisection = "\u{feff}".to_owned()
        + &example("guesser.py").replace("guess_generator", "mine").replace('\n', "\r\n");
    assert_eq!(figures(&room.check("a b.py", bisection, "")), [100, 7, 580].map(Some));
    let random = generator(
        "while True:\n    n = random.randint(low, high)\n    print(n, end='')\n    r = yield n\n    if r == 'E': return\n    low, high = (n + 1, high) if r == 'L' else (low, n - 1)",
    );
    let [first, again] = [(); 2].map(|()| without_usage(room.check("random.py", &random, "")));
    assert!(
        first["reproducible"] == true && first == again && first["witness"]["output"] != "",
        "{first}"
    );
    let encore = room.check(
        "encore.py",
        example("guesser.py")
            .replace("            return", "            yield guess\n            return"),
        "",
    );
    assert_eq!((&encore["points"], &encore["strange"]), (&50.into(), &100.into()));
}

#[test]
fn of_several_generators_one_must_be_named() {
    let room = Room::new();
    let four: String =
        ["a", "b", "c", "d"].map(|name| generator("yield low").replace("play", name)).concat();
    has_verdict(
        &room.check("four.py", &four, ""),
        "load-error",
        &["`a`, `b`, `c`, `d`", "--function"],
    );
    has_verdict(&room.check("four.py", &four, "--function c"), "gave-up", &[]);
    has_verdict(
        &room.check("four.py", &four, "--function e"),
        "load-error",
        &["no function `e`", "`d`"],
    );
    has_verdict(&room.check("five.py", example("guesser.py") + &four, ""), "ok", &[]);
}

#[test]
fn a_python_mistake_is_shown_in_the_contestants_own_terms() {
    let room = Room::new();
    for (value, named) in [
        ("50.0", "50.0, a float"),
        ("'50'", "'50', a str"),
        ("None", "None, a NoneType"),
        ("True", "True, a bool"),
    ] {
        has_verdict(
            &room.check("mine.py", generator(&format!("yield {value}")), ""),
            "crash",
            &[named],
        );
    }
    for options in ["", "--role guesser"] {
        has_verdict(
            &room.check("mine.py", generator("return low"), options),
            "load-error",
            &["def guess_generator(min_value, max_value)", "judge itself drives"],
        );
    }
    has_verdict(
        &room.check("mine.py", generator("yield (low"), ""),
        "build-error",
        &["File \"mine.py\", line 3", "SyntaxError"],
    );
    has_verdict(
        &room.check("mine.py", generator("yield low\nraise StopIteration"), ""),
        "crash",
        &["raised StopIteration at mine.py:4"],
    );
    has_verdict(&room.check("mine.py", b"\n\n\ncaf\xe9 = 1\n", ""), "build-error", &["line 4"]);
    lacks(&room.judge("check mine.py").exits(1).out, &["solver"]);
    room.judge("replay mine.py --secret 1 --format list").exits(1).says(&["line 4\n"]);
    let raised = room.check("mine.py", generator("yield random.choice([])"), "");
    let traceback = raised["witness"]["output"].as_str().unwrap();
    assert!(traceback.starts_with("Traceback (most recent call last):\n  File \"mine.py\", line 3, in play\n    yield random.choice([])\nIndexError"), "{traceback}");
    has_verdict(
        &room.check("mine.py", "def guess_my_number(game): return 1", ""),
        "wrong-answer",
        &["answered \"1\""],
    );
}

#[test]
fn compiler_errors_and_panics_show_the_contestants_file_and_line() {
    let room = Room::new();
    for (name, source, place) in [
        ("mine.c", "\nint x = ;", "mine.c:2:9"),
        ("mine.cpp", "\nint x = ;", "mine.cpp:2:9"),
        ("my file.rs", "\nfn f() -> i64 { x }", "my file.rs:2:17"),
    ] {
        let result = room.check(name, source, "");
        has_verdict(&result, "build-error", &[place]);
        lacks(result["message"].as_str().unwrap(), &["gj_submission", env!("CARGO_TARGET_TMPDIR")]);
    }
    let panics = "#![forbid(unsafe_code)]\nfn solve(_: &mut guessjudge_api::Game) -> i64 { print!(\"so far\"); panic!(\"no\") }\nguessjudge_api::export_solver!(solve);";
    let result = room.check("mine.rs", panics, "");
    has_verdict(&result, "crash", &["panicked at mine.rs:2:67: no"]);
    assert_eq!(result["witness"]["output"], "so farpanicked at mine.rs:2:67: no\n");
    let throws = "#include <stdexcept>\n#include \"guessjudge.h\"\nvoid gj_solve_v1(const gj_game *) { throw std::runtime_error(\"no\"); }";
    has_verdict(&room.check("mine.cpp", throws, ""), "crash", &["what():  no"]);
}

#[test]
fn what_a_player_buffers_is_kept() {
    let room = Room::with(&contest("", ""), &[]);
    let unsynced = "#include <iostream>\n#include \"guessjudge.h\"\nvoid gj_solve_v1(const gj_game *) { std::ios::sync_with_stdio(false); std::cout << \"kept\"; }";
    for (name, source) in [
        ("a.cpp", unsynced),
        ("a.py", "import sys\ndef guess_my_number(game): print('kept', end='', file=sys.stderr)"),
    ] {
        assert_eq!(room.check(name, source, "--contest contest.toml")["witness"]["output"], "kept");
    }
}

#[test]
fn a_python_generator_may_be_decorated_or_returned() {
    let decorator = "import functools\ndef logged(f): return functools.wraps(f)(lambda *ends: f(*ends))\n@logged\ndef mine(low, high): yield low";
    for source in [decorator, "def guess_generator(low, high): return (n for n in [low])"] {
        has_verdict(&Room::new().check("a.py", source, ""), "gave-up", &[]);
    }
    has_verdict(
        &Room::new().check("a.py", "def guess_generator(low, high): return low", ""),
        "load-error",
        &["judge itself drives"],
    );
}

#[test]
fn a_language_that_the_problem_does_not_take_is_refused() {
    let room = Room::with(&contest("", "languages = [\"go\", \"python\"]"), &["a"]);
    has_verdict(
        result_of(&room.run(), "a"),
        "load-error",
        &["does not take C (.c)", "Go (.go), Python (.py)"],
    );
}

fn documented_examples_win(wanted: impl Fn(&str) -> bool, count: usize) {
    let (room, page) =
        (Room::new(), std::fs::read_to_string(project("docs/writing-a-player.md")).unwrap());
    let blocks = page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap());
    let extensions = [("c", "c"), ("cpp", "cpp"), ("rust", "rs"), ("go", "go"), ("python", "py")];
    let mut played = 0;
    for (language, source) in blocks.filter(|(language, _)| wanted(language)) {
        if let Some((_, extension)) = extensions.iter().find(|(name, _)| *name == language) {
            let result = room.check(&format!("player.{extension}"), source, "");
            assert!(result["points"] == 100 && result["strange"] == 0, "{source}\n{result}");
            played += 1;
        }
    }
    assert_eq!(played, count);
}

#[test]
fn the_documented_examples_win() {
    documented_examples_win(|language| language != "go", 8);
}

#[test]
#[ignore = "needs Go"]
fn the_documented_go_examples_win() {
    documented_examples_win(|language| language == "go", 2);
}
