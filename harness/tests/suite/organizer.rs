//! What the organizer can do while the server runs, and that nobody else can.

use serde_json::{Value, json};

use crate::live::{hosted, live_contest, refused, schedule};
use crate::services::*;
use crate::support::*;
use crate::zips::{file_in, unzipped};

#[test]
fn the_organizers_routes_refuse_strangers_teams_and_other_sites() {
    let (room, server, tokens) = hosted(&live_contest(""));
    let (token, id) = (organizers_token(&room), server.judged(&tokens["a"], "a.c", &c_solver("")));
    let question = server.api(&tokens["a"], "questions", Some(json!({ "text": "Why?" }))).json();
    let acts = ["rejudge", "void", "restore"].map(|act| format!("submissions/{id}/{act}"));
    let others =
        ["announcements".into(), format!("questions/{}/answer", question["id"].as_str().unwrap())];
    let posts = [&acts[..], &others].concat();
    let (organizer, team) = (server.sign_in(&token), server.sign_in(&tokens["a"]));
    let body = || Some(json!({ "text": "Hello", "public": true }));
    for path in &posts {
        assert_eq!(
            ["", &tokens["a"]].map(|token| server.api(token, path, body()).status),
            [401, 403],
            "{path}"
        );
        assert_eq!(
            server.post(&format!("/api/{path}"), &[("cookie", &organizer)], "{}").status,
            401
        );
    }
    let forms: Vec<String> = posts
        .iter()
        .map(String::as_str)
        .chain(["tokens"])
        .map(|path| format!("/organizer/{path}"))
        .collect();
    for path in &forms {
        let senders: [&[(&str, &str)]; 4] = [
            &[],
            &[("cookie", &team)],
            &[("cookie", &organizer), ("origin", "https://elsewhere.example")],
            &[("cookie", &organizer), ("sec-fetch-site", "same-site")],
        ];
        assert_eq!(
            senders.map(|headers| server.post(path, headers, "text=Hello&all=yes").status),
            [401, 403, 403, 403],
            "{path}"
        );
    }
    lacks(
        &server.get("/organizer", &[("cookie", &organizer)]).text,
        &["rejudge <", "void <", "announce <"],
    );
    for page in ["", "/export", "/submissions", "/teams", "/board", "/ceremony"] {
        let status = |cookie: &str| send_for_status(&server, &format!("/organizer{page}"), cookie);
        assert_eq!(["", &team, &organizer].map(status), [401, 403, 200], "{page}");
    }
    for (path, form) in posts.iter().zip(&forms) {
        assert!((200..=201).contains(&server.api(&token, path, body()).status), "{path}");
        assert_eq!(
            server.post(form, &[("cookie", &organizer)], "text=Hello").status,
            303,
            "{form}"
        );
    }
    contains(
        &server.get("/organizer", &[("cookie", &organizer)]).text,
        &["rejudge <", "void <", "announce <"],
    );
    refused(server.upload(&token, "a.c", c_solver("")), 403, "for teams");

    let file = |token: &str| server.api(token, &format!("submissions/{id}/file"), None);
    assert_eq!(["", &tokens["b"]].map(|token| file(token).status), [401, 404]);
    assert_eq!([&token, &tokens["a"]].map(|token| file(token).text), [c_solver(""), c_solver("")]);
    assert_eq!(file(&token).header("content-disposition"), "attachment; filename=\"a.c\"");

    organizers_token(&room);
    assert_eq!(
        (file(&token).status, send_for_status(&server, "/organizer", &organizer)),
        (401, 401)
    );
}

fn send_for_status(server: &Server, path: &str, cookie: &str) -> u16 {
    agent()
        .get(format!("{}{path}", server.url))
        .header("cookie", cookie)
        .call()
        .unwrap()
        .status()
        .as_u16()
}

fn download(server: &Server, path: &str, cookie: &str) -> Vec<u8> {
    let mut response =
        agent().get(format!("{}{path}", server.url)).header("cookie", cookie).call().unwrap();
    response.body_mut().read_to_vec().unwrap()
}

