//! `init` and `new`.

use std::fs;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::options::Trust;
use super::output_file::{self, Readers};
use super::verify::Trial;
use super::{Status, console};
use crate::code::Language;
use crate::common::error::{Cannot, Error, Result};
use crate::common::{text, token};
use crate::contest::Site;
use crate::rules::Role;
use crate::starter::course::{self, BuiltIn};
use crate::starter::{self, Files};

#[derive(Args)]
pub struct Init {
    /// The folder for the contest
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Write a ready contest, in place of the plain game
    #[arg(long, ignore_case = true)]
    example: Option<Example>,
    /// Write a contest for this course site's download and grade sheet
    #[arg(long, ignore_case = true, conflicts_with = "example")]
    site: Option<Site>,
    /// A built-in problem for it; repeat for several [default: guess-my-number and write-the-auditor]
    #[arg(long, value_name = "NAME", ignore_case = true, requires = "site")]
    problem: Vec<BuiltIn>,
    /// Write a contest of these problem packages, each with its time limit
    #[arg(long, value_name = "P", num_args = 1.., conflicts_with_all = ["example", "site"])]
    package: Vec<PathBuf>,
    #[command(flatten)]
    trust: Trust,
}

#[derive(Clone, Copy, ValueEnum)]
enum Example {
    /// Six games, from higher or lower to Mastermind
    Classics,
    /// Five problems with an interactor, one of them a package
    Interactive,
}

#[derive(Args)]
pub struct New {
    /// The folder for the player
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The language to write it in
    #[arg(long, ignore_case = true)]
    language: Language,
    /// The role that the contest asks for
    #[arg(long, ignore_case = true)]
    role: NewRole,
    /// Write a program that talks in lines on stdin and stdout, as Java always does
    #[arg(long)]
    program: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum NewRole {
    /// Calls the judge, then names the secret
    Solver,
    /// Is asked for one guess at a time
    Guesser,
    /// Marks a generator's strange guesses; in Python
    Auditor,
    /// An organizer's own game
    Referee,
    /// An organizer's own game, played in lines of text
    Interactor,
}

impl Init {
    pub fn execute(self) -> Result<Status> {
        let seed = token::random()?;
        if let Some(site) = self.site {
            return self.for_site(site, &seed);
        }
        if !self.package.is_empty() {
            return self.of_packages(&seed);
        }
        let files = match self.example {
            Some(Example::Classics) => starter::classics(&seed),
            Some(Example::Interactive) => starter::interactive(&seed),
            None => starter::contest(&seed),
        };
        write_new(&self.folder, &files, "run")
    }

    fn of_packages(&self, seed: &str) -> Result<Status> {
        refuse_existing(&[self.folder.join("contest.toml")])?;
        let mut packages = Vec::new();
        for path in &self.package {
            let trial = Trial::open(
                path,
                self.trust,
                std::thread::available_parallelism().map_or(1, Into::into),
            )?;
            let (time, _) = trial.time_limit()?;
            let inferred = trial.package().config.limits.time.is_none().then_some(time);
            packages.push((
                path_from(&self.folder, path).cannot_use(format!("find {}", path.display()))?,
                inferred,
            ));
        }
        write_new(&self.folder, &starter::of_packages(&packages, seed), "run")
    }

    fn for_site(mut self, site: Site, seed: &str) -> Result<Status> {
        self.problem.sort();
        self.problem.dedup();
        let problems =
            if self.problem.is_empty() { &BuiltIn::EXERCISES } else { &self.problem[..] };
        let contest = write_all(&self.folder, &course::files(site, problems, seed))?;
        console::print(|out| {
            let handout = text::line(self.folder.join("handout").display());
            writeln!(out, "\nGive the students {handout}: it has the statements and the stubs.")?;
            writeln!(out, "When they have handed in, save these two files:")?;
            for (name, origin) in course::downloads(site) {
                writeln!(out, "  {}: {origin}", text::line(self.folder.join(name).display()))?;
            }
            let output = text::shell_path(&self.folder.join("export"));
            writeln!(out, "\nNext: guessjudge run {contest}")?;
            writeln!(out, "Then: guessjudge export {contest} --output {output}")
        })?;
        Ok(Status::Done)
    }
}

impl New {
    pub fn execute(self) -> Result<Status> {
        let player = |role| {
            if !self.program && self.language != Language::Java {
                return write_new(&self.folder, &starter::player(self.language, role), "check");
            }
            // A program's text does not say which role it plays.
            let check = format!("check --role {role}");
            write_new(&self.folder, &starter::program(self.language, role), &check)
        };
        match self.role {
            NewRole::Auditor | NewRole::Referee if self.program => Err(Error::Input(
                "only a solver or a guesser can be a program; leave out --program".into(),
            )),
            NewRole::Solver => player(Role::Solver),
            NewRole::Guesser => player(Role::Guesser),
            NewRole::Auditor if self.language == Language::Python => player(Role::Auditor),
            NewRole::Auditor => {
                Err(Error::Input("an auditor is written in Python; pass --language python".into()))
            }
            NewRole::Referee => self.own_game("a referee", starter::referee),
            NewRole::Interactor => self.own_game("an interactor", starter::interactor),
        }
    }

    fn own_game(&self, title: &str, files: fn(Language, &str) -> Option<Files>) -> Result<Status> {
        let Some(files) = files(self.language, &token::random()?) else {
            return Err(Error::Input(format!(
                "{title} is written in c, cpp, rust or python; choose one of those"
            )));
        };
        write_new(&self.folder, &files, "run")
    }
}

/// Writes the files, and says how to try the first.
fn write_new(folder: &Path, files: &Files, next_command: &str) -> Result<Status> {
    let first = write_all(folder, files)?;
    console::print(|out| writeln!(out, "\nNext: guessjudge {next_command} {first}"))?;
    Ok(Status::Done)
}

/// Writes all of the files or none, and returns the first as a shell would take it.
fn write_all(folder: &Path, files: &Files) -> Result<String> {
    let paths: Vec<PathBuf> = files.iter().map(|(name, _)| folder.join(name)).collect();
    refuse_existing(&paths)?;
    for (path, (_, text)) in paths.iter().zip(files) {
        fs::create_dir_all(path.parent().unwrap_or(folder))
            .cannot_use(format!("make the folder {}", folder.display()))?;
        // A contest file holds the seed.
        let readers = if path.ends_with("contest.toml") { Readers::Owner } else { Readers::Anyone };
        output_file::save(path, text.as_bytes(), readers)?;
    }
    console::print(|out| {
        paths.iter().try_for_each(|path| writeln!(out, "wrote {}", text::line(path.display())))
    })?;
    Ok(text::shell_path(&paths[0]))
}

fn refuse_existing(paths: &[PathBuf]) -> Result<()> {
    match paths.iter().find(|path| path.symlink_metadata().is_ok()) {
        Some(taken) => {
            Err(Error::Input(format!("{} already exists; choose an empty folder", taken.display())))
        }
        None => Ok(()),
    }
}

/// The way from a folder, which is made here, to `target`. Both can then be moved together.
fn path_from(folder: &Path, target: &Path) -> std::io::Result<PathBuf> {
    fs::create_dir_all(folder)?;
    let (folder, target) = (folder.canonicalize()?, target.canonicalize()?);
    let shared = folder.iter().zip(&target).take_while(|(one, other)| one == other).count();
    let up = folder.iter().skip(shared).map(|_| "..".as_ref());
    Ok(Path::new(".").iter().chain(up).chain(target.iter().skip(shared)).collect())
}
