//! What `check` and `replay` share: one file, and the problem to judge it under.

use std::path::PathBuf;

use clap::Args;

use super::console;
use super::options::{Branching, Trust};
use crate::code::{Claim, Code, Language, Links, Signs};
use crate::common::cancel::Cancel;
use crate::common::error::{Cannot, Error, Result};
use crate::common::text;
use crate::contest::{Contest, Problem, Schedule};
use crate::judge::{Job, Judge, try_problem};
use crate::rules::{Failure, Range, Role, TrialKind, Words};
use crate::submission::{self, File, HandedIn, Source};

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct Single {
    /// A source file, a shared library, or a zip that holds one
    pub file: PathBuf,
    /// Use this contest's rules [default: the built-in rules for the file's role]
    #[arg(long, value_name = "CONTEST")]
    contest: Option<PathBuf>,
    /// Which of the contest's problems
    #[arg(long, value_name = "ID", requires = "contest")]
    problem: Option<String>,
    /// Which role, for a file that has several
    #[arg(long, ignore_case = true)]
    role: Option<Role>,
    /// Which function of a Python file
    #[arg(long, value_name = "NAME")]
    pub function: Option<String>,
    /// The bottom of the range [default: the problem's]
    #[arg(long, value_name = "A")]
    min: Option<i64>,
    /// The top of the range [default: the problem's]
    #[arg(long, value_name = "B")]
    max: Option<i64>,
    /// Change a rule: game, lies, too_high_limit, cost, strikes, a limit such as time, programs, or go_imports
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    #[command(flatten)]
    trust: Trust,
    #[command(flatten)]
    branching: Branching,
}

pub struct Prepared {
    pub judge: Judge,
    pub contest_name: String,
    pub has_private_seed: bool,
    pub live: Schedule,
    /// Of the file that is judged, which may lie in a zip.
    pub name: String,
    pub problem: Problem,
    pub job: Result<Job, Failure>,
}

impl Single {
    pub fn prepare(&self) -> Result<Prepared> {
        self.prepare_with(|| Ok(self.branching.apply_to(self.trust.judge()?)))
    }

    pub fn prepare_with(&self, judge: impl FnOnce() -> Result<Judge>) -> Result<Prepared> {
        let contests = match &self.contest {
            Some(path) => vec![Contest::load(path)?],
            None => Role::ALL.map(Contest::built_in).into(),
        };
        let mut fitting = self.named_problems(&contests)?;
        let file = self.player(&fitting)?;
        if self.function.is_some() && Language::to_try(&file.name) != Language::Python {
            return Err(Error::Input("--function is only for Python files; leave it out".into()));
        }
        let is_namesake =
            |(_, problem): &&(_, &Problem)| problem.is_called(submission::stem(&file.name));
        if self.contest.is_some()
            && let Some(&namesake) = fitting.iter().find(is_namesake)
        {
            fitting = vec![namesake];
        }
        let (judge, mut code) = (judge()?, file.code());
        let roles_differ =
            fitting.iter().any(|(_, problem)| problem.play.role != fitting[0].1.play.role);
        if roles_differ {
            match code.as_ref().map_err(Clone::clone).and_then(|code| self.roles_of(&judge, code)) {
                Ok(roles) => {
                    let fits = |&(_, problem): &(_, &Problem)| roles.contains(&problem.play.role);
                    if fitting.iter().any(fits) {
                        fitting.retain(fits)
                    } else {
                        fitting.truncate(1)
                    }
                }
                // It fails under any rules, so any will do.
                Err(failure) => {
                    code = Err(failure);
                    fitting.truncate(1);
                }
            }
        }
        let [(contest, problem)] = fitting[..] else {
            return Err(Error::Input(match self.contest {
                Some(_) => format!(
                    "pass --problem with one of {}",
                    text::quoted_list(fitting.iter().map(|(_, problem)| &problem.id))
                ),
                None => {
                    format!("{} has both roles; pass --role solver or --role guesser", file.name)
                }
            }));
        };
        let mut problem = problem.clone();
        if self.contest.is_none() {
            // Any Python file would run, but one that reads no input was not meant as a program.
            let may_be_one =
                |code: &Code| code.language != Language::Python || Signs::of(code).is_program;
            problem.take_programs(code.as_ref().is_ok_and(may_be_one).then(Words::default));
            // The exercise's list of imports is for its function.
            let is_program =
                |code: &Code| Signs::of(code).claim_as_program(code.language) != Claim::None;
            if code.as_ref().is_ok_and(|code| code.language == Language::Go && is_program(code)) {
                problem.go_imports = None;
            }
        }
        let problem = problem.altered(self.range(problem.play.range)?, &self.set)?;
        if self.contest.is_some() {
            self.trust.check_privacy(contest, [Language::to_try(&file.name)], [])?;
        }
        try_problem(&judge, contest, &problem)?;
        let job = code.map(|code| Job::new(code, &problem, self.function.as_deref()));
        let (contest_name, has_private_seed) = (contest.name.clone(), contest.has_private_seed);
        let (live, name) = (contest.live, file.name);
        Ok(Prepared { judge, contest_name, has_private_seed, live, name, problem, job })
    }

