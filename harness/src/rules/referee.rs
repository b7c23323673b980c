use super::audit::Audit;
use super::games::Oracle;
use super::{Game, MAX_SUBMISSION_QUERIES, Play, Role, Secret, Strikes, Verdict};

/// How many bytes of a wrong sentence a message shows.
pub const KEPT_SENTENCE: usize = 256;

/// How a game ended. Only a win has no message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ending {
    pub verdict: Verdict,
    pub message: Option<String>,
}

impl Ending {
    pub const WON: Ending = Ending { verdict: Verdict::Ok, message: None };

    pub fn lost(verdict: Verdict, message: impl Into<String>) -> Ending {
        Ending { verdict, message: Some(message.into()) }
    }
}

/// One game, as a state machine that is fed the player's moves.
pub struct Referee<'a> {
    play: &'a Play,
    secret: Secret,
    oracle: Box<dyn Oracle + 'a>,
    audit: Audit,
    guesses: Vec<i64>,
    strange: u64,
    earlier_queries: u64,
}

impl<'a> Referee<'a> {
    /// `earlier_queries` counts those of the submission's earlier games.
    pub fn new(play: &'a Play, secret: Secret, earlier_queries: u64) -> Referee<'a> {
        Referee {
            play,
            secret,
            oracle: play.game.oracle(play.range, secret),
            audit: Audit::new(play.range, play.game.audit()),
            guesses: Vec::new(),
            strange: 0,
            earlier_queries,
        }
    }

    /// The reply to send, or the ending that this guess brings about.
    pub fn guess(&mut self, guess: i64) -> Result<i32, Ending> {
        let queries = self.guesses.len() as u64;
        if queries == self.play.limits.queries {
            let message = format!("made more than {queries} queries in one game");
            return Err(Ending::lost(Verdict::QueryLimit, message));
        }
        if self.earlier_queries + queries == MAX_SUBMISSION_QUERIES {
            let message = format!("made more than {MAX_SUBMISSION_QUERIES} queries over all games");
            return Err(Ending::lost(Verdict::QueryLimit, message));
        }
        self.guesses.push(guess);
        let reply = self.oracle.reply(guess);
        if let Some(rule) = self.audit.inspect(guess, reply) {
            self.strange += 1;
            if self.play.strikes == Strikes::At(self.strange) {
                let (strike, name, why) = (self.strange, rule.name(), rule.explanation());
                let message = format!(
                    "struck out with {guess}, strange guess number {strike} ({name}: {why})"
                );
                return Err(Ending::lost(Verdict::StruckOut, message));
            }
        }
        Ok(reply)
    }

    /// A solver's sentence.
    pub fn answer(&mut self, sentence: &[u8]) -> Ending {
        if sentence == self.winning_sentence().as_bytes() {
            self.oracle.dodge();
        }
        let expected = self.winning_sentence();
        if sentence == expected.as_bytes() {
            return Ending::WON;
        }
        let kept = String::from_utf8_lossy(&sentence[..sentence.len().min(KEPT_SENTENCE)]);
        let cut = if sentence.len() > KEPT_SENTENCE { " [cut]" } else { "" };
        let message = format!("answered {kept:?}{cut}, but the right answer is {expected:?}");
        Ending::lost(Verdict::WrongAnswer, message)
    }

    /// A guesser has finished, or a solver has returned.
    pub fn finish(&self) -> Ending {
        match self.play.role {
            Role::Guesser if self.audit.found_secret() => Ending::WON,
            Role::Guesser => Ending::lost(Verdict::GaveUp, "finished without guessing the secret"),
            Role::Solver => Ending::lost(Verdict::GaveUp, "returned without answering"),
        }
    }

    pub fn into_game(self, ending: Ending) -> Game {
        Game {
            verdict: ending.verdict,
            message: ending.message,
            range: self.play.range,
            secret: self.oracle.secret(),
            adversary: self.secret == Secret::Adversary,
            guesses: self.guesses,
            strange: self.strange,
            output: String::new(),
        }
    }

    fn winning_sentence(&self) -> String {
        format!("Your Number was {}", self.oracle.secret())
    }
}

#[cfg(test)]
mod tests {
    use guessjudge_api::abi::GJ_TOO_LOW;

    use super::*;
    use crate::rules::{Limits, Range, Secrets};

    fn solver_play() -> Play {
        Play {
            role: Role::Solver,
            range: Range { min: 1, max: 10 },
            strikes: Strikes::Unlimited,
            secrets: Secrets::All,
            limits: Limits { queries: 3, ..Limits::default() },
            seed: String::new(),
            game: Default::default(),
        }
    }

    #[test]
    fn only_the_exact_sentence_wins() {
        let play = solver_play();
        let verdict =
            |text: &str| Referee::new(&play, Secret::Fixed(5), 0).answer(text.as_bytes()).verdict;
        assert_eq!(verdict("Your Number was 5"), Verdict::Ok);
        for near in ["", "5", "Your Number was 05", "Your Number was +5", "Your Number was 5\n"] {
            assert_eq!(verdict(near), Verdict::WrongAnswer, "{near:?}");
        }
    }

    #[test]
    fn a_long_sentence_is_cut_and_marked() {
        let play = solver_play();
        let message = |length| {
            Referee::new(&play, Secret::Fixed(5), 0).answer(&vec![b'x'; length]).message.unwrap()
        };
        assert!(!message(256).contains("[cut]"));
        assert_eq!(message(257).replace(" [cut]", ""), message(256));
        assert!(message(257).contains("[cut]"));
    }

    #[test]
    fn the_adversary_avoids_an_answer_that_was_not_proved() {
        let play = solver_play();
        for (answer, secret) in [(9, 10), (10, 9)] {
            let mut referee = Referee::new(&play, Secret::Adversary, 0);
            assert_eq!([5, 6, 7].map(|guess| referee.guess(guess).unwrap()), [GJ_TOO_LOW; 3]);
            referee.oracle.reply(8);
            let ending = referee.answer(format!("Your Number was {answer}").as_bytes());
            let game = referee.into_game(ending);
            assert_eq!((game.verdict, game.secret), (Verdict::WrongAnswer, secret));
        }
    }

    #[test]
    fn the_last_allowed_query_is_answered_and_the_next_is_not() {
        let play = solver_play();
        for (earlier, allowed) in [(0, 3), (MAX_SUBMISSION_QUERIES - 2, 2)] {
            let mut referee = Referee::new(&play, Secret::Fixed(10), earlier);
            for guess in 1..=allowed {
                assert_eq!(referee.guess(guess), Ok(GJ_TOO_LOW));
            }
            assert_eq!(referee.guess(10).unwrap_err().verdict, Verdict::QueryLimit);
        }
    }
}
