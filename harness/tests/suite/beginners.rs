//! The mistakes that most of a class makes, each of which has its own cure.

use crate::support::*;

/// A Python solver that runs `body` once it has found the secret, as `n`.
fn python_solver(body: &str) -> String {
    format!(
        "import os, resource, subprocess, sys\ndef guess_my_number(game):\n    n = game.min\n    \
         while game.ask(n):\n        n += 1\n    {body}\n"
    )
}

#[test]
fn each_mistake_in_python_gets_its_own_cure_and_no_other() {
    let cures = [
        "It printed the sentence, but what it prints is never its answer; end with `return f\"Your",
        "Once it knows the secret, end with `return f\"Your Number was {n}\"`",
        "Return the whole sentence",
        "take out `input()`",
        "not even os.devnull",
        "Take out `setrlimit`",
        "cannot open files; put the data in its source",
        "the network or other processes",
    ];
    let room = Room::new();
    for (body, verdict, cure) in [
        ("print(f'Your Number was {n}')", "gave-up", Some(0)),
        ("pass", "gave-up", Some(1)),
        ("return n", "wrong-answer", Some(2)),
        ("input('Done?')", "crash", Some(3)),
        ("int(sys.stdin.readline())", "crash", Some(3)),
        ("open(os.devnull)", "crash", Some(4)),
        ("sys.stdout = open(os.devnull, 'w')", "crash", Some(4)),
        ("resource.setrlimit(resource.RLIMIT_STACK, (-1, -1))", "crash", Some(5)),
        ("open('table.txt')", "crash", Some(6)),
        ("open('log.txt', 'a')", "crash", Some(6)),
        ("subprocess.run(['true'])", "crash", Some(7)),
        ("1 / 0", "crash", None),
        ("raise OSError('mine')", "crash", None),
        ("print(f'Your Number was {n}'); return 'Your Number was 0'", "wrong-answer", None),
    ] {
        let result = room.check("a.py", python_solver(body), "--max 2");
        has_verdict(&result, verdict, &[]);
        let message = result["message"].as_str().unwrap();
        let given =
            Vec::from_iter((0..cures.len()).filter(|&place| message.contains(cures[place])));
        assert_eq!(given, Vec::from_iter(cure), "{message}");
    }
}

#[test]
fn a_program_may_read_its_input_and_a_guesser_needs_no_sentence() {
    let room = Room::new();
    let result = room.check("a.py", "import sys\nint(sys.stdin.readline())\n", "--max 2");
    has_verdict(&result, "crash", &["ValueError"]);
    lacks(result["message"].as_str().unwrap(), &["input()"]);
    let result = room.check("b.py", "def guess_generator(low, high):\n    yield low\n", "--max 2");
    has_verdict(&result, "gave-up", &[]);
    lacks(result["message"].as_str().unwrap(), &["return"]);
}

#[test]
fn a_misnamed_function_is_told_its_name_where_programs_are_taken_too() {
    let room = Room::with(&contest("", "programs = true"), &[]);
    let result = room.check("a.py", "def guess_number(game): pass\n", "--contest contest.toml");
    has_verdict(&result, "gave-up", &["def guess_my_number(game)"]);
}

#[test]
fn mistakes_in_c_get_their_cures_even_where_the_secrets_are_hidden() {
    let sample = contest(
        "seed = \"sesame\"",
        "secrets = { sample = 3 }\n[live]\nend = 2999-01-01T00:00:00Z",
    );
    let room = Room::with(&sample, &[]);
    let prints = c_solver("printf(\"Your Number was %d\", (int)guess); return");
    room.write("submissions/prints.c", prints);
    room.write("submissions/opens.c", c_solver("fgetc(fopen(\"table.txt\", \"r\"))"));
    room.write("submissions/aborts.c", c_solver("abort()"));
    room.judge("run contest.toml --feedback feedback").exits(0);
    let page = room.read("feedback/prints.html");
    contains(&page, &["It printed the sentence", "gj_answer(game, n)"]);
    lacks(&page, &["without finding"]);
    contains(&room.read("feedback/opens.html"), &["A player cannot open files"]);
    lacks(&room.read("feedback/aborts.html"), &["open files", "randomness"]);
}

#[test]
#[ignore = "needs Go"]
fn a_go_solver_that_prints_its_answer_is_told_to_return_it() {
    let source = "package main\nimport \"fmt\"\nfunc GuessMyNumber(game Game) string {\n\
        fmt.Println(\"Your Number was 1\")\nreturn \"\"\n}\n";
    let result = Room::new().check("a.go", source, "--max 1");
    has_verdict(&result, "wrong-answer", &["It printed the sentence", "return fmt.Sprintf"]);
}

#[test]
fn a_referee_that_opens_a_file_is_told_where_to_put_its_data() {
    let in_c = |body: &str| {
        format!(
            "#include <stdio.h>\n#include \"guessjudge_referee.h\"\nvoid gj_referee_v1(gj_turn *turn) {{\n\
             turn->reply = turn->guesses[turn->count - 1] != turn->secret;\n {body}; }}\n"
        )
    };
    let cure = "A referee cannot open files";
    for (name, source, status, told) in [
        ("r.py", "WORDS = open('words.txt').read()\ndef referee(turn): pass\n".into(), 2, cure),
        ("r.c", in_c("fgetc(fopen(\"words.txt\", \"r\"))"), 2, cure),
        ("r.c", in_c("if (turn->count > 1) fgetc(fopen(\"words.txt\", \"r\"))"), 3, cure),
        ("r.c", in_c("fopen(\"words.txt\", \"r\")"), 0, "seems to open a file, which always fails"),
    ] {
        let room = Room::with(&contest("", &format!("referee = \"{name}\"")), &[]);
        room.write(name, source);
        room.write("words.txt", "crane\n");
        room.write("submissions/a.c", c_solver(""));
        room.judge("run contest.toml").exits(status).says(&[told, "put the data in its source"]);
    }
}

#[test]
fn after_a_limit_a_team_that_may_see_its_games_is_told_how_the_others_went() {
    let slow = c_solver("while (clock() < CLOCKS_PER_SEC / 20) {}");
    let endless = c_solver("while (guess == 5) gj_check(game, 1)");
    let also_wrong = c_solver("while (guess == 5) gj_check(game, 1);\n guess += guess % 2");
    for (limit, source) in
        [("total_time = \"250ms\"", slow), ("queries = 20", endless), ("queries = 20", also_wrong)]
    {
        let keys = |secrets: &str| {
            contest(
                "seed = \"sesame\"",
                &format!("{secrets}\n[limits]\n{limit}\n[live]\nend = 2999-01-01T00:00:00Z"),
            )
        };
        let room = Room::with(&keys(""), &[]);
        room.write("submissions/a.c", source);
        let board = room.judge("run contest.toml --feedback feedback --format json").json();
        let [games, lost] =
            ["games", "lost"].map(|key| result_of(&board, "a")[key].as_u64().unwrap());
        assert!(games > 2 && games > lost, "{board}");
        let told = format!(
            "Before the limit, the player won {} of {} games, each in at most",
            games - lost,
            games - 1
        );
        contains(&room.read("feedback/a.html"), &[&told, "all 10 secrets"]);
        room.judge("check submissions/a.c --contest contest.toml")
            .says(&["Before the limit, the player won"]);
        room.write("contest.toml", keys("secrets = [1, 2, 3, 4, 5, 6, 7, 8, 9]"));
        room.judge("run contest.toml --feedback feedback").exits(0).says(&["-limit"]);
        lacks(&room.read("feedback/a.html"), &["Before the limit"]);
    }
}
