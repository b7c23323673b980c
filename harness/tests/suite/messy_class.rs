//! A class of 30 from each site, with all its usual mess, goes to a sheet that is right.

use std::collections::BTreeMap;

use crate::export::sheet;
use crate::support::*;
use crate::zips::*;

/// What a student hands in for each exercise, and the points out of 200 that it earns.
type Work = ([Vec<(&'static str, Vec<u8>)>; 2], Option<u32>);

fn work(student: usize) -> Work {
    let [solver, auditor, starter] =
        ["solver.py", "complete_auditor.py", "auditor.py"].map(|name| example(name).into_bytes());
    let wide = format!("\u{feff}{}", example("solver.py"));
    let wide = wide.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let project = zipped(&[
        ("hw/main.py", &solver[..]),
        ("hw/test_main.py", b"from main import guess_my_number"),
        ("hw/env/pyvenv.cfg", b""),
        ("hw/env/lib/a.py", b"def guess_my_number(game): pass"),
    ]);
    let rival = [&solver[..], b"#"].concat();
    match student % 10 {
        0 => ([vec![("guess.py", solver)], vec![("auditor.py", auditor)]], Some(200)),
        1 => ([vec![("hw.zip", project)], vec![("solution (1).py", auditor)]], Some(200)),
        2 => ([vec![("guess.py.txt", wide)], vec![("auditor-1.py", starter)]], Some(120)),
        3 => ([vec![("main.c", c_solver("").into())], vec![]], Some(25)),
        4 => ([vec![("hw.ipynb", "{}".into())], vec![("hw.docx", "PK".into())]], Some(0)),
        5 => ([vec![], vec![]], None),
        6 => (
            [vec![("guess.py", solver), ("guess (1).py", rival)], vec![("a.py", auditor)]],
            Some(100),
        ),
        7 => ([vec![("a.py", [b"# caf\xe9\n", &solver[..]].concat())], vec![]], Some(100)),
        8 => ([vec![], vec![("guess.py", auditor), ("__init__.py", vec![])]], Some(100)),
        _ => ([vec![("main.py", solver), ("notes.pdf", "%PDF".into())], vec![]], Some(100)),
    }
}

fn name(student: usize) -> String {
    format!("{} S{student}", [".Dot", "Zoë", "علی", "O'Neil"][student % 4])
}

/// `path` gets a student's number, the question's title and the file. `row` gets the number.
fn graded(
    site: &str,
    (roster, header): (&str, &str),
    row: fn(usize) -> String,
    path: fn(usize, &str, &str) -> String,
) -> Vec<Vec<String>> {
    let room = Room::new();
    room.judge(&format!("init . --site {site}")).exits(0);
    let mut files = Vec::new();
    for student in 100..130 {
        for (own, question) in
            work(student).0.into_iter().zip(["Guess My Number", "Write the Auditor"])
        {
            files.extend(
                own.into_iter().map(|(file, bytes)| (path(student, question, file), bytes)),
            );
        }
    }
    room.write("download.zip", zipped(&files));
    let rows: Vec<String> = (100..130).map(row).collect();
    room.write(roster, format!("\u{feff}{header}\r\n{}\r\nTotal\r\n\r\n", rows.join("\r\n")));
    crate::export::export(&room).exits(0);
    sheet(&room, "out/gradebook.csv")
}

/// The grades in that column are the points, out of `maximum`.
fn assert_right(rows: &[Vec<String>], [id, grade]: [usize; 2], maximum: f64) {
    let number = |row: &Vec<String>| row[id].replace("Participant ", "").parse::<f64>().unwrap();
    let given =
        rows.iter().filter_map(|row| Some((number(row) as usize, row[grade].parse().ok()?)));
    let due = (100..130).filter_map(|id| Some((id, f64::from(work(id).1?) * maximum / 200.0)));
    assert_eq!(BTreeMap::<usize, f64>::from_iter(given), due.collect());
}

#[test]
fn from_moodle() {
    let header =
        "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade),Feedback comments";
    let rows = graded(
        "moodle",
        ("Grades.csv", header),
        |id| format!("Participant {id},{},Submitted,,100.00,-,", name(id)),
        |id, _, file| {
            let name = name(id).replace('ë', "e\u{308}").replace('\'', "");
            format!("{name}_{id}_assignsubmission_file/{file}")
        },
    );
    assert_eq!(rows.len(), 1 + 27);
    assert_right(&rows[1..], [0, 3], 100.0);
}

#[test]
fn from_canvas() {
    let header =
        "Student,ID,Section,HW2 (555),Final Score\n    Points Possible,,,\"1,000.00\",(read only)";
    let rows = graded(
        "canvas",
        ("Grades.csv", header),
        |id| format!("{},{id},A,{},5", name(id), if id % 10 == 5 { "44.00" } else { "" }),
        |id, _, file| format!("student_{id}_9{id}_{file}"),
    );
    assert_eq!(rows.len(), 2 + 27);
    assert_right(&rows[2..], [1, 3], 1000.0);
}

#[test]
fn from_quera() {
    let rows = graded(
        "quera",
        ("roster.csv", "ID;Name"),
        |id| format!("{id}.0;{}", name(id)),
        |id, question, file| format!("{question}/{id}/{file}"),
    );
    assert_eq!(rows.len(), 1 + 30);
    assert_right(&rows[1..], [0, 2], 200.0);
}
