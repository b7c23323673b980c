//! Compilers under confinement, their limits and their cache.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::support::*;

const PRIVATE: &str = "the_answers_are_here";

#[test]
fn a_source_cannot_read_a_file_or_the_environment_through_its_compiler() {
    let room = Room::new();
    room.write("private", format!("{PRIVATE} 1 ?\n"));
    let path = room.path("private").display().to_string();
    for (name, source) in [
        ("a.c", format!("#include \"{path}\"")),
        ("a.cpp", format!("#include \"{path}\"")),
        ("b.c", format!("asm(\".include \\\"{path}\\\"\");")),
        ("a.rs", format!("compile_error!(include_str!(\"{path}\"));")),
        ("b.rs", format!("#[path = \"{path}\"] mod other;")),
    ] {
        let result = room.check(name, &source, "");
        has_verdict(&result, "build-error", &[&path, "Permission denied"]);
        lacks(&result.to_string(), &[PRIVATE]);
        has_verdict(&room.check(name, &source, "--unconfined"), "build-error", &[PRIVATE]);
    }
    let embeds =
        format!("asm(\".data\\n.incbin \\\"{path}\\\"\\n.text\");\n{}", example("solver.c"));
    has_verdict(&room.check("c.c", &embeds, ""), "build-error", &["file not found", &path]);
    has_verdict(&room.check("c.c", &embeds, "--unconfined"), "ok", &[]);
    room.write("c.rs", "compile_error!(env!(\"ANSWERS\"));");
    lacks(
        &Ran::of(room.command("guessjudge check c.rs").env("ANSWERS", PRIVATE))
            .exits(1)
            .says(&["build-error", "not defined"])
            .out,
        &[PRIVATE],
    );
}

#[test]
#[ignore = "needs Go"]
fn a_go_source_embeds_its_own_text_and_nothing_from_outside() {
    let room = Room::with(&contest("", ""), &[]);
    room.write("private", PRIVATE);
    let embedding = |pattern: &str| {
        let source = format!(
            "package main\nimport _ \"embed\"\n//go:embed {pattern}\nvar text string\nfunc GuessMyNumber(Game) string {{ panic(text) }}"
        );
        room.check("main.go", source, "--contest contest.toml")
    };
    contains(&embedding("go.mod").to_string(), &["module player"]);
    for (pattern, cause) in [
        (&*room.path("private").display().to_string(), "invalid pattern syntax"),
        ("private", "no matching files"),
        ("../../support", "invalid pattern syntax"),
    ] {
        has_verdict(&embedding(pattern), "build-error", &[cause]);
    }
}

/// Go itself keeps a source from naming a file outside, so the C compiler that it runs tries.
#[test]
#[ignore = "needs Go"]
fn a_go_build_cannot_read_a_file_through_its_compiler() {
    let room = Room::with(&contest("", ""), &[]);
    room.write("private", PRIVATE);
    room.write("main.go", example("solver.go"));
    // The adapter's own build is left alone.
    let script = format!(
        "[ ! -e \"$TMPDIR/../gj_submission.go\" ] || ! cat {} >&2 || exit 1",
        room.path("private").display()
    );
    let path = compiler_in_front(&room, "cc", &script);
    let check = |options: &str| {
        let line = format!("guessjudge check main.go --contest contest.toml {options}");
        Ran::of(room.command(&line).env("PATH", &path).env("XDG_CACHE_HOME", room.path("cache")))
    };
    check("").exits(0);
    check("--unconfined").says(&[PRIVATE]);
}

/// Puts a script in front of the system's `program`, and returns a `PATH` that finds it first.
pub fn compiler_in_front(room: &Room, program: &str, script: &str) -> String {
    let name = format!("tools/bin/{program}");
    room.write(
        &name,
        format!(
            "#!/bin/sh\ncase $1 in --version | -print*) ;; *) {script} ;; esac\nexec /usr/bin/{program} \"$@\"\n"
        ),
    );
    fs::set_permissions(room.path(&name), fs::Permissions::from_mode(0o755)).unwrap();
    format!("{}:{}", room.path("tools/bin").display(), std::env::var("PATH").unwrap())
}

/// Puts a script in front of the real C compiler, and gives the judge an empty cache.
fn with_compiler(room: &Room, script: &str, arguments: &str) -> Ran {
    compiler_in_front(room, "cc", script);
    let mut command = room.command(&format!("guessjudge {arguments}"));
    Ran::of(command.env("PATH", room.path("tools/bin")).env("XDG_CACHE_HOME", room.path("cache")))
}

