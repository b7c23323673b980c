//! `serve`, `tokens` and `submit`.

use std::collections::HashMap;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::Mutex;

use jiff::{SignedDuration, Timestamp};
use rustix::process::Signal;
use serde_json::json;

use crate::browser::Browser;
use crate::services::*;
use crate::support::*;

pub fn live_contest(more: &str) -> String {
    contest("seed = \"sesame\"\nroster = \"teams.csv\"", more)
}

/// With the teams `a` and `b`.
pub fn hosted(contest: &str) -> (Room, Server, HashMap<String, String>) {
    let room = Room::with(contest, &[]);
    let tokens = enrol(&room, &["a", "b"]);
    let server = Server::start(&room, "");
    (room, server, tokens)
}

/// A `[live]` table, with times in hours from now.
pub fn schedule(times: &[(&str, i64)]) -> String {
    times.iter().fold("[live]\n".into(), |table, (key, hours)| {
        format!("{table}{key} = {}\n", Timestamp::now() + SignedDuration::from_hours(*hours))
    })
}

#[track_caller]
pub fn refused(reply: Reply, status: u16, phrase: &str) -> Reply {
    assert_eq!(reply.status, status, "{}", reply.text);
    contains(reply.json()["error"].as_str().unwrap(), &[phrase]);
    reply
}

#[test]
fn submit_gets_the_verdict_that_check_gives_and_run_agrees_with_the_server() {
    let (room, server, tokens) = hosted(&live_contest(""));
    room.write("good.c", example("solver.c"));
    room.write("bad.c", c_solver("guess++"));
    let submit = |arguments: &str| {
        Ran::of(
            room.command(&format!("guessjudge submit {arguments}"))
                .env("GUESSJUDGE_SERVER", &server.url)
                .env("GUESSJUDGE_TOKEN", &tokens["a"]),
        )
    };
    let checked = room.judge("check good.c --contest contest.toml --format json").json();
    assert_eq!(
        without_usage(submit("good.c --format json").exits(0).json()),
        without_usage(checked)
    );
    submit("bad.c").exits(1).says(&["wrong-answer", "Your Number was 2", "/submissions/"]);
    submit("good.c --token wrong").exits(2).says(&["not valid"]);
    room.write("large.so", vec![0; 30 << 20]);
    submit("large.so --token wrong").exits(2).says(&["not valid"]);
    submit("large.so").exits(1).says(&["load-error"]);
    submit("good.c --problem other").exits(2).says(&["no such problem"]);
    lacks(&submit("--help").out, &[&tokens["a"]]);

    let board = server.standings();
    assert_eq!((&team(&board, "a")["points"], &board["provisional"]), (&json!(100), &json!(false)));
    assert_eq!(room.judge("leaderboard contest.toml --format json").json(), board);
    room.judge("run contest.toml").exits(3);
    signal(server.service.process.0.id(), Signal::TERM);
    server.service.wait_for("stopped");
    lacks(&server.service.log(), &[&tokens["a"]]);
    let url = server.url;
    server.service.process.finish().exits(0);
    room.judge(&format!("submit good.c --server {url} --token x")).exits(3).says(&["cannot reach"]);
    assert_eq!(
        figures(result_of(&room.judge("run contest.toml --rejudge --format json").json(), "a")),
        figures(result_of(&board, "a"))
    );
    assert!(
        !String::from_utf8_lossy(
            &std::fs::read(room.path("contest.results/results.sqlite")).unwrap()
        )
        .contains(&tokens["a"])
    );
}

