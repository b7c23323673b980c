//! The files that the binary carries, so that it needs no checkout.

use crate::contest::Language;
use crate::rules::Role;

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
pub const API_CRATE: Files =
    assets!("api": "lib.rs", "abi.rs", "exports.rs", "guesser.rs", "solver.rs");
pub const GO_ADAPTER: Files =
    assets!("adapters/go": "host/host.go", "solver/solver.go", "guesser/guesser.go");
pub const PYTHON_COMPILER: &str = asset!("adapters/python/compile.py");

/// A player that wins on any range.
pub fn example(language: Language, role: Role) -> &'static str {
    macro_rules! in_both_roles {
        ($extension:literal) => {
            match role {
                Role::Solver => asset!("sources/solver.", $extension),
                Role::Guesser => asset!("sources/guesser.", $extension),
            }
        };
    }
    match language {
        Language::C | Language::Library => in_both_roles!("c"),
        Language::Cpp => in_both_roles!("cpp"),
        Language::Rust => in_both_roles!("rs"),
        Language::Go => in_both_roles!("go"),
        Language::Python => in_both_roles!("py"),
    }
}
