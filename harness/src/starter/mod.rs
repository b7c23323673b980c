//! The files that start a contest or a player. In each list, the one to open comes first.

macro_rules! template {
    ($name:expr) => {
        include_str!(concat!("../../assets/starters/", $name))
    };
}

pub mod course;
mod offer;
mod program;

use std::path::PathBuf;
use std::time::Duration;

pub use offer::Offer;

use crate::build::{
    API_CRATE, HEADER, REFEREE_HEADER, example, example_interactor, example_program,
    example_referee,
};
use crate::code::Language;
use crate::rules::Role;

/// Each file's relative path and its text.
pub type Files = Vec<(String, String)>;

#[derive(Clone, Copy)]
enum Use {
    Player,
    Referee,
}

/// Copies files from a folder of `assets` to one of the contest's.
macro_rules! files {
    ($to:literal, $from:literal: $($name:literal),+) => {
        owned([$((concat!($to, $name), include_str!(concat!("../../assets/", $from, $name)))),+])
    };
}

pub fn contest(seed: &str) -> Files {
    owned([
        ("contest.toml", &*template!("contest.toml").replace("@SEED@", seed)),
        ("teams.csv", template!("teams.csv")),
        ("guess.md", template!("guess.md")),
        ("submissions/bisection.c", example(Language::C, Role::Solver)),
        ("submissions/off-by-one.c", include_str!("../../assets/sources/off_by_one.c")),
    ])
}

/// The shipped contest of number games, with a private seed and its example players beside it.
pub fn classics(seed: &str) -> Files {
    let contest = with_seed(include_str!("../../assets/contests/classics.toml"), seed)
        .replace("../plugins/classics/", "examples/")
        .replace("../plugins/sources/", "examples/");
    [
        owned([("contest.toml", &contest)]),
        files!("classics/", "contests/classics/": "teams.csv", "guess.md", "eggs.md", "pay.md", "hot-cold.md", "liar.md",
            "mastermind.md", "mastermind.c"),
        files!("examples/", "sources/": "solver.c"),
        files!("examples/", "classics/":
            "eggs_best.c", "eggs_every_tenth.py", "eggs_fourteen.py",
            "guess_linear.c", "guess_optimal.c", "guess_stride.c",
            "hot_cold_best.c", "hot_cold_ends.py", "hot_cold_mirror.py",
            "liar_weights.c", "liar_best.c", "liar_thrice.c",
            "liar_twice.c", "mastermind_first_fit.c", "mastermind_knuth.c",
            "mastermind_middle_fit.c", "mastermind_pegs.c", "pay_best.c",
            "pay_leaning.py"),
        files!("examples/", "classics/":
            "eggs_minimax.c", "guess_minimax.c", "hot_cold_minimax.c", "liar_minimax.c",
            "mastermind_best.c", "pay_minimax.c"),
    ]
    .concat()
}

/// The shipped contest of interactors, with a private seed.
pub fn interactive(seed: &str) -> Files {
    let contest = with_seed(include_str!("../../assets/contests/interactive.toml"), seed);
    [
        owned([("contest.toml", &contest)]),
        files!("interactive/", "contests/interactive/":
            "teams.csv", "coins.md", "coins.py", "sort.md", "sort.c", "fox.md", "fox.cpp",
            "hide.md", "hide.py"),
        files!("interactive/players/", "contests/interactive/players/":
            "coins_one_by_one.py", "coins_by_threes.py", "coins_best.py",
            "sort_all_pairs.c", "sort_insertion.c", "sort_best.py",
            "fox_again_and_again.py", "fox_there_and_back.py", "fox_best.py",
            "hide_middle.py", "hide_one.py", "hide_best.py"),
        files!("interactive/peak/", "contests/interactive/peak/":
            "problem.yaml", "statement/problem.en.md", "output_validator/ridge.py",
            "submissions/submissions.yaml", "submissions/accepted/fibonacci.py",
            "submissions/wrong_answer/every_point.py", "submissions/wrong_answer/slopes.py",
            "data/sample/1.in", "data/sample/1.ans", "data/sample/1.interaction"),
        files!("interactive/peak/data/secret/", "contests/interactive/peak/data/secret/":
            "group1/test_group.yaml", "group1/1.in", "group1/1.ans", "group1/2.in", "group1/2.ans",
            "group2/test_group.yaml", "group2/1.in", "group2/1.ans", "group2/2.in", "group2/2.ans",
            "group3/test_group.yaml", "group3/1.in", "group3/1.ans", "group3/2.in", "group3/2.ans"),
    ]
    .concat()
}