#[test]
fn a_void_survives_a_kill_and_holds_for_every_command() {
    let (room, server, tokens) = hosted(&live_contest(""));
    let token = organizers_token(&room);
    server.judged(&tokens["a"], "slow.c", &c_solver(""));
    let best = server.judged(&tokens["a"], "best.c", &example("solver.c"));
    server.judged(&tokens["b"], "other.c", &c_solver(""));
    server.api(&token, &format!("submissions/{best}/void"), Some(json!({})));
    drop(server);

    let points = |board: &Value| team(board, "a")["points"].clone();
    assert_eq!(points(&room.judge("leaderboard contest.toml --format json").json()), 60);
    assert_eq!(points(&room.run()), 60);
    room.judge("export contest.toml --output out").exits(0);
    contains(&room.read("out/gradebook.csv"), &["a,60"]);
    assert_eq!(
        crate::export::column(&room, "out/submissions.csv", "void"),
        ["false", "true", "false"]
    );

    let server = Server::start(&room, "");
    let listed = |token: &str| -> Value {
        let list = server.api(token, "submissions", None).json();
        list["submissions"]
            .as_array()
            .unwrap()
            .iter()
            .map(|one| picked(one, "file counts void"))
            .collect()
    };
    assert_eq!(listed(&tokens["a"]), json!([["slow.c", true, false], ["best.c", false, true]]));
    assert_eq!(listed(&token).as_array().unwrap().len(), 3);
    let export = download(&server, "/organizer/export", &server.sign_in(&token));
    let mut export = zip::ZipArchive::new(std::io::Cursor::new(export)).unwrap();
    assert_eq!(
        std::io::read_to_string(export.by_name("gradebook.csv").unwrap()).unwrap(),
        room.read("out/gradebook.csv")
    );
    server.api(&token, &format!("submissions/{best}/restore"), Some(json!({})));
    assert_eq!(points(&server.standings()), 100);
}

#[test]
fn a_rejudge_keeps_the_old_verdict_meanwhile_and_outlives_the_server() {
    let (room, server, tokens) = hosted(&live_contest(""));
    let (token, id) =
        (organizers_token(&room), server.judged(&tokens["a"], "a.c", &example("solver.c")));
    drop(server);
    let server = Server::from(Service::start(
        &room,
        room.command("env PATH=/none guessjudge serve contest.toml --listen 127.0.0.1:0"),
    ));
    server.api(&token, &format!("submissions/{id}/rejudge"), Some(json!({})));
    server.service.wait_for("ERROR");
    let board = server.standings();
    assert_eq!((&team(&board, "a")["points"], &board["provisional"]), (&json!(100), &json!(true)));
    let cookie = server.sign_in(&token);
    eventually("the error in the console", || {
        server
            .get("/organizer", &[("cookie", &cookie)])
            .text
            .contains("Judge errors: 1")
            .then_some(())
    });
    refused_page(
        server.get("/organizer/export", &[("cookie", &cookie)]),
        409,
        "Nothing was exported",
    );
    drop(server);
    room.judge("export contest.toml --output out").exits(2);
    assert_eq!(team(&room.run(), "a")["points"], 100);
    room.judge("export contest.toml --output out").exits(0);
}

/// One file of the console's export, once that is not refused.
fn exported(server: &Server, cookie: &str, query: &str, name: &str) -> String {
    let zip = || download(server, &format!("/organizer/export{query}"), cookie);
    file_in(&eventually("the export", || Some(zip()).filter(|zip| zip.starts_with(b"PK"))), name)
}

#[test]
fn the_consoles_export_grades_the_files_as_they_are_now() {
    let room = Room::with(&live_contest(""), &["b"]);
    let (tokens, token) = (enrol(&room, &["a", "b", "c"]), organizers_token(&room));
    let server = Server::start(&room, "");
    let cookie = server.sign_in(&token);
    server.judged(&tokens["a"], "a.c", &example("solver.c"));
    let grades = |query| exported(&server, &cookie, query, "gradebook.csv");
    contains(&grades(""), &["a,100\nb,100\nc,\n"]);
    room.write("submissions/b.c", c_solver(""));
    room.write("submissions/c.c", example("solver.c"));
    contains(&grades(""), &["b,60\nc,100\n"]);
    room.write("submissions/b.c", "");
    contains(&grades(""), &["b,0\n"]);

    room.shell("sh -c 'rm contest.results/uploads/*'").exits(0);
    refused_page(server.get("/organizer/export", &[("cookie", &cookie)]), 409, "judge-error");
    contains(&grades("?force"), &["a,\n"]);
}

