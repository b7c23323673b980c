//! The box for code on a problem's page.

use serde_json::json;

use crate::browser::Browser;
use crate::live::{hosted, live_contest, schedule};
use crate::services::*;
use crate::slips_of_the_organizer::opened;
use crate::support::*;

/// WebDriver's keys.
const SELECT_ALL: &str = "\u{e009}a";
const TAB: &str = "\u{e004}";
const ESCAPE: &str = "\u{e00c}";

fn code(browser: &Browser) -> String {
    browser.evaluate("document.getElementById('code').value").as_str().unwrap().into()
}

fn write(browser: &Browser, text: &str) {
    // Firefox's driver holds Ctrl until the end of a call.
    browser.type_into("#code", SELECT_ALL);
    browser.type_into("#code", text);
    assert_eq!(code(browser), text.replace(TAB, "    "));
}

fn choose(browser: &Browser, file: &str) {
    browser.click(&format!("#language [value='{file}']"));
}

/// Answers the page's next questions.
fn agree(browser: &Browser, answer: bool) {
    browser.evaluate(&format!("(window.confirm = () => {answer}, null)"));
}

fn from_signing_in_to_a_counted_verdict(browser: &Browser, width: u32) {
    let (_room, server, tokens) = hosted(&live_contest("programs = true"));
    browser.resize(width);
    browser.open(&format!("{}/problems/guess", server.url));
    contains(
        &browser.text(),
        &["def guess_my_number(game):", "void gj_solve_v1(", "whole program"],
    );
    browser.click("#upload a");
    browser.sign_in(&tokens["a"]);
    assert_eq!(code(browser), example("solver.py"));
    browser.look_at_width("problem", width);

    let mine = "def guess_my_number(game):\n\u{e004}n = 1  # <b>é</textarea>\n\
        \u{e004}while game.ask(n) != 0: n += 1\n\u{e004}return f\"Your Number was {n}\"\n";
    write(browser, mine);
    browser.reload();
    browser.evaluate("document.getElementById('editor').scrollIntoView()");
    browser.look_at_width("editor", width);
    browser.click("#submit-code");
    browser.wait_for("60 of 100");
    browser.wait_for("This submission counts");
    browser.look_at_width("typed-verdict", width);

    let list = server.api(&tokens["a"], "submissions", None).json();
    let [upload] = &list["submissions"].as_array().unwrap()[..] else { panic!("{list}") };
    assert_eq!(picked(upload, "file counts"), json!(["player.py", true]));
    let file = format!("submissions/{}/file", upload["id"].as_str().unwrap());
    assert_eq!(server.api(&tokens["a"], &file, None).text, mine.replace(TAB, "    "));
    assert_eq!(team(&server.standings(), "a")["points"], 60);

    browser.back();
    browser.wait_until("document.getElementById('code')?.value.includes('n += 1')");
    choose(browser, "program.c");
    browser.click("#submit-code");
    browser.wait_for("100 of 100");
}

#[test]
#[ignore = "needs Chromium"]
fn a_team_with_no_file_gets_a_counted_verdict_on_a_phone_and_on_a_laptop() {
    for width in [360, 1280] {
        let browser = Browser::start();
        from_signing_in_to_a_counted_verdict(&browser, width);
        let troubles = browser.log("browser");
        assert!(troubles.is_empty(), "{troubles:?}");
    }
}

#[test]
#[ignore = "needs Firefox"]
fn the_box_for_code_works_in_firefox() {
    let downloads = Room::new();
    from_signing_in_to_a_counted_verdict(&Browser::firefox(&downloads.path("")), 1280);
}

