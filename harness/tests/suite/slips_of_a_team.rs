//! A team loses no file and no text to a slow line, a lost one, a deadline or a sign-out.

use serde_json::json;

use crate::browser::Browser;
use crate::live::{hosted, live_contest, schedule};
use crate::services::*;
use crate::slips_of_the_organizer::opened;
use crate::support::*;

const SECOND: &str = "[[problem]]\nid = \"wide\"\ntitle = \"The Widest\"\nrole = \"solver\"\n\
    min = -9223372036854775808\nmax = 9223372036854775807\ntiers = [{ points = 1 }]\n";

fn choose(browser: &Browser, room: &Room, name: &str) {
    browser.type_into("[name=file]", room.path(name).to_str().unwrap());
}

fn has_file(browser: &Browser) -> bool {
    browser.evaluate("document.querySelector('[name=file]').files.length") == 1
}

fn uploads(server: &Server, token: &str) -> usize {
    server.api(token, "submissions", None).json()["submissions"].as_array().unwrap().len()
}

#[test]
#[ignore = "needs Chromium"]
fn an_upload_shows_its_progress_outlives_a_click_elsewhere_and_is_stored_once() {
    let (room, server, tokens) = hosted(&live_contest(SECOND));
    room.write("big.c", format!("{}/* {} */", example("solver.c"), "padding ".repeat(100_000)));
    let browser = opened(&server, &tokens["a"], "/problems/guess");
    choose(&browser, &room, "big.c");
    browser.limit_network(None);
    browser.click(".upload button");
    browser.wait_for("Your file did not arrive");
    assert!(has_file(&browser));
    browser.look_at("offline");

    browser.limit_network(Some(150_000));
    browser.click(".upload button");
    browser.wait_until("document.querySelector('progress')?.value > 0");
    // In one step, so that a busy machine cannot finish the upload in between.
    let send_code = "(document.getElementById('submit-code').click(), \
        document.querySelector('#editor .sending').textContent)";
    contains(browser.evaluate(send_code).as_str().unwrap(), &["another upload is under way"]);
    browser.click("nav [href='/problems']");
    browser.click(".upload button");
    browser.look_at("uploading");
    browser.wait_for("100 of 100");

    browser.limit_network(Some(-1));
    let first = browser.evaluate("location.href");
    browser.back();
    choose(&browser, &room, "big.c");
    browser.click(".upload button");
    browser.wait_until(&format!("location.href === {first}"));
    assert_eq!(uploads(&server, &tokens["a"]), 1);
}

#[test]
#[ignore = "needs Chromium"]
fn a_refused_upload_says_so_until_the_contest_is_extended() {
    let (room, server, tokens) = hosted(&live_contest(&schedule(&[("end", 1)])));
    room.write("a.c", example("solver.c"));
    let browser = opened(&server, &tokens["a"], "/problems/guess");
    choose(&browser, &room, "a.c");
    browser.limit_network(None);
    room.write("contest.toml", live_contest(&schedule(&[("end", -1)])));
    server.service.wait_for("took up the saved files");
    // The page stays as it was, as in the moment before it next asks.
    browser.evaluate("(window.realFetch = fetch, window.fetch = () => Promise.reject(), null)");
    browser.limit_network(Some(-1));
    browser.click(".upload button");
    browser.wait_for("Your file was not taken. The contest ended at");
    browser.evaluate("(window.fetch = realFetch, null)");
    browser.wait_until("document.querySelector('.upload') === null");
    room.write("contest.toml", live_contest(&schedule(&[("end", 2)])));
    browser.wait_for("Ends in 01:5");
    lacks(&browser.text(), &["ended"]);

    // The answer to a form keeps its clock right too.
    browser.open(&format!("{}/sign-in", server.url));
    browser.type_into("[name=token]", "wrong\n");
    browser.wait_for("not valid");
    room.write("contest.toml", live_contest(&schedule(&[("end", 3)])));
    browser.wait_for("Ends in 02:5");
    contains(&browser.text(), &["not valid"]);
}

