use crate::support::*;

fn load(text: impl AsRef<[u8]>) -> Ran {
    let room = Room::new();
    room.write("contest.toml", text);
    room.judge("run contest.toml")
}

#[test]
fn a_mistake_shows_its_line_its_cause_and_its_cure() {
    let good = contest("", "");
    let more = |line: &str| contest("", line);
    let entry = |lines: &str| more(&format!("[[entry]]\nteam = \"a\"\nfile = \"a.c\"\n{lines}"));
    for (text, phrases) in [
        (
            contest("submisions = \"x\"", ""),
            &["contest.toml:2:1", "submisions = ", "did you mean `submissions`?"][..],
        ),
        (good.replace("max_queries", "max_querys"), &["contest.toml:8", "`max_queries`?"]),
        (good.replace("role", "Role"), &["`role`?"]),
        (good.replace("solver", "solvr"), &["unknown role", "`solver`?"]),
        (good.replace("min = 1\n", ""), &["contest.toml:3", "`min` is missing", "min = 1"]),
        (good.replace("min = 1", "min = 11"), &["below `min`", "swap"]),
        (good.replace("min = 1", "min = \"1\""), &["whole number", "no quotes"]),
        (
            good.replace("max = 10", "max = 9223372036854775808"),
            &["contest.toml:7", "9223372036854775807"],
        ),
        (good.replace("[[problem]]", "[problem]"), &["[[problem]]"]),
        (good.replace("\"Cup\"", "“Cup”"), &["contest.toml:1", "straight"]),
        (good.replace("\"guess\"", "\"a/b\""), &["letters, digits"]),
        (good.replace("60", "0.125"), &["two decimals"]),
        (good.replace(TIERS, "tiers = []"), &["`tiers` is missing"]),
        ("name = \"Cup\"".into(), &["no problem"]),
        (String::new(), &["`name` is missing"]),
        (contest("tie_break = [\"wrost\"]", ""), &["`worst`?"]),
        (contest("submissions = \"elsewhere\"", ""), &["elsewhere"]),
        (more("secrets = [5, 5]"), &["listed twice"]),
        (more("secrets = [11]"), &["outside 1..10"]),
        (more("secrets = []"), &["{ sample = 1000 }"]),
        (more("roster = \"r.csv\""), &["above the first [table]"]),
        (more("time = \"2s\""), &["[problem.limits]"]),
        (more("[limits]\nstrikes = 2"), &["under that [[problem]]"]),
        (more("max_queries = 9"), &["in a tier"]),
        (more("end = 2027-03-01T13:00:00Z"), &["under [live]"]),
        (good.replace("max_queries", "queries"), &["`max_queries`?"]),
        (entry("files = \"b.c\""), &["`file`?"]),
        (more("languages = [\"C++\"]"), &["`cpp`?"]),
        (contest("submissions = \"C:\\Users\"", ""), &["single quotes"]),
        (more("min = 2"), &["contest.toml:9", "only one of the two"]),
        (more("tiers = [\n]"), &["only one of the two"]),
        (more("[live]\n[live]"), &["only one of the two"]),
        (good.replace("points = 60", "points = 60, points = 6"), &["only one of the two"]),
        (good.replace("\"Cup\"", "Cup"), &["straight"]),
        (more("نام = 1"), &["straight"]),
        (contest("roster = \"lists\\group.csv\"", ""), &["single quotes"]),
        (more("languages = \"c\""), &["a list in brackets"]),
        (more("limits = 5"), &["write a table"]),
        (good.replace(TIERS, "tiers = [60]"), &["write a table"]),
        (more("secrets = [99999999999999999999]"), &["9223372036854775807"]),
        (more("limits.tmie = \"1s\""), &["`time`?"]),
        (more("points = 5"), &["in a tier"]),
        (more("[[adjustment]]\nraeson = \"r\""), &["`reason`?"]),
        (more("strikes = 0"), &["\"unlimited\""]),
        (more("languages = [\"pyton\"]"), &["`python`?"]),
        (more("files = \"*.c\""), &["{team}"]),
        (more("[limits]\ntime = 1"), &["with its unit", "\"1s\""]),
        (more("[live]\nfreeze = 2027-03-01T13:00:00Z"), &["add `end` or `reveal`"]),
        (more("[live]\nend = 2027-03-01T13:00:00"), &["offset"]),
        (
            more("[live]\nstart = 2027-03-02T13:00:00Z\nend = 2027-03-01T13:00:00Z"),
            &["`end` is before `start`"],
        ),
        (more("[[adjustment]]\nteam = \"nobody\"\npoints = 1\nreason = \"r\""), &["no such team"]),
        (entry("problem = \"gues\""), &["`guess`?"]),
        (entry("function = \"f\""), &["only for Python"]),
        (entry("[[entry]]\nteam = \"A\"\nfile = \"b.c\""), &["already has an entry"]),
        (good.clone() + &good.replace("name = \"Cup\"", ""), &["second problem"]),
    ] {
        assert_eq!(load(text).exits(2).says(phrases).out, "");
    }
    load(b"name = \"Caf\xe9\"").exits(2).says(&["line 1", "UTF-8"]);
}

