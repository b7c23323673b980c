use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use clap::Args;
use serde_json::Value;

use super::run::Format;
use super::{Status, console};
use crate::client::Client;
use crate::code::{Code, Links};
use crate::common::error::{Cannot, Error, Result};
use crate::common::text;
use crate::report::terminal::{indented, verdict_style};
use crate::rules::Verdict;
use crate::submission::{stem, without_txt};

#[derive(Args)]
pub struct Submit {
    /// A source file or a shared library
    file: PathBuf,
    /// The contest's address
    #[arg(long, value_name = "URL", env = "GUESSJUDGE_SERVER")]
    server: String,
    /// Your team's token
    #[arg(long, value_name = "T", env = "GUESSJUDGE_TOKEN", hide_env_values = true)]
    token: String,
    /// Which problem [default: the only one, or the one that the file is named for]
    #[arg(long, value_name = "ID")]
    problem: Option<String>,
    /// How to print the result
    #[arg(long, default_value = "table", ignore_case = true)]
    format: Format,
}

impl Submit {
    pub fn execute(self) -> Result<Status> {
        let name = self.file.file_name().unwrap_or(self.file.as_os_str()).to_string_lossy();
        let code = Code::read(&self.file, &name, Links::Follow)
            .map_err(|failure| Error::Input(format!("{name}: {}", failure.message())))?;
        let client = Client::new(&self.server, &self.token)?;
        let problem = self.problem.clone().map_or_else(|| self.likely_problem(&client), Ok)?;
        let id = client.upload(&problem, &name, &code.bytes)?;
        let page = client.page_of(&id);
        if io::stderr().is_terminal() {
            console::note(
                "stored",
                format!("waiting for the verdict, which will also be at {page}"),
            );
        }
        let answer = client.await_result(&id, |trouble| {
            console::warn(format!("{trouble}; the upload is stored, so this keeps waiting"))
        })?;
        let result: Value =
            serde_json::from_str(answer.get()).cannot("read the server's answer")?;
        let verdict =
            serde_json::from_value(result["verdict"].clone()).cannot("read the server's answer")?;
        match self.format {
            Format::Table => console::print(|out| describe(out, verdict, &result, &page)),
            Format::Json => console::print_data(|out| writeln!(out, "{answer}")),
        }?;
        Ok(verdict.into())
    }

    fn likely_problem(&self, client: &Client) -> Result<String> {
        let name = without_txt(&self.file.file_name().unwrap_or_default().to_string_lossy());
        let (ids, stem) = (client.problems()?, stem(&name).to_lowercase());
        let likely = ids.iter().find(|id| ids.len() == 1 || id.to_lowercase() == stem);
        likely.cloned().ok_or_else(|| {
            Error::Input(format!("pass --problem with one of {}", text::quoted_list(&ids)))
        })
    }
}

fn describe(out: &mut dyn Write, verdict: Verdict, result: &Value, page: &str) -> io::Result<()> {
    let style = verdict_style(verdict.is_ok());
    writeln!(
        out,
        "{style}{verdict}{style:#}: {}",
        text::count(text::line(&result["points"]), "point", "points")
    )?;
    writeln!(out, "{}", indented(result["message"].as_str().unwrap_or(&verdict.in_words()), 40))?;
    if result["worst"].is_u64() {
        let [worst, total] = [&result["worst"], &result["total"]].map(text::line);
        let best =
            result["optimum"]["worst"].as_u64().map(|best| format!(" (the optimum is {best})"));
        writeln!(
            out,
            "  The worst game came to {worst}{}, and all secrets to {total}.",
            best.unwrap_or_default()
        )?;
    }
    writeln!(out, "Feedback: {}", text::line(page))
}
