//! Which proxy `submit` takes.

use std::io::{BufRead, BufReader, Write, copy};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use crate::services::*;
use crate::support::*;

/// A proxy that tunnels to `server` whatever it is asked for, and passes on each request's head.
fn proxy_to(server: &str) -> (String, Receiver<String>) {
    let (listener, server) = (TcpListener::bind("127.0.0.1:0").unwrap(), server.to_owned());
    let (address, (tell, heads)) = (listener.local_addr().unwrap().to_string(), mpsc::channel());
    thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            let lines = BufReader::new(&client).lines().map(Result::unwrap);
            tell.send(lines.take_while(|line| !line.is_empty()).collect()).unwrap();
            client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
            let server = TcpStream::connect(&server).unwrap();
            for ends in [[&client, &server], [&server, &client]] {
                let [mut from, mut to] = ends.map(|end| end.try_clone().unwrap());
                thread::spawn(move || copy(&mut from, &mut to).and(to.shutdown(Shutdown::Write)));
            }
        }
    });
    (address, heads)
}

#[test]
fn each_scheme_has_its_own_proxy_and_no_proxy_holds() {
    let room = Room::with(&contest("roster = \"teams.csv\"", ""), &[]);
    let (tokens, server) = (enrol(&room, &["a"]), Server::start(&room, ""));
    let host = server.url.trim_start_matches("http://");
    let (proxy, heads) = proxy_to(host);
    room.write("a.so", "x");
    let submit = |scheme: &str, variables: &str| {
        let variables = variables.replace("PROXY_URL", &format!("http://me:pass@{proxy}"));
        let arguments = format!("a.so --server {scheme}://{host} --token {}", tokens["a"]);
        let ran = room.shell(&format!("env -i {variables} guessjudge submit {arguments}"));
        (ran, heads.try_iter().last())
    };
    for (variables, proxied) in [
        ("https_proxy=PROXY_URL HTTPS_PROXY=PROXY_URL", false),
        ("http_proxy=PROXY_URL", true),
        ("http_proxy= ALL_PROXY=PROXY_URL no_proxy=other.example", true),
        ("http_proxy=PROXY_URL no_proxy='other.example, 127.0.0.1'", false),
        ("HTTP_PROXY=PROXY_URL NO_PROXY=127.0.0.0/8", false),
        ("all_proxy=PROXY_URL no_proxy=*", false),
    ] {
        let (ran, head) = submit("http", variables);
        ran.exits(1).says(&["load-error"]);
        assert_eq!(head.is_some(), proxied, "{variables}");
        head.inspect(|head| contains(head, &[host, "Basic bWU6cGFzcw=="]));
    }
    // The server speaks no TLS, so both of these fail, each on its own route.
    assert_eq!(submit("https", "http_proxy=PROXY_URL").1, None);
    let (ran, head) = submit("https", "https_proxy=PROXY_URL");
    lacks(&ran.exits(3).says(&["the proxy in https_proxy", "no_proxy"]).err, &["me:pass"]);
    assert!(head.is_some());
}
