//! An import of the gradebook changes nothing that the teacher did not ask for.

use crate::export::{column, export, sheet};
use crate::services::*;
use crate::support::*;
use crate::zips::*;

const GRADEBOOK: &str = "out/gradebook.csv";
const TITLES: &str = "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,Last modified (grade),Feedback comments";

/// Team 11 earns 100 points, and 12 earns 60.
fn class(site: &str, top: &str, roster: &str) -> Room {
    let top = format!("site = \"{site}\"\nroster = \"Grades.csv\"\n{top}");
    let room = Room::with(&contest(&top, ""), &[]);
    for (name, id, source) in [("Jo", 11, example("solver.c")), ("Al", 12, c_solver(""))] {
        let path = match site {
            "moodle" => format!("{name}_{id}_assignsubmission_file/a.c"),
            "canvas" => format!("{name}_{id}_9_a.c"),
            _ => format!("guess/{id}/a.c"),
        };
        room.write(&format!("submissions/{path}"), source);
    }
    room.write("Grades.csv", roster);
    room
}

/// Each row has Moodle's columns from the status on.
fn worksheet(rows: [&str; 3]) -> String {
    format!(
        "{TITLES}\nParticipant 11,Jo,{}\nParticipant 12,Al,{}\nParticipant 13,Cy,{}\n",
        rows[0], rows[1], rows[2]
    )
}

fn out_of(maximum: &str) -> String {
    worksheet([format!("Submitted,,{maximum},Yes,-,").as_str(); 3])
}

fn export_with(room: &Room, options: &str) -> Ran {
    room.judge(&format!("export contest.toml --output out {options}"))
}

#[test]
fn canvas_gets_only_our_rows_and_our_column() {
    let roster = "Student,ID,SIS User ID,SIS Login ID,Section,Notes,Quiz (4),HW (5),Final Score
    Points Possible,,,,,,10.00,100.00,(read only)
Jo,11,007,jo,A,calm,7.00,,70
Al,12,008,al,A,,8.00,ex,80
Cy,13,009,cy,B,,9.00,44.00,90
";
    let room = class("canvas", "roster_columns.grade = \"HW (5)\"", roster);
    let said = ["`HW (5)` in 1 row", "left out 2 rows: 1 with no submission, 1 excused"];
    export(&room).exits(0).says(&said).says(&["late policy"]);
    let expected = "\u{feff}Student,ID,SIS User ID,SIS Login ID,Section,HW (5)\n    Points Possible,,,,,100.00\nJo,11,007,jo,A,100\n";
    assert_eq!(room.read(GRADEBOOK), expected);
    export_with(&room, "--existing replace").exits(0);
    assert_eq!(room.read(GRADEBOOK), expected);
}

#[test]
fn another_grade_or_a_teachers_comment_is_replaced_only_on_request() {
    let roster =
        worksheet([",95.00,100.00,Yes,-,", ",,100.00,Yes,-,See me", ",44,100.00,Yes,-,Ill"]);
    let room = class("moodle", "", &roster);
    let said = ["`11` (Jo) has the grade 95.00, where ours is 100", "`12` (Al) has the comment"];
    lacks(&export(&room).exits(2).says(&said).says(&["--existing keep"]).err, &["`13`"]);
    export_with(&room, "--force").exits(2);
    assert!(!room.path("out").exists());
    export_with(&room, "--existing keep").exits(0).says(&["2 with an existing grade"]);
    assert_eq!(sheet(&room, GRADEBOOK).len(), 1);
    export_with(&room, "--existing replace").exits(0);
    assert_eq!(column(&room, GRADEBOOK, "Grade"), ["100", "60"]);
}

#[test]
fn our_own_grade_and_comment_are_no_conflict() {
    let adjustment = "[[adjustment]]\nteam = \"12\"\npoints = -60\nreason = \"<b> & co; =1\"";
    let room = class("moodle", "grades = \"scaled\"", &out_of("50"));
    room.write("contest.toml", room.read("contest.toml") + adjustment);
    export(&room).exits(0).says(&["skips a grade of 0", "`12` (Al)"]);
    let ours = column(&room, GRADEBOOK, "Feedback comments");
    assert_eq!(ours[0], "guess: ok, 100 of 100 points. Grade: 50 of 50.");

    // Moodle gives it back as plain text, and the result has changed since.
    room.write("submissions/Al_12_assignsubmission_file/a.c", "broken");
    let plain = ours[1].replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&");
    for (added, code) in [("", 0), (" Good.", 2), (" +5", 2), (" Style (+5).", 2)] {
        let rows = [("50,00", &ours[0], ""), ("", &plain, added), ("", &plain, "")]
            .map(|(grade, comment, added)| format!(",\"{grade}\",50,Yes,-,\"{comment}{added}\""));
        room.write("Grades.csv", worksheet(rows.each_ref().map(String::as_str)));
        export(&room).exits(code);
    }
    for comment in ["Grade: 45 of 50", "+++"] {
        let row = format!(",,50,Yes,-,{comment}");
        room.write("Grades.csv", worksheet([&row; 3].map(String::as_str)));
        export(&room).exits(2).says(&["--existing"]);
    }
}

