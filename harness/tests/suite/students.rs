//! The player is found among whatever a student hands in, by whichever way it comes.

use serde_json::{Value, json};

use crate::downloads::{both_ways, on, points};
use crate::services::*;
use crate::support::*;
use crate::zips::*;

type Files = Vec<(String, Vec<u8>)>;

fn right() -> Vec<u8> {
    example("solver.py").into()
}

fn files(files: &[(&str, &[u8])]) -> Files {
    files.iter().map(|(name, bytes)| (name.to_string(), bytes.to_vec())).collect()
}

fn utf_16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// The results of one student's files: in a folder, in a download, zipped there, uploaded and checked.
fn every_way(files: &Files) -> Vec<Value> {
    let zip = zipped(files);
    let room = Room::with(&contest("roster = \"teams.csv\"", ""), &[]);
    room.write("submissions/zipped/hw.zip", &zip);
    let tokens = enrol(&room, &["loose", "zipped", "live"]);
    let is_flat = files.iter().all(|(name, _)| !name.contains('/'));
    if is_flat {
        files
            .iter()
            .for_each(|(name, bytes)| room.write(&format!("submissions/loose/{name}"), bytes));
    }
    let board = room.run();
    let mut results = vec![result_of(&board, "zipped").clone()];
    results.extend(is_flat.then(|| result_of(&board, "loose").clone()));
    results.push(room.check("hw.zip", &zip, "--contest contest.toml"));
    let (server, token) = (Server::start(&room, ""), &tokens["live"]);
    results.push(server.result(token, &server.upload(token, "hw.zip", &zip)));

    let site = on("quera", "", "");
    let own = files.iter().map(|(name, bytes)| (format!("guess/1/{name}"), bytes.clone()));
    site.write(
        "download.zip",
        zipped(&Vec::from_iter(own.chain([("guess/2/hw.zip".into(), zip)]))),
    );
    let board = site.run();
    results.extend(["1", "2"].map(|id| result_of(&board, id).clone()));
    results
}

#[test]
fn the_one_player_is_judged_whatever_lies_beside_it() {
    let (right, text) = (right(), example("solver.py"));
    let test = b"from main import guess_my_number\ndef test_it(): yield guess_my_number(None)";
    let mut environment = files(&[("hw/main.py", &right), ("hw/any name/pyvenv.cfg", b"home = /")]);
    let rival = b"def guess_my_number(game): pass";
    environment.extend((0..1100).map(|n| (format!("hw/any name/lib/x/{n}.py"), rival.to_vec())));
    for files in [
        environment,
        files(&[("main.py", &right), ("pyvenv.cfg", b""), ("bin/activate_this.py", rival)]),
        files(&[
            ("main.py", &right),
            ("test_main.py", test),
            ("__init__.py", b""),
            ("tempCodeRunnerFile.py", rival),
            ("helper.py", b"import main\nprint(main.guess_my_number)"),
            ("report.docx", b"PK"),
        ]),
        files(&[("guess.py", &right), ("guess (1).py", text.replace('\n', "\r\n").as_bytes())]),
        files(&[("guess.py.txt", &right)]),
        files(&[("guess.py", &utf_16(&text))]),
        files(&[("guess.c", &utf_16(&example("solver.c")))]),
        files(&[("guess.py", &[b"# caf\xe9\n", &right[..]].concat())]),
        files(&[("guess.py", &[b"# coding: gbk\n# \xd6\xd0\n", &right[..]].concat())]),
    ] {
        for result in every_way(&files) {
            assert_eq!(result["points"], 100, "{}: {}", files[0].0, result["message"]);
        }
    }
}

#[test]
fn what_cannot_be_judged_is_a_load_error_that_names_it() {
    let other = [&right()[..], b"# newer\n"].concat();
    for (files, names) in [
        (
            files(&[("guess.py", &right()), ("guess (1).py", &other)]),
            ["guess.py`", "guess (1).py`"],
        ),
        (files(&[("hw.ipynb", b"{}"), ("hw.docx", b"PK")]), ["hw.ipynb`", "hw.docx`"]),
    ] {
        every_way(&files).iter().for_each(|result| has_verdict(result, "load-error", &names));
    }
}

#[test]
fn a_lone_file_may_hide_its_extension_or_be_utf_16() {
    let room = Room::with(&contest("roster = \"teams.csv\"", ""), &[]);
    let (token, wide) =
        (enrol(&room, &["a", "b"]).remove("a").unwrap(), utf_16(&example("solver.py")));
    room.write("submissions/b.py.txt", &wide);
    has_verdict(result_of(&room.run(), "b"), "ok", &[]);
    has_verdict(&room.check("a.py.txt", &wide, ""), "ok", &[]);
    room.judge("replay a.py.txt --secret 3 --debug").exits(0);
    let server = Server::start(&room, "");
    has_verdict(&server.result(&token, &server.upload(&token, "a.py.txt", wide)), "ok", &[]);
}