#[test]
fn tokens_are_issued_once_and_work_at_once() {
    let (room, server, tokens) = hosted(&live_contest(""));
    let late = enrol(&room, &["a", "b", "late"]);
    assert_eq!(late.keys().collect::<Vec<_>>(), ["late"]);
    has_verdict(
        &server.result(&late["late"], &server.upload(&late["late"], "a.c", example("solver.c"))),
        "ok",
        &[],
    );
    assert_eq!(team(&server.standings(), "late")["rank"], 1);
    let renewed = room.judge("tokens contest.toml --reset A").exits(0).out;
    refused(server.upload(&tokens["a"], "a.c", "x"), 401, "not valid");
    assert_eq!(server.upload(renewed.trim().rsplit(',').next().unwrap(), "a.c", "x").status, 202);
    room.judge("tokens contest.toml --reset nobody").exits(2).says(&["`nobody`"]);
    let submit = format!("submit contest.c --server {} --token", server.url);
    room.write("contest.c", "x");
    room.judge(&format!("{submit} ''")).exits(2).says(&["GUESSJUDGE_TOKEN"]);
    room.judge(&format!("{submit} {} --problem gues", tokens["b"])).exits(2).says(&["has `guess`"]);
    drop(server);
    room.write("contest.toml", room.read("contest.toml") + "[live]\nend = 2001-01-01T00:00:00Z");
    room.judge("run contest.toml").exits(0).says(&["`end` is now earlier than", "still counts"]);
}

#[test]
fn each_bad_request_has_its_status_and_a_message() {
    let (room, server, tokens) = hosted(&live_contest(""));
    let (route, bearer) = ("/api/problems/guess/submissions", format!("Bearer {}", tokens["b"]));
    let as_b = ("authorization", &*bearer);
    refused(server.post(route, &[FORM], form("a.so", &vec![0; 5 << 20])), 401, "Bearer");
    refused(server.post(route, &[as_b], "plain"), 400, "multipart");
    refused(
        server.post(route, &[as_b, FORM], &form("a.c", b"cut short")[..90]),
        400,
        "No whole file",
    );
    refused(server.post(route, &[as_b, FORM], vec![b'x'; 1 << 20]), 400, "No whole file");
    refused(server.upload(&tokens["b"], "a.c", vec![b' '; (1 << 20) + 1]), 413, "1 MiB");
    refused(server.upload(&tokens["b"], "a.so", vec![0; (64 << 20) + 1]), 413, "64 MiB");
    assert_eq!(server.upload(&tokens["b"], "a.py", vec![b' '; 1 << 20]).status, 202);
    assert_eq!(server.upload(&tokens["b"], "a.so", vec![0; 64 << 20]).status, 202);
    refused(server.get("/api/none", &[]), 404, "no such");
    refused(server.get(route, &[]), 405, "Method");

    let theirs = server.upload(&tokens["a"], "../../escape.c", "int x = ;");
    has_verdict(&server.result(&tokens["a"], &theirs), "build-error", &["\nescape.c:1:9"]);
    let id = theirs.json()["id"].as_str().unwrap().to_owned();
    refused(server.get(&format!("/api/submissions/{id}"), &[as_b]), 404, "no such submission");
    refused(server.get(&format!("/api/submissions/{id}"), &[]), 401, "token");
    assert_eq!(
        server
            .get(&format!("/submissions/{id}"), &[("cookie", &server.sign_in(&tokens["b"]))])
            .status,
        404
    );
    for route in ["/", "/api/standings", "/problems/guess", "/health"] {
        lacks(&server.get(route, &[]).text, &["escape", "int x", "sesame"]);
    }
    let kept = std::fs::read_dir(room.path("contest.results/uploads")).unwrap();
    assert_eq!(kept.map(|entry| entry.unwrap().file_name().len()).collect::<Vec<_>>(), [64; 3]);
}

#[test]
fn a_burst_is_ten_uploads_even_across_a_restart() {
    let (room, server, tokens) = hosted(&live_contest(""));
    (0..10).for_each(|_| assert_eq!(server.upload(&tokens["a"], "a.so", "x").status, 202));
    drop(server);
    let server = Server::start(&room, "");
    // One more comes free every ten seconds, which a slow machine may have taken.
    let reply = (0..5)
        .map(|_| server.upload(&tokens["a"], "a.so", "x"))
        .find(|reply| reply.status != 202)
        .unwrap();
    assert!(
        (1..=10).contains(
            &refused(reply, 429, "Try again").header("retry-after").parse::<u32>().unwrap()
        )
    );
    assert_eq!(server.upload(&tokens["b"], "a.so", "x").status, 202);
}

