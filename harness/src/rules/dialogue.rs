//! A game between a program and an interactor, as the lines that they exchanged.

use std::collections::VecDeque;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::extras::usual_suspects;
use super::{Ending, Range, SecretResult, Verdict};

/// How many bytes of a dialogue are kept. Half are from its start, and the rest from its end.
const KEPT: usize = 64 << 10;
const LONGEST_LINE: usize = KEPT / 2 - 64;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dialogue {
    /// For a win or a wrong answer, its message is the interactor's `teammessage.txt`.
    pub ending: Ending,
    pub occasion: Occasion,
    pub queries: u64,
    pub lines: Vec<Line>,
    pub cut: Option<Cut>,
    /// What the player printed on stderr.
    pub output: String,
    /// The interactor's `judgemessage.txt`, which no team may see.
    pub judge_message: String,
}

/// What the interactor made its game from.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Occasion {
    Secret(i64),
    /// A package's test case, by its path below `data`.
    Case(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    pub from: Speaker,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Speaker {
    Player,
    Interactor,
}

/// So many `lines` are left out, `after` so many that are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cut {
    pub after: usize,
    pub lines: u64,
}

impl Dialogue {
    pub fn verdict(&self) -> Verdict {
        self.ending.verdict
    }

    pub fn loss_in_words(&self) -> Option<String> {
        let start = match &self.occasion {
            Occasion::Secret(secret) => format!("With secret {secret}"),
            Occasion::Case(name) => format!("In the test case {name}"),
        };
        (!self.ending.is_win()).then(|| format!("{start}, {}", self.ending_in_words()))
    }

    pub fn ending_in_words(&self) -> String {
        let queries = crate::common::text::count(self.queries, "query", "queries");
        match (self.verdict(), &self.ending.message) {
            (Verdict::Ok, None) => format!("the player won with {queries}"),
            (Verdict::Ok, Some(said)) => {
                format!("the player won with {queries}, and the interactor says: {said}")
            }
            (Verdict::WrongAnswer, Some(said)) => format!("the interactor says: {said}"),
            (_, None) => "the interactor rejected the game".into(),
            (_, Some(what)) => format!("the player {what}"),
        }
    }

    /// `secret` stands for a test case, which has none.
    pub fn result(&self, secret: i64) -> SecretResult {
        let queries = u32::try_from(self.queries).unwrap_or(u32::MAX);
        SecretResult { secret, queries, won: self.ending.is_win(), cost: self.queries, strange: 0 }
    }

    /// Whether it is one of the games that any sample brings, which give no secret away.
    pub fn is_played_in_any_sample(&self, range: Range) -> bool {
        let Occasion::Secret(secret) = &self.occasion else { return false };
        [range.min, range.max].contains(secret) || usual_suspects(range).contains(secret)
    }
}

impl fmt::Display for Occasion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Occasion::Secret(secret) => write!(f, "secret {secret}"),
            Occasion::Case(name) => write!(f, "test case {name}"),
        }
    }
}

/// Is fed all that both sides print. It counts the queries, and keeps a bounded dialogue.
pub struct Recorder<'a> {
    query_prefix: &'a [u8],
    most_queries: u64,
    pub queries: u64,
    /// The player's unfinished line, and then the interactor's.
    open: [OpenLine; 2],
    head: Vec<Line>,
    tail: VecDeque<Line>,
    head_bytes: usize,
    tail_bytes: usize,
    left_out: u64,
}

#[derive(Default)]
struct OpenLine {
    start: Vec<u8>,
    dropped: usize,
    /// It is known to be a query, or known to be none.
    is_judged: bool,
}

impl<'a> Recorder<'a> {
    pub fn new(query_prefix: &'a str, most_queries: u64) -> Recorder<'a> {
        Recorder {
            query_prefix: query_prefix.as_bytes(),
            most_queries,
            queries: 0,
            open: Default::default(),
            head: Vec::new(),
            tail: VecDeque::new(),
            head_bytes: 0,
            tail_bytes: 0,
            left_out: 0,
        }
    }

    /// Returns how many of the bytes come before a query that is past the limit: all, if there is none.
    pub fn hear(&mut self, from: Speaker, bytes: &[u8]) -> usize {
        let mut taken = 0;
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            let text = piece.strip_suffix(b"\n").unwrap_or(piece);
            let line = &mut self.open[from as usize];
            let room = (LONGEST_LINE - line.start.len()).min(text.len());
            line.start.extend(&text[..room]);
            line.dropped += text.len() - room;
            if from == Speaker::Player && self.begins_a_query(text) {
                if self.queries == self.most_queries {
                    return taken;
                }
                self.queries += 1;
            }
            if piece.ends_with(b"\n") {
                self.end_line(from);
            }
            taken += piece.len();
        }
        taken
    }

