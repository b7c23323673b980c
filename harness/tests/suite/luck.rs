//! A player that is not reproducible earns only what it earns in every pass.

use serde_json::json;

use crate::support::*;

/// Counts up, and first spends `extra` queries where `when` holds for a random `roll`.
fn random_solver(when: &str, extra: u32) -> String {
    let body = format!("for (int n = 0; {when} && n < {extra}; n++) gj_check(game, guess)");
    c_solver(&format!("unsigned roll; getentropy(&roll, sizeof roll); {body}"))
}

#[test]
fn a_tier_that_one_pass_may_earn_by_luck_is_missed_and_one_with_room_to_spare_is_kept() {
    let tiers = ["max_queries = 10", "max_queries = 20", "share = 100, max_mean = 5.5"];
    let shares = ["share = 95, max_queries = 10", "share = 95, max_queries = 20"];
    let room = Room::with(&with_tiers("", &[&tiers[..], &shares].concat()), &[]);
    // In about one pass of six, no game is unlucky.
    let result = room.check("a.c", random_solver("roll % 6 == 0", 10), "--contest contest.toml");
    assert_eq!(earned(&result), [false, true, false, false, true]);
    assert_eq!(picked(&result, "verdict games reproducible"), json!(["ok", 10, false]));
    assert!(result["total"].as_u64().unwrap() > 55 && result["worst"].as_u64().unwrap() > 10);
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
    let spins = random_solver("roll % 2", 1)
        .replace("unsigned roll;", "unsigned roll; while (clock() < CLOCKS_PER_SEC / 50) {}");
    let result = room.check("a.c", spins, "--contest contest.toml");
    assert_eq!(picked(&result, "verdict games reproducible"), json!(["ok", 10, false]));
}

#[test]
fn a_loss_in_any_pass_is_the_verdict_and_a_reproducible_loser_plays_once() {
    let room = Room::with(&with_tiers("", &["share = 50"]), &[]);
    let errs = c_solver(
        "unsigned roll; getentropy(&roll, sizeof roll); if (roll % 8 == 0) guess = -1; if (roll & 8) gj_check(game, 0)",
    );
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
