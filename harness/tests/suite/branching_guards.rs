//! Players that try to get something out of being forked.

use std::fs;
use std::io::IoSlice;
use std::mem::MaybeUninit;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::net::{SendAncillaryBuffer, SendAncillaryMessage, SendFlags, sendmsg};
use rustix::process::Signal;
use serde_json::json;

use crate::branching::{CHECK, bisection, both_ways, room_for};
use crate::support::*;

const LIMITS: &str = "[limits]\nmemory = \"80MiB\"\ntime = \"5s\"";
/// A query as the judge's own code asks it. It returns 0 in a new fork, and that one's id in its parent.
const RAW_QUERY: &str = "syscall(SYS_clone, CLONE_PARENT | SIGCHLD, 0L, 8L)";
const TELL_OF_A_FORK: &str = "if (getpid() != first) gj_check(game, low)";

/// The player asks one query more where it has been forked. So it is not reproducible if its walk
/// came to the end, and it is if the judge went game by game instead.
#[track_caller]
fn is_walked(start: &str, each: &str) -> bool {
    let source = bisection(start, each, TELL_OF_A_FORK);
    let result = room_for(16, LIMITS).check("a.c", source, CHECK);
    has_verdict(&result, "ok", &[]);
    result["reproducible"] == false
}

#[test]
fn a_player_that_plays_otherwise_when_it_is_forked_is_not_reproducible() {
    assert!(is_walked("", ""));
    let hides = bisection("", "", "while (getpid() == first && low == 1) gj_check(game, 1)");
    has_verdict(
        &room_for(16, "secrets = [1, 15, 16]").check("a.c", hides, CHECK),
        "query-limit",
        &[],
    );
}

#[test]
fn what_a_fork_would_not_copy_ends_the_walk() {
    let thread = "pthread_t thread; pthread_create(&thread, 0, nap, (void *)";
    assert!(is_walked(&format!("{thread}0); pthread_join(thread, 0)"), ""));
    for start in [
        &format!("{thread}9)"),
        "getrandom(&high, 0, 0)",
        "alarm(99)",
        "int ends[2]; pipe(ends)",
        "signal(SIGUSR1, handle); raise(SIGUSR1)",
    ] {
        assert!(!is_walked(start, ""), "{start}");
    }
}

#[test]
fn a_player_can_fork_only_where_its_games_part() {
    // A wish for randomness ends the walk, and so tells of a try that got through.
    let tries = "char stack[99]; \
        unsigned long long allow_all = 0x7fff000000000006, program[] = {1, (unsigned long)&allow_all}; \
        int is_through = fork() >= 0 || syscall(SYS_clone, CLONE_PARENT | CLONE_FS | SIGCHLD, 0L, 0L) >= 0 \
        || syscall(SYS_clone, CLONE_PARENT | SIGCHLD, stack, 0L) >= 0 || syscall(SYS_seccomp, 1, 0, program) >= 0; \
        for (int listener = 6; listener < 32; listener++) is_through |= fcntl(listener, F_GETFD) >= 0; \
        if (is_through) getrandom(&high, 0, 0)";
    assert!(is_walked(tries, tries));
    let python = "import os\ndef guess_my_number(game):\n    game.ask(1)\n    for listener in range(6, 32):\n        \
        try:\n            os.get_inheritable(listener)\n            return 'a descriptor is left'\n        \
        except OSError:\n            pass\n    return f'Your Number was {1 - game.ask(1)}'\n";
    let result = room_for(2, "").check("a.py", python, CHECK);
    assert_eq!(picked(&result, "verdict reproducible"), json!(["ok", true]));
}

#[test]
fn a_player_that_branches_has_as_few_descriptors_as_any() {
    let tries = "unsigned long limit[] = {99, 99}; \
        syscall(SYS_setrlimit, 7, limit); syscall(SYS_prlimit64, 0, 7, limit, 0L); \
        if (dup2(0, 31) < 0 || dup2(0, 32) >= 0) __builtin_trap()";
    assert!(is_walked(tries, ""));
    // With more, a walk and the fresh starts after it would differ.
    let result = room_for(16, LIMITS).check("a.c", bisection(tries, "", ""), CHECK);
    assert_eq!(picked(&result, "verdict reproducible"), json!(["ok", true]));
}

/// Linux counts them over all the user's programs, and holds the sum to the sender's own limit.
#[test]
fn descriptors_in_flight_elsewhere_keep_no_player_from_branching() {
    let (sender, _never_read) = UnixStream::pair().unwrap();
    let file = fs::File::open("/dev/null").unwrap();
    let descriptors = [file.as_fd(); 40];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(40))];
    let mut extras = SendAncillaryBuffer::new(&mut space);
    assert!(extras.push(SendAncillaryMessage::ScmRights(&descriptors)));
    sendmsg(&sender, &[IoSlice::new(&[0])], &mut extras, SendFlags::empty()).unwrap();

    // Game by game, its 64 starts would take longer than all its games may.
    let python = "import time\ntime.sleep(0.2)\ndef guess_my_number(game):\n    \
        return f'Your Number was {next(n for n in range(1, 65) if game.ask(n) == 0)}'\n";
    let result = room_for(64, "[limits]\ntotal_time = \"2s\"").check("a.py", python, CHECK);
    has_verdict(&result, "ok", &[]);
    assert!(is_walked("", ""));
}

