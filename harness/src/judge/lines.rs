//! Carries the moves of a number game between a program's lines and the game's state.

use super::ending::Stop;
use crate::code::Language;
use crate::common::error::{Cannot, Result};
use crate::common::text;
use crate::rules::{Ending, Failure, GamePlan, GameState, Role, Said, Verdict, Words};
use crate::sandbox::{Heard, Streams};

const LONGEST_LINE: usize = 1 << 10;
/// How many bytes of replies a program may leave unread, beyond what its pipe holds.
const MOST_UNREAD: usize = 1 << 20;
/// How many characters of a line a message quotes.
const QUOTED: usize = 80;

pub struct Exchange<'a> {
    pub play: &'a GamePlan,
    pub words: &'a Words,
    pub language: Language,
    /// It is asked before each query, and may end the game.
    pub interrupt: &'a dyn Fn() -> Option<Ending>,
    /// It hears each guess and its reply.
    pub on_move: &'a dyn Fn(i64, i32),
}

/// What a game's lines have shown so far.
#[derive(Default)]
struct Progress {
    /// What came after the last line end.
    partial: Vec<u8>,
    blank_bytes: u64,
    /// How many guesses had been made when one was first called correct.
    correct_at: Option<usize>,
}

impl Exchange<'_> {
    pub fn run(&self, streams: &mut Streams, state: &mut GameState) -> Result<Stop, Failure> {
        if let Some(opening) = self.words.opening_line(self.play.range) {
            streams.send(format!("{opening}\n").as_bytes());
        }
        let mut progress = Progress::default();
        let stop = self.until_it_stops(streams, state, &mut progress)?;
        let guessed_on = progress.correct_at.is_some_and(|at| state.guesses().len() > at);
        Ok(match stop {
            Stop::Decided(ending) if guessed_on => {
                Stop::Decided(ending.with_advice(&self.after_correct()))
            }
            other => other,
        })
    }

    fn until_it_stops(
        &self,
        streams: &mut Streams,
        state: &mut GameState,
        progress: &mut Progress,
    ) -> Result<Stop, Failure> {
        loop {
            let is_closed = match streams.hear().cannot("read a line")? {
                Heard::Bytes(bytes) => {
                    progress.partial.extend(bytes);
                    false
                }
                Heard::Closed => true,
                Heard::Stalled => return Ok(Stop::Decided(self.stalled(state, progress))),
            };
            let heard = std::mem::take(&mut progress.partial);
            for line in heard.split_inclusive(|&byte| byte == b'\n') {
                if !line.ends_with(b"\n") && !is_closed && line.len() <= LONGEST_LINE + 1 {
                    progress.partial = line.into();
                } else if let Some(ending) = self.take(line, streams, state, progress)? {
                    return Ok(Stop::Decided(ending));
                }
            }
            if is_closed && streams.await_end().cannot("wait for the player")? {
                return Ok(Stop::Exited(self.after_exit(state, progress)));
            } else if is_closed {
                let what = "closed its stdout, and then waited for input; leave stdout open until the game is over";
                return Ok(Stop::Decided(Ending::lost(Verdict::IdleLimit, what)));
            }
        }
    }

    /// Acts on one line, and returns the ending if that ends the game.
    fn take(
        &self,
        line: &[u8],
        streams: &mut Streams,
        state: &mut GameState,
        progress: &mut Progress,
    ) -> Result<Option<Ending>, Failure> {
        let bare = line.strip_suffix(b"\n").unwrap_or(line);
        if bare.strip_suffix(b"\r").unwrap_or(bare).len() > LONGEST_LINE {
            return Ok(Some(
                self.foul(bare, "which is longer than the 1 KiB that a line may have"),
            ));
        }
        let guess = match Said::in_line(bare) {
            Said::Guess(guess) => guess,
            Said::Answer(number) if self.play.role == Role::Solver => {
                return Ok(Some(state.name(number)));
            }
            Said::Answer(_) => {
                return Ok(Some(self.foul(
                    bare,
                    "but a guesser names no secret: it exits once its guess is correct",
                )));
            }
            Said::NoMove => return Ok(Some(self.foul(bare, "which is no move"))),
            Said::Nothing => {
                progress.blank_bytes += line.len() as u64;
                let most = self.play.limits.output.max(LONGEST_LINE as u64);
                let what = || format!("printed more than {} of blank lines", text::bytes(most));
                return Ok((progress.blank_bytes > most)
                    .then(|| Ending::lost(Verdict::OutputLimit, what())));
            }
        };
        if let Some(ending) = (self.interrupt)() {
            return Ok(Some(ending));
        }
        let reply = match state.guess(guess)? {
            Ok(reply) => reply,
            Err(ending) => return Ok(Some(ending)),
        };
        (self.on_move)(guess, reply);
        let said = self.words.reply_line(&self.play.game, reply);
        if said == self.words.correct && !self.play.game.audit().is_empty() {
            progress.correct_at.get_or_insert(state.guesses().len());
        }
        streams.send(format!("{said}\n").as_bytes());
        if streams.unsent() > MOST_UNREAD {
            let what =
                "kept guessing, and did not read the replies; read one line after each guess";
            return Ok(Some(Ending::lost(Verdict::QueryLimit, what)));
        }
        Ok(None)
    }

    fn foul(&self, line: &[u8], fault: &str) -> Ending {
        let what = format!("printed {} on stdout, {fault}", quoted(line));
        Ending::lost(Verdict::Foul, what).with_advice(&format!(
            "A guess is a line like `50` or `? 50`. Print prompts and debugging text to stderr, with `{}`",
            how_to_debug(self.language)
        ))
    }

    fn stalled(&self, state: &GameState, progress: &Progress) -> Ending {
        let flush = how_to_flush(self.language);
        let advice = if !progress.partial.trim_ascii().is_empty() {
            format!(
                "It had printed {} with no line end. End each move with one, and send prompts to stderr",
                quoted(&progress.partial)
            )
        } else if progress.correct_at.is_some() {
            format!("{}. If it does, flush that with `{flush}`", self.after_correct())
        } else if state.guesses().is_empty() && self.words.opening.is_empty() {
            format!(
                "This problem sends no opening line, so print the first guess at once, and flush it with `{flush}`"
            )
        } else {
            format!(
                "Flush the output after each line, with `{flush}`, and read just one line for each guess"
            )
        };
        Ending::lost(Verdict::IdleLimit, "waited for input while the judge waited for its move")
            .with_advice(&advice)
    }

    /// How the game ends if the program's status is 0.
    fn after_exit(&self, state: &GameState, progress: &Progress) -> Ending {
        if self.play.role != Role::Solver {
            return state.finish();
        }
        let mut advice = match progress.correct_at {
            None => "Name the secret with a line like `! 269`".into(),
            Some(_) => self.after_correct(),
        };
        // The other languages flush their usual output as they exit.
        if matches!(self.language, Language::Go | Language::Java | Language::Rust) {
            advice += &format!(". If it does, flush that with `{}`", how_to_flush(self.language));
        }
        if progress.correct_at.is_some() {
            advice += ". (A program that only guesses until it is right is a guesser: `check` takes --role guesser.)";
        }
        Ending::lost(Verdict::GaveUp, "exited without answering").with_advice(&advice)
    }

    fn after_correct(&self) -> String {
        let correct = &self.words.correct;
        match self.play.role {
            Role::Solver => format!(
                "After {correct:?}, a solver must stop guessing and name the secret, with a line like `! 269`"
            ),
            _ => format!("After {correct:?}, a guesser must stop guessing and exit"),
        }
    }
}

fn quoted(line: &[u8]) -> String {
    let line = String::from_utf8_lossy(line.trim_ascii());
    let start: String = line.chars().take(QUOTED).collect();
    format!("{start:?}{}", if start.len() < line.len() { " [cut]" } else { "" })
}

pub fn how_to_flush(language: Language) -> &'static str {
    match language {
        Language::C | Language::Library => "fflush(stdout)",
        Language::Cpp => "cout << endl",
        Language::Rust => "stdout.flush()",
        Language::Go => "writer.Flush()",
        Language::Python => "print(guess, flush=True)",
        Language::Java => "out.flush()",
    }
}

fn how_to_debug(language: Language) -> &'static str {
    match language {
        Language::C | Language::Library => "fprintf(stderr, ...)",
        Language::Cpp => "cerr << ...",
        Language::Rust => "eprintln!(...)",
        Language::Go => "fmt.Fprintln(os.Stderr, ...)",
        Language::Python => "print(..., file=sys.stderr)",
        Language::Java => "System.err.println(...)",
    }
}
