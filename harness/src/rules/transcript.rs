use serde::{Deserialize, Serialize};

use super::audit::Audit;
use super::games::compare;
use super::{Play, Possible, Range, Rule, Secret, Verdict};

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
    /// `None` where the game ended on this guess.
    pub reply: Option<i32>,
    pub broke: Option<Rule>,
}

/// A move, with what it taught.
#[derive(Clone, Debug)]
pub struct Step {
    pub played: Move,
    pub before: Possible,
    pub after: Possible,
}

impl Game {
    /// The replies that were sent.
    pub fn replies(&self) -> impl Iterator<Item = i32> + '_ {
        let answered = self.guesses.len() - usize::from(self.verdict == Verdict::StruckOut);
        self.guesses[..answered].iter().map(|&guess| compare(guess, self.secret))
    }

    pub fn moves<'a>(&'a self, play: &Play) -> impl Iterator<Item = Move> + use<'a> {
        let (mut audit, mut replies) = (Audit::new(self.range, play.game.audit()), self.replies());
        self.guesses.iter().zip(1..).map(move |(&guess, number)| {
            let reply = replies.next();
            Move { number, guess, reply, broke: audit.inspect(guess, reply.unwrap_or_default()) }
        })
    }

    pub fn steps<'a>(&'a self, play: &'a Play) -> impl Iterator<Item = Step> + 'a {
        let mut possible = Possible::all(self.range);
        self.moves(play).map(move |played| {
            let before = possible.clone();
            if let Some(reply) = played.reply {
                possible = play.game.narrow(&before, &played, reply);
            }
            Step { played, before, after: possible.clone() }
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
        match (self.broke, self.reply) {
            (None, _) => &[],
            (Some(_), Some(_)) => &["!"],
            (Some(_), None) => &["!", "!!!"],
        }
    }
}
