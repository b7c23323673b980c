//! A record says which revision of the rules made it, so that a wrong verdict does not outlive its fix.

use crate::services::*;
use crate::support::*;

/// As an earlier release wrote them, and with a figure by which a record that is kept shows.
const MAKE_OLD: &str = "
    UPDATE records SET summary = json_remove(summary, '$.revision', '$.counts.passes');
    UPDATE records SET summary = json_set(summary, '$.usage.cpu_microseconds', 0, '$.counts.strange', 4242);
    UPDATE latest SET summary = (SELECT summary FROM records WHERE records.job = latest.job);";

fn problem(id: &str, keys: &str) -> String {
    format!("[[problem]]\nid = \"{id}\"\n{keys}\ntiers = [{{ points = 1 }}]\n")
}

#[test]
fn only_records_that_may_be_wrong_are_played_again_and_until_then_they_are_shown_but_stale() {
    let more = problem("sample", "role = \"solver\"\nmin = 1\nmax = 99\nsecrets = { sample = 5 }")
        + &problem("audit", "role = \"auditor\"");
    let room = Room::with(&contest("seed = \"s\"", &more), &[]);
    let random =
        c_solver("unsigned roll; getentropy(&roll, 4); while (roll /= 9) gj_check(game, roll)");
    let files = [
        ("right/guess.c", c_solver(""), false),
        ("wrong/guess.c", c_solver("guess++"), false),
        ("misspelt/guess.c", c_solver("this is not C"), false),
        ("random/guess.c", random, true),
        ("empty/guess.c", "int nothing;".into(), true),
        ("sampled/sample.c", c_solver(""), true),
        ("auditor/audit.py", example("auditor.py"), true),
    ];
    for (name, source, _) in &files {
        room.write(&format!("submissions/{name}"), source);
    }
    room.run();
    room.tamper(MAKE_OLD);
    let is_old = |board: &serde_json::Value, name: &str| {
        let (id, file) = name.split_once('/').unwrap();
        team(board, id)["problems"][file.split('.').next().unwrap()]["strange"] == 4242
    };

    let shown = room.judge("leaderboard contest.toml --format json").exits(0).json();
    let refused = room.judge("export contest.toml -o out").exits(2).err;
    let judged = room.run();
    for (name, _, is_outdated) in files {
        let id = name.split('/').next().unwrap();
        assert!(is_old(&shown, name) && shown["provisional"] == false, "{name}");
        assert_eq!(refused.contains(&format!("of `{id}`")), is_outdated, "{name}: {refused}");
        assert_eq!(is_old(&judged, name), !is_outdated, "{name}");
    }
    room.judge("export contest.toml -o out").exits(0);
}

#[test]
fn records_from_the_public_seed_are_shown_until_they_are_played_again() {
    let room = Room::with(&contest("seed = \"guessjudge\"", ""), &["a"]);
    room.run();
    room.tamper(MAKE_OLD);
    room.write("contest.toml", contest("", ""));
    let strange = |board: serde_json::Value| result_of(&board, "a")["strange"].clone();
    assert_eq!(strange(room.judge("leaderboard contest.toml --format json").exits(0).json()), 4242);
    room.judge("export contest.toml -o out").exits(2).says(&["is stale"]);
    let server = Server::start(&room, "");
    eventually("a new verdict", || (strange(server.standings()) == 0).then_some(()));
    room.judge("export contest.toml -o out").exits(0);
}

#[test]
fn results_that_were_judged_unconfined_are_stale_without_that_flag() {
    let room = Room::with(&contest("", ""), &["a"]);
    room.judge("run contest.toml --unconfined").exits(0);
    for command in ["export contest.toml -o out", "leaderboard contest.toml"] {
        room.judge(command).exits(2).says(&["stale", "--unconfined"]);
        room.judge(&format!("{command} --unconfined")).exits(0);
    }
    room.run();
    room.judge("export contest.toml -o out").exits(0);
}

#[test]
fn a_share_keeps_its_points_until_a_rejudge_lands_and_run_prints_the_change() {
    let rules = |keys: &str| with_tiers(keys, &["share = 50, max_queries = 5"]);
    let room = Room::with(&rules(""), &[]);
    room.write("submissions/a.c", c_solver(""));
    assert_eq!(team(&room.run(), "a")["points"], 1);

    room.write("contest.toml", rules("[problem.limits]\nqueries = 9"));
    let serve = "env PATH=/none guessjudge serve contest.toml --listen 127.0.0.1:0";
    let board = Server::from(Service::start(&room, room.command(serve))).standings();
    assert_eq!((&team(&board, "a")["points"], &board["provisional"]), (&1.into(), &true.into()));

    let room = Room::with(&rules(""), &[]);
    room.write("submissions/a.c", c_solver(""));
    room.run();
    room.write("submissions/a.c", c_solver("gj_check(game, guess)"));
    room.judge("run contest.toml").says(&["ok, 1 point -> ok, 0 points"]);
}

#[test]
fn a_record_is_played_again_when_its_referees_toolchain_changes() {
    let room = Room::with(&contest("", "referee = \"referee.py\""), &["a"]);
    room.write("referee.py", faulty("slow_referee.py").replace("0.02", "0"));
    room.run();
    room.tamper("UPDATE records SET summary = json_set(summary, '$.counts.strange', 4242)");
    assert_eq!(result_of(&room.run(), "a")["strange"], 4242);
    room.tamper(
        "UPDATE records SET referee_toolchain = replace(referee_toolchain, 'Python 3', 'Python 2')",
    );
    assert_eq!(result_of(&room.run(), "a")["strange"], 0);
}

#[test]
fn a_load_error_for_several_files_is_shown_until_the_right_one_is_judged() {
    let room = Room::with(&contest("seed = \"s\"", ""), &[]);
    room.write("submissions/two/main.c", example("solver.c"));
    room.write("submissions/two/other.c", c_solver(""));
    room.run();
    room.tamper("UPDATE latest SET summary = json_remove(summary, '$.revision')");
    // An earlier release took a test for a second player.
    room.shell("mv submissions/two/other.c submissions/two/test_main.c").exits(0);
    let shown = room.judge("leaderboard contest.toml --format json --private").exits(0).json();
    has_verdict(result_of(&shown, "two"), "load-error", &["several files"]);
    room.judge("export contest.toml -o out").exits(2).says(&["stale"]);
    assert_eq!(result_of(&room.run(), "two")["points"], 100);
}
