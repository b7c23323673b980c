//! Files that are saved while the server runs.

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::live::{hosted, live_contest, schedule};
use crate::services::*;
use crate::support::*;

fn board_where(server: &Server, holds: impl Fn(&Value) -> bool) -> Value {
    eventually("the board to follow", || {
        Some(server.standings()).filter(|board| board["provisional"] == false && holds(board))
    })
}

#[test]
fn only_what_a_change_governs_is_played_again_and_a_mistake_changes_nothing() {
    let (room, server, tokens) = hosted(&live_contest(""));
    let cookie = server.sign_in(&organizers_token(&room));
    let console = || server.get("/organizer", &[("cookie", &cookie)]).text;
    server.judged(&tokens["a"], "a.c", &c_solver(""));
    let plays = || server.service.log().matches(" judged").count();

    room.write("contest.toml", live_contest("").replace("points = 60", "points = 70"));
    board_where(&server, |board| team(board, "a")["points"] == 70);
    assert_eq!(plays(), 1);

    room.write("contest.toml", live_contest("strkes = 3"));
    server.service.wait_for("are not taken up");
    eventually("the error in the console", || console().contains("strkes").then_some(()));
    assert_eq!(team(&server.standings(), "a")["points"], 70);

    room.write("contest.toml", live_contest("[limits]\nqueries = 5"));
    let board = board_where(&server, |board| result_of(board, "a")["verdict"] == "query-limit");
    lacks(&console(), &["strkes"]);
    assert_eq!((plays(), room.judge("leaderboard contest.toml --format json").json()), (2, board));

    room.write("submissions/b.c", example("solver.c"));
    signal(server.service.process.0.id(), Signal::HUP);
    board_where(&server, |board| team(board, "b")["points"] == 100);
}

#[test]
fn uploads_keep_their_problem_when_another_is_put_before_it() {
    let (room, server, tokens) = hosted(&live_contest(""));
    server.judged(&tokens["a"], "a.c", &c_solver(""));
    let other = "[[problem]]\nid = \"new\"\nrole = \"guesser\"\nmin = 1\nmax = 5\ntiers = [{ points = 1 }]\n[[problem]]";
    room.write("contest.toml", live_contest("").replace("[[problem]]", other));
    server.service.wait_for("took up");
    assert_eq!(server.api("", "problems", None).json()["problems"][0]["id"], "new");
    let board = server.standings();
    assert_eq!(
        (&result_of(&board, "a")["points"], &team(&board, "a")["points"]),
        (&json!(60), &json!(60))
    );
}

#[test]
fn the_board_follows_the_roster_and_a_removed_team_is_kept_but_hidden() {
    let (room, server, tokens) = hosted(&live_contest(""));
    server.judged(&tokens["a"], "a.c", &c_solver(""));
    let lists = |ids: Value| {
        board_where(&server, |board| {
            board["standings"]
                .as_array()
                .unwrap()
                .iter()
                .map(|row| row["team"].clone())
                .collect::<Value>()
                == ids
        })
    };
    room.write("teams.csv", "id\nb\nc\n");
    lists(json!(["b", "c"]));
    assert_eq!(server.upload(&tokens["a"], "a.c", c_solver("")).status, 401);
    let private = room
        .judge("leaderboard contest.toml --format json --private")
        .says(&["it is hidden"])
        .json();
    assert_eq!(picked(team(&private, "a"), "rank points"), json!([null, 60]));
    room.write("teams.csv", "id\na\nb\n");
    assert_eq!(team(&lists(json!(["a", "b"])), "a")["points"], 60);
}

#[test]
fn a_statement_serves_its_own_images_and_no_other_file() {
    let room = Room::with(&live_contest("statement = \"text/guess.md\""), &[]);
    room.write(
        "text/guess.md",
        "![a tree](tree.svg) ![](../outside.svg) ![](https://elsewhere.example/a.png) $n^2$",
    );
    ["text/tree.svg", "text/unnamed.svg", "outside.svg"]
        .iter()
        .for_each(|name| room.write(name, "<svg/>"));
    enrol(&room, &["a"]);
    let server = Server::start(&room, "");
    let page = || server.get("/problems/guess", &[]).text;
    contains(&page(), &["<msup>", "src=\"/problems/guess/images/tree"]);
    assert_eq!(page().matches("<img").count(), 1);
    let status = |name: &str| server.get(&format!("/problems/guess/images/{name}"), &[]).status;
    assert_eq!(
        ["tree.svg", "unnamed.svg", "..%2Foutside.svg", "guess.md"].map(status),
        [200, 404, 404, 404]
    );
    room.write("text/guess.md", "Mended.");
    eventually("the saved statement", || page().contains("Mended.").then_some(()));
    assert_eq!(status("tree.svg"), 404);
}

#[test]
fn the_console_warns_of_a_reveal_that_is_undone_and_of_no_time_for_a_ceremony() {
    let (room, server, _) = hosted(&live_contest(&schedule(&[("freeze", -2), ("end", -1)])));
    let cookie = server.sign_in(&organizers_token(&room));
    let console = || server.get("/organizer", &[("cookie", &cookie)]).text;
    contains(&console(), &["A ceremony needs `reveal` after `end`"]);
    room.write(
        "contest.toml",
        live_contest(&schedule(&[("freeze", -2), ("end", -1), ("reveal", 1)])),
    );
    eventually("the warning", || console().contains("has undone the reveal").then_some(()));
}

#[test]
fn a_file_that_is_saved_while_the_server_starts_is_taken_up() {
    let room = Room::with(&live_contest(""), &[]);
    enrol(&room, &["a"]);
    room.write("new.toml", live_contest("").replace("Cup", "Renamed"));
    room.shell("mv contest.toml old.toml").exits(0);
    room.shell("mkfifo contest.toml").exits(0);
    let service = Service::judge(&room, "serve contest.toml --listen 127.0.0.1:0");
    // The server is still reading the old file when the new one takes its place.
    let save = "{ cat old.toml; mv new.toml contest.toml; } > contest.toml";
    room.shell(&format!("timeout 120 sh -c '{save}'")).exits(0);
    board_where(&Server::from(service), |board| board["contest"] == "Renamed");
}

#[test]
fn a_verdict_that_stands_meanwhile_earns_new_shares_and_outlives_a_kill() {
    let (room, server, tokens) = hosted(&live_contest(""));
    server.judged(&tokens["a"], "a.c", &example("solver.c"));
    drop(server);
    room.shell("cp -r contest.results as-killed").exits(0);
    let without_tools = || {
        Server::from(Service::start(
            &room,
            room.command("env PATH=/none guessjudge serve contest.toml --listen 127.0.0.1:0"),
        ))
    };
    let stands = |server: &Server| {
        json!([server.standings()["provisional"], team(&server.standings(), "a")["points"]])
    };
    let server = without_tools();
    let wider = live_contest("").replace("max = 10", "max = 11");
    room.write("contest.toml", wider.replace("points = 60", "points = 70, share = 50"));
    server.service.wait_for("ERROR");
    assert_eq!(stands(&server), json!([true, 110]));
    drop(server);
    room.shell("cp as-killed/results.sqlite contest.results/").exits(0);
    room.write("contest.toml", wider);
    assert_eq!(stands(&without_tools()), json!([true, 100]));
}