    /// True once for each of the player's lines that is a query, as soon as that shows.
    fn begins_a_query(&mut self, newest: &[u8]) -> bool {
        let line = &mut self.open[Speaker::Player as usize];
        if line.is_judged {
            return false;
        }
        // Spaces before a line mean nothing, however many there are.
        let start = if line.dropped > 0 { newest } else { &line.start }.trim_ascii_start();
        line.is_judged = start.len() >= self.query_prefix.len().max(1);
        line.is_judged && start.starts_with(self.query_prefix)
    }

    fn end_line(&mut self, from: Speaker) {
        let OpenLine { start, dropped, .. } = std::mem::take(&mut self.open[from as usize]);
        let mut text =
            String::from_utf8_lossy(start.strip_suffix(b"\r").unwrap_or(&start)).into_owned();
        let dropped = dropped + text.len().saturating_sub(LONGEST_LINE);
        if dropped > 0 {
            text = text
                .chars()
                .scan(0, |size, letter| {
                    *size += letter.len_utf8();
                    (*size <= LONGEST_LINE).then_some(letter)
                })
                .collect();
            text += &format!(" [{dropped} bytes cut]");
        }
        let size = text.len() + 1;
        if self.tail.is_empty() && self.head_bytes + size <= KEPT / 2 {
            self.head_bytes += size;
            self.head.push(Line { from, text });
            return;
        }
        self.tail_bytes += size;
        self.tail.push_back(Line { from, text });
        while self.head_bytes + self.tail_bytes > KEPT
            && let Some(line) = self.tail.pop_front()
        {
            self.tail_bytes -= line.text.len() + 1;
            self.left_out += 1;
        }
    }

    /// Whether the player has begun a line, and not ended it.
    pub fn player_left_a_line_open(&self) -> bool {
        !self.open[Speaker::Player as usize].start.trim_ascii().is_empty()
    }

    pub fn finish(mut self) -> (Vec<Line>, Option<Cut>) {
        for from in [Speaker::Player, Speaker::Interactor] {
            if !self.open[from as usize].start.is_empty() {
                self.end_line(from);
            }
        }
        let cut =
            (self.left_out > 0).then_some(Cut { after: self.head.len(), lines: self.left_out });
        self.head.extend(self.tail);
        (self.head, cut)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::rules::seeded_cases())]

        #[test]
        fn the_count_and_the_lines_do_not_depend_on_how_the_bytes_arrive(
            text in "([ ?!a\n]{0,5}\n?){0,12}",
            prefix in "|\\?|\\?a",
            size in 1..9usize,
        ) {
            let mut recorder = Recorder::new(&prefix, u64::MAX);
            for chunk in text.as_bytes().chunks(size) {
                prop_assert_eq!(recorder.hear(Speaker::Player, chunk), chunk.len());
            }
            let is_query = |line: &&str| !line.trim().is_empty() && line.trim_start().starts_with(&prefix);
            prop_assert_eq!(recorder.queries as usize, text.lines().filter(is_query).count());
            let lines: Vec<String> = recorder.finish().0.into_iter().map(|line| line.text).collect();
            prop_assert_eq!(lines, text.lines().collect::<Vec<_>>());
        }
    }

    #[test]
    fn nothing_from_the_query_past_the_limit_is_taken() {
        let mut recorder = Recorder::new("?", 2);
        assert_eq!(recorder.hear(Speaker::Player, b"? 1\n! 2\n? 3\n? 4\n! 5\n"), 12);
    }

    #[test]
    fn a_long_dialogue_keeps_both_its_ends() {
        let mut recorder = Recorder::new("", u64::MAX);
        recorder.hear(Speaker::Interactor, &vec![0xFF; 1 << 20]);
        recorder.hear(Speaker::Interactor, b"\n");
        for number in 0..100_000 {
            recorder.hear(Speaker::Player, format!("{number}\n").as_bytes());
        }
        let (lines, cut) = recorder.finish();
        assert!(lines[0].text.ends_with("bytes cut]") && lines[lines.len() - 1].text == "99999");
        assert!(lines.iter().map(|line| line.text.len() + 1).sum::<usize>() <= KEPT);
        assert_eq!(lines.len() as u64 + cut.unwrap().lines, 100_001);
    }
}
