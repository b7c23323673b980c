//! Players that talk in lines on stdin and stdout.

use serde_json::json;

use crate::services::*;
use crate::support::*;

const KATTIS: &str =
    r#"{ opening = "", too_high = "lower", too_low = "higher", correct = "correct" }"#;

fn program(role: &str, extension: &str) -> String {
    match (role, extension) {
        ("solver", "java") => example("SolverProgram.java"),
        (_, "java") => example("GuesserProgram.java"),
        _ => example(&format!("{role}_program.{extension}")),
    }
}

fn bisects_in_both_roles(extension: &str, max: u64, [worst, total]: [u64; 2]) {
    let room = Room::new();
    for role in ["solver", "guesser"] {
        let file = format!("{role}.{extension}");
        let result =
            room.check(&file, program(role, extension), &format!("--role {role} --max {max}"));
        assert_eq!(
            picked(&result, "verdict worst total reproducible"),
            json!(["ok", worst, total, true]),
            "{result}"
        );
        let replay = format!("replay {file} --role {role} --secret 7 --format json");
        assert_eq!(
            room.judge(&format!("{replay} --debug")).exits(0).json(),
            room.judge(&replay).json()
        );
    }
}

#[test]
fn a_bisection_wins_1_to_1000() {
    for extension in ["c", "cpp", "rs", "py"] {
        bisects_in_both_roles(extension, 1000, [10, 8987]);
    }
}

#[test]
#[ignore = "needs Go and a JDK"]
fn a_bisection_wins_in_go_and_java() {
    bisects_in_both_roles("go", 1000, [10, 8987]);
    bisects_in_both_roles("java", 31, [5, 129]);
}

#[test]
fn a_program_gets_the_result_of_the_function_that_plays_alike() {
    let room = Room::new();
    let counts = "low, high = map(int, input().split())\n\
        while print(low, flush=True) or input() != 'correct':\n    low += 1\nprint('!', low)\n";
    let walks = "low, high = map(int, input().split())\nprint(low, flush=True)\ninput()\n\
        while low < high and (print(low + 1, flush=True) or input() == 'hotter'):\n    low += 1\nprint('!', low)\n";
    for (source, game) in
        [(counts, "game=liar"), (counts, "too_high_limit=1"), (walks, "game=hot-cold")]
    {
        let options = format!("--max 6 --set {game}");
        let function = room.check("function.c", example("solver.c"), &options);
        let program = room.check("program.py", source, &options);
        assert_eq!(program["verdict"], "ok", "{program}");
        assert_eq!(
            picked(&program, "reproducible coverage optimum"),
            picked(&function, "reproducible coverage optimum")
        );
    }
    let function = room.check("function.c", example("solver.c"), "--max 100000");
    let program = room.check("program.c", program("solver", "c"), "--max 100000");
    assert_eq!(without_usage(program), without_usage(function));
}

#[test]
fn a_referee_replies_in_decimal() {
    let room = Room::with(&contest("", "programs = true\nreferee = \"referee.py\""), &[]);
    room.write("referee.py", "def referee(turn):\n    turn.reply = turn.secret * -11\n");
    let source = "input()\nprint(0, flush=True)\nprint('!', int(input()) // -11)\n";
    assert_eq!(
        figures(&room.check("a.py", source, "--contest contest.toml")),
        [Some(100), Some(1), Some(10)]
    );
}

