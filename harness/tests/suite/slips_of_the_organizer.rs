//! No reload, Back or double click of the organizer's repeats or undoes an action.

use serde_json::{Value, json};

use crate::browser::Browser;
use crate::live::{hosted, live_contest, schedule};
use crate::services::*;
use crate::support::*;

/// Signed in, at this page.
pub fn opened(server: &Server, token: &str, page: &str) -> Browser {
    let browser = Browser::start();
    browser.open(&format!("{}/sign-in", server.url));
    browser.sign_in(token);
    browser.open(&format!("{}{page}", server.url));
    browser.evaluate("window.confirm = () => true");
    browser
}

#[test]
#[ignore = "needs Chromium"]
fn printed_slips_outlive_a_reload_and_carry_the_teams_address() {
    let (room, server, _) = hosted(&live_contest(""));
    let browser = opened(&server, &organizers_token(&room), "/organizer/teams");
    browser.click("#renew-all button");
    assert_eq!(browser.evaluate("document.activeElement.name"), "address");
    browser.type_into("[name=address]", "https://judge.example");
    browser.click_twice("#renew-all button", 50);
    browser.wait_for("Sign in at https://judge.example");
    let tokens =
        || browser.evaluate("[...document.querySelectorAll('code')].map(it => it.innerText)");
    let printed = tokens();
    let works = |place: usize| {
        server.api(printed[place].as_str().unwrap(), "submissions", None).status == 200
    };
    browser.reload();
    assert!(tokens() == printed && works(0) && works(1));

    room.judge("tokens contest.toml --reset b").exits(0);
    browser.reload();
    browser.wait_for("No token was changed");
    assert!(works(0) && !works(1));
}

#[test]
#[ignore = "needs Chromium"]
fn a_second_click_neither_restores_an_upload_nor_rejudges_it_again() {
    let (room, server, tokens) = hosted(&live_contest(""));
    let (token, id) =
        (organizers_token(&room), server.judged(&tokens["a"], "copied.c", &c_solver("")));
    let browser = opened(&server, &token, &format!("/submissions/{id}"));
    browser.click_twice("#rejudge button", 600);
    browser.click_twice("#void button", 200);
    browser.wait_for("is void");
    browser.look_at("void");
    browser.open(&format!("{}/organizer", server.url));
    assert_eq!(server.api(&token, &format!("submissions/{id}"), None).json()["void"], true);
    let log = browser.evaluate("[...document.querySelectorAll('#log a')].map(it => [it.parentNode.innerText, it.pathname])");
    let link = format!("/submissions/{id}");
    assert_eq!(
        log,
        json!([
            ["void copied.c of a, for guess", link],
            ["rejudge copied.c of a, for guess", link]
        ])
    );
}

#[test]
#[ignore = "needs Chromium"]
fn a_correction_stays_public_and_is_news_until_it_is_read_and_an_announcement_can_be_withdrawn() {
    let (room, server, tokens) = hosted(&live_contest(""));
    let token = organizers_token(&room);
    let asked = server.api(&tokens["a"], "questions", Some(json!({ "text": "Is it 4?" }))).json();
    let path = format!("questions/{}/answer", asked["id"].as_str().unwrap());
    server.api(&token, &path, Some(json!({ "text": "Yes.", "public": true })));
    let (organizer, team) =
        (opened(&server, &token, "/questions"), opened(&server, &tokens["b"], "/"));
    let unread = |count: &str| {
        team.wait_until(&format!("(unread.hidden ? 'none' : unread.innerText) === '{count}'"));
    };
    let visit_questions = |phrase: &str| {
        team.open(&format!("{}/questions", server.url));
        team.wait_until(&format!(
            "document.querySelector('.new')?.innerText.includes('{phrase}') === true"
        ));
        unread("none");
        team.look_at("news");
        team.open(&server.url);
    };
    unread("1");
    visit_questions("Yes.");

    organizer.click("summary");
    organizer.type_into("details textarea", " No: 40.");
    organizer.click("details button");
    unread("1");
    visit_questions("Yes. No: 40.");

    organizer.type_into("#announce textarea", "Lunch is off.");
    organizer.click_twice("#announce button", 100);
    team.wait_for("Lunch is off.");
    organizer.wait_for("Withdraw");
    organizer.click(".withdraw button");
    team.wait_until("document.getElementById('announcement') === null");
    drop(server);
    assert_eq!(
        Server::start(&room, "").api("", "announcements", None).json(),
        json!({ "announcements": [] })
    );
}

