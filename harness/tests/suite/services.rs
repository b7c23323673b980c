//! Servers and workers of the tests' own, on the loopback address.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::Command;

use serde_json::Value;
use ureq::Agent;
use ureq::http::{HeaderMap, Request};

use crate::support::*;

/// A process whose stderr goes to a file in its room.
pub struct Service {
    pub process: Running,
    log: std::path::PathBuf,
}

pub struct Server {
    pub service: Service,
    pub url: String,
}

pub struct Nats {
    pub service: Service,
    pub port: u16,
}

pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

impl Service {
    pub fn start(room: &Room, mut command: Command) -> Service {
        let log = (0..)
            .map(|number| room.path(&format!("{number}.log")))
            .find(|path| !path.exists())
            .unwrap();
        let child = command
            .stdout(std::process::Stdio::piped())
            .stderr(File::create(&log).unwrap())
            .spawn();
        Service {
            process: Running(
                child.unwrap_or_else(|error| panic!("cannot run {command:?}: {error}")),
            ),
            log,
        }
    }

    pub fn judge(room: &Room, arguments: &str) -> Service {
        Service::start(room, room.command(&format!("guessjudge {arguments}")))
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(&self.log).unwrap()
    }

    /// The rest of the first line that has `phrase`.
    #[track_caller]
    pub fn wait_for(&self, phrase: &str) -> String {
        eventually(phrase, || {
            let (living, log) = (parent_of_living(self.process.0.id()).is_some(), self.log());
            let found = log
                .split_once(phrase)
                .and_then(|(_, rest)| Some(rest.split_once('\n')?.0.to_owned()));
            assert!(found.is_some() || living, "it ended without saying {phrase:?}:\n{log}");
            found
        })
    }
}

impl Server {
    pub fn start(room: &Room, options: &str) -> Server {
        Server::from(Service::judge(
            room,
            &format!("serve contest.toml --listen 127.0.0.1:0 {options}"),
        ))
    }

    pub fn from(service: Service) -> Server {
        Server { url: service.wait_for("listening on "), service }
    }

    pub fn get(&self, path: &str, headers: &[(&str, &str)]) -> Reply {
        send(&agent(), "GET", &format!("{}{path}", self.url), headers, Vec::new()).unwrap()
    }

    pub fn post(&self, path: &str, headers: &[(&str, &str)], body: impl Into<Vec<u8>>) -> Reply {
        send(&agent(), "POST", &format!("{}{path}", self.url), headers, body.into()).unwrap()
    }

    pub fn upload(&self, token: &str, name: &str, bytes: impl AsRef<[u8]>) -> Reply {
        upload(&self.url, token, name, bytes.as_ref()).unwrap()
    }

    /// Waits for the result of an upload that was accepted.
    #[track_caller]
    pub fn result(&self, token: &str, accepted: &Reply) -> Value {
        assert_eq!(accepted.status, 202, "{}", accepted.text);
        let path = format!("/api/submissions/{}?wait=5", accepted.json()["id"].as_str().unwrap());
        let done = || {
            Some(self.get(&path, &[("authorization", &format!("Bearer {token}"))]).json())
                .filter(|answer| answer["status"] == "done")
        };
        eventually("a verdict", done)["result"].take()
    }

    /// A route under `/api/`, with a token unless that is empty. A `body` makes it a POST.
    pub fn api(&self, token: &str, path: &str, body: Option<Value>) -> Reply {
        let (path, bearer) = (format!("/api/{path}"), format!("Bearer {token}"));
        let headers = &[("authorization", bearer.as_str())][..usize::from(!token.is_empty())];
        body.map_or_else(
            || self.get(&path, headers),
            |body| self.post(&path, headers, body.to_string()),
        )
    }

    /// Returns the cookie, as a browser would send it.
    pub fn sign_in(&self, token: &str) -> String {
        let reply = self.post("/sign-in", &[], format!("token={token}"));
        assert_eq!(reply.status, 303, "{}", reply.text);
        reply.header("set-cookie").split(';').next().unwrap().into()
    }

    /// Returns the upload's id, once it is judged.
    pub fn judged(&self, token: &str, name: &str, source: &str) -> String {
        let accepted = self.upload(token, name, source);
        self.result(token, &accepted);
        accepted.json()["id"].as_str().unwrap().into()
    }

    pub fn standings(&self) -> Value {
        self.get("/api/standings", &[]).json()
    }
}

