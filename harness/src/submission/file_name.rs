//! What a file's name says, once all that sites, browsers and editors add to it is taken off.

use std::path::Path;

use super::archive;
use crate::code::Language;
use crate::contest::Problem;

pub fn stem(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// Notepad saves `guess.py` as `guess.py.txt`, and Windows hides that it did.
pub fn without_txt(name: &str) -> String {
    let is_source = |name: &&str| {
        Language::of(Path::new(name)).is_some_and(|language| language != Language::Library)
    };
    if let Some((inner, extension)) = name.rsplit_once('.')
        && extension.eq_ignore_ascii_case("txt")
        && let Some(source) = without_counts(inner).find(is_source)
    {
        return source.into();
    }
    name.into()
}

pub fn has_language(name: &str) -> bool {
    Language::of(Path::new(&without_txt(name))).is_some()
}

/// Whether it names a source, a library or a zip.
pub fn is_code(name: &str) -> bool {
    has_language(name) || archive::is_zip(name)
}

/// The name without its counts: `main (1)-2.go` becomes `main.go`.
pub fn original(name: &str) -> String {
    let Some((stem, extension)) = name.rsplit_once('.') else { return name.into() };
    format!("{}.{extension}", without_counts(stem).last().unwrap_or(stem))
}

/// The place of the problem that this file is named for.
pub fn namesake(name: &str, problems: &[&Problem]) -> Option<usize> {
    without_counts(stem(&without_txt(name)))
        .find_map(|stem| problems.iter().position(|problem| problem.is_called(stem)))
}

/// The stem, and then that with one more count taken off each time. Canvas calls a second upload
/// of `main` `main-1`, and a browser calls a second download `main (1)`.
fn without_counts(stem: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(stem), |stem| {
        let (rest, count) = match stem.strip_suffix(')') {
            Some(open) => open.rsplit_once('(')?,
            None => stem.rsplit_once('-')?,
        };
        let rest = rest.trim_end();
        if rest.is_empty() || count.parse::<u32>().is_err() {
            return None;
        }
        Some(rest)
    })
}

#[test]
fn counts_and_a_hidden_extension_come_off() {
    for saved in ["easy.py", "easy-1-1.py", "easy (1).py", "easy(2)-1.py", "easy.py-1.TXT"] {
        assert_eq!(original(&without_txt(saved)), "easy.py", "{saved}");
    }
    for kept in ["notes.txt", "a.so.txt", "(1).py", "easy-x.py"] {
        assert_eq!(original(&without_txt(kept)), kept);
    }
}
