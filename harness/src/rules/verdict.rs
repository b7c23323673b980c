use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Ok,
    WrongAnswer,
    GaveUp,
    StruckOut,
    Foul,
    Crash,
    QueryLimit,
    OutputLimit,
    TimeLimit,
    IdleLimit,
    MemoryLimit,
    BuildError,
    LoadError,
    JudgeError,
}

use Verdict::*;

impl Verdict {
    pub const ALL: [Verdict; 14] = [
        Ok,
        WrongAnswer,
        GaveUp,
        StruckOut,
        Foul,
        Crash,
        QueryLimit,
        OutputLimit,
        TimeLimit,
        IdleLimit,
        MemoryLimit,
        BuildError,
        LoadError,
        JudgeError,
    ];

    pub fn is_ok(self) -> bool {
        self == Ok
    }

    /// Whether no further game is played after this one.
    pub fn stops_submission(self) -> bool {
        matches!(self, QueryLimit | OutputLimit | TimeLimit | IdleLimit | MemoryLimit)
    }

    pub fn name(self) -> &'static str {
        match self {
            Ok => "ok",
            WrongAnswer => "wrong-answer",
            GaveUp => "gave-up",
            StruckOut => "struck-out",
            Foul => "foul",
            Crash => "crash",
            QueryLimit => "query-limit",
            OutputLimit => "output-limit",
            TimeLimit => "time-limit",
            IdleLimit => "idle-limit",
            MemoryLimit => "memory-limit",
            BuildError => "build-error",
            LoadError => "load-error",
            JudgeError => "judge-error",
        }
    }

    /// A sentence that says nothing of any one game.
    pub fn in_words(self) -> String {
        self.said_of("player", "game")
    }

    /// The same of someone else, who wins or loses something other than a game.
    pub fn said_of(self, who: &str, what: &str) -> String {
        let did = match self {
            Ok => &format!("won every {what}"),
            WrongAnswer => "gave a wrong answer",
            GaveUp => "stopped without telling the judge the secret",
            StruckOut => "made too many strange guesses",
            Foul => "made a guess that the game forbids",
            Crash => "crashed",
            QueryLimit => "made too many queries",
            OutputLimit => "printed too much",
            TimeLimit => "computed for too long",
            IdleLimit => "slept or waited for too long",
            MemoryLimit => "used too much memory",
            BuildError => return "The source could not be built.".into(),
            LoadError => return "The file could not be loaded as a player.".into(),
            JudgeError => return "The judge failed. This is not the player's fault.".into(),
        };
        format!("The {who} {did}.")
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

#[test]
fn a_verdict_has_one_name_in_text_and_json() {
    for verdict in Verdict::ALL {
        assert_eq!(serde_json::to_value(verdict).unwrap(), verdict.name());
    }
}
