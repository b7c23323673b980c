//! Problems in the Kattis package format, and `verify`.

use std::fs;
use std::io::Cursor;
use std::os::unix::fs::symlink;

use serde_json::{Value, json};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::browser::Browser;
use crate::interactors::{BISECTION, INTERACTOR};
use crate::services::*;
use crate::support::*;
use crate::zips::zipped;

const CONTEST: &str =
    "name = \"Cup\"\nseed = \"sesame\"\n[[problem]]\nid = \"guess\"\npackage = \"p\"\n";
const LEGACY: &str =
    "name: Hidden Number\nvalidation: custom interactive\nlimits: { time_limit: 1 }\n";
const CURRENT: &str = "problem_format_version: 2025-09\nname: Hidden Number\ntype: [scoring, interactive]\nlimits: { time_limit: 1 }\n";
const CHECK: &str = "--contest contest.toml";

type Files = Vec<(String, String)>;

/// A sample with the secret 50, and the groups `small` (3 and 7) and `large` (77 and 93).
fn files(config: &str, more: &[(&str, &str)]) -> Files {
    let validator =
        if config.contains("2025") { "output_validator/v.c" } else { "output_validators/v/v.c" };
    let mut files =
        vec![("problem.yaml".into(), config.into()), (validator.into(), INTERACTOR.into())];
    let cases = [
        ("sample/1", 50),
        ("secret/1-small/a", 3),
        ("secret/1-small/b", 7),
        ("secret/2-large/a", 77),
        ("secret/2-large/b", 93),
    ];
    for (case, secret) in cases {
        files.push((format!("data/{case}.in"), format!("{secret}\n")));
        files.push((format!("data/{case}.ans"), String::new()));
    }
    files.retain(|(name, _)| more.iter().all(|(other, _)| name != other));
    files.extend(more.iter().map(|&(name, text)| (name.into(), text.into())));
    files
}

fn room_with(files: &Files) -> Room {
    let room = Room::with(CONTEST, &[]);
    files.iter().for_each(|(name, text)| room.write(&format!("p/{name}"), text));
    room
}

/// Groups worth 30 and 70, as olympiads write them.
fn scored(more: &[(&str, &str)]) -> Files {
    let groups = [
        ("data/testdata.yaml", "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample\n"),
        ("data/secret/testdata.yaml", "grader_flags: first_error accept_if_any_accepted\n"),
        (
            "data/secret/1-small/testdata.yaml",
            "on_reject: break\naccept_score: 30\ngrader_flags: min\n",
        ),
        (
            "data/secret/2-large/testdata.yaml",
            "on_reject: break\naccept_score: 70\ngrader_flags: min\n",
        ),
    ];
    let mut all = groups.to_vec();
    all.retain(|(name, _)| more.iter().all(|(other, _)| name != other));
    all.extend(more);
    files(&format!("{LEGACY}type: scoring\ngrading: {{ show_test_data_groups: true }}\n"), &all)
}

/// A bisection that runs `statement` before it gives this `secret` as its answer.
fn but_at(secret: u32, statement: &str) -> String {
    BISECTION.replace(
        "print('!'",
        &format!("import time\nif low == {secret}:\n    {statement}\nprint('!'"),
    )
}

const SPINS: &str = "while time.process_time() < 9: pass";

fn groups(result: &Value) -> Value {
    let groups = result["groups"].as_array().unwrap_or_else(|| panic!("{result}"));
    groups.iter().map(|group| picked(group, "name verdict points")).collect()
}