#[test]
fn the_consoles_export_has_the_contests_warnings_and_waits_for_a_rejected_file() {
    let (room, server, _) = hosted(&live_contest(""));
    let cookie = server.sign_in(&organizers_token(&room));
    room.write("submissions/notes.txt", "");
    contains(&exported(&server, &cookie, "", "WARNINGS.txt"), &["notes.txt is passed over"]);
    room.write("contest.toml", live_contest("[[adjustment]]\nteam = \"a\"\npoints = -50"));
    refused_page(server.get("/organizer/export", &[("cookie", &cookie)]), 409, "reason");
    contains(&server.get("/organizer", &[("cookie", &cookie)]).text, &["export?force"]);
    contains(&exported(&server, &cookie, "?force", "WARNINGS.txt"), &["not taken up", "reason"]);
}

#[track_caller]
fn refused_page(reply: Reply, status: u16, phrase: &str) {
    assert_eq!(reply.status, status);
    contains(&reply.text, &[phrase]);
}

#[test]
fn a_session_is_not_the_token_and_ends_on_the_server() {
    let (room, server, tokens) = hosted(&live_contest(""));
    let is_in = |cookie: &str| server.get("/submissions", &[("cookie", cookie)]).status == 200;
    let [laptop, phone] = [(); 2].map(|()| server.sign_in(&tokens["a"]));
    lacks(&laptop, &[&tokens["a"]]);
    assert_eq!(server.api(laptop.split_once('=').unwrap().1, "submissions", None).status, 401);
    server.post("/sign-out", &[("cookie", &laptop)], "");
    assert_eq!((is_in(&laptop), is_in(&phone)), (false, true));

    let organizer = server.sign_in(&organizers_token(&room));
    let slips = server.post("/organizer/tokens", &[("cookie", &organizer)], "team=a").text;
    let fresh = &slips.rsplit_once("<code>").unwrap().1[..32];
    assert_eq!((is_in(&phone), is_in(&server.sign_in(fresh))), (false, true));

    let other_tab = server.sign_in(&tokens["b"]);
    let sent = server.post(
        "/problems/guess/submissions?team=a",
        &[FORM, ("cookie", &other_tab)],
        form("a.c", b"x"),
    );
    refused_page(sent, 409, "Go back");
    assert_eq!(server.api(&tokens["b"], "submissions", None).json(), json!({ "submissions": [] }));
    for next in ["//elsewhere.example", "/%5Celsewhere.example", "https://elsewhere.example"] {
        assert_eq!(
            server.post("/sign-in", &[], format!("token={fresh}&next={next}")).header("location"),
            "/submissions"
        );
    }
}

#[test]
fn a_hidden_team_has_no_rank_and_a_team_may_have_its_own_end() {
    let later = jiff::Timestamp::now() + jiff::SignedDuration::from_hours(1);
    let terms = format!("[[team]]\nid = \"A\"\nhidden = true\nend = {later}\n");
    let (room, server, tokens) =
        hosted(&live_contest(&format!("{terms}{}", schedule(&[("end", -1)]))));
    refused(server.upload(&tokens["b"], "b.c", c_solver("")), 403, "ended");
    server.judged(&tokens["a"], "a.c", &c_solver(""));
    let ranks = |board: Value| -> Value {
        board["standings"].as_array().unwrap().iter().map(|row| picked(row, "team rank")).collect()
    };
    assert_eq!(ranks(server.standings()), json!([["b", 1]]));
    assert_eq!(
        ranks(room.judge("leaderboard contest.toml --format json").json()),
        json!([["b", 1]])
    );
    assert_eq!(
        ranks(room.judge("leaderboard contest.toml --format json --private").json()),
        json!([["b", 1], ["a", null]])
    );
    for (more, phrase) in [
        (format!("{terms}{}", schedule(&[("end", -2), ("reveal", -1)])), "after `reveal`"),
        (format!("{terms}{terms}"), "second [[team]]"),
        (terms.replace("true", "\"yes\""), "true or false"),
        ("share_referee = true".into(), "no `referee`"),
    ] {
        room.write("wrong.toml", live_contest(&more));
        room.judge("run wrong.toml").exits(2).says(&[phrase]);
    }
}

