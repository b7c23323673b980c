//! The command line: one file for each command.

mod build;
mod check;
mod console;
mod doctor;
mod export;
mod export_folder;
mod feedback;
mod leaderboard;
mod options;
mod output_file;
mod privacy;
mod repair;
mod replay;
mod run;
mod serve;
mod single;
mod start;
mod stored;
mod submit;
mod token_file;
mod tokens;
mod verify;
mod worker;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::common::error::{Error, Result};
use crate::rules::Verdict;

/// A judge for number-guessing contests: it confines each player and plays every secret
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit status: 0 done; 1 a verdict other than ok, or a failed `expect`; \
    2 bad arguments, contest file or upload; 3 the judge itself failed."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Judge a contest and print its standings
    Run(run::Run),
    /// Judge one submission in depth, and store nothing
    Check(check::Check),
    /// Play one game, move by move
    Replay(replay::Replay),
    /// Print the standings from stored results
    Leaderboard(leaderboard::Leaderboard),
    /// Write the filled-in grade sheet, the feedback and the files that count
    Export(export::Export),
    /// Judge a problem package's own submissions, and infer its time limit
    Verify(verify::Verify),
    /// Start a contest: an example, one for a course site, or one of packages
    Init(start::Init),
    /// Start a player, an auditor or a referee
    New(start::New),
    /// Compile a source file to a library, as the judge would
    Build(build::Build),
    /// Host a live contest
    Serve(serve::Serve),
    /// Print a token for each team on the roster that has none
    Tokens(tokens::Tokens),
    /// Upload a file to a live contest, and wait for its verdict
    Submit(submit::Submit),
    /// Judge jobs from a NATS server
    Worker(worker::Worker),
    /// Save all that can be saved of damaged results
    Repair(repair::Repair),
    /// Try what this machine enforces and which languages it builds
    Doctor,
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// How a command ended. This is the one place where exit codes are chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Done = 0,
    NotOk = 1,
    BadInput = 2,
    JudgeFailed = 3,
}

impl From<Verdict> for Status {
    fn from(verdict: Verdict) -> Status {
        match verdict {
            Verdict::Ok => Status::Done,
            Verdict::JudgeError => Status::JudgeFailed,
            _ => Status::NotOk,
        }
    }
}

pub fn main() -> ExitCode {
    let status = execute(Cli::parse().command).unwrap_or_else(|error| {
        console::error(&error);
        match error {
            Error::Input(_) => Status::BadInput,
            Error::Judge(_) => Status::JudgeFailed,
        }
    });
    crate::sandbox::exit_past_a_debugged_program(status as u8);
    ExitCode::from(status as u8)
}

fn execute(command: Command) -> Result<Status> {
    match command {
        Command::Run(run) => run.execute(),
        Command::Check(check) => check.execute(),
        Command::Replay(replay) => replay.execute(),
        Command::Leaderboard(leaderboard) => leaderboard.execute(),
        Command::Export(export) => export.execute(),
        Command::Verify(verify) => verify.execute(),
        Command::Init(init) => init.execute(),
        Command::New(new) => new.execute(),
        Command::Build(build) => build.execute(),
        Command::Serve(serve) => serve.execute(),
        Command::Tokens(tokens) => tokens.execute(),
        Command::Submit(submit) => submit.execute(),
        Command::Worker(worker) => worker.execute(),
        Command::Repair(repair) => repair.execute(),
        Command::Doctor => doctor::execute(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "guessjudge", &mut script);
            console::print(|out| out.write_all(&script)).map(|()| Status::Done)
        }
    }
}
