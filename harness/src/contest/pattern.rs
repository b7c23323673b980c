//! A problem's `files`: a path with `*`, `?`, `**` and one `{team}`.

use std::ops::Range;

use wildmatch::WildMatch;

const TEAM: &str = "{team}";

#[derive(Clone, Debug)]
pub struct Pattern {
    pub written: String,
    pub segments: Vec<Segment>,
}

/// One name in the path.
#[derive(Clone, Debug)]
pub enum Segment {
    Literal(String),
    Wild(WildMatch),
    /// `**`: any number of folders, or none.
    AnyDepth,
    Team {
        before: WildMatch,
        after: WildMatch,
    },
}

impl Pattern {
    /// `None` unless `{team}` is in it exactly once.
    pub fn new(written: &str) -> Option<Pattern> {
        if written.matches(TEAM).count() != 1 {
            return None;
        }
        let mut segments = Vec::new();
        if written.starts_with('/') {
            segments.push(Segment::Literal("/".into()));
        }
        segments.extend(written.split('/').filter(|name| !name.is_empty()).map(Segment::new));
        Some(Pattern { written: written.into(), segments })
    }
}

impl Segment {
    fn new(name: &str) -> Segment {
        let wild = WildMatch::new_case_insensitive;
        match name.split_once(TEAM) {
            Some((before, after)) => Segment::Team { before: wild(before), after: wild(after) },
            None if name == "**" => Segment::AnyDepth,
            None if name.contains(['*', '?']) => Segment::Wild(wild(name)),
            None => Segment::Literal(name.into()),
        }
    }
}

/// Every part of `name` that `{team}` could stand for: leftmost first, then shortest. A word or a
/// number is cut in two only where the pattern leaves no other way.
pub fn captures<'a>(name: &'a str, before: &WildMatch, after: &WildMatch) -> Vec<&'a str> {
    let cuts = || name.char_indices().map(|(at, _)| at).chain([name.len()]);
    let ends: Vec<usize> = cuts().filter(|&end| after.matches(&name[end..])).collect();
    let mut spans = Vec::new();
    for start in cuts().filter(|&start| before.matches(&name[..start])) {
        for &end in &ends {
            if end > start {
                spans.push(start..end);
            }
        }
    }
    let is_inside_a_word = |at: usize| {
        name[..at].ends_with(char::is_alphanumeric) && name[at..].starts_with(char::is_alphanumeric)
    };
    let words_cut = |span: &Range<usize>| {
        u8::from(is_inside_a_word(span.start)) + u8::from(is_inside_a_word(span.end))
    };
    let fewest = spans.iter().map(words_cut).min();
    spans.retain(|span| Some(words_cut(span)) == fewest);
    spans.into_iter().map(|span| &name[span]).collect()
}

#[test]
fn a_wildcard_does_not_cut_an_id_in_two() {
    let read =
        |name, before, after| captures(name, &WildMatch::new(before), &WildMatch::new(after));
    assert_eq!(read("15_hw.c", "", "*.c"), ["15", "15_", "15_hw"]);
    assert_eq!(read("hw15.c", "hw", "*.c"), ["15"]);
}
