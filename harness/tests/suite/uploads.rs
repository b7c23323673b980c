//! A valid upload is taken every time.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::json;

use crate::browser::Browser;
use crate::services::*;
use crate::support::*;

#[test]
#[ignore = "needs Chromium"]
fn three_hundred_uploads_from_a_browser_are_all_taken() {
    let room = Room::with(&contest("roster = \"teams.csv\"", ""), &[]);
    room.write("player.so", vec![b'x'; 330_000]);
    let teams: Vec<String> = (0..30).map(|number| format!("t{number}")).collect();
    let (tokens, server) = (enrol(&room, &teams), Server::start(&room, ""));
    let browser = Browser::start();
    browser.open(&format!("{}/sign-in", server.url));
    browser.type_into("[name=token]", &format!("{}\n", tokens["t0"]));
    browser.wait_for("None yet");
    browser.type_into("[name=file]", &room.path("player.so").display().to_string());
    for token in tokens.values() {
        let statuses = browser.evaluate(&format!(
            "(async () => {{
                const statuses = [], headers = {{ authorization: 'Bearer {token}' }};
                while (statuses.length < 10) {{
                    const body = new FormData(document.querySelector('[name=file]').form);
                    const sent = fetch('/api/problems/guess/submissions', {{ method: 'POST', headers, body }});
                    statuses.push((await sent).status);
                }}
                return statuses;
            }})()"
        ));
        assert_eq!(statuses, json!(vec![202; 10]));
    }
}

#[test]
fn a_client_that_sends_more_after_the_file_still_gets_its_answer() {
    let room = Room::with(&contest("roster = \"teams.csv\"", ""), &[]);
    let (tokens, server) = (enrol(&room, &["a"]), Server::start(&room, ""));
    let body = [form("a.so", b"x"), vec![b' '; 20 << 20]].concat();
    let mut stream = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
    let head = format!(
        "POST /api/problems/guess/submissions HTTP/1.1\r\nhost: x\r\nauthorization: Bearer {}\r\n{}: {}\r\ncontent-length: {}\r\n\r\n",
        tokens["a"],
        FORM.0,
        FORM.1,
        body.len()
    );
    stream.write_all(&[head.as_bytes(), &body].concat()).unwrap();
    assert_eq!(std::io::read_to_string(stream.take(12)).unwrap(), "HTTP/1.1 202");
}