#[test]
fn a_fork_is_watched_before_it_comes_back_to_its_query() {
    let child_fills = |mebibytes: u32| {
        format!(
            "long result = {RAW_QUERY}; \
             if (result == 0) {{ char *pages = fill({mebibytes}); sleep(1); munmap(pages, {mebibytes} << 20); }} \
             if (result >= 0 && result < 1L << 32) while ({RAW_QUERY} < 1L << 32) {{}}"
        )
    };
    assert!(is_walked(&child_fills(1), ""));
    assert!(!is_walked(&child_fills(99), ""));
}

#[test]
fn neither_process_gets_a_reply_while_the_other_is_at_large() {
    // Its parent is the side with a result above 0, and its child the one with 0.
    for stays_away in
        ["> 0) work(9000)", "== 0) work(9000)", "== 0) sleep(40)", "== 0) fill(99), sleep(40)"]
    {
        let start = format!(
            "long result = {RAW_QUERY}; if (result < 1L << 32 && result {stays_away}; if (result >= 0) while ({RAW_QUERY} < 1L << 32) {{}}"
        );
        let room = room_for(16, "[limits]\nmemory = \"64MiB\"\ntime = \"200ms\"");
        room.write("a.c", bisection(&start, "", ""));
        let result = both_ways(&room, "a.c", CHECK);
        assert_eq!(picked(&result, "verdict reproducible"), json!(["ok", true]), "{stays_away}");
    }
}

#[test]
fn no_game_leaves_a_move_or_a_file_offset_to_the_next() {
    let room = room_for(16, "");
    let two_answers = "char frames[99]; int size = sprintf(frames, \"\\372A%c%cYour Number was %d\\372F%c%c\", \
        17 + (low > 9), 0, (int)low, 0, 0); write(3, frames, size); sleep(9)";
    assert!(is_walked("", &format!("if (low == high) {{ {TELL_OF_A_FORK}; {two_answers}; }}")));
    let library = "int file = open(\"/proc/self/exe\", O_RDONLY); char byte";
    for source in [
        bisection("", "", two_answers),
        bisection(library, "read(file, &byte, 1)", "if (lseek(file, 0, SEEK_CUR) != 4) return"),
    ] {
        room.write("a.c", source);
        has_verdict(&both_ways(&room, "a.c", CHECK), "ok", &[]);
    }
}

#[test]
fn the_waiting_processes_hold_little_memory_of_their_own() {
    let start = "char *table = fill(56)";
    assert!(is_walked(start, ""));
    assert!(!is_walked(start, "munmap(table, 56 << 20); table = fill(56)"));
}

/// Returns the judge, and its player's processes once one computes, with that one last.
fn deep_in_a_walk(room: &Room) -> (Running, Vec<u32>) {
    room.compile(
        "a.so",
        &bisection("signal(SIGUSR1, handle)", "", "if (low == 1) work(20000)"),
        "",
    );
    let judge = room.start(&format!("check a.so {CHECK}"));
    let line = eventually("a fork that computes", || {
        let mut line = judge.descendants(2);
        line.sort_by_key(|&id| cpu_of_living(id));
        (line.len() > 1 && cpu_of_living(line[line.len() - 1]) > Some(5)).then_some(line)
    });
    (judge, line)
}

#[test]
fn a_signal_does_not_wake_a_waiting_process() {
    let room = room_for(16, "[limits]\ntime = \"30s\"");
    let (_judge, line) = deep_in_a_walk(&room);
    signal(line[0], Signal::USR1);
    std::thread::sleep(Duration::from_millis(500));
    let status = fs::read_to_string(format!("/proc/{}/status", line[0])).unwrap();
    contains(&status, &["ShdPnd:\t0000000000000200"]);
}

#[test]
fn no_fork_outlives_a_killed_judge() {
    let room = room_for(16, "[limits]\ntime = \"30s\"");
    let (judge, line) = deep_in_a_walk(&room);
    signal(judge.0.id(), Signal::KILL);
    let youngest = line[line.len() - 1];
    let at_the_kill = cpu_of_living(youngest).unwrap_or(0);
    eventually("every fork to end", || {
        assert!(cpu_of_living(youngest) < Some(at_the_kill + 100), "a fork computed on");
        line.iter().all(|&id| parent_of_living(id).is_none()).then_some(())
    });
}
