//! A game or an auditor's case as it is stored. Both have one form, since the first auditors were
//! kept as games. As in `format`, no name here may change.

use serde::{Deserialize, Serialize};

use crate::rules::{Case, Conduct, Ending, Game, PlayedCase, Range, Verdict, Witness};

#[derive(Serialize, Deserialize)]
pub struct StoredGame {
    verdict: Verdict,
    message: Option<String>,
    range: StoredRange,
    secret: i64,
    adversary: bool,
    guesses: Vec<i64>,
    strange: u64,
    output: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    replies: Option<Vec<i32>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    costs: Option<Vec<u64>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    texts: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lies: Option<Vec<u32>>,
    /// Only a case has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    conduct: Option<StoredConduct>,
    #[serde(skip_serializing_if = "Option::is_none")]
    named: Option<i64>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    shared_limit: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct StoredRange {
    pub min: i64,
    pub max: i64,
}

#[derive(Default, Serialize, Deserialize)]
struct StoredConduct {
    arguments: Option<String>,
    replies: Vec<String>,
    items: Vec<String>,
    instead: Option<String>,
    printed: bool,
    #[serde(default)]
    restarts: bool,
    #[serde(default)]
    is_second_call: bool,
}

impl StoredGame {
    fn new(
        ending: Ending,
        range: Range,
        secret: i64,
        guesses: Vec<i64>,
        output: String,
    ) -> StoredGame {
        StoredGame {
            verdict: ending.verdict,
            message: ending.message,
            range: StoredRange { min: range.min, max: range.max },
            secret,
            adversary: false,
            guesses,
            strange: 0,
            output,
            replies: None,
            costs: None,
            texts: Vec::new(),
            lies: None,
            conduct: None,
            named: None,
            shared_limit: ending.shared_limit,
        }
    }

    fn ending(&self) -> Ending {
        // Earlier releases told of a limit over all games in the message alone.
        let message = self.message.as_deref().unwrap_or_default();
        let says_shared =
            message.ends_with(" over all games") || message.starts_with("brought the games to");
        Ending {
            verdict: self.verdict,
            message: self.message.clone(),
            shared_limit: self.shared_limit || self.verdict.stops_submission() && says_shared,
            line_at: None,
        }
    }

    fn range(&self) -> Range {
        Range { min: self.range.min, max: self.range.max }
    }
}

impl From<&Game> for StoredGame {
    fn from(game: &Game) -> StoredGame {
        let Game {
            ending,
            range,
            secret,
            adversary,
            guesses,
            strange,
            output,
            replies,
            costs,
            texts,
            lies,
            named,
        } = game.clone();
        let base = StoredGame::new(ending, range, secret, guesses, output);
        StoredGame { adversary, strange, replies, costs, texts, lies, named, ..base }
    }
}

impl From<StoredGame> for Game {
    fn from(stored: StoredGame) -> Game {
        let (ending, range) = (stored.ending(), stored.range());
        let StoredGame {
            secret,
            adversary,
            guesses,
            strange,
            output,
            replies,
            costs,
            texts,
            lies,
            named,
            ..
        } = stored;
        Game {
            ending,
            range,
            secret,
            adversary,
            guesses,
            strange,
            output,
            replies,
            costs,
            texts,
            lies,
            named,
        }
    }
}

impl From<&PlayedCase> for StoredGame {
    fn from(played: &PlayedCase) -> StoredGame {
        let PlayedCase { case, conduct, ending, output } = played.clone();
        let Conduct { arguments, replies, items, instead, printed, restarts, is_second_call } =
            conduct;
        let conduct = Some(StoredConduct {
            arguments,
            replies,
            items,
            instead,
            printed,
            restarts,
            is_second_call,
        });
        StoredGame {
            conduct,
            ..StoredGame::new(ending, case.range, case.secret, case.guesses, output)
        }
    }
}

impl From<StoredGame> for PlayedCase {
    fn from(stored: StoredGame) -> PlayedCase {
        let (ending, range) = (stored.ending(), stored.range());
        let StoredConduct { arguments, replies, items, instead, printed, restarts, is_second_call } =
            stored.conduct.unwrap_or_default();
        PlayedCase {
            case: Case { range, secret: stored.secret, guesses: stored.guesses },
            conduct: Conduct {
                arguments,
                replies,
                items,
                instead,
                printed,
                restarts,
                is_second_call,
            },
            ending,
            output: stored.output,
        }
    }
}

impl From<StoredGame> for Witness {
    fn from(stored: StoredGame) -> Witness {
        if stored.conduct.is_some() {
            Witness::Case(stored.into())
        } else {
            Witness::Game(stored.into())
        }
    }
}

#[test]
fn a_game_and_a_case_are_stored_as_they_were_released() {
    let start = r#"{"verdict":"time-limit","message":"m","range":{"min":1,"max":9},"secret":2,"#;
    let game = concat!(
        r#""adversary":true,"guesses":[5],"strange":1,"output":"o","replies":[1],"costs":[3],"lies":[1],"#,
        r#""named":4,"shared_limit":true}"#,
    );
    let case = concat!(
        r#""adversary":false,"guesses":[5],"strange":0,"output":"o","conduct":{"arguments":"(1, 9)","#,
        r#""replies":["'G'"],"items":["5"],"instead":null,"printed":true,"restarts":false,"is_second_call":true}}"#,
    );
    for (rest, is_case) in [(game, false), (case, true)] {
        let released = format!("{start}{rest}");
        let witness = Witness::from(serde_json::from_str::<StoredGame>(&released).unwrap());
        assert_eq!(matches!(witness, Witness::Case(_)), is_case);
        assert_eq!(
            serde_json::to_string(&super::stored_dialogue::StoredWitness::from(&witness)).unwrap(),
            released
        );
    }
}
