//! Plays many games with one run of the player, which is forked at each query where they part.
//!
//! The walk only gathers the player's moves. Each game is then played from those by `exchange`, as
//! any game is, so both ways come to the same result.

use std::time::{Duration, Instant};

use super::ending::{Stop, passed_limit, passed_total_time};
use super::game::{GameRunner, PlayerEnd, Spent, exchange};
use super::walks::{Halt, Walker};
use crate::common::error::Result;
use crate::rules::{
    Ending, GamePlan, GameState, Limits, MAX_SUBMISSION_QUERIES, OpenGames, Referee, Scenario,
};
use crate::sandbox::{Aftermath, Branches, Message, Move, Received, Runtime, check_headroom};

/// What a referee may take for a turn, on the whole, before the walk's second ruling on each is too dear.
const QUICK_TURN: Duration = Duration::from_micros(50);
/// Fewer games say too little of what the others will take.
const ENOUGH_TO_ESTIMATE: u32 = 8;

const LATE_READ: &str = "It loads a module in mid-game, so it was started anew for many of its games; import all that it needs at the top";

pub struct Walk<'a> {
    play: &'a GamePlan,
    referee: Option<&'a dyn Referee>,
    runtime: &'a Runtime,
    walker: &'a Walker<'a>,
    branches: Branches<'a>,
    /// The moves of the youngest process so far.
    guesses: Vec<i64>,
    replies: Vec<i32>,
    /// One for each process that waits, and one for the youngest until it has its reply.
    splits: Vec<Split<'a>>,
    /// What all walks had spent, as of this one's last report, and what it has spent since.
    known: Spent,
    new_queries: u64,
    new_rulings: u64,
    /// The referee's clock may reach this.
    referee_allowance: Duration,
    has_headroom: bool,
    pace: Pace,
}

/// A query, and the games whose reply to it is still to be played out.
struct Split<'a> {
    query: usize,
    /// The largest is played last, by the process itself, so at most log2(games) processes wait.
    parts: Vec<OpenGames<'a>>,
}

/// Tells whether another core would win back the time that it takes to start the player anew.
struct Pace {
    started: Instant,
    first_fork: Option<Instant>,
    games: u32,
}

impl<'a> Walk<'a> {
    pub fn play(
        runner: &'a mut GameRunner,
        walker: &'a Walker<'a>,
        scenarios: &[Scenario],
    ) -> Result<(), Halt> {
        let (play, referee, runtime) = (runner.play, runner.referee, &runner.runnable.runtime);
        let started = Instant::now();
        let mut walk = Walk {
            play,
            referee,
            runtime,
            walker,
            branches: Branches::start(runner.launcher()?, Spent::default().budget(&play.limits))?,
            guesses: Vec::new(),
            replies: Vec::new(),
            splits: Vec::new(),
            known: walker.report(Spent::default(), 0, 0)?,
            new_queries: 0,
            new_rulings: 0,
            referee_allowance: referee.map(Referee::clock).unwrap_or_default()
                + Limits::REFEREE_TIME,
            has_headroom: false,
            pace: Pace { started, first_fork: None, games: 0 },
        };
        let mut open = Some(OpenGames::new(play, scenarios, referee));
        while let Some(games) = open {
            walk.hear(games)?;
            open = walk.reply_to_the_next_part()?;
        }
        Ok(())
    }

    /// Takes the youngest process's next move.
    fn hear(&mut self, games: OpenGames<'a>) -> Result<(), Halt> {
        let guess = match self.branches.next_move()? {
            Move::Guess(guess) => guess,
            Move::Last(last) => return self.end(vec![games], last, None),
            Move::SharedRead => {
                self.finish()?;
                self.walker.note_late_read();
                self.walker.put_back(games.scenarios().collect());
                return Ok(());
            }
        };
        if self.known.queries + self.new_queries >= MAX_SUBMISSION_QUERIES {
            return self.end(vec![games], Received::Garbage, Some(Ending::too_many_queries()));
        }
        self.guesses.push(guess);
        self.new_queries += 1;
        self.new_rulings += games.count() as u64;
        if self.new_rulings > Walker::RULINGS_A_REPORT {
            self.report(Spent::default(), 0)?;
        }
        let (referee, allowance) = (self.referee, &mut self.referee_allowance);
        let limits = &self.play.limits;
        let parts = games.split(&self.guesses, || charge_turns(referee, 1, allowance, limits))?;
        self.splits.push(Split { query: self.guesses.len(), parts });
        Ok(())
    }