#[test]
fn a_plain_rosters_grades_are_guarded_and_its_other_rows_stay() {
    let room = class("quera", "", "id,name,Grade\n11,Jo,95\n12,Al,60.0\n13,Cy,7\n");
    lacks(&export(&room).exits(2).says(&["`11` (Jo)"]).err, &["`12`"]);
    for (existing, first) in [("keep", "95"), ("replace", "100")] {
        export_with(&room, &format!("--existing {existing}")).exits(0);
        assert_eq!(column(&room, GRADEBOOK, "Grade"), [first, "60", "7"]);
    }
}

#[test]
fn another_maximum_needs_a_word_on_what_to_do() {
    let canvas =
        |most| format!("Student,ID,Section,HW (5)\nPoints Possible,,,{most}\nJo,11,,\nAl,12,,\n");
    for (site, roster, scaled, points) in [
        ("moodle", out_of("80.00"), ["80", "48"], ["80", "60"]),
        ("moodle", out_of("\"1000,00\""), ["1000", "600"], ["100", "60"]),
        ("moodle", out_of("33.33"), ["33.33", "20"], ["33.33", "33.33"]),
        ("canvas", canvas("80.00"), ["80", "48"], ["100", "60"]),
        ("canvas", canvas("\"1,000.00\""), ["1000", "600"], ["100", "60"]),
    ] {
        let room = class(site, "", &roster);
        export(&room).exits(2).says(&["grades = \"scaled\"", "grades = \"points\""]);
        let rules = room.read("contest.toml");
        for (grades, expected) in [("scaled", scaled), ("points", points)] {
            room.write("contest.toml", format!("grades = \"{grades}\"\n{rules}"));
            let warnings = export_with(&room, "").exits(0).err;
            let given = sheet(&room, GRADEBOOK).into_iter().map(|row| row[3].clone());
            assert!(Vec::from_iter(given).ends_with(&expected.map(String::from)), "{roster}");
            let is_above = grades == "points" && !roster.contains("000");
            assert_eq!(warnings.contains("`11` (Jo)"), is_above, "{warnings}");
        }
    }
    for (most, cause) in
        [("0.00", "cannot be scaled"), ("", "no maximum"), ("\"1,000\"", "not clear")]
    {
        export(&class("canvas", "grades = \"scaled\"", &canvas(most))).exits(2).says(&[cause]);
    }
}

#[test]
fn a_column_that_the_site_would_drop_is_refused() {
    let scale = out_of("\"Poor,Good\"").replace("Maximum Grade", "Scale");
    let german = out_of("\"1,2,3\"")
        .replace(TITLES, "ID,Name,Status,Bewertung,Skala,Änderbar,Geändert (Bewertung),Kommentar");
    for roster in [scale, german] {
        export(&class("moodle", "grades = \"points\"", &roster))
            .exits(2)
            .says(&["`Scale`", "Point"]);
    }
    let canvas = |top, titles: &str, most: &str| {
        let roster =
            format!("Student,ID,Section,{titles}\nPoints Possible,,,{most}\nJo,11\nAl,12\n");
        export(&class("canvas", top, &roster))
    };
    canvas("", "Guessing Final Grade (555)", "100").exits(2).says(&["passes over", "rename"]);
    canvas("", "Term (2027)", "(read only)").exits(2).says(&["(read only)"]);
    canvas("roster_columns.grade = \"Sum\"", "A (1),Sum", "100,(read only)")
        .exits(2)
        .says(&["(read only)"]);
    canvas("", "A (1),Term (2027)", "100,(read only)").exits(0).says(&["the column `A (1)`"]);
    let titles = "A (1),B (2),My Final Score (3),Term (2027)";
    canvas("", titles, "100,100,100,(read only)").exits(2).says(&["grade = \"B (2)\""]);
}

