//! One game: carries moves between a player and the game's state.

use std::time::Duration;

use super::ending::{Stop, passed_limit};
use super::lines::Exchange;
use crate::code::Language;
use crate::common::error::Result;
use crate::rules::{
    Ending, Failure, Game, GamePlan, GameState, Limits, MAX_SUBMISSION_QUERIES, Referee, Role,
    Scenario, Verdict,
};
use crate::sandbox::{
    Aftermath, Budget, Guard, Launcher, Message, Player, Program, Received, Runnable,
    check_headroom,
};

/// How often one game is tried when the machine, not the player, ends it.
const ATTEMPTS: usize = 4;

/// Plays one submission's games, one after another.
pub struct GameRunner<'a> {
    pub runnable: &'a Runnable,
    pub play: &'a GamePlan,
    pub referee: Option<&'a dyn Referee>,
    guard: &'a Guard,
    launcher: Option<Launcher>,
    first_game: bool,
    /// Whether the machine's own limits are known not to be why games are lost.
    has_headroom: bool,
    /// What the games so far have spent.
    pub spent: Spent,
    pub peak_memory: u64,
}

/// What counts against the limits over all of a submission's games.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Spent {
    pub queries: u64,
    pub cpu: Duration,
    pub clock: Duration,
    pub referee: Duration,
}

/// A game, with what it took and what the games before it were taken to have spent.
pub struct Played {
    pub game: Game,
    pub cost: Spent,
    pub peak_memory: u64,
    assumed: Spent,
}

/// Starts one process, deals with it and finishes it. It returns what it has learnt, too.
type Attempt<'a, T> = &'a dyn Fn(&mut Launcher, Budget) -> Result<(T, Stop, Aftermath), Failure>;

/// The other end of the channel: a player in its sandbox, or one that is being debugged.
pub trait PlayerEnd {
    fn receive(&mut self) -> Result<Received>;
    /// False if it has left a whole pipe of replies unread.
    fn reply(&mut self, reply: i32) -> bool;
    fn send_numbers(&mut self, numbers: &[i64]);
}

impl PlayerEnd for Player<'_> {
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
        runnable: &'a Runnable,
        play: &'a GamePlan,
        referee: Option<&'a dyn Referee>,
        guard: &'a Guard,
    ) -> GameRunner<'a> {
        GameRunner {
            runnable,
            play,
            referee,
            guard,
            launcher: None,
            first_game: true,
            has_headroom: false,
            spent: Spent::default(),
            peak_memory: 0,
        }
    }

    pub fn language(&self) -> Language {
        self.runnable.language
    }

    pub fn play(&mut self, scenario: Scenario) -> Result<Game, Failure> {
        let (play, referee, before) = (self.play, self.referee, self.spent);
        let referees_clock = || referee.map(Referee::clock).unwrap_or_default();
        let start = referees_clock();
        let referees_time = || referees_clock().saturating_sub(start);
        let runnable = self.runnable;
        let (state, ending, output) = self.conduct(&|launcher, budget| {
            let mut state = GameState::new(play, scenario, referee, before.queries);
            let interrupt = || kept_the_referee(referees_time(), before.referee, &play.limits);
            if runnable.is_program()
                && let Some(words) = &play.programs
            {
                let mut program = Program::start(launcher, budget)?;
                let lines = Exchange {
                    play,
                    words,
                    language: runnable.language,
                    interrupt: &interrupt,
                    on_move: &|_, _| {},
                };
                let stop = lines.run(&mut program.streams, &mut state)?;
                let aftermath = match stop {
                    Stop::Decided(_) => program.finish_after_its_last_line(play.limits.output)?,
                    _ => program.finish()?,
                };
                return Ok((state, stop, aftermath));
            }
            let mut player = Player::start(launcher, budget)?;
            let stop = exchange(&mut player, &mut state, play.role, interrupt)?;
            Ok((state, stop, player.finish()?))
        })?;
        let game = Game { output, ..state.into_game(ending) };
        self.spent.queries += game.guesses.len() as u64;
        self.spent.referee += referees_time();
        Ok(game)
    }

    /// Plays a game as if the games before it, which another runner may have played, had spent so much.
    pub fn play_after(
        &mut self,
        scenario: Scenario,
        assumed: Spent,
        is_first: bool,
    ) -> Result<Played, Failure> {
        (self.spent, self.peak_memory, self.first_game) = (assumed, 0, is_first);
        let game = self.play(scenario)?;
        let cost = Spent {
            queries: self.spent.queries - assumed.queries,
            cpu: self.spent.cpu - assumed.cpu,
            clock: self.spent.clock - assumed.clock,
            referee: self.spent.referee - assumed.referee,
        };
        Ok(Played { game, cost, peak_memory: self.peak_memory, assumed })
    }

    /// Returns what the attempt has learnt, the ending, and what the player printed.
    pub fn conduct<T>(&mut self, attempt: Attempt<T>) -> Result<(T, Ending, String), Failure> {
        let outcome = self.play_out(attempt);
        if !self.has_headroom
            && !outcome.as_ref().is_ok_and(|(_, ending, _)| ending.verdict.is_ok())
        {
            check_headroom(&self.play.limits)?;
            self.has_headroom = true;
        }
        outcome
    }

    fn play_out<T>(&mut self, attempt: Attempt<T>) -> Result<(T, Ending, String), Failure> {
        let mut attempts = 1..ATTEMPTS;
        let (learnt, stop, aftermath) = loop {
            match self.try_once(attempt) {
                Ok(outcome) => break outcome,
                Err(Failure::Judge(_)) if attempts.next().is_some() => self.launcher = None,
                Err(failure) => return Err(failure),
            }
        };
        let ending = match passed_limit(&self.play.limits, self.budget(), &aftermath) {
            Some(ending) => ending,
            None => stop.into_ending(&aftermath, &self.runnable.runtime, self.first_game)?,
        };
        self.first_game = false;
        self.spent.cpu += aftermath.cpu;
        self.spent.clock += aftermath.clock;
        self.peak_memory = self.peak_memory.max(aftermath.peak_memory);
        Ok((learnt, ending, aftermath.output))
    }

    fn try_once<T>(&mut self, attempt: Attempt<T>) -> Result<(T, Stop, Aftermath), Failure> {
        let budget = self.budget();
        attempt(self.launcher()?, budget)
    }

    pub fn launcher(&mut self) -> Result<&mut Launcher> {
        Ok(match &mut self.launcher {
            Some(launcher) => launcher,
            none => none.insert(Launcher::start(self.runnable, &self.play.limits, self.guard)?),
        })
    }

    fn budget(&self) -> Budget {
        self.spent.budget(&self.play.limits)
    }
}

