//! What is played beside a sample, and which tiers a sample may decide.

use serde_json::json;

use crate::services::*;
use crate::support::*;

fn sampled(top: &str, secrets: &str, tiers: &[&str]) -> String {
    let rules = with_tiers(secrets, tiers).replace("min = 1\nmax = 10", "min = -5000\nmax = 99999");
    format!("{top}\n{rules}")
}

/// Bisection, with `body` run once it knows the secret, as `low`.
fn bisection_then(body: &str) -> String {
    format!(
        "#include \"guessjudge.h\"\nvoid gj_solve_v1(const gj_game *game) {{\n\
         int64_t low = game->min, high = game->max;\n while (low < high) {{\n\
         int64_t guess = low + (high - low) / 2; int32_t reply = gj_check(game, guess);\n\
         if (reply <= 0) low = guess + (reply != 0);\n if (reply >= 0) high = guess - (reply != 0);\n }}\n\
         {body};\n gj_answer(game, low);\n}}\n"
    )
}

#[test]
fn zero_the_ends_neighbours_own_guesses_and_included_secrets_are_played() {
    let rules = sampled("", "secrets = { sample = 20, include = [1024] }", &["", "share = 99.9"]);
    let room = Room::with(&rules, &[]);
    let check = |source| room.check("a.c", source, "--contest contest.toml");
    for secret in [0, -4999, 99998, 1024, 47499, 21249, 8124] {
        let result = check(bisection_then(&format!("low += low == {secret}")));
        assert_eq!(result["witness"]["secret"], secret);
        assert_eq!((&result["lost"], earned(&result)), (&json!(1), vec![false, true]));
    }
    has_verdict(&check(faulty("forgets_its_first_guess.c")), "wrong-answer", &["secret 47499"]);
}

#[test]
fn an_extra_game_counts_for_worst_and_not_for_total() {
    let room = Room::with(&sampled("", "secrets = { sample = 20 }", &["max_queries = 20"]), &[]);
    let plain = room.check("a.c", bisection_then(""), "--contest contest.toml");
    let slow = bisection_then("for (int n = 0; low == 0 && n < 50; n++) gj_check(game, 0)");
    let slow = room.check("a.c", slow, "--contest contest.toml");
    // The adversary, the ends, the sample; and then 0, the neighbours, and seven guesses.
    assert_eq!((&plain["games"], &slow["total"]), (&json!(23 + 10), &plain["total"]));
    assert!(slow["worst"].as_u64().unwrap() > 50 && slow["points"] == 0 && plain["points"] == 1);
}

#[test]
fn a_mean_or_a_share_needs_a_sample_that_was_asked_for() {
    for (tier, key) in [("max_mean = 17", "`max_mean`"), ("share = 90", "`share`")] {
        let room = Room::with(&sampled("", "secrets = { sample = 1000 }", &[tier]), &["a"]);
        let before = room.judge("run contest.toml --format json").exits(0).json();
        for secrets in ["", "secrets = \"auto\""] {
            room.write("contest.toml", sampled("", secrets, &[tier]));
            room.judge("run contest.toml").exits(2).says(&[
                key,
                "secrets = \"all\"",
                "sample = 1000",
            ]);
            room.judge("export contest.toml -o out").exits(2).says(&[key]);
            room.judge("repair contest.toml").exits(0).says(&["warning", key]);
            let shown = room.judge("leaderboard contest.toml --private --format json").exits(0);
            assert_eq!(shown.says(&["warning", key]).json(), before);
        }
    }
}

#[test]
fn a_faulty_include_is_refused() {
    for (secrets, words) in [
        ("{ sample = 9, include = [100000] }", "outside"),
        ("{ sample = 9, include = [5, 5] }", "twice"),
        ("{ sample = 9, include = 5 }", "include = [1024]"),
        ("{ include = [5] }", "include = [1024]"),
    ] {
        let rules = sampled("", &format!("secrets = {secrets}"), &[""]);
        Room::with(&rules, &[]).judge("run contest.toml").exits(2).says(&[words]);
    }
}

#[test]
fn before_the_reveal_no_page_gives_an_included_secret_or_a_figure_that_could_spell_one() {
    let secrets = "secrets = { sample = 20, include = [4321] }";
    let rules = sampled(
        "roster = \"teams.csv\"",
        secrets,
        &["max_strange = 0", "share = 99, max_queries = 15"],
    );
    let room = Room::with(&rules, &[]);
    let (token, server) = (enrol(&room, &["a"]).remove("a").unwrap(), Server::start(&room, ""));
    let page_of = |body: &str| {
        let id = server.judged(&token, "a.c", &bisection_then(body));
        server.get(&format!("/submissions/{id}"), &[("cookie", &server.sign_in(&token))]).text
    };
    let strange = page_of("for (int n = 0; low % 2 && n < 777; n++) gj_check(game, -9999)");
    contains(&strange, &["(one game had more)", "(too few were)"]);
    lacks(&page_of("low += low == 4321"), &["4321", "4322"]);
    contains(&page_of("low += low == 47499"), &["With secret 47499"]);
    lacks(&server.get("/problems/guess/rules", &[]).text, &["4321"]);
}

#[test]
fn a_contest_without_a_seed_gets_a_private_one_that_lasts() {
    let rules = sampled("", "secrets = { sample = 200 }", &[""]);
    let rooms = [(); 2].map(|()| Room::with(&rules, &[]));
    // Its total is nearly the sum of the sample's last digits.
    let source = bisection_then("for (int n = 0; n < low % 1000; n++) gj_check(game, low)");
    let total = |room: &Room, options: &str| {
        let board = room.judge(&format!("run contest.toml --format json {options}")).exits(0);
        lacks(&board.err, &["seed"]);
        result_of(&board.json(), "a")["total"].clone()
    };
    let public =
        rooms[0].check("submissions/a.c", &source, "--contest contest.toml")["total"].clone();
    assert_eq!(
        rooms[1].check("submissions/a.c", &source, "--contest contest.toml")["total"],
        public
    );
    let drawn = rooms.each_ref().map(|room| total(room, ""));
    assert!(drawn != [public.clone(), public], "{drawn:?}");

    let room = &rooms[0];
    for loss in ["true", "rm contest.results/results.sqlite", "rm contest.results/receipts.jsonl"] {
        room.shell(loss).exits(0);
        room.judge("repair contest.toml").exits(0);
        assert_eq!(total(room, "--rejudge"), drawn[0], "{loss}");
    }
    let served = Server::start(room, "").standings();
    assert_eq!(result_of(&served, "a")["total"], drawn[0]);
}