#[test]
fn with_two_problems_counts_come_off_a_name_and_rivals_are_named() {
    let hard = contest("", "").replace("name = \"Cup\"", "").replace("\"guess\"", "\"hard\"");
    let room = on("canvas", "", &hard);
    let other = || [&right()[..], b"# newer\n"].concat();
    let (board, _) = both_ways(
        &room,
        &[
            ("a_1_1_guess-1-1.py", right()),
            ("a_1_2_hard (1).py", other()),
            ("b_2_1_guess.py", right()),
            ("b_2_2_guess (1).py", other()),
            ("c_3_1_guess.py", right()),
            ("c_3_2_main.py", other()),
            ("d_4_1_guess.py", right()),
            ("d_4_2_hard.py", right()),
            ("d_4_3_test_guess.py", "import guess".into()),
            ("e_5_1_guess.py", right()),
            ("e_5_2_second.ipynb", "{}".into()),
        ],
    );
    assert_eq!(points(&board), json!({"1": 200, "2": 0, "3": 200, "4": 200, "5": 100}));
    has_verdict(result_of(&board, "2"), "load-error", &["`guess.py`", "`guess (1).py`"]);
    has_verdict(&team(&board, "5")["problems"]["hard"], "load-error", &["second.ipynb"]);
}

#[test]
fn check_asks_which_of_a_zips_players_is_meant() {
    let room = Room::new();
    let auditor = example("complete_auditor.py");
    room.write("hw.zip", zipped(&files(&[("a.py", &right()), ("b.py", auditor.as_bytes())])));
    room.judge("check hw.zip").exits(2).says(&["`a.py`, `b.py`", "--role"]);
    room.judge("check hw.zip --role auditor").exits(0).says(&["100 points for b.py"]);
}

#[test]
fn a_virtual_environment_counts_toward_no_size() {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let stored =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    let large = vec![0; 65 << 20];
    for (name, bytes) in [("a.py", &right()), ("e/pyvenv.cfg", &vec![]), ("e/lib/a.so", &large)] {
        zip.start_file(name, stored).unwrap();
        std::io::Write::write_all(&mut zip, bytes).unwrap();
    }
    let (room, zip) = (Room::new(), zip.finish().unwrap().into_inner());
    has_verdict(&room.check("hw.zip", &zip, ""), "ok", &[]);
}

#[test]
fn two_entries_of_one_path_are_both_seen_and_bzip2_and_deflate64_are_read() {
    let room = on("quera", "", "");
    room.write("right.py", right());
    let script = "import warnings, zipfile as z
warnings.simplefilter('ignore')
text = open('right.py').read()
with z.ZipFile('twice.zip', 'w') as own:
    own.writestr('a.py', text + '#'), own.writestr('a.py', text)
with z.ZipFile('bzip2.zip', 'w', z.ZIP_BZIP2) as own:
    own.writestr('a.py', text)
with z.ZipFile('lzma.zip', 'w', z.ZIP_LZMA) as own:
    own.writestr('a.py', text)
with z.ZipFile('download.zip', 'w', z.ZIP_BZIP2) as site:
    site.writestr('guess/loose/a.py', text + '#'), site.writestr('guess/loose/a.py', text)
    for name in 'twice', 'bzip2', 'lzma', 'deflate64':
        site.write(name + '.zip', f'guess/{name}/hw.zip')
";
    room.write("pack.py", script);
    // A deflate stream with no match of 258 bytes is a Deflate64 one too.
    room.write("deflate64.zip", tampered(zipped(&[("a.py", right())]), 10, &[9]));
    room.shell("python3 pack.py").exits(0);
    let board = room.run();
    for id in ["loose", "twice"] {
        has_verdict(result_of(&board, id), "load-error", &["several files", "a.py`, `"]);
    }
    has_verdict(result_of(&board, "lzma"), "load-error", &["another method"]);
    for id in ["bzip2", "deflate64"] {
        has_verdict(result_of(&board, id), "ok", &[]);
    }
}

