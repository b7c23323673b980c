//! The command that plays a witness again, and how far it can be trusted to.

use crate::code::Language;
use crate::common::text;
use crate::contest::{Contest, Problem};
use crate::rules::{Case, Game, Occasion, Witness};
use crate::standings::Score;

const SHARED_LIMIT: &str = "One game may not show this loss: the limit is on all games together, and this is only the game in which it ran out. `guessjudge check` plays them all.";
const NOT_REPRODUCIBLE: &str = "A replay may go another way: the player does not repeat itself, and no command can bring back what it took from the clock or the system's randomness.";

/// `options` begins with the file.
pub fn command(witness: &Witness, options: &[String]) -> String {
    match witness {
        Witness::Game(game) => with_options(options, &of_game(game)),
        Witness::Case(played) => of_case(&played.case, options),
        Witness::Dialogue(dialogue) => match &dialogue.occasion {
            Occasion::Secret(secret) => with_options(options, &format!("--secret {secret}")),
            Occasion::Case(name) => {
                with_options(options, &format!("--case {}", text::shell_word(name)))
            }
        },
    }
}

pub fn of_case(case: &Case, options: &[String]) -> String {
    let Case { range, secret, .. } = case;
    let guesses = case.guesses_in_brief(",");
    let own =
        format!("--secret {secret} --min {} --max {} --guesses {guesses}", range.min, range.max);
    with_options(options, own.trim_end())
}

fn of_game(game: &Game) -> String {
    let scenario = game.scenario();
    let mut own = format!("--secret {}", scenario.secret());
    if !scenario.lies().is_empty() {
        let lies: Vec<String> = scenario.lies().iter().map(u32::to_string).collect();
        own += &format!(" --lies {}", lies.join(","));
    }
    own
}

fn with_options(options: &[String], own: &str) -> String {
    let options: Vec<String> = options.iter().map(|word| text::shell_word(word)).collect();
    format!("guessjudge replay {} {own}", options.join(" "))
}

/// Options that need no contest file, unless only that can name the referee or the interactor.
pub fn own_options(name: &str, function: Option<&str>, problem: &Problem) -> Vec<String> {
    let play = &problem.play;
    let file = if name.starts_with('-') { format!("./{name}") } else { name.into() };
    let mut options = vec![file];
    let mut add =
        |flag: &str, value: &dyn ToString| options.extend([flag.into(), value.to_string()]);
    if problem.has_own_game() {
        add("--contest", &"contest.toml");
        add("--problem", &problem.id);
        return options;
    }
    add("--role", &play.role);
    if play.has_range() {
        add("--min", &play.range.min);
        add("--max", &play.range.max);
    }
    if let Some(function) = function {
        add("--function", &function);
    }
    let built_in = Contest::built_in(play.role);
    for setting in problem.settings_over(&built_in.problems[0], Language::of(name.as_ref())) {
        add("--set", &setting);
    }
    options
}

/// Why the witness may go another way when it is played alone.
pub fn caveat(witness: &Witness, score: &Score) -> Option<&'static str> {
    if witness.ending().shared_limit {
        return Some(SHARED_LIMIT);
    }
    if score.is_unreproducible() {
        return Some(NOT_REPRODUCIBLE);
    }
    None
}
