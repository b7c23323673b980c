//! Finding submissions in a course site's download, and in students' own archives.

use serde_json::{Value, json};

use crate::services::*;
use crate::support::*;
use crate::zips::*;

/// Offsets in a record of a zip's directory.
const FLAGS: usize = 8;
const CHECKSUM: usize = 16;
const SIZE: usize = 24;

fn solver() -> Vec<u8> {
    example("solver.c").into()
}

pub fn on(site: &str, top: &str, more: &str) -> Room {
    Room::with(
        &contest(&format!("site = \"{site}\"\nsubmissions = \"download.zip\"\n{top}"), more),
        &[],
    )
}

/// The board and the warnings, which are the same whether the download is zipped or unpacked.
pub fn both_ways(room: &Room, files: &[(&str, Vec<u8>)]) -> (Value, String) {
    room.write("download.zip", zipped(files));
    let packed = room.judge("run contest.toml --format json").exits(0);
    std::fs::remove_file(room.path("download.zip")).unwrap();
    files
        .iter()
        .for_each(|(name, bytes)| room.write(&format!("download.zip/unpacked/{name}"), bytes));
    assert_eq!(packed.json(), room.run());
    (packed.json(), packed.err)
}

pub fn points(board: &Value) -> Value {
    let rows = board["standings"].as_array().unwrap().iter();
    Value::Object(
        rows.map(|row| (row["team"].as_str().unwrap().into(), row["points"].clone())).collect(),
    )
}

#[test]
fn moodles_three_shapes_are_searched_to_any_depth() {
    let own = zipped(&[
        ("hw\\src\\main.c", solver()),
        ("__MACOSX/hw/._main.c", "litter".into()),
        ("hw/.git/x.c", "litter".into()),
    ]);
    let (board, warnings) = both_ways(
        &on("moodle", "", ""),
        &[
            ("Same Name_1_assignsubmission_file/main.c", solver()),
            ("Same Name_2_assignsubmission_file_/hw/src/main.c", solver()),
            ("علی کریمی_3_assignsubmission_file_my_guess.c", solver()),
            ("علی کریمی_3_assignsubmission_file_utils.go", "litter".into()),
            ("Zip Per_4_assignsubmission_file/HW.ZIP", own),
            ("Zip Per_4_assignsubmission_file/report.rar", "Rar!".into()),
            ("No Code_5_assignsubmission_onlinetext/onlinetext.html", "sorry".into()),
            ("Two Files_6_assignsubmission_file/a.c", solver()),
            ("Two Files_6_assignsubmission_file/old/b.c", c_solver("").into()),
            ("stray.c", solver()),
        ],
    );
    assert_eq!(points(&board), json!({"1": 100, "2": 100, "3": 100, "4": 100, "5": 0, "6": 0}));
    assert_eq!(team(&board, "3")["name"], "علی کریمی");
    has_verdict(result_of(&board, "6"), "load-error", &["`a.c`, `old/b.c`"]);
    contains(&warnings, &["stray.c is passed over", "onlinetext.html of `5`", "report.rar of `4`"]);
    assert_eq!(warnings.lines().count(), 3, "{warnings}");
}

#[test]
fn canvas_files_go_by_the_students_own_names_and_keep_their_late_mark() {
    let entry = "[[entry]]\nteam = \"1005\"\nfile = \"mended.c\"";
    let room = on("canvas", "roster = \"Grades.csv\"\nlate_percent = 10", entry);
    room.write("mended.c", solver());
    room.write(
        "Grades.csv",
        "Student,ID,Section,HW2 (555)\n,,,Manual Posting\n    Points Possible,,,100.00\n\"Doe, Jo\",1002,A,\n\"Roe, Al\",1003,A,\nGroup,1004,A,\nMended,1005,A,\n",
    );
    let (board, warnings) = both_ways(
        &room,
        &[
            ("doejo_LATE_1002_9001_2_3_main-1.c", solver()),
            ("roe_1003_9003_main.c", solver()),
            ("roe_1003_9004_utils.go", "litter".into()),
            ("roe_1003_9005_utils-1.go", "litter".into()),
            ("roe_1003_9006_main_test-2.go", "litter".into()),
            ("group_7_1004_9007_hw.zip", zipped(&[("main.c", solver())])),
            ("mended_LATE_1005_9008_main.c", "broken".into()),
        ],
    );
    assert_eq!(points(&board), json!({"1002": 90, "1003": 100, "1004": 100, "1005": 90}));
    assert_eq!(team(&board, "1003")["name"], "Roe, Al");
    assert_eq!(warnings, "");
}

