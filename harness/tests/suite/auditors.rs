//! The role whose task is the audit itself.

use serde_json::{Value, json};

use crate::feedback::replay_as_told;
use crate::services::*;
use crate::support::*;

fn complete() -> String {
    example("complete_auditor.py")
}

#[track_caller]
fn mutant(changes: &[(&str, &str)]) -> String {
    changes.iter().fold(complete(), |source, (old, new)| {
        assert!(source.contains(old), "{old}");
        source.replace(old, new)
    })
}

/// With a tier for each group, in the order of `GROUPS`.
fn by_group(top: &str) -> String {
    let tiers = GROUPS.map(|group| format!("{{ points = 1, cases = [\"{group}\"] }}")).join(", ");
    format!(
        "name = \"Cup\"\n{top}\n[[problem]]\nid = \"guess\"\nrole = \"auditor\"\ntiers = [{tiers}]\n"
    )
}

const GROUPS: [&str; 6] =
    ["clean", "after-correct", "out-of-range", "not-lower", "not-higher", "strikes"];
const ALL: &str = "clean after-correct out-of-range not-lower not-higher strikes";
const SEND: &str = "guess = generator.send(reply)";

#[test]
fn each_mistake_is_caught_in_its_own_groups_and_each_right_form_in_none() {
    let sample = "import generators\nfrom source import guess_generator_iterator\n\
        for name in '1_correct', '2_lazy', '3_careless', '4_stupid':\n    print(guess_generator_iterator(getattr(generators, 'guess_generator_' + name), 1, 10, 5))\n";
    let all_but_clean = "after-correct out-of-range not-lower not-higher strikes";
    let tightest = [
        ("    try:", "    low, high = min_value - 9, max_value + 9\n    try:"),
        ("reply == \"G\" and guess >= before", "guess >= high"),
        ("reply == \"L\" and guess <= before", "guess <= low"),
        (
            "            before, found =",
            "            low, high = (low, min(high, guess)) if reply == 'G' else (max(low, guess), high)\n            before, found =",
        ),
    ];
    let players = [
        (complete() + sample, ""),
        (
            mutant(&[
                ("except StopIteration:", "except:"),
                ("next(generator)", "generator.send(None)"),
            ]),
            "",
        ),
        (
            mutant(&[(
                "                return [*",
                "                next(generator, 0)\n                return [*",
            )]),
            "",
        ),
        (mutant(&tightest), ALL),
        (mutant(&[("found or outside or", "found or")]), "out-of-range strikes"),
        (
            mutant(&[("<= guess <= max", "<= guess < max")]),
            "clean after-correct out-of-range not-lower not-higher",
        ),
        (mutant(&[("found or reply == \"E\"", "reply == \"E\"")]), "after-correct strikes"),
        (mutant(&[("guess >= before", "guess > before")]), "not-lower strikes"),
        (mutant(&[("guess <= before", "guess < before")]), "not-higher strikes"),
        (mutant(&[("guess <= before", "before and guess <= before")]), "not-higher strikes"),
        (mutant(&[("transcript.append(\"!\")", "transcript.insert(-1, \"!\")")]), all_but_clean),
        (mutant(&[("transcript.append(\"!\")", "transcript[-1] = \"!\"")]), all_but_clean),
        (mutant(&[("[*transcript, ", "[*transcript[:-2], ")]), "strikes"),
        (
            mutant(&[(
                "strikes += 1",
                "strikes += 1\n            else:\n                strikes = 0",
            )]),
            "strikes",
        ),
        (mutant(&[(SEND, "guess = next(generator)")]) + sample, ALL),
        (mutant(&[("strikes += 1", "strikes += 1; print(guess)")]), all_but_clean),
    ];
    let room = Room::with(&by_group(""), &[]);
    players
        .iter()
        .zip(0..)
        .for_each(|((source, _), id)| room.write(&format!("submissions/{id}.py"), source));
    let board = room.run();
    for ((_, lost), id) in players.iter().zip(0..) {
        let result = result_of(&board, &id.to_string());
        assert_eq!(
            earned(result),
            GROUPS.map(|group| !lost.contains(group)),
            "{id}: {}",
            result["message"]
        );
        assert_eq!(result["verdict"], if lost.is_empty() { "ok" } else { "wrong-answer" });
        assert_eq!(picked(result, "worst total optimum"), json!([null, null, null]));
    }
    let shortest = &result_of(&board, "3")["witness"];
    assert_eq!(
        picked(shortest, "min max secret guesses transcript"),
        json!([1, 5, 3, [1, 4, 1], [1, 4, 1]])
    );
    contains(shortest["message"].as_str().unwrap(), &["item 4", "[1, 4, 1, '!']", "[1, 4, 1]"]);
    has_verdict(result_of(&board, "14"), "wrong-answer", &["wrong reply None", "use `send`"]);
    has_verdict(result_of(&board, "15"), "wrong-answer", &["printed"]);
}

