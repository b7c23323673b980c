//! The board on a projector and on paper, and feedback that is easy to find one's way in.

use serde_json::json;

use crate::browser::Browser;
use crate::live::{hosted, live_contest, schedule};
use crate::services::*;
use crate::support::*;

fn problem(id: &str) -> String {
    contest("", "").replace("name = \"Cup\"", "").replace("guess", id)
}

fn open_file(room: &Room, name: &str) -> Browser {
    let browser = Browser::start();
    browser.open(&format!("file://{}", room.path(name).display()));
    browser
}

fn printed(room: &Room, browser: &Browser) -> String {
    room.write("page.pdf", browser.print());
    room.shell("pdftotext -layout page.pdf -").exits(0).out
}

#[test]
#[ignore = "needs Chromium"]
fn a_projector_has_a_large_clock_a_whole_announcement_and_a_table_that_keeps_still() {
    let limits = "[problem.limits]\ntime = \"60s\"\n";
    let (room, server, tokens) = hosted(&live_contest(&schedule(&[("start", 1)])));
    let (token, browser) = (organizers_token(&room), Browser::start());
    browser.open(&server.url);
    browser.look_at("lobby");
    assert_eq!(
        browser.evaluate("document.querySelector('.countdown time').offsetHeight > 150"),
        true
    );
    server.api(
        &token,
        "announcements",
        Some(json!({ "text": "One\ntwo\nthree\nfour\nfive\nsix" })),
    );
    room.write("contest.toml", live_contest(&(limits.to_owned() + &schedule(&[("end", 1)]))));
    browser.wait_for("Ends in");
    assert_eq!(browser.evaluate("announcement.scrollHeight === announcement.clientHeight"), true);

    let top = || browser.evaluate("document.querySelector('.board').offsetTop");
    let calm = top();
    server.upload(&tokens["a"], "a.c", c_solver("sleep(170)"));
    browser.wait_for("Provisional");
    assert_eq!(top(), calm);
    browser.look_at("provisional");

    // The clock ticks, and the server is asked, with no style to work out again.
    browser.devtools("Performance.enable", json!({}));
    let restylings = || {
        let metrics = browser.devtools("Performance.getMetrics", json!({}));
        let mut metrics = metrics["metrics"].as_array().unwrap().iter();
        metrics.find(|metric| metric["name"] == "RecalcStyleCount").unwrap()["value"].clone()
    };
    let await_tick = || {
        let shown = browser.evaluate("clock.innerText");
        browser.wait_until(&format!("clock.innerText !== {shown}"));
    };
    (0..2).for_each(|_| await_tick());
    let before = restylings();
    (0..3).for_each(|_| await_tick());
    assert_eq!(restylings(), before);
}

#[test]
#[ignore = "needs Chromium"]
fn a_sort_and_an_open_result_stay_with_their_problem_when_another_is_put_before_it() {
    let rules =
        |first: &str| format!("name = \"Cup\"\n{first}{}{}", problem("one"), problem("two"));
    let room = Room::with(&rules(""), &[]);
    room.write("submissions/a/one.c", example("solver.c"));
    room.write("submissions/b/two.c", example("solver.c"));
    room.run();
    let (server, browser) = (Server::start(&room, ""), Browser::start());
    browser.open(&server.url);
    browser.click("th[data-key='problem two'] button");
    browser.click("[data-key=b] summary");
    room.write("contest.toml", rules(&problem("zero")));
    browser.wait_for("zero");
    let state = "[document.querySelector('[aria-sort]').innerText, document.querySelector('tbody tr').dataset.key, \
        [...document.querySelectorAll('[open]')].map(it => it.parentNode.cellIndex)]";
    assert_eq!(browser.evaluate(state), json!(["two", "b", [5]]));
    browser.look_at("open-result");
}

#[test]
#[ignore = "needs Chromium and pdftotext"]
fn titles_stay_whole_failures_differ_and_a_filtered_print_says_so() {
    let titles =
        ["Mastermind", "Thermometer", "Pinocchio", "Skyscraper", "Auctioneer", "Bisection"];
    let entry = "[[entry]]\nteam = \"b\"\nproblem = \"Bisection\"\nfile = \"b.rs\"";
    let room = Room::with(&format!("name = \"Cup\"\n{}{entry}", titles.map(problem).concat()), &[]);
    room.write("submissions/a/Mastermind.c", c_solver("guess++"));
    room.write("submissions/a/Pinocchio.c", "this is not C");
    room.write("b.rs", example("solver.rs"));
    room.write("tools/rustc", "#!/bin/sh\nexit 1\n");
    room.shell("chmod +x tools/rustc").exits(0);
    let path = format!("PATH={}:/usr/bin:/bin", room.path("tools").display());
    let serve = format!("env {path} guessjudge serve contest.toml --listen 127.0.0.1:0");
    let server = Server::from(Service::start(&room, room.command(&serve)));
    let browser = Browser::start();
    browser.open(&server.url);
    browser.wait_until("[...document.querySelectorAll('summary')].map(it => it.innerText).sort().join() === '⊘ 0,⚠,✗ 0'");
    for width in [360, 720, 1024, 1920] {
        browser.fits(width);
        let most_lines = "Math.max(...[...document.querySelectorAll('thead bdi')].map(title => { \
            const text = new Range(); text.selectNode(title.firstChild); return text.getClientRects().length }))";
        assert_eq!(browser.evaluate(most_lines), 1, "{width}");
    }
    browser.look_at("six-problems");
    lacks(&printed(&room, &browser), &["Filtered"]);
    browser.type_into("#search", "b");
    contains(&printed(&room, &browser), &["Filtered: only the 1 of 2 teams"]);
}

