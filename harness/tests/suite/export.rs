//! From a site's two files to what goes back to it.

use std::collections::BTreeMap;

use crate::support::*;
use crate::zips::*;

const MOODLE: &str = "\u{feff}Identifier,\"Full name\",\"Email address\",Status,Grade,\"Maximum Grade\",\"Grade can be changed\",\"Last modified (submission)\",\"Last modified (grade)\",\"Feedback comments\"
\"Participant 11\",\"Jo Doe\",jo@example.org,\"Submitted for grading\",,200.00,Yes,\"Monday, 1 March 2027, 9:00 AM\",-,
\"Participant 12\",\"Al Roe\",al@example.org,\"Submitted for grading - 2 hours late\",,200.00,Yes,\"Monday, 1 March 2027, 11:00 AM\",-,
\"Participant 13\",\"Al Roe\",roe@example.org,\"No submission\",,200.00,Yes,-,-,
";
const GERMAN: &str = "ID;Vollständiger Name;Status;Gruppe;Bewertung;Bestwertung;Bewertung kann geändert werden;Zuletzt geändert (Abgabe);Zuletzt geändert (Bewertung);Feedback als Kommentar
Teilnehmer/in11;Jo Doe;Zur Bewertung abgegeben;1;;95,00;Ja;-;-;
Teilnehmer/in12;Al Roe;Zur Bewertung abgegeben - 2 Stunden zu spät;1;;95,00;Ja;-;-;
";
const CANVAS: &str = "Student,ID,SIS User ID,Section,HW2 (555),Current Score
,,,,Manual Posting,
    Points Possible,,,,200.00,(read only)
\"Doe, Jo\",11,007,A,,80.5
\"Roe, Al\",12,008,A,,
\"Roe, Al\",13,009,A,,
";

pub fn sheet(room: &Room, name: &str) -> Vec<Vec<String>> {
    let mut reader =
        csv::ReaderBuilder::new().has_headers(false).from_path(room.path(name)).unwrap();
    reader.deserialize().map(Result::unwrap).collect()
}

pub fn column(room: &Room, name: &str, title: &str) -> Vec<String> {
    let rows = sheet(room, name);
    let place = rows[0].iter().position(|cell| cell == title).unwrap();
    rows[1..].iter().map(|row| row[place].clone()).collect()
}

fn pages(room: &Room) -> BTreeMap<String, String> {
    unzipped(std::fs::read(room.path("out/feedback.zip")).unwrap())
}

pub fn export(room: &Room) -> Ran {
    room.judge("run contest.toml").exits(0);
    room.judge("export contest.toml --output out")
}

/// Team 11 hands in both exercises, and 12 a zip with a solver and the auditor's starter.
fn walk_through(site: &str, roster: (&str, &str), path: fn(u32, &str, &str) -> String) -> Room {
    let room = Room::new();
    room.judge(&format!("init . --site {site}")).exits(0).says(&["download.zip", roster.0]);
    let given = "def guess_generator_1_correct(low, high):\n    yield low\n";
    let auditor =
        zipped(&[("hw/main.py", example("auditor.py")), ("hw/generators.py", given.into())]);
    let files = [
        (path(11, "Guess My Number", "main.c"), example("solver.c").into_bytes()),
        (path(11, "Write the Auditor", "solution.py"), example("complete_auditor.py").into()),
        (path(12, "Guess My Number", "one.zip"), zipped(&[("hw/main.c", example("solver.c"))])),
        (path(12, "Write the Auditor", "two.zip"), auditor),
    ];
    files.iter().for_each(|(name, bytes)| room.write(&format!("site/{name}"), bytes));
    room.shell("sh -c 'cd site && python3 -m zipfile -c ../download.zip *'").exits(0);
    room.write(roster.0, roster.1);
    assert_eq!(export(&room).exits(0).err, "");
    assert_eq!(room.read("out/submissions/auditor/12/main.py"), example("auditor.py"));
    assert_eq!(room.read("out/submissions/guess/11/main.c"), example("solver.c"));
    room
}

#[test]
fn both_exercises_go_from_moodle_and_back() {
    let room = walk_through("moodle", ("Grades.csv", MOODLE), |id, _, file| {
        format!("{}_{id}_assignsubmission_file/{file}", if id == 11 { "Jo Doe" } else { "Al Roe" })
    });
    let copied = |name| sheet(&room, name).into_iter().map(|row| [&row[..4], &row[5..9]].concat());
    assert!(copied("out/gradebook.csv").eq(copied("Grades.csv").take(3)));
    assert_eq!(column(&room, "out/gradebook.csv", "Grade"), ["200", "120"]);
    assert_eq!(
        column(&room, "out/gradebook.csv", "Feedback comments")[1],
        "Guess My Number: ok, 100 of 100 points. Write the Auditor: wrong-answer, 20 of 100 points."
    );
    contains(
        &pages(&room)["Al Roe_12_assignsubmission_file_feedback.html"],
        &["120 points in all"],
    );
    room.write("contest.toml", room.read("contest.toml").replace("# late_", "late_"));
    room.judge("export contest.toml --output out").exits(0);
    assert_eq!(column(&room, "out/gradebook.csv", "Grade"), ["200", "108"]);
    assert_eq!(column(&room, "out/submissions.csv", "late"), ["false", "false", "true", "true"]);
}

