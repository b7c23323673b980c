//! A game whose replies come from the organizer's own referee.

use guessjudge_api::abi::{GJ_REFEREED, GjRules};
use serde::{Deserialize, Serialize};

use super::{GameRules, Oracle, Ruling, Unit};
use crate::rules::{Failure, Move, Possible, Range, Scenario};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Refereed {
    /// The SHA-256 of the referee's language and bytes.
    pub digest: String,
}

/// The organizer's referee, wherever it runs. It is given each game's turns in order.
pub trait Referee {
    fn rule(&self, secret: i64, guesses: &[i64]) -> Result<Ruling, Failure>;

    /// How long it has computed or slept over all its turns. Load does not stretch this.
    fn clock(&self) -> std::time::Duration;
}

pub(super) struct Relay<'a> {
    pub referee: Option<&'a dyn Referee>,
    pub secret: i64,
}

impl GameRules for Refereed {
    fn for_player(&self) -> GjRules {
        GjRules::new(GJ_REFEREED, 0, 0)
    }

    fn oracle<'a>(
        &self,
        _: Range,
        scenario: Scenario,
        referee: Option<&'a dyn Referee>,
    ) -> Box<dyn Oracle + 'a> {
        Box::new(Relay { referee, secret: scenario.number() })
    }

    fn narrow(&self, _: &Possible, _: &Move, _: i32) -> Option<Possible> {
        None
    }

    fn settings(&self) -> Vec<(&'static str, String)> {
        Vec::new()
    }

    fn in_brief(&self) -> Vec<String> {
        vec!["with the contest's own referee".into()]
    }

    fn in_words(&self) -> Vec<String> {
        vec![
            "The contest's own referee replies to each guess with a whole number. Read it with gj_check in C and C++, ask in Rust and Python, or Ask in Go.".into(),
            "A query costs 1, unless the statement says otherwise. The referee may call a guess a foul, which loses the game.".into(),
        ]
    }

    fn reply_in_words(&self, reply: i32) -> String {
        reply.to_string()
    }

    fn unit(&self) -> Unit {
        Unit::Cost
    }
}

impl Oracle for Relay<'_> {
    fn rule(&mut self, guesses: &[i64]) -> Result<Ruling, Failure> {
        let Some(referee) = self.referee else {
            return Err(Failure::Judge("the job came without its referee".into()));
        };
        referee.rule(self.secret, guesses)
    }

    fn secret(&self) -> i64 {
        self.secret
    }
}
