//! The files that start a contest or a player. In each list, the one to open comes first.

use crate::build::{API_CRATE, HEADER, example};
use crate::contest::Language;
use crate::rules::Role;

pub type Files = Vec<(String, String)>;

macro_rules! template {
    ($name:literal) => {
        include_str!(concat!("../assets/starters/", $name))
    };
}

pub fn contest(seed: &str) -> Files {
    owned([
        ("contest.toml", &*template!("contest.toml").replace("@SEED@", seed)),
        ("teams.csv", template!("teams.csv")),
        ("guess.md", template!("guess.md")),
        ("submissions/bisection.c", example(Language::C, Role::Solver)),
        ("submissions/off-by-one.c", include_str!("../assets/sources/off_by_one.c")),
    ])
}

pub fn player(language: Language, role: Role) -> Files {
    let name = format!("player.{}", language.extension());
    let mut files = owned([(&*name, example(language, role))]);
    let for_c = |makefile: &str, flags| {
        owned([("guessjudge.h", HEADER), ("Makefile", makefile), ("compile_flags.txt", flags)])
    };
    files.extend(match language {
        Language::C | Language::Library => for_c(template!("c.mk"), "-std=gnu17\n-Wall\n"),
        Language::Cpp => for_c(template!("cpp.mk"), "-xc++\n-std=gnu++20\n-Wall\n"),
        Language::Rust => {
            let manifests = owned([
                ("Cargo.toml", template!("Cargo.toml.in")),
                ("guessjudge-api/Cargo.toml", template!("api.toml.in")),
            ]);
            let api = API_CRATE
                .iter()
                .map(|(name, text)| (format!("guessjudge-api/src/{name}"), text.to_string()));
            manifests.into_iter().chain(api).collect()
        }
        Language::Go => owned([("go.mod", "module player\n\ngo 1.19\n")]),
        Language::Python => owned([("pyproject.toml", template!("pyproject.toml.in"))]),
    });
    files
}

fn owned<const N: usize>(files: [(&str, &str); N]) -> Files {
    files.map(|(name, text)| (name.into(), text.into())).into()
}
