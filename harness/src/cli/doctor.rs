//! Tries each guard and each language with a real player.

use std::time::Duration;

use super::{Status, console};
use crate::code::Language;
use crate::common::cancel::Cancel;
use crate::common::error::Result;
use crate::judge::{Job, Judge, OneTrial, Record, try_language};
use crate::report::terminal::{indented, verdict_style};
use crate::rules::{Secret, Verdict, Witness};
use crate::sandbox::{Isolation, check_branching};

/// Plays the probe that the secret picks; see `probe.c`.
const PROBE: &str = include_str!("../../assets/probe.c");
const BRANCHING_PROBE: &str = include_str!("../../assets/branching_probe.c");
const GUARDS: [(&str, Verdict); 8] = [
    ("files are out of reach", Verdict::Ok),
    ("sockets are refused", Verdict::Ok),
    ("processes are refused", Verdict::Ok),
    ("signals to others are refused", Verdict::Ok),
    ("the time limit holds", Verdict::TimeLimit),
    ("the idle limit holds", Verdict::IdleLimit),
    ("the memory limit holds", Verdict::MemoryLimit),
    ("the output limit holds", Verdict::OutputLimit),
];

/// A missing language is a gap, but only a missing guard is a failure.
pub fn execute() -> Result<Status> {
    let mut checks = 1..;
    let mut report = |what: &str, outcome: Result<String, String>| {
        let (style, number) = (verdict_style(outcome.is_ok()), checks.next().unwrap_or_default());
        console::print(|out| match &outcome {
            Ok(detail) => writeln!(out, "{number:2}. {style}ok{style:#}   {what}{detail}"),
            Err(cure) => {
                writeln!(out, "{number:2}. {style}gap{style:#}  {what}\n{}", indented(cure, 12))
            }
        })
        .map(|()| outcome.is_ok())
    };
    let confined = Judge::new(Isolation::Confined);
    let mut sound = report(
        "the kernel has Landlock and seccomp",
        confined.as_ref().map(|_| String::new()).map_err(ToString::to_string),
    )?;
    let judge = confined.or_else(|_| Judge::new(Isolation::Unconfined))?;

    for ((guard, expected), secret) in GUARDS.into_iter().zip(1..) {
        let summary = probe(&judge, secret, expected).summary;
        let outcome = match summary.verdict {
            verdict if verdict == expected => Ok(String::new()),
            Verdict::JudgeError => {
                Err(format!("not tried: {}", summary.message.unwrap_or_default()))
            }
            verdict => Err(format!(
                "the probe got {verdict}, not {expected}. Judge only code that you trust here."
            )),
        };
        sound &= report(guard, outcome)?;
    }
    report("players are forked at their queries", try_branching(&judge))?;
    for language in Language::SOURCES {
        let tried = try_language(&judge, language).map(|toolchain| format!(": {toolchain}"));
        report(
            &format!("{} builds and plays", language.title()),
            tried.map_err(|error| error.to_string()),
        )?;
    }
    Ok(if sound { Status::Done } else { Status::JudgeFailed })
}

fn try_branching(judge: &Judge) -> Result<String, String> {
    let without = |why: &str| {
        format!(
            "branching is off, since {why}. Each game starts anew, so shared work counts in each."
        )
    };
    check_branching().map_err(without)?;
    let mut job = Job::sample(Language::C, BRANCHING_PROBE);
    job.terms.play.range.max = 4;
    match judge.judge(&job, &Cancel::default(), &|_| {}).witness {
        Some(Witness::Game(game)) if game.output == "forked" => Ok(": branching is on".into()),
        _ => Err(without("a player that was tried went game by game")),
    }
}

fn probe(judge: &Judge, secret: i64, expected: Verdict) -> Record {
    let mut job = Job::sample(Language::C, PROBE);
    let about_time = matches!(expected, Verdict::TimeLimit | Verdict::IdleLimit);
    job.terms.play.limits.time = Duration::from_millis(if about_time { 200 } else { 10_000 });
    job.terms.play.limits.memory = 64 << 20;
    judge.play_one(&job, OneTrial::Game(Secret::Fixed(secret).into()))
}