#[test]
fn a_download_that_is_cut_short_is_damaged_even_with_a_whole_zip_inside() {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let stored =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for name in ["guess/1/hw.zip", "guess/2/hw.zip"] {
        zip.start_file(name, stored).unwrap();
        std::io::Write::write_all(&mut zip, &zipped(&[("guess/3/a.py", right())])).unwrap();
    }
    let (room, whole) = (on("quera", "", ""), zip.finish().unwrap().into_inner());
    for kept in (whole.len() / 3..whole.len()).step_by(97) {
        room.write("download.zip", &whole[..kept]);
        room.judge("run contest.toml").exits(2).says(&["damaged"]);
    }
}

#[test]
fn a_moodle_groups_work_is_its_members_and_nobody_elses() {
    let room = on("moodle", "roster = \"Grades.csv\"", "");
    let members = ["Red", "Blue", "Red", "R&D_1", "Default group", "Twin", ""].iter().zip(11..);
    let rows: String =
        members.map(|(group, id)| format!("Participant {id},S{id},{group}\n")).collect();
    room.write("Grades.csv", format!("Identifier,Full name,Group\n{rows}"));
    let folders = ["Red_12", "Ramp;D 1_17", "Default group", "Twin_1", "Twin_2", "Gone_12"]
        .map(|group| format!("{group}_assignsubmission_file/a.py"));
    let (board, warnings) =
        both_ways(&room, &folders.each_ref().map(|name| (name.as_str(), right())));
    let expected = json!({"11": 100, "12": 0, "13": 100, "14": 100, "15": 100, "16": 0, "17": 0});
    assert_eq!(points(&board), expected);
    contains(&warnings, &["`Twin` is credited to nobody", "`Gone` is credited to nobody"]);
    room.judge("export contest.toml --output out").exits(2).says(&["`Gone`"]);
}

#[test]
fn a_name_may_begin_with_a_dot_or_be_decomposed_but_not_be_anothers() {
    let room = on("moodle", "roster = \"Grades.csv\"", "");
    room.write("Grades.csv", "Identifier,Full name\nP 1,.Net Fan\nP 2,Zoë\nP 3,.\nP 4,Bo\n");
    let folders = [".Net Fan_1", "Zoe\u{308}_2", "._3", "Red_4"]
        .map(|student| format!("{student}_assignsubmission_file/a.py"));
    let (board, warnings) =
        both_ways(&room, &folders.each_ref().map(|name| (name.as_str(), right())));
    assert_eq!(points(&board), json!({"1": 100, "2": 100, "3": 100, "4": 100}));
    assert_eq!(warnings.lines().count(), 1, "{warnings}");
    room.judge("export contest.toml --output out").exits(2).says(&["calls `4` Red"]);
    room.judge("export contest.toml --output out --force").exits(0);
    assert_eq!(crate::export::sheet(&room, "out/gradebook.csv").len(), 1 + 3);
}

#[test]
fn a_second_moodle_download_needs_a_contest_of_its_own() {
    let room = on("moodle", "", "");
    room.write("download.zip", zipped(&[("A_1_assignsubmission_file/a.py", right())]));
    room.write("second.zip", zipped(&[("A_51_assignsubmission_file/a.py", right())]));
    room.run();
    let second = contest("", "submissions = \"second.zip\"").replace("name = \"Cup\"", "");
    room.write(
        "contest.toml",
        room.read("contest.toml") + &second.replace("\"guess\"", "\"more\""),
    );
    for (command, code) in [("run", 2), ("export -o out", 2), ("leaderboard", 0), ("repair", 0)] {
        let ran = room.judge(&format!("{command} contest.toml"));
        ran.exits(code).says(&["one contest for each assignment"]);
    }
}

fn program() -> Vec<u8> {
    example("solver_program.py").into()
}

#[test]
fn a_program_is_judged_whatever_lies_beside_it() {
    let room = on("quera", "", "programs = true\nstarters = \"handout\"");
    let stub: &[u8] = b"def guess_my_number(game):\n    pass\n";
    let stub_program: &[u8] = b"int main(void) { return 0; }\n";
    room.write("handout/guess.py", stub);
    room.write("handout/guess.c", stub_program);
    let besides: [&[(&str, &[u8])]; 6] = [
        &[("guess.py", stub), ("guess.c", stub_program)],
        &[("guess.py", b"# To do: guess_my_number\n")],
        &[("test_main.py", b"def guess_my_number(game): yield")],
        &[("MainTest.java", b"class MainTest { void runs() { Main.main(null); } }")],
        &[("testing_tool.py", b"import sys\nsys.stdin.read()")],
        &[("build/CMakeFiles/3.28/CompilerIdC/CMakeCCompilerId.c", b"int main() { return 1; }")],
    ];
    let mut download = Files::new();
    for (student, beside) in besides.into_iter().enumerate() {
        for (name, bytes) in [files(beside), files(&[("main.py", &program())])].concat() {
            download.push((format!("guess/{student}/{name}"), bytes));
        }
    }
    room.write("download.zip", zipped(&download));
    let all_right = json!({"0": 100, "1": 100, "2": 100, "3": 100, "4": 100, "5": 100});
    assert_eq!(points(&room.run()), all_right);
}

