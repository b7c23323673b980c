//! One game: carries moves between a player and the game's state.

use std::time::Duration;

use super::ending::{Stop, passed_limit};
use crate::common::error::{Error, Result};
use crate::rules::{
    Ending, Game, GameState, Limits, MAX_SUBMISSION_QUERIES, Play, Referee, Role, Scenario, Verdict,
};
use crate::sandbox::{
    Aftermath, Budget, Isolation, Launcher, Message, Player, Program, Received, check_headroom,
};
use crate::submission::Refusal;

/// How often one game is tried when the machine, not the player, ends it.
const ATTEMPTS: usize = 4;

/// Plays one submission's games, one after another.
pub struct GameRunner<'a> {
    program: &'a Program,
    play: &'a Play,
    referee: Option<&'a dyn Referee>,
    isolation: Isolation,
    launcher: Option<Launcher>,
    first_game: bool,
    /// Whether the machine's own limits are known not to be why games are lost.
    has_headroom: bool,
    clock: Duration,
    pub cpu: Duration,
    pub peak_memory: u64,
}

/// What counts against the limits over all of a submission's games.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Spent {
    pub queries: u64,
    pub cpu: Duration,
    pub clock: Duration,
}

/// A game, with what it took and what the games before it were taken to have spent.
pub struct Played {
    pub game: Game,
    pub cost: Spent,
    pub peak_memory: u64,
    assumed: Spent,
}

type Talk<'a, T> = &'a dyn Fn(&mut Player) -> Result<(T, Stop)>;

/// The other end of the channel: a player in its sandbox, or one that is being debugged.
pub trait Opponent {
    fn receive(&mut self) -> Result<Received>;
    /// False if it has left a whole pipe of replies unread.
    fn reply(&mut self, reply: i32) -> bool;
    fn send_numbers(&mut self, numbers: &[i64]);
}

impl Opponent for Player<'_> {
    fn receive(&mut self) -> Result<Received> {
        Player::receive(self)
    }

    fn reply(&mut self, reply: i32) -> bool {
        Player::reply(self, reply)
    }

    fn send_numbers(&mut self, numbers: &[i64]) {
        Player::send_numbers(self, numbers);
    }
}

impl<'a> GameRunner<'a> {
    pub fn new(
        program: &'a Program,
        play: &'a Play,
        referee: Option<&'a dyn Referee>,
        isolation: Isolation,
    ) -> GameRunner<'a> {
        let (clock, cpu, peak_memory) = Default::default();
        GameRunner {
            program,
            play,
            referee,
            isolation,
            launcher: None,
            first_game: true,
            has_headroom: false,
            clock,
            cpu,
            peak_memory,
        }
    }

    pub fn play(&mut self, scenario: Scenario, earlier_queries: u64) -> Result<Game, Refusal> {
        let (play, referee) = (self.play, self.referee);
        let (state, ending, output) = self.conduct(&|player| {
            let mut state = GameState::new(play, scenario, referee, earlier_queries);
            exchange(player, &mut state, play.role).map(|stop| (state, stop))
        })?;
        Ok(Game { output, ..state.into_game(ending) })
    }

    /// Plays a game as if the games before it, which another runner may have played, had spent so much.
    pub fn play_after(
        &mut self,
        scenario: Scenario,
        assumed: Spent,
        is_first: bool,
    ) -> Result<Played, Refusal> {
        (self.cpu, self.clock, self.peak_memory, self.first_game) =
            (assumed.cpu, assumed.clock, 0, is_first);
        let game = self.play(scenario, assumed.queries)?;
        let cost = Spent {
            queries: game.guesses.len() as u64,
            cpu: self.cpu - assumed.cpu,
            clock: self.clock - assumed.clock,
        };
        Ok(Played { game, cost, peak_memory: self.peak_memory, assumed })
    }

    /// Has `talk` deal with a new process. Returns what that learnt, the ending, and the output.
    pub fn conduct<T>(&mut self, talk: Talk<T>) -> Result<(T, Ending, String), Refusal> {
        let outcome = self.play_out(talk);
        if !self.has_headroom
            && !outcome.as_ref().is_ok_and(|(_, ending, _)| ending.verdict.is_ok())
        {
            check_headroom(&self.play.limits)?;
            self.has_headroom = true;
        }
        outcome
    }

    fn play_out<T>(&mut self, talk: Talk<T>) -> Result<(T, Ending, String), Refusal> {
        let mut attempts = 1..ATTEMPTS;
        let (learnt, stop, aftermath) = loop {
            match self.attempt(talk) {
                Ok(attempt) => break attempt,
                // The organizer's referee has failed, and would again.
                Err(error @ Error::Input(_)) => return Err(error.into()),
                Err(error) if attempts.next().is_none() => return Err(error.into()),
                Err(_) => self.launcher = None,
            }
        };
        let ending = match passed_limit(&self.play.limits, self.budget(), &aftermath) {
            Some(ending) => ending,
            None => stop.into_ending(&aftermath, &self.program.runtime, self.first_game)?,
        };
        self.first_game = false;
        self.cpu += aftermath.cpu;
        self.clock += aftermath.clock;
        self.peak_memory = self.peak_memory.max(aftermath.peak_memory);
        Ok((learnt, ending, aftermath.output))
    }

    fn attempt<T>(&mut self, talk: Talk<T>) -> Result<(T, Stop, Aftermath)> {
        let budget = self.budget();
        let launcher = match &mut self.launcher {
            Some(launcher) => launcher,
            none => none.insert(Launcher::start(self.program, &self.play.limits, self.isolation)?),
        };
        let mut player = Player::start(launcher, budget)?;
        let (learnt, stop) = talk(&mut player)?;
        Ok((learnt, stop, player.finish()?))
    }

    fn budget(&self) -> Budget {
        Spent { queries: 0, cpu: self.cpu, clock: self.clock }.budget(&self.play.limits)
    }
}

