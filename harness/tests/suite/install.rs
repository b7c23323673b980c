//! From an install to a first verdict.

use std::os::unix::fs::PermissionsExt;
use std::{env, fs};

use crate::support::*;

fn starters_win(binary: &str, languages: &[&str]) {
    let room = Room::new();
    room.shell(&format!("{binary} init cup")).exits(0);
    assert_eq!(
        room.shell(&format!("{binary} run cup/contest.toml"))
            .exits(0)
            .says(&["100  ok", "wrong-answer"])
            .err,
        ""
    );
    room.shell(&format!("{binary} init cup")).exits(2).says(&["already exists"]);
    for language in languages {
        for role in ["solver", "guesser"] {
            let made = room
                .shell(&format!(
                    "{binary} new {language}-{role} --language {language} --role {role}"
                ))
                .exits(0);
            let next = made.out.rsplit("Next: guessjudge").next().unwrap();
            room.shell(&format!("{binary} {next}")).exits(0).says(&["ok: 100 of 100", role]);
        }
    }
}

#[test]
fn a_new_contest_runs_and_new_players_win() {
    starters_win("guessjudge", &["c", "cpp", "rust", "python"]);
}

#[test]
fn what_init_writes_needs_no_rust_go_or_java() {
    for options in ["", "--example classics", "--example interactive", "--site moodle"] {
        let room = Room::new();
        room.judge(&format!("init cup {options}")).exits(0);
        // The judge builds none of the stubs that are handed out.
        lacks(
            &room.shell("find cup -not -path '*/handout/*'").exits(0).out,
            &[".rs\n", ".go\n", ".java\n"],
        );
    }
}

/// `.ci/run` installs from git and from the packaged crates, and names both binaries.
#[test]
#[ignore = "needs Go"]
fn every_starter_wins_with_each_installed_binary() {
    for binary in env::var("TEST_INSTALLED").unwrap_or("guessjudge".into()).split(':') {
        starters_win(binary, &["c", "cpp", "rust", "go", "python"]);
    }
}

#[test]
fn a_starter_builds_with_its_languages_usual_tool() {
    let room = Room::new();
    for (language, build, library) in [
        ("c", "make -C c", "c/player.so"),
        ("cpp", "make -C cpp", "cpp/player.so"),
        (
            "rust",
            "cargo build --release --offline --manifest-path rust/Cargo.toml --target-dir rust/target",
            "rust/target/release/libplayer.so",
        ),
    ] {
        room.judge(&format!("new {language} --language {language} --role guesser")).exits(0);
        lacks(&room.shell(build).exits(0).err, &["warning"]);
        room.judge(&format!("check {library}")).exits(0);
    }
}

#[test]
fn an_ordinary_user_without_a_home_can_judge() {
    let room = Room::with(&contest("", ""), &["a"]);
    fs::copy(JUDGE, room.path("judge")).unwrap();
    fs::set_permissions(room.path("."), fs::Permissions::from_mode(0o777)).unwrap();
    let as_nobody = if rustix::process::geteuid().is_root() {
        "setpriv --reuid=65534 --regid=65534 --clear-groups"
    } else {
        ""
    };
    let environment =
        format!("env -i PATH=/usr/bin:/bin HOME=/proc/none TMPDIR={}", room.path(".").display());
    room.shell(&format!("{as_nobody} {environment} ./judge run contest.toml"))
        .exits(0)
        .says(&["100  ok"]);
    lacks(
        &room.shell(&format!("{as_nobody} {environment} ./judge doctor")).exits(0).out,
        &["probe got"],
    );
}

#[test]
fn a_kernel_that_cannot_confine_is_refused_unless_the_user_insists() {
    let room = Room::with(&contest("", ""), &["a"]);
    room.write(
        "old.c",
        // As gVisor does, it also answers no question about seccomp.
        "#include <errno.h>\n#include <linux/filter.h>\n#include <linux/seccomp.h>\n#include <sys/prctl.h>\n#include <sys/syscall.h>\n#include <unistd.h>\n\
         int main(int count, char **words) {\n struct sock_filter steps[] = { BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),\n\
         BPF_JUMP(BPF_JMP | BPF_JEQ, 444 /* landlock_create_ruleset */, 3, 0), BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_seccomp, 0, 3),\n\
         BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 16), BPF_JUMP(BPF_JMP | BPF_JEQ, SECCOMP_GET_ACTION_AVAIL, 0, 1),\n\
         BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | ENOSYS), BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW) };\n\
         prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){7, steps});\n return execv(words[1], words + 1); }",
    );
    room.shell("cc -o old-kernel old.c").exits(0);
    room.shell("./old-kernel guessjudge run contest.toml")
        .exits(3)
        .says(&["lacks Landlock", "--unconfined"]);
    room.shell("./old-kernel guessjudge run contest.toml --unconfined").exits(0).says(&["100  ok"]);
    room.shell("./old-kernel guessjudge doctor").exits(3).says(&[
        "gap  the kernel",
        "gap  files are out of reach",
        "ok   the time limit",
    ]);
}

#[test]
fn completions_know_the_commands() {
    Room::new().judge("completions bash").exits(0).says(&["leaderboard", "--rejudge"]);
}
