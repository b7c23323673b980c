//! What helps a student find a fault: lines, warnings, and `replay --debug` under real tools.

use crate::support::*;

/// The line of `c_solver`'s body.
const BODY: &str = "a.c:8";
const DEBUG: &str = "--secret 3 --max 5 --debug";
const ONE_GAME: &str = "--max 1 --set memory=32MiB";

#[test]
fn a_native_crash_is_given_its_line() {
    let room = Room::new();
    for (body, words) in [
        ("*(volatile int *)8 = 1", "(SIGSEGV) at a.c:8; look for"),
        ("char *volatile text = 0; guess = atoi(text)", "(SIGSEGV) at a.c:8"),
        ("void (*volatile call)(void) = 0; call()", "(SIGSEGV) at a.c:8"),
        ("abort()", "(SIGABRT) at a.c:8"),
    ] {
        has_verdict(&room.check("a.c", c_solver(body), ONE_GAME), "crash", &[words]);
    }
    let throws = format!("#include <vector>\n{}", c_solver("std::vector<int>().at(guess)"));
    has_verdict(&room.check("a.cpp", throws, ONE_GAME), "crash", &["at a.cpp:9"]);
    let wild = "fn solve(_: &mut guessjudge_api::Game) -> i64 {\n unsafe { (8 as *const i64).read_volatile() }\n}\n\
        guessjudge_api::export_solver!(solve);";
    has_verdict(&room.check("a.rs", wild, ONE_GAME), "crash", &["(SIGSEGV) at a.rs:2"]);
}

#[test]
fn recursion_is_given_its_line_and_a_growing_heap_is_not() {
    let room = Room::new();
    let dive = "int dive(long n) {\n volatile char pad[99]; pad[0] = 1;\n return n ? dive(n - 1) + pad[0] : 0;\n}\n";
    let result =
        room.check("a.c", format!("{dive}{}", c_solver("guess = dive(1 << 22)")), ONE_GAME);
    has_verdict(&result, "memory-limit", &["recursed deeply at a.c:3"]);

    let python = |step: &str| {
        format!(
            "import sys\nsys.setrecursionlimit(10**8)\ndef guess_my_number(game, n=0):\n    {step}\n    \
             return n < 3e6 and guess_my_number(game, n + 1)\n"
        )
    };
    has_verdict(&room.check("a.py", python("pass"), ONE_GAME), "memory-limit", &["deep at a.py:5"]);
    has_verdict(
        &room.check("a.py", python("game.ask(1)"), "--max 1 --set queries=200"),
        "query-limit",
        &["deep at a.py:5"],
    );
    let hoards = room.check("a.py", python("return len(b'x' * (99 << 20))"), ONE_GAME);
    has_verdict(&hoards, "memory-limit", &[]);
    lacks(&hoards.to_string(), &["a.py:"]);

    let auditor = "def guess_generator_iterator(g, low, high, n):\n    return n < 3e6 and guess_generator_iterator(g, low, high, n + 1)";
    has_verdict(
        &room.check("a.py", auditor, "--set memory=32MiB"),
        "memory-limit",
        &["deep at a.py:2"],
    );
}

#[test]
fn warnings_are_shown_and_never_fail_a_build() {
    let room = Room::new();
    let slip = c_solver("int r; if (r = GJ_TOO_LOW) {}");
    room.write("a.c", &slip);
    // The second is answered by the cache.
    for format in ["table", "html"] {
        let said = room.judge(&format!("check a.c --max 1 --format {format}")).exits(0);
        lacks(
            &said.says(&["warnings", BODY, "parentheses"]).out,
            &["gj_submission", "fpermissive"],
        );
    }
    let strict = format!("#pragma GCC diagnostic error \"-Wparentheses\"\n{slip}");
    has_verdict(&room.check("a.c", strict, "--max 1"), "ok", &[]);
    room.write("a.py", example("solver.py") + "\nsame = len('') is 0\n");
    room.judge("check a.py --max 1").exits(0).says(&["SyntaxWarning", "a.py:"]);
    room.write("a.c", example("solver.c"));
    lacks(&room.judge("check a.c --max 1").exits(0).out, &["warning"]);
}

