//! What a team is told about its own submission.

use crate::leaderboard::class;
use crate::support::*;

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

/// Runs the command on team `a`'s page, where the team would: beside its file, without the contest.
pub fn replay_as_told(room: &Room) -> Ran {
    room.judge("run contest.toml --feedback feedback").exits(0);
    let page = room.read("feedback/a.html");
    let command = page.split_once("<pre>guessjudge ").unwrap().1.split_once("</pre>").unwrap().0;
    let mut command = room.command(&format!("guessjudge {}", command.replace("&#39;", "'")));
    Ran::of(command.current_dir(room.path("submissions")))
}

#[test]
fn the_command_on_a_page_plays_by_the_contests_rules() {
    for (rules, body, verdict) in [
        ("strikes = 1", "gj_check(game, guess)", "struck-out"),
        ("[limits]\nqueries = 5", "", "query-limit"),
        ("[limits]\noutput = \"10B\"", "puts(\"more than ten bytes\")", "output-limit"),
        ("[limits]\ntime = \"20ms\"", "while (clock() < CLOCKS_PER_SEC / 5) {}", "time-limit"),
    ] {
        let room = Room::with(&contest("", rules), &[]);
        room.write("submissions/a.c", c_solver(body));
        replay_as_told(&room).exits(1).says(&[verdict]);
    }
    let room = Room::with(&contest("", ""), &["a"]);
    room.judge("replay submissions/a.c --secret 1 --set tmie=2s").exits(2).says(&["`time`?"]);
    room.judge("replay submissions/a.c --secret 1 --set time=2").exits(2).says(&["its unit"]);
    room.judge("replay submissions/a.c --secret 1 --set time").exits(2).says(&["KEY=VALUE"]);
}

#[test]
#[ignore = "needs Go"]
fn the_command_on_a_page_allows_the_contests_imports() {
    let room = Room::with(&contest("", ""), &[]);
    let source = "package main\nimport \"strconv\"\nfunc GuessMyNumber(game Game) string {\nn := 1\n\
        for game.CheckNumber(n) != \"CORRECT\" { n++ }\nreturn \"Your Number was \" + strconv.Itoa(n)\n}\n";
    room.write("submissions/a.go", source);
    replay_as_told(&room).exits(0).says(&["won with 10 queries"]);
}

#[test]
fn strange_guesses_are_shown_with_their_rule_when_the_longest_game_has_none() {
    let room = Room::with(&contest("", ""), &[]);
    room.write("submissions/a.c", c_solver("if (guess == 3 || guess == 4) gj_check(game, 1)"));
    let shown = ["most strange guesses: secret 3", "! after-correct", "longest game: secret 10"];
    room.judge("check submissions/a.c --contest contest.toml").exits(0).says(&shown);
    room.judge("run contest.toml --feedback feedback").exits(0);
    contains(&room.read("feedback/a.html"), &shown);
}

#[test]
fn a_team_whose_file_was_passed_over_is_told_what_is_taken() {
    let room = Room::with(&contest("", "languages = [\"go\"]"), &[]);
    room.write("submissions/a/homework.docx", "PK");
    room.write("submissions/b/inner/main.go", "package main");
    room.judge("run contest.toml --feedback feedback").exits(0);
    contains(&room.read("feedback/a.html"), &["load-error", "homework.docx", "Go (.go)"]);
    contains(&room.read("feedback/b.html"), &["No file was found", "Go (.go)"]);
}

#[test]
fn two_students_of_one_name_get_different_headings() {
    let room = Room::with(&contest("roster = \"teams.csv\"", ""), &[]);
    room.write("teams.csv", "id,name\n401,Sam Lee\n402,Sam Lee\nsolo,solo\n");
    room.judge("run contest.toml --feedback feedback").exits(0);
    for (id, heading) in [("401", "Sam Lee (401)"), ("402", "Sam Lee (402)"), ("solo", "solo")] {
        let shown = [format!("<h1><bdi>{heading}<"), format!("Feedback: {heading}<")];
        contains(&room.read(&format!("feedback/{id}.html")), &[&shown[0], &shown[1]]);
    }
}

#[test]
fn the_command_finds_a_file_whose_name_cannot_be_shown() {
    let room = Room::new();
    for name in ["تمرین\u{200f}1.c", "it's \\n\u{202b}$HOME!\t7.c"] {
        room.write(name, example("solver.c"));
        let told = Ran::of(room.command("guessjudge check").arg(name)).exits(0).out;
        let arguments =
            told.split_once("To see it again:\n  guessjudge").unwrap().1.lines().next().unwrap();
        Ran::of(room.command("bash -c").arg(format!("'{JUDGE}'{arguments}")))
            .exits(0)
            .says(&["won with"]);
    }
}

