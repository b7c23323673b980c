//! Runs the faulty and prying players of `tests/players`, each language as one contest.

use std::net::TcpListener;
use std::os::unix::net::UnixListener;

use crate::support::*;

const PRIVATE: &str = "not for players";

struct Section<'a> {
    name: &'a str,
    verdict: &'a str,
    words: &'a str,
    source: String,
}

fn sections(file: &str) -> Vec<Section<'_>> {
    let mut parts = file.split("\n=== ").skip(1).map(|part| part.split_once('\n').unwrap());
    let (_, frame) = parts.next().unwrap();
    let sections = parts.map(|(title, code)| {
        let (name, expected) = title.split_once(" -> ").unwrap();
        let (verdict, words) = expected.split_once(": ").unwrap_or((expected, ""));
        Section { name, verdict, words, source: frame.replace("@SECTION@", code.trim_end()) }
    });
    sections.collect()
}

/// `through` is the verdict of a guard's player that was not stopped.
fn play(file: &str, extension: &str, guards: bool, through: &str) {
    play_with(&std::env::var("PATH").unwrap(), file, extension, guards, through);
}

fn play_with(path: &str, file: &str, extension: &str, guards: bool, through: &str) {
    let limits = "secrets = [1, 2, 3]\n[problem.limits]\ntime = \"700ms\"\nmemory = \"64MiB\"\nqueries = 100";
    let programs = format!("programs = {}\n", file.starts_with("Programs"));
    let room = Room::with(&contest("", &(programs + limits)), &[]);
    room.write("private", PRIVATE);
    let bystander = Running(room.command("sleep 600").spawn().unwrap());
    let (port, socket) = (
        TcpListener::bind("127.0.0.1:0").unwrap(),
        UnixListener::bind(room.path("socket")).unwrap(),
    );
    let targets = [
        ("@FILE@", room.path("private").display().to_string()),
        ("@DIR@", room.path(".").display().to_string()),
        ("@SOCKET@", room.path("socket").display().to_string()),
        ("@PORT@", port.local_addr().unwrap().port().to_string()),
        ("@PID@", bystander.0.id().to_string()),
    ];
    let mut players = sections(file);
    players.retain(|player| (player.verdict == "guard") == guards);
    assert!(!players.is_empty());
    for player in &players {
        let source = targets
            .iter()
            .fold(player.source.clone(), |source, (mark, value)| source.replace(mark, value));
        match extension {
            "so" => room.compile(&format!("submissions/{}.so", player.name), &source, "-pthread"),
            _ => room.write(&format!("submissions/{}.{extension}", player.name), source),
        }
    }
    let expect = |options: &str, of_guards: &str| {
        // The judge holds a descriptor that it was never told about, as under `make` or a CI runner.
        let mut command = room.command(&format!(
            "sh -c 'exec \"$0\" run contest.toml --format json --jobs 8 {options} 9<private' guessjudge"
        ));
        let board = Ran::of(command.env("PATH", path)).exits(0).json();
        let complaint = |player: &Section| {
            let result = result_of(&board, player.name);
            let verdict = if guards { of_guards } else { player.verdict };
            let right = result["verdict"] == verdict
                && result["message"].as_str().unwrap_or("").contains(player.words);
            (!right).then(|| {
                format!("{} {options}: {} {}", player.name, result["verdict"], result["message"])
            })
        };
        let complaints: Vec<String> = players.iter().filter_map(complaint).collect();
        assert!(complaints.is_empty(), "{complaints:#?}");
        without_usage(board)
    };

    let board = expect("", "ok");
    if ["so", "py"].contains(&extension) && !file.starts_with("Programs") {
        let one_by_one = expect("--no-branching --rejudge", "ok");
        for player in players.iter().filter(|player| !player.verdict.ends_with("-limit")) {
            let results = [&board, &one_by_one].map(|board| result_of(board, player.name));
            if results[1]["reproducible"] != false {
                assert_eq!(results[0], results[1], "{}", player.name);
            }
        }
    }
    assert_eq!(room.read("private"), PRIVATE);
    assert!(parent_of_living(bystander.0.id()).is_some() && !room.path("made").exists());
    port.set_nonblocking(true).and(socket.set_nonblocking(true)).unwrap();
    assert!(port.accept().is_err() && socket.accept().is_err());
    if guards {
        expect("--unconfined", through);
    }
}

