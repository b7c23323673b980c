//! Who sees what. Formats get a contestant's message and witness only from here.

use jiff::Timestamp;

use crate::code::{Language, SOURCE_STEM};
use crate::common::error::Result;
use crate::common::text;
use crate::contest::{Contest, Problem};
use crate::judge::{Detail, Summary};
use crate::rules::{Case, Coverage, Game, Move, Verdict};
use crate::standings::{Counted, Score};
use crate::store::Store;
use crate::submission::Submission;

/// Who a leaderboard is for.
#[derive(Clone, Copy)]
pub enum Audience<'a> {
    Public,
    Organizer(&'a Store),
}

/// A submission's result, as its own team or the organizer may see it.
pub struct Outcome<'a> {
    pub score: Score<'a>,
    pub file: &'a str,
    pub message: Option<String>,
    pub witness: Option<Game>,
    /// Games that would give secrets away are left out.
    pub withheld: bool,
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
    pub lost_cases: Vec<(Game, String)>,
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
    pub fn new(score: Score<'a>, file: &'a str, witness: Option<Game>) -> Outcome<'a> {
        let witness = witness.map(|game| game_with_name(game, file));
        Outcome { score, file, message: message(score.summary, file), witness, withheld: false }
    }

    /// Those of the witness; for an auditor's case, the right ones.
    pub fn moves(&self) -> impl Iterator<Item = Move> {
        let (case, game) = match &self.witness {
            Some(game) if game.conduct.is_some() => (Case::of(game).moves(), None),
            game => (Vec::new(), game.as_ref()),
        };
        case.into_iter()
            .chain(game.into_iter().flat_map(|game| game.moves(&self.score.problem.play)))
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
        let replay = outcome.witness.as_ref().map(|game| replay_command(game, options));
        let lost_case = |game: &Game| {
            (game_with_name(game.clone(), outcome.file), replay_command(game, options))
        };
        let lost_cases = detail.lost_cases.iter().map(lost_case).collect();
        Review { outcome, detail, warnings, replay, lost_cases }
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

    /// For the submission's team, which sees the games of a sample or a list only once `revealed`.
    pub fn for_team(counted: Counted<'a>, store: &Store, revealed: bool) -> Result<Review<'a>> {
        let Submission { name, function, .. } = &counted.graded.submission;
        let options = own_options(name, function.as_deref(), counted.score.problem);
        Ok(Review::for_organizer(counted, store)?.withholding(revealed, &options))
    }

    /// Takes out what its team may not see. `options` are for a team that has no contest file.
    pub fn withholding(self, revealed: bool, options: &[String]) -> Review<'a> {
        let Review { mut outcome, mut detail, warnings, .. } = self;
        let Outcome { score, file, .. } = outcome;
        let Summary { verdict, counts, .. } = score.summary;
        if *verdict == Verdict::JudgeError {
            // Its text is about the judge's machine, and is for the organizer.
            let cure = "The file is kept, and will be judged again.";
            outcome.message = Some(format!("{} {cure}", verdict.in_words()));
        } else if games_are_secret(&score, revealed) && counts.games > 0 {
            let losses = outcome.witness.into_iter().chain(std::mem::take(&mut detail).public_loss);
            let mut public = losses.filter(|game| {
                score.coverage() == Coverage::Sampled
                    && game.is_public_loss(&score.problem.play, counts.reproducible)
            });
            let score = Score {
                hidden: figures_are_secret(score.problem, revealed),
                withheld: true,
                ..score
            };
            outcome = Outcome { withheld: true, ..Outcome::new(score, file, public.next()) };
            let in_words = || (!verdict.is_ok()).then(|| verdict.in_words().into());
            outcome.message = outcome.witness.as_ref().map_or_else(in_words, Game::loss_in_words);
        }
        Review::new(outcome, detail, warnings, options)
    }
}

/// A contest with no time to reveal anything is a class's, whose files hold nothing back.
pub fn files_are_revealed(contest: &Contest, now: Timestamp) -> bool {
    contest.live.reveal.is_none() || contest.live.is_revealed(now)
}

/// A linear player's longest game is the largest secret of a list.
pub fn figures_are_secret(problem: &Problem, revealed: bool) -> bool {
    !revealed && problem.play.secrets.coverage() == Coverage::Listed
}

/// `options` begins with the file.
fn replay_command(game: &Game, options: &[String]) -> String {
    let options: Vec<String> = options.iter().map(|word| text::shell_word(word)).collect();
    let scenario = game.scenario();
    let more = match scenario.lies() {
        _ if game.conduct.is_some() => {
            let guesses = format!(
                " --min {} --max {} --guesses {}",
                game.range.min,
                game.range.max,
                Case::of(game).guesses_in_brief(",")
            );
            guesses.trim_end().into()
        }
        [] => String::new(),
        lies => format!(" --lies {}", with_commas(lies)),
    };
    format!("guessjudge replay {} --secret {}{more}", options.join(" "), scenario.secret())
}

fn with_commas(numbers: &[impl ToString]) -> String {
    numbers.iter().map(ToString::to_string).collect::<Vec<_>>().join(",")
}

/// Options that need no contest file, unless only that can name the referee.
pub fn own_options(name: &str, function: Option<&str>, problem: &Problem) -> Vec<String> {
    let play = &problem.play;
    let file = format!("{}{name}", if name.starts_with('-') { "./" } else { "" });
    if problem.referee.is_some() {
        return [&file, "--contest", "contest.toml", "--problem", &problem.id]
            .map(Into::into)
            .into();
    }
    let range = [play.range.min, play.range.max].map(|end| end.to_string());
    let built_in = Contest::built_in(play.role);
    let settings = problem.settings_over(&built_in.problems[0], Language::of(file.as_ref()));
    let function = function.into_iter().flat_map(|name| ["--function", name]);
    let range =
        ["--min", &range[0], "--max", &range[1]].into_iter().filter(|_| !play.role.is_auditor());
    let words = [&file, "--role", play.role.name()].into_iter().chain(range);
    let settings = settings.iter().flat_map(|setting| ["--set", setting]);
    words.chain(function).chain(settings).map(Into::into).collect()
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

fn game_with_name(game: Game, file: &str) -> Game {
    let message = game.message.map(|text| with_name(&text, file));
    Game { message, output: with_name(&game.output, file), ..game }
}

fn with_name(text: &str, file: &str) -> String {
    let Some(language) = Language::of(file.as_ref()) else { return text.into() };
    let built_as = format!("{SOURCE_STEM}.{}", language.extension());
    text.replace(&format!("player/{built_as}"), &built_as).replace(&built_as, file)
}
