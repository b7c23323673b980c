use std::cmp::Ordering;
use std::fmt;

use serde::{Deserialize, Serialize, Serializer};
use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::common::text;

pub const MAX_TEAMS: usize = 20_000;

/// A team's id as it was spelt. Two spellings that people would take for one are equal.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct TeamId {
    spelling: String,
    key: String,
}

#[derive(Clone, Debug)]
pub struct Team {
    pub id: TeamId,
    pub name: String,
    /// Canvas's number for a file that the team handed in. Canvas needs it to deliver the feedback.
    pub attachment: Option<String>,
    /// The Moodle group that handed in for it. Moodle delivers feedback to that, and to no one member.
    pub group: Option<Group>,
    /// A hidden team has no rank, and is shown only to itself and the organizer.
    pub is_hidden: bool,
}

/// As its folder in a download has it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Group {
    pub name: String,
    /// Moodle's default group has none.
    pub number: Option<TeamId>,
}

impl TeamId {
    /// `None` if nothing visible is left.
    pub fn new(spelling: &str) -> Option<TeamId> {
        let folded = spelling.nfkc().collect::<String>().to_uppercase().to_lowercase();
        let letters: String = folded.chars().filter_map(unify).nfkc().collect();
        let words = letters.split_whitespace().collect::<Vec<_>>().join(" ");
        let key = TeamId::without_zero_decimals(&words).to_owned();
        if key.is_empty() {
            return None;
        }
        Some(TeamId { spelling: spelling.trim().nfc().collect(), key })
    }

    /// A spreadsheet saves the number 1001 as `1001.0` or `1001,00`.
    pub fn without_zero_decimals(id: &str) -> &str {
        for decimals in [".0", ".00", ",0", ",00"] {
            if let Some(whole) = id.strip_suffix(decimals)
                && !whole.is_empty()
                && whole.chars().all(char::is_numeric)
            {
                return whole;
            }
        }
        id
    }

    pub fn is_number(&self) -> bool {
        self.key.bytes().all(|byte| byte.is_ascii_digit())
    }

    /// The form of the id that is the same for every spelling.
    pub fn key(&self) -> &str {
        &self.key
    }

    pub fn spelling(&self) -> &str {
        &self.spelling
    }

    /// The id itself, where that is a safe name on any system. Otherwise a hash keeps the names apart.
    pub fn file_name(&self) -> String {
        let id = self.spelling();
        let mut kept = String::new();
        for (place, character) in id.char_indices().take_while(|&(place, _)| place < 200) {
            let is_safe_anywhere = character.is_alphanumeric() || character == '_';
            let is_safe_inside =
                is_combining_mark(character) || " -.@+\u{200c}".contains(character);
            let is_safe = is_safe_anywhere || (place > 0 && is_safe_inside);
            kept.push(if is_safe { character } else { '_' });
        }
        let safe = text::for_windows(&kept);
        if safe == id {
            safe
        } else {
            format!("{safe}~{}", hex::encode(&Sha256::digest(self.key())[..6]))
        }
    }
}

impl Team {
    pub fn unnamed(id: TeamId) -> Team {
        Team { name: id.spelling.clone(), id, attachment: None, group: None, is_hidden: false }
    }

    /// The team as a message names it, like "`12` (Jo Doe)".
    pub fn in_words(&self) -> String {
        if self.name == self.id.spelling {
            format!("`{}`", self.id)
        } else {
            format!("`{}` ({})", self.id, self.name)
        }
    }
}

/// Drops what cannot be seen, and merges what Arabic and Persian keyboards type differently.
fn unify(character: char) -> Option<char> {
    let digit_from = |zero: char| char::from_digit(character as u32 - zero as u32, 10);
    match character {
        '\u{200b}'..='\u{200d}' | '\u{feff}' | '\u{640}' => None,
        _ if text::is_direction_control(character) => None,
        'ي' | 'ى' => Some('ی'),
        'ك' => Some('ک'),
        '٠'..='٩' => digit_from('٠'),
        '۰'..='۹' => digit_from('۰'),
        _ => Some(character),
    }
}

impl PartialEq for TeamId {
    fn eq(&self, other: &TeamId) -> bool {
        self.key == other.key
    }
}

impl Eq for TeamId {}

impl Ord for TeamId {
    fn cmp(&self, other: &TeamId) -> Ordering {
        self.key.cmp(&other.key)
    }
}

impl PartialOrd for TeamId {
    fn partial_cmp(&self, other: &TeamId) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Serialize for TeamId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.spelling)
    }
}

impl TryFrom<String> for TeamId {
    type Error = &'static str;

    fn try_from(spelling: String) -> Result<TeamId, Self::Error> {
        TeamId::new(&spelling).ok_or("a team's id is blank")
    }
}

impl fmt::Display for TeamId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelling)
    }
}

#[test]
fn ids_match_as_people_expect() {
    let same = [
        ("Zoë", "ZOE\u{308}"),
        (" team  one ", "Team\u{a0}One"),
        ("Straße", "STRASSE"),
        ("علي كريمي", "علی کریمی"),
        ("\u{200f}۰۱۲", "012"),
        ("1001.0", "1001"),
    ];
    for (one, other) in same {
        assert_eq!(TeamId::new(one), TeamId::new(other));
    }
    for (one, other) in [("007", "7"), ("zoe", "zoë"), ("a b", "ab"), ("v1.0", "v1")] {
        assert_ne!(TeamId::new(one), TeamId::new(other));
    }
    assert_eq!(TeamId::new(" \u{200b}"), None);
}
