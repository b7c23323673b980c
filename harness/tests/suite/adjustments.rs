//! Percentages, late marks and private reasons.

use serde_json::json;

use crate::services::*;
use crate::support::*;

fn adjustment(keys: &str) -> String {
    format!("[[adjustment]]\nteam = \"a\"\n{keys}\n")
}

#[test]
fn percentages_are_rounded_alone_and_never_compound() {
    let second = contest("", "").replace("name = \"Cup\"", "").replace("\"guess\"", "\"more\"");
    let adjustments = [
        "percent = -50\nproblem = \"guess\"\nreason = \"one\"",
        "percent = 25\nreason = \"all\"",
        "points = 1\nproblem = \"more\"\nreason = \"flat\"",
    ];
    let first = contest("roster = \"teams.csv\"\nlate_percent = 10", "")
        .replace(TIERS, "tiers = [{ points = 0.25 }]");
    let room = Room::with(
        &(first + &second + &adjustments.map(adjustment).concat()),
        &["a/guess", "a/more", "b/more"],
    );
    room.write("teams.csv", "id,status\na,2 days late\nb,the latest attempt\n");
    let board = room.run();
    assert_eq!(
        team(&board, "a")["adjustments"],
        json!([
            {"points": -0.03, "reason": "late for guess"},
            {"points": -10, "reason": "late for more"},
            {"points": -0.13, "reason": "one"},
            {"points": 25.06, "reason": "all"},
            {"points": 1, "reason": "flat"},
        ])
    );
    assert_eq!(
        [&team(&board, "a")["points"], &team(&board, "b")["points"]],
        [&json!(116.15), &json!(100)]
    );
}

#[test]
fn a_private_reason_is_for_its_team_and_the_organizer() {
    const REASON: &str = "copied from 40112345";
    let private = adjustment(&format!("percent = -25\nreason = \"{REASON}\"\nprivate = true"));
    let room = Room::with(&contest("roster = \"teams.csv\"", &private), &["a", "b"]);
    enrol(&room, &["a", "b"]);
    room.judge("run contest.toml --feedback pages").exits(0).says(&[REASON]);
    contains(&room.read("pages/a.html"), &[REASON]);
    lacks(&room.read("pages/b.html"), &[REASON]);
    let shows_the_amount_alone = |text: &str| {
        contains(text, &["-25"]);
        lacks(text, &["copied", "40112345"]);
    };
    for format in ["table", "html", "csv", "markdown", "json"] {
        shows_the_amount_alone(
            &room.judge(&format!("leaderboard contest.toml --format {format}")).exits(0).out,
        );
        room.judge(&format!("leaderboard contest.toml --format {format} --private"))
            .says(&[REASON]);
    }
    let server = Server::start(&room, "");
    ["/", "/api/standings"]
        .map(|path| server.get(path, &[]).text)
        .iter()
        .for_each(|text| shows_the_amount_alone(text));
}

#[test]
fn a_faulty_adjustment_or_late_rule_names_its_cure() {
    let roster = "roster = \"teams.csv\"\n";
    for (top, more, cure) in [
        (String::new(), adjustment("points = 1\npercent = 1\nreason = \"x\""), "keep one"),
        (String::new(), adjustment("reason = \"x\""), "percent = -25"),
        (String::new(), adjustment("percent = -101\nreason = \"x\""), "-100 to 100"),
        (
            String::new(),
            adjustment("percent = 1\nreason = \"x\"\nproblem = \"gues\""),
            "did you mean `guess`",
        ),
        (
            String::new(),
            adjustment("percent = 1\nreason = \"x\"\nprivate = \"yes\""),
            "true or false",
        ),
        ("site = \"quera\"\nlate_percent = 10".into(), String::new(), "none to read"),
        (format!("{roster}late_percent = 10"), String::new(), "roster_columns"),
        (format!("{roster}late_percent = -10"), String::new(), "0 to 100"),
        (
            format!("{roster}roster_columns = {{ name = \"nmae\" }}"),
            String::new(),
            "did you mean `name`",
        ),
        ("site = \"moodel\"".into(), String::new(), "did you mean `moodle`"),
    ] {
        let room = Room::with(&contest(&top, &more), &["a"]);
        room.write("teams.csv", "id,name\na,A\n");
        room.judge("run contest.toml").exits(2).says(&[cure]);
    }
}
