//! Says how a process died, and what to look for.

use crate::rules::{Ending, Verdict};
use crate::sandbox::Death;

/// With these a runtime prints why it gives up.
const LAST_WORDS: [&str; 5] =
    ["panic: ", "fatal error: ", "what(): ", "Assertion `", "terminate called"];
/// Rust's words name the line themselves.
const RUST_PANICS: [&str; 2] = ["panicked at ", "panicked: "];
/// Go ends a panic with this status.
const GO_PANIC: i32 = 2;

/// `death` is `None` if the process lives on, but has closed its channel.
pub fn crash(death: Option<Death>, output: &str) -> Ending {
    if matches!(death, Some(Death::Signal(libc::SIGABRT) | Death::Exit(GO_PANIC)))
        && let Some(ending) = output.lines().rev().find_map(in_its_own_words)
    {
        return ending;
    }
    match death {
        None => Ending::lost(
            Verdict::Crash,
            "closed its channel to the judge; leave alone descriptors that you did not open",
        ),
        Some(Death::Exit(status)) => {
            Ending::lost(Verdict::Crash, format!("called exit({status}); return instead"))
        }
        Some(Death::Signal(signal)) => by_signal(signal),
    }
}

/// A program may call `exit`, though only with 0.
pub fn of_a_program(death: Option<Death>, output: &str) -> Ending {
    match death {
        Some(Death::Exit(status))
            if status != GO_PANIC
                || output.lines().all(|line| in_its_own_words(line).is_none()) =>
        {
            Ending::lost(
                Verdict::Crash,
                format!("exited with status {status}; a program must end with status 0"),
            )
        }
        _ => crash(death, output),
    }
}

fn in_its_own_words(line: &str) -> Option<Ending> {
    let from =
        |markers: &[&str]| markers.iter().find_map(|marker| Some(&line[line.find(marker)?..]));
    if let Some(reason) = from(&RUST_PANICS) {
        return Some(Ending::lost(Verdict::Crash, format!("{reason:.300}")));
    }
    let reason = from(&LAST_WORDS)?;
    Some(Ending::at_some_line(Verdict::Crash, &format!("aborted: {reason:.300}"), ""))
}

fn by_signal(signal: i32) -> Ending {
    let (what, advice) = match signal {
        libc::SIGSEGV => {
            ("died of a segmentation fault (SIGSEGV)", "; look for a bad pointer or index")
        }
        libc::SIGBUS => ("died of a bus error (SIGBUS)", "; look for a bad pointer"),
        libc::SIGFPE => ("died of an arithmetic error (SIGFPE)", "; look for a division by zero"),
        libc::SIGILL | libc::SIGTRAP => (
            "hit an illegal instruction or a trap",
            "; look for a missing return, or flags such as -march=native",
        ),
        libc::SIGABRT => ("aborted (SIGABRT)", ""),
        libc::SIGSYS => ("killed itself, or made another processor's system call (SIGSYS)", ""),
        _ => (&*format!("died of signal {signal}"), ""),
    };
    Ending::at_some_line(Verdict::Crash, what, advice)
}
