//! Costs, the limit on too-high replies, lies, and hot and cold.

use serde_json::{Value, json};

use crate::feedback::replay_as_told;
use crate::support::*;

/// It believes every reply, and halves whatever the game.
pub const BISECTION: &str = "#include \"guessjudge.h\"\nvoid gj_solve_v1(const gj_game *game) {\n\
    int64_t low = game->min, high = game->max;\n while (low < high) { int64_t guess = low + (high - low) / 2;\n\
    int reply = gj_check(game, guess); if (reply <= 0) low = guess - reply; if (reply >= 0) high = guess - reply; }\n\
    gj_answer(game, low);\n}\n";

fn check(keys: &str, source: &str) -> Value {
    Room::with(&contest("", keys), &[]).check("a.c", source, "--contest contest.toml")
}

#[test]
fn figures_and_the_witness_are_in_cost() {
    let by_guess = check("cost = \"guess\"", &c_solver(""));
    assert_eq!(picked(&by_guess, "worst total games"), json!([55, 220, 10]));
    assert_eq!(by_guess["optimum"]["worst"], 16);
    let by_reply = check("cost = { too_high = 3, correct = 0 }", BISECTION);
    assert_eq!(
        by_reply["witness"],
        json!({ "verdict": "ok", "secret": 1, "transcript": [5, 2], "replies": [1, 1], "cost": 6, "output": "",
            "slips": [{ "query": 1, "before": 5, "after": 6, "better": 4 }] })
    );
    let saturated = check(
        "cost = \"guess\"",
        &c_solver("for (int n = 0; n < 3; n++) gj_check(game, INT64_MIN)"),
    );
    assert_eq!(picked(&saturated, "worst total"), json!([u64::MAX, u64::MAX]));
    assert_eq!(
        without_usage(check("cost = { too_low = 1 }", BISECTION)),
        without_usage(check("", BISECTION))
    );
}

#[test]
fn a_guess_after_the_last_too_high_is_a_foul_but_an_answer_is_not() {
    let fouls = check("too_high_limit = 1", BISECTION);
    has_verdict(&fouls, "foul", &["With secret 1,", "fouled with 2", "1 too-high reply"]);
    assert_eq!(picked(&fouls["witness"], "transcript replies"), json!([[5, 2], [1]]));
    assert_eq!(fouls["lost"], 6);
    has_verdict(&check("too_high_limit = 2", BISECTION), "ok", &[]);
}

#[test]
fn every_lie_is_told_and_a_secret_counts_as_its_longest_game() {
    // Counting up to s makes s - 1 replies that can be lies.
    for (lies, games) in [(1, 55), (2, 175), (3, 385)] {
        let result = check(&format!("game = \"liar\"\nlies = {lies}"), &c_solver(""));
        assert_eq!(
            picked(&result, "verdict games worst total strange reproducible"),
            json!(["ok", games, 10, 55, 0, true])
        );
        assert_eq!(picked(&result["witness"], "secret lies"), json!([10, []]));
    }
    let room = Room::with(&contest("", "game = \"liar\""), &[]);
    let trusting = room.check("submissions/a.c", BISECTION, "--contest contest.toml");
    has_verdict(&trusting, "wrong-answer", &["With secret 1 and a lie at query 1"]);
    assert_eq!(
        picked(&trusting["witness"], "transcript replies lies cost"),
        json!([[5, 8, 6], [-1, 1, 1], [1], 3])
    );
    assert_eq!(trusting["optimum"], json!({ "worst": 5, "total": null }));
    replay_as_told(&room).exits(1).says(&["with a lie at query 1", "1..4*, 6..10", "a lie\n"]);
    room.judge("replay submissions/a.c --contest contest.toml --secret 1 --lies 1,2")
        .exits(2)
        .says(&["allows 1 lie"]);
    room.judge("replay submissions/a.c --contest contest.toml --secret adversary")
        .exits(2)
        .says(&["no adversary"]);
}

#[test]
fn against_a_liar_a_player_that_is_not_reproducible_keeps_the_tiers_that_it_always_meets() {
    let room = Room::with(
        &with_tiers(
            "game = \"liar\"",
            &["max_strange = 99", "max_queries = 99", "max_cost = 99, share = 1"],
        ),
        &[],
    );
    let lucky = c_solver("").replace(" int64_t guess", "gj_check(game, getpid()); int64_t guess");
    assert_eq!(earned(&room.check("a.c", lucky, "--contest contest.toml")), [true, true, true]);
    room.judge("check a.c --contest contest.toml").says(&["Not reproducible", "10 times over"]);
    assert_eq!(
        earned(&room.check("a.c", BISECTION, "--contest contest.toml")),
        [false, false, true]
    );
}

#[test]
fn more_than_a_million_games_are_a_query_limit_of_which_the_organizer_is_warned() {
    let room = Room::with(
        &contest("", "game = \"liar\"\nlies = 3\nsecrets = [3000]")
            .replace("max = 10", "max = 3000"),
        &[],
    );
    has_verdict(
        &room.check("a.c", c_solver(""), "--contest contest.toml"),
        "query-limit",
        &["1000000"],
    );
    lacks(&room.judge("run contest.toml").exits(0).err, &["bisection"]);
    room.write("contest.toml", room.read("contest.toml").replace("secrets = [3000]", ""));
    room.judge("run contest.toml").exits(0).says(&["bisection with repeats", "sample ="]);
}

