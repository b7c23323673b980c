//! Games that the organizer's own program plays.

use serde_json::{Value, json};

use crate::browser::Browser;
use crate::services::*;
use crate::support::*;
use crate::zips::unzipped;

pub const INTERACTOR: &str = include_str!("../data/interactors/guess.c");
pub const BISECTION: &str = "input()\nlow, high = 1, 100\nwhile low < high:\n    \
    middle = (low + high) // 2\n    print('?', middle, flush=True)\n    \
    low, high = {'<': (low, middle - 1), '>': (middle + 1, high), '=': (middle, middle)}[input()]\n\
    print('!', low)\n";
const CHECK: &str = "--contest contest.toml";

fn interactive(interactor: &str, max: u32, more: &str) -> String {
    format!(
        "name = \"Cup\"\nseed = \"sesame\"\n[[problem]]\nid = \"guess\"\ninteractor = \"{interactor}\"\n\
         min = 1\nmax = {max}\nquery_prefix = \"?\"\n\
         tiers = [{{ points = 60 }}, {{ points = 40, max_queries = 6 }}]\n{more}\n"
    )
}

fn room_with(interactor: &str, source: &str, max: u32, more: &str) -> Room {
    let room = Room::with(&interactive(interactor, max, more), &[]);
    room.write(interactor, source);
    room
}

