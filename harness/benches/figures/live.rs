//! A server, idle and then under a full room.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread::{scope, sleep};
use std::time::{Duration, Instant};

use crate::browser::Browser;
use crate::services::*;
use crate::support::*;
use crate::tools::*;

const TEAMS: usize = 500;
const MINUTE: Duration = Duration::from_secs(60);
/// As in the pages' script.
const POLL: Duration = Duration::from_millis(1500);

pub fn live() {
    let room = class(360, 0, "roster = \"teams.csv\"");
    let teams: Vec<String> = (0..TEAMS).map(|team| format!("team-{team}")).collect();
    let (tokens, server) = (enrol(&room, &teams), Server::start(&room, ""));

    let uploads = AtomicUsize::new(0);
    let submit = || {
        let number = uploads.fetch_add(1, Relaxed);
        room.write("new.so", distinct(&room, TEAMS + number));
        timed(
            &room,
            &format!(
                "guessjudge submit new.so --server {} --token {}",
                server.url, tokens[&teams[number]]
            ),
        )
    };
    let check = || timed(&room, "guessjudge check new.so --contest contest.toml");
    report(
        "submit to an idle server / a local check",
        paired(15, submit, check),
        "x",
        Goal::AtMost(1.5),
    );

    drop(server);

    let [calm, saved] = [0, 10].map(full_room);
    report("99th-percentile response: ten saves / none", saved / calm, "x", Goal::AtMost(2.0));
}

/// What an open board of 300 teams costs a browser while only its clock changes.
pub fn idle_board() {
    let room = class(10, 300, "");
    let end = jiff::Timestamp::now() + jiff::SignedDuration::from_hours(1);
    room.write("contest.toml", room.read("contest.toml") + &format!("\n[live]\nend = {end}"));
    room.judge("run contest.toml").exits(0);
    let (server, browser) = (Server::start(&room, ""), Browser::start());
    browser.open(&server.url);
    browser.fits(1920);
    browser.devtools("Performance.enable", serde_json::json!({}));
    let metric = |name: &str| {
        let answer = browser.devtools("Performance.getMetrics", serde_json::json!({}));
        let mut metrics = answer["metrics"].as_array().unwrap().iter();
        metrics.find(|metric| metric["name"] == name).unwrap()["value"].as_f64().unwrap()
    };
    sleep(2 * POLL);
    let before = metric("ProcessTime");
    let waited = seconds(|| sleep(MINUTE / 2));
    let share = 100.0 * (metric("ProcessTime") - before) / waited;
    report("the page's process, of one core", share, "%", Goal::AtMost(5.0));
}

/// Returns the 99th-percentile response. Half the pages are boards, and half teams' own lists.
fn full_room(saves: u32) -> f64 {
    let room = class(360, 0, "roster = \"teams.csv\"");
    let teams: Vec<String> = (0..TEAMS).map(|team| format!("team-{team}")).collect();
    let (tokens, server) = (enrol(&room, &teams), Server::start(&room, ""));
    let cookies: Vec<String> = teams.iter().map(|team| server.sign_in(&tokens[team])).collect();
    let (failures, acknowledged) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
    let (responses, start) = (Mutex::new(Vec::new()), Instant::now());
    let page = |screen: usize| {
        let (agent, mut tag) = (agent(), "none".to_owned());
        let url = format!("{}/{}", server.url, ["", "submissions"][screen % 2]);
        sleep(POLL * screen as u32 / TEAMS as u32);
        while start.elapsed() < MINUTE {
            let took = seconds(|| match fetch_page(&agent, &url, &cookies[screen], &tag) {
                Some(new) => tag = new,
                None => _ = failures.fetch_add(1, Relaxed),
            });
            responses.lock().unwrap().push(took * 1000.0);
            sleep(POLL);
        }
    };
    let team = |number: usize| {
        sleep(MINUTE * number as u32 / TEAMS as u32);
        match upload(&server.url, &tokens[&teams[number]], "player.so", &distinct(&room, number)) {
            Ok(reply) if reply.status == 202 => {
                acknowledged.lock().unwrap().push(reply.json()["id"].clone())
            }
            _ => _ = failures.fetch_add(1, Relaxed),
        }
    };
    let original = room.read("contest.toml");
    scope(|threads| {
        for number in 0..TEAMS {
            threads.spawn(move || page(number));
            threads.spawn(move || team(number));
        }
        for save in 1..=saves {
            sleep(MINUTE / (saves + 1));
            room.write(
                "contest.toml",
                original.replace("points = 60", &format!("points = {}", 60 + save)),
            );
        }
    });
    eventually("the last verdict", || {
        sleep(Duration::from_millis(250));
        (server.standings()["provisional"] == false).then_some(())
    });
    let took = start.elapsed().as_secs_f64();
    assert_eq!(server.service.log().matches("took up the saved files").count(), saves as usize);
    let listed = server.api(&organizers_token(&room), "submissions", None).json();
    let is_done = |id: &serde_json::Value| {
        listed["submissions"]
            .as_array()
            .unwrap()
            .iter()
            .any(|one| one["id"] == *id && one["status"] == "done")
    };
    let lost = acknowledged.into_inner().unwrap().iter().filter(|id| !is_done(id)).count();
    let responses = responses.into_inner().unwrap();
    let title = format!("{saves} saves: failed, of {} requests", responses.len() + TEAMS);
    report(&title, failures.into_inner() as f64, "", Goal::AtMost(0.0));
    report("  acknowledged uploads lost", lost as f64, "", Goal::AtMost(0.0));
    let slowest = quantile(responses, 0.99);
    report("  a page's 99th-percentile response", slowest, "ms", Goal::None);
    report("  all were judged after", took, "s", Goal::None);
    report(
        "  the server's peak memory",
        peak_mebibytes(&server.service.process).unwrap(),
        "MiB",
        Goal::AtMost(100.0),
    );
    slowest
}

/// Returns the page's tag. It asks as a browser does, and reads the whole page.
fn fetch_page(agent: &ureq::Agent, url: &str, cookie: &str, tag: &str) -> Option<String> {
    let reply =
        send(agent, "GET", url, &[("if-none-match", tag), ("cookie", cookie)], Vec::new()).ok()?;
    [200, 304].contains(&reply.status).then(|| reply.header("etag").into())
}