#[test]
fn a_problem_may_have_words_of_its_own() {
    let room = Room::new();
    let source = "#include <stdio.h>\nvoid main() { int low = 1, high = 1000; char reply[9];\n\
        do { int guess = (low + high) / 2; printf(\"%d\\n\", guess); fflush(stdout); scanf(\"%8s\", reply);\n\
        if (*reply == 'l') high = guess - 1; else low = guess + 1; } while (*reply != 'c'); fputs(reply, stderr); }";
    let result =
        room.check("a.c", source, &format!("--role guesser --max 1000 --set 'programs={KATTIS}'"));
    assert_eq!(picked(&result, "verdict worst total"), json!(["ok", 10, 8987]), "{result}");

    let words =
        r#"programs = { opening = "{seed};{max}", too_high = "<", too_low = ">", correct = "=" }"#;
    room.write("contest.toml", contest("", words));
    room.write("submissions/a.py", "import sys\nprint(input(), file=sys.stderr)\nprint(5, flush=True)\nprint(input(), file=sys.stderr)\n");
    room.judge("run contest.toml --feedback pages").exits(0);
    assert_eq!(result_of(&room.run(), "a")["witness"]["output"], "360;10\n<\n");
    contains(&room.read("pages/a.html"), &["--set", "programs={"]);
}

#[test]
fn faulty_words_are_a_mistake_with_a_cure() {
    for (keys, said) in [
        ("programs = \"yes\"", "write true, false"),
        ("programs = { to_high = \"<\" }", "too_high"),
        ("programs = { correct = 0 }", "in quotes"),
        ("programs = { correct = \"\" }", "give each reply a word"),
        ("programs = { too_high = \"higher\" }", "stands for two replies"),
        ("programs = { opening = \"{n}\" }", "use {min}, {max} and {seed}"),
        ("languages = [\"java\"]", "add programs = true"),
    ] {
        Room::with(&contest("", keys), &[]).judge("run contest.toml").exits(2).says(&[said]);
    }
}

#[test]
fn a_problem_that_takes_no_programs_says_that_it_wants_a_function() {
    let room = Room::with(&contest("", ""), &[]);
    for extension in ["c", "py", "java"] {
        let result = room.check(
            &format!("a.{extension}"),
            program("solver", extension),
            "--contest contest.toml",
        );
        has_verdict(&result, "load-error", &["wants a function"]);
    }
    has_verdict(&room.check("b.py", "print(5)\n", ""), "load-error", &["holds no player"]);
}

#[test]
fn taking_programs_plays_no_function_again() {
    let room = Room::with(&contest("", ""), &["function"]);
    room.write("submissions/both.c", example("solver.c") + "int main(void) { return 1; }\n");
    room.write("submissions/program.c", program("solver", "c"));
    let before = room.run();
    assert_eq!(result_of(&before, "program")["verdict"], "load-error");
    room.write("contest.toml", contest("", "programs = true"));
    let after = room.run();
    assert_eq!(result_of(&after, "program")["points"], 100);
    for team in ["function", "both"] {
        // A game that was played again would have another use of CPU.
        assert_eq!(result_of(&after, team), result_of(&before, team));
    }
    room.write("contest.toml", contest("", "programs = { opening = \"\" }"));
    has_verdict(result_of(&room.run(), "program"), "idle-limit", &["sends no opening line"]);
}

#[test]
fn a_guesser_is_told_to_stop_after_correct() {
    let source = "input()\nfor guess in range(1, 99):\n    print(guess, flush=True)\n    input()\n";
    let room = Room::new();
    has_verdict(
        &room.check("a.py", source, "--role guesser"),
        "struck-out",
        &["After \"correct\", a guesser must stop"],
    );
    has_verdict(
        &room.check("b.c", program("solver", "c"), "--role guesser"),
        "foul",
        &["a guesser names no secret"],
    );
    has_verdict(&room.check("c.c", program("guesser", "c"), ""), "gave-up", &["--role guesser"]);
}

#[test]
fn a_wait_for_each_other_is_found_before_any_limit() {
    let room = Room::new();
    let source = "#include <stdio.h>\nint main(void) { int n; scanf(\"%d %d\", &n, &n); puts(\"5\"); scanf(\"%d\", &n); }";
    // The idle limit alone would have its own words, after three minutes.
    has_verdict(
        &room.check("a.c", source, "--set time=60s"),
        "idle-limit",
        &["while the judge waited"],
    );
    room.judge("replay a.c --secret 3 --debug").exits(1).says(&["idle-limit", "fflush(stdout)"]);
}