    /// The file itself or, of a zip, the one that `run` would judge for one of these problems.
    fn player(&self, open: &[(&Contest, &Problem)]) -> Result<File> {
        let name = self.file.file_name().unwrap_or(self.file.as_os_str()).to_string_lossy();
        let source = Source::File { path: self.file.clone(), links: Links::Follow };
        let handed_in = HandedIn::alone(&name, source);
        if let [(contest, problem)] = open {
            // Its other problems may have a better right to some of the files.
            let all: Vec<&Problem> = contest.problems.iter().collect();
            if let Some(place) = all.iter().position(|other| other.id == problem.id)
                && let Some(player) = handed_in.player_for(&all, place)
            {
                return Ok(player);
            }
        }
        let problems: Vec<&Problem> = open.iter().map(|&(_, problem)| problem).collect();
        let mut players = handed_in.players(&problems);
        if players.len() > 1 {
            let names = text::quoted_list(players.iter().map(|file| &file.name));
            let option = if self.contest.is_some() { "--problem" } else { "--role" };
            return Err(Error::Input(format!(
                "{name} has files for several problems: {names}; choose one with {option}"
            )));
        }
        let player = players.pop().or_else(|| handed_in.only(None));
        player.ok_or("it holds nothing").cannot_use(format!("judge {name}"))
    }

    fn range(&self, usual: Range) -> Result<Range> {
        let (min, max) = (self.min.unwrap_or(usual.min), self.max.unwrap_or(usual.max));
        Range::new(min, max).ok_or_else(|| {
            Error::Input(format!("the range {min}..{max} is empty; keep --min at or below --max"))
        })
    }

    /// The file and the options, as `replay` needs them. An auditor's case has a range of its own.
    pub fn as_arguments(&self, kind: TrialKind) -> Vec<String> {
        let (min, max) = match kind {
            TrialKind::Games | TrialKind::Dialogues => (self.min, self.max),
            TrialKind::Cases | TrialKind::Package => (None, None),
        };
        let options = [
            ("--contest", self.contest.as_ref().map(|path| path.display().to_string())),
            ("--problem", self.problem.clone()),
            ("--role", self.role.map(|role| role.to_string())),
            ("--function", self.function.clone()),
            ("--min", min.map(|min| min.to_string())),
            ("--max", max.map(|max| max.to_string())),
        ];
        let settings = self.set.iter().map(|setting| ("--set", Some(setting.clone())));
        let given = options
            .into_iter()
            .chain(settings)
            .filter_map(|(flag, value)| Some([flag.into(), value?]));
        [self.file.display().to_string()].into_iter().chain(given.flatten()).collect()
    }

    /// The problems that the options leave open; never none.
    fn named_problems<'a>(
        &self,
        contests: &'a [Contest],
    ) -> Result<Vec<(&'a Contest, &'a Problem)>> {
        let mut open: Vec<_> = contests
            .iter()
            .flat_map(|contest| contest.problems.iter().map(move |problem| (contest, problem)))
            .collect();
        if let Some(id) = &self.problem {
            let ids: Vec<&str> = open.iter().map(|(_, problem)| problem.id.as_str()).collect();
            open.retain(|(_, problem)| problem.is_called(id));
            if open.is_empty() {
                return Err(Error::Input(format!(
                    "the contest has no problem `{id}`; {}",
                    text::suggest(id, &ids)
                )));
            }
        }
        if let Some(role) = self.role {
            open.retain(|(_, problem)| problem.play.role == role);
            if open.is_empty() {
                return Err(Error::Input(format!(
                    "that problem is not for {}; leave out --role",
                    role.with_article()
                )));
            }
        }
        Ok(open)
    }

    fn roles_of(&self, judge: &Judge, code: &Code) -> Result<Vec<Role>, Failure> {
        let built = judge.builder.build(code, None, &Cancel::default())?;
        if built.roles.is_only_a_program() && self.function.is_none() {
            return Ok(if self.contest.is_some() {
                Role::PLAYERS.into()
            } else {
                vec![Role::Solver]
            });
        }
        let mut roles = built.roles.likely(self.function.as_deref())?;
        if roles.len() > 1 && roles.ends_with(&[Role::Auditor]) && self.contest.is_none() {
            console::note(
                "note",
                "this file has an auditor too; to grade that, pass --role auditor",
            );
            roles.pop();
        }
        Ok(roles)
    }
}