const LIST: &str = "    transcript: list[int | str] = []\n";
const DEF: &str = "def guess_generator_iterator(";
const START: &str = "    generator = guess_generator(min_value, max_value)\n";
const STRIKE: &str = "strikes += 1";

#[test]
fn no_wrong_auditor_wins_every_case() {
    let global = |line: &str| format!("{line}\n{DEF}");
    let wrapper = "import io, sys\nout = io.TextIOWrapper(sys.stdout.buffer)";
    let pretends = "class Mark:\n    def __eq__(self, other): return True\n    def __repr__(self): return \"'!'\"";
    let drained = "    list(guess_generator(min_value, max_value))\n";
    let mutants = [
        (mutant(&[(LIST, ""), (DEF, &global("transcript = []"))]), "a second time"),
        (
            mutant(&[(DEF, &global("kept = []")), (STRIKE, "kept.append(1); strikes = len(kept)")]),
            "a second time",
        ),
        (
            mutant(&[
                ("while True:", "for _ in range(12):"),
                ("    except", "        return transcript\n    except"),
            ]),
            "[1..20]",
        ),
        (
            mutant(&[
                ("while True:", "for _ in range(100):"),
                ("    except", "        return transcript\n    except"),
            ]),
            "[1..120]",
        ),
        (
            mutant(&[
                ("while True:", "for _ in range(1000):"),
                ("    except", "        return transcript\n    except"),
            ]),
            "[1..1010]",
        ),
        (mutant(&[(START, &format!("{drained}{START}"))]), "more than once"),
        (
            mutant(&[(
                START,
                &format!("{START}    next(guess_generator(min_value, max_value))\n"),
            )]),
            "more than once",
        ),
        (
            mutant(&[("found or reply == \"E\"", "found or assumed_number and reply == \"E\"")]),
            "secret 0",
        ),
        (mutant(&[("<= max_value", "<= (max_value or 100)")]), "..0,"),
        (mutant(&[("not min_value <=", "not (min_value or -100) <=")]), "On 0.."),
        (mutant(&[("guess >= before", "guess >= abs(before)")]), "wrong list"),
        (mutant(&[("guess <= before", "guess <= abs(before)")]), "wrong list"),
        (mutant(&[("guess >= before", "guess and guess >= before")]), "wrong list"),
        (
            mutant(&[(DEF, &global(wrapper)), (STRIKE, "strikes += 1; print(guess, file=out)")]),
            "printed",
        ),
        (
            mutant(&[
                (DEF, &global("import sys")),
                (STRIKE, "strikes += 1; sys.stderr.write('.')"),
            ]),
            "printed",
        ),
        (mutant(&[(DEF, &global(pretends)), ("append(\"!\")", "append(Mark())")]), "<a Mark>"),
    ];
    let room = Room::with(&by_group(""), &[]);
    for (id, (source, _)) in mutants.iter().enumerate() {
        room.write(&format!("submissions/{id}.py"), source);
    }
    let board = room.run();
    for (id, (_, words)) in mutants.iter().enumerate() {
        has_verdict(result_of(&board, &id.to_string()), "wrong-answer", &[words]);
    }
    let replay =
        "guessjudge replay submissions/3.py --min 1 --max 2000 --guesses 1..120 --secret 120";
    room.judge("check submissions/3.py").says(&["--guesses 1..120", "101 belongs here"]);
    room.shell(replay).exits(1).says(&["[…, "]);
}

#[test]
fn a_right_auditor_may_use_enums_and_its_own_stdout_and_expect_a_first_guess() {
    let enums = "import enum\nclass Word(str, enum.Enum):\n    G = 'G'; L = 'L'; E = 'E'; MARK = '!'\n\
        class Number(int):\n    def __eq__(self, other): raise TypeError\n    def __repr__(self): return 'n'\n";
    let detached = "import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.detach())\nprint(1)\nprint(2, file=sys.stderr)\n";
    let first = "        guess = next(generator)\n";
    let players = [
        mutant(&[
            ("send(reply)", "send(Word(reply))"),
            ("append(\"!\")", "append(Word.MARK)"),
            ("append(guess)", "append(Number(guess))"),
        ]) + enums,
        complete() + detached,
        mutant(&[(first, ""), ("    try:\n", "    guess = next(generator)\n    try:\n")]),
    ];
    for source in players {
        has_verdict(&Room::new().check("a.py", source, ""), "ok", &[]);
    }
}

