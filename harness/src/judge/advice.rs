//! Adds the cure to a loss that looks like a well-known mistake. It never changes a verdict.

use super::{Findings, Record};
use crate::build::form;
use crate::code::{Code, Language, Signs, draws_from_the_system, opens_a_file};
use crate::rules::{Failure, Game, Role, SENTENCE, Verdict, Witness};

const REFEREES_FILE: &str =
    "A referee cannot open files, and this one seems to; put the data in its source.";

pub struct Adviser<'a> {
    pub code: &'a Code,
    pub role: Role,
    pub is_program: bool,
    pub reads_clock: bool,
}

impl Adviser<'_> {
    /// Advice goes into its own game's message, and so is seen only by those who see that game.
    pub fn advise(&self, record: &mut Record) {
        let Some(Witness::Game(witness)) = &mut record.witness else { return };
        self.add_to(witness);
        record.summary.message = witness.loss_in_words();
        if let Findings::Games(findings) = &mut record.detail.findings
            && let Some(game) = &mut findings.public_loss
        {
            self.add_to(game);
        }
    }

    fn add_to(&self, game: &mut Game) {
        if let Some(advice) = self.advice(game) {
            game.ending = game.ending.clone().with_advice(&advice);
        }
    }

    fn advice(&self, game: &Game) -> Option<String> {
        let returns_its_answer = self.role == Role::Solver && !self.is_program;
        let printed_the_sentence = game.named.is_none() && game.output.contains(SENTENCE);
        let answer = how_to_answer(self.code.language);
        let is_silent_program = self.is_program && game.guesses.is_empty();
        // Any Python file runs as a program, even one whose function is only misnamed.
        let reads_nothing =
            || self.code.language == Language::Python && !Signs::of(self.code).is_program;
        Some(match game.verdict() {
            Verdict::GaveUp if is_silent_program && reads_nothing() => format!(
                "It was run as a program, since it has no function of the right name. {}",
                form(Language::Python, self.role).trim_end_matches('.')
            ),
            Verdict::GaveUp | Verdict::Crash if is_silent_program && opens_a_file(self.code) => {
                "A player cannot open files, and this one seems to; read stdin, and print to stdout"
                    .into()
            }
            Verdict::GaveUp | Verdict::WrongAnswer
                if returns_its_answer && printed_the_sentence =>
            {
                format!("It printed the sentence, but what it prints is never its answer; {answer}")
            }
            Verdict::GaveUp if returns_its_answer => format!("Once it knows the secret, {answer}"),
            Verdict::Crash if opens_a_file(self.code) => {
                "A player cannot open files, and this one seems to; put the data in its source"
                    .into()
            }
            // A limit stops the judging before it can tell whether the player repeats itself.
            Verdict::QueryLimit | Verdict::OutputLimit | Verdict::MemoryLimit
                if !game.ending.shared_limit
                    && (self.reads_clock || draws_from_the_system(self.code)) =>
            {
                "It can read the clock or the system's randomness, so a replay may go another way"
                    .into()
            }
            _ => return None,
        })
    }
}

/// Adds the cure to a referee's failure, if it seems to open a file.
pub fn for_referee(failure: Failure, referee: Option<&Code>) -> Failure {
    match failure {
        Failure::Organizer(cause) if referee.is_some_and(opens_a_file) => {
            Failure::Organizer(format!("{cause}\n{REFEREES_FILE}"))
        }
        other => other,
    }
}

fn how_to_answer(language: Language) -> &'static str {
    match language {
        Language::Python => "end with `return f\"Your Number was {n}\"`",
        Language::Go => "end with `return fmt.Sprintf(\"Your Number was %d\", n)`",
        Language::Rust => "return the number from the solver",
        Language::C | Language::Cpp | Language::Library | Language::Java => {
            "call `gj_answer(game, n)`"
        }
    }
}