#[test]
fn both_exercises_go_from_canvas_and_back() {
    let room = walk_through("canvas", ("Grades.csv", CANVAS), |id, _, file| {
        format!("name_{id}_9{id}_{file}")
    });
    assert_eq!(
        column(&room, "out/gradebook.csv", "HW2 (555)"),
        ["Manual Posting", "200.00", "200", "120"]
    );
    contains(&pages(&room)["roeal_12_912_feedback.html"], &["Roe, Al", "120 points in all"]);

    room.write(
        "Grades.csv",
        CANVAS
            .replace(",11,", ",11.00,")
            .replace("Current Score", "Quiz (556)")
            .replace("(read only)", "150"),
    );
    room.judge("export contest.toml --output new")
        .exits(2)
        .says(&["`HW2 (555)`, `Quiz (556)`", "roster_columns"]);
    assert!(!room.path("new").exists());
    room.write(
        "contest.toml",
        "roster_columns.grade = \"quiz (556)\"\n".to_owned() + &room.read("contest.toml"),
    );
    room.judge("export contest.toml --output out --existing replace")
        .exits(0)
        .says(&["200 points scaled to 150"]);
    assert_eq!(column(&room, "out/gradebook.csv", "Quiz (556)")[2..], ["150", "90"]);
}

#[test]
fn both_exercises_go_from_quera_and_back() {
    let roster = ("roster.csv", "id;name\n11;Doe, Jo\n12;=Al\n13;Absent\n");
    let room =
        walk_through("quera", roster, |id, question, file| format!("{question}/{id}/{file}"));
    assert_eq!(
        room.read("out/gradebook.csv"),
        "\u{feff}id,name,points\n11,\"Doe, Jo\",200\n12,'=Al,120\n13,Absent,\n"
    );
    assert_eq!(Vec::from_iter(pages(&room).keys()), ["11.html", "12.html", "13.html"]);
}

#[test]
fn init_takes_the_problems_that_are_named() {
    let room = Room::new();
    room.judge("init . --site quera --problem strange-guesses").exits(0);
    room.write("download.zip", zipped(&[("strange/1/main.c", example("guesser.c"))]));
    room.write("roster.csv", "id\n1\n");
    assert_eq!(team(&room.run(), "1")["points"], 100);
    assert_eq!(room.read("contest.toml").matches("[[problem]]").count(), 1);
}

#[test]
fn moodles_sheet_is_read_in_another_language_and_as_spreadsheets_save_it() {
    let top =
        "site = \"moodle\"\nroster = \"Grades.csv\"\nlate_percent = 12.5\ngrades = \"points\"";
    let teams = ["Jo Doe_11_assignsubmission_file/a", "Al Roe_12_assignsubmission_file/a"];
    let room = Room::with(&contest(top, ""), &teams);
    room.write("Grades.csv", GERMAN);
    room.judge("run contest.toml").exits(2).says(&["`late_word`"]);
    room.write("contest.toml", contest(&format!("{top}\nlate_word = \"zu spät\""), ""));
    for saved in [
        GERMAN.to_owned(),
        GERMAN.replace('\n', ";1\n") + "Summe;;;2;;190\n",
        format!("\u{feff}sep=;\r\n{}", GERMAN.replace('\n', "\r\n").replace("95,00", "95")),
        format!("Kurs 2027;;;;;;;;;\n\n{};;;;;;;;;\n", GERMAN.replacen("ID", "Kennung", 1))
            .replace(';', "\t"),
    ] {
        room.write("Grades.csv", &saved);
        export(&room).exits(0).says(&["maximum of 95", ": `11`"]);
        assert_eq!(column(&room, "out/gradebook.csv", "Bewertung")[..2], ["95", "87.5"], "{saved}");
        contains(
            &column(&room, "out/gradebook.csv", "Feedback als Kommentar")[1],
            &["late (-12.5)"],
        );
        contains(&pages(&room)["Jo Doe_11_assignsubmission_file_feedback.html"], &["100 points"]);
    }
}

#[test]
fn any_roster_takes_grades_of_at_least_zero() {
    let top =
        "roster = \"teams.csv\"\nroster_columns = { id = \"github_username\", name = \"Who\" }";
    let adjustments = [("a", -150), ("b", 5)].map(|(team, points)| {
        format!("[[adjustment]]\nteam = \"{team}\"\npoints = {points}\nreason = \"x\"\n")
    });
    let room = Room::with(&contest(top, &adjustments.concat()), &["a"]);
    room.write("teams.csv", "Who,github_username,Grade\nAnn,a,\nBo,b,\nCy,c,7\n");
    export(&room).exits(0);
    assert_eq!(column(&room, "out/gradebook.csv", "Grade"), ["0", "5", "7"]);
}