/// A C program that knows the secret of 1..1, reads the opening line, and then runs `body`.
fn c_program(body: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\n#include <unistd.h>\n\
         #define SAY(line) (puts(line), fflush(stdout))\n\
         int main(void) {{ char heard[99]; scanf(\"%98s\", heard);\n{body};\n}}\n"
    )
}

fn said(witness: &Value) -> Vec<String> {
    let lines = witness["dialogue"].as_array().unwrap().iter();
    lines.map(|line| format!("{}: {}", line["from"], line["text"]).replace('"', "")).collect()
}

#[test]
fn every_secret_is_played_and_only_queries_count() {
    let room = room_with("guess.c", INTERACTOR, 100, "optimum = { worst = 6 }");
    let result = room.check("a.py", BISECTION, CHECK);
    assert_eq!(
        picked(&result, "verdict points games worst strange reproducible coverage"),
        json!(["ok", 100, 100, 6, 0, null, "all"])
    );
    assert_eq!(result["witness"]["transcript"], json!([]));
    let replayed = room.judge(&format!("replay a.py {CHECK} --secret 25 --format json")).json();
    assert_eq!(
        said(&replayed),
        [
            "interactor: go",
            "player: ? 50",
            "interactor: <",
            "player: ? 25",
            "interactor: =",
            "player: ! 25"
        ]
    );
    room.judge(&format!("replay a.py {CHECK} --secret 25")).exits(0).says(&["? 50", "! 25"]);
    let debugged = room.judge(&format!("replay a.py {CHECK} --secret 25 --format json --debug"));
    assert_eq!(debugged.json(), replayed);
}

#[test]
fn an_interactor_may_be_in_any_of_four_languages_or_a_folder() {
    let python = "import sys\nsecret = open(sys.argv[1]).read().strip()\nprint('go', flush=True)\n\
        sys.exit(42 if sys.stdin.readline().split() == ['!', secret] else 43)\n";
    let rust = "fn main() { let secret = std::fs::read_to_string(std::env::args().nth(1).unwrap()).unwrap();\n\
        println!(\"go\"); let mut line = String::new(); std::io::stdin().read_line(&mut line).unwrap();\n\
        std::process::exit(if line == format!(\"! {secret}\") { 42 } else { 43 }) }\n";
    let cpp = "#include <fstream>\n#include <iostream>\n#include \"codes.h\"\n\
        int main(int, char **argv) { int secret, said = 0; char mark; std::ifstream(argv[1]) >> secret;\n\
        std::cout << \"go\" << std::endl; std::cin >> mark >> said; return said == secret ? WON : LOST; }\n";
    let folders: [&[(&str, &str)]; 6] = [
        &[
            ("it/it.py", python),
            ("it/run", "#!/bin/sh\nexec python3 \"$(dirname \"$0\")/it.py\" \"$@\"\n"),
        ],
        &[("it/run.c", INTERACTOR), ("it/build", "#!/bin/sh\nmake run\n")],
        &[("it.py", python)],
        &[("it.rs", rust)],
        &[("it/main.cpp", cpp), ("it/codes.h", "enum { WON = 42, LOST };")],
        &[
            ("it/guess.c", INTERACTOR),
            ("it/build", "#!/bin/sh\ncc -o made guess.c\n"),
            ("it/run", "#!/bin/sh\nexec \"$(dirname \"$0\")/made\" \"$@\"\n"),
        ],
    ];
    for files in folders {
        let room = Room::with(&interactive(files[0].0.split('/').next().unwrap(), 3, ""), &[]);
        files.iter().for_each(|(name, text)| room.write(name, text));
        let result = room.check("a.py", "input()\nprint('! 1')\n", CHECK);
        assert_eq!(picked(&result, "verdict games"), json!(["wrong-answer", 3]), "{result}");
        assert_eq!(result["witness"]["secret"], 2, "{files:?}");
    }
}

#[test]
fn what_a_player_does_wrong_is_its_verdict() {
    let limits = "[limits]\ntime = \"300ms\"\nqueries = 20\noutput = \"4KiB\"";
    let room = room_with("guess.c", INTERACTOR, 1, limits);
    for (body, verdict, phrase) in [
        ("SAY(\"! 2\")", "wrong-answer", "that is not it"),
        ("return 0", "wrong-answer", "no answer came"),
        ("return 3", "crash", "status 3"),
        ("SAY(\"! 1\"); return 3", "crash", "status 3"),
        ("abort()", "crash", "a.c:7"),
        ("puts(\"? 1\"); scanf(\"%98s\", heard)", "idle-limit", "fflush"),
        ("printf(\"? 1\"); fflush(stdout); scanf(\"%98s\", heard)", "idle-limit", "line end"),
        ("sleep(20)", "idle-limit", ""),
        ("while (clock() < 5 * CLOCKS_PER_SEC) {}", "time-limit", ""),
        ("for (int n = 0; n < 999999; n++) puts(\"? 5\")", "query-limit", "20 queries"),
        ("fprintf(stderr, \"%9000d\", 1); SAY(\"! 1\")", "output-limit", ""),
    ] {
        has_verdict(&room.check("a.c", c_program(body), CHECK), verdict, &[phrase]);
    }
    has_verdict(&room.check("a.c", example("solver.c"), CHECK), "load-error", &["program"]);
}

/// Which process the scheduler runs first must not show, so all this is played with the cores busy.
#[test]
fn the_order_of_events_gives_one_verdict_under_load() {
    let always_1 = INTERACTOR.replace("puts(\"go\");", "secret = 1, puts(\"go\");");
    let room = Room::new();
    room.write("busy.c", "#include <time.h>\nint main(void) { for (time_t start = time(0); time(0) < start + 900;) {} }");
    room.shell("cc -o busy busy.c").exits(0);
    let _loops = [(); 3].map(|()| Running(room.command("./busy").spawn().unwrap()));
    for (body, verdict) in [
        ("SAY(\"! 2\"); abort()", "wrong-answer"),
        ("SAY(\"! 2\"); while (clock() < 9 * CLOCKS_PER_SEC) {}", "wrong-answer"),
        ("SAY(\"! 2\"); sleep(30)", "wrong-answer"),
        ("SAY(\"! 2\"); return 1", "wrong-answer"),
        ("SAY(\"! 1\"); abort()", "crash"),
        ("abort()", "crash"),
        ("close(1); abort()", "crash"),
        ("close(1); return 0", "wrong-answer"),
        ("SAY(\"! 1\"); close(1); usleep(1000)", "ok"),
        ("SAY(\"! 1\"); while (getchar() != EOF) {}", "ok"),
    ] {
        let verdicts = verdict_of_each_case(&room, &always_1, body, 100);
        assert_eq!(verdicts, [verdict], "{body}");
    }
}

/// The distinct verdicts of so many games, each a group of a package so that each is reported.
fn verdict_of_each_case(room: &Room, interactor: &str, body: &str, games: u32) -> Vec<String> {
    room.write(
        "p/problem.yaml",
        "type: scoring\nvalidation: custom interactive\nlimits: { time_limit: 5 }\n",
    );
    room.write("p/output_validators/guess.c", interactor);
    room.write("p/data/testdata.yaml", "on_reject: continue\n");
    for game in 0..games {
        room.write(&format!("p/data/secret/{game}/1.in"), game.to_string());
        room.write(&format!("p/data/secret/{game}/1.ans"), "");
    }
    room.write("p.toml", "name = \"Cup\"\n[[problem]]\nid = \"p\"\npackage = \"p\"\n");
    let result = room.check("a.c", c_program(body), "--contest p.toml");
    let groups = result["groups"].as_array().unwrap_or_else(|| panic!("{result}"));
    assert_eq!(groups.len(), games as usize);
    let mut verdicts: Vec<String> =
        groups.iter().map(|group| group["verdict"].as_str().unwrap().into()).collect();
    verdicts.dedup();
    verdicts
}

#[test]
fn both_sides_may_write_megabytes_before_they_read() {
    let flood = "for (int n = 0; n < 3000; n++) printf(\"%999d\\n\", n); fflush(stdout);\n\
        int n = 0, got; while (n < 3000 && scanf(\"%d\", &got) == 1 && got == n) n++;";
    let interactor = format!(
        "#include <stdio.h>\nint main(void) {{ puts(\"go\"); {flood} return n == 3000 ? 42 : 43; }}\n"
    );
    let room = room_with("flood.c", &interactor, 1, "[limits]\ntime = \"5s\"");
    let body = format!("{flood} return n != 3000");
    assert_eq!(verdict_of_each_case(&room, &interactor, &body, 10), ["ok"]);
    let witness = &room.check("a.c", c_program(&body), CHECK)["witness"];
    let kept: usize = said(witness).iter().map(String::len).sum();
    assert!((50_000..70_000).contains(&kept) && witness["dialogue_cut"].is_object(), "{kept}");
}

#[test]
fn the_interactors_time_is_not_the_players() {
    let slow = "import sys, time\ntime.sleep(1.5)\nwhile time.process_time() < 0.5:\n    pass\n\
        print('go', flush=True)\nsys.exit(42 if sys.stdin.readline() else 43)\n";
    let room = room_with("slow.py", slow, 1, "[limits]\ntime = \"100ms\"");
    has_verdict(&room.check("a.c", c_program("SAY(\"! 1\")"), CHECK), "ok", &[]);
}

#[test]
fn however_an_interactor_waits_a_player_that_does_not_flush_has_its_own_verdict() {
    for wait in [
        "os.read(os.dup(0), 9)",
        "select.select([0], [], [])",
        "waiter.poll()",
        "selector.select()",
    ] {
        let source = format!(
            "import os, select, selectors, sys\nselector = selectors.DefaultSelector()\n\
             selector.register(0, selectors.EVENT_READ)\nwaiter = select.poll()\nwaiter.register(0)\n\
             print('go', flush=True)\n{wait}\nsys.exit(43)\n"
        );
        let room = room_with("it.py", &source, 1, "");
        let silent = c_program("puts(\"? 1\"); scanf(\"%98s\", heard)");
        has_verdict(&room.check("a.c", silent, CHECK), "idle-limit", &["waited for each other"]);
    }
}

#[test]
fn a_faulty_interactor_is_never_a_teams_verdict() {
    for (name, source, phrases) in [
        ("it.c", "int main(void) {\n  return nothing;\n}\n", ["it.c:2", "nothing"]),
        ("it.py", "import sys\n1 / 0\n", ["it.py:2", "ZeroDivisionError"]),
        ("it.py", "print('go')\n", ["status 0", "42 or 43"]),
        ("it.py", "print('go', flush=True)\ninput()\n", ["EOFError", "early end of input"]),
    ] {
        let room = room_with(name, source, 3, "");
        room.write("submissions/a.py", BISECTION);
        room.judge("run contest.toml").exits(2).says(&phrases).says(&["contest.toml:5"]);
    }
    let late =
        INTERACTOR.replace("puts(\"go\");", "if (secret == 2) return fputs(\"oh\", stderr), 7;");
    let room = room_with("it.c", &late, 3, "");
    let result = room.check("a.c", "int main(void) { return 1; }", CHECK);
    has_verdict(&result, "judge-error", &["status 7", "secret 2", "oh"]);
}

#[test]
fn an_interactor_reads_its_own_files_and_starts_afresh() {
    let nosy = "import os, sys\ndef can(path, mode):\n    try:\n        return bool(open(path, mode))\n    \
        except OSError:\n        return False\n\
        is_fresh = not os.listdir(sys.argv[3])\nown = can('words.txt', 'r') and can(sys.argv[3] + 'note', 'w')\n\
        others = can('ROOM/contest.toml', 'r') or can('ROOM/new', 'w') or can('words.txt', 'w') or can(sys.argv[1], 'w')\n\
        sys.exit(42 if is_fresh and own and not others and open(sys.argv[2]).read() == '' else 43)\n";
    let room = Room::with(&interactive("it", 3, ""), &[]);
    room.write("it/main.py", nosy.replace("ROOM", room.path("").to_str().unwrap()));
    room.write("it/words.txt", "");
    has_verdict(&room.check("a.c", "int main(void) {}", CHECK), "ok", &[]);
}

#[test]
fn a_player_that_is_told_where_the_secret_lies_cannot_get_at_it() {
    let tells = "import os, sys\nopen(sys.argv[3] + 'judgemessage.txt', 'w').write('x')\n\
        print(sys.argv[1], sys.argv[3] + 'judgemessage.txt', f'/proc/{os.getpid()}/mem', \
        f'/proc/{os.getpid()}/cmdline', sys.argv[0], flush=True)\n\
        sys.exit(42 if sys.stdin.readline() == '0 of 5\\n' else 43)\n";
    let tries = "paths, opened = input().split(), 0\nfor path in paths:\n    try:\n        open(path)\n        \
        opened += 1\n    except OSError:\n        pass\nprint(opened, 'of', len(paths))\n";
    let room = room_with("tells.py", tells, 1, "");
    has_verdict(&room.check("a.py", tries, CHECK), "ok", &[]);
    has_verdict(&room.check("a.py", tries, &format!("{CHECK} --unconfined")), "wrong-answer", &[]);
}

fn hosted() -> (Room, Server, String) {
    let contest = interactive("guess.c", 100, "").replace("[[", "roster = \"teams.csv\"\n[[");
    let room = Room::with(&contest, &[]);
    room.write("guess.c", INTERACTOR);
    let token = enrol(&room, &["a"]).remove("a").unwrap();
    let server = Server::start(&room, "");
    (room, server, token)
}

#[test]
fn a_team_gets_neither_the_jurys_message_nor_the_interactor_and_a_saved_one_is_taken_up() {
    let (room, server, token) = hosted();
    let wrong = BISECTION.replace("print('!', low)", "print('!', low + (low == 7))");
    let id = server.judged(&token, "a.py", &wrong);
    let cookie = server.sign_in(&token);
    let get = |path: &str| server.get(path, &[("cookie", &cookie)]).text;
    contains(&get(&format!("/submissions/{id}")), &["that is not it", "! 8"]);
    for path in [
        format!("/submissions/{id}"),
        format!("/api/submissions/{id}"),
        "/problems/guess/rules".into(),
    ] {
        lacks(&get(&path), &["for the jury", "judgemessage"]);
    }
    let organizer = server.sign_in(&organizers_token(&room));
    let page = server.get(&format!("/submissions/{id}"), &[("cookie", &organizer)]).text;
    contains(&page, &["for the jury: 7"]);

    room.write("guess.c", INTERACTOR.replace("guess == secret ?", "guess >= secret ?"));
    eventually("the new verdict", || {
        (team(&server.standings(), "a")["points"] == 100).then_some(())
    });
    room.judge("export contest.toml --output out").exits(0);
    let pages = unzipped(std::fs::read(room.path("out/feedback.zip")).unwrap());
    contains(pages.values().next().unwrap(), &["100 points", "? 50"]);
}

#[test]
#[ignore = "needs Chromium"]
fn a_dialogue_shows_as_a_conversation_of_plain_text() {
    let (_room, server, token) = hosted();
    let marked = BISECTION.replace("print('!', low)", "print('!', low + (low == 7), '<i>&amp;')");
    let id = server.judged(&token, "a.py", &marked);
    let browser = Browser::start();
    browser.open(&format!("{}/sign-in", server.url));
    browser.sign_in(&token);
    browser.open(&format!("{}/submissions/{id}", server.url));
    browser.wait_for("! 8 <i>&amp;");
    browser.look_at("dialogue");
    browser.open(&format!("{}/problems/guess", server.url));
    browser.look_at("interactive-problem");
}
