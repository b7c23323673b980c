//! Says how a process died, and what to look for.

use crate::sandbox::{Aftermath, Death};

pub fn describe_death(aftermath: &Aftermath) -> String {
    describe(aftermath.death, &aftermath.output)
}

pub fn describe(death: Option<Death>, output: &str) -> String {
    let gave_up = matches!(death, Some(Death::Signal(libc::SIGABRT) | Death::Exit(2)));
    let death = match death {
        None => return "closed its channel to the judge; leave alone descriptors that you did not open".into(),
        Some(Death::Exit(status)) => format!("called exit({status}); return instead"),
        Some(Death::Signal(libc::SIGSEGV)) => "died of a segmentation fault (SIGSEGV); look for a bad pointer or index".into(),
        Some(Death::Signal(libc::SIGBUS)) => "died of a bus error (SIGBUS); look for a bad pointer".into(),
        Some(Death::Signal(libc::SIGFPE)) => "died of an arithmetic error (SIGFPE); look for a division by zero".into(),
        Some(Death::Signal(libc::SIGILL | libc::SIGTRAP)) => {
            "hit an illegal instruction or a trap; look for a missing return, or flags such as -march=native".into()
        }
        Some(Death::Signal(libc::SIGABRT)) => "aborted (SIGABRT)".into(),
        Some(Death::Signal(libc::SIGSYS)) => "killed itself, or made another processor's system call (SIGSYS)".into(),
        Some(Death::Signal(number)) => format!("died of signal {number}"),
    };
    // Runtimes print why they give up.
    let markers = [
        "panicked at ",
        "panicked: ",
        "panic: ",
        "fatal error: ",
        "what(): ",
        "Assertion `",
        "terminate called",
    ];
    let mut lines = output.lines().rev().filter(|_| gave_up);
    match lines.find_map(|line| markers.iter().find_map(|marker| Some(&line[line.find(marker)?..])))
    {
        Some(reason) if reason.starts_with("panicked") => reason.chars().take(300).collect(),
        Some(reason) => format!("aborted: {reason:.300}"),
        None => death,
    }
}
