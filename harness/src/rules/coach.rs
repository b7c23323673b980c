//! Finds the moves at which a game lost the optimum, from the exact worst case of each position.

use std::fmt;

use guessjudge_api::abi::{GJ_CORRECT, GJ_TOO_HIGH, GJ_TOO_LOW};

use super::{Game, GamePlan, Move, Optimum, Possible, Range, Role};

/// How many moves of a game are read. This bounds the work, and the list of slips.
pub const COACHED_MOVES: usize = 10_000;

/// A move whose worst reply raised the best worst case that was still to be had. Both figures are
/// for the whole game, and never below the optimum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slip {
    /// Counted from 1.
    pub query: usize,
    pub before: u64,
    /// `None` if no player could then be sure to win.
    pub after: Option<u64>,
    pub better: Better,
}

/// A move that would have kept the worst case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Better {
    Guess(i64),
    /// A solver should have answered, and a guesser should have finished.
    Stop,
    /// The reader may not see it yet.
    Hidden,
}

/// All that the rest of a game depends on.
pub struct Position {
    pub possible: Possible,
    pub previous: Option<i64>,
    pub too_high_replies: u64,
    was_correct: bool,
}

/// How to play on from any position of one game, in one role and on one range. It is asked only
/// about positions that need another guess.
pub trait BestPlay: Send + Sync {
    /// The least that the rest costs at worst, or `None` if no player can be sure to win.
    fn needs(&self, position: &Position) -> Option<u64>;

    /// Guesses of which at least one keeps to what the position `needs`. The first that does is named.
    fn worth_trying(&self, position: &Position, needs: u64) -> Vec<i64>;

    fn cost(&self, _guess: i64, _reply: i32) -> u64 {
        1
    }
}

/// What is known of the best strategies. The search for the optimum leaves its tables to the coach.
pub struct Solution {
    pub optimum: Optimum,
    pub best_play: Option<Box<dyn BestPlay>>,
}

struct Coach<'a> {
    play: &'a GamePlan,
    best_play: &'a dyn BestPlay,
}

impl Solution {
    pub fn new(optimum: Optimum, best_play: impl BestPlay + 'static) -> Solution {
        Solution { optimum, best_play: Some(Box::new(best_play)) }
    }

    pub fn unknown(range: Range) -> Solution {
        Optimum::new(None, None, range).into()
    }

    /// `None` where the coach cannot tell. A guess that got no reply has lost the game, and is no slip.
    pub fn slips(&self, play: &GamePlan, game: &Game) -> Option<Vec<Slip>> {
        // A stale record may be of another range.
        if game.range != play.range {
            return None;
        }
        let optimum = self.optimum.worst?;
        let coach = Coach { play, best_play: self.best_play.as_deref()? };
        let mut position = Position {
            possible: Possible::all(play.range),
            previous: None,
            too_high_replies: 0,
            was_correct: false,
        };
        let mut spent: u64 = 0;
        let mut slips = Vec::new();
        for played in game.moves(play).take(COACHED_MOVES) {
            let Some(reply) = played.reply else { break };
            let Some(needs) = coach.needs(&position) else { break };
            let in_all = |rest: u64| spent.saturating_add(rest).max(optimum);
            let before = in_all(needs);
            let after = coach.needs_with(&position, &played).map(in_all);
            if after.is_none_or(|after| after > before) {
                let better = coach.best_move(&position, played, needs)?;
                slips.push(Slip { query: played.number, before, after, better });
            }
            spent = spent.saturating_add(coach.best_play.cost(played.guess, reply));
            position = coach.next(&position, &played, reply)?;
        }
        Some(slips)
    }
}

impl Coach<'_> {
    fn may_stop(&self, position: &Position) -> bool {
        match self.play.role {
            Role::Guesser => position.was_correct,
            _ => position.possible.size() == 1,
        }
    }

    fn needs(&self, position: &Position) -> Option<u64> {
        if self.may_stop(position) { Some(0) } else { self.best_play.needs(position) }
    }

    /// As `needs`, if this move comes first and gets its worst reply.
    fn needs_with(&self, position: &Position, played: &Move) -> Option<u64> {
        let mut worst = 0;
        // Hotter, the same and colder have these codes too.
        for reply in [GJ_TOO_HIGH, GJ_CORRECT, GJ_TOO_LOW] {
            if let Some(next) = self.next(position, played, reply) {
                let cost = self.best_play.cost(played.guess, reply);
                worst = worst.max(cost.saturating_add(self.needs(&next)?));
            }
        }
        Some(worst)
    }

    fn best_move(&self, position: &Position, played: Move, needs: u64) -> Option<Better> {
        if self.may_stop(position) {
            return Some(Better::Stop);
        }
        let guesses = self.best_play.worth_trying(position, needs);
        if let [only] = guesses[..] {
            return Some(Better::Guess(only));
        }
        let is_best =
            |&guess: &i64| self.needs_with(position, &Move { guess, ..played }) == Some(needs);
        guesses.into_iter().find(is_best).map(Better::Guess)
    }

    /// `None` if no secret gives this reply.
    fn next(&self, position: &Position, played: &Move, reply: i32) -> Option<Position> {
        let possible = self.play.game.narrow(&position.possible, played, reply)?;
        if possible.size() == 0 {
            return None;
        }
        Some(Position {
            possible,
            previous: Some(played.guess),
            too_high_replies: position.too_high_replies + u64::from(reply == GJ_TOO_HIGH),
            was_correct: position.was_correct || reply == GJ_CORRECT,
        })
    }
}

impl Position {
    /// From the least possible secret to the greatest.
    pub fn span(&self) -> Range {
        let stretches = &self.possible.0;
        Range { min: stretches[0].range.min, max: stretches[stretches.len() - 1].range.max }
    }

    /// The numbers of `guesses`, those nearest to the middle of the possible secrets first.
    pub fn middle_first(&self, guesses: impl Iterator<Item = i64>) -> Vec<i64> {
        let middle = self.span().middle();
        let mut guesses: Vec<i64> = guesses.collect();
        guesses.sort_by_key(|guess| guess.abs_diff(middle));
        guesses
    }
}

impl From<Optimum> for Solution {
    fn from(optimum: Optimum) -> Solution {
        Solution { optimum, best_play: None }
    }
}

impl fmt::Debug for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.optimum.fmt(f)
    }
}
