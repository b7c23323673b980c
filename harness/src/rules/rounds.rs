//! Which games a submission plays, and in what order.
//!
//! The first round has each secret's truthful game. Where the judge may lie, each further round has
//! every game that adds one lie, after the last, to a game of the round before. The extra games
//! beside a sample join the second round, since they depend on the first.

use guessjudge_api::abi::GJ_CORRECT;

use super::dice::Dice;
use super::extras::Extras;
use super::{Coverage, Ending, Game, GamePlan, MAX_GAMES, Scenario, Secret, Verdict};

pub struct Rounds {
    dice: Box<Dice>,
    lies: usize,
    next: Vec<Scenario>,
    /// Gathers the extra games beside a sample, until the first round is over.
    extras: Option<Box<Extras>>,
    /// The games so far, and those that are known to follow.
    planned: usize,
}

impl Rounds {
    /// The order depends on the `submission`, so that one upload learns nothing about the next one's.
    pub fn all(play: &GamePlan, submission: &[u8]) -> Rounds {
        let numbers = play.secrets.numbers(play.range, &play.seed);
        let mut next: Vec<Scenario> = Vec::new();
        if play.has_adversary() {
            next.push(Secret::Adversary.into());
        }
        next.extend(numbers.iter().map(|&number| Scenario::from(Secret::Fixed(number))));
        let extras = match play.secrets.coverage() {
            Coverage::Sampled => Some(Box::new(Extras::new(play, numbers))),
            Coverage::All | Coverage::Listed => None,
        };
        Rounds {
            extras,
            dice: Dice::for_submission(&play.seed, submission).into(),
            lies: play.game.lies(),
            planned: next.len(),
            next,
        }
    }

    pub fn only(scenario: Scenario) -> Rounds {
        Rounds {
            dice: Dice::new("").into(),
            lies: 0,
            next: vec![scenario],
            extras: None,
            planned: 1,
        }
    }

    pub fn planned(&self) -> usize {
        self.planned
    }

    /// The games of the next round, in no order.
    pub fn upcoming(&self) -> &[Scenario] {
        &self.next
    }

    /// An adversary stays first, so that its secret is known when other games are compared with it.
    pub fn next_round(&mut self) -> Option<Vec<Scenario>> {
        let mut round = std::mem::take(&mut self.next);
        let adversaries = usize::from(round.first()?.secret() == Secret::Adversary);
        self.dice.shuffle(&mut round[adversaries..]);
        Some(round)
    }

    pub fn end_round(&mut self) {
        if let Some(extras) = self.extras.take() {
            let secrets = extras.secrets();
            self.planned += secrets.len();
            self.next.extend(secrets.into_iter().map(Scenario::extra));
        }
    }

    /// Plans the games that follow from this one. If that makes too many, this game ends in
    /// `query-limit`.
    pub fn follow_up(&mut self, scenario: Scenario, game: &mut Game) {
        if let Some(extras) = &mut self.extras {
            extras.observe(game);
        }
        if scenario.lies().len() >= self.lies || game.verdict().stops_submission() {
            return;
        }
        let last_lie = scenario.lies().last().copied().unwrap_or(0);
        for (reply, query) in game.replies().zip(1..) {
            if self.planned > MAX_GAMES as usize {
                break;
            }
            if query > last_lie && reply != GJ_CORRECT {
                self.next.push(scenario.with_lie(query));
                self.planned += 1;
            }
        }
        if self.planned > MAX_GAMES as usize {
            let what = format!(
                "brought the games to more than {MAX_GAMES}, since each query is one more place for a lie; make fewer queries"
            );
            game.ending = Ending { shared_limit: true, ..Ending::lost(Verdict::QueryLimit, what) };
        }
    }
}