#[test]
#[ignore = "needs Chromium"]
fn a_sign_out_keeps_a_typed_question_and_a_chosen_file() {
    let (room, server, tokens) = hosted(&live_contest(""));
    room.write("a.c", example("solver.c"));
    let browser = opened(&server, &tokens["a"], "/");
    let questions = browser.new_tab(&format!("{}/questions", server.url));
    browser.type_into("#ask textarea", "Half a quest");
    let problem = browser.new_tab(&format!("{}/problems/guess", server.url));
    choose(&browser, &room, "a.c");
    let fresh = room.judge("tokens contest.toml --reset a").exits(0).out;
    let fresh = fresh.trim().rsplit_once(',').unwrap().1;
    browser.wait_for("You were signed out");
    browser.click(".upload button");
    browser.wait_for("Your file was not taken");
    browser.look_at("signed-out");
    browser.switch_to(&questions).wait_for("You were signed out");

    browser.new_tab(&format!("{}/sign-in", server.url));
    browser.sign_in(fresh);
    browser.switch_to(&questions).type_into("#ask textarea", "ion?");
    browser.click("#ask button");
    browser.wait_for("No answer yet");
    contains(&browser.text(), &["Half a question?"]);
    browser.switch_to(&problem).click(".upload button");
    browser.wait_for("100 of 100");
    let without_script = server.post("/problems/guess/submissions", &[FORM], form("a.c", b"x"));
    contains(&without_script.text, &["Your file was not taken", "Sign in"]);
}

#[test]
fn the_cookie_is_secure_however_a_proxy_says_https() {
    let (_room, server, tokens) = hosted(&live_contest(""));
    for (header, is_secure) in [
        (("x-forwarded-proto", "https, http"), true),
        (("x-forwarded-proto", "HTTPS"), true),
        (("forwarded", "for=192.0.2.1;proto=https"), true),
        (("forwarded", "Proto=\"https\", proto=http"), true),
        (("forwarded", "host=https;proto=http"), false),
    ] {
        let reply = server.post("/sign-in", &[header], format!("token={}", tokens["a"]));
        assert_eq!(reply.header("set-cookie").contains("Secure"), is_secure, "{header:?}");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn the_list_leads_with_what_counts_and_each_problems_page_has_its_form() {
    let (_room, server, tokens) = hosted(&live_contest(SECOND));
    let empty = server.judged(&tokens["a"], "empty.c", "");
    let browser = opened(&server, &tokens["a"], &format!("/submissions/{empty}"));
    assert_eq!(
        browser.evaluate("[standing.className, standing.innerText]"),
        json!(["notice", "This submission earns no points."])
    );
    let best = server.judged(&tokens["a"], "best.c", &example("solver.c"));
    browser.wait_for("another has more points");
    assert_eq!(
        browser.evaluate("standing.querySelector('a').pathname"),
        format!("/submissions/{best}")
    );

    browser.open(&format!("{}/submissions", server.url));
    let summary = browser.evaluate("counted.innerText");
    contains(
        summary.as_str().unwrap(),
        &["100 of 100 points", "best.c", "The Widest", "no result yet"],
    );
    assert_eq!(browser.evaluate("document.forms.length"), 1);
    browser.look_at("list");
    browser.click("#counted tr:last-child .back");
    browser.wait_for("9223372036854775807");
    browser.look_at("widest");
    assert!(browser.fits(390));
    let is_clear = "document.querySelector('.upload button').offsetTop >= \
        (text => text.offsetTop + text.offsetHeight)(document.querySelector('.upload small'))";
    assert_eq!(browser.evaluate(is_clear), true);
}

fn a_long_judging_shows_its_games_and_the_queue(room: &Room, options: &str) {
    let (tokens, server) = (enrol(room, &["a", "b", "c"]), Server::start(room, options));
    let browsers = ["a", "c"].map(|team| opened(&server, &tokens[team], "/submissions"));
    server.upload(&tokens["a"], "a.c", c_solver("sleep(2)"));
    browsers[0].wait_for("of 10 games played");
    server.upload(&tokens["b"], "a.c", c_solver("sleep(1)"));
    let last = server.upload(&tokens["c"], "a.c", c_solver("")).json();
    browsers[1].open(&format!("{}/submissions/{}", server.url, last["id"].as_str().unwrap()));
    browsers[1].wait_for("number 2 in the queue");
    browsers[1].look_at("queued");
}

#[test]
#[ignore = "needs Chromium"]
fn a_long_judging_shows_its_progress_here() {
    a_long_judging_shows_its_games_and_the_queue(&Room::with(&live_contest(""), &[]), "--jobs 1");
}

#[test]
#[ignore = "needs Chromium and nats-server"]
fn a_long_judging_shows_its_progress_on_a_worker() {
    let room = Room::with(&live_contest(""), &[]);
    let nats = Nats::start(&room, -1, "");
    let _worker = nats.worker(&room, "");
    a_long_judging_shows_its_games_and_the_queue(&room, &format!("--nats {}", nats.url()));
}