#[test]
fn a_full_disk_is_507_and_the_server_goes_on() {
    let room = Room::with(&live_contest("[limits]\noutput = \"1KiB\""), &[]);
    let tokens = enrol(&room, &["a"]);
    let server = Server::from(Service::start(
        &room,
        room.command("prlimit --fsize=300000 guessjudge serve contest.toml --listen 127.0.0.1:0"),
    ));
    lacks(
        &refused(server.upload(&tokens["a"], "a.so", vec![0; 400_000]), 507, "disk").text,
        &["contest.results"],
    );
    has_verdict(
        &server.result(&tokens["a"], &server.upload(&tokens["a"], "a.so", "x")),
        "load-error",
        &[],
    );
}

#[test]
fn a_judge_error_mends_without_a_restart_once_its_cause_is_gone() {
    let room = Room::with(&live_contest(""), &[]);
    let tokens = enrol(&room, &["a"]);
    let mut serve = room.command("guessjudge serve contest.toml --listen 127.0.0.1:0");
    serve.env("PATH", room.path("."));
    let server = Server::from(Service::start(&room, serve));
    let accepted = server.upload(&tokens["a"], "a.c", example("solver.c"));
    has_verdict(&server.result(&tokens["a"], &accepted), "judge-error", &[]);
    assert_eq!(server.standings()["provisional"], true);

    std::os::unix::fs::symlink(which::which("cc").unwrap(), room.path("cc")).unwrap();
    eventually("a second try", || (server.standings()["provisional"] == false).then_some(()));
    has_verdict(&server.result(&tokens["a"], &accepted), "ok", &[]);
}

#[test]
fn the_token_is_checked_before_the_body_and_slow_clients_time_out() {
    let (_room, server, tokens) = hosted(&live_contest(""));
    let open = |text: String| {
        let mut stream = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
        stream.set_read_timeout(Some(std::time::Duration::from_secs(100))).unwrap();
        stream.write_all(text.as_bytes()).map(|()| stream).unwrap()
    };
    let head = |token: &str, length: u64| {
        format!(
            "POST /api/problems/guess/submissions HTTP/1.1\r\nhost: x\r\nauthorization: Bearer {token}\r\n{}: {}\r\ncontent-length: {length}\r\n\r\n",
            FORM.0, FORM.1
        )
    };
    let streams = [
        (open(head("wrong", 999)), "HTTP/1.1 401"),
        (open(head(&tokens["a"], 1 << 30)), "HTTP/1.1 413"),
        (open(head(&tokens["a"], 999)), "HTTP/1.1 408"),
        (open("GET / HT".into()), ""),
    ];
    for (stream, expected) in streams {
        let mut answer = String::new();
        stream.take(12).read_to_string(&mut answer).unwrap();
        assert_eq!(answer, expected);
    }
}

