//! Cookies and caching, as browsers and proxies write them.

use std::io::Write;
use std::net::TcpStream;

use crate::browser::Browser;
use crate::services::*;
use crate::support::*;

/// With the token of its one team.
fn hosted() -> (Room, Server, String) {
    let room = Room::with(&contest("roster = \"teams.csv\"", ""), &[]);
    let token = enrol(&room, &["a"]).remove("a").unwrap();
    let server = Server::start(&room, "");
    (room, server, token)
}

/// The head of the answer. A client library would refuse some of these headers, or act on them.
fn head(server: &Server, path: &str, headers: &str) -> String {
    let mut stream = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
    write!(stream, "HEAD {path} HTTP/1.1\r\nhost: x:1\r\nconnection: close\r\n{headers}\r\n\r\n")
        .unwrap();
    std::io::read_to_string(stream).unwrap()
}

#[test]
fn a_session_signs_in_among_any_other_cookies() {
    let (_room, server, token) = hosted();
    let cookie = server.sign_in(&token);
    let (_, session) = cookie.split_once('=').unwrap();
    for others in ["city=Zürich; odd;", "a=b\r\ncookie:"] {
        let header = format!("cookie: {others} guessjudge-1={session}");
        contains(&head(&server, "/submissions", &header), &["200 OK"]);
    }
}

#[test]
fn neither_a_token_nor_the_cookie_of_another_port_signs_in() {
    let (_room, server, token) = hosted();
    let cookie = server.sign_in(&token);
    let (name, session) = cookie.split_once('=').unwrap();
    for wrong in [format!("{name}={token}"), format!("guessjudge={session}")] {
        let reply = server.get("/submissions", &[("cookie", &wrong)]);
        assert_eq!(reply.status, 401);
        contains(&reply.text, &["name=\"next\" value=\"/submissions\""]);
    }
}

#[test]
#[ignore = "needs Chromium"]
fn two_contests_on_one_host_keep_their_own_sign_ins() {
    let (contests, browser) = ([hosted(), hosted()], Browser::start());
    for (_, server, token) in &contests {
        browser.open(&format!("{}/sign-in", server.url));
        browser.evaluate("document.cookie = 'city=Zürich'");
        browser.type_into("[name=token]", &format!("{token}\n"));
        browser.wait_for("None yet");
    }
    let signed_in = || {
        contests.each_ref().map(|(_, server, _)| {
            browser.open(&format!("{}/submissions", server.url));
            browser.text().contains("None yet")
        })
    };
    assert_eq!(signed_in(), [true, true]);
    browser.evaluate("fetch('/sign-out', { method: 'POST' }).then(() => null)");
    assert_eq!(signed_in(), [true, false]);
}

#[test]
fn the_board_honours_lists_of_tags_and_weights_of_encodings() {
    let (_room, server, _) = hosted();
    let tag = server.get("/", &[]).header("etag").to_owned();
    for (shown, status) in [
        (&*tag, 304),
        (&format!("\"other\", {tag}"), 304),
        (tag.trim_start_matches("W/"), 304),
        ("*", 304),
        ("\"other\"", 200),
        ("none", 200),
    ] {
        assert_eq!(server.get("/", &[("if-none-match", shown)]).status, status, "{shown}");
    }
    for (accepted, gzipped) in [
        ("br, gzip;q=0.5", true),
        ("gzip;q=0", false),
        ("gzip; q=0, br", false),
        ("identity", false),
    ] {
        let answer = head(&server, "/", &format!("accept-encoding: {accepted}"));
        assert_eq!(answer.contains("content-encoding: gzip"), gzipped, "{accepted}");
    }
}