#[test]
fn a_pass_fail_package_runs_from_a_folder_or_a_zip() {
    let package = files(LEGACY, &[]);
    let room = room_with(&package);
    let won = room.check("a.py", BISECTION, CHECK);
    assert_eq!(
        picked(&won, "verdict points coverage tiers games"),
        json!(["ok", 100, "listed", [], 5])
    );
    let lost = room.check("b.py", but_at(7, "low = 8"), CHECK);
    assert_eq!(picked(&lost, "verdict points"), json!(["wrong-answer", 0]));
    assert_eq!(lost["witness"]["case"], "secret/1-small/b");
    room.judge(&format!("replay b.py {CHECK} --case secret/1-small/b")).exits(1).says(&["! 8"]);
    room.judge(&format!("replay b.py {CHECK} --case secret/nothing"))
        .exits(2)
        .says(&["secret/1-small/a"]);

    let in_a_folder: Files =
        package.iter().map(|(name, text)| (format!("top/{name}"), text.clone())).collect();
    room.write("p.zip", zipped(&in_a_folder));
    room.write("contest.toml", CONTEST.replace("\"p\"", "\"p.zip\"\npoints = 7"));
    assert_eq!(figures(&room.check("a.py", BISECTION, CHECK))[0], Some(7));
}

#[test]
fn a_limit_loses_only_its_own_group() {
    let room = room_with(&scored(&[]));
    let result = room.check("a.py", but_at(3, SPINS), CHECK);
    assert_eq!(picked(&result, "verdict points"), json!(["time-limit", 70]));
    assert_eq!(
        groups(&result),
        json!([
            ["sample", "ok", 0],
            ["secret/1-small", "time-limit", 0],
            ["secret/2-large", "ok", 70]
        ])
    );
    room.judge(&format!("check a.py {CHECK}")).exits(1).says(&["secret/2-large", "70"]);
}

#[test]
fn a_validators_score_and_flags_reach_a_grader_of_the_packages_own() {
    let validator = "#!/usr/bin/env pyhton\nimport sys\nprint('go', flush=True)\n\
        open(sys.argv[3] + 'score.txt', 'w').write(str(int(open(sys.argv[1]).read()) * float(sys.argv[4])))\n\
        sys.exit(42 if sys.stdin.readline() else 43)\n";
    let grader = "import sys\nprint('AC', max(float(line.split()[1]) for line in sys.stdin) / int(sys.argv[1]))\n";
    let mut package = files(
        "type: scoring\nvalidation: custom interactive score\nvalidator_flags: 2\nlimits: { time_limit: 1 }\n",
        &[
            ("output_validators/v.py", validator),
            ("graders/g.py", grader),
            ("data/testdata.yaml", "range: 0 1000\ngrader_flags: ignore_sample\n"),
            ("data/secret/testdata.yaml", "grader_flags: sum\n"),
            ("data/secret/2-large/testdata.yaml", "grading: custom\ngrader_flags: 9\n"),
        ],
    );
    package.retain(|(name, _)| !name.ends_with("v.c"));
    let result = room_with(&package).check("a.py", "print(1)\ninput()\n", CHECK);
    // (3 + 7) * 2 + 93 * 2 / 9
    assert_eq!(picked(&result, "verdict points"), json!(["ok", 40.67]));
}

#[test]
fn a_drafts_score_multiplier_is_not_passed_over() {
    let validator = "import sys\nopen(sys.argv[3] + 'score_multiplier.txt', 'w').write('0.5')\n\
        sys.exit(42 if sys.stdin.readline() else 43)\n";
    let draft = CURRENT.replace("2025-09", "2023-07-draft");
    let mut package = files(&draft, &[("output_validator/v.py", validator)]);
    package.retain(|(name, _)| !name.ends_with("v.c"));
    let result = room_with(&package).check("a.py", "print(1)\n", CHECK);
    has_verdict(&result, "judge-error", &["score_multiplier.txt", "2025-09"]);
}

#[test]
fn the_version_of_2025_has_groups_that_require_others() {
    let room = room_with(&files(
        CURRENT,
        &[
            ("data/secret/1-small/test_group.yaml", "max_score: 40\nscore_aggregation: sum\n"),
            (
                "data/secret/2-large/test_group.yaml",
                "max_score: 60\nrequire_pass: secret/1-small\n",
            ),
        ],
    ));
    for (source, points) in
        [(BISECTION.into(), 100), (but_at(93, "low = 1"), 40), (but_at(7, "low = 1"), 20)]
    {
        assert_eq!(figures(&room.check("a.py", source, CHECK))[0], Some(points));
    }
}

