//! A player that is not reproducible earns only what it earns in every pass.

use serde_json::json;

use crate::support::*;

/// Counts up, after one random guess. Then it runs `body`, which has a random `roll`.
fn random_solver(body: &str) -> String {
    let start = "unsigned roll; getentropy(&roll, 4); gj_check(game, 99LL + roll); int64_t guess";
    c_solver(body).replace("int64_t guess", start)
}

#[test]
fn a_tier_that_one_pass_may_earn_by_luck_is_missed_and_one_with_room_to_spare_is_kept() {
    let tiers = ["max_queries = 11", "max_queries = 22", "max_mean = 6.5"];
    let shares = ["share = 95, max_queries = 11", "share = 95, max_queries = 22"];
    let room = Room::with(&with_tiers("", &[&tiers[..], &shares].concat()), &[]);
    // In about one pass of six, no game is unlucky.
    let result = room.check(
        "a.c",
        random_solver("for (int n = 0; roll % 6 == 0 && n < 11; n++) gj_check(game, guess)"),
        "--contest contest.toml",
    );
    assert_eq!(earned(&result), [false, true, false, false, true]);
    assert_eq!(picked(&result, "verdict games reproducible"), json!(["ok", 10, false]));
    assert!(result["total"].as_u64().unwrap() > 65 && result["worst"].as_u64().unwrap() > 11);
    let words = ["played 10 times over", "every pass", "player seed", "tie-break"];
    room.judge("check a.c --contest contest.toml").says(&words);
    room.judge("check a.c --contest contest.toml --format html").says(&words);
    room.write("contest.toml", format!("tie_break = [\"worst\"]\n{}", room.read("contest.toml")));
    lacks(&room.judge("check a.c --contest contest.toml").says(&words[..3]).out, &["tie-break"]);
}

#[test]
fn a_random_pivot_never_earns_the_top_tier() {
    let result = Room::new().check("a.c", faulty("lucky_solver.c"), "");
    assert_eq!(picked(&result, "points games reproducible"), json!([75, 360, false]));
}

#[test]
fn a_tier_that_the_optimum_rules_out_is_never_earned() {
    let room = Room::new();
    room.write("a.c", faulty("lucky_guesser.c"));
    // The optimum is 2738 / 360, and this player's total is that or near it.
    let rules =
        with_tiers("", &["max_mean = 7.605", "max_mean = 8"]).replace("max = 10", "max = 360");
    room.write("contest.toml", rules.replace("solver", "guesser"));
    let ran = room.judge("check a.c --contest contest.toml").exits(0);
    ran.says(&["1 of 2 points", "only luck could earn this"]);
}

#[test]
fn each_pass_has_its_own_total_time() {
    let room = Room::with(&contest("", "[problem.limits]\ntotal_time = \"900ms\""), &[]);
    let spins = random_solver("while (clock() < CLOCKS_PER_SEC / 50) {}");
    let result = room.check("a.c", spins, "--contest contest.toml");
    assert_eq!(picked(&result, "verdict games reproducible"), json!(["ok", 10, false]));
}

#[test]
fn a_loss_in_any_pass_is_the_verdict_and_a_reproducible_loser_plays_once() {
    let room = Room::with(&with_tiers("", &["share = 50"]), &[]);
    let errs = random_solver("guess += roll % 8 == 0");
    has_verdict(&room.check("a.c", errs, "--contest contest.toml"), "wrong-answer", &[]);
    room.judge("check a.c --contest contest.toml").says(&["10 times over"]);
    room.write("b.c", c_solver("guess += guess == 7"));
    lacks(&room.judge("check b.c --contest contest.toml").exits(1).out, &["times over"]);
}

#[test]
fn one_coin_that_is_tossed_by_the_clock_is_found_out() {
    let result = Room::new().check("a.c", faulty("seeded_by_the_clock.c"), "");
    assert_eq!(picked(&result, "verdict games reproducible"), json!(["ok", 100, false]));
}

#[test]
fn chance_that_comes_only_after_the_secret_is_found_is_found_out_too() {
    let late = c_solver("unsigned roll; getentropy(&roll, 4); gj_check(game, roll)");
    assert_eq!(Room::new().check("a.c", late, "--max 10")["reproducible"], false);
}