#[test]
fn cookies_are_guarded_and_forms_resist_other_sites() {
    let (_room, server, tokens) = hosted(&live_contest(""));
    let sign_in = |extra: (&str, &str)| {
        server.post(
            "/sign-in",
            &[("content-type", "application/x-www-form-urlencoded"), extra],
            format!("token={}", tokens["a"]),
        )
    };
    let signed_in = sign_in(("origin", &server.url));
    contains(signed_in.header("set-cookie"), &["HttpOnly", "SameSite"]);
    contains(sign_in(("x-forwarded-proto", "https")).header("set-cookie"), &["Secure"]);
    contains(
        signed_in.header("content-security-policy"),
        &["default-src 'none'", "frame-ancestors 'none'"],
    );
    lacks(signed_in.header("content-security-policy"), &["unsafe"]);
    let cookie = ("cookie", signed_in.header("set-cookie").split(';').next().unwrap());
    for foreign in
        [("origin", "http://other.example"), ("origin", "null"), ("sec-fetch-site", "same-site")]
    {
        assert_eq!(sign_in(foreign).status, 403);
        assert_eq!(
            server
                .post("/problems/guess/submissions", &[cookie, FORM, foreign], form("a.so", b"x"))
                .status,
            403
        );
    }
    assert_eq!(
        server.post("/api/problems/guess/submissions", &[cookie, FORM], form("a.so", b"x")).status,
        401
    );
    assert_eq!(
        server.post("/problems/guess/submissions", &[cookie, FORM], form("a.so", b"x")).status,
        303
    );
}

#[test]
fn a_contest_starts_freezes_ends_and_is_revealed() {
    let at = |times: &[(&str, i64)]| {
        live_contest(&format!(
            "title = \"Riddle\"\nsecrets = {{ sample = 6 }}\n{}",
            schedule(times)
        ))
    };
    let (room, server, tokens) =
        hosted(&(at(&[("start", 1)]) + "[[entry]]\nteam = \"a\"\nfile = \"none.so\""));
    assert_eq!(team(&server.standings(), "a")["problems"], json!({}));
    refused(
        server
            .get("/api/submissions/any", &[("authorization", &format!("Bearer {}", tokens["a"]))]),
        403,
        "not started",
    );
    refused(server.upload(&tokens["a"], "a.so", "x"), 403, "not started");
    for route in
        ["/problems", "/problems/guess", "/problems/guess/starters/player.c", "/api/problems"]
    {
        assert_eq!(server.get(route, &[]).status, 403);
    }
    lacks(&server.get("/", &[]).text, &["Riddle"]);
    let restart = |server: Server, times: &[(&str, i64)]| {
        drop(server);
        room.write("contest.toml", at(times));
        Server::start(&room, "")
    };

    let server = restart(server, &[("start", -2), ("freeze", -1), ("end", 1)]);
    let frozen = server.get("/", &[]);
    contains(&frozen.text, &["Frozen", "Riddle"]);
    let (won, lost) = (
        server.upload(&tokens["a"], "a.c", example("solver.c")),
        server.upload(
            &tokens["b"],
            "b.c",
            c_solver("printf(\"told\"); guess += guess > 3 && guess < 9"),
        ),
    );
    assert_eq!(server.result(&tokens["a"], &won)["points"], 100);
    let hidden = server.result(&tokens["b"], &lost);
    assert_eq!(
        json!([hidden["message"], hidden["witness"], hidden["usage"]]),
        json!(["The player gave a wrong answer.", null, null])
    );
    let page = server.get(
        &format!("/submissions/{}", lost.json()["id"].as_str().unwrap()),
        &[("cookie", &server.sign_in(&tokens["b"]))],
    );
    contains(&page.text, &["stay hidden"]);
    lacks(&page.text, &["told", "Your Number", "Queries for each"]);
    lacks(&frozen.text, &["since the freeze: "]);
    let marked = server.get("/", &[]).text;
    assert_eq!(marked.matches("uploads since the freeze: 1").count(), 2);
    lacks(&marked, &["wrong-answer", "✓ 60", "Provisional"]);
    assert_eq!(team(&server.standings(), "a")["problems"], json!({}));
    assert_eq!(room.judge("leaderboard contest.toml --format json").json(), server.standings());
    assert_eq!(
        team(&room.judge("leaderboard contest.toml --format json --private").json(), "a")["points"],
        100
    );

    let server = restart(server, &[("freeze", -2), ("end", -1), ("reveal", 1)]);
    refused(server.upload(&tokens["a"], "a.so", "x"), 403, "ended");
    assert_eq!(team(&server.standings(), "a")["points"], 0);

    let server = restart(server, &[("freeze", -2), ("end", -1)]);
    assert_eq!(team(&server.standings(), "a")["points"], 100);
    assert_eq!(server.result(&tokens["b"], &lost)["witness"]["output"], "told");
    lacks(&server.service.log(), &["judged"]);
}