#[test]
#[ignore = "needs Chromium"]
fn typed_code_outlasts_other_languages_changed_rules_a_lost_line_and_the_end() {
    let (room, server, tokens) = hosted(&live_contest(""));
    let browser = opened(&server, &tokens["a"], "/problems/guess");
    write(&browser, "# snake");
    choose(&browser, "player.c");
    assert_eq!(code(&browser), example("solver.c"));
    contains(&browser.text(), &["You also have code under: Python."]);
    write(&browser, "// se");

    let renamed = live_contest("title = \"Renamed\"\nlanguages = [\"c\", \"rust\"]");
    room.write("contest.toml", renamed.replace("Cup", "New Cup"));
    browser.wait_for("Renamed");
    let caret = "[document.activeElement.id, document.activeElement.selectionStart]";
    assert_eq!(browser.evaluate(caret), json!(["code", 5]));
    browser.type_into("#code", &format!("a{ESCAPE}{TAB}"));
    assert_eq!(browser.evaluate("document.activeElement.id"), "submit-code");
    browser.limit_network(None);
    browser.click("#submit-code");
    browser.wait_for("did not arrive");
    browser.limit_network(Some(-1));
    browser.reload();
    assert_eq!(code(&browser), "// sea");
    choose(&browser, "player.py");
    assert_eq!(code(&browser), "# snake");

    choose(&browser, "player.c");
    room.write("contest.toml", live_contest(&schedule(&[("end", -1)])));
    browser.wait_until("document.getElementById('submit-code').disabled");
    assert_eq!(code(&browser), "// sea");
    for (is_sure, left) in [(false, "// sea"), (true, &example("solver.c"))] {
        agree(&browser, is_sure);
        browser.click("#start-again");
        assert_eq!(code(&browser), left);
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_postponed_start_signs_nobody_out_and_keeps_the_draft() {
    let (room, server, tokens) = hosted(&live_contest(""));
    let browser = opened(&server, &tokens["a"], "/problems/guess");
    write(&browser, "# early");
    room.write("contest.toml", live_contest(&schedule(&[("start", 3600)])));
    browser.wait_until("document.getElementById('code') === null");
    lacks(&browser.text(), &["signed out"]);
    room.write("contest.toml", live_contest(""));
    browser.wait_until("document.getElementById('code')?.value === '# early'");
}

#[test]
#[ignore = "needs Chromium"]
fn a_draft_is_shared_by_a_teams_tabs_hidden_from_other_teams_and_gone_after_signing_out() {
    let (_room, server, tokens) = hosted(&live_contest(""));
    let page = format!("{}/problems/guess", server.url);
    let browser = opened(&server, &tokens["a"], "/");
    let first = browser.new_tab(&page);
    browser.new_tab(&page);
    write(&browser, "# ours");
    browser.switch_to(&first).wait_until("document.getElementById('code').value === '# ours'");

    for (team, shown) in [("b", &*example("solver.py")), ("a", "# ours")] {
        browser.devtools("Network.clearBrowserCookies", json!({}));
        browser.open(&format!("{}/sign-in", server.url));
        browser.sign_in(&tokens[team]);
        browser.open(&page);
        assert_eq!(code(&browser), shown);
    }
    agree(&browser, false);
    browser.click("[action='/sign-out'] button");
    browser.reload();
    assert_eq!(code(&browser), "# ours");
    // The board is the one page that does not name its reader.
    browser.open(&server.url);
    agree(&browser, true);
    browser.click("[action='/sign-out'] button");
    browser.wait_until("document.querySelector('nav [href=\"/sign-in\"]') !== null");
    lacks(browser.evaluate("JSON.stringify(localStorage)").as_str().unwrap(), &["ours"]);
}

#[test]
#[ignore = "needs Chromium"]
fn a_browser_that_stores_nothing_says_so_and_still_keeps_each_language() {
    let (_room, server, tokens) = hosted(&live_contest(""));
    let browser = opened(&server, &tokens["a"], "/problems/guess");
    browser.evaluate("(Storage.prototype.setItem = () => { throw new Error('full'); }, null)");
    write(&browser, "def guess_my_number(game): pass");
    choose(&browser, "player.c");
    choose(&browser, "player.py");
    contains(&browser.text(), &["cannot keep your code"]);
    browser.click("#submit-code");
    browser.wait_for("returned without answering");
}

#[test]
#[ignore = "needs Chromium"]
fn the_box_appears_at_the_start_with_the_setters_files_and_follows_them() {
    let contest =
        |start| live_contest(&format!("starters = \"s\"\n{}", schedule(&[("start", start)])));
    let room = Room::with(&contest(1), &[]);
    let awkward = "\n# \"</textarea>&amp;\n\tpass\n";
    room.write("s/my stub.py", format!("\u{feff}{}", awkward.replace('\n', "\r\n")));
    let tokens = enrol(&room, &["a"]);
    let server = Server::start(&room, "");
    let browser = opened(&server, &tokens["a"], "/problems/guess");
    room.write("contest.toml", contest(-1));
    browser.wait_for("Submit this code");
    assert_eq!(code(&browser), awkward);
    room.write("s/my stub.py", "# mended");
    browser.wait_until("document.getElementById('code').value === '# mended'");
    choose(&browser, "player.c");
    assert_eq!(code(&browser), "");
}
