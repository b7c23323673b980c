//! The auditor's role: a student's function plays a scripted generator, and returns its transcript.

mod cases;

use guessjudge_api::abi::{GJ_TOO_HIGH, GJ_TOO_LOW};
use serde::{Deserialize, Serialize};

pub use cases::all_cases;

use super::audit::Audit;
use super::games::compare;
use super::{AuditRule, Ending, Move, Range, Verdict};

const STRIKES: usize = 3;
/// All of a case must fit in the smallest pipe.
pub const MAX_CASE_GUESSES: usize = 1020;
/// So many rising guesses in a row are written as `A..B`.
const LONG_RUN: usize = 12;
/// How many items of a long list are shown.
const SHOWN_ITEMS: usize = 24;

/// What a generator guesses, whatever it is told.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Case {
    pub range: Range,
    pub secret: i64,
    pub guesses: Vec<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    /// No guess is strange.
    Clean,
    /// Only this rule is broken, and fewer than three times.
    Only(AuditRule),
    Strikes,
}

/// A set of groups, with one bit for each of `Group::ALL`. It is stored so.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Groups(pub u8);

/// A case, and how an auditor fared in it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayedCase {
    pub case: Case,
    pub conduct: Conduct,
    pub ending: Ending,
    /// What the auditor printed.
    pub output: String,
}

/// What an auditor did with a case. Values are as Python writes them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Conduct {
    /// What it called the generator with, if it did.
    pub arguments: Option<String>,
    pub replies: Vec<String>,
    /// The items of the list that it returned.
    pub items: Vec<String>,
    /// What it returned, if that is no list.
    pub instead: Option<String>,
    pub printed: bool,
    /// It started the generator more than once. The arguments and replies are the first one's.
    pub restarts: bool,
    /// All this is from its second call in one process, after a first that was right.
    pub is_second_call: bool,
}

impl Group {
    pub const ALL: [Group; 6] = [
        Group::Clean,
        Group::Only(AuditRule::AfterCorrect),
        Group::Only(AuditRule::OutOfRange),
        Group::Only(AuditRule::NotLower),
        Group::Only(AuditRule::NotHigher),
        Group::Strikes,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Group::Clean => "clean",
            Group::Only(rule) => rule.name(),
            Group::Strikes => "strikes",
        }
    }
}

impl Groups {
    pub fn iter(self) -> impl Iterator<Item = Group> {
        Group::ALL
            .into_iter()
            .zip(0..)
            .filter(move |(_, bit)| self.0 >> bit & 1 == 1)
            .map(|(group, _)| group)
    }

    pub fn shared_with(self, other: Groups) -> Option<Groups> {
        Some(Groups(self.0 & other.0)).filter(|shared| shared.0 != 0)
    }

    /// `None` for no group.
    pub fn of(groups: &[Group]) -> Option<Groups> {
        if groups.is_empty() {
            return None;
        }
        let bits =
            Group::ALL.iter().zip(0..).map(|(group, bit)| u8::from(groups.contains(group)) << bit);
        Some(Groups(bits.sum()))
    }
}

impl Case {
    pub fn guesses_in_brief(&self, separator: &str) -> String {
        let mut parts = Vec::new();
        for run in self.guesses.chunk_by(|one, next| one.checked_add(1) == Some(*next)) {
            match run {
                [first, .., last] if run.len() >= LONG_RUN => {
                    parts.push(format!("{first}..{last}"))
                }
                _ => parts.extend(run.iter().map(i64::to_string)),
            }
        }
        parts.join(separator)
    }

    /// The places in both lists that are worth showing: all, or those around where they part.
    pub fn shown_places(&self, returned: &[String]) -> std::ops::Range<usize> {
        let all = self.items().len().max(returned.len());
        let around = self.parting(returned).map_or(all, |place| place + SHOWN_ITEMS / 4);
        let end = around.max(SHOWN_ITEMS).min(all);
        end.saturating_sub(SHOWN_ITEMS)..end
    }