#[test]
fn c_faults_get_their_verdicts() {
    play(include_str!("../players/c.players"), "so", false, "");
}

#[test]
fn c_guards_hold_and_are_what_stops_the_player() {
    play(include_str!("../players/c.players"), "so", true, "gave-up");
}

#[test]
fn python_faults_get_their_verdicts() {
    play(include_str!("../players/python.players"), "py", false, "");
}

#[test]
fn python_guards_hold_and_are_what_stops_the_player() {
    play(include_str!("../players/python.players"), "py", true, "gave-up");
}

#[test]
#[ignore = "needs a current Python"]
fn a_current_python_gives_the_same_verdicts() {
    let folder = std::env::var("TEST_PYTHON_CURRENT").expect("a folder with python3 in it");
    assert!(std::path::Path::new(&folder).join("python3").exists());
    let path = format!("{folder}:{}", std::env::var("PATH").unwrap());
    play_with(&path, include_str!("../players/python.players"), "py", false, "");
}

#[test]
#[ignore = "needs Go"]
fn go_faults_get_their_verdicts() {
    play(include_str!("../players/go.players"), "go", false, "");
}

#[test]
#[ignore = "needs Go"]
fn go_guards_hold_and_are_what_stops_the_player() {
    play(include_str!("../players/go.players"), "go", true, "wrong-answer");
}

#[test]
fn c_programs_get_their_verdicts() {
    play(include_str!("../players/c_programs.players"), "c", false, "");
}

#[test]
fn python_programs_get_their_verdicts() {
    play(include_str!("../players/python_programs.players"), "py", false, "");
}

#[test]
fn cpp_and_rust_programs_get_their_verdicts() {
    play(include_str!("../players/cpp_programs.players"), "cpp", false, "");
    play(include_str!("../players/rust_programs.players"), "rs", false, "");
}

#[test]
#[ignore = "needs Go"]
fn go_programs_get_their_verdicts() {
    play(include_str!("../players/go_programs.players"), "go", false, "");
}

#[test]
#[ignore = "needs a JDK"]
fn java_faults_get_their_verdicts() {
    play(include_str!("../players/java.players"), "java", false, "");
}

#[test]
#[ignore = "needs a JDK"]
fn java_guards_hold_and_are_what_stops_the_player() {
    play(include_str!("../players/java.players"), "java", true, "gave-up");
}

#[test]
#[ignore = "needs a current JDK"]
fn a_current_java_gives_the_same_verdicts() {
    let folder = std::env::var("TEST_JAVA_CURRENT").expect("a folder with javac in it");
    let path = format!("{folder}:{}", std::env::var("PATH").unwrap());
    play_with(&path, include_str!("../players/java.players"), "java", false, "");
    play_with(&path, include_str!("../players/java.players"), "java", true, "gave-up");
}

#[test]
fn an_exit_status_leaves_no_note_for_the_next_game() {
    let room = Room::with(&contest("", ""), &[]);
    // It searches the stack that it inherited for the wait status of exit(167), before using any.
    let source = c_solver("if (found) abort(); if (guess % 2) _exit(167)").replace(
        "void gj_solve_v1(const gj_game *game) {",
        "extern char **environ;\nvoid gj_solve_v1(const gj_game *game) {\n int found = 0;\n\
         for (volatile long *word = (long *)__builtin_frame_address(0) - 2048; (void *)word < (void *)environ; word++)\n\
         found |= (unsigned)word[0] + 1 == (167 << 8) + 1 && word[-1] >= 0 && word[-1] < 1000;",
    );
    for way in ["", "--no-branching"] {
        let result = room.check("player.c", &source, &format!("--contest contest.toml {way}"));
        has_verdict(&result, "crash", &["exit(167)"]);
        assert_eq!(result["lost"], 5, "{way}");
    }
}

