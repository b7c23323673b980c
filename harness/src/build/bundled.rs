//! The files that the binary carries, so that it needs no checkout.

use crate::code::Language;
use crate::rules::{GamePlan, Role};

macro_rules! asset {
    ($($path:expr),+) => {
        include_str!(concat!("../../assets/", $($path),+))
    };
}

/// Pairs of a path within `$folder` and that file's text.
macro_rules! assets {
    ($folder:literal: $($path:literal),+) => {
        &[$(($path, asset!($folder, "/", $path))),+]
    };
}

pub type Files = &'static [(&'static str, &'static str)];

pub const HEADER: &str = asset!("include/guessjudge.h");
pub const REFEREE_HEADER: &str = asset!("include/guessjudge_referee.h");
pub const API_CRATE: Files = assets!("api": "lib.rs", "abi.rs", "exports.rs", "guesser.rs", "referee.rs", "rules.rs", "solver.rs");
pub const GO_ADAPTER: Files = assets!("adapters/go": "host/host.go", "solver/solver.go", "guesser/guesser.go", "program/program.go");
pub const JAVA_ADAPTER: Files =
    assets!("adapters/java": "Compile.java", "Launch.java", "Rehearsal.java");
pub const RUST_MAIN: &str = asset!("adapters/rust/main.rs");
pub const PYTHON_COMPILER: &str = asset!("adapters/python/compile.py");

/// One example, in a language. C stands in for a library, and Java's is always a program.
macro_rules! source {
    ($stem:literal, $java:literal, $language:expr) => {
        match $language {
            Language::C | Language::Library => asset!("sources/", $stem, ".c"),
            Language::Cpp => asset!("sources/", $stem, ".cpp"),
            Language::Rust => asset!("sources/", $stem, ".rs"),
            Language::Go => asset!("sources/", $stem, ".go"),
            Language::Python => asset!("sources/", $stem, ".py"),
            Language::Java => asset!("sources/", $java),
        }
    };
}

/// A player that wins the plain game on any range. An auditor's is only a start, since that is the exercise.
pub fn example(language: Language, role: Role) -> &'static str {
    match role {
        Role::Solver => source!("solver", "SolverProgram.java", language),
        Role::Guesser => source!("guesser", "GuesserProgram.java", language),
        Role::Auditor => asset!("sources/auditor.py"),
    }
}

/// A function that is legal in this game. The solver asks which game that is, as not every guesser can.
pub fn starter(language: Language, play: &GamePlan) -> &'static str {
    match play.role {
        Role::Guesser if play.game.for_player() != Default::default() => {
            source!("counting_guesser", "GuesserProgram.java", language)
        }
        role => example(language, role),
    }
}

/// A program that wins the plain game on any range, with the default words.
pub fn example_program(language: Language, role: Role) -> &'static str {
    match role {
        Role::Guesser => source!("guesser_program", "GuesserProgram.java", language),
        _ => source!("solver_program", "SolverProgram.java", language),
    }
}

pub fn example_interactor(language: Language) -> Option<&'static str> {
    match language {
        Language::C => Some(asset!("sources/interactor.c")),
        Language::Cpp => Some(asset!("sources/interactor.cpp")),
        Language::Rust => Some(asset!("sources/interactor.rs")),
        Language::Python => Some(asset!("sources/interactor.py")),
        Language::Go | Language::Java | Language::Library => None,
    }
}

pub fn example_referee(language: Language) -> Option<&'static str> {
    match language {
        Language::C => Some(asset!("sources/referee.c")),
        Language::Cpp => Some(asset!("sources/referee.cpp")),
        Language::Rust => Some(asset!("sources/referee.rs")),
        Language::Python => Some(asset!("sources/referee.py")),
        Language::Go | Language::Java | Language::Library => None,
    }
}
