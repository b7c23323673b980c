//! Stores that released versions wrote. Each must open, whole, in every later version.

use crate::services::Server;
use crate::support::*;

#[test]
fn a_store_of_format_1_keeps_its_records_uploads_and_tokens() {
    let room = Room::new();
    room.shell(&format!("cp -r {}/. .", project("harness/tests/data/store-1").display())).exits(0);
    let expected: serde_json::Value = serde_json::from_str(&room.read("private.json")).unwrap();
    assert_eq!(
        room.judge("leaderboard contest.toml --results stored --format json --private")
            .exits(0)
            .json(),
        expected
    );

    // With no compiler to be had, every record must come from the store.
    let without_tools = |arguments: &str| {
        room.command(&format!(
            "env PATH=/none guessjudge {arguments} contest.toml --results stored"
        ))
    };
    assert_eq!(
        Ran::of(&mut without_tools("run --format json --feedback pages")).exits(0).json(),
        expected
    );
    contains(&room.read("pages/uploader.html"), &["Decision tree", "upload.py"]);
    contains(
        &room.read("pages/strange.html"),
        &["most strange guesses: secret 1", "after-correct"],
    );
    let server = Server::from(crate::services::Service::start(
        &room,
        without_tools("serve --listen 127.0.0.1:0"),
    ));
    let own = server.get(
        "/submissions",
        &[("cookie", &format!("guessjudge={}", room.read("token.txt").trim()))],
    );
    contains(&own.text, &["upload.py", "counts"]);
}

#[test]
fn an_upload_in_a_store_of_format_1_goes_stale_too() {
    let room = Room::new();
    room.shell(&format!("cp -r {}/. .", project("harness/tests/data/store-1").display())).exits(0);
    room.shell("rm -r submissions").exits(0);
    room.judge("leaderboard contest.toml --results stored").exits(0);
    room.write("contest.toml", room.read("contest.toml").replace("strikes = 5", "strikes = 6"));
    room.judge("leaderboard contest.toml --results stored").exits(2).says(&["`uploader`", "stale"]);
}

#[test]
fn a_share_plays_a_record_of_format_1_again_only_where_that_cannot_answer() {
    let room = Room::new();
    room.shell(&format!("cp -r {}/. .", project("harness/tests/data/store-1").display())).exits(0);
    let with = |condition: &str| {
        room.write(
            "shares.toml",
            room.read("contest.toml")
                .replace("{ points = 60 }", &format!("{{ points = 60, share = 10{condition} }}")),
        );
        room.shell("env PATH=/none guessjudge run shares.toml --results stored --format json")
            .json()
    };
    assert_eq!(with("")["provisional"], false);
    let board = with(", max_strange = 0");
    assert_eq!(
        ["right", "strange"].map(|id| result_of(&board, id)["verdict"] == "judge-error"),
        [false, true]
    );
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_store_of_format_1_opens_where_it_cannot_be_written() {
    let room = Room::new();
    room.shell(&format!("cp -r {}/. .", project("harness/tests/data/store-1").display())).exits(0);
    let (stored, before) =
        (room.path("stored"), std::fs::read(room.path("stored/results.sqlite")).unwrap());
    let read_only = |arguments: &str| {
        room.shell(&format!("bwrap --dev-bind / / --ro-bind {0} {0} guessjudge {arguments} contest.toml --results stored", stored.display()))
    };
    assert_eq!(
        read_only("leaderboard --format json --private").exits(0).out,
        room.read("private.json")
    );
    read_only("export --output out").exits(0);
    assert_eq!(read_only("tokens --organizer").exits(3).says(&["permissions"]).out, "");
    assert!(std::fs::read(room.path("stored/results.sqlite")).unwrap() == before);
}

#[test]
fn a_store_of_format_2_keeps_its_messages_voids_and_organizer() {
    let room = Room::new();
    room.shell(&format!("cp -r {}/. .", project("harness/tests/data/store-2").display())).exits(0);
    let serve =
        "env PATH=/none guessjudge serve contest.toml --results stored --listen 127.0.0.1:0";
    let server = Server::from(crate::services::Service::start(&room, room.command(serve)));
    let answers: serde_json::Value = serde_json::from_str(&room.read("answers.json")).unwrap();
    for route in ["announcements", "questions", "submissions", "standings"] {
        assert_eq!(
            server.api(room.read("organizer.txt").trim(), route, None).json(),
            answers[route]
        );
    }
}
