//! Results go to stdout; progress and warnings go to stderr.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};
use std::time::Duration;

use anstream::AutoStream;
use anstyle::AnsiColor;
use indicatif::{ProgressBar, ProgressStyle};
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

use crate::common::error::{Cannot, Result};
use crate::common::text;

const INTERRUPTED: i32 = 128 + libc::SIGINT;

/// Styles reach only a terminal that wants them. A reader that has left is no failure.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let choice = AutoStream::choice(&io::stdout());
    let mut out = AutoStream::new(Box::new(BufWriter::new(io::stdout())) as Box<dyn Write>, choice);
    finish(write(&mut out).and_then(|()| out.flush()))
}

/// For formats without styles, which must arrive byte for byte.
pub fn print_data(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    finish(write(&mut out).and_then(|()| out.flush()))
}

fn finish(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.cannot("print the results"),
    }
}

pub fn error(message: impl Display) {
    labelled(AnsiColor::Red, "error", message);
}

pub fn warn(message: impl Display) {
    labelled(AnsiColor::Yellow, "warning", text::line(message));
}

pub fn note(label: &str, message: impl Display) {
    labelled(AnsiColor::Cyan, label, text::line(message));
}

/// As `note`, for a message of several lines.
pub fn explain(label: &str, message: impl Display) {
    labelled(AnsiColor::Cyan, label, message);
}

fn labelled(colour: AnsiColor, label: &str, message: impl Display) {
    let style = colour.on_default().bold();
    let _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {}", text::block(message));
}

/// Logs to stderr. Libraries are kept silent, since theirs may hold credentials.
pub fn start_log() -> Result<()> {
    let level =
        std::env::var("GUESSJUDGE_LOG").map_or(Ok(LevelFilter::INFO), |level| level.parse());
    let ours = Targets::new()
        .with_target(env!("CARGO_CRATE_NAME"), level.cannot_use("read GUESSJUDGE_LOG")?);
    let lines = tracing_subscriber::fmt::layer()
        .with_writer(io::stderr)
        .with_target(false)
        .log_internal_errors(false);
    tracing_subscriber::registry().with(lines).with(ours).try_init().cannot("start the log")
}

/// A bar on a terminal, and nothing elsewhere. It also makes Ctrl-C leave a clean screen.
pub struct Progress(ProgressBar);

impl Progress {
    pub fn new(unit: &str) -> Progress {
        if !io::stderr().is_terminal() {
            return Progress(ProgressBar::hidden());
        }
        let style = ProgressStyle::with_template(&format!(
            "{{spinner}} {{bar:30}} {{pos}}/{{len}} {unit}, {{elapsed}}"
        ));
        let bar = ProgressBar::no_length().with_style(style.expect("the template is valid"));
        bar.enable_steady_tick(Duration::from_millis(100));
        let shown = bar.clone();
        // Every child dies with this process, and each result is stored whole or not at all.
        let _ = ctrlc::set_handler(move || {
            shown.finish_and_clear();
            note("interrupted", "nothing that was stored is lost");
            std::process::exit(INTERRUPTED);
        });
        Progress(bar)
    }

    /// Warns without tearing the bar.
    pub fn warner(&self) -> impl Fn(&str) + Send + Sync + use<> {
        let bar = self.0.clone();
        move |message| bar.suspend(|| warn(message))
    }

    pub fn set(&self, done: usize, total: usize) {
        self.0.set_length(total as u64);
        self.0.set_position(done as u64);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
