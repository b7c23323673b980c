//! What interactors and packages cost.

use crate::support::*;
use crate::tools::*;

const PLAYER: &str = include_str!("player.c");

fn interactor_up_to(max: u32) -> String {
    format!("#define MAX {max}\n{}", include_str!("interactor.c"))
}

pub fn interactor() {
    const QUERIES: u32 = 200_000;
    let (room, core) = (with_yardsticks(Room::new()), on_core(0));
    let set_up = |min: u32, max: u32, player: &str| {
        let limits = format!("[limits]\ntime = \"60s\"\nqueries = {QUERIES}");
        let problem =
            format!("id = \"a\"\ninteractor = \"it.c\"\nmin = {min}\nmax = {max}\n{TIERS}");
        room.write("contest.toml", format!("name = \"Cup\"\n{limits}\n[[problem]]\n{problem}"));
        room.write("it.c", interactor_up_to(max));
        room.write("a.c", player);
    };
    let check = || timed(&room, &format!("{core} guessjudge check a.c --contest contest.toml"));
    set_up(1, 360, PLAYER);
    let baseline = || timed(&room, &format!("{core} ./baseline 360 ./player"));
    report(
        "a C program against a C interactor / baseline",
        paired(11, check, baseline),
        "x",
        Goal::AtMost(2.5),
    );
    set_up(QUERIES, QUERIES, &PLAYER.replace("low + (high - low) / 2", "low"));
    let echo = || timed(&room, &format!("{core} ./echo {QUERIES}"));
    report(
        "a query and its reply / a bare pipe round trip",
        paired(5, check, echo),
        "x",
        Goal::AtMost(3.0),
    );
}

pub fn large_package() {
    let room = Room::with("name = \"Cup\"\n[[problem]]\nid = \"a\"\npackage = \"p\"\n", &[]);
    room.write("p/problem.yaml", "validation: custom interactive\nlimits: { time_limit: 1 }\n");
    room.write("p/output_validators/it.c", interactor_up_to(1000));
    for case in 1..=1000 {
        room.write(
            &format!("p/data/secret/{case}.in"),
            format!("{case}\n{}", "x".repeat(512 << 10)),
        );
        room.write(&format!("p/data/secret/{case}.ans"), "");
    }
    room.write("submissions/a.c", PLAYER);
    // The judge remembers no digest of a file that was written a moment ago.
    std::thread::sleep(std::time::Duration::from_secs(1));
    let (first, peak) = watched(&room, "run contest.toml --format json");
    contains(&room.read("printed"), &["\"games\": 1000", "\"verdict\": \"ok\""]);
    report("1,000 cases and 500 MiB of data, the first run", first, "s", Goal::None);
    report("the judge's peak memory", peak, "MiB", Goal::AtMost(100.0));
    let again = timed(&room, "guessjudge run contest.toml --format json");
    report("again with nothing changed / the first run", again / first, "x", Goal::AtMost(0.05));
}
