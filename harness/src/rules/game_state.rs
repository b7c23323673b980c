use super::audit::Audit;
use super::games::Oracle;
use super::{
    Ending, Failure, Game, GamePlan, MAX_SUBMISSION_QUERIES, Referee, Role, Ruling, Scenario,
    Secret, Strikes, Unit, Verdict,
};

/// How many bytes of a wrong sentence a message shows.
pub const KEPT_SENTENCE: usize = 256;

/// How many moves of a game keep the referee's text, so that a record stays small.
const MOVES_WITH_TEXT: usize = 2000;

/// What a solver says, before the secret.
pub const SENTENCE: &str = "Your Number was ";

/// One game, as a state machine that is fed the player's moves.
pub struct GameState<'a> {
    play: &'a GamePlan,
    oracle: Box<dyn Oracle + 'a>,
    audit: Audit,
    /// So far; its verdict and secret are settled at the end.
    game: Game,
    earlier_queries: u64,
}

impl<'a> GameState<'a> {
    /// `earlier_queries` counts those of the submission's earlier games.
    pub fn new(
        play: &'a GamePlan,
        scenario: Scenario,
        referee: Option<&'a dyn Referee>,
        earlier_queries: u64,
    ) -> GameState<'a> {
        let game = Game {
            ending: Ending::WON,
            range: play.range,
            secret: scenario.number(),
            adversary: scenario.secret() == Secret::Adversary,
            guesses: Vec::new(),
            strange: 0,
            output: String::new(),
            replies: (!play.game.is_plain()).then(Vec::new),
            costs: (play.game.unit() == Unit::Cost).then(Vec::new),
            texts: Vec::new(),
            named: None,
            lies: (play.game.lies() > 0).then(Vec::new),
        };
        let oracle = play.game.oracle(play.range, scenario, referee);
        GameState {
            play,
            oracle,
            audit: Audit::new(play.range, play.game.audit()),
            game,
            earlier_queries,
        }
    }

    /// The reply to send, or the ending that this guess brings about. The error is a referee's.
    pub fn guess(&mut self, guess: i64) -> Result<Result<i32, Ending>, Failure> {
        if let Some(ending) = self.passed_limit() {
            return Ok(Err(ending));
        }
        self.game.guesses.push(guess);
        let Ruling { reply, cost, is_lie, foul, text } = self.oracle.rule(&self.game.guesses)?;
        if let Some(costs) = &mut self.game.costs {
            costs.push(cost);
        }
        let earlier = self.game.guesses.len() - 1;
        if !text.is_empty() && earlier < MOVES_WITH_TEXT {
            self.game.texts.resize(earlier, String::new());
            self.game.texts.push(text);
        }
        if let Some(rule) = foul {
            return Ok(Err(Ending::lost(Verdict::Foul, format!("fouled with {guess}: {rule}"))));
        }
        if let Some(ending) = self.strike_out(guess, reply) {
            return Ok(Err(ending));
        }
        if let Some(replies) = &mut self.game.replies {
            replies.push(reply);
        }
        if is_lie && let Some(lies) = &mut self.game.lies {
            lies.push(self.game.guesses.len() as u32);
        }
        Ok(Ok(reply))
    }

    fn passed_limit(&self) -> Option<Ending> {
        let queries = self.game.guesses.len() as u64;
        if queries == self.play.limits.queries {
            let what = format!("made more than {queries} queries in one game");
            return Some(Ending::lost(Verdict::QueryLimit, what));
        }
        if self.earlier_queries + queries == MAX_SUBMISSION_QUERIES {
            return Some(Ending::too_many_queries());
        }
        None
    }

    fn strike_out(&mut self, guess: i64, reply: i32) -> Option<Ending> {
        let rule = self.audit.inspect(guess, reply)?;
        self.game.strange += 1;
        let (strike, name, why) = (self.game.strange, rule.name(), rule.explanation());
        if self.play.strikes != Strikes::At(strike) {
            return None;
        }
        let message =
            format!("struck out with {guess}, strange guess number {strike} ({name}: {why})");
        Some(Ending::lost(Verdict::StruckOut, message))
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
        self.game.named = number_in(sentence);
        let kept = String::from_utf8_lossy(&sentence[..sentence.len().min(KEPT_SENTENCE)]);
        let cut = if sentence.len() > KEPT_SENTENCE { " [cut]" } else { "" };
        let message = format!("answered {kept:?}{cut}, but the right answer is {expected:?}");
        let ending = Ending::lost(Verdict::WrongAnswer, message);
        if kept.trim().parse::<i64>().is_ok() {
            return ending.with_advice(&format!(
                "Return the whole sentence, with {SENTENCE:?} before the number"
            ));
        }
        ending
    }

    /// A program's answer, which needs no sentence.
    pub fn name(&mut self, number: i64) -> Ending {
        if number == self.oracle.secret() {
            self.oracle.dodge();
        }
        let secret = self.oracle.secret();
        if number == secret {
            return Ending::WON;
        }
        self.game.named = Some(number);
        Ending::lost(Verdict::WrongAnswer, format!("answered {number}, but the secret is {secret}"))
    }

    /// The guesses so far.
    pub fn guesses(&self) -> &[i64] {
        &self.game.guesses
    }

    /// A guesser has finished, or a solver has returned.
    pub fn finish(&self) -> Ending {
        match self.play.role {
            Role::Guesser if self.audit.found_secret() => Ending::WON,
            Role::Guesser => Ending::lost(Verdict::GaveUp, "finished without guessing the secret"),
            _ => Ending::lost(Verdict::GaveUp, "returned without answering"),
        }
    }

    pub fn into_game(self, ending: Ending) -> Game {
        Game { ending, secret: self.oracle.secret(), ..self.game }
    }

    fn winning_sentence(&self) -> String {
        format!("{SENTENCE}{}", self.oracle.secret())
    }
}

