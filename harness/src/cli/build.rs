use std::path::{Path, PathBuf};

use clap::Args;

use super::options::Trust;
use super::output_file::{Inputs, Readers};
use super::{Status, console, output_file};
use crate::code::{Code, Language, Links};
use crate::common::cancel::Cancel;
use crate::common::error::{Error, Result};
use crate::common::text;
use crate::contest::Contest;
use crate::judge::{Job, Judge, OneTrial, Record, Summary};
use crate::report;
use crate::rules::{Failure, Role, Secret, Words};

#[derive(Args)]
pub struct Build {
    /// A C, C++, Rust or Go file
    source: PathBuf,
    /// The library to write
    #[arg(long, short, value_name = "LIB")]
    output: PathBuf,
    #[command(flatten)]
    trust: Trust,
}

impl Build {
    pub fn execute(self) -> Result<Status> {
        let name = self.source.display().to_string();
        if matches!(
            Language::of(&self.source),
            None | Some(Language::Library | Language::Python | Language::Java)
        ) {
            return Err(Error::Input(format!(
                "{name} is not a .c, .cpp, .rs or .go file; a library, a Python file or a Java file is handed in as it is"
            )));
        }
        Inputs::new([self.source.clone()]).check(&self.output)?;
        let judge = self.trust.judge()?;
        match build_library(&judge, &self.source, &name) {
            Ok(library) => {
                let most = Language::Library.max_size();
                if library.len() as u64 > most {
                    console::warn(format!(
                        "the library is above the {} that can be handed in; hand in the source, or use less initialized data",
                        text::bytes(most)
                    ));
                }
                output_file::save(&self.output, &library, Readers::Anyone).map(|()| Status::Done)
            }
            Err(summary) => {
                let message = text::block(report::message(&summary, &name).unwrap_or_default());
                console::error(format!("{}: {message}", summary.verdict));
                Ok(summary.verdict.into())
            }
        }
    }
}

/// Compiles a source, and plays one game in each of its roles to see that the library loads.
fn build_library(judge: &Judge, path: &Path, name: &str) -> Result<Vec<u8>, Box<Summary>> {
    let failed = |failure: Failure| Box::new(Record::from(failure).summary);
    let source = Code::read(path, name, Links::Follow).map_err(failed)?;
    let built = judge.builder.build(&source, None, &Cancel::default()).map_err(failed)?;
    let roles = if built.roles.is_only_a_program() {
        vec![Role::Solver]
    } else {
        built.roles.all().map_err(failed)?.to_vec()
    };
    let library = Code { language: Language::Library, bytes: built.into_code() };
    for role in roles {
        let mut problem = Contest::built_in(role).problems.remove(0);
        problem.take_programs(Some(Words::default()));
        let job = Job::new(library.clone(), &problem, None);
        let record = judge.play_one(&job, OneTrial::Game(Secret::Adversary.into()));
        if record.blame.is_some() {
            return Err(Box::new(record.summary));
        }
    }
    Ok(library.bytes)
}