impl Spent {
    /// For the next game.
    fn budget(self, limits: &Limits) -> Budget {
        let Limits { time, total_time, memory, .. } = *limits;
        Budget {
            cpu: time.min(total_time.saturating_sub(self.cpu)),
            clock: (time * Limits::CLOCK_FACTOR)
                .min((total_time * Limits::CLOCK_FACTOR).saturating_sub(self.clock)),
            memory,
            for_each_move: false,
        }
    }
}

impl std::ops::AddAssign for Spent {
    fn add_assign(&mut self, more: Spent) {
        self.queries += more.queries;
        self.cpu += more.cpu;
        self.clock += more.clock;
    }
}

impl Played {
    /// Whether it would have gone the same way after what the games before it really spent.
    pub fn stands_after(&self, spent: Spent, limits: &Limits) -> bool {
        let (had, due, verdict) =
            (self.assumed.budget(limits), spent.budget(limits), self.game.verdict);
        let kept_clear =
            !verdict.stops_submission() && self.cost.cpu < due.cpu && self.cost.clock < due.clock;
        let has_queries = verdict != Verdict::QueryLimit
            && spent.queries + self.cost.queries < MAX_SUBMISSION_QUERIES;
        ((had.cpu, had.clock) == (due.cpu, due.clock) || kept_clear)
            && (self.assumed.queries == spent.queries || has_queries)
    }
}

pub fn exchange(player: &mut impl Opponent, state: &mut GameState, role: Role) -> Result<Stop> {
    let mut has_moved = false;
    let ending = loop {
        match player.receive()? {
            Received::Message(Message::Guess(guess)) => match state.guess(guess)? {
                Ok(reply) if player.reply(reply) => has_moved = true,
                Ok(_) => return Ok(Stop::at(Received::Garbage, true)),
                Err(ending) => break ending,
            },
            Received::Message(Message::Answer(sentence)) if role == Role::Solver => {
                break state.answer(&sentence);
            }
            Received::Message(Message::Finished) => break state.finish(),
            other => return Ok(Stop::at(other, has_moved)),
        }
    };
    Ok(Stop::Decided(ending))
}

#[test]
fn an_early_game_stands_only_where_the_games_before_it_could_not_have_changed_it() {
    let limits = Limits {
        time: Duration::from_secs(1),
        total_time: Duration::from_secs(10),
        ..Limits::default()
    };
    let spent = |queries, milliseconds| Spent {
        queries,
        cpu: Duration::from_millis(milliseconds),
        clock: Duration::ZERO,
    };
    let stands = |verdict, cost, before| {
        let game =
            Game { verdict, ..Game::won(crate::rules::Range { min: 1, max: 9 }, 1, Vec::new()) };
        Played { game, cost, peak_memory: 0, assumed: Spent::default() }
            .stands_after(before, &limits)
    };
    assert!(stands(Verdict::Ok, spent(9, 400), spent(9, 9500)));
    assert!(!stands(Verdict::Ok, spent(9, 600), spent(9, 9500)));
    assert!(!stands(Verdict::Ok, spent(9, 1), spent(MAX_SUBMISSION_QUERIES - 8, 1)));
    assert!(stands(Verdict::TimeLimit, spent(9, 1000), spent(9, 9000)));
    assert!(!stands(Verdict::TimeLimit, spent(9, 1000), spent(9, 9001)));
}
