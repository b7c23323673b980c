//! No grade comes by luck or by a trick, and none leaves wrong in silence.

use serde_json::{Value, json};

use crate::services::*;
use crate::support::*;

const PAST: &str = "2001-01-01T00:00:00Z";
const FUTURE: &str = "2999-01-01T00:00:00Z";

/// A contest whose server has judged one upload of `a`'s, and stopped.
pub fn after_a_live_contest() -> (Room, String) {
    let room = Room::with(&contest("roster = \"teams.csv\"", ""), &[]);
    let token = enrol(&room, &["a"]).remove("a").unwrap();
    let server = Server::start(&room, "");
    has_verdict(
        &server.result(&token, &server.upload(&token, "a.c", example("solver.c"))),
        "ok",
        &[],
    );
    (room, token)
}

#[test]
fn an_export_of_uploads_is_refused_when_stale_and_warns_of_all_that_it_leaves_out() {
    let (room, _) = after_a_live_contest();
    let (rules, export) =
        (room.read("contest.toml"), "leaderboard contest.toml --output grades.csv");
    assert_eq!(room.judge(export).exits(0).err, "");

    room.write("contest.toml", format!("{rules}[limits]\nqueries = 99"));
    room.judge(export).exits(2).says(&["`a`", "stale", "guessjudge run"]);
    contains(&room.read("grades.csv"), &["1,a,a,100"]);

    room.write("contest.toml", rules.replace("id = \"guess\"", "id = \"renamed\""));
    room.write("submissions/notes.txt", "");
    let warnings = room.judge(export).exits(0).says(&["uploads for `guess`", "notes.txt"]).err;
    assert_eq!(warnings, room.judge("run contest.toml").err);

    room.write("contest.toml", format!("{rules}[live]\nfreeze = {PAST}\nreveal = {FUTURE}"));
    room.judge(export).exits(0).says(&["frozen", "--private"]);
    lacks(&room.judge(&format!("{export} --private")).exits(0).err, &["frozen"]);
    for format in ["html", "markdown"] {
        let board = |option| {
            room.judge(&format!("leaderboard contest.toml --format {format} {option}")).out
        };
        contains(&board("--private"), &["Private: this is the organizer"]);
        lacks(&board(""), &["Private"]);
    }
}

#[test]
fn an_upload_that_was_never_judged_is_provisional_and_not_stale() {
    let (room, token) = after_a_live_contest();
    let serve = room.command("env PATH=/none guessjudge serve contest.toml --listen 127.0.0.1:0");
    let server = Server::from(Service::start(&room, serve));
    has_verdict(&server.result(&token, &server.upload(&token, "a.py", "x")), "judge-error", &[]);
    drop(server);
    room.judge("leaderboard contest.toml").exits(0).says(&["provisional"]);
}

fn never_reproducible(name: &str, source: &str) {
    let room = Room::with(&contest("", "").replace("max = 10", "max = 30"), &[]);
    for _ in 0..2 {
        let result = room.check(name, source, "--contest contest.toml");
        assert_eq!(
            json!([result["verdict"], result["games"], result["reproducible"]]),
            json!(["ok", 30, false]),
            "{name}"
        );
    }
}

#[test]
fn a_player_that_is_seeded_by_the_clock_is_never_reproducible() {
    let first_guess = |seed: &str| {
        c_solver("").replace(
            " int64_t guess",
            &format!("srand({seed}); gj_check(game, rand()); int64_t guess"),
        )
    };
    never_reproducible("a.c", &first_guess("time(NULL)"));
    never_reproducible(
        "a.cpp",
        &format!(
            "#include <chrono>\nusing Clock = std::chrono::system_clock;\n{}",
            first_guess("Clock::to_time_t(Clock::now())")
        ),
    );
    never_reproducible(
        "a.rs",
        &example("solver.rs").replace(
            "    loop {",
            "game.check(std::time::UNIX_EPOCH.elapsed().unwrap().as_secs() as i64); loop {",
        ),
    );
    never_reproducible(
        "a.py",
        &example("solver.py").replace(
            "    while True",
            "    import time; game.check_number(int(time.time()))\n    while True",
        ),
    );

    let room = Room::with(&contest("", ""), &[]);
    let only_looks =
        room.check("a.c", c_solver("printf(\"%ld\", time(NULL))"), "--contest contest.toml");
    assert_eq!(
        json!([only_looks["games"], only_looks["total"], only_looks["reproducible"]]),
        json!([10, 55, true])
    );
}

#[test]
#[ignore = "needs Go"]
fn a_go_player_that_is_seeded_by_the_clock_is_never_reproducible() {
    let source = example("solver.go")
        .replace("import \"fmt\"", "import (\"fmt\"; \"math/rand\"; \"time\")")
        .replace(
            "\tfor {",
            "\trand.Seed(time.Now().Unix())\n\tgame.CheckNumber(rand.Int())\n\tfor {",
        );
    never_reproducible("a.go", &source);
}

