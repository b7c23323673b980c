//! The files that a problem offers to start from.

use crate::live::{hosted, live_contest};
use crate::services::*;
use crate::support::*;

const INTERACTOR: &str = "import sys\nsys.exit(43)\n";

/// Each problem has other words or another game, so each needs a program of its own.
fn programs_win(files: &[&str]) {
    let games = [
        "role = \"solver\"\nprograms = { opening = \"\", too_high = \"too \\\"big\\\"\", correct = \"oui, é\" }",
        "role = \"solver\"\nprograms = true\ngame = \"hot-cold\"",
        "role = \"guesser\"\nprograms = true\ntoo_high_limit = 1",
    ];
    let mut contest = live_contest("");
    for (place, keys) in games.iter().enumerate() {
        contest += &format!("[[problem]]\nid = \"p{place}\"\nmin = -2\nmax = 2\n{keys}\n{TIERS}\n");
    }
    let (room, server, _) = hosted(&contest);
    assert_eq!(server.get("/problems/guess/starters/program.py", &[]).status, 404);
    for (place, keys) in games.iter().enumerate() {
        for file in files {
            let starter = server.get(&format!("/problems/p{place}/starters/{file}"), &[]).text;
            let options = format!("--contest contest.toml --problem p{place}");
            has_verdict(&room.check(file, &starter, &options), "ok", &[]);
            if !keys.contains("opening") {
                // It reads the range, and so plays on another too.
                has_verdict(&room.check(file, starter, &format!("{options} --max 4")), "ok", &[]);
            }
        }
    }
}

/// An interactor that is content with nothing makes each of them lose, once it has been built and run.
fn blank_programs_run(files: &[&str]) {
    let keys = live_contest("interactor = \"i.py\"").replace("role = \"solver\"\n", "");
    let room = Room::with(&keys, &[]);
    room.write("i.py", INTERACTOR);
    let tokens = enrol(&room, &["a"]);
    let server = Server::start(&room, "");
    let page = server.get("/problems/guess", &[("cookie", &server.sign_in(&tokens["a"]))]).text;
    contains(&page, &["A whole program", "Submit this code", "each line that your program prints"]);
    lacks(&page, &["guess_my_number", "guessjudge.h"]);
    for file in files {
        let starter = server.get(&format!("/problems/guess/starters/{file}"), &[]).text;
        let result = server.result(&tokens["a"], &server.upload(&tokens["a"], file, starter));
        has_verdict(&result, "wrong-answer", &[]);
    }
}

/// They build and play, and earn nothing.
fn stubs_lose(stubs: &[&str]) {
    let room = Room::new();
    let problems =
        "--problem guess-my-number --problem strange-guesses --problem write-the-auditor";
    room.judge(&format!("init . --site quera {problems}")).exits(0).says(&["Give the students"]);
    for stub in stubs {
        let id = stub.split_once('.').unwrap().0;
        let check = format!("check handout/{id}/{stub} --contest contest.toml --problem {id}");
        let result = room.judge(&format!("{check} --format json")).exits(1).json();
        has_verdict(&result, if id == "strange" { "gave-up" } else { "wrong-answer" }, &[]);
        assert_eq!(result["points"], 0, "{stub}");
    }
}

#[test]
fn a_starter_program_fits_its_problem() {
    programs_win(&["program.c", "program.cpp", "program.rs", "program.py"]);
}

#[test]
fn an_interactors_problem_offers_blank_programs() {
    blank_programs_run(&["player.c", "player.cpp", "player.rs", "player.py"]);
}

#[test]
fn a_courses_stubs_earn_nothing() {
    stubs_lose(&["guess.c", "guess.cpp", "guess.rs", "guess.py", "auditor.py"]);
    stubs_lose(&["strange.c", "strange.cpp", "strange.rs", "strange.py"]);
}

#[test]
#[ignore = "needs Go and a JDK"]
fn the_starters_in_go_and_java_do_likewise() {
    programs_win(&["program.go", "Player.java"]);
    blank_programs_run(&["player.go", "Player.java"]);
    stubs_lose(&["guess.go", "strange.go", "strange.java"]);
}