#[test]
fn with_two_problems_a_program_goes_to_the_one_that_takes_it() {
    let second = contest("", "programs = true").replace("name = \"Cup\"", "");
    let room = on("canvas", "", &second.replace("\"guess\"", "\"lines\""));
    let (board, _) = both_ways(&room, &[("a_1_1_main.py", program())]);
    assert_eq!(team(&board, "1")["problems"]["lines"]["points"], 100);
    assert!(team(&board, "1")["problems"].get("guess").is_none());
}

#[test]
fn check_takes_from_a_zip_the_file_that_run_would_give_that_problem() {
    let second = contest("", "").replace("name = \"Cup\"", "").replace("\"guess\"", "\"hard\"");
    let room = Room::with(&(contest("", "") + &second), &[]);
    let zip = zipped(&[("guess.py", right()), ("hard.c", c_solver("").into())]);
    for (problem, points) in [("guess", 100), ("hard", 60)] {
        let options = format!("--contest contest.toml --problem {problem}");
        assert_eq!(room.check("hw.zip", &zip, &options)["points"], points);
    }
}

#[test]
fn a_library_and_a_named_program_go_before_a_helper_that_reads_input() {
    let room = Room::with(&contest("", "programs = true"), &[]);
    room.compile("submissions/built/player.so", &example("solver.c"), "");
    room.write(
        "submissions/named/guess.c",
        example("solver_program.c").replace("main(", "main\n("),
    );
    for team in ["built", "named"] {
        room.write(&format!("submissions/{team}/try_it.py"), "input()");
    }
    assert_eq!(points(&room.run()), json!({"built": 100, "named": 100}));
}

#[test]
fn a_moodle_group_gets_one_page_under_its_own_number() {
    let more = "[[adjustment]]\nteam = \"11\"\npoints = -5\nreason = \"copied work\"";
    let room = on("moodle", "roster = \"Grades.csv\"", more);
    let rows = "Participant 11,Ann,Red\nParticipant 12,Bob,Blue\nParticipant 13,Cy,Red\n";
    room.write("Grades.csv", format!("Identifier,Full name,Group\n{rows}"));
    room.write("download.zip", zipped(&[("Red_12_assignsubmission_file/a.py", right())]));
    room.run();
    room.judge("export contest.toml --output out").exits(0);
    let pages = unzipped(std::fs::read(room.path("out/feedback.zip")).unwrap());
    let name = "Red_12_assignsubmission_file_feedback.html";
    assert_eq!(Vec::from_iter(pages.keys()), [name]);
    contains(&pages[name], &["Red", "100 of 100"]);
    lacks(&pages[name], &["Ann", "copied work"]);
}

#[test]
fn a_group_is_told_from_a_student_in_any_language_and_without_names() {
    let judged = |sheet: &str, folder: &str| {
        let room = on("moodle", "roster = \"Grades.csv\"", "");
        room.write("Grades.csv", sheet);
        let path = format!("{folder}_assignsubmission_file/a.py");
        let (board, warnings) = both_ways(&room, &[(&path, right())]);
        (points(&board), warnings.contains("credited to nobody"))
    };
    let dutch = "Identificatie,Volledige naam,Groep,Cijfer,Maximumcijfer\n\
        Deelnemer 11,Ann Ash,Groep de Vries,,100\nDeelnemer 12,Bob de Wit,Blauw,,100\n";
    assert_eq!(judged(dutch, "Groep de Vries_12"), (json!({"11": 100, "12": 0}), false));
    let anonymous = "Identifier,Status,Group\nParticipant 11,,Red\nParticipant 12,,Blue\n";
    assert_eq!(judged(anonymous, "Participant_11"), (json!({"11": 100, "12": 0}), false));
    assert_eq!(judged(anonymous, "Green_11"), (json!({"11": 0, "12": 0}), true));
}

#[test]
fn numbers_in_a_canvas_files_own_name_are_no_students_id() {
    let room = on("canvas", "roster = \"Grades.csv\"", "");
    room.write("Grades.csv", "Student,ID,Section\nBob,12,A\n");
    let (board, _) = both_ways(&room, &[("newkid_77_901_hw_12_3_guess.py", right())]);
    assert_eq!(points(&board), json!({"12": 0, "77": 100}));
}
