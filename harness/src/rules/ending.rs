use serde::{Deserialize, Serialize};

use super::{MAX_SUBMISSION_QUERIES, Verdict};

/// How a game or a case ended. Only a win has no message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ending {
    pub verdict: Verdict,
    /// It goes on from "the player".
    pub message: Option<String>,
    /// It passed a limit over all games, which those before it had helped to use up.
    pub shared_limit: bool,
    /// Where in the message a line of the source belongs, if playing it again could find one.
    #[serde(skip)]
    pub line_at: Option<usize>,
}

impl Ending {
    pub const WON: Ending =
        Ending { verdict: Verdict::Ok, message: None, shared_limit: false, line_at: None };

    pub fn lost(verdict: Verdict, message: impl Into<String>) -> Ending {
        Ending { verdict, message: Some(message.into()), ..Ending::WON }
    }

    pub fn over_all_games(verdict: Verdict, what: &str) -> Ending {
        Ending { shared_limit: true, ..Ending::lost(verdict, format!("{what} over all games")) }
    }

    pub fn too_many_queries() -> Ending {
        let what = format!("made more than {MAX_SUBMISSION_QUERIES} queries");
        Ending::over_all_games(Verdict::QueryLimit, &what)
    }

    /// A loss that has a place in the source. That place goes between `what` and the `advice`.
    pub fn at_some_line(verdict: Verdict, what: &str, advice: &str) -> Ending {
        Ending { line_at: Some(what.len()), ..Ending::lost(verdict, format!("{what}{advice}")) }
    }

    /// Adds a sentence to the message of a loss.
    pub fn with_advice(mut self, advice: &str) -> Ending {
        if let Some(message) = &mut self.message {
            *message = format!("{message}. {advice}");
        }
        self
    }

    pub fn is_win(&self) -> bool {
        self.verdict.is_ok()
    }
}
