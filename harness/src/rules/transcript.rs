use serde::{Deserialize, Serialize};

use super::audit::Audit;
use super::range::truthful_reply;
use super::{Range, Reply, Rule, Secret, Verdict};

/// One finished game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Game {
    pub verdict: Verdict,
    pub message: Option<String>,
    pub range: Range,
    pub secret: i64,
    pub adversary: bool,
    pub guesses: Vec<i64>,
    pub strange: u64,
    /// What the player printed.
    pub output: String,
}

/// One guess, with all that the referee knew about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    /// Counted from 1.
    pub number: usize,
    pub guess: i64,
    pub reply: Reply,
    pub broke: Option<Rule>,
    /// The game ended on this guess, so its reply was never sent.
    pub struck_out: bool,
    pub open_before: Range,
    pub open_after: Range,
}

impl Game {
    /// Replies are truthful, so the guesses and the secret are enough to tell the game again.
    pub fn moves(&self) -> impl Iterator<Item = Move> + '_ {
        let mut audit = Audit::new(self.range);
        let mut open = self.range;
        self.guesses.iter().zip(1..).map(move |(&guess, number)| {
            let reply = truthful_reply(guess, self.secret);
            let open_before = open;
            open = open.narrowed(guess, reply);
            Move {
                number,
                guess,
                reply,
                broke: audit.inspect(guess, reply),
                struck_out: self.verdict == Verdict::StruckOut && number == self.guesses.len(),
                open_before,
                open_after: open,
            }
        })
    }

    /// Whether it is a loss in one of the games that every sample has, which give no secret away.
    pub fn is_public_loss(&self) -> bool {
        !self.verdict.is_ok()
            && (self.adversary || [self.range.min, self.range.max].contains(&self.secret))
    }

    /// A sentence that names the game, and says how it was lost.
    pub fn loss_in_words(&self) -> Option<String> {
        let occasion = match self.adversary {
            true => "Against the adversary".into(),
            false => format!("With secret {}", self.secret),
        };
        Some(format!("{occasion}, the player {}", self.message.as_ref()?))
    }

    /// What `replay` needs to play this game again.
    pub fn secret_to_replay(&self) -> Secret {
        if self.adversary { Secret::Adversary } else { Secret::Fixed(self.secret) }
    }

    #[cfg(test)]
    pub fn won(range: Range, secret: i64, guesses: Vec<i64>) -> Game {
        Game {
            verdict: Verdict::Ok,
            message: None,
            range,
            secret,
            adversary: false,
            guesses,
            strange: 0,
            output: String::new(),
        }
    }
}

impl Move {
    /// What follows the guess in a transcript.
    pub fn marks(&self) -> &'static [&'static str] {
        match (self.broke, self.struck_out) {
            (None, _) => &[],
            (Some(_), false) => &["!"],
            (Some(_), true) => &["!", "!!!"],
        }
    }

    /// Whether earlier replies had already settled this one.
    pub fn told_nothing(&self) -> bool {
        !self.open_before.contains(self.guess)
    }
}
