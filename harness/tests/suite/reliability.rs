//! Load, kills and leaks. `SOAK=1` runs these at full length.

use std::fs;
use std::time::Duration;

use rustix::process::Signal;

use crate::support::*;

fn scaled(quick: usize, soak: usize) -> usize {
    if std::env::var_os("SOAK").is_some() { soak } else { quick }
}

fn all_descendants(judge: &Running) -> Vec<u32> {
    (1..=4).flat_map(|generation| judge.descendants(generation)).collect()
}

/// A `check` of one game in which the player sleeps for `seconds`.
fn dozing(seconds: &str) -> (Room, Running) {
    let room = Room::with(&contest("", "secrets = [1]\n[limits]\ntime = \"60s\""), &[]);
    room.compile("dozes.so", &c_solver(&format!("usleep({seconds} * 1000000)")), "");
    let judge = room.start("check dozes.so --contest contest.toml --format json");
    (room, judge)
}

#[test]
fn busy_cores_change_no_verdict() {
    let room = mixed_contest();
    let calm = without_usage(room.run());
    room.write("busy.c", "#include <time.h>\nint main(void) { for (time_t start = time(0); time(0) < start + 900;) {} }");
    room.shell("cc -o busy busy.c").exits(0);
    let _loops: Vec<Running> =
        (0..8).map(|_| Running(room.command("./busy").spawn().unwrap())).collect();
    for _ in 0..scaled(2, 20) {
        assert_eq!(
            without_usage(room.judge("run contest.toml --format json --rejudge --jobs 4").json()),
            calm
        );
    }
}

#[test]
fn a_judge_that_is_stopped_for_a_while_blames_nobody() {
    let room = Room::with(
        &contest("", "[limits]\ntime = \"100ms\"").replace("max = 10", "max = 300"),
        &[],
    );
    room.compile("counts.so", &c_solver(""), "");
    for way in ["", "--no-branching"] {
        let judge = room.start(&format!("check counts.so --contest contest.toml {way}"));
        eventually("a player", || judge.descendants(2).pop());
        // One stop might fall between two games.
        for _ in 0..5 {
            signal(judge.0.id(), Signal::STOP);
            std::thread::sleep(Duration::from_millis(400));
            signal(judge.0.id(), Signal::CONT);
            std::thread::sleep(Duration::from_millis(30));
        }
        judge.finish().exits(0);
    }
}

#[test]
fn no_child_outlives_a_killed_or_interrupted_judge() {
    for (how, way) in [(Signal::KILL, ""), (Signal::KILL, "--no-branching"), (Signal::INT, "")] {
        let room = Room::with(&contest("", "[limits]\ntime = \"60s\""), &[]);
        let spin = "for (time_t start = time(0); time(0) < start + 200;) {}";
        room.compile("submissions/spins.so", &c_solver(spin), "");
        room.write(
            "submissions/python.py",
            "import time\ndef guess_my_number(game):\n    end = time.time() + 200\n    while time.time() < end: pass",
        );
        // It keeps the compiler's own child busy, for some seconds.
        let sum =
            "constexpr long sum(long n) { for (int i = 0; i < 200000; i++) n += i; return n; }";
        let sums: String = (0..100).map(|n| format!("static_assert(sum({n}));")).collect();
        room.write("submissions/slow.cpp", format!("{sum}{sums}"));
        let judge = room.start(&format!("run contest.toml --jobs 3 {way}"));
        let runs = |id: &u32, word| {
            fs::read_to_string(format!("/proc/{id}/cmdline")).is_ok_and(|line| line.contains(word))
        };
        let is_compiler = |id: &u32| runs(id, "cc1plus") && runs(id, "gj_submission");
        let is_player = |id: &&u32| {
            runs(id, "launcher") && fs::exists(format!("/proc/{id}/fd/5")).unwrap_or(true)
        };
        let children = eventually("two players and a compiler", || {
            let playing = judge.descendants(2).iter().filter(is_player).count() == 2;
            Some(all_descendants(&judge)).filter(|all| playing && all.iter().any(is_compiler))
        });
        signal(judge.0.id(), how);
        assert_eq!(judge.finish().out, "");
        // Left alone, each would end by itself in time; CPU tells the two apart under any load.
        let cpu = || children.iter().filter_map(|&id| cpu_of_living(id)).reduce(|a, b| a + b);
        let when_the_judge_ended = cpu().unwrap_or(0);
        eventually("every child to end", || {
            let Some(spent) = cpu() else { return Some(()) };
            assert!(spent < when_the_judge_ended + 100, "a child computed on for a second");
            None
        });
    }
}