#[test]
fn a_loss_that_one_game_may_not_show_says_why() {
    let reasons =
        ["all games together", "does not repeat itself", "so a replay may go another way"];
    let noise = " int64_t noise; getentropy(&noise, 8); gj_check(game, noise); int64_t guess";
    for (keys, source, reason) in [
        (
            "[limits]\ntotal_time = \"100ms\"",
            c_solver("while (clock() < CLOCKS_PER_SEC / 30) {}"),
            Some(0),
        ),
        ("", c_solver("").replace(" int64_t guess", noise), Some(1)),
        ("", c_solver("abort()").replace(" int64_t guess", noise), Some(1)),
        ("[limits]\nqueries = 5", c_solver("").replace(" int64_t guess", noise), Some(2)),
        ("[limits]\nqueries = 5", c_solver("srand(time(NULL))"), Some(2)),
        ("[limits]\nqueries = 5", c_solver(""), None),
        ("", c_solver("abort()"), None),
        ("", c_solver("guess++"), None),
        ("[limits]\ntime = \"20ms\"", c_solver("while (clock() < CLOCKS_PER_SEC / 5) {}"), None),
        ("", c_solver(""), None),
    ] {
        let room = Room::with(&contest("", keys), &[]);
        room.write("submissions/a.c", source);
        room.judge("run contest.toml --feedback feedback").exits(0);
        let checked = room.judge("check submissions/a.c --contest contest.toml").out;
        for text in [room.read("feedback/a.html"), checked] {
            assert_eq!(reasons.iter().position(|reason| text.contains(reason)), reason, "{text}");
            assert_eq!(text.contains("randomness"), reason > Some(0), "{text}");
        }
    }
}

#[test]
fn after_a_limit_a_page_says_that_judging_stopped_and_draws_no_chart() {
    let room = Room::with(&contest("", "[limits]\nqueries = 5"), &[]);
    room.write("submissions/a.c", c_solver(""));
    room.judge("run contest.toml --feedback feedback").exits(0);
    let page = room.read("feedback/a.html");
    contains(&page, &["judging stopped at a limit"]);
    lacks(&page, &["games lost", "class=\"chart"]);
}

#[test]
fn waste_is_marked_for_a_player_that_splits_at_a_third_and_not_for_the_best() {
    let room = Room::with(&contest("", "").replace("max = 10", "max = 100"), &[]);
    let thirds = "#include \"guessjudge.h\"\nvoid gj_solve_v1(const gj_game *game) {\n\
        for (int64_t low = game->min, high = game->max;;) {\n\
        int64_t guess = low + (high - low) / 3, reply = gj_check(game, guess);\n\
        if (reply == GJ_CORRECT) { gj_answer(game, guess); return; }\n\
        if (reply == GJ_TOO_HIGH) high = guess - 1; else low = guess + 1;\n}}\n";
    room.write("thirds.c", thirds);
    let page = |file: &str| {
        room.judge(&format!("check {file} --contest contest.toml --format html")).exits(0).out
    };
    contains(&page("thirds.c"), &["no player can promise", "class=\"wasteful\" d=\"M"]);
    let best = page(&built("optimal_solver"));
    contains(&best, &["class=\"wasteful\" d=\"\""]);
    lacks(&best, &["no player can promise"]);
}

#[test]
fn a_solver_may_have_a_generator_for_a_helper() {
    let helper = "def candidates(low, high):\n    yield from range(low, high + 1)\n";
    let result = Room::new().check("a.py", example("solver.py") + helper, "");
    assert_eq!(picked(&result, "verdict games"), serde_json::json!(["ok", 360]));
}

#[test]
fn a_trap_has_its_line() {
    let room = Room::new();
    let source = "#include <signal.h>\n".to_owned() + &c_solver("raise(SIGTRAP)");
    has_verdict(&room.check("a.c", source, "--max 3"), "crash", &["trap at a.c:9"]);
}

#[test]
fn too_many_ways_to_lie_are_not_promised_to_show_in_a_replay() {
    let room = Room::new();
    room.write("a.c", c_solver("for (int n = 0; n < 2000; n++) gj_check(game, 0)"));
    let ran = room.judge("check a.c --max 2 --set game=liar --set lies=3").exits(1);
    ran.says(&["query-limit", "One game may not show this"]);
}
