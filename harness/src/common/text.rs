//! Small helpers for text that people read.

use std::fmt::Display;
use std::path::Path;

use unicode_bidi::format_chars::{ALM, FSI, LRE, LRI, LRM, LRO, PDF, PDI, RLE, RLI, RLM, RLO};
use unicode_bidi::{BidiClass, bidi_class};

/// Whether this invisible character reorders the text around it.
pub fn is_direction_control(character: char) -> bool {
    [ALM, LRM, RLM, LRE, RLE, LRO, RLO, PDF, LRI, RLI, FSI, PDI].contains(&character)
}

fn is_right_to_left(character: char) -> bool {
    matches!(bidi_class(character), BidiClass::R | BidiClass::AL | BidiClass::AN)
}

fn is_spelt_out(character: char) -> bool {
    let is_separator = matches!(character, '\u{2028}' | '\u{2029}');
    character.is_control() || is_separator || is_direction_control(character)
}

/// Users' text on one line, with anything that could steer a terminal or a page spelt out.
pub fn line(text: impl Display) -> String {
    let mut safe = String::new();
    for character in text.to_string().chars() {
        if is_spelt_out(character) {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe
}

/// As `line`. Right-to-left text would turn a -10 that follows it into 10-, so a mark ends it.
pub fn line_before_number(text: &str) -> String {
    let mut safe = line(text);
    if safe.contains(is_right_to_left) {
        safe.push(LRM);
    }
    safe
}

/// One word of a shell command, which `line` leaves as it is.
pub fn shell_word(word: &str) -> String {
    if !word.contains(is_spelt_out)
        && let Ok(quoted) = shlex::try_quote(word)
    {
        return quoted.into();
    }
    let mut escaped = String::new();
    for character in word.chars() {
        if is_spelt_out(character) || "'\\!".contains(character) {
            for byte in character.to_string().bytes() {
                escaped += &format!("\\{byte:03o}");
            }
        } else {
            escaped.push(character);
        }
    }
    format!("$'{escaped}'")
}

pub fn shell_path(path: &Path) -> String {
    shell_word(&path.to_string_lossy())
}

/// As `line`, but it keeps line breaks and tabs.
pub fn block(text: impl Display) -> String {
    let keep_tabs = |row: &str| row.split('\t').map(line).collect::<Vec<_>>().join("\t");
    text.to_string().lines().map(keep_tabs).collect::<Vec<_>>().join("\n")
}

/// A file's name, changed if Windows takes it for a device or would drop its end.
pub fn for_windows(name: &str) -> String {
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_uppercase();
    let is_port = |kind| {
        let number = stem.strip_prefix(kind).unwrap_or_default();
        number.chars().count() == 1 && number.chars().all(char::is_numeric)
    };
    let is_device =
        ["CON", "PRN", "AUX", "NUL"].contains(&&*stem) || is_port("COM") || is_port("LPT");
    let before = if is_device { "_" } else { "" };
    let after = if name.ends_with(['.', ' ']) { "_" } else { "" };
    format!("{before}{name}{after}")
}

/// "1 game", "2 games".
pub fn count(number: impl Display, one: &str, many: &str) -> String {
    let number = number.to_string();
    format!("{number} {}", if number == "1" { one } else { many })
}

/// "`a`, `b`, `c`".
pub fn quoted_list(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| format!("`{item}`")).collect::<Vec<_>>().join(", ")
}

/// As `quoted_list`, but it names only the first ten and counts the rest.
pub fn first_few(items: impl ExactSizeIterator<Item = impl Display>) -> String {
    const SHOWN: usize = 10;
    match items.len().saturating_sub(SHOWN) {
        0 => quoted_list(items),
        more => format!("{} and {more} more", quoted_list(items.take(SHOWN))),
    }
}

/// The one of `known` that `word` is likely a misspelling of.
pub fn nearest<'a>(word: &str, known: &[&'a str]) -> Option<&'a str> {
    let word = word.to_lowercase().replace("++", "pp");
    let closeness = |candidate: &str| strsim::jaro_winkler(&word, &candidate.to_lowercase());
    let nearest = known.iter().copied().max_by(|a, b| closeness(a).total_cmp(&closeness(b)));
    nearest.filter(|nearest| closeness(nearest) > 0.75)
}

/// A cure for a word that is none of `known`: the nearest one, or else all of them.
pub fn suggest(word: &str, known: &[&str]) -> String {
    match nearest(word, known) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => format!("use one of {}", quoted_list(known)),
    }
}

/// A size as a contest file would give it.
pub fn bytes(size: u64) -> String {
    bytesize::ByteSize(size).display().iec().to_string().replace(".0 ", " ")
}

pub fn time(moment: jiff::Timestamp) -> String {
    moment.strftime("%F %T UTC").to_string()
}

#[test]
fn only_right_to_left_text_is_ended_with_a_mark() {
    assert_eq!(["دیر", "מאוחר"].map(line_before_number), ["دیر\u{200e}", "מאוחר\u{200e}"]);
    assert_eq!(["late", "迟交"].map(line_before_number), ["late", "迟交"]);
}

#[test]
fn escapes_and_direction_controls_are_spelt_out_and_other_scripts_are_not() {
    assert_eq!(line("a\u{1b}[2J\u{202e}b\n\u{9b}"), "a\\u{1b}[2J\\u{202e}b\\n\\u{9b}");
    assert_eq!(block("علی\u{200c}رضا\tx\r\ny\rz"), "علی\u{200c}رضا\tx\ny\\rz");
}
