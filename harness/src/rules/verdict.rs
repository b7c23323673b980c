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
    pub fn in_words(self) -> &'static str {
        match self {
            Ok => "The player won every game.",
            WrongAnswer => "The player gave a wrong answer.",
            GaveUp => "The player stopped without finding the secret.",
            StruckOut => "The player made too many strange guesses.",
            Foul => "The player made a guess that the game forbids.",
            Crash => "The player crashed.",
            QueryLimit => "The player made too many queries.",
            OutputLimit => "The player printed too much.",
            TimeLimit => "The player computed for too long.",
            IdleLimit => "The player slept or waited for too long.",
            MemoryLimit => "The player used too much memory.",
            BuildError => "The source could not be built.",
            LoadError => "The file could not be loaded as a player.",
            JudgeError => "The judge failed. This is not the player's fault.",
        }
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
