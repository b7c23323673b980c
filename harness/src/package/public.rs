//! The parts of a package that teams may see: its name, statement, sample talks and attachments.

use super::Package;
use crate::rules::{Line, Speaker};

const STATEMENTS: [&str; 2] = ["statement", "problem_statement"];
const MAX_TEXT: u64 = 1 << 20;

impl Package {
    pub fn name(&self) -> Option<String> {
        self.config.name.clone().or_else(|| {
            // A legacy package may have its name in its TeX alone.
            let bytes = self.files.read(&self.statement_as("tex")?, MAX_TEXT).ok()?;
            let tex = String::from_utf8_lossy(&bytes);
            let plain =
                tex.split_once("plainproblemname:").and_then(|(_, rest)| rest.lines().next());
            let name =
                plain.or_else(|| Some(tex.split_once("\\problemname{")?.1.split_once('}')?.0))?;
            Some(name.trim().to_owned()).filter(|name| !name.is_empty())
        })
    }

    /// The path of a Markdown or a PDF statement. One in English goes first.
    pub fn statement(&self) -> Option<String> {
        let found = ["md", "pdf"].map(|extension| self.statement_as(extension));
        found.into_iter().flatten().min_by_key(|path| !is_english(path))
    }

    fn statement_as(&self, extension: &str) -> Option<String> {
        let mut found = Vec::new();
        for folder in STATEMENTS {
            for name in self.files.children(folder) {
                if name.starts_with("problem.") && name.rsplit('.').next() == Some(extension) {
                    found.push(format!("{folder}/{name}"));
                }
            }
        }
        found.into_iter().min_by_key(|path| !is_english(path))
    }

    /// The talks that the `.interaction` files show.
    pub fn sample_talks(&self) -> Vec<Vec<Line>> {
        let mut talks = Vec::new();
        for (path, _) in self.files.below("data/sample") {
            if path.ends_with(".interaction")
                && let Ok(bytes) = self.files.read(&format!("data/sample/{path}"), MAX_TEXT)
            {
                talks.push(
                    String::from_utf8_lossy(&bytes).lines().filter_map(line_of_a_talk).collect(),
                );
            }
        }
        talks
    }

    /// Each by its path within `attachments`.
    pub fn attachments(&self) -> impl Iterator<Item = &str> {
        self.files.below("attachments").map(|(path, _)| path)
    }
}

fn is_english(path: &str) -> bool {
    path.contains("/problem.en") || path.matches('.').count() == 1
}

fn line_of_a_talk(line: &str) -> Option<Line> {
    let from = match line.chars().next()? {
        '>' => Speaker::Player,
        '<' => Speaker::Interactor,
        _ => return None,
    };
    Some(Line { from, text: line[1..].into() })
}