#[test]
fn links_within_a_package_are_followed_and_equal_cases_are_played_once() {
    let room = room_with(&scored(&[]));
    for extension in ["in", "ans"] {
        let link = room.path(&format!("p/data/secret/2-large/c.{extension}"));
        symlink(format!("../1-small/a.{extension}"), link).unwrap();
    }
    assert_eq!(picked(&room.check("a.py", BISECTION, CHECK), "points games"), json!([100, 5]));
    assert_eq!(figures(&room.check("a.py", but_at(3, "low = 1"), CHECK))[0], Some(0));
}

#[test]
fn nothing_outside_a_package_is_read() {
    let refuses = |room: &Room, phrase: &str| {
        room.write("a.py", BISECTION);
        room.judge(&format!("check a.py {CHECK}")).exits(2).says(&[phrase]);
    };
    for target in ["../../../outside", "ROOM/outside", "../../../p/../outside"] {
        let room = room_with(&files(LEGACY, &[("data/secret/z.ans", "")]));
        room.write("outside", "1\n");
        let target = target.replace("ROOM/", room.path("").to_str().unwrap());
        symlink(&target, room.path("p/data/secret/z.in")).unwrap();
        refuses(&room, "leads out of the package");

        let mut zip = ZipWriter::new_append(Cursor::new(zipped(&files(LEGACY, &[])))).unwrap();
        zip.add_symlink("data/secret/z.in", &target, SimpleFileOptions::default()).unwrap();
        fs::remove_dir_all(room.path("p")).unwrap();
        room.write("p", zip.finish().unwrap().into_inner());
        refuses(&room, "leads out of the package");
    }
    let room = room_with(&files(LEGACY, &[]));
    symlink("..", room.path("p/data/secret/again")).unwrap();
    refuses(&room, "in a circle");
    let room = Room::with(CONTEST, &[]);
    room.write("p", zipped(&files(LEGACY, &[("output_validators/v/../../../made.h", "")])));
    refuses(&room, "outside the package");
    room.write("p", "no zip");
    refuses(&room, "neither a folder nor a sound zip");
}

#[test]
fn what_could_change_a_result_is_never_passed_over() {
    let config = |more: &str| files(&format!("{LEGACY}{more}\n"), &[]);
    let with = |name, text| files(LEGACY, &[(name, text)]);
    let mut only_a_sample = files(LEGACY, &[]);
    only_a_sample.retain(|(name, _)| !name.contains("secret"));
    for (package, phrases) in [
        (files("name: Sum\n", &[]), &["not interactive"][..]),
        (files(&CURRENT.replace("scoring", "multi-pass"), &[]), &["multi-pass"]),
        (files(&format!("{CURRENT}constants: {{ n: 5 }}\n"), &[]), &["`constants`"]),
        (files("validation: custom interactive\n", &[]), &["time limit", "guessjudge verify"]),
        (config("type: scoring\ngrading: { objective: min }"), &["objective: min"]),
        (config("limts: 3"), &["problem.yaml", "limts", "4"]),
        (with("include/c/grader.h", ""), &["`include/`"]),
        (with("output_validators/w.py", ""), &["several programs"]),
        (with("output_validators/v/v.c", "int main(void) {\n oops }"), &["v.c:2"]),
        (with("data/secret/z.in", "1"), &["data/secret/z.ans is missing"]),
        (
            with("data/secret/testdata.yaml", "on_reject: stop"),
            &["data/secret/testdata.yaml", "on_reject"],
        ),
        (with("data/testdata.yaml", "grading: custom"), &["graders/"]),
        (only_a_sample, &["no test data"]),
        (
            scored(&[("data/secret/1-small/testdata.yaml", "accept_score: 31\ngrader_flags: min")]),
            &["wins every game", "the score 101"],
        ),
        (
            files(
                LEGACY,
                &[("data/testdata.yaml", "grading: custom"), ("graders/g.py", "exit(3)")],
            ),
            &["the grader exited with status 3"],
        ),
        (
            files(
                "problem_format_version: 2023-07-draft\ntype: interactive\n",
                &[("data/secret/1-small/a.yaml", "args: [fast]")],
            ),
            &["`args`", "a.yaml"],
        ),
    ] {
        let room = room_with(&package);
        room.write("submissions/a.py", BISECTION);
        room.judge("run contest.toml").exits(2).says(phrases);
    }
    let room = room_with(&files(LEGACY, &[]));
    room.write("contest.toml", format!("{CONTEST}{TIERS}"));
    room.judge("run contest.toml").exits(2).says(&["tiers"]);
}