    /// Returns the games that go on with that reply, or `None` once all are over.
    fn reply_to_the_next_part(&mut self) -> Result<Option<OpenGames<'a>>, Halt> {
        while let Some(mut split) = self.splits.pop() {
            self.guesses.truncate(split.query);
            self.replies.truncate(split.query - 1);
            if split.parts.len() > 1 && !self.branches.fork()? {
                self.end(split.parts, Received::Garbage, None)?;
                continue;
            }
            let part = split.parts.pop().expect("a split has a part left");
            if !split.parts.is_empty() {
                self.pace.first_fork.get_or_insert_with(Instant::now);
                self.splits.push(split);
            }
            if let Some(reply) = part.reply {
                self.replies.push(reply);
                self.branches.reply(reply);
                return Ok(Some(part));
            }
            self.end(vec![part], Received::Garbage, None)?;
        }
        Ok(None)
    }

    /// The youngest process has come to its end, with all these games. `last` is what it sent after its guesses.
    fn end(
        &mut self,
        parts: Vec<OpenGames>,
        last: Received,
        over_all_games: Option<Ending>,
    ) -> Result<(), Halt> {
        let aftermath = self.finish()?;
        let scenarios = parts.iter().flat_map(OpenGames::scenarios);
        let limits = &self.play.limits;
        let mut over_all_games = over_all_games.or_else(|| passed_total_time(limits, self.known));
        if over_all_games.is_some() && self.walker.has_read_late() {
            over_all_games = over_all_games.map(|ending| ending.with_advice(LATE_READ));
        }
        if aftermath.breach.is_some() && self.branches.has_forked() && over_all_games.is_none() {
            return self.start_afresh_with(scenarios.collect());
        }
        let limit = over_all_games
            .or_else(|| passed_limit(limits, Spent::default().budget(limits), &aftermath));
        for scenario in scenarios {
            let mut state = GameState::new(self.play, scenario, self.referee, 0);
            // A limit that was found at a query came before it.
            let guesses = if limit.is_some() { self.replies.len() } else { self.guesses.len() };
            let stop = self.replay(&mut state, guesses, &last)?;
            let ending = match &limit {
                Some(limit) => limit.clone(),
                None => stop.into_ending(&aftermath, self.runtime, true)?,
            };
            if !ending.is_win() && !self.has_headroom {
                check_headroom(limits)?;
                self.has_headroom = true;
            }
            let mut game = state.into_game(ending);
            game.output.clone_from(&aftermath.output);
            self.walker.count(scenario, game)?;
            self.pace.games += 1;
        }
        self.share();
        Ok(())
    }

    /// Forks cost time that no game would take alone, so only a fresh start can prove a limit. It
    /// makes no fork until these games part, and comes at once, or each other game could take as long.
    fn start_afresh_with(&mut self, doubted: Vec<Scenario>) -> Result<(), Halt> {
        let mut others = Vec::new();
        while let Some(split) = self.splits.pop() {
            others.extend(split.parts.iter().flat_map(OpenGames::scenarios));
            self.finish()?;
        }
        self.walker.put_back(others);
        self.walker.put_back(doubted);
        Ok(())
    }

    fn replay(
        &mut self,
        state: &mut GameState,
        guesses: usize,
        last: &Received,
    ) -> Result<Stop, Halt> {
        let mut moves = Recording {
            guesses: &self.guesses[..guesses],
            replies: &self.replies,
            last,
            agrees: true,
        };
        let stop = exchange(&mut moves, state, self.play.role, || None)?;
        // Only a referee that keeps state can rule otherwise the second time.
        if !moves.agrees || !moves.guesses.is_empty() || !moves.replies.is_empty() {
            return Err(Halt::Unexpected);
        }
        charge_turns(self.referee, guesses as u32, &mut self.referee_allowance, &self.play.limits)?;
        Ok(stop)
    }

    fn finish(&mut self) -> Result<Aftermath, Halt> {
        let aftermath = self.branches.finish()?;
        let spent = Spent { cpu: aftermath.cpu, clock: aftermath.clock, ..Spent::default() };
        self.report(spent, aftermath.peak_memory)?;
        Ok(aftermath)
    }

    fn report(&mut self, spent: Spent, peak_memory: u64) -> Result<(), Halt> {
        let spent = Spent { queries: std::mem::take(&mut self.new_queries), ..spent };
        self.known =
            self.walker.report(spent, peak_memory, std::mem::take(&mut self.new_rulings))?;
        Ok(())
    }

    /// Gives half of the waiting games to an idle core, or all if this core is wanted back.
    fn share(&mut self) {
        let parts = || self.splits.iter().flat_map(|split| &split.parts);
        if self.walker.must_leave() {
            for part in self.splits.iter_mut().flat_map(|split| &mut split.parts) {
                self.walker.put_back(part.take(usize::MAX));
            }
            return;
        }
        let half = parts().map(OpenGames::count).sum::<usize>() / 2;
        let largest = self
            .splits
            .iter_mut()
            .flat_map(|split| &mut split.parts)
            .max_by_key(|part| part.count());
        if let Some(part) = largest
            && self.pace.is_worth_a_start(half.min(part.count() - 1))
            && self.walker.finds_help()
        {
            self.walker.put_back(part.take(half));
        }
    }
}

/// A walk asks its referee twice for each turn, so it leaves a slow one to the games one by one.
fn charge_turns(
    referee: Option<&dyn Referee>,
    turns: u32,
    allowance: &mut Duration,
    limits: &Limits,
) -> Result<(), Halt> {
    let Some(referee) = referee else { return Ok(()) };
    *allowance += QUICK_TURN * turns;
    if referee.clock() > limits.total_referee_time().min(*allowance) {
        return Err(Halt::Unexpected);
    }
    Ok(())
}

impl Pace {
    fn is_worth_a_start(&self, games: usize) -> bool {
        let Some(first_fork) = self.first_fork else { return false };
        self.games >= ENOUGH_TO_ESTIMATE
            && first_fork.elapsed() / self.games * games as u32 > 2 * (first_fork - self.started)
    }
}

/// Makes the moves that a process has made, and checks that it gets the same replies.
struct Recording<'a> {
    guesses: &'a [i64],
    replies: &'a [i32],
    last: &'a Received,
    agrees: bool,
}

impl PlayerEnd for Recording<'_> {
    fn receive(&mut self) -> Result<Received> {
        Ok(match self.guesses.split_off_first() {
            Some(&guess) => Received::Message(Message::Guess(guess)),
            None => self.last.clone(),
        })
    }

    fn reply(&mut self, reply: i32) -> bool {
        self.agrees = self.replies.split_off_first() == Some(&reply);
        self.agrees
    }

    fn send_numbers(&mut self, _: &[i64]) {}
}