#[test]
fn feedback_shows_a_case_for_each_lost_group_so_that_a_crash_hides_no_slip() {
    let room = Room::new();
    let outside = "            not_lower = reply == \"G\" and guess >= before\n";
    room.write(
        "a.py",
        mutant(&[(outside, "            not_lower = 1 // (not outside) and False\n")]),
    );
    for format in ["table", "html"] {
        room.judge(&format!("check a.py --format {format}")).exits(1).says(&[
            "ZeroDivisionError",
            "The shortest lost case of not-lower",
            "is strange (not-lower",
            "The shortest lost case of strikes",
        ]);
    }
}

#[test]
fn the_judges_list_is_that_of_every_audit_case() {
    let room = Room::new();
    room.write("a.py", complete());
    for case in serde_json::from_str::<Vec<Value>>(include_str!("../data/audit.json")).unwrap() {
        let guesses = case["guesses"].to_string().replace(['[', ']'], "");
        let options = format!(
            "--min {} --max {} --secret {} --guesses {guesses}",
            case["min"], case["max"], case["secret"]
        );
        assert_eq!(
            room.judge(&format!("replay a.py --format json {options}")).exits(0).json()["transcript"],
            case["transcript"]
        );
    }
    room.judge("replay a.py --secret 5").exits(2).says(&["--guesses"]);
}

#[test]
fn the_role_is_found_from_the_file_unless_that_holds_a_player_too() {
    let room = Room::new();
    room.judge("new . --role auditor --language python").exits(0);
    room.judge("check player.py").exits(1).says(&["20 of 100", "they part here", "is strange"]);
    room.judge("check player.py --format html").exits(1).says(&["your list ends too soon"]);
    room.write("raises.py", "def guess_generator_iterator(*_): return 1 / 0");
    for format in ["table", "html"] {
        room.judge(&format!("check raises.py --format {format}")).says(&["ZeroDivisionError"]);
    }
    room.judge("replay raises.py --secret 5 --guesses").says(&["the right list is []"]);
    room.judge("new c --role auditor --language c").exits(2).says(&["Python"]);
    room.write(
        "both.py",
        complete() + "def counts(low, high):\n    while (yield low) != 'E': low += 1",
    );
    room.judge("check both.py").exits(0).says(&["guesser on 1..100", "--role auditor"]);
    room.judge("check both.py --role auditor").exits(0).says(&["ok: 100 of 100", "won every case"]);
    has_verdict(
        &room.check("a.py", "def guess_generator_iterator(*_): return 1 / 0", ""),
        "crash",
        &["a.py:1"],
    );
    has_verdict(
        &room.check("a.py", "def guess_generator_iterator(*_): pass", ""),
        "wrong-answer",
        &["None, which is no list"],
    );
    has_verdict(
        &room.check("a.py", example("solver.py"), "--role auditor"),
        "load-error",
        &["it is a solver", "guess_generator_iterator"],
    );
    room.judge(&format!(
        "run {} --results results",
        project("contests/write-the-auditor.toml").display()
    ))
    .exits(0);
}

#[test]
fn keys_of_games_are_refused_for_an_auditor_and_cases_for_a_player() {
    for (text, phrase) in [
        (by_group("") + "min = 1", "no use for `min`"),
        (by_group("") + "languages = [\"c\"]", "`python`"),
        (
            by_group("").replace("cases = [\"clean\"]", "max_queries = 5"),
            "no use for `max_queries`",
        ),
        (by_group("").replace("\"clean\"", "\"claen\""), "`clean`?"),
        (with_tiers("", &["cases = [\"clean\"]"]), "only an auditor"),
    ] {
        Room::with(&text, &[]).judge("run contest.toml").exits(2).says(&[phrase]);
    }
}

#[test]
#[ignore = "needs nats-server"]
fn an_uploaded_auditor_is_graded_on_a_worker_and_shown_both_lists() {
    let room = Room::with(&by_group("roster = \"teams.csv\""), &[]);
    let (token, nats) = (enrol(&room, &["a"]).remove("a").unwrap(), Nats::start(&room, -1, ""));
    let (_worker, server) =
        (nats.worker(&room, ""), Server::start(&room, &format!("--nats {}", nats.url())));
    let source = mutant(&[("guess >= before", "guess > before")]);
    assert_eq!(server.result(&token, &server.upload(&token, "a.py", &source))["points"], 4);
    contains(
        &server.get("/problems/guess", &[]).text,
        &["guess_generator_iterator", "win every case of clean"],
    );
    drop(server);
    room.write("submissions/a.py", source);
    replay_as_told(&room).exits(1).says(&["wrong-answer", "not-lower"]);
    contains(
        &room.read("feedback/a.html"),
        &["The right list", "Your list", "class=\"parting\"", "is strange (not-lower"],
    );
}