#[test]
fn a_team_is_told_the_figure_that_decides_between_its_uploads() {
    let (_room, server, tokens) = hosted(&live_contest(""));
    let first = server.judged(&tokens["a"], "first.c", &c_solver(""));
    let second =
        server.judged(&tokens["a"], "second.c", &c_solver("if (guess == 1) gj_check(game, guess)"));
    let cookie = server.sign_in(&tokens["a"]);
    let page = |path: &str| server.get(&format!("/submissions{path}"), &[("cookie", &cookie)]).text;
    let does_not =
        format!("not counted: <a href=\"/submissions/{first}\">1 strange, against 0 strange");
    let [counts, does_not] = ["counts: 0 strange, against 1 strange", &does_not];
    contains(&page(""), &[counts, does_not, ".py", "1 MiB"]);
    contains(&page(&format!("/{first}")), &[counts]);
    contains(&page(&format!("/{second}")), &[does_not]);
}

#[test]
fn teams_get_the_rules_without_the_seed_and_a_referee_only_if_it_is_shared() {
    let (room, server, _) = hosted(&live_contest("[limits]\nqueries = 7"));
    room.write("home/contest.toml", server.get("/problems/guess/rules", &[]).text);
    lacks(&room.read("home/contest.toml"), &["sesame", "teams.csv"]);
    assert_eq!(
        room.check("a.c", c_solver(""), "--contest home/contest.toml")["verdict"],
        "query-limit"
    );

    room.write("private/rules.c", example("referee.c"));
    let save = |more: &str| {
        room.write("contest.toml", live_contest(&format!("referee = \"private/rules.c\"\n{more}")))
    };
    let offered = |status| {
        eventually("the saved file", || {
            (send_for_status(&server, "/problems/guess/rules", "") == status).then_some(())
        })
    };
    save("");
    offered(404);
    save("share_referee = true");
    offered(200);
    let files = unzipped(download(&server, "/problems/guess/rules", ""));
    assert_eq!(files["referee.c"], example("referee.c"));
    files.iter().for_each(|(name, text)| room.write(&format!("home/{name}"), text));
    assert_eq!(
        room.check("a.c", c_solver(""), "--contest home/contest.toml")["verdict"],
        room.check("a.c", c_solver(""), "--contest contest.toml")["verdict"]
    );
}

#[test]
#[ignore = "needs nats-server"]
fn submit_ends_when_its_upload_is_void_and_the_export_outlives_a_faulty_roster() {
    let room = Room::with(&live_contest(""), &[]);
    let (tokens, token) = (enrol(&room, &["a"]), organizers_token(&room));
    let nats = Nats::start(&room, -1, "");
    let server = Server::start(&room, &format!("--nats {}", nats.url()));
    room.write("a.c", c_solver(""));
    let submit = room.start(&format!("submit a.c --server {} --token {}", server.url, tokens["a"]));
    let id = eventually("the upload", || {
        Some(
            server.api(&token, "submissions", None).json()["submissions"][0]["id"]
                .as_str()?
                .to_owned(),
        )
    });
    server.api(&token, &format!("submissions/{id}/void"), Some(json!({})));
    submit.finish().exits(2).says(&["void"]);

    room.write("teams.csv", "id\na\na\n");
    server.service.wait_for("are not taken up");
    assert_eq!(send_for_status(&server, "/organizer/export?force", &server.sign_in(&token)), 200);
}