#[test]
fn what_tools_leave_beside_a_flat_download_is_no_students_file() {
    for (site, start) in [("canvas", "doejo_11_22_"), ("moodle", "Jo_11_assignsubmission_file_")] {
        let names = ["hw/", "__MACOSX/hw/._", "hw/._", ".old/"]
            .map(|above| format!("{above}{start}main.c"));
        let (board, warnings) =
            both_ways(&on(site, "", ""), &names.each_ref().map(|name| (name.as_str(), solver())));
        assert_eq!((points(&board), warnings.as_str()), (json!({"11": 100}), ""));
    }
}

#[test]
fn the_sites_part_of_a_name_makes_no_file_litter() {
    let room = on("moodle", "", "languages = [\"c\"]");
    let (board, _) = both_ways(
        &room,
        &[
            ("Jo_1_assignsubmission_file_test.go", "package main".into()),
            (". Sukarno_2_assignsubmission_file/main.c", solver()),
        ],
    );
    has_verdict(result_of(&board, "1"), "load-error", &["test.go"]);
    has_verdict(result_of(&board, "2"), "ok", &[]);
}

#[test]
fn a_file_that_we_cannot_read_in_a_download_is_never_the_students_failure() {
    let second = contest("", "").replace("name = \"Cup\"", "").replace("\"guess\"", "\"other\"");
    let (python, own) = (example("solver.py").into_bytes(), zipped(&[("main.c", solver())]));
    for (more, files) in [
        (second.as_str(), vec![("a_1_1_a.py", python.clone())]),
        (&second, vec![("a_1_1_a.rar", python.clone()), ("a_1_2_b.zip", own.clone())]),
        ("", vec![("a_1_1_a.rar", python.clone()), ("a_1_2_b.zip", own)]),
        ("", vec![("a_1_1_a.py", python.clone()), ("a_1_2_generators.py", python)]),
    ] {
        let room = on("canvas", "", more);
        room.write("download.zip", tampered(zipped(&files), CHECKSUM, b"oops"));
        let board = room.judge("run contest.toml --format json").exits(3).json();
        has_verdict(result_of(&board, "1"), "judge-error", &["Download it again"]);
        room.judge("export contest.toml --output out").exits(2).says(&["judge-error"]);
    }
}

#[test]
fn queras_question_is_a_problems_id_or_title() {
    let (board, warnings) = both_ways(
        &on("quera", "", "title = \"حدس یک عدد\""),
        &[
            ("guess/401/main.c", solver()),
            ("guess/401/result.txt", "judge score with delay: 0".into()),
            ("حدس يك عدد/no number/hw.zip", zipped(&[("a/main.c", solver())])),
            ("Another question/402/main.c", solver()),
        ],
    );
    assert_eq!(points(&board), json!({"401": 100, "no number": 100}));
    contains(&warnings, &["Another question is passed over", "`title`"]);
    assert_eq!(warnings.lines().count(), 1, "{warnings}");
}

#[test]
fn with_several_problems_a_file_goes_by_its_name_and_then_by_its_role() {
    let problem = |id: &str, role: &str, more: &str| {
        let table = contest("", more).replace("name = \"Cup\"", "");
        table.replace("\"guess\"", &format!("\"{id}\"")).replace("solver", role)
    };
    let more = problem("asked", "guesser", "")
        + &problem("apart", "solver", "submissions = \"apart.zip\"");
    let room = on("canvas", "", &more);
    room.write("apart.zip", zipped(&[("a_1_9_any.c", solver())]));
    let guesser = || example("guesser.c").into_bytes();
    let (board, warnings) = both_ways(
        &room,
        &[
            ("a_1_1_one.c", guesser()),
            ("a_1_2_two.c", solver()),
            ("b_2_3_Guess-1.c", solver()),
            ("b_2_4_old.c", solver()),
            ("c_3_5_main.c", solver()),
            ("c_3_6_other.c", "int misnamed;".into()),
        ],
    );
    assert_eq!(points(&board), json!({"1": 300, "2": 100, "3": 100}));
    has_verdict(&team(&board, "3")["problems"]["asked"], "load-error", &["other.c"]);
    contains(&warnings, &["old.c of `2` is passed over"]);
}

