use std::path::Path;

use serde::{Deserialize, Serialize};

/// The form in which a player is handed in.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    clap::ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub enum Language {
    #[value(skip)]
    Library,
    C,
    #[value(alias = "c++")]
    Cpp,
    Rust,
    Go,
    Python,
    Java,
}

use Language::*;

impl Language {
    pub const ALL: [Language; 7] = [Library, C, Cpp, Rust, Go, Python, Java];
    pub const SOURCES: [Language; 6] = [C, Cpp, Rust, Go, Python, Java];

    /// By the file's extension. Other systems' libraries count, so that they get a verdict.
    pub fn of(path: &Path) -> Option<Language> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "dll" | "dylib" => Some(Library),
            "cc" | "cxx" | "c++" => Some(Cpp),
            other => Language::ALL.into_iter().find(|language| language.extension() == other),
        }
    }

    /// A file that was handed in by name is tried as a library if it is of no known kind.
    pub fn to_try(name: &str) -> Language {
        Language::of(Path::new(name)).unwrap_or(Library)
    }

    pub fn name(self) -> &'static str {
        match self {
            Library => "library",
            C => "c",
            Cpp => "cpp",
            Rust => "rust",
            Go => "go",
            Python => "python",
            Java => "java",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Library => "shared library",
            C => "C",
            Cpp => "C++",
            Rust => "Rust",
            Go => "Go",
            Python => "Python",
            Java => "Java",
        }
    }

    pub fn extension(self) -> &'static str {
        match self {
            Library => "so",
            C => "c",
            Cpp => "cpp",
            Rust => "rs",
            Go => "go",
            Python => "py",
            Java => "java",
        }
    }

    /// The largest file that is accepted, in bytes.
    pub fn max_size(self) -> u64 {
        if self == Library { 64 << 20 } else { 1 << 20 }
    }

    /// "C (.c), Go (.go)".
    pub fn list(languages: &[Language]) -> String {
        let describe =
            |language: &Language| format!("{} (.{})", language.title(), language.extension());
        languages.iter().map(describe).collect::<Vec<_>>().join(", ")
    }
}

/// Names the language of a file that people hand in to other judges, and that we cannot run.
pub(super) fn not_judged(name: &str) -> Option<&'static str> {
    Some(match Path::new(name).extension()?.to_str()?.to_ascii_lowercase().as_str() {
        "js" | "mjs" => "JavaScript",
        "ts" => "TypeScript",
        "kt" | "kts" => "Kotlin",
        "cs" => "C#",
        "fs" => "F#",
        "scala" => "Scala",
        "hs" => "Haskell",
        "ml" => "OCaml",
        "rb" => "Ruby",
        "php" => "PHP",
        "pl" => "Perl",
        "lua" => "Lua",
        "pas" => "Pascal",
        "swift" => "Swift",
        "dart" => "Dart",
        "jl" => "Julia",
        "zig" => "Zig",
        "sh" => "a shell script",
        "class" | "jar" => "compiled Java",
        _ => return None,
    })
}
