//! The leaderboard and the feedback page, in a browser.

use serde_json::json;

use crate::browser::Browser;
use crate::leaderboard::class;
use crate::support::*;

#[test]
#[ignore = "needs Chromium"]
fn the_leaderboard_searches_sorts_and_keeps_names_as_text() {
    let (room, browser) = (class(), Browser::start());
    room.judge("leaderboard contest.toml --output board.html").exits(0);
    let url = format!("file://{}", room.path("board.html").display());
    browser.open(&url);
    let shown = || {
        browser.evaluate("[...document.querySelectorAll('tbody tr')].filter(row => row.offsetHeight).map(row => row.dataset.team.split(' ').pop()).join(' ')")
    };
    assert_eq!(shown(), "best hostile rtl ../absent wrong");
    contains(&browser.text(), &["<img src=x onerror=", "<b>late</b>", "✓ 60", "✗ wrong-answer"]);
    assert_eq!(browser.evaluate("[document.title, document.images.length]"), json!(["Cup", 0]));
    assert!(browser.fits(360) && browser.fits(1920));

    browser.click("th.worst button");
    browser.click("th.worst button");
    assert_eq!(shown(), "hostile rtl best ../absent wrong");
    browser.click("th.points button");
    assert_eq!(shown(), "best hostile rtl ../absent wrong");
    browser.type_into("#search", "علي");
    assert_eq!(shown(), "rtl");
    browser.type_into("#search", "zzz");
    browser.wait_for("No team matches");
    assert_eq!((browser.requests(), browser.log("browser")), (vec![url.clone()], vec![]));

    let paper = || browser.evaluate("getComputedStyle(document.body).backgroundColor");
    let light = paper();
    browser.devtools(
        "Emulation.setEmulatedMedia",
        json!({ "features": [{ "name": "prefers-color-scheme", "value": "dark" }] }),
    );
    assert_ne!(paper(), light);
    browser.devtools("Emulation.setScriptExecutionDisabled", json!({ "value": true }));
    browser.open(&url);
    assert_eq!(shown(), "best hostile rtl ../absent wrong");
    assert_eq!(browser.evaluate("document.getElementById('search').hidden"), true);
}

#[test]
#[ignore = "needs Chromium"]
fn feedback_draws_its_games_and_keeps_output_as_text() {
    let (room, browser) = (class(), Browser::start());
    for (page, phrase, charts) in
        [("wrong", "<script>printed</script>", 1), ("hostile", "<img src=x", 2)]
    {
        let url = format!("file://{}", room.path(&format!("feedback/{page}.html")).display());
        browser.open(&url);
        contains(&browser.text(), &[phrase]);
        let drawn = "[...document.querySelectorAll('.chart')].filter(chart => chart.querySelector('svg').getBBox().width > 50).length";
        assert_eq!(
            browser.evaluate(&format!("[document.images.length, {drawn}]")),
            json!([0, charts])
        );
        assert!(browser.fits(360) && browser.fits(1920));
        assert_eq!((browser.requests(), browser.log("browser")), (vec![url], vec![]));
    }
}

#[test]
#[ignore = "needs Chromium"]
fn names_and_numbers_stay_whole_on_crowded_pages() {
    let one = contest("", "").replace("min = 1", "min = 1000").replace("max = 10", "max = 1009");
    let again = |id| one.replace("name = \"Cup\"", "").replace("guess", id);
    let room = Room::with(&format!("{one}{}{}", again("second"), again("third")), &[]);
    for problem in ["guess", "second", "third"] {
        room.write(&format!("submissions/Binary Stars/{problem}.c"), example("solver.c"));
    }
    room.write("submissions/repeats/guess.c", c_solver("for (;;) gj_check(game, guess)"));
    room.judge("run contest.toml --feedback feedback").exits(0);
    room.judge("leaderboard contest.toml --output board.html").exits(0);
    let browser = Browser::start();
    for (page, cells) in [("board.html", ".team bdi"), ("feedback/repeats.html", ".guess")] {
        browser.open(&format!("file://{}", room.path(page).display()));
        let most_lines = format!(
            "Math.max(...[...document.querySelectorAll('{cells}')].map(cell => {{
                const text = new Range();
                text.selectNode(document.createTreeWalker(cell, NodeFilter.SHOW_TEXT).nextNode());
                return text.getClientRects().length;
            }}))"
        );
        for width in [360, 1920] {
            assert!(browser.fits(width), "{page} at {width}");
            assert_eq!(browser.evaluate(&most_lines), 1, "{page} at {width}");
        }
    }
}
