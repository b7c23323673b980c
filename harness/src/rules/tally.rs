use std::cmp::Reverse;

use super::reproducibility::Reproducibility;
use super::tree::TreeBuilder;
use super::{Counts, DecisionTree, Ending, Game, GamePlan, Scenario, SecretResult, Wins};

/// Adds up a submission's games as they are played.
pub struct Tally<'a> {
    play: &'a GamePlan,
    counts: Counts,
    /// One for each secret.
    games: Vec<SecretResult>,
    /// The worst of those beside a sample.
    extras: Option<SecretResult>,
    /// The first round is over, so `games` is sorted and has every secret.
    has_all_secrets: bool,
    witness: Option<Game>,
    strangest: Option<Game>,
    public_loss: Option<Game>,
    reproducibility: Reproducibility,
    tree: TreeBuilder,
}

#[derive(Default)]
pub struct Totals {
    pub counts: Counts,
    /// By secret.
    pub games: Vec<SecretResult>,
    /// Its verdict is the submission's.
    pub witness: Option<Game>,
    pub tree: Option<DecisionTree>,
    /// The game with the most strange guesses, if any has one.
    pub strangest: Option<Game>,
    /// A lost game that gives no secret away.
    pub public_loss: Option<Game>,
    /// For each pass, where there were several.
    pub wins: Vec<Wins>,
}

impl<'a> Tally<'a> {
    pub fn new(play: &'a GamePlan, first_round: &[Scenario]) -> Tally<'a> {
        Tally {
            play,
            extras: None,
            counts: Counts::default(),
            games: Vec::with_capacity(first_round.len()),
            has_all_secrets: false,
            witness: None,
            strangest: None,
            public_loss: None,
            reproducibility: Reproducibility::new(&play.game, first_round),
            tree: TreeBuilder::new(),
        }
    }

    pub fn games(&self) -> usize {
        self.counts.games as usize
    }

    pub fn is_reproducible(&self) -> bool {
        self.reproducibility.holds()
    }

    pub fn witness(&self) -> Option<&Game> {
        self.witness.as_ref()
    }

    pub fn end_round(&mut self) {
        self.games.sort_unstable();
        self.has_all_secrets = true;
    }

    /// For evidence from outside these games.
    pub fn mark_not_reproducible(&mut self) {
        self.reproducibility.refute();
    }

    pub fn add(&mut self, scenario: Scenario, game: Game) {
        let (count, won) = (SecretResult::of(&game), game.verdict().is_ok());
        if scenario.is_extra {
            self.extras = Some(self.extras.map_or(count, |worst| worst.worst_with(count)));
        } else {
            self.add_to_its_secret(count);
            self.reproducibility.observe(&game);
            if won && self.counts.lost == 0 && self.is_reproducible() {
                self.tree.observe(&game);
            }
        }
        self.counts.games += 1;
        self.counts.lost += u64::from(!won);
        self.counts.strange += game.strange;
        if game.strange > 0 && self.strangest.as_ref().map(strangeness) < Some(strangeness(&game)) {
            let ending = Ending { message: None, ..game.ending.clone() };
            self.strangest = Some(Game { ending, output: String::new(), ..game.clone() });
        }
        let outweighs = |kept: &Option<Game>| kept.as_ref().map(weight) < Some(weight(&game));
        if game.is_public_loss(self.play, self.is_reproducible()) && outweighs(&self.public_loss) {
            self.public_loss = Some(game.clone());
        }
        if outweighs(&self.witness) {
            self.witness = Some(game);
        }
    }

    fn add_to_its_secret(&mut self, count: SecretResult) {
        if self.has_all_secrets
            && let Ok(place) = self.games.binary_search_by_key(&count.secret, |known| known.secret)
        {
            self.games[place] = self.games[place].worst_with(count);
        } else {
            self.games.push(count);
        }
    }

    pub fn finish(mut self) -> Totals {
        self.end_round();
        let (reproducible, secrets) = (self.is_reproducible(), self.games.len() as u64);
        let most = |figure: fn(&SecretResult) -> u64| {
            self.games.iter().chain(&self.extras).map(figure).max().unwrap_or(0)
        };
        let (worst, longest) = (most(|count| count.cost), most(|count| count.queries.into()));
        Totals {
            counts: Counts {
                worst,
                total: self.games.iter().map(|count| u128::from(count.cost)).sum(),
                worst_strange: most(|count| count.strange.into()),
                reproducible,
                secrets: (secrets != self.counts.games).then_some(secrets),
                longest: (longest != worst).then_some(longest),
                ..self.counts
            },
            games: self.games,
            strangest: self.strangest,
            public_loss: self.public_loss,
            wins: Vec::new(),
            witness: self.witness,
            tree: (reproducible && self.counts.lost == 0).then(|| self.tree.finish()),
        }
    }
}

/// The heaviest game is the witness: a limit, else a loss, else the dearest win.
pub(super) fn weight(game: &Game) -> impl Ord + use<> {
    let lost = !game.verdict().is_ok();
    (game.verdict().stops_submission(), lost, if lost { 0 } else { game.cost() }, precedence(game))
}

pub(super) fn strangeness(game: &Game) -> impl Ord + use<> {
    (game.strange, precedence(game))
}

/// Of two games that are otherwise equal: the smaller secret, and then the earlier lies.
fn precedence(game: &Game) -> impl Ord + use<> {
    Reverse((game.secret, game.adversary, game.lies.clone()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Verdict::{self, *};
    use crate::rules::{Range, Secret};

    fn witness_of(games: &[(i64, usize, Verdict)]) -> i64 {
        let round: Vec<Scenario> = games.iter().map(|game| Secret::Fixed(game.0).into()).collect();
        let play = GamePlan::example();
        let mut tally = Tally::new(&play, &round);
        for &(secret, queries, verdict) in games {
            let won = Game::won(Range { min: 1, max: 9 }, secret, vec![secret; queries]);
            tally.add(won.scenario(), won.with_verdict(verdict));
        }
        tally.finish().witness.unwrap().secret
    }

    #[test]
    fn the_witness_is_a_limit_else_the_smallest_loss_else_the_smallest_longest_win() {
        assert_eq!(witness_of(&[(7, 3, Ok), (1, 2, Ok), (4, 3, Ok)]), 4);
        assert_eq!(witness_of(&[(7, 9, Crash), (1, 9, Ok), (4, 1, GaveUp)]), 4);
        assert_eq!(witness_of(&[(1, 1, Crash), (7, 1, TimeLimit)]), 7);
    }
}