fn with_seed(contest: &str, seed: &str) -> String {
    contest.replacen("roster =", &format!("seed = \"{seed}\"\nroster ="), 1)
}

/// Each package comes with the time limit that was inferred for it, unless it states its own.
pub fn of_packages(packages: &[(PathBuf, Option<Duration>)], seed: &str) -> Files {
    let mut contest = template!("packages.toml").replace("@SEED@", seed);
    let mut ids: Vec<String> = Vec::new();
    for (path, time) in packages {
        let stem = path.file_stem().unwrap_or("problem".as_ref()).to_string_lossy().to_lowercase();
        let mut id = stem.replace(|letter: char| !letter.is_alphanumeric() && letter != '_', "-");
        if ids.contains(&id) {
            id = format!("{id}-{}", ids.len() + 1);
        }
        let path = toml::Value::from(path.to_string_lossy().trim_start_matches("./"));
        contest += &format!("\n[[problem]]\nid = \"{id}\"\npackage = {path}\n");
        if let Some(time) = time {
            contest += &format!(
                "\n[problem.limits]\ntime = \"{time:?}\"   # inferred from its accepted submissions, on this machine\n"
            );
        }
        ids.push(id);
    }
    owned([("contest.toml", &contest)])
}

pub fn player(language: Language, role: Role) -> Files {
    [owned([(&*file_name(language), example(language, role))]), tools(language, Use::Player)]
        .concat()
}

/// A player that talks in lines. It needs no header and no other file.
pub fn program(language: Language, role: Role) -> Files {
    owned([(&*file_name(language), example_program(language, role))])
}

pub fn file_name(language: Language) -> String {
    match language {
        Language::Java => "Player.java".into(),
        _ => format!("player.{}", language.extension()),
    }
}

/// A referee, with a contest that uses it and a player to try it on.
pub fn referee(language: Language, seed: &str) -> Option<Files> {
    let name = format!("referee.{}", language.extension());
    let contest = template!("refereed.toml").replace("@SEED@", seed).replace("@REFEREE@", &name);
    let own = owned([
        ("contest.toml", &contest),
        (&name, example_referee(language)?),
        ("submissions/starter.c", example(Language::C, Role::Solver)),
    ]);
    Some([own, tools(language, Use::Referee)].concat())
}

/// An interactor, with a contest that uses it and a player to try it on.
pub fn interactor(language: Language, seed: &str) -> Option<Files> {
    let name = format!("interactor.{}", language.extension());
    let contest =
        template!("interactor.toml").replace("@SEED@", seed).replace("@INTERACTOR@", &name);
    Some(owned([
        ("contest.toml", &contest),
        (&name, example_interactor(language)?),
        ("submissions/starter.c", include_str!("../../assets/sources/treasure_hunter.c")),
    ]))
}

/// The files that an editor and the language's usual build need beside the source.
fn tools(language: Language, used_as: Use) -> Files {
    let stem = match used_as {
        Use::Player => "player",
        Use::Referee => "referee",
    };
    let for_c = |makefile, flags| match used_as {
        Use::Referee => {
            owned([("guessjudge_referee.h", REFEREE_HEADER), ("compile_flags.txt", flags)])
        }
        Use::Player => {
            owned([("guessjudge.h", HEADER), ("Makefile", makefile), ("compile_flags.txt", flags)])
        }
    };
    match language {
        Language::C | Language::Library => for_c(template!("c.mk"), "-std=gnu17\n-Wall\n"),
        Language::Cpp => for_c(template!("cpp.mk"), "-xc++\n-std=gnu++20\n-Wall\n"),
        Language::Rust => {
            let manifests = owned([
                ("Cargo.toml", &template!("Cargo.toml.in").replace("player", stem)),
                ("guessjudge-api/Cargo.toml", template!("api.toml.in")),
            ]);
            let api = API_CRATE
                .iter()
                .map(|(name, text)| (format!("guessjudge-api/src/{name}"), text.to_string()));
            manifests.into_iter().chain(api).collect()
        }
        Language::Java => Vec::new(),
        Language::Go => owned([("go.mod", "module player\n\ngo 1.19\n")]),
        Language::Python => {
            owned([("pyproject.toml", &template!("pyproject.toml.in").replace("player", stem))])
        }
    }
}

fn owned<const N: usize>(files: [(&str, &str); N]) -> Files {
    files.map(|(name, text)| (name.into(), text.into())).into()
}
