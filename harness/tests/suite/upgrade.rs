//! Stores that released versions wrote. Each must open, whole, in every later version.

use serde_json::Value;

use crate::services::*;
use crate::support::*;

fn with_store(format: u32) -> Room {
    let (room, data) = (Room::new(), project(&format!("harness/tests/data/store-{format}")));
    room.shell(&format!("cp -r {}/. .", data.display())).exits(0);
    room
}

/// With no compiler to be had, every verdict must come from the store.
fn serve_without_tools(room: &Room) -> Server {
    let serve =
        "env PATH=/none guessjudge serve contest.toml --results stored --listen 127.0.0.1:0";
    Server::from(Service::start(room, room.command(serve)))
}

fn points(board: &Value) -> Vec<Value> {
    board["standings"].as_array().unwrap().iter().map(|row| picked(row, "team points")).collect()
}

#[test]
fn a_store_of_format_1_keeps_its_records_uploads_and_tokens() {
    let room = with_store(1);
    let expected: Value = serde_json::from_str(&room.read("private.json")).unwrap();
    let shown = room.judge("leaderboard contest.toml --results stored --format json --private");
    // Slips are not stored, so the oldest records have them too.
    let shown = shown.exits(0).says(&["\"better\""]).json();
    assert_eq!(without("slips", shown), expected);

    // They are of a sample, which is now played with more games.
    room.judge("export contest.toml --results stored --output out").exits(2).says(&["stale"]);
    let judged = room.judge("run contest.toml --results stored --format json").exits(0).json();
    assert_eq!(points(&judged), points(&expected));
    let server = serve_without_tools(&room);
    let cookie = server.sign_in(room.read("token.txt").trim());
    contains(&server.get("/submissions", &[("cookie", &cookie)]).text, &["upload.py", "counts"]);
}

#[test]
fn an_upload_in_a_store_of_format_1_goes_stale_too() {
    let room = with_store(1);
    room.shell("rm -r submissions").exits(0);
    room.judge("leaderboard contest.toml --results stored").exits(0);
    room.write("contest.toml", room.read("contest.toml").replace("strikes = 5", "strikes = 6"));
    room.judge("leaderboard contest.toml --results stored").exits(2).says(&["`uploader`", "stale"]);
}

#[test]
fn a_record_of_format_1_is_stale_under_a_share_only_where_it_cannot_answer() {
    let room = with_store(1);
    let with = |condition: &str| {
        let tier = format!("{{ points = 60, share = 10{condition} }}");
        room.write("shares.toml", room.read("contest.toml").replace("{ points = 60 }", &tier));
        room.judge("leaderboard shares.toml --results stored")
    };
    with("").exits(0);
    with(", max_strange = 0").exits(2).says(&["`strange` for `guess` is stale"]);
}

#[test]
fn the_games_in_a_store_of_format_1_can_still_be_read() {
    let room = with_store(1);
    let database = rusqlite::Connection::open(room.path("stored/results.sqlite")).unwrap();
    database
        .execute("UPDATE records SET summary = json_set(summary, '$.revision', 1)", [])
        .unwrap();
    room.shell("env PATH=/none guessjudge run contest.toml --results stored --feedback pages")
        .exits(0);
    contains(&room.read("pages/uploader.html"), &["Decision tree", "upload.py"]);
    contains(
        &room.read("pages/strange.html"),
        &["most strange guesses: secret 1", "after-correct"],
    );
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_store_of_format_1_opens_where_it_cannot_be_written() {
    let room = with_store(1);
    let (stored, before) =
        (room.path("stored"), std::fs::read(room.path("stored/results.sqlite")).unwrap());
    let read_only = |arguments: &str| {
        room.shell(&format!("bwrap --dev-bind / / --ro-bind {0} {0} guessjudge {arguments} contest.toml --results stored", stored.display()))
    };
    assert_eq!(
        without("slips", read_only("leaderboard --format json --private").exits(0).json()),
        serde_json::from_str::<Value>(&room.read("private.json")).unwrap()
    );
    read_only("export --output out --force").exits(0);
    assert_eq!(read_only("tokens --organizer").exits(3).says(&["permissions"]).out, "");
    assert!(std::fs::read(room.path("stored/results.sqlite")).unwrap() == before);
}

#[test]
fn a_store_of_format_2_keeps_its_messages_voids_and_organizer() {
    let room = with_store(2);
    let answers: Value = serde_json::from_str(&room.read("answers.json")).unwrap();
    let shown = room.judge("leaderboard contest.toml --results stored --format json").exits(0);
    assert_eq!(shown.json(), answers["standings"]);
    let server = serve_without_tools(&room);
    let answer = |route| server.api(room.read("organizer.txt").trim(), route, None).json();
    for route in ["announcements", "questions"] {
        assert_eq!(answer(route), answers[route]);
    }
    assert_eq!(points(&answer("standings")), points(&answers["standings"]));
    let voids = |list: &Value| {
        Vec::from_iter(
            list["submissions"]
                .as_array()
                .unwrap()
                .iter()
                .map(|it| picked(it, "id time void counts")),
        )
    };
    assert_eq!(voids(&answer("submissions")), voids(&answers["submissions"]));
}

#[test]
fn a_token_of_an_id_that_was_saved_as_a_decimal_stays_that_teams() {
    let room = with_store(2);
    let database = rusqlite::Connection::open(room.path("stored/results.sqlite")).unwrap();
    database.execute("INSERT INTO tokens VALUES ('1001.0', 'its hash')", []).unwrap();
    room.write("teams.csv", "id\n1001.0\n");
    room.judge("tokens contest.toml --results stored").exits(0).says(&["has a token already"]);
}

#[test]
fn a_store_of_format_3_keeps_its_seed_and_its_passes() {
    let room = with_store(3);
    let expected: Value = serde_json::from_str(&room.read("private.json")).unwrap();
    let run = "env PATH=/none guessjudge run contest.toml --results stored --format json --feedback pages";
    assert_eq!(without("slips", room.shell(run).exits(0).json()), expected);
    contains(&room.read("pages/random.html"), &["10 times over"]);
    contains(&room.read("pages/auditor.html"), &["The shortest lost case of strikes"]);
}

#[test]
fn a_store_of_format_1_gets_its_receipts_from_run_or_repair() {
    for command in ["run", "repair"] {
        let room = with_store(1);
        room.judge(&format!("{command} contest.toml --results stored")).exits(0);
        contains(&room.read("stored/receipts.jsonl"), &["uploader"]);
    }
}
