//! Who sees what. Formats get a contestant's message and witness only from here.

use jiff::Timestamp;

use super::replay::{self, own_options};
use crate::code::{Language, SOURCE_STEM};
use crate::common::error::Result;
use crate::contest::{Contest, Problem};
use crate::judge::{Detail, Findings, Summary};
use crate::rules::{
    Better, Coverage, Dialogue, Ending, Game, Move, PlayedCase, Slip, Verdict, Witness,
};
use crate::standings::{Counted, Score};
use crate::store::Store;
use crate::submission::Submission;

/// Who a leaderboard is for.
#[derive(Clone, Copy)]
pub enum Audience<'a> {
    Public,
    Organizer(&'a Store),
}

/// What a team may see by now.
#[derive(Clone, Copy)]
pub struct Revealed {
    /// Those of a sample or a list.
    pub games: bool,
    /// Those that the coach names.
    pub better_moves: bool,
}

/// A submission's result, as its own team or the organizer may see it.
pub struct Outcome<'a> {
    pub score: Score<'a>,
    pub file: &'a str,
    pub message: Option<String>,
    pub witness: Option<Witness>,
    /// Games that would give secrets away are left out.
    pub withheld: bool,
    shows_better_moves: bool,
}

/// An outcome in depth.
pub struct Review<'a> {
    pub outcome: Outcome<'a>,
    pub detail: Detail,
    /// The compiler's.
    pub warnings: String,
    /// The command that plays the witness again.
    pub replay: Option<String>,
    /// An auditor's, one for each other group that it lost, with the command that plays it again.
    pub lost_cases: Vec<(PlayedCase, String)>,
    /// A package's, for a team that may see none of its other games.
    pub samples: Vec<Dialogue>,
}

impl Audience<'_> {
    pub fn is_organizer(&self) -> bool {
        matches!(self, Audience::Organizer(_))
    }

    /// A linear player's histogram is a list of the secrets.
    pub fn sees_histogram(&self, score: &Score, revealed: bool) -> bool {
        matches!(self, Audience::Organizer(_)) || !games_are_secret(score, revealed)
    }

    pub fn message(&self, counted: &Counted) -> Option<String> {
        let Audience::Organizer(_) = self else { return None };
        message(counted.score.summary, &counted.graded.submission.name)
    }
}

impl<'a> Outcome<'a> {
    pub fn new(score: Score<'a>, file: &'a str, mut witness: Option<Witness>) -> Outcome<'a> {
        if let Some(witness) = &mut witness {
            let (ending, output) = witness.texts_mut();
            put_name_in(ending, output, file);
        }
        let message = message(score.summary, file);
        Outcome { score, file, message, witness, withheld: false, shows_better_moves: true }
    }

    /// Those of one of its games, where the coach can tell.
    pub fn slips(&self, game: &Game) -> Option<Vec<Slip>> {
        let problem = self.score.problem;
        let mut slips = problem.solution().slips(&problem.play, game)?;
        if !self.shows_better_moves {
            for slip in &mut slips {
                slip.better = Better::Hidden;
            }
        }
        Some(slips)
    }

    /// Those of the witness; for an auditor's case, the right ones.
    pub fn moves(&self) -> Box<dyn Iterator<Item = Move> + '_> {
        match &self.witness {
            Some(Witness::Game(game)) => Box::new(game.moves(&self.score.problem.play)),
            Some(Witness::Case(played)) => Box::new(played.case.moves().into_iter()),
            Some(Witness::Dialogue(_)) | None => Box::new(std::iter::empty()),
        }
    }

    /// The message, unless it only puts the verdict in words.
    pub fn particulars(&self) -> Option<&str> {
        if self.withheld && self.witness.is_none() {
            return None;
        }
        self.message.as_deref()
    }

    pub fn load(Counted { graded, score }: Counted<'a>, store: &Store) -> Result<Outcome<'a>> {
        let witness = graded.stored_as().map(|job| store.witness(job)).transpose()?.flatten();
        Ok(Outcome::new(score, &graded.submission.name, witness))
    }
}

impl<'a> Review<'a> {
    /// For `check`, whose user has the contest file anyway.
    pub fn in_full(outcome: Outcome<'a>, detail: Detail, options: &[String]) -> Review<'a> {
        let warnings = with_name(&detail.warnings, outcome.file);
        Review::new(outcome, detail, warnings, options)
    }

    fn new(
        outcome: Outcome<'a>,
        detail: Detail,
        warnings: String,
        options: &[String],
    ) -> Review<'a> {
        let replay = outcome.witness.as_ref().map(|witness| replay::command(witness, options));
        let mut lost_cases = Vec::new();
        if let Findings::Cases(lost) = &detail.findings {
            for mut played in lost.iter().cloned() {
                put_name_in(&mut played.ending, &mut played.output, outcome.file);
                let command = replay::of_case(&played.case, options);
                lost_cases.push((played, command));
            }
        }
        Review { outcome, detail, warnings, replay, lost_cases, samples: Vec::new() }
    }