#[test]
fn moodles_locked_rows_and_drafts_are_named_and_the_worksheet_goes_first() {
    let roster = worksheet([",,100,No,-,", "Draft (not submitted),,100,Yes,-,", ",,100,No,-,"]);
    let Ran { out, err, .. } = export(&class("moodle", "", &roster)).exits(0);
    let [locked, drafts] = err.lines().collect::<Vec<_>>()[..] else { panic!("{err}") };
    assert!(locked.contains("locked") && locked.ends_with(": `11` (Jo)"), "{locked}");
    assert!(drafts.contains("draft") && drafts.ends_with(": `12` (Al)"), "{drafts}");
    let last: Vec<&str> = out.lines().rev().collect();
    contains(last[1], &["gradebook.csv", "unticked"]);
    contains(last[0], &["feedback.zip"]);
}

#[test]
fn totals_fences_and_decimal_ids_are_read_as_people_mean_them() {
    for (site, roster) in [
        ("moodle", out_of("100") + "Total,,,,300,,,\nYhteensä,,,,300,,,\n"),
        ("moodle", "id,name\n11.0,Jo\n12.0,Al\n13.0,Cy\n".into()),
        ("quera", "```csv\nid,name\n11.0,Jo\n12.00,Al\n13.0,Cy\nTotal,3\n```\n".into()),
    ] {
        let board = class(site, "", &roster).run();
        let rows = board["standings"].as_array().unwrap().iter();
        let rows: Vec<String> = rows.map(|row| picked(row, "team points").to_string()).collect();
        assert_eq!(rows, [r#"["11",100]"#, r#"["12",60]"#, r#"["13",0]"#], "{roster}");
    }
}

#[test]
fn missing_work_stops_an_export_unless_it_is_forced() {
    let refused = |room: &Room, cause: &str| {
        export(room).exits(2).says(&["missing", cause, "--force"]);
        assert!(!room.path("out").exists());
        export_with(room, "--force").exits(0).says(&[cause]);
    };
    refused(&class("quera", "", "id\n11\n"), "`12` has handed in work, but is not on the roster");

    let room = class("canvas", "", "id\n11\n");
    room.write("contest.toml", room.read("contest.toml").replace("canvas", "moodle"));
    refused(&room, "no file in submissions is for `guess`");

    let second = contest("", "").replace("name = \"Cup\"", "").replace("\"guess\"", "\"more\"");
    let room = class("quera", "", "id\n11\n12\n");
    room.write("contest.toml", room.read("contest.toml") + &second);
    room.write("submissions/Question 2/11/a.c", "");
    refused(&room, "is for `more`");

    refused(&Room::with(&(contest("", "") + &second), &["a/guess", "a/old"]), "named for `more`");
    refused(&Room::with(&contest("", "files = \"hw/{team}.c\""), &[]), "no file matches");

    let (room, _) = crate::grades::after_a_live_contest();
    room.write("contest.toml", room.read("contest.toml").replace("\"guess\"", "\"renamed\""));
    refused(&room, "uploads for `guess`");

    let (room, token) = crate::grades::after_a_live_contest();
    let older = std::fs::read(room.path("contest.results/results.sqlite")).unwrap();
    Server::start(&room, "").judged(&token, "b.c", &c_solver(""));
    room.write("contest.results/results.sqlite", older);
    refused(&room, "does not list 1 upload");
    assert_eq!(column(&room, GRADEBOOK, "points"), [""]);
}

#[test]
#[ignore = "needs Chromium"]
fn the_console_asks_what_to_do_with_an_existing_grade() {
    let room = class("quera", "", "id,grade\n11,95\n12,\n");
    room.run();
    let (token, server) = (organizers_token(&room), Server::start(&room, ""));
    let browser = crate::browser::Browser::start();
    let folder = room.path("downloads");
    let allow = serde_json::json!({ "behavior": "allow", "downloadPath": folder });
    browser.devtools("Browser.setDownloadBehavior", allow);
    browser.open(&format!("{}/organizer", server.url));
    browser.sign_in(&token);
    browser.wait_for("Download the export");
    browser.click("#export");
    browser.wait_for("`11` has the grade 95, where ours is 100");
    browser.click("#keep");
    let zip = eventually("the export", || std::fs::read(folder.join("export.zip")).ok());
    assert_eq!(file_in(&zip, "gradebook.csv"), "\u{feff}id,grade\n11,95\n12,60\n");
    contains(&file_in(&zip, "NOTES.txt"), &["filled the column `grade` in 1 row"]);
}
