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

/// Opens the board of a contest with this roster, in which team `a` has handed in a bisection.
fn open_board(browser: &Browser, contest: &str, roster: &str) -> Room {
    let room = Room::with(&format!("roster = \"teams.csv\"\n{contest}"), &[]);
    room.write("submissions/a/guess.c", example("solver.c"));
    room.write("teams.csv", format!("id,name\n{roster}"));
    room.judge("run contest.toml --feedback feedback").exits(0);
    room.judge("leaderboard contest.toml --output board.html").exits(0);
    browser.open(&format!("file://{}", room.path("board.html").display()));
    room
}

#[test]
#[ignore = "needs Chromium"]
fn search_finds_a_name_as_it_is_typed_and_again_after_back() {
    let browser = Browser::start();
    let roster = "a,Søren Kierkegaard\n401,علی\u{200c}رضا\nc,Pat O'Brien\nd,Zoë D’Arcy ۷۷\n";
    let room = open_board(&browser, &contest("", ""), roster);
    let shown = || {
        browser.evaluate("[...document.querySelectorAll('tbody tr')].filter(row => row.offsetHeight).map(row => row.querySelector('.team small bdi').innerText).join(' ')")
    };
    for (typed, found) in [
        ("۴۰۱", "401"),
        ("٤٠١", "401"),
        ("77", "d"),
        ("علی رضا", "401"),
        ("عليرضا", "401"),
        ("o’brien", "c"),
        ("zoe d'arcy", "d"),
        ("soren pat", ""),
        ("soren", "a"),
        ("KIERKEGAARD søren", "a"),
    ] {
        browser.evaluate("document.getElementById('search').value = ''");
        browser.type_into("#search", typed);
        assert_eq!(shown(), found, "{typed}");
    }
    browser.open(&format!("file://{}", room.path("feedback/a.html").display()));
    browser.back();
    eventually("the search to apply again", || (shown() == "a").then_some(()));
}

#[test]
#[ignore = "needs Chromium"]
fn names_points_and_tiers_can_be_read_at_every_width() {
    let browser = Browser::start();
    let one = contest("", "cost = { too_high = 90000, too_low = 70000, correct = 1 }")
        .replace("60", "1234.75");
    let second = contest("", "").replace("name = \"Cup\"", "").replace("guess", "second");
    let roster = format!("a,Wolfeschlegelstein Featherstonehaugh\nb,{}\n", "W".repeat(90));
    for (contest, problems) in [(one.clone(), 1), (one + &second, 2)] {
        let _room = open_board(&browser, &contest, &roster);
        assert_eq!(browser.text().matches("win every game in at most 4 queries").count(), problems);
        for width in [360, 720, 768, 1920] {
            assert!(browser.fits(width), "{problems} at {width}");
            let faults = browser.evaluate("(() => {
                const row = document.querySelector('tbody tr'), name = row.querySelector('bdi').firstChild;
                const word = (start, end) => { const text = new Range(); text.setStart(name, start); text.setEnd(name, end); return text; };
                const words = [word(0, 18), word(19, 36)], points = new Range();
                points.selectNodeContents(row.querySelector('.points'));
                const { left, right } = points.getBoundingClientRect();
                return Object.entries({
                    broken: words.some(word => word.getClientRects().length > 1),
                    covered: words.some(word => word.getBoundingClientRect().right > left),
                    clipped: right > row.closest('.scroll').getBoundingClientRect().right,
                }).filter(([, found]) => found).map(([fault]) => fault);
            })()");
            assert_eq!(faults, json!([]), "{problems} at {width}");
        }
    }
}

#[test]
#[ignore = "needs Chromium"]
fn an_amount_keeps_its_sign_in_front_after_a_right_to_left_reason() {
    let browser = Browser::start();
    let adjustment = |points| {
        format!(
            "[[adjustment]]\nteam = \"a\"\npoints = {points}\nreason = \"تأخیر\"\nprivate = false\n"
        )
    };
    let room = open_board(&browser, &contest("", &(adjustment(-10) + &adjustment(-25))), "a,علی\n");
    room.judge("leaderboard contest.toml --output board.md").exits(0);
    room.write("plain.html", format!("<meta charset=utf-8><pre>{}</pre>", room.read("board.md")));
    for page in ["board.html", "feedback/a.html", "plain.html"] {
        browser.open(&format!("file://{}", room.path(page).display()));
        let in_order = browser.evaluate(
            "['(-10)', '(-25)'].map(amount => {
            const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
            while (texts.nextNode() && !texts.currentNode.data.includes(amount));
            const node = texts.currentNode, start = node.data.indexOf(amount);
            const lefts = [...amount].map((_, place) => {
                const letter = new Range();
                letter.setStart(node, start + place);
                letter.setEnd(node, start + place + 1);
                return letter.getBoundingClientRect().left;
            });
            return lefts.slice(1).every((left, place) => left > lefts[place]);
        })",
        );
        assert_eq!(in_order, json!([true, true]), "{page}");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_traceback_is_in_sight_below_much_output() {
    let room = Room::with(&contest("", ""), &[]);
    let calls: String = (0..6).map(|depth| format!("def f{depth}(): f{}()\n", depth + 1)).collect();
    let chatter = "for line in range(100): print(line)";
    room.write(
        "submissions/a.py",
        format!("{calls}def f6(): 1 / 0\ndef guess_my_number(game):\n    {chatter}\n    f0()\n"),
    );
    room.judge("check submissions/a.py --contest contest.toml")
        .says(&["lines left out", "Traceback"]);
    room.judge("run contest.toml --feedback feedback").exits(0);
    let browser = Browser::start();
    browser.open(&format!("file://{}", room.path("feedback/a.html").display()));
    let in_sight = browser.evaluate("(() => {
        const box = [...document.querySelectorAll('pre')].find(box => box.innerText.includes('Traceback'));
        const traceback = new Range();
        traceback.selectNodeContents(box.firstChild);
        traceback.setStart(box.firstChild, box.firstChild.data.indexOf('Traceback'));
        const [inner, outer] = [traceback, box].map(part => part.getBoundingClientRect());
        return inner.top >= outer.top && inner.bottom <= outer.bottom;
    })()");
    assert_eq!(in_sight, true);
}
