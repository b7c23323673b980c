use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::reproducibility::Reproducibility;
use super::tree::TreeBuilder;
use super::{DecisionTree, Game, Secret};

/// Figures over the games that a submission played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    pub games: u64,
    pub lost: u64,
    /// The most queries in one game.
    pub worst: u64,
    pub total: u64,
    pub strange: u64,
    /// The most strange guesses in one game.
    pub worst_strange: u64,
    pub reproducible: bool,
}

/// One game, in brief.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct GameCount {
    pub secret: i64,
    pub queries: u32,
    pub won: bool,
}

/// Adds up a submission's games as they are played.
pub struct Tally {
    counts: Counts,
    games: Vec<GameCount>,
    witness: Option<Game>,
    strangest: Option<Game>,
    public_loss: Option<Game>,
    reproducibility: Reproducibility,
    tree: TreeBuilder,
}

pub struct Totals {
    pub counts: Counts,
    /// By secret.
    pub games: Vec<GameCount>,
    /// Its verdict is the submission's.
    pub witness: Option<Game>,
    pub tree: Option<DecisionTree>,
    /// The game with the most strange guesses, where the witness has none to show.
    pub strangest: Option<Game>,
    /// A lost game that gives no secret away, where the witness would.
    pub public_loss: Option<Game>,
}

impl Tally {
    pub fn new(schedule: &[Secret]) -> Tally {
        Tally {
            counts: Counts::default(),
            games: Vec::new(),
            witness: None,
            strangest: None,
            public_loss: None,
            reproducibility: Reproducibility::new(schedule),
            tree: TreeBuilder::new(),
        }
    }

    pub fn queries(&self) -> u64 {
        self.counts.total
    }

    pub fn is_reproducible(&self) -> bool {
        self.counts.lost == 0 && self.reproducibility.holds()
    }

    /// For evidence from outside these games.
    pub fn mark_not_reproducible(&mut self) {
        self.reproducibility.refute();
    }

    pub fn add(&mut self, game: Game) {
        let (queries, won) = (game.guesses.len() as u64, game.verdict.is_ok());
        let counts = &mut self.counts;
        counts.games += 1;
        counts.lost += u64::from(!won);
        counts.worst = counts.worst.max(queries);
        counts.total += queries;
        counts.strange += game.strange;
        counts.worst_strange = counts.worst_strange.max(game.strange);
        self.games.push(GameCount { secret: game.secret, queries: queries as u32, won });
        let strangeness = |game: &Game| (game.strange, Reverse(game.secret), !game.adversary);
        if game.strange > 0 && self.strangest.as_ref().map(strangeness) < Some(strangeness(&game)) {
            self.strangest = Some(Game { message: None, output: String::new(), ..game.clone() });
        }
        if self.is_reproducible() {
            self.reproducibility.observe(&game);
            self.tree.observe(&game);
        }
        let outweighs = |kept: &Option<Game>| kept.as_ref().map(weight) < Some(weight(&game));
        if game.is_public_loss() && outweighs(&self.public_loss) {
            self.public_loss = Some(game.clone());
        }
        if outweighs(&self.witness) {
            self.witness = Some(game);
        }
    }

    pub fn finish(mut self) -> Totals {
        let reproducible = self.is_reproducible();
        self.games.sort_unstable();
        Totals {
            counts: Counts { reproducible, ..self.counts },
            games: self.games,
            strangest: self
                .strangest
                .filter(|_| self.witness.as_ref().is_some_and(|game| game.strange == 0)),
            public_loss: self.public_loss.filter(|game| self.witness.as_ref() != Some(game)),
            witness: self.witness,
            tree: reproducible.then(|| self.tree.finish()),
        }
    }
}

/// The heaviest game is the witness: a limit, else a loss, else the longest win; then the
/// smallest secret.
fn weight(game: &Game) -> impl Ord + use<> {
    let lost = !game.verdict.is_ok();
    let length = if lost { 0 } else { game.guesses.len() };
    (game.verdict.stops_submission(), lost, length, Reverse(game.secret), !game.adversary)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Range;
    use crate::rules::Verdict::{self, *};

    fn witness_of(games: &[(i64, usize, Verdict)]) -> i64 {
        let schedule: Vec<Secret> = games.iter().map(|game| Secret::Fixed(game.0)).collect();
        let mut tally = Tally::new(&schedule);
        for &(secret, queries, verdict) in games {
            let won = Game::won(Range { min: 1, max: 9 }, secret, vec![secret; queries]);
            tally.add(Game { verdict, ..won });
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
