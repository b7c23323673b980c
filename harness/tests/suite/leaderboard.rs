//! The formats, and who sees what in them.

use crate::support::*;

pub const HOSTILE: &str = "<img src=x onerror=\"document.title='owned'\">|*[a](b)\u{202e}\u{1b}[2J";

/// Five teams: a hostile name, a formula, a right-to-left name, a wrong answer and an absentee.
pub fn class() -> Room {
    let more = "[[adjustment]]\nteam = \"rtl\"\npoints = -5\nreason = \"<b>late</b>\"";
    let room = Room::with(
        &contest("seed = \"sesame\"\nroster = \"teams.csv\"", more),
        &["hostile", "rtl"],
    );
    room.write(
        "teams.csv",
        format!(
            "id,name\nhostile,\"{}\"\nbest,=1+1;@x\nrtl,علی رضایی\nwrong,Wrong\n../absent,Absent\n",
            HOSTILE.replace('"', "\"\"")
        ),
    );
    std::fs::copy(built("optimal_solver"), room.path("submissions/best.so")).unwrap();
    room.write(
        "submissions/wrong/attempt.c",
        c_solver("printf(\"<script>printed</script>\\033[2J\"); guess += guess == 7"),
    );
    room.judge("run contest.toml --feedback feedback").exits(0);
    room
}

#[test]
fn no_public_format_holds_a_witness_message_path_or_seed_and_all_show_ties_and_adjustments() {
    let room = class();
    for (format, tie) in [
        ("table", "worst +1"),
        ("markdown", "worst +1"),
        ("json", "worst +1"),
        ("html", "worst +1"),
        ("csv", ",4,2.900000"),
    ] {
        let public = room
            .judge(&format!("leaderboard contest.toml --format {format}"))
            .exits(0)
            .says(&["wrong-answer", "late", tie])
            .out;
        lacks(
            &public,
            &[
                "Your Number",
                "With secret",
                "printed",
                "attempt.c",
                "submissions",
                "sesame",
                "witness",
                "message",
            ],
        );
        let private = room
            .judge(&format!("leaderboard contest.toml --format {format} --private"))
            .says(&["Your Number was 8"])
            .out;
        if format != "json" {
            lacks(&(public + &private), &["\u{1b}", "\u{202e}"]);
        }
    }
    lacks(
        &room
            .judge("check submissions/wrong/attempt.c --contest contest.toml")
            .says(&["\\u{1b}[2J"])
            .out,
        &["\u{1b}"],
    );
}

#[test]
fn the_csv_has_its_columns_a_bom_and_no_formula() {
    let csv = class().judge("leaderboard contest.toml --format csv").out;
    let lines: Vec<&str> = csv.lines().collect();
    assert_eq!(
        lines[0],
        "\u{feff}rank,team,name,points,guess points,guess verdict,guess worst,guess mean,adjustments"
    );
    assert_eq!(lines[1], "1,best,'=1+1;'@x,100,100,ok,3,2.400000,");
    assert_eq!(
        lines[3..],
        [
            "3,rtl,علی رضایی,95,100,ok,4,2.900000,<b>late</b> (-5)",
            "4,../absent,Absent,0,,,,,",
            "4,wrong,Wrong,0,0,wrong-answer,,,"
        ]
    );
}

#[test]
fn the_csv_adds_a_tie_break_that_its_columns_do_not_show() {
    let room = Room::with(&contest("", ""), &["plain"]);
    room.write(
        "submissions/odd.c",
        example("solver.c").replace("default:", "default: if (guess == 5) gj_check(game, 5);"),
    );
    room.run();
    room.judge("leaderboard contest.toml --format csv").says(&[
        "guess mean,tie-break\n",
        ",0 strange\n",
        ",1 strange\n",
    ]);
}

#[test]
fn an_output_that_would_lose_something_or_mislead_is_refused() {
    let room = class();
    for (output, phrase) in [
        ("teams.csv", "overwrite"),
        ("./contest.toml", "overwrite"),
        ("grades.xlsx", ".csv"),
        ("none/a.csv", "no folder"),
    ] {
        room.judge(&format!("leaderboard contest.toml --output {output}")).exits(2).says(&[phrase]);
    }
    room.judge("leaderboard contest.toml").exits(0);
    room.write("submissions/rtl.c", "");
    room.judge("leaderboard contest.toml").exits(2).says(&["`rtl`", "stale"]);
    room.run();
    room.judge("leaderboard contest.toml").exits(0).says(&["load-error"]);
}

#[test]
fn markdown_keeps_names_as_text() {
    let markdown = class()
        .judge("leaderboard contest.toml --format markdown")
        .says(&["&lt;img", "\\|\\*\\[a\\](b)"])
        .out;
    lacks(&markdown, &["<img", "<b>"]);
}

#[test]
fn feedback_is_one_safely_named_page_for_each_team_about_itself_alone() {
    let room = class();
    let mut names: Vec<String> = std::fs::read_dir(room.path("feedback"))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    assert!(names[0].starts_with("_._absent~"), "{names:?}");
    assert_eq!(names[1..], ["best.html", "hostile.html", "rtl.html", "wrong.html"]);
    let page = room.read("feedback/wrong.html");
    contains(
        &page,
        &[
            "gave a wrong answer",
            "secret 7",
            "printed",
            "guessjudge replay attempt.c",
            "Queries for each secret",
        ],
    );
    lacks(&page, &["sesame", "hostile", "submissions", "<script>printed", "Decision tree"]);
    contains(&room.read("feedback/best.html"), &["Decision tree", "optimum depth: 3"]);
}

#[test]
fn feedback_hides_the_games_of_a_list_until_the_reveal() {
    for (live, shown) in [
        ("", true),
        ("[live]\nend = 2001-01-01T00:00:00Z", true),
        ("[live]\nend = 2001-01-01T00:00:00Z\nreveal = 2999-01-01T00:00:00Z", false),
    ] {
        let room = Room::with(
            &contest("", &format!("secrets = [4217]\n{live}")).replace("max = 10", "max = 5000"),
            &[],
        );
        room.write("submissions/a.c", c_solver("printf(\"%d\", (int)guess); abort()"));
        room.judge("run contest.toml --feedback feedback").exits(0).says(&["4217"]);
        assert_eq!(room.read("feedback/a.html").contains("4217"), shown, "{live}");
    }
}

#[test]
fn the_page_of_a_linear_player_stays_small() {
    let secrets: Vec<String> = (1..=1000).chain([5000]).map(|secret| secret.to_string()).collect();
    let room = Room::with(
        &contest("", &format!("secrets = [{}]", secrets.join(",")))
            .replace("max = 10", "max = 5000"),
        &[],
    );
    let page = room
        .judge(&format!("check {} --contest contest.toml --format html", built("linear_solver")))
        .exits(0)
        .says(&["4970 more", "Only the first 24"])
        .out;
    assert!(page.len() < 64 << 10, "{} bytes", page.len());
}