#[test]
fn stale_and_provisional_results_stop_an_export_unless_it_is_forced() {
    let room = Room::with(&contest("", ""), &["a", "b"]);
    room.judge("export contest.toml --output out").exits(2).says(&["guessjudge run"]);
    room.run();
    room.write("submissions/b.c", c_solver(""));
    room.write("submissions/c.c", c_solver(""));
    let refused = room.judge("export contest.toml --output out").exits(2);
    refused.says(&[
        "b.c of `b` for `guess` is stale",
        "c.c of `c` for `guess` is not judged",
        "--force",
    ]);
    assert!(!room.path("out").exists());
    room.judge("export contest.toml --output out --force").exits(0);
    assert_eq!(column(&room, "out/gradebook.csv", "points"), ["100", "", ""]);
    assert_eq!(Vec::from_iter(pages(&room).keys()), ["a.html"]);
}

#[test]
fn copies_are_named_unless_they_are_the_starter_and_no_name_leaves_the_folder() {
    let room = Room::with(&contest("site = \"quera\"\nsubmissions = \"download.zip\"", ""), &[]);
    let files = [
        ("guess/1/main.c", c_solver("").into_bytes()),
        ("guess/2/hw.zip", zipped(&[("../../../$(x).c", c_solver("").replace('\n', "\r\n"))])),
        ("guess/3/main.c", example("solver.c").into()),
        ("guess/4/main.c", example("solver.c").into()),
    ];
    room.write("download.zip", zipped(&files));
    export(&room).exits(0);
    assert_eq!(
        room.read("out/submissions.csv"),
        "\u{feff}team,problem,id,time,file,verdict,points,counts,late,same_as,void,same_set\n\
         1,guess,,,main.c,ok,60,true,false,2,false,1\n2,guess,,,$(x).c,ok,60,true,false,1,false,1\n\
         3,guess,,,main.c,ok,100,true,false,,false,\n4,guess,,,main.c,ok,100,true,false,,false,\n"
    );
    assert!(room.path("out/submissions/guess/2/__x_.c").is_file());
    room.write("download.zip", zipped(&files[..1]));
    export(&room).exits(0);
    assert!(!room.path("out/submissions/guess/2").exists());
}

#[test]
fn an_export_replaces_nothing_but_an_earlier_one() {
    let room = Room::with(&contest("roster = \"in/gradebook.csv\"", ""), &["a"]);
    room.write("in/gradebook.csv", "id\na\n");
    room.write("other/submissions/keep", "mine");
    room.run();
    for folder in [".", "in", "other", "contest.toml"] {
        room.judge(&format!("export contest.toml --output {folder}"))
            .exits(2)
            .says(&["a folder of its own"]);
    }
}

#[test]
fn no_command_writes_over_what_the_contest_is_made_of() {
    let (room, _) = crate::grades::after_a_live_contest();
    room.write("contest.toml", contest("roster = \"teams.csv\"", "statement = \"pages/a.html\""));
    let files = ["pages/a.html", "submissions/a.c", "submissions/two/x.c", "submissions/two/y.c"];
    files.iter().for_each(|file| room.write(file, example("solver.c")));
    room.run();
    let upload = format!("uploads/{}", room.shell("ls contest.results/uploads").out.trim());
    let stored =
        ["results.sqlite", "receipts.jsonl", &upload].map(|name| format!("contest.results/{name}"));
    let outputs = files.into_iter().chain(stored.iter().map(String::as_str));
    let others =
        ["run contest.toml --feedback pages", "tokens contest.toml -o contest.results/lock"];
    for command in outputs
        .map(|file| format!("leaderboard contest.toml -o {file}"))
        .chain(others.map(Into::into))
    {
        room.judge(&command).exits(2).says(&["would overwrite"]);
    }
    for _ in 0..2 {
        room.judge("leaderboard contest.toml -o contest.results/board.html").exits(0);
    }
}

#[test]
fn no_title_or_cell_of_a_gradebook_is_a_formula() {
    let room = Room::with(&contest("roster = \"teams.csv\"", ""), &[]);
    room.write("teams.csv", "id,=1+1,b,c,d\na,\"\t=2+2\",x\t@y,\"\n=3\",-1.5\n");
    export(&room).exits(0);
    assert_eq!(
        sheet(&room, "out/gradebook.csv"),
        [["id", "'=1+1", "b", "c", "d", "points"], ["a", "\t'=2+2", "x\t'@y", "'\n=3", "-1.5", ""]]
    );
}

#[test]
fn the_cure_for_a_missing_result_can_be_pasted_and_allows_for_a_judge_error() {
    let room = Room::with("", &["a"]);
    room.write("my c.toml", contest("", ""));
    room.write("submissions/b.so", "");
    let contest = "'my c.toml' --results 'my results'";
    room.shell(&format!("env PATH=/none guessjudge run {contest}")).exits(3);
    room.judge(&format!("export {contest} --output out")).exits(2).says(&[
        &format!("`guessjudge run {contest}`"),
        "a.c of `a` for `guess` is not judged yet, or ended in a judge-error",
    ]);
}