#[test]
fn a_debugged_program_that_exits_after_its_game_leaves_the_report_whole() {
    let room = Room::new();
    room.write("a.c", "#include <stdio.h>\nint main(void) { puts(\"! 4\"); fflush(stdout); }");
    // Whether the judge or the program ends first is the scheduler's choice.
    for _ in 0..20 {
        room.judge("replay a.c --secret 3 --debug").exits(1).says(&["wrong-answer"]);
    }
}

#[test]
fn what_a_program_prints_just_after_its_answer_is_always_kept() {
    let source = "#include <stdio.h>\n#include <sched.h>\nint main(void) {\n\
        puts(\"! 1\"); fflush(stdout); sched_yield(); fputs(\"done\", stderr); }";
    let room = Room::new();
    for _ in 0..10 {
        assert_eq!(room.check("a.c", source, "--max 1")["witness"]["output"], "done");
    }
}

#[test]
fn a_flood_after_the_answer_costs_nothing_and_one_before_it_is_a_limit() {
    let room = Room::new();
    let find =
        "import sys\nn = int(input().split()[0])\nwhile print(n) or input() != 'correct': n += 1\n";
    let answer = "print('!', n, flush=True)\n";
    let after = format!("{find}{answer}for _ in range(3000): print('x' * 999, file=sys.stderr)\n");
    has_verdict(&room.check("a.py", after, "--max 60"), "ok", &[]);
    let before = format!("{find}sys.stderr.write('x' * 3_000_000)\n{answer}");
    has_verdict(&room.check("a.py", before, "--max 2"), "output-limit", &[]);
}

#[test]
fn a_void_main_has_no_status_whatever_its_comments_say_and_also_as_a_library() {
    let room = Room::new();
    let source = "#include <stdio.h>\n// It should be int main().\n\
        void main() { puts(\"1\"); fflush(stdout); scanf(\"%*s %*s %*s\"); puts(\"  \"); }";
    let options = "--role guesser --max 1";
    assert_eq!(room.check("a.c", source, options)["verdict"], "ok");
    room.judge("build a.c --output a.so").exits(0);
    room.judge(&format!("check a.so {options}")).exits(0);
}

#[test]
fn a_script_is_known_however_it_reads_or_recurses() {
    let room = Room::new();
    let renames = "read = input\nread()\nprint('! 1')\n";
    let recurses = "def bootstrap(f): return f\n@bootstrap\ndef deep(low, high):\n    \
        found = yield deep(low, high)\ninput()\nprint('! 1')\n";
    for source in [renames, recurses] {
        assert_eq!(room.check("a.py", source, "--max 1")["verdict"], "ok", "{source}");
    }
}

#[test]
#[ignore = "needs Go and a JDK"]
fn a_go_program_imports_what_it_likes_and_java_finds_the_real_main() {
    let room = Room::new();
    let go = "package main\nimport (\"fmt\"; \"strconv\")\nfunc main() { fmt.Println(\"!\", strconv.Itoa(1)) }";
    let java = "public class Main { static void main(String word) {} }\n\
        class Real { public static void main(String[] args) { System.out.println(\"! 1\"); } }";
    for (file, source) in [("a.go", go), ("A.java", java)] {
        has_verdict(&room.check(file, source, "--max 1"), "ok", &[]);
    }
}

#[test]
fn a_program_that_never_reads_cannot_fill_the_judge() {
    let source =
        "#include <stdio.h>\nint main(void) { for (int n = 0; n < 9000000; n++) puts(\"0\"); }";
    let result = Room::new().check("a.c", source, "--max 1 --set queries=10000000");
    has_verdict(&result, "query-limit", &["did not read the replies"]);
}

