//! Tries the machine's tools and the organizer's code, before any submission depends on them.

use super::interactive::Jury;
use super::referee::{self, with_referee};
use super::{Job, Judge, OneTrial, advice};
use crate::build::example;
use crate::code::{Code, Language};
use crate::common::cancel::Cancel;
use crate::common::error::{Error, Result};
use crate::common::token;
use crate::contest::{Contest, Problem};
use crate::rules::{Failure, Role, Secret};

/// Builds and plays an example, and names the toolchain if that works.
pub fn try_language(judge: &Judge, language: Language) -> Result<String> {
    if language != Language::Library {
        // Blank lines that no earlier source had keep the cache from answering for the tools.
        let padding: String =
            token::random()?.bytes().map(|digit| " ".repeat(digit.into()) + "\n").collect();
        let job = Job::sample(language, &(example(language, Role::Solver).to_owned() + &padding));
        let record = judge.play_one(&job, OneTrial::Game(Secret::Adversary.into()));
        if let Some(message) = record.summary.message {
            return Err(Error::Judge(message));
        }
    }
    judge.toolchain(language)
}

/// Builds a problem's referee or interactor, if it has one, and has it rule once. Only its own
/// fault is an error: the machine's may pass, and a worker may not share it.
pub fn try_problem(judge: &Judge, contest: &Contest, problem: &Problem) -> Result<()> {
    if let Some(source) = &problem.interactor {
        return match try_interactor(judge, problem) {
            Err(Failure::Organizer(cause)) => {
                Err(contest.fault_in(&source.path, &source.span, &cause))
            }
            _ => Ok(()),
        };
    }
    let Some(file) = &problem.referee else { return Ok(()) };
    let range = problem.play.range;
    let built = referee::build(&judge.builder, &file.code, &problem.play, &Cancel::default());
    let one_turn = built.and_then(|built| {
        with_referee(Some(&built), &judge.isolation.into(), |referee| {
            referee.map(|referee| referee.rule(range.max, &[range.min])).transpose()
        })
        .map_err(|failure| advice::for_referee(failure, Some(&file.code)))
    });
    match one_turn {
        Err(Failure::Organizer(cause)) => Err(contest.fault_in(&file.path, &file.span, &cause)),
        _ => Ok(()),
    }
}

fn try_interactor(judge: &Judge, problem: &Problem) -> Result<(), Failure> {
    let job = Job::new(Code { language: Language::Library, bytes: Vec::new() }, problem, None);
    let guard = judge.isolation.into();
    let Some(jury) = Jury::build(&judge.builder, &job, &guard)? else { return Ok(()) };
    jury.try_grader()?;
    match jury.table()?.try_silence(jury.first_material()) {
        Err(Failure::Organizer(cause)) => Err(Failure::Organizer(format!(
            "against a player that printed nothing, and {cause}\nIt must exit 42 or 43 in every game, and 43 at an early end of input."
        ))),
        other => other,
    }
}