#[test]
fn the_order_of_games_differs_from_one_upload_to_the_next() {
    let room = Room::with(&contest("seed = \"private\"", "").replace("max = 10", "max = 500"), &[]);
    // A limit stops a submission at its first game, which is then its witness.
    let first_secret = |upload: u32| {
        let source = c_solver(&format!("for (;;) gj_check(game, {upload})"));
        let result = room.check("a.c", source, "--contest contest.toml --no-branching");
        result["witness"]["secret"].as_i64().unwrap()
    };
    let firsts = [1, 2, 3, 1].map(first_secret);
    assert!(
        firsts[0] == firsts[3] && (firsts[0] != firsts[1] || firsts[1] != firsts[2]),
        "{firsts:?}"
    );
}

#[test]
fn the_figures_of_listed_secrets_are_hidden_until_the_reveal() {
    for (live, shown) in [
        (String::new(), true),
        (format!("[live]\nend = {PAST}"), true),
        (format!("[live]\nend = {FUTURE}"), false),
    ] {
        let rules = contest("", &format!("secrets = [4137, 4613]\n{live}"))
            .replace("max = 10", "max = 5000");
        let room = Room::with(&rules, &[]);
        room.write("submissions/a.c", c_solver(""));
        room.write("submissions/b.c", c_solver("gj_check(game, guess)"));
        room.judge("run contest.toml --feedback feedback").exits(0).says(&["4613", "4375"]);
        let boards = ["table", "csv", "markdown", "html", "json"]
            .map(|format| room.judge(&format!("leaderboard contest.toml --format {format}")).out);
        for text in boards.iter().chain([&room.read("feedback/a.html")]) {
            assert_eq!(text.contains("4613"), shown, "{live}: {text}");
            if !shown {
                lacks(text, &["4375", "8750", "4601", "2 strange"]);
            }
        }
        let board: Value = serde_json::from_str(&boards[4]).unwrap();
        assert_eq!(
            json!([team(&board, "b")["rank"], result_of(&board, "b")["strange"].is_null()]),
            json!([2, !shown])
        );
        room.judge("leaderboard contest.toml --private").says(&["4613"]);
    }
}

#[test]
fn a_sample_shows_its_team_a_lost_game_that_hides_nothing() {
    let rules = contest("seed = \"s\"\nroster = \"teams.csv\"", "secrets = { sample = 5 }")
        .replace("max = 10", "max = 900");
    let room = Room::with(&rules, &[]);
    let (token, server) = (enrol(&room, &["a"]).remove("a").unwrap(), Server::start(&room, ""));
    let result = |name, source: &str| server.result(&token, &server.upload(&token, name, source));
    let typo = result("a.py", "def guess_my_number(game): return gmae.min");
    has_verdict(&typo, "crash", &["NameError", "a.py:1"]);
    contains(typo["witness"]["output"].as_str().unwrap(), &["Traceback"]);
    assert_eq!(typo["usage"], Value::Null);

    let above_the_bottom =
        result("a.c", &example("solver.c").replace("gj_answer(game, guess)", "gj_answer(game, 1)"));
    assert_eq!(above_the_bottom["witness"]["verdict"], "wrong-answer");
    let witness = &above_the_bottom["witness"];
    assert!(witness["secret"] == 2, "{witness}");

    // Counting up, it meets the adversary at the top of the range.
    let inner_only = result("a.c", &c_solver("guess += guess > 3 && guess < 899"));
    assert_eq!(
        json!([inner_only["message"], inner_only["witness"]]),
        json!(["The player gave a wrong answer.", null])
    );
}

#[test]
fn a_liars_games_do_not_count_out_a_listed_secret() {
    let rules = contest("", &format!("game = \"liar\"\nsecrets = [137]\n[live]\nend = {FUTURE}"));
    let room = Room::with(&rules.replace("max = 10", "max = 200"), &[]);
    room.write("submissions/a.c", c_solver("guess++"));
    room.judge("run contest.toml --format json --feedback pages").says(&["\"games\": 137"]);
    lacks(&room.judge("leaderboard contest.toml --format json").out, &["137"]);
    lacks(&room.read("pages/a.html"), &["137 games"]);
}

#[test]
fn uploads_under_an_id_that_was_corrected_stop_an_export() {
    let (room, _) = after_a_live_contest();
    room.write("teams.csv", "id\na2\n");
    let export = "export contest.toml --output out";
    room.judge(export).exits(2).says(&["`a` has handed in work, but is not on the roster"]);
    room.write("contest.toml", room.read("contest.toml") + "[[team]]\nid = \"a\"\nhidden = true\n");
    room.judge(export).exits(0);
}