#[test]
fn a_course_serves_its_handout_and_takes_no_stub_for_a_copy() {
    let room = Room::new();
    room.judge("init . --site quera").exits(0);
    room.write("contest.toml", room.read("contest.toml").replace("download.zip", "download"));
    room.write("roster.csv", "id,name\n1,One\n2,Two\n");
    let stub = room.read("handout/auditor/auditor.py");
    for student in [1, 2] {
        room.write(&format!("download/auditor/{student}/auditor.py"), &stub);
    }
    room.judge("run contest.toml").exits(0);
    room.judge("export contest.toml --output out").exits(0);
    contains(
        &room.read("out/submissions.csv"),
        &["auditor.py,wrong-answer,0,true,false,,false,\n2,"],
    );

    let server = Server::start(&room, "");
    let page = server.get("/problems/guess", &[]).text;
    contains(&page, &["Write a function that finds it", "guess.py", "guessjudge.h"]);
    assert_eq!(server.get("/problems/auditor/starters/auditor.py", &[]).text, stub);
    assert_eq!(server.get("/problems/guess/starters/player.py", &[]).status, 404);
    lacks(&server.get("/problems/guess/rules", &[]).text, &["starters"]);
}

#[test]
fn the_auditors_statement_has_true_examples() {
    let room = Room::new();
    room.judge("init . --site quera").exits(0);
    room.write("right.py", example("complete_auditor.py"));
    let statement = room.read("handout/auditor.md");
    let rows: Vec<_> = statement.lines().filter_map(|line| line.split_once(" | `")).collect();
    assert_eq!(rows.len(), 3);
    for (guesses, list) in rows {
        let guesses = guesses.replace(['|', ' '], "");
        let replay = format!("replay right.py --guesses {guesses} --secret 5 --min 1 --max 10");
        let case = room.judge(&format!("{replay} --format json")).exits(0).json();
        assert_eq!(case["transcript"].to_string(), list.replace(['`', '|', ' '], ""));
    }
}

#[test]
fn a_folder_of_starters_is_followed_and_costs_no_verdict() {
    let room = Room::with(&live_contest(""), &["a"]);
    enrol(&room, &["a"]);
    room.run();
    room.write("contest.toml", live_contest("starters = \"s\""));
    room.judge("leaderboard contest.toml").exits(0);
    for name in ["s/a b#.py", "s/.hidden", "s/old.py~", "s/inner/x.py"] {
        room.write(name, "# one");
    }
    let server = Server::start(&room, "");
    server.service.wait_for("inner is no file");
    let get = |file: &str| server.get(&format!("/problems/guess/starters/{file}"), &[]);
    contains(&server.get("/problems/guess", &[]).text, &["starters/a%20b%23%2Epy"]);
    assert_eq!(get("a%20b%23%2Epy").text, "# one");
    assert_eq!([".hidden", "old.py~", "inner", "player.c"].map(|file| get(file).status), [404; 4]);
    room.write("s/notes.txt", "two");
    eventually("the new file", || (get("notes.txt").text == "two").then_some(()));
}

#[test]
fn serve_refuses_starters_that_are_missing_private_or_too_large() {
    let room = Room::with("", &["a"]);
    room.write("teams.csv", "id\na");
    room.write("own/referee.c", example("referee.c"));
    room.write("large/a.py", "#".repeat((1 << 20) + 1));
    for number in 0..=100 {
        room.write(&format!("many/{number}.py"), "");
    }
    for (folder, cause) in [
        ("nowhere", "No such file"),
        ("teams.csv", "Not a directory"),
        (".", "teams must not see"),
        ("submissions", "teams must not see"),
        ("own", "teams must not see"),
        ("large", "more than 1 MiB"),
        ("many", "more than 100 files"),
    ] {
        let keys = format!("referee = \"own/referee.c\"\nstarters = \"{folder}\"");
        room.write("contest.toml", live_contest(&keys));
        room.judge("serve contest.toml --listen 127.0.0.1:0").exits(2).says(&["`starters`", cause]);
    }
}
