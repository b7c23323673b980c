//! The formats, and who sees what in them.

use crate::support::*;

pub const HOSTILE: &str = "<img src=x onerror=\"document.title='owned'\">|*[a](b)\u{202e}\u{1b}[2J";

/// Five teams: a hostile name, a formula, a right-to-left name, a wrong answer and an absentee.
pub fn class() -> Room {
    let more =
        "[[adjustment]]\nteam = \"rtl\"\npoints = -5\nreason = \"<b>late</b>\"\nprivate = false";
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
        ("html", "excess: 0 against 1"),
        ("csv", ",4,2.900000"),
    ] {
        let public = room
            .judge(&format!("leaderboard contest.toml --format {format}"))
            .exits(0)
            .says(&["wrong-answer", "late", tie])
            .out;
        // The style sheet and the script are the same on every page.
        lacks(
            public.rsplit("</style>").next().unwrap().split("<script>").next().unwrap(),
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
fn the_public_sees_no_histogram_of_a_sample_until_the_reveal() {
    for (live, options, drawn) in [
        ("", "", false),
        ("[live]\nend = 2999-01-01T00:00:00Z", "", false),
        ("[live]\nend = 2001-01-01T00:00:00Z", "", true),
        ("", "--private", true),
    ] {
        let room = Room::with(&contest("", &format!("secrets = {{ sample = 2 }}\n{live}")), &["a"]);
        room.run();
        let page =
            room.judge(&format!("leaderboard contest.toml --format html {options}")).exits(0).out;
        assert_eq!(page.contains("<path"), drawn, "{live} {options}");
    }
}