#[test]
fn after_a_kill_at_any_moment_the_next_run_gives_the_undisturbed_json() {
    let room = mixed_contest();
    let undisturbed = without_usage(room.run());
    for round in 0..scaled(4, 60) {
        fs::remove_dir_all(room.path("contest.results")).unwrap();
        let judge = room.start("run contest.toml");
        std::thread::sleep(Duration::from_millis(round as u64 * 137 % 900));
        let children = all_descendants(&judge);
        drop(judge);
        eventually("every child to end", || {
            children.iter().all(|&id| parent_of_living(id).is_none()).then_some(())
        });
        assert_eq!(without_usage(room.run()), undisturbed);
    }
}

/// The kernel's out-of-memory killer sends the same signal.
#[test]
fn a_killed_launcher_or_player_is_tried_again_and_is_never_a_crash() {
    for generation in [1, 2] {
        let (_room, judge) = dozing("2");
        eventually("a player", || judge.descendants(2).pop());
        signal(judge.descendants(generation)[0], Signal::KILL);
        has_verdict(&judge.finish().exits(0).json(), "ok", &[]);

        let (_room, mut judge) = dozing("100");
        eventually("the judge to give up", || {
            if !judge.descendants(2).is_empty() {
                judge.descendants(generation).into_iter().for_each(|id| signal(id, Signal::KILL));
            }
            judge.0.try_wait().unwrap()
        });
        has_verdict(&judge.finish().exits(3).json(), "judge-error", &[]);
    }
}

#[test]
fn nothing_leaks_from_game_to_game() {
    let games = scaled(3_000, 100_000);
    let room = Room::with(
        &contest("", "secrets = \"all\"").replace("max = 10", &format!("max = {games}")),
        &[],
    );
    room.compile(
        "player.so",
        &example("solver.c")
            .replace("gj_answer", "if (guess % 7 == 0) __builtin_trap(); gj_answer"),
        "",
    );
    // With so few descriptors, a leak of one in a hundred games would end the run.
    let mut command = room.command(
        "prlimit --nofile=32: guessjudge check player.so --contest contest.toml --format json",
    );
    let mut judge = Running(command.stdout(std::process::Stdio::piped()).spawn().unwrap());
    let mut launchers = std::collections::HashSet::new();
    while judge.0.try_wait().unwrap().is_none() {
        for launcher in judge.descendants(1) {
            launchers.insert(launcher);
            let children = fs::read_to_string(format!("/proc/{launcher}/task/{launcher}/children"))
                .unwrap_or_default();
            // The forks that wait, and the one that plays.
            assert!(
                children.split_whitespace().count() <= games.ilog2() as usize + 2,
                "{children}"
            );
        }
        std::thread::sleep(Duration::from_millis(100));
    }
    let result = judge.finish().exits(1).json();
    assert_eq!(
        (result["games"].as_u64(), result["lost"].as_u64()),
        (Some(games as u64), Some(games as u64 / 7))
    );
    assert_eq!(launchers.len(), 1);
}

/// Temporary files hold the cache of a user who has no home.
#[test]
fn a_build_leaves_no_temporary_file_but_its_entry_in_the_cache() {
    let room = Room::with(&contest("", ""), &["good"]);
    room.write("submissions/bad.c", "int x = ;");
    fs::create_dir(room.path("tmp")).unwrap();
    let mut command = room.command("guessjudge run contest.toml");
    command.env_remove("HOME").env_remove("XDG_CACHE_HOME").env("TMPDIR", room.path("tmp"));
    Ran::of(&mut command).exits(0);
    let count = |folder: &str| fs::read_dir(room.path(folder)).unwrap().count();
    let cache = format!("tmp/guessjudge-{}", rustix::process::geteuid().as_raw());
    assert_eq!(["tmp", &format!("{cache}/builds"), &format!("{cache}/work")].map(count), [1, 1, 0]);
}
