//! Finds the line at which a lost game went wrong, by playing it again with the same replies.
//!
//! A line is a courtesy. Whatever keeps it from being found leaves the record as it was.

use super::interactive::Jury;
use super::{Findings, Record, auditor};
use crate::build::{Builder, source_lines};
use crate::code::{Code, Language, SOURCE_STEM};
use crate::rules::{Dialogue, Ending, Game, GamePlan, Limits, Said, Verdict, Witness};
use crate::sandbox::{
    Budget, Guard, Heard, Launcher, Message, Player, Program, Received, Runnable, Trace,
};

/// Python's recursion is bounded by memory alone, but few that end go this deep.
const DEEP: u64 = 10_000;
/// How much of a program's stdout is read when it is played again.
const MOST_PRINTED: usize = 16 << 20;
const LEAST_DEEP: u64 = 50;
/// How often a line must be in a stack to be that of the recursion.
const REPEATS: usize = 3;

pub struct LineFinder<'a> {
    pub builder: &'a Builder,
    pub guard: &'a Guard,
    pub code: &'a Code,
    pub runnable: Runnable,
    pub play: &'a GamePlan,
    pub jury: Option<&'a Jury<'a>>,
}

impl LineFinder<'_> {
    /// A line goes into its own game's message, and so is seen only by those who see that game.
    pub fn add_lines(mut self, record: &mut Record) {
        if let Some(witness) = &mut record.witness {
            self.add_line(witness);
            if let Witness::Game(game) = witness
                && let Some(advice) = self.unread_opening(game)
            {
                game.ending = game.ending.clone().with_advice(&advice);
            }
            record.summary.message = witness.loss_in_words();
        }
        if let Findings::Dialogues(public) = &mut record.detail.findings
            && let Some(dialogue) = public.iter_mut().find(|dialogue| !dialogue.ending.is_win())
            && let Some(message) = self.message_with_line(&Witness::Dialogue(dialogue.clone()))
        {
            dialogue.ending.message = Some(message);
        }
        if let Findings::Games(findings) = &mut record.detail.findings
            && let Some(game) = &mut findings.public_loss
            && let Some(message) = self.message_with_line(&Witness::Game(game.clone()))
        {
            game.ending.message = Some(message);
        }
    }

    fn add_line(&mut self, lost: &mut Witness) {
        if let Some(message) = self.message_with_line(lost) {
            lost.texts_mut().0.message = Some(message);
        }
    }

    fn message_with_line(&mut self, lost: &Witness) -> Option<String> {
        let Ending { verdict, message, line_at, .. } = lost.ending();
        let message = message.as_deref()?;
        let file = format!("{SOURCE_STEM}.{}", self.code.language.extension());
        match self.code.language {
            Language::C | Language::Cpp | Language::Rust => {
                let (what, advice) = message.split_at((*line_at)?);
                Some(format!("{what}{}{advice}", self.place_in_library(lost, &file)?))
            }
            // A crash of Python's names its line by itself.
            Language::Python if verdict.stops_submission() && *verdict != Verdict::IdleLimit => {
                Some(format!("{message}{}", self.recursion_in_python(lost, &file)?))
            }
            _ => None,
        }
    }

    fn place_in_library(&mut self, lost: &Witness, file: &str) -> Option<String> {
        let is_crash = lost.ending().verdict == Verdict::Crash;
        self.runnable.code = self.builder.build_with_lines(self.code, &self.guard.cancel).ok()?;
        let mut limits = self.play.limits;
        if !is_crash {
            // The stack is as large as the memory limit, and must run out before memory does.
            limits.memory /= 2;
        }
        let trace = Trace::read(&self.play_again(lost, limits, DEEP)?)?;
        let lines = source_lines(&self.runnable.code, file, &trace.addresses)?;
        let innermost = lines.first()?;
        let recursion = if trace.overflowed { recurring(&lines) } else { None };
        match recursion {
            Some(line) if is_crash => Some(format!(" at {file}:{line}")),
            None if is_crash => Some(format!(" at {file}:{innermost}")),
            Some(line) => Some(format!("; it recursed deeply at {file}:{line}")),
            None if trace.overflowed => Some(format!("; its stack ran out at {file}:{innermost}")),
            None => None,
        }
    }

    fn recursion_in_python(&self, lost: &Witness, file: &str) -> Option<String> {
        // A recursion that guesses at every step runs out of queries first.
        let depth = match lost.ending().verdict {
            Verdict::QueryLimit => (self.play.limits.queries / 2).clamp(LEAST_DEEP, DEEP),
            _ => DEEP,
        };
        let said = self.play_again(lost, self.play.limits, depth)?;
        let lines: Option<Vec<u32>> = said.split(' ').map(|number| number.parse().ok()).collect();
        let line = recurring(&lines?)?;
        Some(format!("; it recursed {depth} calls deep at {file}:{line}"))
    }

    /// What the player says as it dies, if it makes the same guesses until then.
    fn play_again(&self, lost: &Witness, limits: Limits, depth: u64) -> Option<String> {
        let mut launcher = Launcher::tracing(&self.runnable, &limits, self.guard, depth).ok()?;
        if let Witness::Game(game) = lost
            && self.runnable.is_program()
        {
            return self.run_program_again(game, &mut launcher);
        }
        if let Witness::Dialogue(dialogue) = lost {
            return self.talk_again(dialogue, &mut launcher);
        }
        let mut player =
            Player::start(&mut launcher, Budget::for_one_game(&self.play.limits)).ok()?;
        let moves: Vec<(i64, i32)> = match lost {
            Witness::Game(game) => game.guesses.iter().copied().zip(game.replies()).collect(),
            Witness::Dialogue(_) => Vec::new(),
            Witness::Case(played) => {
                auditor::hand_over(&mut player, &played.case);
                Vec::new()
            }
        };
        let mut moves = moves.into_iter();
        let said = loop {
            match player.receive().ok()? {
                Received::Message(Message::Guess(guess)) => match moves.next() {
                    Some((before, reply)) if before == guess && player.reply(reply) => {}
                    _ => break None,
                },
                // A limit is met sooner this time, but a crash must come at the same move.
                Received::Message(Message::Crashed(said))
                    if lost.ending().verdict != Verdict::Crash || moves.next().is_none() =>
                {
                    break Some(said);
                }
                _ => break None,
            }
        };
        player.finish().ok().and(said)
    }

    fn talk_again(&self, dialogue: &Dialogue, launcher: &mut Launcher) -> Option<String> {
        let jury = self.jury?;
        let material = jury.material(&dialogue.occasion).ok()?;
        let budget = Budget::for_one_game(&self.play.limits);
        let (_, _, aftermath) =
            jury.table().ok()?.attempt(launcher, budget, self.code.language, material, 0).ok()?;
        match aftermath.last_frame {
            Some(Message::Crashed(said)) => Some(said),
            _ => None,
        }
    }

    /// It is sent all the replies at once, since it takes no other way than before.
    fn run_program_again(&self, game: &Game, launcher: &mut Launcher) -> Option<String> {
        let words = self.play.programs.as_ref()?;
        let mut program = Program::start(launcher, Budget::for_one_game(&self.play.limits)).ok()?;
        let replies = game.replies().map(|reply| words.reply_line(&self.play.game, reply));
        for line in words.opening_line(self.play.range).into_iter().chain(replies) {
            program.streams.send(format!("{line}\n").as_bytes());
        }
        let mut printed = Vec::new();
        while let Heard::Bytes(bytes) = program.streams.hear().ok()?
            && printed.len() < MOST_PRINTED
        {
            printed.extend(bytes);
        }
        let mut guesses = Vec::new();
        for line in printed.split(|&byte| byte == b'\n') {
            if let Said::Guess(guess) = Said::in_line(line) {
                guesses.push(guess);
            }
        }
        // A limit is met sooner this time, but a crash must come at the same move.
        let went_alike = guesses == game.guesses
            || game.verdict() != Verdict::Crash && game.guesses.starts_with(&guesses);
        match program.finish().ok()?.last_frame {
            Some(Message::Crashed(said)) if went_alike => Some(said),
            _ => None,
        }
    }

    /// A program that guesses when it is sent nothing at all has taken the opening line for a reply.
    fn unread_opening(&self, game: &Game) -> Option<String> {
        if !self.runnable.is_program() || game.ending.is_win() || game.guesses.is_empty() {
            return None;
        }
        let opening = self.play.programs.as_ref()?.opening_line(self.play.range)?;
        let mut launcher = Launcher::start(&self.runnable, &self.play.limits, self.guard).ok()?;
        let mut program =
            Program::start(&mut launcher, Budget::for_one_game(&self.play.limits)).ok()?;
        let guesses = matches!(program.streams.hear().ok()?, Heard::Bytes(bytes) if !bytes.trim_ascii().is_empty());
        program.finish().ok()?;
        guesses.then(|| format!("It guessed before it read the opening line, {opening:?}. Read that line first, or it is taken for a reply"))
    }
}

/// The first line of a recursion's cycle, wherever in the cycle the stack ended.
fn recurring(lines: &[u32]) -> Option<u32> {
    let recurs = |line: &u32| lines.iter().filter(|other| *other == line).count() >= REPEATS;
    lines.iter().copied().filter(recurs).min()
}
