//! The files that we write: they replace only our own, and none looks more final than it is.

use crate::export::{column, export, sheet};
use crate::services::*;
use crate::support::*;
use crate::zips::*;

#[test]
fn an_export_refuses_to_lose_a_file_that_it_did_not_write() {
    let room = Room::with(&contest("", ""), &["a"]);
    room.run();
    let changed = ["gradebook.csv", "submissions/guess/a/a.c"];
    for name in
        ["submissions/notes.txt", "submissions/guess/mine/x", "feedback.zip"].iter().chain(&changed)
    {
        for is_after_an_export in [false, true] {
            room.shell("rm -rf out").exits(0);
            if is_after_an_export {
                export(&room).exits(0);
            }
            room.write(&format!("out/{name}"), "mine");
            let before = room.shell("find out").out;
            export(&room).exits(2).says(&[name, "move it away"]);
            assert_eq!(
                (room.read(&format!("out/{name}")).as_str(), room.shell("find out").out),
                ("mine", before)
            );
        }
    }
}

#[test]
fn what_a_killed_export_left_is_removed_by_the_next() {
    let room = Room::with(&contest("", ""), &["a"]);
    for name in [".exportAb3xYz/gradebook.csv", ".exportbackup/mine.txt", "notes.txt"] {
        room.write(&format!("out/{name}"), "");
    }
    export(&room).exits(0);
    let left = room.shell("ls -A out").out;
    lacks(&left, &["Ab3xYz"]);
    contains(&left, &[".exportbackup", "notes.txt"]);
}

#[test]
fn feedback_replaces_and_removes_only_its_own_pages() {
    let room = Room::with(&contest("", ""), &["old", "stays"]);
    let run = || room.judge("run contest.toml --feedback pages");
    run().exits(0);
    room.write("pages/index.html", "mine");
    room.write("pages/copy.html", room.read("pages/old.html"));
    std::fs::rename(room.path("submissions/old.c"), room.path("submissions/new.c")).unwrap();
    run().exits(0).says(&["removed: pages/old.html", "copy.html is no team's page"]);
    assert_eq!(room.shell("ls -A pages").out, "copy.html\nindex.html\nnew.html\nstays.html\n");
    for mine in ["mine".into(), room.read("pages/stays.html").replace("<h1>", "Well done!<h1>")] {
        room.write("pages/stays.html", &mine);
        run().exits(2).says(&["stays.html", "move it away"]);
        assert_eq!(room.read("pages/stays.html"), mine);
    }
}

#[test]
fn equal_files_get_a_number_and_name_ten_teams_at_most() {
    let room = Room::with(&contest("", ""), &["starter"]);
    for team in 10..40 {
        room.write(&format!("submissions/{team}.c"), c_solver(&format!("/* {} */", team % 2)));
    }
    room.write("submissions/alone.c", c_solver(""));
    export(&room).exits(0);
    assert_eq!(column(&room, "out/submissions.csv", "same_as")[0], "12;14;16;18;20;22;24;26;28;30");
    let sets = column(&room, "out/submissions.csv", "same_set");
    assert_eq!(sets, [["1", "2"].repeat(15), vec!["", ""]].concat());
}

#[test]
fn no_name_is_a_formula_or_one_of_windows_devices() {
    let rules = contest("roster = \"teams.csv\"", "").replace("\"guess\"", "\"aux\"");
    let room = Room::with(&rules, &["CON/nul", "com1.x/a", "end./a"]);
    room.write("teams.csv", "id,name,note\nCON,+1+1,-1\ncom1.x,-2-2,-\nend.,x,+1.5\n");
    export(&room).exits(0);
    assert_eq!(column(&room, "out/gradebook.csv", "name"), ["'+1+1", "'-2-2", "x"]);
    assert_eq!(column(&room, "out/gradebook.csv", "note"), ["-1", "-", "+1.5"]);
    let pages = unzipped(std::fs::read(room.path("out/feedback.zip")).unwrap());
    let files = room.shell("find out/submissions -type f").out;
    assert_eq!((pages.len(), files.lines().count()), (3, 3));
    for name in files.split(['/', '\n']).chain(pages.keys().map(String::as_str)) {
        let stem = name.split('.').next().unwrap().to_lowercase();
        assert!(!["con", "aux", "nul", "com1"].contains(&&*stem) && !name.ends_with('.'), "{name}");
    }
}

#[test]
fn a_frozen_or_provisional_sheet_says_so_in_its_cells() {
    let (room, _) = crate::grades::after_a_live_contest();
    let live = "[live]\nfreeze = 2001-01-01T00:00:00Z\nreveal = 2999-01-01T00:00:00Z";
    room.write("contest.toml", room.read("contest.toml") + live);
    room.write("submissions/final.c", example("solver.c"));
    room.write("submissions/new.c", c_solver(""));
    enrol(&room, &["a", "final", "new"]);
    room.judge("leaderboard contest.toml -o board.csv").exits(0);
    let rows: Vec<String> =
        sheet(&room, "board.csv").iter().map(|row| row[..7].join(",")).collect();
    let expected =
        ["1,final,final,100,100,ok,4", ",a,a,,frozen,frozen,", ",new,new,,waiting,waiting,"];
    assert_eq!(rows[1..], expected);
}