#[test]
fn secrets_that_teams_could_work_out_are_refused() {
    for (more, phrase) in
        [("secrets = [5]", "give them away"), ("statement = \"none.md\"", "none.md")]
    {
        Room::with(&contest("", more), &[])
            .judge("serve contest.toml --listen 127.0.0.1:0")
            .exits(2)
            .says(&[phrase]);
    }
}

#[test]
fn one_teams_slow_uploads_do_not_hold_up_another() {
    let room = Room::with(&live_contest("[limits]\ntime = \"60s\""), &[]);
    let (tokens, server) = (enrol(&room, &["a", "b"]), Server::start(&room, "--jobs 2"));
    (0..3).for_each(|number| {
        assert_eq!(
            server.upload(&tokens["a"], "a.c", c_solver(&format!("sleep(17{number})"))).status,
            202
        )
    });
    has_verdict(
        &server.result(&tokens["b"], &server.upload(&tokens["b"], "b.c", example("solver.c"))),
        "ok",
        &[],
    );
    assert_eq!(server.standings()["waiting"], 3);
    contains(&server.get("/", &[]).text, &["Provisional: 3 submissions are waiting"]);
}

#[test]
fn an_upload_has_the_time_of_its_last_byte_however_long_the_store_keeps_it_waiting() {
    let end = Timestamp::now() + SignedDuration::from_secs(8);
    let room = Room::with(&live_contest(&format!("[live]\nend = {end}")), &[]);
    let teams: Vec<String> = (0..40).map(|number| format!("t{number}")).collect();
    let (tokens, server) = (enrol(&room, &teams), Server::start(&room, ""));
    let begin = |id: &String| {
        let (mut stream, body) = (
            TcpStream::connect(server.url.trim_start_matches("http://")).unwrap(),
            form("a.so", b"x"),
        );
        let head = format!(
            "authorization: Bearer {}\r\n{}: {}\r\ncontent-length: {}",
            tokens[id],
            FORM.0,
            FORM.1,
            body.len()
        );
        write!(stream, "POST /api/problems/guess/submissions HTTP/1.1\r\nhost: x\r\nexpect: 100-continue\r\n{head}\r\n\r\n").unwrap();
        stream.read_exact(&mut [0; "HTTP/1.1 100 Continue\r\n\r\n".len()]).unwrap();
        (stream, body)
    };
    let mut uploads: Vec<_> = teams.iter().map(begin).collect();
    let backup = rusqlite::Connection::open(room.path("contest.results/results.sqlite")).unwrap();
    backup.execute_batch("BEGIN EXCLUSIVE").unwrap();
    uploads.iter_mut().for_each(|(stream, body)| stream.write_all(body).unwrap());
    eventually("the end", || (Timestamp::now() > end).then_some(()));
    drop(backup);
    for (stream, _) in uploads {
        assert_eq!(std::io::read_to_string(stream.take(12)).unwrap(), "HTTP/1.1 202");
    }
}