#[test]
fn a_file_as_windows_saves_it_or_people_type_it_is_read() {
    let typed = contest("", "secrets = \"ALL\"\n[limits]\ntime = \"1.5 S\"\nmemory = \"64 mib\"")
        .replace("solver", "Solver");
    load(format!("\u{feff}{}", typed.replace('\n', "\r\n"))).exits(0).says(&["Cup"]);
}

#[test]
fn each_stated_limit_is_accepted_and_one_more_is_not() {
    let limit = |line: &str| contest("", &format!("[limits]\n{line}"));
    let games = |count: u32| {
        contest("", "secrets = \"all\"").replace("max = 10", &format!("max = {count}"))
    };
    let sample = |count: u32| {
        contest("", &format!("secrets = {{ sample = {count} }}"))
            .replace("max = 10", "max = 9999999")
    };
    let tiers = |count| {
        contest("", "").replace(TIERS, &format!("tiers = [{}]", "{ points = 1 },".repeat(count)))
    };
    let problems = |count| {
        (0..count).fold("name = \"Cup\"".to_owned(), |text, id: u32| {
            text + &contest("", "")
                .replace("name = \"Cup\"", "")
                .replace("guess", &format!("p{id}"))
        })
    };
    let padded = |size: usize| contest("", "") + &"#".repeat(size - contest("", "").len());
    let teams = |count| {
        (0..count).fold(contest("", ""), |text, id: u32| {
            text + &format!("[[entry]]\nteam = \"{id}\"\nfile = \"none.so\"\n")
        })
    };
    for (at, beyond, phrase) in [
        (limit("time = \"10ms\""), limit("time = \"9ms\""), "10ms to 60s"),
        (limit("time = \"60s\""), limit("time = \"60.001s\""), "10ms to 60s"),
        (limit("memory = \"16MiB\""), limit("memory = \"16777215B\""), "16 MiB to 16 GiB"),
        (limit("memory = \"16GiB\""), limit("memory = \"16385MiB\""), "16 MiB to 16 GiB"),
        (limit("output = \"64MiB\""), limit("output = \"65537KiB\""), "64 MiB"),
        (limit("queries = 10000000"), limit("queries = 10000001"), "10000000"),
        (games(1_000_000), games(1_000_001), "1000000"),
        (sample(999_997), sample(999_998), "1000000"),
        (tiers(100), tiers(101), "100 tiers"),
        (problems(100), problems(101), "100 problems"),
        (padded(16 << 20), padded((16 << 20) + 1), "16 MiB"),
        (teams(20_000), teams(20_001), "20000 teams"),
    ] {
        load(at).exits(0);
        load(beyond).exits(2).says(&[phrase]);
    }
}

#[test]
fn players_start_under_the_tightest_and_the_widest_limits() {
    for limits in [
        "memory = \"16MiB\"\noutput = \"0B\"\ntime = \"50ms\"",
        "memory = \"16GiB\"\noutput = \"64MiB\"\ntime = \"60s\"",
    ] {
        let room = Room::with(&contest("", &format!("[limits]\n{limits}")), &["c"]);
        room.write("submissions/python.py", example("solver.py"));
        let board = room.run();
        ["c", "python"].iter().for_each(|id| has_verdict(result_of(&board, id), "ok", &[]));
    }
}

#[test]
fn check_finds_the_problem_by_option_name_or_role() {
    let other = |id: &str, role: &str| {
        contest("", "")
            .replace("name = \"Cup\"", "")
            .replace("\"guess\"", id)
            .replace("solver", role)
    };
    let room = Room::with(
        &(contest("roster = \"absent.csv\"", "")
            + &other("\"two\"", "solver")
            + &other("\"three\"", "guesser")),
        &["a", "two"],
    );
    room.judge("check submissions/a.c --contest contest.toml")
        .exits(2)
        .says(&["--problem", "`guess`, `two`"]);
    room.judge("check submissions/a.c --contest contest.toml --problem tow")
        .exits(2)
        .says(&["no problem `tow`"]);
    room.judge("check submissions/a.c --contest contest.toml --problem two")
        .exits(0)
        .says(&["two: solver"]);
    room.judge("check submissions/two.c --contest contest.toml").exits(0).says(&["two: solver"]);
    room.write("generator.py", example("guesser.py"));
    room.judge("check generator.py --contest contest.toml").exits(0).says(&["three: guesser"]);
    assert!(!room.path("contest.results").exists());
}