#[test]
#[ignore = "needs Chromium"]
fn the_ceremony_and_the_export_wait_for_every_verdict_and_the_ceremony_ends_on_the_top() {
    let limits = "[problem.limits]\ntime = \"60s\"\ntotal_time = \"600s\"\n";
    let rules = |times: &[(&str, i64)]| live_contest(&(limits.to_owned() + &schedule(times)));
    let teams = Vec::from_iter((10..34).map(|number| format!("t{number}")));
    let room = Room::with(&rules(&[("freeze", -2), ("end", 1), ("reveal", 2)]), &[]);
    let (tokens, token) = (enrol(&room, &teams), organizers_token(&room));
    for team in &teams[..22] {
        room.write(&format!("submissions/{team}.c"), c_solver(""));
    }
    let server = Server::start(&room, "");
    server.judged(&tokens["t33"], "a.c", &example("solver.c"));
    server.judged(&tokens["t31"], "a.c", &c_solver("guess++"));
    let slow = server.upload(&tokens["t32"], "a.c", c_solver("sleep(170)")).json();
    room.write("contest.toml", rules(&[("freeze", -2), ("end", -1), ("reveal", 2)]));

    let browser = opened(&server, &token, "/");
    browser.download_to(&room.path("downloads"));
    let ceremony = browser.new_tab(&format!("{}/organizer/ceremony", server.url));
    browser.wait_for("waits for 1 more verdict");
    browser.new_tab(&format!("{}/organizer/export", server.url));
    browser.wait_for("Wait for the queue");
    browser.look_at("export-waits");
    let reloads = || server.service.log().matches("took up the saved files").count();
    let before = reloads();
    browser.wait_until("performance.getEntriesByType('resource').length > 2");
    lacks(&browser.text(), &["No connection"]);
    assert_eq!(reloads(), before);
    server.api(
        &token,
        &format!("submissions/{}/void", slow["id"].as_str().unwrap()),
        Some(json!({})),
    );
    let zip = eventually("the export", || std::fs::read(room.path("downloads/export.zip")).ok());
    contains(&crate::zips::file_in(&zip, "ranks.csv"), &["rank,team", "\n1,t33,t33,100"]);

    browser.switch_to(&ceremony).wait_for("2 to go");
    let is_in_sight = |row: &str, rank: u32| {
        browser.wait_until(&format!(
            "(row => row?.cells[0].innerText === '{rank}' && row.getBoundingClientRect().top >= 0 \
             && row.getBoundingClientRect().bottom <= innerHeight)(document.querySelector('{row}'))"
        ));
    };
    browser.click_twice("#next", 50);
    is_in_sight(".current[data-key=t33]", 23);
    browser.look_at("ceremony-before");
    browser.type_into("body", " ");
    is_in_sight(".current[data-key=t33]", 1);
    browser.click("#next");
    is_in_sight(".current[data-key=t31]", 2);
    browser.type_into("body", "  ");
    browser.wait_for("The final standings");
    is_in_sight("[data-key=t33]", 1);
}

#[test]
fn a_hidden_team_may_try_the_contest_before_its_start() {
    let more = format!("[[team]]\nid = \"a\"\nhidden = true\n{}", schedule(&[("start", 1)]));
    let (_room, server, tokens) = hosted(&live_contest(&more));
    let id = server.judged(&tokens["a"], "a.c", &example("solver.c"));
    for page in ["/problems/guess".into(), format!("/submissions/{id}")] {
        let status =
            |team: &str| server.get(&page, &[("cookie", &server.sign_in(&tokens[team]))]).status;
        assert_eq!([status("a"), status("b")], [200, 403]);
    }
    assert_eq!(server.upload(&tokens["b"], "b.c", "").status, 403);
}

#[test]
#[ignore = "needs Chromium"]
fn a_mistake_in_the_saved_file_shows_on_every_page_of_the_organizers_alone() {
    let (room, server, tokens) = hosted(&live_contest(""));
    let browser = opened(&server, &tokens["a"], "/organizer");
    browser.sign_in(&organizers_token(&room));
    browser.wait_for("All is judged");
    browser.open(&format!("{}/questions", server.url));
    room.write("contest.toml", live_contest("[live]\nend = \"tomorrow\""));
    browser.wait_for("has not taken effect: expected a date");
    browser.look_at("mistake");
    lacks(
        &server.get("/questions", &[("cookie", &server.sign_in(&tokens["a"]))]).text,
        &["tomorrow"],
    );
}

#[test]
#[ignore = "needs Chromium"]
fn long_lists_have_pages_and_void_uploads_a_filter() {
    let room = Room::with(&live_contest(""), &[]);
    let teams = Vec::from_iter((0..30).map(|number| format!("t{number}")));
    let (tokens, token, server) =
        (enrol(&room, &teams), organizers_token(&room), Server::start(&room, ""));
    let mut ids: Vec<Value> = Vec::new();
    for (team, number) in teams.iter().cycle().zip(0..210) {
        ids.push(server.upload(&tokens[team], &format!("{number}.so"), "x").json()["id"].take());
        if number < 60 {
            server.api(
                &tokens[team],
                "questions",
                Some(json!({ "text": format!("Why {number}?") })),
            );
        }
    }
    server.api(&token, &format!("submissions/{}/void", ids[0].as_str().unwrap()), Some(json!({})));
    let browser = opened(&server, &token, "/organizer/submissions?problem=guess");
    let count = |selector: &str| {
        browser.evaluate(&format!("document.querySelectorAll('{selector}').length"))
    };
    assert_eq!(count("#all tr"), 200);
    browser.click("[rel=next]");
    browser.wait_for("Page 2 of 2");
    assert_eq!(
        (count("#all tr"), browser.evaluate("location.search")),
        (10.into(), "?problem=guess&page=2".into())
    );
    browser.look_at("pages");
    browser.click("[name=verdict] option:last-child");
    browser.click("#filter button");
    browser.wait_for("1 submission,");
    browser.open(&format!("{}/questions", server.url));
    assert_eq!(count(".message"), 50);
    browser.click("[rel=next]");
    browser.wait_for("Why 59?");
}
