//! What each role looks like in each language, for a file that has it wrong.

use crate::code::Language::{self, *};
use crate::rules::Role::{self, *};
use crate::rules::{Failure, GamePlan};

const JUDGE_DRIVES: &str =
    "The judge itself drives the generator with `send`, so the file needs no loop that plays it.";

const PROGRAM: &str = "A program has a `main`, and talks in lines on stdin and stdout.";

pub fn form(language: Language, role: Role) -> String {
    let form = match (language, role) {
        (Library | C | Cpp, Solver) => "exports `gj_solve_v1`",
        (Library | C | Cpp, Guesser) => "exports `gj_guesser_start_v1` and `gj_guesser_next_v1`",
        (Rust, Solver) => "has `guessjudge_api::export_solver!(function)`",
        (Rust, Guesser) => "has `guessjudge_api::export_guesser!(Type)`",
        (Go, Solver) => "has `func GuessMyNumber(game Game) string`",
        (Go, Guesser) => "has `func GuessGenerator(min, max int, yield func(int) string)`",
        (Python, Solver) => "has `def guess_my_number(game)`",
        (Python, Guesser) => {
            "has a top-level generator, `def guess_generator(min_value, max_value)`, with `reply = yield guess` in it"
        }
        (Java, _) => return "Give one class a `public static void main(String[] args)`.".into(),
        (_, Auditor) => {
            return "An auditor is a Python file with `def guess_generator_iterator(guess_generator, min_value, max_value, assumed_number)`.".into();
        }
    };
    format!("A {role} {form}.")
}

fn advice(language: Language, roles: &[Role]) -> String {
    let roles = if language == Java { &roles[..1] } else { roles };
    let forms = roles.iter().map(|&role| form(language, role));
    let hint = match language {
        Library | C | Cpp => Some("Include guessjudge.h, and do not make these functions static."),
        Python if roles.contains(&Guesser) => Some(JUDGE_DRIVES),
        _ => None,
    };
    forms.chain(hint.map(Into::into)).collect::<Vec<_>>().join(" ")
}

pub fn no_player(language: Language) -> Failure {
    Failure::load(format!(
        "it holds no player. {} {PROGRAM}",
        advice(language, if language == Python { &Role::ALL } else { &Role::PLAYERS })
    ))
}

pub fn program_wanted() -> Failure {
    Failure::load(format!("it has no `main`, and this problem wants a program. {PROGRAM}"))
}

pub fn function_wanted(language: Language, role: Role) -> Failure {
    Failure::load(format!(
        "it holds no {role}: it is a program, and this problem wants a function. {}",
        advice(language, &[role])
    ))
}

/// `other` is a role that the file does have.
pub fn missing_role(language: Language, play: &GamePlan, other: Option<Role>) -> Failure {
    let role = play.role;
    Failure::load(match other {
        Some(other) => {
            format!(
                "it is {}, but the problem asks for {}. {}",
                other.with_article(),
                role.with_article(),
                form(language, role)
            )
        }
        None if play.programs.is_some() => {
            format!("it holds no {role}. {} {PROGRAM}", advice(language, &[role]))
        }
        None => format!("it holds no {role}. {}", advice(language, &[role])),
    })
}
