//! A program of the organizer's: an interactor, or a package's grader.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Language;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tool {
    /// By their paths within its folder. One file alone is a folder that holds only that file.
    pub files: BTreeMap<String, Vec<u8>>,
    /// The source to start from. `None` where it has a `build` or a `run` script.
    pub main: Option<String>,
}

impl Tool {
    pub const MAX_SIZE: u64 = 32 << 20;

    /// The error says why these files are no program.
    pub fn new(files: BTreeMap<String, Vec<u8>>) -> Result<Tool, String> {
        if files.contains_key("build") || files.contains_key("run") {
            return Ok(Tool { files, main: None });
        }
        let mut sources: Vec<&str> = files.keys().map(String::as_str).collect();
        sources.retain(|name| !name.contains('/') && Tool::language_of(name).is_some());
        let Some(language) = sources.first().and_then(|name| Tool::language_of(name)) else {
            return Err("it has no C, C++, Rust or Python source, and no `run` script".into());
        };
        if sources.iter().any(|name| Tool::language_of(name) != Some(language)) {
            return Err(format!(
                "it has sources in several languages ({}); add `build` and `run` scripts",
                sources.join(", ")
            ));
        }
        let is_named_main = |name: &&str| ["__main__.py", "main.py", "main.rs"].contains(name);
        let has_main = |name: &&str| String::from_utf8_lossy(&files[*name]).contains("main");
        let main = match (&sources[..], language) {
            ([only], _) => Some(*only),
            (_, Language::C | Language::Cpp) => sources.iter().copied().find(has_main),
            _ => sources.iter().copied().find(is_named_main),
        };
        let main = main.ok_or(
            "it has several sources, and none is `__main__.py` or `main.rs`, or has a `main`",
        )?;
        if files[main].split(|&byte| byte == b'\n').next().is_some_and(is_python_2) {
            return Err(format!("{main} is for Python 2; port it to Python 3"));
        }
        Ok(Tool { main: Some(main.into()), files })
    }

    pub fn language_of(name: &str) -> Option<Language> {
        if name.ends_with(".C") {
            return Some(Language::Cpp);
        }
        let language = Language::of(name.as_ref())?;
        matches!(language, Language::C | Language::Cpp | Language::Rust | Language::Python)
            .then_some(language)
    }

    /// Scripts count as C, since they may call its compiler.
    pub fn language(&self) -> Language {
        self.main.as_deref().and_then(Tool::language_of).unwrap_or(Language::C)
    }

    /// A lone source's name is left out, so that renaming it changes no result. This is part of a job's key.
    pub fn digest(&self) -> String {
        let mut digest = Sha256::new_with_prefix(self.language().name());
        for (name, bytes) in &self.files {
            let name = if self.files.len() == 1 { "" } else { name };
            digest.update(format!("\0{name}\0{}\0", bytes.len()));
            digest.update(bytes);
        }
        hex::encode(digest.finalize())
    }
}

pub fn is_python_2(first_line: &[u8]) -> bool {
    first_line.starts_with(b"#!") && String::from_utf8_lossy(first_line).contains("python2")
}