#[test]
fn only_a_change_that_can_sway_a_verdict_has_a_package_played_again() {
    let room = room_with(&scored(&[]));
    room.write("submissions/a.py", but_at(5, "low = 1"));
    let first = room.run();
    room.write("p/statement/problem.en.md", "Find it.");
    room.write("p/submissions/accepted/a.py", BISECTION);
    assert_eq!(room.run(), first);
    room.write("p/data/secret/2-large/a.in", "5\n");
    assert_eq!(figures(result_of(&room.run(), "a"))[0], Some(30));
}

#[test]
fn verify_holds_each_submission_to_its_folder_and_init_writes_the_time_that_it_infers() {
    let (wrong, slow) = (but_at(93, "low = 1"), but_at(50, SPINS));
    let mut package = scored(&[
        ("submissions/accepted/a.py", BISECTION),
        ("submissions/partially_accepted/b.py", &wrong),
        ("submissions/run_time_error/c.c", "int main(void) { return 1; }"),
        ("submissions/accepted/d.kt", ""),
        ("submissions/drafts/e.py", ""),
    ]);
    package[0].1 = package[0].1.replace("limits: { time_limit: 1 }\n", "");
    let room = room_with(&package);
    let report = room
        .judge("verify p --format json")
        .exits(0)
        .says(&["d.kt is passed over", "e.py is passed over"])
        .json();
    let row = |file, verdict, points| json!({ "file": file, "verdict": verdict, "points": points, "as_expected": true });
    let rows = [
        row("accepted/a.py", "ok", 100),
        row("partially_accepted/b.py", "wrong-answer", 30),
        row("run_time_error/c.c", "crash", 0),
    ];
    assert_eq!(report, json!({ "time_limit": 1.0, "submissions": rows }));

    room.judge("init cup --package p").exits(0);
    contains(&room.read("cup/contest.toml"), &["time = \"1s\""]);
    assert_eq!(figures(&room.check("a.py", BISECTION, "--contest cup/contest.toml"))[0], Some(100));

    room.write("p/submissions/time_limit_exceeded/f.py", slow);
    room.judge("verify p").exits(1).says(&["differs", "AC, not TLE"]);
}

#[test]
fn verify_names_a_faulty_package_and_no_contest_file() {
    let broken = [("output_validators/v/v.c", "int main(void) {\n oops }")];
    let ran = room_with(&files(LEGACY, &broken)).judge("verify p").exits(2);
    let ran = ran.says(&["v.c:2", "mend p"]);
    lacks(&ran.err, &["verify:", "package = "]);
}

#[test]
fn verify_takes_a_capital_c_for_cpp_and_a_rule_for_samples_that_are_not_there() {
    let source = "#include <iostream>\nint main() { std::cout << \"! 0\" << std::endl; }\n";
    let mut package = files(
        CURRENT,
        &[
            ("submissions/wrong_answer/a.C", source),
            ("submissions/submissions.yaml", "wrong_answer:\n  sample:\n    permitted: [AC]\n"),
        ],
    );
    package.retain(|(name, _)| !name.starts_with("data/sample"));
    let report = room_with(&package).judge("verify p --format json").exits(0).json();
    assert_eq!(
        picked(&report["submissions"][0], "file verdict as_expected"),
        json!(["wrong_answer/a.C", "wrong-answer", true])
    );
}