#[test]
fn feedback_has_the_warnings_but_no_line_of_a_hidden_game() {
    let room = Room::with(
        &contest(
            "",
            "secrets = [4, 7]\n[live]\nend = 2001-01-01T00:00:00Z\nreveal = 2999-01-01T00:00:00Z",
        ),
        &[],
    );
    room.write("submissions/a.c", c_solver("int unused;\nif (guess == 7) abort()"));
    has_verdict(result_of(&room.run(), "a"), "crash", &["at a.c:9"]);
    room.judge("run contest.toml --feedback pages").exits(0);
    let page = room.read("pages/a.html");
    contains(&page, &[BODY, "unused"]);
    lacks(&page, &["a.c:9"]);
}

#[test]
#[ignore = "needs gdb"]
fn gdb_stops_at_a_line_and_finds_the_stack() {
    let room = Room::new();
    room.write("a.c", c_solver("*(volatile int *)8 = 1"));
    let script = "-ex 'set breakpoint pending on' -ex 'break a.c:7' -ex run -ex 'print guess' -ex delete -ex continue -ex bt";
    room.shell(&format!("gdb -nx -batch {script} --args guessjudge replay a.c {DEBUG}")).says(&[
        "$1 = 1",
        "SIGSEGV",
        "gj_solve_v1 (game=",
        BODY,
    ]);
}

#[test]
#[ignore = "needs valgrind"]
fn valgrind_names_the_line_and_the_game_goes_on() {
    let room = Room::new();
    room.write("a.c", c_solver("char *block = malloc(4); block[4] = 1; free(block)"));
    let ran = room.shell(&format!("valgrind -q guessjudge replay a.c {DEBUG}")).exits(0);
    lacks(&ran.says(&["Invalid write", BODY, "won with 3"]).err, &["unhandled"]);
    room.write("contest.toml", contest("", "referee = \"referee.c\""));
    room.write("referee.c", example("referee.c"));
    room.shell(&format!("valgrind -q guessjudge replay a.c {DEBUG} --contest contest.toml"))
        .says(&[BODY, "won with"]);
}

#[test]
fn sanitizers_report_under_debug_and_are_named_under_check() {
    let room = Room::new();
    let source = c_solver("volatile char *block = malloc(4); block[guess + 1] = 1");
    room.write("a.c", &source);
    room.shell(&format!("env CFLAGS=-fsanitize=address guessjudge replay a.c {DEBUG}"))
        .says(&["heap-buffer-overflow", BODY]);
    room.compile("a.so", &source, "-g -fsanitize=address");
    room.judge(&format!("replay a.so {DEBUG}")).says(&["heap-buffer-overflow", "source.c:8"]);
    room.judge("check a.so").exits(1).says(&["load-error", "AddressSanitizer", "--debug"]);
    room.write("a.c", example("solver.c"));
    room.shell(&format!("env CFLAGS=-fsanitize=address,undefined guessjudge replay a.c {DEBUG}"))
        .exits(0);
}

#[test]
fn pdb_has_the_terminal_and_no_time_limit() {
    let room = Room::new();
    room.write("keys", "p game.max * 111\n!import time; time.sleep(0.2)\nlist\ncontinue\n");
    room.write("a.py", "def guess_my_number(game):\n    breakpoint()\n    game.ask(3)\n    return 'Your Number was 3'\n");
    room.shell(&format!("sh -c '\"$0\" replay a.py {DEBUG} --set time=10ms <keys' guessjudge"))
        .exits(0)
        .says(&["(Pdb) 555", "def guess_my_number", "won with 1"]);
    room.write("b.py", example("complete_auditor.py"));
    room.judge(&format!("replay b.py --role auditor --guesses 4,3 {DEBUG}")).exits(0);
}

#[test]
fn a_debugged_game_is_the_same_game() {
    let room = Room::with(&contest("", "referee = \"referee.c\""), &[]);
    room.write("referee.c", example("referee.c"));
    for (file, options) in [
        ("solver.c", "--set game=liar --lies 2"),
        ("solver.py", "--contest contest.toml"),
        ("solver.cpp", "--contest contest.toml"),
        ("guesser.rs", ""),
    ] {
        room.write(file, example(file));
        let replay = format!("replay {file} --secret 3 --max 9 --format json {options}");
        let usual = room.judge(&replay).json();
        assert_ne!(usual["transcript"][0], serde_json::Value::Null, "{usual}");
        assert_eq!(room.judge(&format!("{replay} --debug")).json(), usual);
    }
}
