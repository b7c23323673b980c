//! The coach: which moves lost the optimum, and who is told the better ones.

use serde_json::{Value, json};

use crate::browser::Browser;
use crate::live::{hosted, live_contest, schedule};
use crate::other_games::BISECTION;
use crate::services::*;
use crate::support::*;

/// A Python solver that makes these guesses, and then answers 1.
fn guessing(guesses: &str) -> String {
    format!(
        "def guess_my_number(game):\n    for guess in {guesses}:\n        game.ask(guess)\n    return 'Your Number was 1'\n"
    )
}

fn slip(query: u64, before: u64, after: impl Into<Value>, better: impl Into<Value>) -> Value {
    json!({ "query": query, "before": before, "after": after.into(), "better": better.into() })
}

#[test]
fn bisection_slips_where_it_asks_for_the_last_number_and_the_best_player_never_does() {
    let room = Room::new();
    let bisection = built("bisection_solver");
    let result = room.judge(&format!("check {bisection} --format json")).json();
    assert_eq!(result["witness"]["slips"], json!([slip(9, 8, 9, Value::Null)]));
    let sentence =
        "After this guess no player can promise fewer than 9 in all; answering instead keeps 8.";
    for command in ["check", "check --format html", "replay --secret 4"] {
        let shown = room
            .judge(&format!("{command} {bisection}"))
            .exits(0)
            .says(&[sentence, "This game has 1 slip."])
            .out;
        lacks(&shown, &["in half"]);
    }
    let best = built("optimal_solver");
    assert_eq!(
        room.judge(&format!("check {best} --format json")).json()["witness"]["slips"],
        json!([])
    );
    lacks(&room.judge(&format!("check {best}")).out, &["slip", "promise"]);
}

#[test]
fn each_game_names_its_own_better_move() {
    let room = Room::new();
    for (guesses, options, expected, sentence) in [
        ("[100]", "--secret 1", slip(1, 8, 9, 180), "fewer than 9 in all; 180 keeps 8."),
        (
            "[99, 100]",
            "--secret 100 --min 99 --max 100 --set cost=guess",
            slip(2, 99, 199, Value::Null),
            "to pay less than 199 in all; answering instead keeps 99.",
        ),
        (
            "[50]",
            "--secret 100 --max 100 --set too_high_limit=1",
            slip(1, 50, Value::Null, 2),
            "promise to win; 2 keeps 50.",
        ),
        ("[1, 1]", "--secret 1 --max 3 --set game=hot-cold", slip(2, 2, 3, 3), "3 keeps 2."),
        ("[1, 1]", "--secret 3 --max 3 --set game=liar", slip(2, 2, 3, 2), "2 keeps 2."),
    ] {
        room.write("a.py", guessing(guesses));
        let game = room.judge(&format!("replay a.py {options} --format json")).json();
        assert_eq!(game["slips"], json!([expected]), "{options}");
        room.judge(&format!("replay a.py {options}")).says(&[sentence]);
    }
    room.write("b.py", "def guess_generator(low, high):\n    yield 1\n    yield 1\n");
    room.judge("replay b.py --secret 1 --max 1").exits(0).says(&["finishing instead keeps 1."]);
    let beyond = room.judge("replay a.py --secret 1 --set game=hot-cold --format json").json();
    assert_eq!(beyond.get("slips"), None);
}

#[test]
fn a_long_game_shows_a_slip_in_its_middle_and_says_where_the_coach_stopped() {
    let room = Room::with(
        &contest("", "too_high_limit = 1\nsecrets = [200]").replace("max = 10", "max = 200"),
        &[],
    );
    room.write("a.py", guessing("[*range(2, 101, 2), *range(100, 200, 2)]"));
    room.judge("check a.py --contest contest.toml")
        .says(&["fewer than 101 in all; 102 keeps 100.", "left out"]);
    room.write("b.py", guessing("[0] * 10001"));
    room.judge("check b.py --max 1 --set queries=20000 --set time=5s")
        .exits(0)
        .says(&["10000 slips", "Only the first 10000 moves"]);
}

#[test]
fn under_live_a_team_is_told_its_slips_but_no_better_move_until_the_reveal() {
    // On 1..10 the optimum is 3, and counting up first slips at 1, where 5 keeps it.
    for (live, is_shown) in [
        (String::new(), true),
        ("[live]".into(), false),
        (schedule(&[("end", 1)]), false),
        (schedule(&[("end", -1), ("reveal", 1)]), false),
        (schedule(&[("end", -1)]), true),
    ] {
        let (room, server, tokens) = hosted(&live_contest(""));
        let (token, organizer) = (&tokens["a"], organizers_token(&room));
        let id = server.judged(token, "a.c", &c_solver(""));
        drop(server);
        room.write("contest.toml", live_contest(&live));
        let server = Server::start(&room, "");
        let slips = |token: &str| {
            let answer = server.api(token, &format!("submissions/{id}?wait=30"), None).json();
            answer["result"]["witness"]["slips"].as_array().unwrap().clone()
        };
        assert_eq!(slips(&organizer)[0], slip(1, 3, 4, 5));
        let own = slips(token);
        assert_eq!(picked(&own[0], "query before after"), json!([1, 3, 4]));
        assert!(own.iter().all(|slip| slip.get("better").is_some() == is_shown), "{live}");

        let page =
            server.get(&format!("/submissions/{id}"), &[("cookie", &server.sign_in(token))]).text;
        drop(server);
        room.write("a.c", c_solver(""));
        room.judge("run contest.toml --feedback feedback").exits(0);
        let graded = room.judge("check a.c --contest contest.toml --format gradescope").out;
        for text in [page, room.read("feedback/a.html"), graded] {
            contains(&text, &["fewer than 4 in all"]);
            if is_shown {
                contains(&text, &["5 keeps 3"]);
            } else {
                contains(&text, &["another move keeps 3", "stay hidden until"]);
                lacks(&text, &["5 keeps", "instead keeps", "class=\"better\""]);
            }
        }
    }
}

#[test]
#[ignore = "needs Chromium"]
fn slips_fit_a_phone() {
    let room = Room::new();
    room.write("a.c", BISECTION.replace("/ 2", "/ 3"));
    let browser = Browser::start();
    for (screen, options) in [("slips", ""), ("slips-in-cost", "--max 100 --set cost=guess")] {
        room.write(
            "a.html",
            room.judge(&format!("check a.c {options} --format html")).exits(0).out,
        );
        browser.open(&format!("file://{}", room.path("a.html").display()));
        contains(&browser.text(), &["no player can promise", "A ring marks a better guess."]);
        browser.evaluate("document.querySelector('.moves').scrollIntoView()");
        browser.look_at(screen);
    }
}