#[test]
fn hot_and_cold_compares_two_guesses_and_forbids_one_outside() {
    let room = Room::with(&contest("", "game = \"hot-cold\""), &[]);
    room.write("a.py", "def guess_my_number(game):\n    print(*map(game.check_number, [1, 3, 7, 10, 10]))\n    game.ask(11)");
    let game =
        room.judge("replay a.py --contest contest.toml --secret 5 --format json").exits(1).json();
    has_verdict(&game, "foul", &["11", "out of range"]);
    assert_eq!(
        picked(&game, "replies output"),
        json!([[0, 1, 0, -1, 0], "SAME HOTTER SAME COLDER SAME\n"])
    );
    room.judge("replay a.py --set game=hot-cold --max 10 --secret 5")
        .says(&["hotter    3..10", "same      5\n"]);
}

#[test]
fn only_higher_or_lower_has_an_adversary() {
    for (keys, secrets) in [("too_high_limit = 1", 11), ("game = \"hot-cold\"", 10)] {
        let result = check(&format!("{keys}\nsecrets = {{ sample = 8 }}"), &example("solver.c"));
        assert_eq!(picked(&result, "verdict games reproducible"), json!(["ok", secrets, true]));
        assert_eq!(result["optimum"]["total"], Value::Null);
    }
}

fn every_game_is_won_by(extensions: &[&str]) {
    let room = Room::new();
    room.write("referee.c", example("referee.c"));
    for extension in extensions {
        for (role, stem, keys) in [
            ("solver", "solver", "too_high_limit = 1"),
            ("solver", "solver", "game = \"liar\""),
            ("solver", "solver", "game = \"hot-cold\""),
            ("solver", "solver", "referee = \"referee.c\""),
            ("guesser", "counting_guesser", "too_high_limit = 1\ncost = \"guess\""),
            ("guesser", "counting_guesser", "game = \"liar\""),
        ] {
            room.write("contest.toml", contest("", keys).replace("solver", role));
            let name = format!("{stem}.{extension}");
            let result = room.check(&name, example(&name), "--contest contest.toml");
            assert_eq!(
                picked(&result, "verdict strange"),
                json!(["ok", 0]),
                "{name}, {keys}: {}",
                result["message"]
            );
        }
    }
}

#[test]
fn every_starter_wins_every_game() {
    every_game_is_won_by(&["c", "cpp", "rs", "py"]);
}

#[test]
#[ignore = "needs Go"]
fn go_wins_every_game_and_reads_its_replies_in_words_and_numbers() {
    every_game_is_won_by(&["go"]);
    let room = Room::new();
    room.write("a.go", "package main\nimport \"fmt\"\nfunc GuessMyNumber(game Game) string {\n\
        return fmt.Sprintln(game.CheckNumber(1), game.CheckNumber(4), game.CheckNumber(9), game.Ask(5))\n}");
    room.judge("replay a.go --set game=hot-cold --secret 5").says(&["SAME HOTTER COLDER 1"]);
}

#[test]
fn a_library_of_the_released_header_plays_the_built_in_games() {
    let room = Room::new();
    room.write(
        "guessjudge.h",
        std::fs::read(project("plugin-api/tests/released/guessjudge.h")).unwrap(),
    );
    let warms = "gj_check(game, guess); while (guess < game->max && gj_check(game, guess + 1) == 1) guess++";
    let counts = "while (gj_check(game, guess) != GJ_CORRECT) guess++";
    for (setting, search) in [
        ("game=liar", counts),
        ("too_high_limit=1", counts),
        ("cost=guess", counts),
        ("game=hot-cold", warms),
    ] {
        room.compile("old.so", &c_solver("").replace(counts, search), "");
        room.judge(&format!("check old.so --max 10 --set {setting}")).exits(0);
    }
}

#[test]
fn a_key_that_does_not_fit_the_game_is_an_error_with_its_line() {
    for (keys, phrases) in [
        ("lies = 2", &["toml:9", "`higher-lower` has no use for `lies`", "game = \"liar\""][..]),
        ("game = \"liar\"\ncost = \"guess\"", &["toml:10", "no use for `cost`"]),
        ("game = \"hot-cold\"\ntoo_high_limit = 2", &["toml:10", "no use for `too_high_limit`"]),
        ("game = \"hot-cold\"\nstrikes = 2", &["toml:10", "no use for `strikes`"]),
        ("game = \"liar\"\nlies = 4", &["1 to 3"]),
        ("game = \"hot_cold\"", &["`hot-cold`?"]),
        ("too_high_limit = 0", &["1 or more"]),
        ("cost = { too_hihg = 2 }", &["`too_high`?"]),
        ("cost = { too_high = 1000001 }", &["0 to 1000000"]),
        ("cost = 3", &["too_high = 3"]),
        ("optimum = { worst = 5 }", &["toml:9", "`referee`"]),
        ("game = \"liar\"\nreferee = \"r.c\"", &["remove one"]),
        ("referee = \"none.c\"", &["toml:9", "no file at"]),
        ("referee = \"r.go\"", &["cannot be a referee"]),
    ] {
        Room::with(&contest("", keys), &[]).judge("run contest.toml").exits(2).says(phrases);
    }
    for (text, phrase) in [
        (
            contest("", "game = \"hot-cold\"").replace("solver", "guesser"),
            "cannot be played by a guesser",
        ),
        (contest("", "cost = \"guess\"").replace("min = 1", "min = -1"), "negative"),
        (with_tiers("game = \"hot-cold\"", &["max_strange = 0"]), "no use for `max_strange`"),
        (with_tiers("", &["share = 0"]), "above 0"),
        (with_tiers("", &["share = \"90%\""]), "no quotes or %"),
        (with_tiers("", &["max_mean = 1.2345"]), "three decimals"),
    ] {
        Room::with(&text, &[]).judge("run contest.toml").exits(2).says(&[phrase]);
    }
}