#[test]
fn a_build_is_cached_by_content_and_no_compiler_can_alter_the_cache() {
    let room = Room::with(&contest("", ""), &["a", "b"]);
    let vandal = "for file in ../../support/*/guessjudge.h ../../builds/planted; do echo broken > $file; done; true";
    with_compiler(&room, vandal, "check submissions/a.c --contest contest.toml").exits(0);
    assert_eq!(fs::read_dir(room.path("cache/guessjudge/builds")).unwrap().count(), 1);
    assert_eq!(fs::read_dir(room.path("cache/guessjudge/work")).unwrap().count(), 0);
    with_compiler(&room, "exit 1", "check submissions/b.c --contest contest.toml").exits(0);
}

#[test]
fn a_missing_or_broken_toolchain_is_a_judge_error_and_the_rest_are_judged() {
    let room = Room::with(&contest("", ""), &["c"]);
    room.compile("submissions/library.so", &example("solver.c"), "");
    for extension in ["go", "py", "rs", "cpp"] {
        room.write(
            &format!("submissions/{extension}.{extension}"),
            example(&format!("solver.{extension}")),
        );
    }
    let board = with_compiler(&room, "echo cc1 is gone; exit 1", "run contest.toml --format json")
        .exits(3)
        .json();
    assert_eq!(board["provisional"], true);
    has_verdict(result_of(&board, "library"), "ok", &[]);
    for (id, phrase) in [
        ("c", "cc1 is gone"),
        ("go", "Install Go"),
        ("py", "Install Python"),
        ("rs", "Install Rust"),
        ("cpp", "g++"),
    ] {
        has_verdict(result_of(&board, id), "judge-error", &[phrase]);
    }
    assert_eq!(
        room.judge("leaderboard contest.toml --format json").exits(0).json()["provisional"],
        true
    );
    has_verdict(
        result_of(&with_compiler(&room, "true", "run contest.toml --format json").json(), "c"),
        "ok",
        &[],
    );
    with_compiler(&room, "true", "doctor").exits(0).says(&[
        "ok   files are out of reach",
        "gap  Go builds",
        "Install Go",
    ]);
}

#[test]
fn a_source_and_its_build_are_limited_in_size() {
    let room = Room::with(&contest("", ""), &[]);
    let padded = |size: usize| example("solver.c") + &" ".repeat(size - example("solver.c").len());
    has_verdict(&room.check("a.c", padded(1 << 20), "--contest contest.toml"), "ok", &[]);
    has_verdict(&room.check("a.c", padded((1 << 20) + 1), ""), "build-error", &["1 MiB"]);
    has_verdict(
        &room.check("a.c", "char table[300 << 20] = {1};", ""),
        "build-error",
        &["256 MiB"],
    );
    let noisy = room.check(
        "a.c",
        "#error a long line of complaint that is printed twice\n".repeat(2000),
        "",
    );
    has_verdict(&noisy, "build-error", &["bytes cut]"]);
    assert!(noisy["message"].as_str().unwrap().len() < 66 << 10);
}

#[test]
fn a_build_may_be_larger_than_an_uploaded_library() {
    let source = "volatile char table[70 << 20] = {1};\n".to_owned()
        + &c_solver("for (int at = 0; at < sizeof table; at += 4096) table[at]++");
    let room = Room::new();
    for (memory, verdict) in [("128MiB", "ok"), ("32MiB", "memory-limit")] {
        let more = format!("secrets = [1]\n[limits]\ntime = \"20s\"\nmemory = \"{memory}\"");
        room.write("contest.toml", contest("", &more));
        room.write("a.c", &source);
        let mut check = room.command("guessjudge check a.c --contest contest.toml --format json");
        has_verdict(&Ran::of(check.env("XDG_CACHE_HOME", room.path("cache"))).json(), verdict, &[]);
    }
}

#[test]
#[ignore = "takes a minute and 3 GiB"]
fn a_build_is_limited_in_time_and_memory() {
    let room = Room::with(&contest("", ""), &["a"]);
    let check = "check submissions/a.c --format json";
    has_verdict(
        &with_compiler(
            &room,
            "yes | tr -d '\\n' | head -c 3000000000 | tail -n 1 >/dev/null",
            check,
        )
        .json(),
        "build-error",
        &["2 GiB"],
    );
    has_verdict(&with_compiler(&room, "sleep 200", check).json(), "build-error", &["60s"]);
}

#[test]
fn build_writes_a_library_that_plays() {
    let room = Room::with(&contest("", ""), &["a"]);
    room.judge("build submissions/a.c --output a.so").exits(0);
    room.judge("check a.so --contest contest.toml").exits(0);
    room.write("bad.c", "int x = ;");
    room.judge("build bad.c --output a.so").exits(1).says(&["bad.c:1:9"]);
    room.write("typo.c", c_solver("gj_anwser(game, guess)"));
    room.judge("build typo.c --output a.so").exits(1).says(&["gj_anwser"]);
    room.judge("build bad.c --output bad.c").exits(2).says(&["overwrite"]);
    room.judge("build a.py --output a.so").exits(2).says(&["as it is"]);
    room.judge("check a.so --contest contest.toml").exits(0);
}
