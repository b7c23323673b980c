//! Announcements, questions and answers.

use serde_json::{Value, json};

use crate::live::{hosted, live_contest, refused};
use crate::services::*;
use crate::support::*;

const MARKUP: &str = "<img src=x onerror=alert(1)> & سلام";

#[test]
fn a_question_is_private_until_it_is_answered_for_all_and_stays_text() {
    let (room, server, tokens) = hosted(&live_contest(""));
    let token = organizers_token(&room);
    let ask = |text: &str| {
        let asked = server.api(
            &tokens["a"],
            "questions",
            Some(json!({ "text": text, "problem": "GUESS" })),
        );
        assert_eq!(asked.status, 201);
        format!("questions/{}/answer", asked.json()["id"].as_str().unwrap())
    };
    let (private, public) = (ask("Mine?"), ask(MARKUP));
    assert_eq!(server.api(&tokens["b"], "questions", None).json(), json!({ "questions": [] }));
    server.api(&token, &private, Some(json!({ "text": "Yours.", "public": false })));
    server.api(&token, &public, Some(json!({ "text": MARKUP, "public": true })));
    assert_eq!(server.api(&token, "announcements", Some(json!({ "text": MARKUP }))).status, 201);
    let id = server.judged(&tokens["a"], "<img src=x>.py", &format!("# {MARKUP}"));
    drop(server);

    let server = Server::start(&room, "");
    let read = |token: &str| -> Value {
        let all = server.api(token, "questions", None).json();
        all["questions"]
            .as_array()
            .unwrap()
            .iter()
            .map(|one| picked(one, "problem text answer team"))
            .collect()
    };
    assert_eq!(read(&tokens["b"]), json!([["guess", MARKUP, MARKUP, null]]));
    assert_eq!(read(&tokens["a"])[0], json!(["guess", "Mine?", "Yours.", null]));
    assert_eq!(server.api("", "questions", None).status, 401);
    assert_eq!(server.api("", "announcements", None).json()["announcements"][0]["text"], MARKUP);
    let (team, organizer) = (server.sign_in(&tokens["b"]), server.sign_in(&token));
    for (path, cookie) in [
        ("/", &team),
        ("/questions", &team),
        ("/questions", &organizer),
        ("/organizer/submissions", &organizer),
        (&format!("/submissions/{id}"), &organizer),
    ] {
        let page = server.get(path, &[("cookie", cookie)]).text;
        contains(&page, &["img src=x"]);
        lacks(&page, &["<img"]);
    }
    lacks(&server.get("/questions", &[("cookie", &team)]).text, &["Mine?", ", from "]);
}

#[test]
fn a_text_has_4000_characters_and_a_team_20_open_questions() {
    let (room, server, tokens) = hosted(&live_contest(""));
    let ask = |team: &str, text: String| {
        server.api(&tokens[team], "questions", Some(json!({ "text": text })))
    };
    refused(ask("a", "x".repeat(4001)), 413, "4000");
    refused(ask("a", "x".repeat(1 << 17)), 413, "4000");
    refused(ask("a", " ".into()), 400, "empty");
    let first = ask("a", "😀".repeat(4000)).json();
    assert!((1..20).all(|number| ask("a", number.to_string()).status == 201));
    refused(ask("a", "more".into()), 429, "20 questions");
    assert_eq!(ask("b", "ours".into()).status, 201);
    let answer = format!("questions/{}/answer", first["id"].as_str().unwrap());
    server.api(&organizers_token(&room), &answer, Some(json!({ "text": "No.", "public": false })));
    assert_eq!(ask("a", "more".into()).status, 201);
}
