use std::fs;
use std::time::{Duration, Instant};

use crate::support::*;

pub enum Goal {
    AtMost(f64),
    AtLeast(f64),
    None,
}

pub fn report(what: &str, figure: f64, unit: &str, goal: Goal) {
    let judged =
        |word, bound, met| format!("goal: {word} {bound}, {}", if met { "met" } else { "MISSED" });
    let goal = match goal {
        Goal::AtMost(bound) => judged("at most", bound, figure <= bound),
        Goal::AtLeast(bound) => judged("at least", bound, figure >= bound),
        Goal::None => String::new(),
    };
    println!("  {what:58} {figure:9.3} {unit:4} {goal}");
}

pub fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

/// The seconds that a command takes. It must succeed, so that a broken one cannot pass for a fast one.
pub fn timed(room: &Room, line: &str) -> f64 {
    seconds(|| drop(room.shell(line).exits(0)))
}

pub fn quantile(mut figures: Vec<f64>, share: f64) -> f64 {
    figures.sort_by(f64::total_cmp);
    figures[((figures.len() - 1) as f64 * share).round() as usize]
}

/// The median ratio of `rounds` back-to-back pairs, after one pair to warm up.
pub fn paired(rounds: usize, subject: impl Fn() -> f64, yardstick: impl Fn() -> f64) -> f64 {
    quantile((0..=rounds).map(|_| subject() / yardstick()).collect::<Vec<_>>().split_off(1), 0.5)
}

/// A prefix that keeps a command on one of the cores that this process may use.
pub fn on_core(which: usize) -> String {
    let allowed = rustix::thread::sched_getaffinity(None).unwrap();
    let core = (0..rustix::thread::CpuSet::MAX_CPU).filter(|&core| allowed.is_set(core)).nth(which);
    format!("taskset -c {}", core.expect("the benchmark needs two cores"))
}

/// A process's own peak so far, without its children's.
pub fn peak_mebibytes(process: &Running) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{}/status", process.0.id())).ok()?;
    let kibibytes: f64 = status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes / 1024.0)
}

/// The seconds and the peak memory of a judge, which must succeed.
pub fn watched(room: &Room, arguments: &str) -> (f64, f64) {
    let mut command = room.command(&format!("guessjudge {arguments}"));
    let mut judge =
        Running(command.stdout(fs::File::create(room.path("printed")).unwrap()).spawn().unwrap());
    let mut peak = 0.0;
    let took = seconds(|| {
        while let Some(so_far) = peak_mebibytes(&judge) {
            peak = so_far;
            std::thread::sleep(Duration::from_millis(10));
        }
    });
    assert!(judge.0.wait().unwrap().success());
    (took, peak)
}

/// A prefix that reaches Python past any version manager's script.
pub fn plain_path(room: &Room) -> String {
    let python = room.shell("python3 -c 'import os, sys; print(os.path.dirname(sys.executable))'");
    format!("env PATH={}:/usr/bin:/bin", python.exits(0).out.trim())
}

/// Writes an example, builds it beforehand if its language allows, and returns the file to check.
pub fn built_example(room: &Room, name: &str) -> String {
    room.write(name, example(name));
    if name.ends_with(".py") {
        return name.into();
    }
    room.judge(&format!("build {name} --output {name}.so")).exits(0);
    format!("{name}.so")
}

pub fn with_yardsticks(room: Room) -> Room {
    for (name, source) in [
        ("baseline", include_str!("baseline.c")),
        ("player", include_str!("player.c")),
        ("echo", include_str!("echo.c")),
    ] {
        room.write("source.c", source);
        room.shell(&format!("cc -O2 -o {name} source.c")).exits(0);
    }
    room
}

/// A solver's contest on `1..=max`, with `teams` bisections that differ in their last bytes.
pub fn class(max: u32, teams: usize, top: &str) -> Room {
    let room = Room::with(&contest(top, "").replace("max = 10", &format!("max = {max}")), &[]);
    room.write("player.c", example("solver.c"));
    room.judge("build player.c --output player.so").exits(0);
    (0..teams)
        .for_each(|team| room.write(&format!("submissions/{team}.so"), distinct(&room, team)));
    room
}

pub fn distinct(room: &Room, number: usize) -> Vec<u8> {
    [fs::read(room.path("player.so")).unwrap(), number.to_le_bytes().into()].concat()
}