#[test]
fn verify_follows_submissions_yaml() {
    let wrong = but_at(93, "low = 1");
    let room = room_with(&files(
        CURRENT,
        &[
            ("submissions/rejected/a.py", &wrong),
            (
                "submissions/submissions.yaml",
                "rejected/a.py:\n  score: 75\n  message: 'jury: 93'\n  secret/1-small:\n    permitted: [AC]\n",
            ),
        ],
    ));
    room.judge("verify p").exits(0);
    room.write("p/submissions/rejected/a.py", but_at(7, "low = 1"));
    room.judge("verify p").exits(1).says(&["secret/1-small/b is wrong-answer"]);
    for (rule, said) in [
        ("score: lots", "`score` must be a number"),
        ("use_for_time_limit: lowr", "false, lower or upper"),
        ("required: [wa]", "a list of AC"),
        ("secret: { requird: [WA] }", "`requird` is no key"),
        ("secret/3-huge: { score: 5 }", "matches no test case"),
    ] {
        room.write("p/submissions/submissions.yaml", format!("rejected/a.py:\n  {rule}\n"));
        room.judge("verify p").exits(2).says(&[said]);
    }
    room.write("p/submissions/submissions.yaml", "rejected/b.py:\n  score: 5\n");
    room.write("p/data/secret/big case.in", "1\n");
    room.judge("verify p")
        .says(&["`rejected/b.py` matches no submission", "big case.in is no test"]);
}

#[test]
fn a_score_with_no_maximum_is_not_scaled_until_the_contest_gives_one() {
    // The class keeps the file open until the interpreter ends.
    let validator = "import sys\nclass Files:\n    score = open(sys.argv[3] + 'score.txt', 'w')\n\
        Files.score.write('2')\nsys.exit(42)\n";
    let config = LEGACY.replace("interactive", "interactive score\ntype: scoring");
    let mut package = files(&config, &[("output_validators/v.py", validator)]);
    package.retain(|(name, _)| !name.ends_with("v.c"));
    let room = room_with(&package);
    let contest = format!("site = \"canvas\"\nroster = \"g.csv\"\ngrades = \"scaled\"\n{CONTEST}");
    room.write("contest.toml", &contest);
    room.write("g.csv", "Student,ID,Section,Cup (5)\n    Points Possible,,,20.00\nJo,11,A,\n");
    room.write("submissions/jo_11_9_a.c", "int main(void) {}");
    assert_eq!(team(&room.run(), "11")["points"], 10);
    let export = "export contest.toml --output out";
    room.judge(export).exits(2).says(&["does not say what its best score is"]);
    room.write("contest.toml", contest + "points = 10\n");
    room.judge(export).exits(0);
    contains(&room.read("out/gradebook.csv"), &["Jo,11,A,20"]);
}

#[test]
fn a_player_that_floods_a_slow_validator_has_that_as_its_own_verdict() {
    let validator = "#include <stdio.h>\n#include <unistd.h>\nint main(void) { char line[9];\n\
        while (fgets(line, 9, stdin)) usleep(500), printf(\"%999d\\n\", 0), fflush(stdout);\nreturn 43; }";
    let config = LEGACY.replace("time_limit: 1", "time_limit: 1, validation_time: 2");
    let room = room_with(&files(&config, &[("output_validators/v/v.c", validator)]));
    for (lines, last, verdict) in
        [(9_000_000, "", "idle-limit"), (99_000, "", "idle-limit"), (99_000, "return 1;", "crash")]
    {
        let source = format!(
            "#include <stdio.h>\nint main(void) {{ for (int n = 0; n < {lines}; n++) puts(\"? 0\"); {last} }}"
        );
        has_verdict(&room.check("a.c", source, CHECK), verdict, &[]);
    }
}

fn hosted(files: &Files) -> (Room, Server, String) {
    let room = room_with(files);
    room.write("contest.toml", format!("roster = \"teams.csv\"\n{CONTEST}"));
    let token = enrol(&room, &["a"]).remove("a").unwrap();
    let server = Server::start(&room, "");
    (room, server, token)
}

