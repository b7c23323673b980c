//! Finding teams and their files.

use serde_json::{Value, json};

use crate::support::*;

fn hand_in(room: &Room, paths: &[&str]) {
    paths.iter().for_each(|path| room.write(path, example("solver.c")));
}

fn points(board: &Value) -> Value {
    board["standings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| json!([row["team"], row["name"], row["points"]]))
        .collect()
}

#[test]
fn the_folder_has_three_shapes_and_litter_is_passed_over() {
    let room = Room::with(&contest("", ""), &["flat"]);
    hand_in(
        &room,
        &["submissions/by problem/guess.c", "submissions/علی/anything.C", "submissions/two/a.c"],
    );
    room.write("submissions/two/b.c", c_solver(""));
    for litter in [
        ".DS_Store",
        "__MACOSX/x.c",
        "علی/utils.go",
        "علی/main_sample_test.go",
        "علی/go.mod",
        "علی/__pycache__/x.py",
        "علی/notes.txt",
    ] {
        room.write(&format!("submissions/{litter}"), "litter");
    }
    let ran =
        room.judge("run contest.toml --format json").exits(0).says(&["notes.txt is passed over"]);
    assert_eq!(ran.err.lines().count(), 1, "{}", ran.err);
    assert_eq!(
        points(&ran.json()),
        json!([
            ["by problem", "by problem", 100],
            ["flat", "flat", 100],
            ["علی", "علی", 100],
            ["two", "two", 0]
        ])
    );
    has_verdict(result_of(&ran.json(), "two"), "load-error", &["two/a.c", "two/b.c"]);
}

#[test]
fn with_several_problems_a_file_is_named_for_its_own() {
    let second = contest("", "").replace("name = \"Cup\"", "").replace("\"guess\"", "\"more\"");
    let room = Room::with(&(contest("", "") + &second), &["loose"]);
    hand_in(
        &room,
        &[
            "submissions/both/guess.c",
            "submissions/both/More.c",
            "submissions/one/more.c",
            "submissions/one/main.c",
        ],
    );
    let board = room
        .judge("run contest.toml --format json")
        .says(&["TEAM/PROBLEM.EXT", "no problem's id"])
        .json();
    assert_eq!(points(&board), json!([["both", "both", 200], ["one", "one", 100]]));
    assert!(team(&board, "one")["problems"].get("guess").is_none());
}

#[test]
fn work_that_is_passed_over_stops_an_export_if_its_team_lacks_a_file() {
    let second = contest("", "").replace("name = \"Cup\"", "").replace("\"guess\"", "\"more\"");
    let room = Room::with(&(contest("", "") + &second), &[]);
    let harmless = [
        "all/guess.c",
        "all/more.c",
        "all/old.c",
        "half/guess.c",
        "half/report.pdf",
        "half/docs/a.md",
    ];
    for path in harmless {
        hand_in(&room, &[&format!("submissions/{path}")]);
    }
    room.run();
    room.judge("export contest.toml -o out").exits(0);
    for stray in
        ["half/main.c", "new/hw.zip", "new/hw.ipynb", "new/src/guess.c", "half/more/guess.c"]
    {
        hand_in(&room, &[&format!("submissions/{stray}")]);
        let named = stray.trim_end_matches("/guess.c");
        room.judge("export contest.toml -o out").exits(2).says(&["`more`, but handed in", named]);
        std::fs::remove_file(room.path(&format!("submissions/{stray}"))).unwrap();
    }
}

#[test]
fn an_entry_follows_a_link_and_paths_are_relative_to_the_contest() {
    let room = Room::new();
    room.write("course/contest.toml", contest("", "[[entry]]\nteam = \"a\"\nfile = \"link.c\""));
    hand_in(&room, &["course/real.c"]);
    std::os::unix::fs::symlink("real.c", room.path("course/link.c")).unwrap();
    has_verdict(
        result_of(&room.judge("run course/contest.toml --format json").json(), "a"),
        "ok",
        &[],
    );
    assert!(room.path("course/contest.results").is_dir());
}

#[test]
fn the_roster_names_teams_and_matches_them_as_people_would() {
    let adjustment = "[[adjustment]]\nteam = \"ZOË\"\npoints = -10.25\nreason = \"late\"";
    let room = Room::with(
        &contest("roster = \"teams.csv\"", adjustment),
        &["zoe\u{308} ", "علي كريمي", "stranger"],
    );
    room.write("teams.csv", "\u{feff}Autumn class;;\r\n\r\nName;ID;Mail\r\nFirst;Zoë;x\r\nعلی کریمی;007;y\r\n;;\r\nAbsent;008;z\r\n");
    let board = room
        .judge("run contest.toml --format json")
        .exits(0)
        .says(&["`stranger` is not on the roster"])
        .json();
    assert_eq!(
        points(&board),
        json!([
            ["007", "علی کریمی", 100],
            ["stranger", "stranger", 100],
            ["Zoë", "First", 89.75],
            ["008", "Absent", 0]
        ])
    );
    assert_eq!(team(&board, "008")["problems"], json!({}));
    let by_name = room.read("contest.toml").replace("ZOË", "absent");
    room.write("by-name.toml", by_name);
    room.judge("run by-name.toml").exits(2).says(&["`008`, not the name"]);
    room.write("teams.csv", "id\na\nA\n");
    room.judge("run contest.toml").exits(2).says(&["teams.csv, row 3", "`A` repeats `a`"]);
}

#[test]
fn a_clash_names_both_sides() {
    Room::with(&contest("", ""), &["Ada", "ada"]).judge("run contest.toml").exits(2).says(&[
        "Ada.c",
        "ada.c",
        "same team",
    ]);
}

#[test]
fn two_students_of_one_name_do_not_stop_the_class() {
    let room =
        Room::with(&contest("roster = \"teams.csv\"", ""), &["Same Name", "same name", "2", "3"]);
    room.write("teams.csv", "id,name\n1,Same Name\n2,same name\n3,Other\n");
    let ran = room.judge("run contest.toml --format json").exits(0);
    let board = ran.says(&["Same Name.c is passed over", "`1` and `2`", "[[entry]]"]).json();
    assert_eq!(
        points(&board),
        json!([["2", "same name", 100], ["3", "Other", 100], ["1", "Same Name", 0]])
    );
}

#[test]
fn an_entry_replaces_what_was_found() {
    let room = Room::with(&contest("", "[[entry]]\nteam = \"a\"\nfile = \"mended.c\""), &[]);
    room.write("submissions/a/main.c", "broken");
    hand_in(&room, &["mended.c"]);
    has_verdict(result_of(&room.run(), "a"), "ok", &[]);
}

#[test]
fn two_stars_are_any_depth() {
    for pattern in ["hw/{team}/**/main.c", "hw/{team}/**/**/*.c", "hw/{team}/**"] {
        let room = Room::with(&contest("", &format!("files = \"{pattern}\"")), &[]);
        hand_in(&room, &["hw/flat/main.c", "hw/deep/x/y/main.c"]);
        let ran = room.judge("run contest.toml --format json").exits(0);
        assert_eq!(
            points(&ran.json()),
            json!([["deep", "deep", 100], ["flat", "flat", 100]]),
            "{pattern}"
        );
        assert_eq!(ran.err, "", "{pattern}");
    }
}

#[test]
fn a_problem_may_have_a_folder_of_its_own() {
    let second = contest("", "submissions = \"other\"")
        .replace("name = \"Cup\"", "")
        .replace("\"guess\"", "\"more\"");
    let room = Room::with(&(contest("", "") + &second), &["both"]);
    hand_in(&room, &["other/both.c", "other/one/main.c"]);
    let board = room.run();
    assert_eq!(points(&board), json!([["both", "both", 200], ["one", "one", 100]]));
    assert_eq!(team(&board, "one")["problems"]["more"]["verdict"], "ok");
}

#[test]
fn a_course_sites_export_needs_no_renaming() {
    let room =
        Room::with(&contest("roster = \"teams.csv\"", "files = \"hw2/{team}_*/main.c\""), &[]);
    room.write("teams.csv", "id,name\n1,First Team\nred,Red\nred_two,Red Two\n");
    hand_in(
        &room,
        &[
            "hw2/First Team_881_assignsubmission_file_/main.c",
            "hw2/red_two_882_file/Main.c",
            "hw2/new_883_file/main.c",
            "hw2/red_884/other.c",
            "hw2/plain/main.c",
        ],
    );
    std::os::unix::fs::symlink("new_883_file", room.path("hw2/copycat_885")).unwrap();
    let board = room
        .judge("run contest.toml --format json")
        .exits(0)
        .says(&["red_884 is passed over", "plain is passed over"])
        .json();
    assert_eq!(
        points(&board),
        json!([
            ["1", "First Team", 100],
            ["new", "new", 100],
            ["red_two", "Red Two", 100],
            ["copycat", "copycat", 0],
            ["red", "Red", 0]
        ])
    );
    has_verdict(result_of(&board, "copycat"), "load-error", &["symbolic link"]);
}
