//! A server, idle and then under a full room.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread::{scope, sleep};
use std::time::{Duration, Instant};

use crate::services::*;
use crate::support::*;
use crate::tools::*;

const TEAMS: usize = 500;
const MINUTE: Duration = Duration::from_secs(60);
/// As in the board's script.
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

    let (failures, responses, start) =
        (AtomicUsize::new(0), Mutex::new(Vec::new()), Instant::now());
    let board = |screen: usize| {
        let (agent, mut tag) = (agent(), "none".to_owned());
        sleep(POLL * screen as u32 / TEAMS as u32);
        while start.elapsed() < MINUTE {
            let took = seconds(|| match fetch_board(&agent, &server.url, &tag) {
                Some(new) => tag = new,
                None => _ = failures.fetch_add(1, Relaxed),
            });
            responses.lock().unwrap().push(took * 1000.0);
            sleep(POLL);
        }
    };
    let team = |number: usize| {
        sleep(MINUTE * number as u32 / TEAMS as u32);
        let accepted =
            upload(&server.url, &tokens[&teams[number]], "player.so", &distinct(&room, number));
        failures.fetch_add(usize::from(!accepted.is_ok_and(|reply| reply.status == 202)), Relaxed);
    };
    scope(|threads| {
        for number in 0..TEAMS {
            threads.spawn(move || board(number));
            threads.spawn(move || team(number));
        }
    });
    eventually("the last verdict", || {
        sleep(Duration::from_millis(250));
        (server.standings()["provisional"] == false).then_some(())
    });
    let responses = responses.into_inner().unwrap();
    report(
        &format!("failed, of {} requests: 500 boards, 500 uploads", responses.len() + TEAMS),
        failures.into_inner() as f64,
        "",
        Goal::AtMost(0.0),
    );
    report("the board's 99th-percentile response", quantile(responses, 0.99), "ms", Goal::None);
    report("all were judged after", start.elapsed().as_secs_f64(), "s", Goal::None);
    report(
        "the server's peak memory",
        peak_mebibytes(&server.service.process).unwrap(),
        "MiB",
        Goal::AtMost(300.0),
    );
}

/// Returns the board's tag. It asks as a browser does, and reads the whole page.
fn fetch_board(agent: &ureq::Agent, url: &str, tag: &str) -> Option<String> {
    let reply = send(agent, "GET", url, &[("if-none-match", tag)], Vec::new()).ok()?;
    [200, 304].contains(&reply.status).then(|| reply.header("etag").into())
}