    /// As the judge itself audits them, up to the third strike.
    pub fn moves(&self) -> Vec<Move> {
        let mut audit = Audit::new(self.range, &AuditRule::ALL);
        let mut moves: Vec<Move> = Vec::new();
        let mut strikes = 0;
        for (&guess, number) in self.guesses.iter().zip(1..) {
            let reply = compare(guess, self.secret);
            let previous = moves.last().map(|played| played.guess);
            let broke = audit.inspect(guess, reply);
            strikes += usize::from(broke.is_some());
            let reply = (strikes < STRIKES).then_some(reply);
            moves.push(Move { number, guess, previous, reply, cost: 1, is_lie: false, broke });
            if strikes == STRIKES {
                break;
            }
        }
        moves
    }

    /// The right list's items, each with the move that it is about.
    pub fn items(&self) -> Vec<(String, Move)> {
        let of_move = |played: Move| {
            let marks = played.marks().iter().map(|mark| format!("'{mark}'"));
            [played.guess.to_string()].into_iter().chain(marks).map(move |item| (item, played))
        };
        self.moves().into_iter().flat_map(of_move).collect()
    }

    pub fn group(&self) -> Group {
        match self.moves().iter().filter_map(|played| played.broke).collect::<Vec<_>>()[..] {
            [] => Group::Clean,
            [rule] => Group::Only(rule),
            [one, other] if one == other => Group::Only(one),
            _ => Group::Strikes,
        }
    }

    /// Where a returned list first differs from the right one, counted from 0.
    pub fn parting(&self, returned: &[String]) -> Option<usize> {
        let right = self.items();
        (0..right.len().max(returned.len()))
            .find(|&place| right.get(place).map(|item| &item.0) != returned.get(place))
    }

    pub fn grade(&self, conduct: &Conduct) -> Ending {
        let shown = self.shown_places(&conduct.items);
        let list = |items: &[String]| {
            let before = if shown.start > 0 { "…, " } else { "" };
            let after = if shown.end < items.len() { ", …" } else { "" };
            let items = items.get(shown.start..shown.end.min(items.len())).unwrap_or_default();
            format!("[{before}{}{after}]", items.join(", "))
        };
        let right = list(&self.items().into_iter().map(|item| item.0).collect::<Vec<_>>());
        let arguments = format!("({}, {})", self.range.min, self.range.max);
        let mut faults = Vec::new();
        if let Some(given) = &conduct.arguments
            && *given != arguments
        {
            faults.push(format!("called the generator with {given}, not {arguments}"));
        }
        if conduct.restarts {
            faults.push("started the generator more than once, and must play just one".into());
        }
        faults.extend(self.wrong_reply(conduct));
        if conduct.printed {
            faults.push("printed during the call, and must print nothing".into());
        }
        if let Some(other) = &conduct.instead {
            faults.push(format!("returned {other}, which is no list"));
        } else if let Some(place) = self.parting(&conduct.items) {
            let item = place + 1;
            faults.push(format!(
                "returned a wrong list, which parts from the right one at item {item}"
            ));
        }
        if faults.is_empty() {
            return Ending::WON;
        }
        let returned = conduct.instead.clone().unwrap_or_else(|| list(&conduct.items));
        Ending::lost(
            Verdict::WrongAnswer,
            format!("{}:\nreturned  {returned}\nright     {right}", faults.join("; and it ")),
        )
    }

    /// From the third strike on, a reply may be left out.
    fn wrong_reply(&self, conduct: &Conduct) -> Option<String> {
        let due = self.moves().iter().filter(|played| played.reply.is_some()).count();
        self.guesses.iter().zip(&conduct.replies).enumerate().find_map(|(place, (&guess, sent))| {
            let right = match compare(guess, self.secret) {
                GJ_TOO_HIGH => "'G'",
                GJ_TOO_LOW => "'L'",
                _ => "'E'",
            };
            let hint =
                if sent == "None" { " (`next` and `for` send None; use `send`)" } else { "" };
            (sent != right && (place < due || sent != "None")).then(|| {
                format!(
                    "sent the wrong reply {sent} to the guess {guess}, in place of {right}{hint}"
                )
            })
        })
    }
}

impl PlayedCase {
    pub fn loss_in_words(&self) -> Option<String> {
        let Case { range, secret, .. } = self.case;
        let guesses = self.case.guesses_in_brief(", ");
        let call = if self.conduct.is_second_call { ", when called a second time," } else { "" };
        let what = self.ending.message.as_ref()?;
        Some(format!(
            "On {range}, with secret {secret} and the guesses [{guesses}], the auditor{call} {what}"
        ))
    }
}