/// The secret that this sentence would win for.
fn number_in(sentence: &[u8]) -> Option<i64> {
    let digits = str::from_utf8(sentence).ok()?.strip_prefix(SENTENCE)?;
    digits.parse().ok().filter(|number: &i64| number.to_string() == digits)
}

#[cfg(test)]
mod tests {
    use guessjudge_api::abi::GJ_TOO_LOW;

    use super::*;

    #[test]
    fn only_the_exact_sentence_wins() {
        let play = GamePlan::example();
        let verdict = |text: &str| {
            GameState::new(&play, Secret::Fixed(5).into(), None, 0).answer(text.as_bytes()).verdict
        };
        assert_eq!(verdict("Your Number was 5"), Verdict::Ok);
        for near in ["", "5", "Your Number was 05", "Your Number was +5", "Your Number was 5\n"] {
            assert_eq!(verdict(near), Verdict::WrongAnswer, "{near:?}");
        }
    }

    #[test]
    fn a_long_sentence_is_cut_and_marked() {
        let play = GamePlan::example();
        let message = |length| {
            GameState::new(&play, Secret::Fixed(5).into(), None, 0)
                .answer(&vec![b'x'; length])
                .message
                .unwrap()
        };
        assert!(!message(256).contains("[cut]"));
        assert_eq!(message(257).replace(" [cut]", ""), message(256));
        assert!(message(257).contains("[cut]"));
    }

    #[test]
    fn the_adversary_avoids_an_answer_that_was_not_proved() {
        let play = GamePlan::example();
        for (answer, secret) in [(9, 10), (10, 9)] {
            let mut state = GameState::new(&play, Secret::Adversary.into(), None, 0);
            assert_eq!(
                [5, 6, 7].map(|guess| state.guess(guess).unwrap().unwrap()),
                [GJ_TOO_LOW; 3]
            );
            state.oracle.rule(&[8]).unwrap();
            let ending = state.answer(format!("Your Number was {answer}").as_bytes());
            let game = state.into_game(ending);
            assert_eq!((game.verdict(), game.secret), (Verdict::WrongAnswer, secret));
        }
    }

    #[test]
    fn the_last_allowed_query_is_answered_and_the_next_is_not() {
        let play = GamePlan::example();
        for (earlier, allowed) in [(0, 3), (MAX_SUBMISSION_QUERIES - 2, 2)] {
            let mut state = GameState::new(&play, Secret::Fixed(10).into(), None, earlier);
            for guess in 1..=allowed {
                assert_eq!(state.guess(guess), Ok(Ok(GJ_TOO_LOW)));
            }
            assert_eq!(state.guess(10).unwrap().unwrap_err().verdict, Verdict::QueryLimit);
        }
    }
}