#[test]
fn a_faulty_archive_is_its_own_students_load_error() {
    let good = || zipped(&[("main.c", solver())]);
    let many = |count: usize| {
        let litter = (1..count).map(|number| (format!(".git/{number}"), Vec::new()));
        zipped(&litter.chain([("main.c".into(), solver())]).collect::<Vec<_>>())
    };
    let large = || zipped(&[("main.c", vec![b' '; (1 << 20) + 1])]);
    let mut link = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    link.add_symlink("main.c", "../rival.c", zip::write::SimpleFileOptions::default()).unwrap();
    let faults = [
        ("hw.rar", "Rar!".into(), "of this kind"),
        ("hw.tar.gz", "tar".into(), "of this kind"),
        ("hw.zip", good()[..100].into(), "damaged"),
        ("hw.zip", tampered(good(), CHECKSUM, b"oops"), "damaged"),
        ("hw.zip", tampered(good(), FLAGS, &[1]), "encrypted"),
        ("hw.zip", many(1001), "more than 1000 entries"),
        ("hw.zip", large(), "limit of 1 MiB"),
        ("hw.zip", tampered(large(), SIZE, &[9, 0, 0, 0]), "Hand in"),
        ("hw.zip", zipped(&[("inner.zip", good())]), "inside an archive"),
        ("hw.zip", zipped(&[("report.pdf", "pdf")]), "no file of a known kind"),
        ("hw.zip", link.finish().unwrap().into_inner(), "symbolic link"),
    ];
    let names: Vec<String> =
        faults.iter().enumerate().map(|(id, (name, ..))| format!("guess/{id}/{name}")).collect();
    let mut files: Vec<_> =
        names.iter().zip(&faults).map(|(name, fault)| (name.as_str(), fault.1.clone())).collect();
    files.push(("guess/full/hw.zip", many(1000)));
    let (board, _) = both_ways(&on("quera", "", ""), &files);
    for (id, (_, _, cause)) in faults.iter().enumerate() {
        has_verdict(result_of(&board, &id.to_string()), "load-error", &[cause]);
    }
    has_verdict(result_of(&board, "full"), "ok", &[]);
}

#[test]
fn a_faulty_download_is_the_organizers_to_mend() {
    let room = on("quera", "", "");
    room.judge("run contest.toml").exits(2).says(&["no download at download.zip"]);
    let good = zipped(&[("guess/1/main.c", solver()), ("guess/2/main.c", solver())]);
    let mut crowded = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for number in 0..100_001 {
        crowded
            .add_directory(number.to_string(), zip::write::SimpleFileOptions::default())
            .unwrap();
    }
    for (bytes, cause) in [
        (good[..200].to_vec(), "download it again"),
        (tampered(good.clone(), SIZE, &0x8000_0001u32.to_le_bytes()), "more than 4 GiB"),
        (tampered(good.clone(), FLAGS, &[1]), "encrypted"),
        (crowded.finish().unwrap().into_inner(), "more than 100000 entries"),
    ] {
        room.write("download.zip", bytes);
        room.judge("run contest.toml").exits(2).says(&[cause]);
    }
    room.write("download.zip", tampered(good, CHECKSUM, b"oops"));
    room.judge("run contest.toml").exits(3).says(&["judge-error", "Download it again"]);
    room.write("contest.toml", room.read("contest.toml").replace("site = \"quera\"", ""));
    room.judge("run contest.toml").exits(2).says(&["set `site`"]);
}

#[test]
fn a_live_upload_may_be_a_zip_of_one_file() {
    let room = Room::with(&contest("roster = \"teams.csv\"", ""), &[]);
    let (tokens, server) = (enrol(&room, &["a"]), Server::start(&room, ""));
    let result = |files: &[(&str, Vec<u8>)]| {
        server.result(&tokens["a"], &server.upload(&tokens["a"], "hw.zip", zipped(files)))
    };
    has_verdict(
        &result(&[("a.c", solver()), ("b.c", c_solver("").into())]),
        "load-error",
        &["`hw.zip/a.c`, `hw.zip/b.c`"],
    );
    has_verdict(&result(&[("hw/main.c", solver()), ("hw/utils.go", "litter".into())]), "ok", &[]);
    room.judge("export contest.toml --output out").exits(0);
    assert_eq!(room.read("out/submissions/guess/a/main.c"), example("solver.c"));
    let listed = crate::export::sheet(&room, "out/submissions.csv");
    assert_eq!(listed[1][4..], ["hw.zip", "load-error", "0", "false", "false", "", "false", ""]);
    assert_eq!(listed[2][4..], ["main.c", "ok", "100", "true", "false", "", "false", ""]);
    assert!(
        listed[2][2].len() == 16 && listed[2][3].parse::<jiff::Timestamp>().is_ok(),
        "{listed:?}"
    );
}

/// The first release stored a zip as it came, and tried it as a library.
#[test]
fn a_zip_that_was_stored_whole_keeps_its_verdict() {
    use sha2::Digest;
    let room = Room::with(&contest("", ""), &[]);
    room.run();
    let zip = zipped(&[("main.c", solver())]);
    let digest = hex::encode(sha2::Sha256::digest(&zip));
    room.write(&format!("contest.results/uploads/{digest}"), &zip);
    let database = rusqlite::Connection::open(room.path("contest.results/results.sqlite")).unwrap();
    let row = "INSERT INTO uploads VALUES ('1', 'a', 'guess', 'hw.zip', ?, ?, 1)";
    database.execute(row, (digest, zip.len() as u32)).unwrap();
    drop(database);
    has_verdict(result_of(&room.run(), "a"), "load-error", &["an archive (ZIP)"]);
}
