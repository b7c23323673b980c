//! Other machines' compilers and kernels, on which a file gets the same verdict.

use std::env;
use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::Value;

use crate::builds::compiler_in_front;
use crate::support::*;

/// Each line is an error from GCC 14 on, unless it is told otherwise.
const OLD_C: &str = "
static implicit_int;
int unnamed_type(x);
int returns_nothing(void) { return; }
void returns_something(void) { return 1; }
int *from_an_integer = 5;
char *from_another_pointer = &implicit_int;
int undeclared(void) { return getpid(); }
";

fn current_gcc() -> String {
    env::var("TEST_GCC_CURRENT").expect("TEST_GCC_CURRENT names the folder of GCC 15 or later")
}

/// Checks a file with `folders` at the front of the `PATH`, and a cache of the room's own.
fn check_with(room: &Room, folders: &str, name: &str, source: &str) -> Value {
    room.write(name, source);
    let mut check =
        room.command(&format!("guessjudge check {name} --contest contest.toml --format json"));
    check.env("PATH", format!("{folders}:{}", env::var("PATH").unwrap()));
    Ran::of(check.env("XDG_CACHE_HOME", room.path("cache"))).json()
}

#[test]
#[ignore = "needs a current GCC"]
fn what_an_older_gcc_takes_a_current_one_takes_too() {
    let room = Room::with(&contest("", ""), &[]);
    let unused = "template <class T> struct Unused { int get() { return this->missing; } };\n";
    for folder in ["/usr/bin", &current_gcc()] {
        for (name, start) in [("a.c", OLD_C), ("a.cpp", unused)] {
            let source = start.to_owned() + &example("solver.c");
            has_verdict(&check_with(&room, folder, name, &source), "ok", &[]);
        }
        let wrong = check_with(&room, folder, "a.cpp", "int *pointer = 5;");
        has_verdict(&wrong, "build-error", &["invalid conversion"]);
        lacks(&wrong.to_string(), &["template-body"]);
    }
}

#[test]
#[ignore = "needs a current GCC"]
fn a_compiler_that_is_newer_than_the_system_builds_players_that_load() {
    let room = Room::with(&contest("", ""), &[]);
    let check = |body: &str| {
        let headers = "#include <iostream>\n#include <stdexcept>\n#include <thread>\n";
        check_with(&room, &current_gcc(), "a.cpp", &(headers.to_owned() + &c_solver(body)))
    };
    let catches = "std::thread([] { try { std::stoi(\"x\"); } catch (std::exception &error) { std::cout << error.what(); } }).join()";
    has_verdict(&check(catches), "ok", &[]);
    let throws = check("std::cout << \"so far\" << 1.5; throw std::runtime_error(\"no more\")");
    has_verdict(&throws, "crash", &[]);
    contains(&throws.to_string(), &["so far1.5", "no more"]);
    has_verdict(&check_with(&room, &current_gcc(), "a.rs", &example("solver.rs")), "ok", &[]);
}

#[test]
#[ignore = "needs ccache and a current GCC"]
fn ccache_may_stand_in_for_the_compiler() {
    let room = Room::with(&contest("", ""), &[]);
    let ccache = which::which("ccache").unwrap();
    fs::create_dir(room.path("links")).unwrap();
    for name in ["links/cc", "links/c++"] {
        std::os::unix::fs::symlink(&ccache, room.path(name)).unwrap();
    }
    let links = room.path("links").display().to_string();
    for name in ["solver.c", "solver.cpp", "solver.rs"] {
        has_verdict(&check_with(&room, &links, name, &example(name)), "ok", &[]);
    }
    let current = format!("#if __GNUC__ < 15\n#error\n#endif\n{}", example("solver.c"));
    let behind_links = format!("{links}:{}", current_gcc());
    has_verdict(&check_with(&room, &behind_links, "a.c", &current), "ok", &[]);

    room.write("script/cc", format!("#!/bin/sh\nexec {} /usr/bin/cc \"$@\"\n", ccache.display()));
    fs::set_permissions(room.path("script/cc"), fs::Permissions::from_mode(0o755)).unwrap();
    let script = room.path("script").display().to_string();
    has_verdict(&check_with(&room, &script, "a.c", &example("solver.c")), "ok", &[]);
}

/// Answers the question for Landlock's version as Linux 5.13 to 5.18 do. The kernel then holds the
/// ruleset that the judge makes to that version's rules.
const FIRST_LANDLOCK: &str = r#"
#define _GNU_SOURCE
#include <dlfcn.h>
#include <sys/syscall.h>
long syscall(long call, long a, long b, long c, long d, long e, long f) {
    static long (*real)(long, ...);
    if (!real) real = dlsym(RTLD_NEXT, "syscall");
    return call == SYS_landlock_create_ruleset && (int)c == 1 ? 1 : real(call, a, b, c, d, e, f);
}"#;

fn check_on_first_landlock(room: &Room, path: &str, name: &str) -> Ran {
    room.compile("first.so", FIRST_LANDLOCK, "");
    room.write(name, example(name));
    let mut check = room.command(&format!("guessjudge check {name} --contest contest.toml"));
    check.env("LD_PRELOAD", room.path("first.so")).env("PATH", path);
    Ran::of(check.env("XDG_CACHE_HOME", room.path("cache")))
}

#[test]
fn sources_build_under_the_first_version_of_landlock() {
    let room = Room::with(&contest("", ""), &[]);
    for name in ["solver.c", "solver.cpp", "solver.rs", "solver.py"] {
        check_on_first_landlock(&room, &env::var("PATH").unwrap(), name).exits(0);
    }
    // That version is really in force.
    let path = compiler_in_front(&room, "cc", "ln gj_submission.c tmp/linked || exit 1");
    check_on_first_landlock(&room, &path, "solver.c").exits(3).says(&["cross-device"]);
}

#[test]
#[ignore = "needs Go 1.19 and a current Go"]
fn go_builds_under_the_first_version_of_landlock() {
    let room = Room::with(&contest("", ""), &[]);
    for variable in ["TEST_GO_OLDEST", "TEST_GO_CURRENT"] {
        let path = format!("{}:{}", env::var(variable).unwrap(), env::var("PATH").unwrap());
        check_on_first_landlock(&room, &path, "solver.go").exits(0);
    }
}