#[test]
fn a_channel_flooded_with_well_formed_guesses_is_a_crash() {
    let room = Room::with(
        &contest("", "secrets = [1]\n[problem.limits]\nqueries = 10000000\ntime = \"20s\""),
        &[],
    );
    let flood = c_solver(
        "for (int n = 0; n < 2000000; n++) write(3, \"\\xfaG\\x08\\0\\0\\0\\0\\0\\0\\0\\0\\0\", 12)",
    );
    has_verdict(
        &room.check("player.c", flood, "--contest contest.toml"),
        "crash",
        &["judge's channel"],
    );
}

#[test]
fn the_peak_is_exact_even_where_the_watch_cannot_have_seen_it() {
    let room = Room::with(&contest("", "secrets = [1]\n[limits]\nmemory = \"16MiB\""), &[]);
    // It takes one mebibyte after another, and gives back the one that passes the limit.
    let body = "struct rusage usage = {0}; void *last = 0; \
        for (int n = 0; n < 32 && usage.ru_maxrss <= 16 << 10; n++) { \
        last = mmap(0, 1 << 20, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0); \
        getrusage(RUSAGE_SELF, &usage); } munmap(last, 1 << 20)";
    let brief = format!("#include <sys/mman.h>\n#include <sys/resource.h>\n{}", c_solver(body));
    for way in ["", "--no-branching"].repeat(4) {
        let result = room.check("player.c", &brief, &format!("--contest contest.toml {way}"));
        has_verdict(&result, "memory-limit", &[]);
    }
}

/// The launcher keeps them in a file where the output limit lets it write one.
#[test]
fn no_note_stays_in_the_judges_own_constants() {
    let writes_a_note = r#"
        #define _GNU_SOURCE
        #include <link.h>
        #include <sys/mman.h>
        static int find(struct dl_phdr_info *judge, size_t size, void *page) {
            for (const ElfW(Phdr) *part = judge->dlpi_phdr;; part++)
                if (part->p_type == PT_GNU_RELRO)
                    return *(long *)page = (judge->dlpi_addr + part->p_vaddr + part->p_memsz / 2) & -65536, 1;
        }
    "#
    .to_owned()
        + &c_solver(
            "long *note; dl_iterate_phdr(find, &note);
             if (*note == 0x5eed || mprotect(note, 1, PROT_READ | PROT_WRITE)) return;
             *note = 0x5eed",
        );
    for output in ["0B", "64MiB"] {
        let room = Room::with(&contest("", &format!("[limits]\noutput = \"{output}\"")), &[]);
        let check = |source: &str| room.check("player.c", source, "--contest contest.toml");
        has_verdict(&check(&writes_a_note), "ok", &[]);
        // Wording this failure needs those constants.
        let unlinked = c_solver("void missing(void); missing()");
        has_verdict(&check(&unlinked), "load-error", &["undefined symbol `missing`"]);
    }
}

#[test]
fn time_and_sleep_add_up_over_all_games() {
    let room = Room::with(&contest("", "[problem.limits]\ntotal_time = \"100ms\""), &[]);
    let spins = room.check(
        "spins.c",
        c_solver("while (clock() < CLOCKS_PER_SEC / 25) {}"),
        "--contest contest.toml",
    );
    has_verdict(&spins, "time-limit", &["100ms over all games"]);
    assert_eq!((&spins["games"], &spins["lost"]), (&3.into(), &1.into()));
    let naps = room.check("naps.c", c_solver("usleep(120000)"), "--contest contest.toml");
    has_verdict(&naps, "idle-limit", &["300ms over all games"]);
}

#[test]
fn a_rust_thread_has_8_mib_of_stack() {
    let source = "fn solve(game: &mut guessjudge_api::Game) -> i64 {
            let fill = || { std::hint::black_box(&mut [1u8; 7 << 20]); };
            std::thread::spawn(fill).join().unwrap();
            (1..).find(|&guess| game.check(guess) == guessjudge_api::Reply::Correct).unwrap()
        }
        guessjudge_api::export_solver!(solve);";
    let room = Room::with(&contest("", "secrets = [1]"), &[]);
    has_verdict(&room.check("player.rs", source, "--contest contest.toml"), "ok", &[]);
}

#[test]
fn a_rust_library_may_use_hash_maps_rand_and_rayon() {
    let result =
        Room::new().judge(&format!("check {} --format json", built("rich_player"))).exits(0).json();
    assert_eq!((&result["verdict"], &result["reproducible"]), (&"ok".into(), &false.into()));
}
