//! One game of a program against an interactor, from both their starts to its verdict.

use std::cell::RefCell;

use super::ending::Stop;
use super::game::GameRunner;
use super::lines::how_to_flush;
use super::relay::{Halt, Relay, Word};
use super::tool::{Feedback, Interactor, Material};
use crate::build::BuiltTool;
use crate::code::Language;
use crate::common::error::Result;
use crate::rules::{
    Dialogue, Ending, Failure, GamePlan, Limits, MAX_SUBMISSION_QUERIES, Recorder, TrialKind,
    Verdict,
};
use crate::sandbox::{Aftermath, Budget, Death, Guard, Launcher, Program, Streams};

/// An interactor, and the rules under which it meets players.
pub struct Table<'a> {
    play: &'a GamePlan,
    tool: &'a BuiltTool,
    limits: Limits,
    interactor: RefCell<Interactor<'a>>,
}

/// A game whose player's own ending is not known yet.
pub struct Talk {
    dialogue: Dialogue,
    word: Word,
}

/// The player's side of a game: one in its sandbox, or one that is being debugged.
pub trait Guest {
    type Remains;
    fn language(&self) -> Language;
    fn streams(&mut self) -> &mut Streams;
    /// Hears of the interactor, whose time is not the player's.
    fn meet(&self, _interactor: &Program) {}
    /// Ends it. Also returns whether it had ended by itself, with status 0 and within its limits.
    fn dismiss(self) -> Result<(Self::Remains, bool)>;
}

struct Confined<'a> {
    program: Program<'a>,
    language: Language,
    most_output: u64,
}

impl Guest for Confined<'_> {
    type Remains = Aftermath;

    fn language(&self) -> Language {
        self.language
    }

    fn streams(&mut self) -> &mut Streams {
        &mut self.program.streams
    }

    fn meet(&self, interactor: &Program) {
        self.program.wait_for(interactor);
    }

    fn dismiss(self) -> Result<(Aftermath, bool)> {
        let aftermath = self.program.finish()?;
        let ended_well =
            aftermath.death == Some(Death::Exit(0)) && aftermath.output_size <= self.most_output;
        Ok((aftermath, ended_well))
    }
}

