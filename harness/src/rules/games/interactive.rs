//! A game that the organizer's interactor plays with a program, in lines that the judge only relays.

use guessjudge_api::abi::{GJ_REFEREED, GjRules};
use serde::{Deserialize, Serialize};

use super::refereed::Relay;
use super::{GameRules, Oracle, Referee};
use crate::rules::{Move, Possible, Range, Scenario};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Interactive {
    /// Of the interactor's files or, for a package, of all that can change a verdict.
    pub digest: String,
    /// A line that begins so is a query. If it is empty, every line that is not blank is one.
    pub query_prefix: String,
    /// The games are then a package's test cases, and not the secrets of a range.
    pub is_package: bool,
}

impl GameRules for Interactive {
    fn for_player(&self) -> GjRules {
        GjRules::new(GJ_REFEREED, 0, 0)
    }

    /// It has no guesses to rule on, so this oracle fails if it is asked.
    fn oracle<'a>(
        &self,
        _: Range,
        scenario: Scenario,
        _: Option<&'a dyn Referee>,
    ) -> Box<dyn Oracle + 'a> {
        Box::new(Relay { referee: None, secret: scenario.number() })
    }

    fn narrow(&self, _: &Possible, _: &Move, _: i32) -> Option<Possible> {
        None
    }

    fn settings(&self) -> Vec<(&'static str, String)> {
        Vec::new()
    }

    fn in_brief(&self) -> Vec<String> {
        Vec::new()
    }

    fn in_words(&self) -> Vec<String> {
        vec![
            "Hand in a program that talks with the judge on stdin and stdout, as the statement says. It must flush its output after each line, print anything else to stderr, and end with status 0.".into(),
        ]
    }

    fn reply_in_words(&self, reply: i32) -> String {
        reply.to_string()
    }
}