#[test]
fn a_kill_in_the_middle_of_200_uploads_loses_none_that_was_acknowledged() {
    let room = Room::with(&live_contest(""), &[]);
    let teams: Vec<String> = (0..200).map(|number| format!("t{number}")).collect();
    let (tokens, server) = (enrol(&room, &teams), Server::start(&room, ""));
    room.compile("player.so", &example("solver.c"), "");
    let (library, acknowledged) =
        (std::fs::read(room.path("player.so")).unwrap(), Mutex::new(Vec::new()));
    std::thread::scope(|scope| {
        for share in teams.chunks(25) {
            scope.spawn(|| {
                for id in share.iter() {
                    let Ok(reply) = upload(
                        &server.url,
                        &tokens[id],
                        "a.so",
                        &[&library, id.as_bytes()].concat(),
                    ) else {
                        continue;
                    };
                    let mut acknowledged = acknowledged.lock().unwrap();
                    acknowledged.push((id, reply));
                    if acknowledged.len() == 100 {
                        signal(server.service.process.0.id(), Signal::KILL);
                    }
                }
            });
        }
    });
    drop(server);
    let (server, acknowledged) = (Server::start(&room, ""), acknowledged.into_inner().unwrap());
    assert!((100..200).contains(&acknowledged.len()));
    for (id, reply) in &acknowledged {
        assert_eq!(server.result(&tokens[*id], reply)["points"], 100);
        let own = server.get("/submissions", &[("cookie", &server.sign_in(&tokens[*id]))]).text;
        let links = own.split("href=\"/submissions/").skip(1);
        let ids: std::collections::HashSet<_> = links.map(|link| link.split('"').next()).collect();
        assert_eq!(ids.len(), 1);
    }
    let board = eventually("the rest", || {
        Some(server.standings()).filter(|board| board["provisional"] == false)
    });
    assert!(acknowledged.iter().all(|(id, _)| team(&board, id)["points"] == 100));
    assert_eq!(room.judge("leaderboard contest.toml --format json").json(), board);
}

#[test]
#[ignore = "needs Chromium"]
fn a_team_signs_in_uploads_reads_its_feedback_and_sees_the_board_move() {
    let room = Room::with(
        &live_contest(&format!("statement = \"s.md\"\n{}", schedule(&[("end", 2)])))
            .replace("solver", "guesser"),
        &[],
    );
    room.write("s.md", "عدد را **حدس** بزنید.\n\n![far](http://far.example/a.png) <script>document.title = 'owned'</script>");
    room.write("mine.py", example("guesser.py"));
    let (tokens, server, browser) =
        (enrol(&room, &["a", "b"]), Server::start(&room, ""), Browser::start());
    browser.open(&format!("{}/problems", server.url));
    contains(&browser.text(), &["<script>", "glibc", "player.py"]);
    browser.wait_for("Ends in 01:5");
    assert_eq!(
        browser.evaluate("getComputedStyle(document.querySelector('.statement p')).direction"),
        "rtl"
    );
    assert!(browser.fits(360));

    browser.click("nav a[href='/sign-in']");
    browser.type_into("[name=token]", &format!("{}\n", tokens["a"]));
    browser.wait_for("None yet");
    assert_eq!(browser.evaluate("document.cookie"), "");
    assert!(browser.fits(360));
    browser.type_into("[name=file]", &room.path("mine.py").display().to_string());
    browser.click(".upload button");
    browser.wait_for("100 of 100 points");
    contains(&browser.text(), &["mine.py", "Decision tree"]);

    browser.click("nav a[href='/']");
    browser.wait_for("✓ 60");
    browser.evaluate("window.neverReloaded = true");
    browser.type_into("#search", "b");
    server.upload(&tokens["b"], "b.py", "def quits(low, high): yield low");
    browser.wait_for("gave-up");
    assert_eq!(
        browser.evaluate(
            "[window.neverReloaded, document.querySelectorAll('tbody tr:not([hidden])').length]"
        ),
        json!([true, 1])
    );
    assert!(
        browser
            .requests()
            .iter()
            .all(|url| url.starts_with(&server.url) && !url.contains(&tokens["a"]))
    );
    assert_eq!(browser.log("browser"), Vec::<String>::new());

    room.write("huge.py", vec![b' '; 8 << 20]);
    browser.click("nav a[href='/submissions']");
    browser.type_into("[name=file]", &room.path("huge.py").display().to_string());
    browser.click(".upload button");
    browser.wait_for("too large");
}
