//! What the other games cost, beside the plain one.

use crate::support::*;
use crate::tools::*;

/// It makes the same queries in any game.
const TEN_QUERIES: &str = "#include \"guessjudge.h\"\nvoid gj_solve_v1(const gj_game *game) {\n\
    for (int guess = 1; guess <= 10; guess++) gj_check(game, guess);\n gj_answer(game, 1);\n}\n";

pub fn each_game() {
    let (room, core) = (Room::new(), on_core(0));
    room.compile("player.so", TEN_QUERIES, "");
    room.write("referee.c", example("referee.c"));
    let a_game = |keys: &str, max: u32| {
        // Listed secrets of a wide range, so that no optimum is worked out.
        let secrets: Vec<u32> = (11..11 + max).collect();
        room.write(
            "contest.toml",
            contest("", &format!("{keys}\nsecrets = {secrets:?}"))
                .replace("max = 10", "max = 9999"),
        );
        let mut games = 0.0;
        let took = seconds(|| {
            let result = room
                .shell(&format!(
                    "{core} guessjudge check player.so --contest contest.toml --format json --no-branching"
                ))
                .json();
            has_verdict(&result, "wrong-answer", &[]);
            games = result["games"].as_f64().unwrap();
        });
        took / games
    };
    for (name, keys, secrets, goal) in [
        ("liar", "game = \"liar\"", 100, 1.2),
        ("hot-cold", "game = \"hot-cold\"", 1100, 1.2),
        ("a C referee's", "referee = \"referee.c\"", 1100, 2.0),
    ] {
        let ratio = paired(9, || a_game(keys, secrets), || a_game("", 1100));
        report(
            &format!("a game of {name} / a plain one, ten queries each"),
            ratio,
            "x",
            Goal::AtMost(goal),
        );
    }
}

/// In the game that keeps the most for each secret, and needs the map of next moves.
pub fn million() {
    let keys = "game = \"hot-cold\"\nsecrets = \"all\"\n[limits]\ntotal_time = \"3600s\"";
    let room = Room::with(&contest("", keys).replace("max = 10", "max = 1000000"), &[]);
    let halves = "#include \"guessjudge.h\"\nvoid gj_solve_v1(const gj_game *game) {\n int64_t low = game->min, high = game->max;\n\
        while (low < high) { gj_check(game, low); int reply = gj_check(game, high); int64_t twice = low + high;\n\
        if (reply >= 0) low = twice / 2 + reply; if (reply <= 0) high = (twice + reply) / 2; }\n gj_answer(game, low);\n}\n";
    room.write("submissions/a.c", halves);
    let (took, peak) = watched(&room, "run contest.toml --format json");
    contains(&room.read("printed"), &["\"games\": 1000000", "\"reproducible\": true"]);
    report("1,000,000 games of hot-cold", took, "s", Goal::None);
    report("the judge's peak memory", peak, "MiB", Goal::AtMost(100.0));
    let stored = std::fs::metadata(room.path("contest.results/results.sqlite")).unwrap().len();
    report("the store, for each secret", stored as f64 / 1e6, "B", Goal::AtMost(16.0));
}

pub fn auditor() {
    let (room, core) = (Room::new(), on_core(0));
    let check = |name: &str| {
        room.write(name, example(name));
        timed(&room, &format!("{core} guessjudge check {name} --no-branching"))
    };
    let ratio = paired(9, || check("complete_auditor.py"), || check("guesser.py"));
    report("check of an auditor / of a Python guesser on 1..100", ratio, "x", Goal::AtMost(5.0));
}
