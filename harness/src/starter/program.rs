//! The starter that talks in lines. A program is not told which game it plays, so its text must fit.

use askama::Template;
use guessjudge_api::abi::{GJ_CORRECT, GJ_HOT_COLD, GJ_HOTTER, GJ_TOO_HIGH};

use crate::code::Language;
use crate::rules::{GamePlan, Range, Role, Words};

#[derive(Template)]
#[template(path = "starters/program.txt")]
struct Program {
    language: Language,
    range: Range,
    has_opening: bool,
    /// The opening line is the range, and nothing else.
    reads_range: bool,
    search: Search,
    names_secret: bool,
    /// These three are the replies, as string literals.
    correct: String,
    too_high: String,
    hotter: String,
}

/// A search that is legal in the game.
enum Search {
    Halve,
    WalkUp,
    CountUp,
}

pub fn for_problem(language: Language, play: &GamePlan) -> String {
    if play.interactive().is_some() {
        return blank(language).into();
    }
    let words = play.programs.clone().unwrap_or_default();
    let rules = play.game.for_player();
    let search = if rules == Default::default() {
        Search::Halve
    } else if rules.kind == GJ_HOT_COLD {
        Search::WalkUp
    } else {
        Search::CountUp
    };
    // With no control character in it, a string of JSON is one in each language too.
    let literal = |reply| serde_json::Value::from(words.reply_line(&play.game, reply)).to_string();
    let program = Program {
        language,
        range: play.range,
        has_opening: words.opening_line(play.range).is_some(),
        reads_range: words.opening == Words::default().opening,
        search,
        names_secret: play.role != Role::Guesser,
        correct: literal(GJ_CORRECT),
        too_high: literal(GJ_TOO_HIGH),
        hotter: literal(GJ_HOTTER),
    };
    format!("{program}\n")
}

/// Only the statement says what to tell an interactor, so this shows no more than how to talk.
fn blank(language: Language) -> &'static str {
    match language {
        Language::C | Language::Library => template!("blank/program.c"),
        Language::Cpp => template!("blank/program.cpp"),
        Language::Rust => template!("blank/program.rs"),
        Language::Go => template!("blank/program.go"),
        Language::Python => template!("blank/program.py"),
        Language::Java => template!("blank/Player.java"),
    }
}
