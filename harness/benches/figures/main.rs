//! Measures the speed and memory goals, each as a ratio within one run.
//!
//!     cargo bench --bench figures [-- PART...]

mod branching;
#[allow(dead_code)]
#[path = "../../tests/suite/browser.rs"]
mod browser;
mod games;
mod install;
mod interactive;
mod live;
mod other_games;
mod programs;
mod scale;
#[allow(dead_code)]
#[path = "../../tests/suite/services.rs"]
mod services;
#[allow(dead_code)]
#[path = "../../tests/suite/support.rs"]
mod support;
mod tools;
#[allow(dead_code)]
#[path = "../../tests/suite/zips.rs"]
mod zips;

const PARTS: &[(&str, fn())] = &[
    ("languages", games::languages),
    ("branching", branching::against_game_by_game),
    ("two-cores", branching::two_cores),
    ("first-release", branching::against_the_first_release),
    ("programs", programs::against_functions),
    ("java", programs::java),
    ("interactor", interactive::interactor),
    ("package", interactive::large_package),
    ("long-game", games::long_game),
    ("games", other_games::each_game),
    ("auditor", other_games::auditor),
    ("million", other_games::million),
    ("linear", games::linear),
    ("builds", games::builds),
    ("jobs", scale::jobs),
    ("store", scale::store),
    ("growth", scale::growth),
    ("zipped", scale::zipped_class),
    ("course", scale::course_growth),
    ("workers", scale::workers),
    ("live", live::live),
    ("board", live::idle_board),
    ("install", install::against_the_first_release),
];

fn main() {
    let wanted: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let names: Vec<&str> = PARTS.iter().map(|(name, _)| *name).collect();
    assert!(wanted.iter().all(|word| names.contains(&word.as_str())), "the parts are {names:?}");
    for (name, measure) in
        PARTS.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|word| word == name))
    {
        println!("{name}");
        measure();
    }
}