impl<'a> Table<'a> {
    pub fn new(
        play: &'a GamePlan,
        tool: &'a BuiltTool,
        limits: Limits,
        guard: &'a Guard,
    ) -> Result<Table<'a>> {
        Ok(Table {
            play,
            tool,
            limits,
            interactor: RefCell::new(Interactor::new(tool, limits, guard)?),
        })
    }

    pub fn play(
        &self,
        runner: &mut GameRunner,
        material: Material,
    ) -> Result<(Dialogue, Feedback), Failure> {
        let (language, earlier_queries) = (runner.language(), runner.spent.queries);
        let (talk, ending, output) = runner.conduct(&|launcher, budget| {
            self.attempt(launcher, budget, language, material, earlier_queries)
        })?;
        runner.spent.queries += talk.dialogue.queries;
        Ok(talk.settle(ending, output))
    }

    pub fn attempt(
        &self,
        launcher: &mut Launcher,
        budget: Budget,
        language: Language,
        material: Material,
        earlier_queries: u64,
    ) -> Result<(Talk, Stop, Aftermath), Failure> {
        let program = Program::start(launcher, budget)?;
        self.talk(
            Confined { program, language, most_output: self.play.limits.output },
            material,
            earlier_queries,
        )
    }

    pub fn talk<G: Guest>(
        &self,
        guest: G,
        material: Material,
        earlier_queries: u64,
    ) -> Result<(Talk, Stop, G::Remains), Failure> {
        let mut interactor = self.interactor.borrow_mut();
        let talked = self.talk_with(&mut interactor, guest, material, earlier_queries);
        if talked.is_err() {
            interactor.forget_launcher();
        }
        talked
    }

    fn talk_with<G: Guest>(
        &self,
        interactor: &mut Interactor,
        mut guest: G,
        material: Material,
        earlier_queries: u64,
    ) -> Result<(Talk, Stop, G::Remains), Failure> {
        let in_one_game = self.play.limits.queries;
        // A package has no cap over all games, since its own cases say how much must be said.
        let most_queries = match self.play.kind() {
            TrialKind::Package => in_one_game,
            _ => in_one_game.min(MAX_SUBMISSION_QUERIES - earlier_queries),
        };
        let mut relay =
            self.open(interactor, material, most_queries, |program| guest.meet(program))?;
        let halt = relay.until_the_player_halts(guest.streams())?;
        let mut stop = match halt {
            Halt::PlayerEnded | Halt::Rejected => Stop::Exited(Ending::WON),
            Halt::Deadlock => Stop::Decided(deadlock(guest.language(), &relay.recorder)),
            Halt::Flood => Stop::Decided(flood()),
            Halt::TooManyQueries if most_queries == in_one_game => Stop::Decided(Ending::lost(
                Verdict::QueryLimit,
                format!("made more than {in_one_game} queries in one game"),
            )),
            Halt::TooManyQueries => Stop::Decided(Ending::too_many_queries()),
        };
        let (remains, ended_well) = guest.dismiss()?;
        let word = relay.conclude(ended_well && halt == Halt::PlayerEnded)?;
        if relay.is_flooded && halt == Halt::PlayerEnded {
            stop = Stop::Exited(flood());
        }
        let queries = relay.recorder.queries;
        let (lines, cut) = relay.recorder.finish();
        let judge_message =
            self.tool.with_own_name(word.feedback.judge_message.as_deref().unwrap_or_default());
        let dialogue = Dialogue {
            ending: Ending::WON,
            occasion: material.occasion(),
            queries,
            lines,
            cut,
            output: String::new(),
            judge_message,
        };
        Ok((Talk { dialogue, word }, stop, remains))
    }

    fn open<'b>(
        &'b self,
        interactor: &'b mut Interactor,
        material: Material,
        most_queries: u64,
        on_start: impl FnOnce(&Program),
    ) -> Result<Relay<'b>> {
        let feedback_folder = interactor.feedback_folder();
        let program = interactor.start(material, Budget::for_one_game(&self.play.limits).clock)?;
        on_start(&program);
        let prefix = self.play.interactive().map_or("", |game| &game.query_prefix);
        Ok(Relay::new(
            program,
            self.tool,
            &self.limits,
            material.occasion(),
            feedback_folder,
            Recorder::new(prefix, most_queries),
        ))
    }

    /// Has the interactor rule on a player that ends without a word, as any player may.
    pub fn try_silence(&self, material: Material) -> Result<(), Failure> {
        let mut interactor = self.interactor.borrow_mut();
        self.open(&mut interactor, material, 0, |_| {})?.conclude(true).map(drop)
    }
}

impl Talk {
    /// `own` is a win where the player has done nothing wrong by itself.
    pub fn settle(self, own: Ending, output: String) -> (Dialogue, Feedback) {
        let Word { accepts, is_final, mut feedback, .. } = self.word;
        let ending = if is_final || own.is_win() {
            let verdict = if accepts { Verdict::Ok } else { Verdict::WrongAnswer };
            Ending { verdict, message: feedback.team_message.take(), ..Ending::WON }
        } else {
            own
        };
        (Dialogue { ending, output, ..self.dialogue }, feedback)
    }
}

fn flood() -> Ending {
    Ending::lost(
        Verdict::IdleLimit,
        "printed far more than the interactor had time for, and left its replies unread",
    )
    .with_advice("Read the reply to each query, and look for an endless loop")
}

fn deadlock(language: Language, recorder: &Recorder) -> Ending {
    let advice = if recorder.player_left_a_line_open() {
        "Its last line has no line end".into()
    } else {
        format!(
            "Flush the output after each line, with `{}`, and read only what the statement says is sent",
            how_to_flush(language)
        )
    };
    Ending::lost(Verdict::IdleLimit, "and the interactor waited for each other")
        .with_advice(&advice)
}