impl Spent {
    /// What the next game may use.
    pub fn budget(self, limits: &Limits) -> Budget {
        let Limits { time, total_time, .. } = *limits;
        Budget {
            cpu: time.min(total_time.saturating_sub(self.cpu)),
            clock: (time * Limits::CLOCK_FACTOR)
                .min((total_time * Limits::CLOCK_FACTOR).saturating_sub(self.clock)),
            ..Budget::for_one_game(limits)
        }
    }
}

impl std::ops::AddAssign for Spent {
    fn add_assign(&mut self, more: Spent) {
        self.queries += more.queries;
        self.cpu += more.cpu;
        self.clock += more.clock;
        self.referee += more.referee;
    }
}

impl Played {
    /// Whether it would have gone the same way after what the games before it really spent.
    pub fn stands_after(&self, spent: Spent, limits: &Limits) -> bool {
        let (had, due, verdict) =
            (self.assumed.budget(limits), spent.budget(limits), self.game.verdict());
        let kept_clear =
            !verdict.stops_submission() && self.cost.cpu < due.cpu && self.cost.clock < due.clock;
        let has_queries = verdict != Verdict::QueryLimit
            && spent.queries + self.cost.queries < MAX_SUBMISSION_QUERIES;
        let has_referee_time = verdict != Verdict::QueryLimit
            && spent.referee + self.cost.referee <= limits.total_referee_time();
        ((had.cpu, had.clock) == (due.cpu, due.clock) || kept_clear)
            && (self.assumed.queries == spent.queries || has_queries)
            && (self.assumed.referee == spent.referee || has_referee_time)
    }
}

/// `in_game` is what this game has taken of the referee's time, and `before` what earlier ones did.
fn kept_the_referee(in_game: Duration, before: Duration, limits: &Limits) -> Option<Ending> {
    let what =
        |most: Duration| format!("made queries that kept the referee for more than {most:?}");
    if in_game > Limits::REFEREE_TIME {
        let what = format!("{} in one game", what(Limits::REFEREE_TIME));
        return Some(Ending::lost(Verdict::QueryLimit, what));
    }
    let most = limits.total_referee_time();
    (before + in_game > most).then(|| Ending::over_all_games(Verdict::QueryLimit, &what(most)))
}

/// `interrupt` is asked before each query, and may end the game.
pub fn exchange(
    player: &mut impl PlayerEnd,
    state: &mut GameState,
    role: Role,
    interrupt: impl Fn() -> Option<Ending>,
) -> Result<Stop, Failure> {
    let mut has_moved = false;
    let ending = loop {
        match player.receive()? {
            Received::Message(Message::Guess(guess)) => {
                if let Some(ending) = interrupt() {
                    break ending;
                }
                match state.guess(guess)? {
                    Ok(reply) if player.reply(reply) => has_moved = true,
                    Ok(_) => return Ok(Stop::at(Received::Garbage, true)),
                    Err(ending) => break ending,
                }
            }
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
        ..Spent::default()
    };
    let stands = |verdict, cost, before| {
        let game =
            Game::won(crate::rules::Range { min: 1, max: 9 }, 1, Vec::new()).with_verdict(verdict);
        Played { game, cost, peak_memory: 0, assumed: Spent::default() }
            .stands_after(before, &limits)
    };
    assert!(stands(Verdict::Ok, spent(9, 400), spent(9, 9500)));
    assert!(!stands(Verdict::Ok, spent(9, 600), spent(9, 9500)));
    assert!(!stands(Verdict::Ok, spent(9, 1), spent(MAX_SUBMISSION_QUERIES - 8, 1)));
    assert!(stands(Verdict::TimeLimit, spent(9, 1000), spent(9, 9000)));
    assert!(!stands(Verdict::TimeLimit, spent(9, 1000), spent(9, 9001)));
}
