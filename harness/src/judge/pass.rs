//! The count of one pass over a submission's games, in whichever way they are played.

use std::ops::ControlFlow;

use super::Progress;
use super::recheck::Recheck;
use crate::rules::{Game, GamePlan, Rounds, Scenario, Tally};

pub struct Pass<'a> {
    rounds: Rounds,
    pub tally: Tally<'a>,
    pub recheck: Option<Recheck>,
}

impl<'a> Pass<'a> {
    pub fn new(play: &'a GamePlan, rounds: Rounds, recheck: Option<Recheck>) -> Pass<'a> {
        Pass { tally: Tally::new(play, rounds.upcoming()), rounds, recheck }
    }

    pub fn next_round(&mut self) -> Option<Vec<Scenario>> {
        let round = self.rounds.next_round()?;
        if let Some(recheck) = &mut self.recheck {
            recheck.pick_from(&round);
        }
        Some(round)
    }

    /// Breaks if the game ends the submission, which then has no word on its reproducibility.
    pub fn count(&mut self, scenario: Scenario, mut game: Game) -> ControlFlow<()> {
        self.rounds.follow_up(scenario, &mut game);
        let stops = game.verdict().stops_submission();
        if let Some(recheck) = &mut self.recheck {
            recheck.observe(scenario, &game);
        }
        self.tally.add(scenario, game);
        if stops {
            self.tally.mark_not_reproducible();
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    }

    pub fn end_round(&mut self) {
        self.rounds.end_round();
        self.tally.end_round();
    }

    pub fn progress(&self) -> Progress {
        Progress { played: self.tally.games(), games: self.rounds.planned(), pass: 1 }
    }
}
