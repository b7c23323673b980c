//! The shipped contest of six games.

use serde_json::{Value, json};

use crate::browser::Browser;
use crate::services::*;
use crate::support::*;

fn classics() -> Room {
    let room = Room::new();
    room.judge("init . --example classics").exits(0);
    room
}

#[test]
#[ignore = "needs nats-server and Chromium"]
fn the_classics_meet_their_expectations_with_one_json_here_on_a_worker_and_live() {
    let room = classics();
    let run = room.judge("run contest.toml --format json --feedback feedback").exits(0);
    let board = run.json();
    let ranks: Value = board["standings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| picked(row, "rank team points"))
        .collect();
    assert_eq!(
        (ranks, &*run.err),
        (
            json!([
                [1, "best", 600],
                [2, "great", 540],
                [3, "good", 360],
                [4, "fair", 240],
                [5, "naive", 120]
            ]),
            ""
        )
    );
    let best = team(&board, "best")["problems"].as_object().unwrap();
    assert!(best.values().all(|result| result["worst"] == result["optimum"]["worst"]));
    assert_eq!(picked(&best["mastermind"], "worst total"), json!([5, 5626]));
    assert_eq!(team(&board, "great")["problems"]["mastermind"]["total"], 5801);

    let nats = Nats::start(&room, -1, "");
    let _worker = nats.worker(&room, "");
    let server = Server::start(&room, &format!("--results remote --nats {}", nats.url()));
    let mut waiting = Value::Null;
    while waiting != json!(0) {
        waiting = eventually("a verdict", || {
            Some(json!(server.standings()["waiting"].as_u64().unwrap_or(0)))
                .filter(|now| *now != waiting)
        });
    }
    assert_eq!(server.standings(), room.judge("leaderboard contest.toml --format json").json());
    let remote =
        room.judge("leaderboard contest.toml --results remote --private --format json").json();
    assert_eq!(without_usage(remote), without_usage(board));

    let browser = Browser::start();
    browser.open(&server.url);
    assert!(browser.fits(360) && browser.fits(1280));
    lacks(&browser.text(), &["optimum 400"]);
    browser.click("td[data-label=pay] summary");
    contains(&browser.text(), &["Costliest game: 400 (optimum 400)"]);
    assert!(browser.fits(360) && browser.fits(1280));
    browser.open(&format!("{}/problems/liar", server.url));
    contains(&browser.text(), &["up to 1 reply of a game", "ordered by", "fewest strange guesses"]);
    lacks(&server.get("/problems/mastermind", &[]).text, &["mastermind.c", "strange if"]);
    browser.open(&format!("file://{}", room.path("feedback/good.html").display()));
    contains(
        &browser.text(),
        &["with a lie at query", "Cost for each secret", "hotter", "The game cost"],
    );
    assert_eq!(browser.evaluate("document.querySelectorAll('.tree').length"), 6);
    assert!(browser.fits(360));
    contains(&browser.text(), &["white (also pays for the winning guess)"]);
    browser.evaluate("document.querySelector('.moves .text').scrollIntoView({ block: 'center' })");
    browser.look_at("mastermind");
}

#[test]
fn mastermind_is_practised_at_home_and_its_moves_are_explained() {
    let room = classics();
    room.write("contest.toml", room.read("contest.toml").split("# Example teams").next().unwrap());
    let server = Server::start(&room, "");
    let mut zip = agent().get(format!("{}/problems/mastermind/rules", server.url)).call().unwrap();
    let zip = std::io::Cursor::new(zip.body_mut().read_to_vec().unwrap());
    zip::ZipArchive::new(zip).unwrap().extract(room.path("home")).unwrap();
    // In base 6, the secret is 0 1 0 2.
    room.judge("replay examples/mastermind_knuth.c --contest home/contest.toml --secret 38")
        .exits(0)
        .says(&[
            "0 0 1 1: one black, two white (also pays for the winning guess)",
            "0 1 0 2: four black, no white (paid for by the first guess)",
        ]);
}

#[test]
fn the_starter_is_legal_in_the_classics_and_beyond_the_optimum() {
    let room = classics();
    room.write("player.c", example("solver.c"));
    for (problem, secret, optimum) in [
        ("eggs", 100, 10),
        ("pay", 100, 400),
        ("hot-cold", 100, 8),
        ("liar", 100, 9),
        ("mastermind", 1295, 5),
    ] {
        let replay = format!(
            "replay player.c --contest contest.toml --problem {problem} --secret {secret} --format json"
        );
        assert!(
            room.judge(&replay).exits(0).json()["cost"].as_u64().unwrap() > optimum,
            "{problem}"
        );
    }
}
