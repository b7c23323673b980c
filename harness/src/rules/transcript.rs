use serde::{Deserialize, Serialize};

use super::audit::Audit;
use super::extras::{FIRST_GUESSES, usual_suspects};
use super::games::compare;
use super::{AuditRule, Ending, GamePlan, Possible, Range, Scenario, Secret, Verdict};

/// One finished game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Game {
    pub ending: Ending,
    pub range: Range,
    pub secret: i64,
    pub adversary: bool,
    pub guesses: Vec<i64>,
    pub strange: u64,
    /// What the player printed.
    pub output: String,
    /// Those that were sent. The plain game's follow from its secret.
    pub replies: Option<Vec<i32>>,
    /// Of each guess, where one may cost more or less than 1.
    pub costs: Option<Vec<u64>>,
    /// The referee's words on each guess, as far as the last that has any.
    pub texts: Vec<String>,
    /// The queries that were lied to, from 1, where the judge may lie.
    pub lies: Option<Vec<u32>>,
    /// The number in a wrong answer.
    pub named: Option<i64>,
}

/// One guess, with all that the referee knew about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    /// Counted from 1.
    pub number: usize,
    pub guess: i64,
    pub previous: Option<i64>,
    /// `None` where the game ended on this guess.
    pub reply: Option<i32>,
    pub cost: u64,
    pub is_lie: bool,
    pub broke: Option<AuditRule>,
}

/// A move, with the secrets that were possible, if the judge can tell.
#[derive(Clone, Debug)]
pub struct Step {
    pub played: Move,
    pub before: Option<Possible>,
    pub after: Option<Possible>,
}

impl Game {
    pub fn verdict(&self) -> Verdict {
        self.ending.verdict
    }

    /// The replies that were sent.
    pub fn replies(&self) -> impl Iterator<Item = i32> + '_ {
        let answered = match self.replies {
            Some(_) => 0,
            None => self.guesses.len() - usize::from(self.verdict() == Verdict::StruckOut),
        };
        let truthful = self.guesses[..answered].iter().map(|&guess| compare(guess, self.secret));
        self.replies.iter().flatten().copied().chain(truthful)
    }

    pub fn cost(&self) -> u64 {
        let sum = |costs: &Vec<u64>| costs.iter().copied().fold(0, u64::saturating_add);
        self.costs.as_ref().map_or(self.guesses.len() as u64, sum)
    }

    /// `query` is counted from 1.
    pub fn text_of(&self, query: usize) -> Option<&str> {
        self.texts.get(query - 1).map(String::as_str).filter(|text| !text.is_empty())
    }

    pub fn moves<'a>(&'a self, play: &GamePlan) -> impl Iterator<Item = Move> + use<'a> {
        let mut audit = Audit::new(self.range, play.game.audit());
        let mut replies = self.replies();
        self.guesses.iter().enumerate().map(move |(made, &guess)| {
            let reply = replies.next();
            let is_foul = reply.is_none() && self.verdict() == Verdict::Foul;
            let broke = audit.inspect(guess, reply.unwrap_or_default());
            Move {
                number: made + 1,
                guess,
                previous: self.guesses[..made].last().copied(),
                reply,
                cost: self.costs.as_ref().map_or(1, |costs| costs[made]),
                is_lie: self.lies.iter().flatten().any(|&query| query as usize == made + 1),
                broke: if is_foul { None } else { broke },
            }
        })
    }

    pub fn steps<'a>(&'a self, play: &'a GamePlan) -> impl Iterator<Item = Step> + 'a {
        let mut possible = Some(Possible::all(self.range));
        self.moves(play).map(move |played| {
            let before = possible.clone();
            if let Some((before, reply)) = before.as_ref().zip(played.reply) {
                possible = play.game.narrow(before, &played, reply);
            }
            match &possible {
                Some(after) => Step { played, before, after: Some(after.clone()) },
                None => Step { played, before: None, after: None },
            }
        })
    }

    /// What the player did after its last reply: the number that it named, or else how it failed.
    pub fn last_move(&self) -> Result<i64, &'static str> {
        if self.verdict().is_ok() {
            return Ok(self.secret);
        }
        self.named.ok_or(self.verdict().name())
    }

    /// Whether it is a loss in one of the games that any sample brings, which give no secret away.
    pub fn is_public_loss(&self, play: &GamePlan, is_reproducible: bool) -> bool {
        let Game { range, secret, .. } = self;
        let is_always_played = self.adversary
            || [range.min, range.max].contains(secret)
            || usual_suspects(*range).contains(secret);
        // Only then are a player's first guesses so few that all of them are played.
        let are_few = is_reproducible && play.game.compares_truthfully();
        let is_own_guess = self.guesses.iter().take(FIRST_GUESSES).any(|guess| guess == secret);
        !self.verdict().is_ok() && (is_always_played || are_few && is_own_guess)
    }

    /// A sentence that names the game, and says how it was lost.
    pub fn loss_in_words(&self) -> Option<String> {
        let occasion = if self.adversary {
            "Against the adversary".into()
        } else {
            format!("With secret {}", self.secret)
        };
        let lies = self.lies_in_words().map(|lies| format!(" and {lies}")).unwrap_or_default();
        Some(format!("{occasion}{lies}, the player {}", self.ending.message.as_ref()?))
    }

    /// "lies at queries 3, 7".
    pub fn lies_in_words(&self) -> Option<String> {
        let queries: Vec<String> = self.lies.iter().flatten().map(u32::to_string).collect();
        let start = if queries.len() == 1 { "a lie at query" } else { "lies at queries" };
        (!queries.is_empty()).then(|| format!("{start} {}", queries.join(", ")))
    }

    /// What plays this game again.
    pub fn scenario(&self) -> Scenario {
        let secret = if self.adversary { Secret::Adversary } else { Secret::Fixed(self.secret) };
        self.lies.iter().flatten().copied().fold(secret.into(), Scenario::with_lie)
    }

    #[cfg(test)]
    pub fn with_verdict(self, verdict: Verdict) -> Game {
        Game { ending: Ending { verdict, ..Ending::WON }, ..self }
    }

    #[cfg(test)]
    pub fn won(range: Range, secret: i64, guesses: Vec<i64>) -> Game {
        Game {
            ending: Ending::WON,
            range,
            secret,
            adversary: false,
            guesses,
            strange: 0,
            output: String::new(),
            replies: None,
            costs: None,
            texts: Vec::new(),
            lies: None,
            named: None,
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
