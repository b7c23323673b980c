//! Measures the speed and memory goals, each as a ratio within one run.
//!
//!     cargo bench --bench figures [-- PART...]

mod games;
mod live;
mod other_games;
mod scale;
#[allow(dead_code)]
#[path = "../../tests/suite/services.rs"]
mod services;
#[allow(dead_code)]
#[path = "../../tests/suite/support.rs"]
mod support;
mod tools;

const PARTS: [(&str, fn()); 11] = [
    ("languages", games::languages),
    ("long-game", games::long_game),
    ("games", other_games::each_game),
    ("million", other_games::million),
    ("linear", games::linear),
    ("builds", games::builds),
    ("jobs", scale::jobs),
    ("store", scale::store),
    ("growth", scale::growth),
    ("workers", scale::workers),
    ("live", live::live),
];

fn main() {
    let wanted: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let names = PARTS.map(|(name, _)| name);
    assert!(wanted.iter().all(|word| names.contains(&word.as_str())), "the parts are {names:?}");
    for (name, measure) in PARTS
        .into_iter()
        .filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|word| word == name))
    {
        println!("{name}");
        measure();
    }
}
