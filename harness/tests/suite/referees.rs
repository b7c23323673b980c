//! The organizer's own referee.

use serde_json::json;

use crate::services::*;
use crate::support::*;

fn c_referee(body: &str) -> String {
    format!(
        "#include <fcntl.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\n#include <unistd.h>\n#include \"guessjudge_referee.h\"\n\
         void gj_referee_v1(gj_turn *turn) {{ int64_t guess = turn->guesses[turn->count - 1]; turn->reply = guess != turn->secret;\n{body}; }}"
    )
}

/// With team `a`, which counts up until the reply is 0.
fn refereed(name: &str, source: &str) -> Room {
    let room = Room::with(
        &contest(
            "roster = \"teams.csv\"",
            &format!("referee = \"{name}\"\n[limits]\ntime = \"100ms\""),
        ),
        &[],
    );
    room.write(name, source);
    room.write("teams.csv", "id\na");
    room.write("submissions/a.c", c_solver(""));
    room
}

#[test]
fn a_new_referee_works_in_each_language_and_as_a_library() {
    let room = Room::new();
    room.write("outside.c", c_solver("gj_check(game, 64)"));
    let run = |folder: &str| {
        let board = room.judge(&format!("run {folder}/contest.toml --format json")).exits(0).json();
        room.judge(&format!("check outside.c --contest {folder}/contest.toml"))
            .exits(1)
            .says(&["foul", "must be within the range"]);
        without_usage(board)
    };
    let boards = ["c", "cpp", "rust", "python"].map(|language| {
        room.judge(&format!("new {language} --role referee --language {language}"))
            .exits(0)
            .says(&["Next: guessjudge run"]);
        run(language)
    });
    room.compile("c/referee.so", &example("referee.c"), "");
    room.write("c/contest.toml", room.read("c/contest.toml").replace("referee.c", "referee.so"));
    assert!(boards.iter().all(|board| *board == run("c")));
    let result = &team(&boards[0], "starter")["problems"]["bits"];
    assert_eq!(picked(result, "verdict worst optimum"), json!(["ok", 63, null]));
    assert_eq!(result["witness"]["replies"].as_array().unwrap()[..4], [5, 6, 4, 5]);
    assert_eq!(result["witness"]["texts"][1], "bits that differ: 6");
    room.judge("new go --role referee --language go").exits(2).says(&["c, cpp, rust or python"]);
}

#[test]
fn a_rule_of_another_game_does_not_put_the_referee_aside() {
    let room = refereed("r.py", "def referee(turn):\n    turn.reply = 0");
    room.judge("check submissions/a.c --contest contest.toml --set cost=guess")
        .exits(2)
        .says(&["`referee` has no use for `cost`"]);
}

#[test]
fn any_reply_and_cost_reach_the_player_and_the_witness() {
    let room = refereed(
        "r.py",
        "def referee(turn):\n    turn.reply, turn.cost = [-2**31, 2**31 - 1, 256][len(turn.guesses) - 1], 2**40",
    );
    room.write(
        "a.py",
        "def guess_my_number(game): return f'{game.ask(1)} {game.ask(2)} {game.check_number(3)}'",
    );
    let game = room.judge("replay a.py --contest contest.toml --secret 3 --format json").json();
    has_verdict(&game, "wrong-answer", &["-2147483648 2147483647 256"]);
    assert_eq!(picked(&game, "replies cost"), json!([[i32::MIN, i32::MAX, 256], 3i64 << 40]));
}

#[test]
fn a_moves_text_is_stored_and_shown_as_text_and_a_long_one_is_cut() {
    let in_c = c_referee(
        r#"static char wide[401]; for (int at = 0; at < 400; at++) wide[at] = "é"[at % 2];
        if (guess == 1) turn->text = "<b>\033[2J";
        if (guess == 3) turn->text = wide;
        if (guess == 4) turn->text = "last", turn->foul = "no fours""#,
    );
    let in_python = "def referee(turn):\n    guess = turn.guesses[-1]\n    turn.reply = int(guess != turn.secret)\n    \
        turn.text = {1: '<b>\\033[2J', 3: 'é' * 200, 4: 'last'}.get(guess)\n    if guess == 4: turn.foul = 'no fours'";
    for (name, source) in [("r.c", &*in_c), ("r.py", in_python)] {
        let room = refereed(name, source);
        room.judge("run contest.toml --feedback pages").exits(0);
        contains(&room.read("pages/a.html"), &["&#60;b&#62;\\u{1b}[2J", ">last<"]);
        let board = room.judge("leaderboard contest.toml --private --format json").json();
        let game = &result_of(&board, "a")["witness"];
        has_verdict(game, "foul", &["fouled with 4: no fours"]);
        assert_eq!(game["texts"], json!(["<b>\u{1b}[2J", null, "é".repeat(127), "last"]));
        room.judge("replay submissions/a.c --contest contest.toml --secret 2")
            .exits(0)
            .says(&["1  <b>\\u{1b}[2J\n"]);
    }
}

#[test]
fn only_the_first_moves_of_a_long_game_keep_their_text() {
    let room = refereed("r.c", &c_referee("turn->text = \"t\""));
    room.write("contest.toml", room.read("contest.toml").replace("100ms", "9s"));
    room.write("a.c", c_solver("for (int n = 0; n < 2000; n++) gj_check(game, 0)"));
    let game = room.judge("replay a.c --contest contest.toml --secret 1 --format json").json();
    assert_eq!(game["texts"].as_array().unwrap()[1999..], [json!("t"), json!(null)]);
}

