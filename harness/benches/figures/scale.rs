//! What a contest costs.

use crate::services::Nats;
use crate::support::Room;
use crate::tools::*;
use crate::zips::zipped;

pub fn jobs() {
    let room = with_yardsticks(class(360, 20, ""));
    let run =
        |jobs: u32| timed(&room, &format!("guessjudge run contest.toml --rejudge --jobs {jobs}"));
    report("speed of two jobs / one", paired(11, || run(1), || run(2)), "x", Goal::AtLeast(1.8));
    // What this machine's second core is worth to programs that share nothing.
    let [first, second] = [0, 1].map(|core| format!("{} ./baseline 1000 ./player", on_core(core)));
    let in_turn = || timed(&room, &format!("sh -c '{first} && {second}'"));
    let at_once = || timed(&room, &format!("sh -c '{first} & {second} && wait $!'"));
    report(
        "speed of two baselines at once / in turn",
        paired(11, in_turn, at_once),
        "x",
        Goal::None,
    );
}

pub fn store() {
    let room = class(360, 300, "");
    let [first, again] =
        [(); 2].map(|()| timed(&room, "guessjudge run contest.toml --format json"));
    report("300 teams on 1..360, the first run", first, "s", Goal::None);
    report("again with nothing changed / the first run", again / first, "x", Goal::AtMost(0.05));
    room.write(
        "contest.toml",
        room.read("contest.toml").replace("max_queries = 4", "max_queries = 9"),
    );
    report(
        "after a change of tiers / the first run",
        timed(&room, "guessjudge run contest.toml --format json") / first,
        "x",
        Goal::AtMost(0.05),
    );
    let stored = std::fs::metadata(room.path("contest.results/results.sqlite")).unwrap().len();
    report("the store, for each submission", stored as f64 / 300.0 / 1024.0, "KiB", Goal::None);
}

pub fn growth() {
    let [(few, _), (many, peak)] =
        [500, 5000].map(|teams| watched(&class(50, teams, ""), "run contest.toml --format json"));
    report(
        "time for 5,000 distinct submissions on 1..50 / for 500",
        many / few,
        "x",
        Goal::AtMost(11.0),
    );
    report("the judge's peak memory with 5,000", peak, "MiB", Goal::AtMost(200.0));
}

/// A class on Moodle, every other student with a zip. `contest.toml` reads the download as it
/// comes, and `unpacked.toml` the same files with every archive unpacked.
fn moodle_class(max: u32, students: usize) -> Room {
    let room =
        class(max, 0, "site = \"moodle\"\nsubmissions = \"download.zip\"\nroster = \"Grades.csv\"");
    room.write("unpacked.toml", room.read("contest.toml").replace("download.zip", "download"));
    let mut sheet = "Identifier,Full name,Status,Grade,Maximum Grade\n".to_owned();
    let mut files = Vec::new();
    for id in 0..students {
        let (folder, player) =
            (format!("Student {id}_{id}_assignsubmission_file"), distinct(&room, id));
        sheet += &format!("Participant {id},Student {id},Submitted for grading,,100.00\n");
        room.write(&format!("download/{folder}/player.so"), &player);
        files.push(match id % 2 {
            0 => (format!("{folder}/player.so"), player),
            _ => (format!("{folder}/homework.zip"), zipped(&[("player.so", player)])),
        });
    }
    room.write("Grades.csv", sheet);
    room.write("download.zip", zipped(&files));
    room
}

/// So that a class that was not found cannot pass for a fast one.
fn assert_all_won(printed: &str, students: usize) {
    let board: serde_json::Value = serde_json::from_str(printed).unwrap();
    let rows = board["standings"].as_array().unwrap();
    assert_eq!(
        rows.iter().filter(|row| row["problems"]["guess"]["verdict"] == "ok").count(),
        students
    );
}

pub fn zipped_class() {
    let room = moodle_class(360, 300);
    let run = |contest: &str| {
        let (took, _) = watched(&room, &format!("run {contest} --rejudge --format json"));
        assert_all_won(&room.read("printed"), 300);
        took
    };
    let ratio = paired(3, || run("contest.toml"), || run("unpacked.toml"));
    report("a zipped class of 300 / the same, unpacked", ratio, "x", Goal::AtMost(1.1));
}

pub fn course_growth() {
    let [(few, _), (many, peak)] = [300, 3000].map(|students| {
        let room = moodle_class(50, students);
        let (run, run_peak) = watched(&room, "run contest.toml --format json");
        assert_all_won(&room.read("printed"), students);
        let (export, export_peak) = watched(&room, "export contest.toml --output export");
        (run + export, run_peak.max(export_peak))
    });
    report(
        "run and export for 3,000 students on 1..50 / for 300",
        many / few,
        "x",
        Goal::AtMost(11.0),
    );
    report("the judge's peak memory with 3,000", peak, "MiB", Goal::AtMost(200.0));
}

pub fn workers() {
    let room = class(360, 20, "");
    let nats = Nats::start(&room, -1, "");
    let remote = |cores: usize| {
        let _workers: Vec<_> = (0..cores)
            .map(|core| nats.worker(&room, &format!("{} env PATH=/none", on_core(core))))
            .collect();
        timed(&room, &format!("guessjudge run contest.toml --rejudge --nats {}", nats.url()))
    };
    let local = || timed(&room, "guessjudge run contest.toml --rejudge --jobs 1");
    report(
        "throughput of one worker / a local run, at --jobs 1",
        paired(5, local, || remote(1)),
        "x",
        Goal::AtLeast(0.85),
    );
    report(
        "throughput of two one-core workers / one",
        paired(11, || remote(1), || remote(2)),
        "x",
        Goal::AtLeast(1.7),
    );
}
