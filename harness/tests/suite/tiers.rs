//! Conditions on cost, on the mean, and on a share of the secrets.

use crate::support::*;

#[test]
fn cost_mean_and_share_are_exact_at_their_bounds() {
    let conditions = [
        "max_cost = 55",
        "max_cost = 54",
        "max_queries = 10",
        "max_queries = 9",
        "max_mean = 22",
        "max_mean = 21.999",
        "max_cost = 15, share = 50",
        "max_cost = 15, share = 50.01",
        "max_cost = 15, max_queries = 4, share = 50",
    ];
    let room = Room::with(&with_tiers("cost = \"guess\"", &conditions), &[]);
    let checked = room.check("submissions/a.c", c_solver(""), "--contest contest.toml");
    assert_eq!(earned(&checked), [true, false, true, false, true, false, true, false, false]);
    room.judge("check submissions/a.c --contest contest.toml").says(&[
        "one game cost 55",
        "longest took 10",
        "the mean is 22",
        "5 of 10 were",
    ]);
    for board in [room.run(), room.judge("leaderboard contest.toml --format json").json()] {
        assert_eq!(earned(result_of(&board, "a")), earned(&checked));
    }
}

#[test]
fn a_share_is_partial_credit_unless_a_limit_stopped_the_games() {
    let room = Room::with(
        &with_tiers("", &["share = 90", "share = 91", "share = 10, max_mean = 99"]),
        &[],
    );
    let with = |slip: &str| {
        earned(&room.check(
            "a.c",
            c_solver(&format!("if (guess == 7) {slip}")),
            "--contest contest.toml",
        ))
    };
    assert_eq!(with("abort()"), [true, false, false]);
    assert_eq!(with("for (;;) gj_check(game, 1)"), [false; 3]);
    room.judge("check a.c --contest contest.toml").says(&["judging stopped"]);
}

#[test]
fn a_tier_below_the_optimum_gets_a_warning() {
    for (keys, condition, is_warned) in [
        ("", "max_queries = 2", true),
        ("", "max_queries = 3", false),
        ("", "max_queries = 2, share = 50", false),
        ("", "max_mean = 2.399", true),
        ("", "max_mean = 2.4", false),
        ("cost = \"guess\"", "max_cost = 15", true),
        ("cost = \"guess\"", "max_cost = 16, max_queries = 3", false),
        ("too_high_limit = 1\nsecrets = { sample = 3 }", "max_queries = 4", true),
    ] {
        let said =
            Room::with(&with_tiers(keys, &[condition]), &[]).judge("run contest.toml").exits(0).err;
        assert_eq!(said.contains("can earn a tier"), is_warned, "{keys} {condition}: {said}");
    }
}

#[test]
fn a_mean_is_exact_where_the_total_is_beyond_64_bits() {
    let room =
        Room::with(&with_tiers("cost = \"guess\"", &["max_mean = 4000000000000000000"]), &[]);
    assert_eq!(
        earned(&room.check("a.c", c_solver("gj_check(game, INT64_MAX)"), "--contest contest.toml")),
        [false]
    );
}