fn with_a_statement() -> Files {
    scored(&[
        ("problem_statement/problem.en.md", "Find the *number* that is hidden."),
        ("data/sample/1.interaction", "<go\n>? 50\n<=\n>! 50\n"),
        ("attachments/tool.py", "print('try me')"),
    ])
}

#[test]
fn a_team_sees_the_statement_its_groups_and_the_samples_but_no_secret_case() {
    let (room, server, token) = hosted(&with_a_statement());
    let chatty = but_at(93, "import sys; print('leak-' + str(low), file=sys.stderr); low = 1234");
    let id = server.judged(&token, "a.py", &chatty);
    let cookie = server.sign_in(&token);
    let get = |path: &str| server.get(path, &[("cookie", &cookie)]);
    contains(
        &get("/problems/guess").text,
        &["Hidden Number", "<em>number</em>", "? 50", "tool.py"],
    );
    assert_eq!(get("/problems/guess/attachments/tool.py").text, "print('try me')");
    assert_eq!(get("/problems/guess/attachments/..%2Fdata%2Fsample%2F1.in").status, 404);
    contains(&get(&format!("/submissions/{id}")).text, &["secret/1-small", "! 50"]);
    let as_json = server.api(&token, &format!("submissions/{id}"), None);
    assert_eq!(as_json.json()["result"]["points"], 30);
    for text in [
        get(&format!("/submissions/{id}")).text,
        as_json.text,
        get("/").text,
        get("/api/standings").text,
    ] {
        lacks(&text, &["leak-93", "! 1234", "? 88", "for the jury"]);
    }
    // A player could make any of these equal to a hidden number.
    assert_eq!(
        picked(result_of(&server.standings(), "a"), "points games lost worst total"),
        json!([30, null, null, null, null])
    );

    room.write("p/data/secret/2-large/b.in", "94\n");
    eventually("the new score", || (team(&server.standings(), "a")["points"] == 100).then_some(()));
}

#[test]
fn a_teams_progress_counts_no_test_case() {
    let (_room, server, token) = hosted(&files(&LEGACY.replace("limit: 1", "limit: 20"), &[]));
    server.upload(&token, "a.py", but_at(3, "time.sleep(50)"));
    let cookie = server.sign_in(&token);
    let page = eventually("the judging", || {
        let page = server.get("/submissions", &[("cookie", &cookie)]).text;
        page.contains("being judged").then_some(page)
    });
    lacks(&page, &["games played"]);
}

#[test]
#[ignore = "needs nats-server"]
fn a_worker_gets_a_package_that_is_larger_than_a_message() {
    let padding: String =
        (0..400_000_u64).map(|n| format!("{:x}\n", n.wrapping_mul(0x9e3779b97f4a7c15))).collect();
    let room = room_with(&scored(&[("data/secret/2-large/b.in", &format!("93\n{padding}"))]));
    room.write("submissions/a.py", BISECTION);
    room.write("submissions/b.py", but_at(93, "low = 1"));
    let elsewhere = Room::new();
    let nats = Nats::start(&elsewhere, -1, "");
    let _worker = nats.worker(&elsewhere, "env");
    let remote = room
        .judge(&format!("run contest.toml --format json --results remote --nats {}", nats.url()));
    assert_eq!(without_usage(remote.exits(0).json()), without_usage(room.run()));
}

#[test]
#[ignore = "needs Chromium"]
fn a_packages_pages_fit_a_phone() {
    let (_room, server, token) = hosted(&with_a_statement());
    let id = server.judged(&token, "a.py", &but_at(93, "low = 1"));
    let browser = Browser::start();
    browser.open(&format!("{}/sign-in", server.url));
    browser.sign_in(&token);
    browser.open(&format!("{}/problems/guess", server.url));
    browser.wait_for("that is hidden");
    browser.look_at("package-problem");
    browser.open(&format!("{}/submissions/{id}", server.url));
    browser.wait_for("secret/2-large");
    browser.look_at("package-result");
}
