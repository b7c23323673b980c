//! With default settings, nothing private is public.

use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::services::*;
use crate::support::*;

const ROSTER: &str = "roster = \"teams.csv\"";

fn teams_of(board: &Value) -> Vec<&str> {
    board["standings"].as_array().unwrap().iter().map(|row| row["team"].as_str().unwrap()).collect()
}

#[test]
fn an_adjustments_reason_is_private_unless_it_says_otherwise() {
    let adjustment = "[[adjustment]]\nteam = \"a\"\npoints = -5\nreason = \"copied work\"\n";
    let room = Room::with(&contest("", adjustment), &["a"]);
    room.judge("run contest.toml").says(&["copied work"]);
    for format in ["table", "html", "csv", "markdown", "json"] {
        lacks(
            &room.judge(&format!("leaderboard contest.toml --format {format}")).exits(0).out,
            &["copied"],
        );
    }
    room.write("contest.toml", contest("", adjustment) + "private = false");
    room.judge("leaderboard contest.toml").says(&["copied work"]);
}

#[test]
fn a_private_board_gives_a_team_its_own_row_and_a_visitor_none() {
    let room = Room::with(&contest(ROSTER, "[live]\nboard = \"private\""), &["ann", "bob"]);
    let (tokens, organizer) = (enrol(&room, &["ann", "bob"]), organizers_token(&room));
    room.run();
    let server = Server::start(&room, "");
    // Twice, since each is rendered once and kept.
    for _ in 0..2 {
        for (token, seen, unseen) in [
            (organizer.as_str(), &["ann", "bob"][..], &[][..]),
            (&tokens["ann"], &["ann"], &["bob"]),
            (&tokens["bob"], &["bob"], &["ann"]),
            ("", &[], &["ann", "bob"]),
        ] {
            assert_eq!(teams_of(&server.api(token, "standings", None).json()), seen);
            let cookie = if token.is_empty() { String::new() } else { server.sign_in(token) };
            let page = server.get("/", &[("cookie", &cookie)]).text;
            assert!(seen.iter().all(|id| page.contains(&format!(">{id}<"))));
            assert!(!unseen.iter().any(|id| page.contains(&format!(">{id}<"))));
        }
    }
    contains(&server.get("/", &[]).text, &["private", "Sign in"]);
}

#[test]
fn the_board_of_a_course_site_is_private_by_default() {
    for (live, seen) in [("", &[][..]), ("[live]\nboard = \"public\"", &["ann"])] {
        let room = Room::with(&contest(&format!("{ROSTER}\nsite = \"quera\""), live), &[]);
        enrol(&room, &["ann"]);
        assert_eq!(teams_of(&Server::start(&room, "").standings()), seen);
    }
}

#[test]
fn what_is_private_is_its_owners_alone_whatever_the_umask() {
    let room = Room::new();
    let with_umask = |arguments: &str| {
        room.shell(&format!("sh -c 'umask 022; exec \"$0\" {arguments}' guessjudge")).exits(0)
    };
    let open_to_others = |paths: &str| room.shell(&format!("find {paths} -perm /077")).exits(0).out;
    with_umask("init .");
    with_umask("run contest.toml --feedback pages");
    with_umask("export contest.toml -o out");
    with_umask("leaderboard contest.toml --private -o grades.csv");
    let token = enrol(&room, &["a"]).remove("a").unwrap();
    Server::start(&room, "").judged(&token, "a.c", &example("solver.c"));
    assert_eq!(open_to_others("contest.toml contest.results pages out grades.csv"), "");

    for writer in ["run contest.toml", "tokens contest.toml --organizer", "repair contest.toml"] {
        room.shell("chmod -R go+rX contest.results").exits(0);
        with_umask(writer);
        assert_eq!(open_to_others("contest.results -maxdepth 1"), "", "{writer}");
    }
    // A folder that has other uses stays as it is.
    room.shell("chmod 755 submissions").exits(0);
    with_umask("tokens contest.toml --organizer --results submissions");
    assert_eq!(room.path("submissions").metadata().unwrap().permissions().mode() & 0o777, 0o755);
    assert_eq!(open_to_others("submissions/results.sqlite"), "");
}

#[test]
fn a_contest_that_a_compiler_could_read_is_refused() {
    let room = Room::with(&contest("", ""), &["a"]);
    room.write("tools/bin/cc", "#!/bin/sh\nexec /usr/bin/cc \"$@\"\n");
    room.shell("chmod +x tools/bin/cc").exits(0);
    room.shell("mkdir -p tools/include tools/lib").exits(0);
    room.shell("cp -r contest.toml submissions tools/include").exits(0);
    room.shell("ln -s tools/include linked").exits(0);
    room.write("elsewhere.toml", contest("submissions = \"linked/submissions\"", ""));
    let judge = |arguments: &str| {
        room.shell(&format!(
            "env PATH={}:/usr/bin:/bin guessjudge {arguments}",
            room.path("tools/bin").display()
        ))
    };
    for arguments in [
        "run tools/include/contest.toml",
        "run elsewhere.toml",
        "run contest.toml --results tools/lib/results",
        "serve linked/contest.toml --listen 127.0.0.1:0",
        "check submissions/a.c --contest linked/contest.toml",
    ] {
        judge(arguments).exits(2).says(&["/tools/", "could read it", "move it"]);
    }
    judge("run contest.toml").exits(0);
}

#[test]
fn with_a_roster_a_misspelt_id_is_an_error_that_does_not_lock_the_store() {
    let entry = |id: &str| format!("[[entry]]\nteam = \"{id}\"\nfile = \"mended.c\"\n");
    let table = |id: &str| format!("[[team]]\nid = \"{id}\"\nhidden = true\n");
    let room = Room::with(&contest(ROSTER, ""), &["jury", "guest"]);
    room.write("teams.csv", "id\njury\nmaryam\n");
    room.write("mended.c", example("solver.c"));
    room.run();
    for (more, meant) in [(table("jurry"), "`jury`?"), (entry("mariam"), "`maryam`?")] {
        room.write("contest.toml", contest(ROSTER, &more));
        for command in [
            "run contest.toml",
            "serve contest.toml --listen 127.0.0.1:0",
            "export contest.toml -o out --force",
        ] {
            room.judge(command).exits(2).says(&["no such team", meant]);
        }
        room.judge("leaderboard contest.toml").exits(0).says(&["warning", meant]);
    }
    for more in [table("guest"), entry("guest"), entry("setter") + &table("setter")] {
        room.write("contest.toml", contest(ROSTER, &more));
        room.judge("run contest.toml").exits(0);
    }
}

#[test]
fn a_teams_own_end_only_ever_extends() {
    let more =
        "[live]\nend = 2999-01-01T00:00:00Z\n[[team]]\nid = \"a\"\nend = 2001-01-01T00:00:00Z";
    let room = Room::with(&contest(ROSTER, more), &[]);
    let (token, server) = (enrol(&room, &["a"]).remove("a").unwrap(), Server::start(&room, ""));
    let result = server.result(&token, &server.upload(&token, "a.c", example("solver.c")));
    assert_eq!(result["verdict"], json!("ok"));
}