#[test]
#[ignore = "needs Chromium"]
fn a_tie_is_explained_in_words_with_times_in_the_readers_zone() {
    let room = Room::with(&live_contest(""), &[]);
    let (tokens, server) = (enrol(&room, &["a", "b", "c", "d"]), Server::start(&room, ""));
    let strange = c_solver("if (guess == 1) gj_check(game, 0)");
    let slower = c_solver("")
        .replace("int64_t guess", "gj_check(game, 9); gj_check(game, 1); int64_t guess");
    for (team, source) in [("a", c_solver("")), ("b", c_solver("")), ("c", strange), ("d", slower)]
    {
        server.judged(&tokens[team], "a.c", &source);
    }
    room.judge("leaderboard contest.toml --output board.html").exits(0);
    let browser = open_file(&room, "board.html");
    browser.devtools("Emulation.setTimezoneOverride", json!({ "timezoneId": "Asia/Tehran" }));
    browser.reload();
    let note = |team: &str| {
        browser.evaluate(&format!("document.querySelector('[data-key={team}] .tie').innerText"))
    };
    contains(note("a").as_str().unwrap(), &["ahead of the next on the time of upload", "GMT+3:30"]);
    assert_eq!(note("b"), "ahead of the next on strange guesses: 0 against 1");
    contains(note("d").as_str().unwrap(), &["behind the one above on strange guesses"]);
    browser.look_at("ties");
}

#[test]
#[ignore = "needs Chromium and pdftotext"]
fn feedback_on_many_problems_has_a_summary_and_prints_each_chart_whole() {
    let ids = ["one", "two", "three", "four", "five", "six"];
    let room = Room::with(&format!("name = \"Cup\"\n{}", ids.map(problem).concat()), &[]);
    for (id, number) in ids[..5].iter().zip(0..) {
        let body = format!("for (int n = 0; n < {number}; n++) gj_check(game, guess)");
        room.write(&format!("submissions/a/{id}.c"), c_solver(&body));
    }
    room.judge("run contest.toml --feedback pages").exits(0);
    let browser = open_file(&room, "pages/a.html");
    contains(
        browser.evaluate("summary.innerText").as_str().unwrap(),
        &["60 of 100 points", "six", "no file"],
    );
    browser.look_at("summary");
    browser.click("[href='#problem-four']");
    browser.wait_until("document.getElementById('problem-four').getBoundingClientRect().top < 100");
    browser.look_at("fourth-problem");
    for sheet in printed(&room, &browser).split('\u{c}') {
        let [titles, labels] =
            ["Queries for each secret", "   secret   "].map(|it| sheet.matches(it).count());
        // The halo of a chart's text is printed as text too.
        let heights = sheet.matches("your longest").count() / 2;
        assert_eq!((titles, titles), (labels, heights), "{sheet}");
    }
}

#[test]
fn feedback_shows_what_its_words_are_about() {
    let room = Room::with(&contest("", "").replace("max = 10", "max = 90"), &[]);
    let repeats = c_solver("").replace("guess++", "if (++guess == 50) gj_check(game, 40)");
    room.write("a.c", repeats);
    let shown = room.judge("check a.c --contest contest.toml").out;
    let (_, before) = shown.split_once("moves left out]").unwrap();
    contains(before.split_once("not-higher").unwrap().0, &[" 49  too low", " 40  too low"]);

    // Its costliest game is not its longest.
    room.write("contest.toml", contest("", "cost = { too_high = 100 }"));
    room.write("a.c", c_solver("if (guess == 2) gj_check(game, 9)"));
    room.judge("check a.c --contest contest.toml")
        .says(&["the longest took 10, with secret 10", "costliest game: secret 2"]);

    room.write("contest.toml", contest("", ""));
    room.write("a.c", c_solver("").replace("int64_t guess", "abort(); int64_t guess"));
    let page = room.judge("check a.c --contest contest.toml --format html").exits(1).out;
    lacks(&page, &["No game rises above"]);

    room.write("contest.toml", with_tiers("secrets = [2, 5]", &["share = 50"]));
    room.judge("check a.c --contest contest.toml --format gradescope")
        .says(&["too few were; 2 of 2 games lost"]);
}