#[test]
fn a_referee_of_the_released_header_still_rules() {
    let room = refereed("old.so", "");
    let header = project("plugin-api/tests/released/guessjudge_referee.h");
    room.write("guessjudge_referee.h", std::fs::read(header).unwrap());
    room.compile("old.so", &c_referee("turn->cost = 3; if (guess == 6) turn->foul = \"six\""), "");
    let game = room.run();
    let game = &result_of(&game, "a")["witness"];
    has_verdict(game, "foul", &["fouled with 6: six"]);
    assert_eq!(picked(game, "cost texts"), json!([18, null]));
}

#[test]
fn the_documented_referee_replies_one_query_late() {
    let source = example("late_referee.c");
    contains(&std::fs::read_to_string(project("docs/setting-a-problem.md")).unwrap(), &[&source]);
    let room = refereed("late.c", &source);
    let game =
        room.judge("replay submissions/a.c --contest contest.toml --secret 3 --format json").json();
    assert_eq!(game["replies"], json!([2, -1, -1, 0]));
}

#[test]
fn a_referee_that_cannot_work_exits_2_before_any_game() {
    for (name, source, phrase) in [
        ("r.c", "int x = ;", "referee.c:1:9"),
        ("r.c", "int x;", "does not export `gj_referee_v1`"),
        ("r.c", &c_referee("void missing(void); missing()"), "`missing`"),
        ("r.c", &c_referee("abort()"), "SIGABRT"),
        ("r.py", "def judge(turn): pass", "no function `referee`"),
        ("r.py", "def referee(turn): return 1", "set turn.reply"),
        ("r.py", "def referee(turn): turn.reply = 2**31", "32 bits"),
        ("r.py", "def referee(turn): turn.replay = 1", "AttributeError"),
    ] {
        let room = refereed(name, source);
        for command in [
            "run contest.toml",
            "serve contest.toml --listen 127.0.0.1:0",
            "check submissions/a.c --contest contest.toml",
        ] {
            assert_eq!(
                room.judge(command).exits(2).says(&["contest.toml:9", name, phrase]).out,
                ""
            );
        }
    }
}

#[test]
fn a_later_failure_is_a_judge_error_that_only_the_organizer_reads() {
    for (body, phrase) in [
        ("puts(\"a clue\"), abort()", "a clue"),
        ("while (clock() < 9 * CLOCKS_PER_SEC) {}", "more than 1s"),
    ] {
        let room = refereed(
            "hidden.c",
            &c_referee(&format!("if (turn->secret == 4 && guess == 3) {body}")),
        );
        let board = room.judge("run contest.toml --format json --feedback pages").exits(3).json();
        has_verdict(
            result_of(&board, "a"),
            "judge-error",
            &[phrase, "turn 3 of secret 4", "[1, 2, 3]"],
        );
        lacks(&room.read("pages/a.html"), &[phrase, "hidden.c"]);
    }
}

#[test]
fn a_referee_is_confined_and_its_time_and_output_are_not_the_players() {
    let slow = "if (turn->secret == 3) for (clock_t start = clock(); clock() < start + CLOCKS_PER_SEC * 0.6;) {}";
    let room = refereed("hidden.c", "");
    let pries = format!(
        "if (open(\"{}\", O_RDONLY) >= 0) turn->foul = \"read it\"",
        room.path("teams.csv").display()
    );
    room.write("hidden.c", c_referee(&format!("{slow} puts(\"a clue\"); {pries}")));
    has_verdict(
        result_of(&room.judge("run contest.toml --format json --feedback pages").json(), "a"),
        "ok",
        &[],
    );
    lacks(&room.read("pages/a.html"), &["a clue", "hidden.c"]);
    room.judge("replay submissions/a.c --contest contest.toml --secret 1 --unconfined")
        .says(&["read it"]);

    room.write("hidden.c", c_referee("turn->cost = 2"));
    room.judge("leaderboard contest.toml").exits(2).says(&["stale"]);
    assert_eq!(result_of(&room.run(), "a")["worst"], 20);
    room.write("hidden.c", c_referee("if (guess == 5) abort()"));
    room.judge("run contest.toml").exits(3);
    room.judge("leaderboard contest.toml").exits(0).says(&["provisional"]);
}

#[test]
#[ignore = "needs nats-server"]
fn a_job_waits_for_a_worker_that_has_its_referees_language() {
    let room = refereed("r.py", &example("referee.py"));
    let nats = Nats::start(&room, -1, "");
    std::fs::create_dir(room.path("only-c")).unwrap();
    std::os::unix::fs::symlink(which::which("cc").unwrap(), room.path("only-c/cc")).unwrap();
    let _without_python =
        nats.worker(&room, &format!("env PATH={}", room.path("only-c").display()));
    let run =
        Service::judge(&room, &format!("run contest.toml --format json --nats {}", nats.url()));
    run.wait_for("waiting for a worker that takes Python");
    let _with_python = nats.worker(&room, "");
    has_verdict(result_of(&run.process.finish().exits(0).json(), "a"), "ok", &[]);
}
