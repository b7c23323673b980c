//! Tells by its bytes what a file is, where its name misleads.

use infer::MatcherType;

use crate::code::Language;

/// Words that give a source's language away. An earlier line wins.
const MARKS: [(Language, &[&str]); 6] = [
    (Language::Java, &["import java.", "static void main", "System.out."]),
    (Language::Rust, &["guessjudge_api", "fn main("]),
    (Language::Go, &["func GuessMyNumber", "func GuessGenerator", "package main"]),
    (Language::Cpp, &["std::", "using namespace", "extern \"C\"", "<iostream>", "<bits/stdc++.h>"]),
    (Language::C, &["#include", "gj_solve_v1", "gj_guesser_next_v1"]),
    (Language::Python, &["def ", "import "]),
];

/// Says what a file that was taken for a library is instead, and what to do.
pub fn instead_of_a_library(bytes: &[u8]) -> Option<String> {
    instead_of_code(bytes).or_else(|| Some(rename(&as_text(bytes)?)))
}

/// The same for a file that is neither a library nor a source.
pub fn instead_of_code(bytes: &[u8]) -> Option<String> {
    let text = as_text(bytes);
    let is_notebook = |text: &String| text.starts_with('{') && text.contains("\"nbformat\"");
    if text.as_ref().is_some_and(is_notebook) {
        return Some(
            "it is a Jupyter notebook. Put its code in a .py file, and hand that in.".into(),
        );
    }
    let kind = infer::get(bytes)?;
    let format = kind.extension().to_uppercase();
    let copy =
        "Save the code itself as plain text, with its language's extension, and hand that in.";
    match (kind.matcher_type(), kind.extension()) {
        (MatcherType::Doc | MatcherType::Book, _) | (_, "pdf" | "rtf" | "ps" | "html") => {
            Some(format!("it is a document ({format}). {copy}"))
        }
        // Some formats begin with two letters that a source may begin with too.
        _ if text.is_some() => None,
        // Older Office files share this container.
        (_, "msi") => Some(format!("it is an Office document. {copy}")),
        (MatcherType::Image, _) => Some(format!("it is a picture ({format}). {copy}")),
        (_, "zip" | "tar" | "gz" | "bz2" | "xz" | "zst" | "7z" | "rar" | "lz" | "lz4" | "Z") => {
            Some(format!(
                "it is an archive ({format}). Unpack it, and hand in the player's one file."
            ))
        }
        _ => None,
    }
}

fn rename(text: &str) -> String {
    let hidden = "Your system may be hiding a last extension, such as .txt.";
    match MARKS.iter().find(|(_, marks)| marks.iter().any(|mark| text.contains(mark))) {
        Some((language, _)) => format!(
            "it looks like {} source, but its name does not end in .{}. Rename it so that it does. {hidden}",
            language.title(),
            language.extension()
        ),
        None => format!(
            "it is text, not a shared library. If it is a source, end its name as one of these: {}. {hidden}",
            Language::list(&Language::SOURCES)
        ),
    }
}

/// Good enough to find ASCII words in, whatever the encoding.
fn as_text(bytes: &[u8]) -> Option<String> {
    let is_utf16 = matches!(bytes, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]);
    let start = bytes.iter().take(Language::C.max_size() as usize);
    let kept: Vec<u8> = start.copied().filter(|&byte| !(is_utf16 && byte == 0)).collect();
    let is_binary = |byte: &u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
    (is_utf16 || !kept.iter().any(is_binary)).then(|| String::from_utf8_lossy(&kept).into())
}
