//! Gives a verdict and its words to a game that the rules did not end.

use std::time::Duration;

use super::death;
use super::game::Spent;
use crate::build::explain_load_failure;
use crate::common::text;
use crate::rules::{Ending, Failure, Limits, Verdict};
use crate::sandbox::{Aftermath, Breach, Budget, Death, MAX_THREADS, Message, Received, Runtime};

const COMPUTED: &str = "computed for";
const SLEPT: &str = "slept or waited, taking";

/// Why the exchange of moves stopped.
pub enum Stop {
    Decided(Ending),
    LoadFailed(String),
    Closed,
    /// A program has ended by itself. This is how its game ends if its status is 0.
    Exited(Ending),
}

impl Stop {
    /// For what is no move. `has_moved` tells a failure to load from a forged one.
    pub fn at(received: Received, has_moved: bool) -> Stop {
        Stop::Decided(match received {
            Received::Closed => return Stop::Closed,
            Received::Message(Message::LoadFailed(said)) if !has_moved => {
                return Stop::LoadFailed(said);
            }
            Received::Message(Message::Crashed(said)) => Ending::lost(Verdict::Crash, said),
            Received::Message(Message::OutOfMemory(said)) => {
                Ending::at_some_line(Verdict::MemoryLimit, &said, "")
            }
            _ => Ending::lost(
                Verdict::Crash,
                "wrote to the judge's channel; print to stdout or stderr only",
            ),
        })
    }

    /// `last_frame` may tell of a thread's crash, which leaves the status 0 and explains only a loss.
    pub fn after_exit(
        ending: Ending,
        death: Option<Death>,
        last_frame: Option<Message>,
        output: &str,
    ) -> Stop {
        let is_clean = death == Some(Death::Exit(0));
        match last_frame {
            _ if is_clean && ending.is_win() => Stop::Decided(ending),
            Some(frame) => Stop::at(Received::Message(frame), false),
            None if is_clean => Stop::Decided(ending),
            None => Stop::Decided(death::of_a_program(death, output)),
        }
    }

    /// A failure to load in the first game is the file's, and in a later one that game's.
    pub fn into_ending(
        self,
        aftermath: &Aftermath,
        runtime: &Runtime,
        is_first_game: bool,
    ) -> Result<Ending, Failure> {
        match self {
            Stop::Decided(ending) => Ok(ending),
            Stop::Closed => Ok(death::crash(aftermath.death, &aftermath.output)),
            Stop::Exited(ending) => {
                let stop = Stop::after_exit(
                    ending,
                    aftermath.death,
                    aftermath.last_frame.clone(),
                    &aftermath.output,
                );
                stop.into_ending(aftermath, runtime, is_first_game)
            }
            Stop::LoadFailed(said) if is_first_game => Err(load_failure(runtime, &said)),
            Stop::LoadFailed(said) => {
                Ok(Ending::lost(Verdict::Crash, format!("failed to load: {said}")))
            }
        }
    }
}

/// The system's loader needs explaining, while Python's launcher has its own words.
pub fn load_failure(runtime: &Runtime, said: &str) -> Failure {
    match runtime {
        Runtime::Native => explain_load_failure(said),
        _ => Failure::load(said),
    }
}

/// Where games share their work, the time over all of them is looked at as each one ends.
pub fn passed_total_time(limits: &Limits, spent: Spent) -> Option<Ending> {
    let most_clock = limits.total_time * Limits::CLOCK_FACTOR;
    if spent.cpu > limits.total_time {
        let what = format!("{COMPUTED} more than {:?}", limits.total_time);
        Some(Ending::over_all_games(Verdict::TimeLimit, &what))
    } else if spent.clock > most_clock {
        Some(Ending::over_all_games(
            Verdict::IdleLimit,
            &format!("{SLEPT} more than {most_clock:?}"),
        ))
    } else {
        None
    }
}

/// The player stands still after its last move, so any limit that it passed came before that.
pub fn passed_limit(limits: &Limits, budget: Budget, aftermath: &Aftermath) -> Option<Ending> {
    let Limits { time, total_time, memory, output, .. } = *limits;
    let out_of_time = |verdict, what: &str, had: Duration, factor: u32| {
        if had == time * factor {
            Ending::lost(verdict, format!("{what} more than {had:?} in one game"))
        } else {
            Ending::over_all_games(verdict, &format!("{what} more than {:?}", total_time * factor))
        }
    };
    Some(match aftermath.breach {
        Some(Breach::Memory) => {
            let what = format!(
                "used more than {} of memory, its stack included; look for endless recursion, or data that keeps growing",
                text::bytes(memory)
            );
            Ending::at_some_line(Verdict::MemoryLimit, &what, "")
        }
        Some(Breach::Threads) => Ending::lost(
            Verdict::MemoryLimit,
            format!("kept more than {MAX_THREADS} threads at once"),
        ),
        _ if aftermath.output_size > output => Ending::lost(
            Verdict::OutputLimit,
            format!("printed more than {} in one game", text::bytes(output)),
        ),
        Some(Breach::Cpu) => out_of_time(Verdict::TimeLimit, COMPUTED, budget.cpu, 1),
        Some(Breach::Clock) => {
            out_of_time(Verdict::IdleLimit, SLEPT, budget.clock, Limits::CLOCK_FACTOR)
        }
        None => return None,
    })
}
