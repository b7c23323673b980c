use std::path::PathBuf;

use clap::Args;

use super::options::Trust;
use super::output_file::{Inputs, Readers};
use super::{Status, console, output_file};
use crate::code::{Code, Language, Links};
use crate::common::error::{Error, Result};
use crate::common::text;
use crate::judge::Record;
use crate::report;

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
        if matches!(Language::of(&self.source), None | Some(Language::Library | Language::Python)) {
            return Err(Error::Input(format!(
                "{name} is not a .c, .cpp, .rs or .go file; a library or a Python file is handed in as it is"
            )));
        }
        Inputs::new([self.source.clone()]).check(&self.output)?;
        let judge = self.trust.judge()?;
        match Code::read(&self.source, &name, Links::Follow)
            .and_then(|code| judge.build_library(&code))
        {
            Ok(library) => {
                let (size, most) = (library.len() as u64, Language::Library.max_size());
                if size > most {
                    console::warn(format!(
                        "the library is above the {} that can be handed in; hand in the source, or use less initialized data",
                        text::bytes(most)
                    ));
                }
                output_file::save(&self.output, &library, Readers::Anyone).map(|()| Status::Done)
            }
            Err(refusal) => {
                let summary = Record::from(refusal).summary;
                console::error(format!(
                    "{}: {}",
                    summary.verdict,
                    text::block(report::message(&summary, &name).unwrap_or_default())
                ));
                Ok(summary.verdict.into())
            }
        }
    }
}
