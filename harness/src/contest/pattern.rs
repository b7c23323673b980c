//! A problem's `files`: a path with `*`, `?`, `**` and one `{team}`.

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
    pub fn new(written: &str) -> Option<Pattern> {
        let wild = WildMatch::new_case_insensitive;
        let segment = |name: &str| match name.split_once(TEAM) {
            Some((before, after)) => Segment::Team { before: wild(before), after: wild(after) },
            None if name == "**" => Segment::AnyDepth,
            None if name.contains(['*', '?']) => Segment::Wild(wild(name)),
            None => Segment::Literal(name.into()),
        };
        let root = written.starts_with('/').then(|| Segment::Literal("/".into()));
        let segments =
            root.into_iter().chain(written.split('/').filter(|name| !name.is_empty()).map(segment));
        (written.matches(TEAM).count() == 1)
            .then(|| Pattern { written: written.into(), segments: segments.collect() })
    }
}

/// Every part of `name` that `{team}` could stand for: leftmost first, then shortest. A word or a
/// number is cut in two only where the pattern leaves no other way.
pub fn captures<'a>(name: &'a str, before: &WildMatch, after: &WildMatch) -> Vec<&'a str> {
    let cuts = || name.char_indices().map(|(at, _)| at).chain([name.len()]);
    let ends: Vec<usize> = cuts().filter(|&end| after.matches(&name[end..])).collect();
    let starts = cuts().filter(|&start| before.matches(&name[..start]));
    let spans = starts
        .flat_map(|start| ends.iter().filter(move |&&end| end > start).map(move |&end| start..end));
    let splits = |at: usize| {
        name[..at].ends_with(char::is_alphanumeric) && name[at..].starts_with(char::is_alphanumeric)
    };
    let damage =
        |span: &std::ops::Range<usize>| u8::from(splits(span.start)) + u8::from(splits(span.end));
    let spans: Vec<_> = spans.collect();
    let least = spans.iter().map(damage).min();
    spans.into_iter().filter(|span| Some(damage(span)) == least).map(|span| &name[span]).collect()
}

#[test]
fn a_wildcard_does_not_cut_an_id_in_two() {
    let read =
        |name, before, after| captures(name, &WildMatch::new(before), &WildMatch::new(after));
    assert_eq!(read("15_hw.c", "", "*.c"), ["15", "15_", "15_hw"]);
    assert_eq!(read("hw15.c", "hw", "*.c"), ["15"]);
}