    pub fn for_organizer(counted: Counted<'a>, store: &Store) -> Result<Review<'a>> {
        let Counted { graded, score } = counted;
        let detail =
            graded.stored_as().map(|job| store.detail(job)).transpose()?.unwrap_or_default();
        Ok(Review::in_full(
            Outcome::load(counted, store)?,
            detail,
            &own_options(
                &graded.submission.name,
                graded.submission.function.as_deref(),
                score.problem,
            ),
        ))
    }

    /// For the submission's team.
    pub fn for_team(counted: Counted<'a>, store: &Store, revealed: Revealed) -> Result<Review<'a>> {
        let Submission { name, function, .. } = &counted.graded.submission;
        let options = own_options(name, function.as_deref(), counted.score.problem);
        Ok(Review::for_organizer(counted, store)?.withholding(revealed, &options))
    }

    /// Takes out what its team may not see. `options` are for a team that has no contest file.
    pub fn withholding(self, revealed: Revealed, options: &[String]) -> Review<'a> {
        let Review { mut outcome, mut detail, warnings, .. } = self;
        let Outcome { score, file, .. } = outcome;
        let mut samples = Vec::new();
        if let Some(Witness::Dialogue(dialogue)) = &mut outcome.witness {
            dialogue.judge_message.clear();
        }
        if let Findings::Dialogues(public) = &mut detail.findings {
            for dialogue in public.iter_mut() {
                dialogue.judge_message.clear();
                put_name_in(&mut dialogue.ending, &mut dialogue.output, file);
            }
        }
        let Summary { verdict, counts, .. } = score.summary;
        if *verdict == Verdict::JudgeError {
            // Its text is about the judge's machine, and is for the organizer.
            let cure = "The file is kept, and will be judged again.";
            outcome.message = Some(format!("{} {cure}", verdict.in_words()));
        } else if games_are_secret(&score, revealed.games) && counts.games > 0 {
            if let Findings::Dialogues(public) = &detail.findings {
                samples.extend(public.iter().filter(|dialogue| dialogue.ending.is_win()).cloned());
            }
            let public = public_loss(outcome.witness, std::mem::take(&mut detail).findings, &score);
            let score = Score {
                hidden: figures_are_secret(score.problem, revealed.games),
                withheld: true,
                ..score
            };
            outcome = Outcome { withheld: true, ..Outcome::new(score, file, public) };
            outcome.message = match &outcome.witness {
                Some(witness) => witness.loss_in_words(),
                None if verdict.is_ok() => None,
                None => Some(verdict.in_words()),
            };
        }
        outcome.shows_better_moves = revealed.better_moves;
        Review { samples, ..Review::new(outcome, detail, warnings, options) }
    }
}

/// A lost game of a sample that gives none of its secrets away.
fn public_loss(witness: Option<Witness>, findings: Findings, score: &Score) -> Option<Witness> {
    if let Findings::Dialogues(public) = findings {
        return public
            .into_iter()
            .find(|dialogue| !dialogue.ending.is_win())
            .map(Witness::Dialogue);
    }
    if score.coverage() != Coverage::Sampled {
        return None;
    }
    let (Some(Witness::Game(witness)), Findings::Games(findings)) = (witness, findings) else {
        return None;
    };
    let is_reproducible = score.summary.counts.reproducible;
    let mut losses = [witness].into_iter().chain(findings.public_loss);
    losses.find(|game| game.is_public_loss(&score.problem.play, is_reproducible)).map(Witness::Game)
}

/// A contest with no time to reveal anything is a class's, whose files hold nothing back.
pub fn files_are_revealed(contest: &Contest, now: Timestamp) -> bool {
    contest.live.reveal.is_none() || contest.live.is_revealed(now)
}

/// A linear player's longest game is the largest secret of a list.
pub fn figures_are_secret(problem: &Problem, revealed: bool) -> bool {
    !revealed && problem.play.secrets.coverage() == Coverage::Listed
}

/// The games of a sample or a list would give its secrets away.
fn games_are_secret(score: &Score, revealed: bool) -> bool {
    !revealed && score.coverage() != Coverage::All
}

/// With the contestant's own name for the file.
pub fn message(summary: &Summary, file: &str) -> Option<String> {
    let message = with_name(summary.message.as_ref()?, file);
    let is_about_the_file = summary.counts.games == 0 && summary.verdict != Verdict::JudgeError;
    Some(if is_about_the_file { format!("{file}: {message}") } else { message })
}

fn put_name_in(ending: &mut Ending, output: &mut String, file: &str) {
    ending.message = ending.message.as_ref().map(|message| with_name(message, file));
    *output = with_name(output, file);
}

fn with_name(text: &str, file: &str) -> String {
    let Some(language) = Language::of(file.as_ref()) else { return text.into() };
    let built_as = format!("{SOURCE_STEM}.{}", language.extension());
    text.replace(&format!("player/{built_as}"), &built_as).replace(&built_as, file)
}
