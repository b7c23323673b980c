//! Finds the line at which a lost game went wrong, by playing it again with the same replies.
//!
//! A line is a courtesy. Whatever keeps it from being found leaves the record as it was.

use super::{Record, auditor};
use crate::build::{Builder, source_lines};
use crate::code::{Code, Language, SOURCE_STEM};
use crate::rules::{Case, Game, Limits, Verdict};
use crate::sandbox::{Budget, Guard, Launcher, Message, Player, Program, Received, Trace};

/// Python's recursion is bounded by memory alone, but few that end go this deep.
const DEEP: u64 = 10_000;
const LEAST_DEEP: u64 = 50;
/// How often a line must be in a stack to be that of the recursion.
const REPEATS: usize = 3;

pub struct LineFinder<'a> {
    pub builder: &'a Builder,
    pub guard: &'a Guard,
    pub code: &'a Code,
    pub program: Program,
    pub limits: Limits,
}

impl LineFinder<'_> {
    /// A line goes into its own game's message, and so is seen only by those who see that game.
    pub fn add_lines(mut self, record: &mut Record) {
        for game in record.witness.iter_mut().chain(&mut record.detail.public_loss) {
            if let Some(message) = self.message_with_line(game) {
                game.message = Some(message);
            }
        }
        record.summary.message = record.witness.as_ref().and_then(Game::loss_in_words);
    }

    fn message_with_line(&mut self, game: &Game) -> Option<String> {
        let (message, language) = (game.message.as_deref()?, self.code.language);
        let file = format!("{SOURCE_STEM}.{}", language.extension());
        let is_native = matches!(language, Language::C | Language::Cpp | Language::Rust);
        match game.verdict {
            // A panic says where it happened, and has left that place by the time it aborts.
            Verdict::Crash if is_native && !message.starts_with("panicked") => {
                let (trace, lines) = self.trace(game, &file)?;
                let line = if trace.overflowed { recurring(&lines) } else { None };
                let place = format!(" at {file}:{}", line.or(lines.first().copied())?);
                let before_advice = message.find("; look for").unwrap_or(message.len());
                Some([&message[..before_advice], &place, &message[before_advice..]].concat())
            }
            Verdict::MemoryLimit if is_native => {
                let (_, lines) = self.trace(game, &file).filter(|(trace, _)| trace.overflowed)?;
                Some(match recurring(&lines) {
                    Some(line) => format!("{message}; it recursed deeply at {file}:{line}"),
                    None => format!("{message}; its stack ran out at {file}:{}", lines.first()?),
                })
            }
            Verdict::MemoryLimit
            | Verdict::TimeLimit
            | Verdict::OutputLimit
            | Verdict::QueryLimit
                if language == Language::Python =>
            {
                // A recursion that guesses at every step runs out of queries first.
                let depth = match game.verdict {
                    Verdict::QueryLimit => (self.limits.queries / 2).clamp(LEAST_DEEP, DEEP),
                    _ => DEEP,
                };
                let said = self.play_again(game, self.limits, depth)?;
                let lines: Option<Vec<u32>> = said.split(' ').map(|n| n.parse().ok()).collect();
                let line = recurring(&lines?)?;
                Some(format!("{message}; it recursed {depth} calls deep at {file}:{line}"))
            }
            _ => None,
        }
    }

    fn trace(&mut self, game: &Game, file: &str) -> Option<(Trace, Vec<u32>)> {
        let message = game.message.as_deref()?;
        // Such a game ended with no signal, so another build would tell nothing.
        if ["called ", "returned ", "closed ", "wrote ", "kept "]
            .iter()
            .any(|it| message.starts_with(it))
        {
            return None;
        }
        self.program.code = self.builder.build_with_lines(self.code, &self.guard.cancel).ok()?;
        // The stack is as large as the memory limit, and must run out before memory does.
        let limits = Limits { memory: self.limits.memory / 2, ..self.limits };
        let limits = if game.verdict == Verdict::MemoryLimit { limits } else { self.limits };
        let trace = Trace::read(&self.play_again(game, limits, DEEP)?)?;
        let lines = source_lines(&self.program.code, file, &trace.addresses)?;
        Some((trace, lines))
    }

    /// What the player says as it dies, if it makes the same guesses until then.
    fn play_again(&self, game: &Game, limits: Limits, depth: u64) -> Option<String> {
        let mut launcher = Launcher::tracing(&self.program, &limits, self.guard, depth).ok()?;
        let Limits { time, memory, .. } = self.limits;
        let budget =
            Budget { cpu: time, clock: time * Limits::CLOCK_FACTOR, memory, for_each_move: false };
        let mut player = Player::start(&mut launcher, budget).ok()?;
        if game.conduct.is_some() {
            auditor::hand_over(&mut player, &Case::of(game));
        }
        let mut moves = game.guesses.iter().zip(game.replies());
        let said = loop {
            match player.receive().ok()? {
                Received::Message(Message::Guess(guess)) => match moves.next() {
                    Some((&before, reply)) if before == guess && player.reply(reply) => {}
                    _ => break None,
                },
                // A limit is met sooner this time, but a crash must come at the same move.
                Received::Message(Message::Crashed(said))
                    if game.verdict != Verdict::Crash || moves.next().is_none() =>
                {
                    break Some(said);
                }
                _ => break None,
            }
        };
        player.finish().ok().and(said)
    }
}

/// The first line of a recursion's cycle, wherever in the cycle the stack ended.
fn recurring(lines: &[u32]) -> Option<u32> {
    let recurs = |line: &u32| lines.iter().filter(|other| *other == line).count() >= REPEATS;
    lines.iter().copied().filter(recurs).min()
}
