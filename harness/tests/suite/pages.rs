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
