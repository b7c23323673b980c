//! What one submission costs.

use crate::support::*;
use crate::tools::*;

pub fn languages() {
    let (room, core) = (with_yardsticks(Room::new()), on_core(0));
    let baseline = || timed(&room, &format!("{core} ./baseline 360 ./player"));
    report(
        "the unconfined baseline, a game",
        quantile((0..9).map(|_| baseline()).collect(), 0.5) / 360.0 * 1e6,
        "µs",
        Goal::None,
    );
    let path = plain_path(&room);
    for (name, extension, goal) in [
        ("C", "c", Goal::AtMost(0.45)),
        ("Rust", "rs", Goal::None),
        ("C++", "cpp", Goal::None),
        ("Python", "py", Goal::None),
        ("Go", "go", Goal::AtMost(3.0)),
    ] {
        let file = built_example(&room, &format!("solver.{extension}"));
        let check = || timed(&room, &format!("{path} {core} guessjudge check {file}"));
        report(
            &format!("check of {name} bisection on 1..360 / baseline"),
            paired(15, check, baseline),
            "x",
            goal,
        );
    }
    let bubblewrap = "bwrap --unshare-all --die-with-parent --ro-bind /usr /usr --ro-bind /lib /lib --ro-bind-try /lib64 /lib64 --ro-bind player /player /player";
    report(
        "the baseline under bubblewrap / baseline",
        paired(5, || timed(&room, &format!("{core} ./baseline 360 {bubblewrap}")), baseline),
        "x",
        Goal::None,
    );
}

pub fn long_game() {
    const QUERIES: u32 = 500_000;
    let one_game = contest(
        "",
        &format!("secrets = [{QUERIES}]\n[limits]\ntime = \"60s\"\nqueries = {QUERIES}"),
    );
    let (room, core) = (
        with_yardsticks(Room::with(
            &one_game.replace("max = 10", &format!("max = {QUERIES}")),
            &[],
        )),
        on_core(0),
    );
    room.compile("linear.so", &c_solver(""), "");
    let check = || {
        let line = format!("{core} guessjudge check linear.so --contest contest.toml");
        // The game is played twice more, to see that it repeats.
        timed(&room, &line) / 3.0
    };
    let echo = || timed(&room, &format!("{core} ./echo {QUERIES}"));
    report("a bare pipe round trip", echo() / f64::from(QUERIES) * 1e6, "µs", Goal::None);
    report(
        "a query of a long game / a bare pipe round trip",
        paired(7, check, echo),
        "x",
        Goal::AtMost(1.2),
    );
}

pub fn linear() {
    let room = Room::with(
        &contest("", "[limits]\ntotal_time = \"600s\"").replace("max = 10", "max = 5000"),
        &[],
    );
    room.compile("linear.so", &c_solver(""), "");
    let (took, peak) = watched(&room, "check linear.so --contest contest.toml --format html");
    report("a linear player on 1..5000 is ok in", took, "s", Goal::None);
    report("the judge's peak memory", peak, "MiB", Goal::AtMost(100.0));
    report("its feedback page", room.read("printed").len() as f64 / 1024.0, "KiB", Goal::None);
}

pub fn builds() {
    let room = Room::new();
    for (name, extension) in [("C", "c"), ("C++", "cpp"), ("Rust", "rs"), ("Go", "go")] {
        let build = |_| {
            room.write(
                &format!("new.{extension}"),
                format!(
                    "{}// {:?}\n",
                    example(&format!("solver.{extension}")),
                    std::time::SystemTime::now()
                ),
            );
            timed(
                &room,
                &format!("{} guessjudge build new.{extension} --output new.so", on_core(0)),
            )
        };
        report(
            &format!("a {name} build, on one core"),
            quantile((0..5).map(build).collect(), 0.5),
            "s",
            Goal::None,
        );
    }
}