#[test]
fn a_language_that_we_lack_is_named_with_the_list() {
    let room = Room::with(&contest("", "programs = true"), &[]);
    for (file, name) in [("a.js", "JavaScript"), ("a.kt", "Kotlin"), ("a.cs", "C#")] {
        has_verdict(
            &room.check(file, "x", ""),
            "load-error",
            &[name, "Python (.py), Java (.java)"],
        );
    }
    room.write("submissions/ada/guess.kt", "fun main() {}");
    room.judge("run contest.toml").says(&["guess.kt", "hand in one of", "Java (.java)"]);
}

#[test]
fn new_and_build_make_a_program_that_wins() {
    let room = Room::new();
    room.judge("new start --language cpp --role guesser --program")
        .exits(0)
        .says(&["check --role guesser start/player.cpp"]);
    room.judge("build start/player.cpp --output player.so").exits(0);
    room.judge("check --role guesser player.so").exits(0).says(&["100 of 100"]);
    room.judge("new other --language python --role auditor --program").exits(2);
}

#[test]
fn a_program_is_found_beside_its_helpers() {
    let room = Room::with(&contest("", "programs = true"), &[]);
    room.write("submissions/ada/homework.py", program("solver", "py"));
    room.write("submissions/ada/notes.py", "LIMIT = 10\n");
    assert_eq!(result_of(&room.run(), "ada")["points"], 100);
}

#[test]
fn without_a_jdk_java_is_a_judge_error_and_nothing_else_minds() {
    let room = Room::new();
    room.write("A.java", program("solver", "java"));
    room.shell("env PATH=/nonexistent guessjudge check A.java")
        .exits(3)
        .says(&["judge-error", "apt install default-jdk-headless"]);
    room.compile("a.so", &program("solver", "c"), "");
    room.shell("env PATH=/nonexistent guessjudge check a.so").exits(0);
}

#[test]
#[ignore = "needs a JDK"]
fn javac_sees_nothing_but_the_source() {
    let room = Room::new();
    room.write("Secret.java", "class Secret { static final int VALUE = 7; }");
    room.write(
        "A.java",
        "class A { public static void main(String[] args) { System.out.println(Secret.VALUE); } }",
    );
    let line = format!("env CLASSPATH={} guessjudge check A.java", room.path(".").display());
    room.shell(&line).exits(1).says(&["build-error", "A.java:1: error: cannot find symbol"]);
    has_verdict(
        &room.check("B.java", "class B {}", ""),
        "load-error",
        &["public static void main"],
    );
}

#[test]
#[ignore = "needs a JDK and a NATS server"]
fn each_classic_has_a_java_starter_that_wins_on_a_worker() {
    let room = Room::new();
    room.judge("init . --example classics").exits(0);
    let file = room.read("contest.toml");
    let small = file
        .split("# Example teams")
        .next()
        .unwrap()
        .replace("min = ", "secrets = { sample = 1 }\nmin = ");
    room.write(
        "contest.toml",
        small.replace("roster = \"classics/teams.csv\"", "roster = \"teams.csv\""),
    );
    enrol(&room, &["ada"]);
    let server = Server::start(&room, "");
    contains(
        &server.get("/problems/guess", &[]).text,
        &["Player.java", "first reads the line “1 360”"],
    );
    for id in ["guess", "eggs", "pay", "hot-cold", "liar", "mastermind"] {
        let starter = server.get(&format!("/problems/{id}/starters/Player.java"), &[]).text;
        room.write(&format!("submissions/ada/{id}.java"), starter);
    }
    drop(server);
    room.write("contest.toml", room.read("contest.toml").replace("{ sample = 1 }", "[3, 4]"));
    let nats = Nats::start(&room, -1, "");
    let _worker = nats.worker(&room, "");
    let board = room.judge(&format!("run contest.toml --format json --nats {}", nats.url())).json();
    let results = team(&board, "ada")["problems"].as_object().unwrap();
    assert!(
        results.len() == 6 && results.values().all(|result| result["verdict"] == "ok"),
        "{board:#}"
    );
}