impl Nats {
    /// A `port` of -1 picks a free one.
    pub fn start(room: &Room, port: i32, options: &str) -> Nats {
        let service = Service::start(
            room,
            room.command(&format!(
                "nats-server -js -a 127.0.0.1 -p {port} -m -1 -sd nats {options}"
            )),
        );
        service.wait_for("Server is ready");
        Nats {
            port: service.wait_for("client connections on 127.0.0.1:").parse().unwrap(),
            service,
        }
    }

    pub fn url(&self) -> String {
        format!("nats://127.0.0.1:{}", self.port)
    }

    /// A connection that speaks the server's text protocol.
    pub fn raw(&self, commands: &str) -> (TcpStream, impl Iterator<Item = String> + use<>) {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        stream.set_read_timeout(Some(std::time::Duration::from_secs(100))).unwrap();
        stream
            .write_all(format!("CONNECT {{\"verbose\":false}}\r\n{commands}").as_bytes())
            .unwrap();
        let lines = BufReader::new(stream.try_clone().unwrap()).lines().map(Result::unwrap);
        (stream, lines)
    }

    pub fn ask(&self, subject: &str) -> Value {
        let (_stream, mut lines) =
            self.raw(&format!("SUB answer 1\r\nPUB {subject} answer 0\r\n\r\n"));
        serde_json::from_str(&lines.find(|line| line.starts_with('{')).unwrap()).unwrap()
    }

    /// Returns once it takes jobs.
    pub fn worker(&self, room: &Room, prefix: &str) -> Service {
        let worker = Service::start(
            room,
            room.command(&format!("{prefix} guessjudge worker --jobs 1 --nats {}", self.url())),
        );
        worker.wait_for("taking shared library");
        worker
    }
}

impl Reply {
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text)
            .unwrap_or_else(|error| panic!("{error}: {} {}", self.status, self.text))
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }
}

/// Writes a roster, and returns each team's token.
pub fn enrol(room: &Room, teams: &[impl AsRef<str>]) -> HashMap<String, String> {
    room.write(
        "teams.csv",
        teams.iter().fold("id\n".to_owned(), |text, id| text + id.as_ref() + "\n"),
    );
    let printed = room.judge("tokens contest.toml").exits(0).out;
    let rows = printed
        .strip_prefix("team,token\n")
        .unwrap()
        .lines()
        .map(|row| row.split_once(',').unwrap());
    rows.map(|(team, token)| (team.into(), token.into())).collect()
}

pub fn organizers_token(room: &Room) -> String {
    room.judge("tokens contest.toml --organizer").exits(0).out.strip_suffix('\n').unwrap().into()
}

pub fn agent() -> Agent {
    Agent::config_builder().http_status_as_error(false).max_redirects(0).proxy(None).build().into()
}

pub fn send(
    agent: &Agent,
    method: &str,
    url: &str,
    headers: &[(&str, &str)],
    body: Vec<u8>,
) -> Result<Reply, ureq::Error> {
    let request = headers
        .iter()
        .fold(Request::builder().method(method).uri(url), |request, (name, value)| {
            request.header(*name, *value)
        });
    let mut response = if method == "GET" {
        agent.run(request.body(())?)
    } else {
        agent.run(request.body(body)?)
    }?;
    Ok(Reply {
        status: response.status().as_u16(),
        headers: response.headers().clone(),
        // `read_to_string` is so slow that a load test would measure it.
        text: String::from_utf8(response.body_mut().read_to_vec()?).unwrap(),
    })
}

pub const FORM: (&str, &str) = ("content-type", "multipart/form-data; boundary=edge-of-the-form");

pub fn form(name: &str, bytes: &[u8]) -> Vec<u8> {
    let head = format!(
        "--edge-of-the-form\r\ncontent-disposition: form-data; name=\"file\"; filename=\"{name}\"\r\n\r\n"
    );
    [head.as_bytes(), bytes, b"\r\n--edge-of-the-form--\r\n"].concat()
}

pub fn upload(server: &str, token: &str, name: &str, bytes: &[u8]) -> Result<Reply, ureq::Error> {
    let headers = [FORM, ("authorization", &format!("Bearer {token}"))];
    send(
        &agent(),
        "POST",
        &format!("{server}/api/problems/guess/submissions"),
        &headers,
        form(name, bytes),
    )
}
