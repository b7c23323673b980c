//! The lines that a program and the judge exchange in a number game.

use guessjudge_api::abi::{GJ_HOT_COLD, GJ_REFEREED};
use serde::{Deserialize, Serialize};

use super::game_state::SENTENCE;
use super::{GameKind, PLAYER_SEED, Range, Role};

/// What the judge says to a program.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Words {
    /// It may hold `{min}`, `{max}` and `{seed}`. If it is empty, no line is sent.
    pub opening: String,
    pub too_high: String,
    pub too_low: String,
    pub correct: String,
    pub hotter: String,
    pub colder: String,
    pub same: String,
}

/// What one line of a program's means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Said {
    Nothing,
    Guess(i64),
    Answer(i64),
    NoMove,
}

impl Default for Words {
    fn default() -> Words {
        Words {
            opening: "{min} {max}".into(),
            too_high: "lower".into(),
            too_low: "higher".into(),
            correct: "correct".into(),
            hotter: "hotter".into(),
            colder: "colder".into(),
            same: "same".into(),
        }
    }
}

impl Words {
    pub const KEYS: [&str; 7] =
        ["opening", "too_high", "too_low", "correct", "hotter", "colder", "same"];

    /// In the order of `KEYS`.
    pub fn all(&self) -> [&str; 7] {
        let Words { opening, too_high, too_low, correct, hotter, colder, same } = self;
        [opening, too_high, too_low, correct, hotter, colder, same]
    }

    pub fn from_all(
        [opening, too_high, too_low, correct, hotter, colder, same]: [String; 7],
    ) -> Words {
        Words { opening, too_high, too_low, correct, hotter, colder, same }
    }

    pub fn opening_line(&self, range: Range) -> Option<String> {
        if self.opening.is_empty() {
            return None;
        }
        let line = self.opening.replace("{min}", &range.min.to_string());
        Some(
            line.replace("{max}", &range.max.to_string())
                .replace("{seed}", &PLAYER_SEED.to_string()),
        )
    }

    /// `reply` is its code in the ABI.
    pub fn reply_line(&self, game: &GameKind, reply: i32) -> String {
        let [below, zero, above] = match game.for_player().kind {
            GJ_REFEREED => return reply.to_string(),
            GJ_HOT_COLD => [&self.colder, &self.same, &self.hotter],
            _ => [&self.too_low, &self.correct, &self.too_high],
        };
        match reply {
            ..0 => below.clone(),
            0 => zero.clone(),
            1.. => above.clone(),
        }
    }

    /// The rules of the exchange, as sentences for a contestant.
    pub fn explained(&self, game: &GameKind, role: Role, range: Range) -> Vec<String> {
        let opening = match self.opening_line(range) {
            Some(line) => format!("A program first reads the line “{line}”."),
            None => "A program is sent no opening line.".into(),
        };
        let replies = match game.for_player().kind {
            GJ_REFEREED => "the referee's number".into(),
            GJ_HOT_COLD => format!("“{}”, “{}” or “{}”", self.hotter, self.colder, self.same),
            _ => format!(
                "“{}” if the guess is too high, “{}” if it is too low, or “{}”",
                self.too_high, self.too_low, self.correct
            ),
        };
        let end = match role {
            Role::Guesser => format!("After “{}” it exits.", self.correct),
            _ => "It names the secret with a line like “! 269”, which ends the game.".into(),
        };
        vec![
            opening,
            format!(
                "It prints each guess on a line, flushes its output, and reads the reply: {replies}."
            ),
            end,
            "Anything else that it prints must go to stderr.".into(),
        ]
    }
}

impl Said {
    pub fn in_line(line: &[u8]) -> Said {
        let Ok(line) = str::from_utf8(line.trim_ascii()) else { return Said::NoMove };
        let number = |text: &str| text.trim_ascii_start().parse().ok();
        if line.is_empty() {
            Said::Nothing
        } else if let Some(rest) = line.strip_prefix('!').or(line.strip_prefix(SENTENCE)) {
            number(rest).map_or(Said::NoMove, Said::Answer)
        } else {
            number(line.strip_prefix('?').unwrap_or(line)).map_or(Said::NoMove, Said::Guess)
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::rules::seeded_cases())]

        #[test]
        fn every_form_of_a_move_means_its_number(number: i64, before in "[ \t]{0,3}", after in "[ \t\r]{0,3}") {
            let said = |form: &str| Said::in_line(format!("{before}{form}{number}{after}").as_bytes());
            for form in ["", "?", "? "] {
                prop_assert_eq!(said(form), Said::Guess(number));
            }
            for form in ["!", "! ", "Your Number was "] {
                prop_assert_eq!(said(form), Said::Answer(number));
            }
        }
    }

    #[test]
    fn any_other_line_is_no_move() {
        for line in
            ["guess 5", "5 6", "5.0", "?", "!", "? ! 5", "99999999999999999999", "Your Number was"]
        {
            assert_eq!(Said::in_line(line.as_bytes()), Said::NoMove, "{line}");
        }
        assert_eq!(Said::in_line(b"5\xff"), Said::NoMove);
        assert_eq!(Said::in_line(b" \r"), Said::Nothing);
    }
}
