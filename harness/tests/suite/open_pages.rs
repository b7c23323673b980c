//! Pages that stay open while the contest changes under them.

use serde_json::json;

use crate::browser::Browser;
use crate::live::{hosted, live_contest, schedule};
use crate::services::*;
use crate::support::*;

#[test]
#[ignore = "needs Chromium"]
fn a_teams_page_follows_teammates_a_slow_clock_and_a_new_token() {
    let (room, server, tokens) = hosted(&live_contest(&schedule(&[("end", 1)])));
    let browser = Browser::start();
    let slow = "const trueNow = Date.now; Date.now = () => trueNow() - 300000";
    browser.devtools("Page.addScriptToEvaluateOnNewDocument", json!({ "source": slow }));
    browser.devtools("Emulation.setTimezoneOverride", json!({ "timezoneId": "Asia/Tehran" }));
    browser.open(&format!("{}/submissions", server.url));
    browser.sign_in(&tokens["a"]);
    browser.wait_for("Ends in 00:5");

    room.write("mine.c", example("solver.c"));
    browser.type_into("[name=file]", room.path("mine.c").to_str().unwrap());
    server.judged(&tokens["a"], "teammate.c", &c_solver(""));
    browser.wait_for("teammate.c");
    contains(&browser.text(), &["GMT+3:30"]);
    assert_eq!(browser.evaluate("document.querySelector('[name=file]').files.length"), 1);
    assert!(browser.fits(360));
    assert_eq!(
        browser.evaluate(
            "[...document.querySelectorAll('nav a')].every(link => link.offsetHeight >= 40)"
        ),
        true
    );

    browser.evaluate("[0, 300].forEach(delay => setTimeout(() => document.querySelector('.upload button')?.click(), delay))");
    browser.wait_for("100 of 100");
    assert_eq!(
        server.api(&tokens["a"], "submissions", None).json()["submissions"]
            .as_array()
            .unwrap()
            .len(),
        2
    );

    let address = browser.evaluate("location.href");
    let fresh = room.judge("tokens contest.toml --reset a").exits(0).out;
    browser.wait_for("You were signed out");
    browser.sign_in(fresh.trim().rsplit_once(',').unwrap().1);
    browser.wait_for("100 of 100");
    assert_eq!(browser.evaluate("location.href"), address);
}

#[test]
#[ignore = "needs Chromium"]
fn a_long_board_keeps_its_focus_search_sort_and_scroll_and_outlives_the_server() {
    let room = Room::with(&live_contest(&schedule(&[("end", 1)])), &[]);
    let tokens = enrol(&room, &(0..300).map(|number| format!("team-{number}")).collect::<Vec<_>>());
    let (server, browser) = (Server::start(&room, ""), Browser::start());
    browser.open(&server.url);
    browser.type_into("#search", "team-2");
    browser.click("th.team button");
    browser.click("th.team button");
    browser.evaluate("(window.button = document.activeElement, scrollTo(0, 900))");
    let address = server.url.trim_start_matches("http://").to_owned();
    drop(server);
    browser.wait_for("No connection");

    let server =
        Server::from(Service::judge(&room, &format!("serve contest.toml --listen {address}")));
    server.judged(&tokens["team-299"], "a.c", &example("solver.c"));
    browser.wait_for("✓ 60");
    let state = "[document.activeElement === button, button.isConnected, scrollY > 800, search.value,
        document.querySelector('tbody tr:not([hidden])').dataset.key, document.querySelectorAll('tbody tr[hidden]').length > 100]";
    assert_eq!(browser.evaluate(state), json!([true, true, true, "team-2", "team-299", true]));
    assert_eq!(browser.evaluate("['#clock', 'th.team'].map(part => document.querySelector(part).getBoundingClientRect().top >= 0)"), json!([true, true]));
    lacks(&browser.text(), &["No connection"]);
}
