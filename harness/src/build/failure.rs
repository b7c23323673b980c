//! Reads a failed build for signs that the machine, and not the source, is the cause.

use rustix::process::{Resource, getrlimit};

use crate::common::error::Error;
use crate::sandbox::{ToolBreach, ToolRun};
use crate::submission::SOURCE_STEM;

/// The signals that only come from outside a tool.
const SIGNALS: [(u8, &str); 4] =
    [(1, "hangup"), (2, "interrupt"), (9, "killed"), (15, "terminated")];
const NO_SPACE: [&str; 2] = ["no space left", "disk quota exceeded"];

pub struct Failure {
    pub text: String,
    pub breach: Option<ToolBreach>,
}

impl From<ToolRun> for Failure {
    fn from(ToolRun { text, breach, .. }: ToolRun) -> Failure {
        // A tool that hits the cap on one file's size removes that file, and leaves only its word.
        let capped = text.to_lowercase().contains("file size limit exceeded");
        Failure { breach: breach.or(capped.then_some(ToolBreach::Written)), text }
    }
}

impl Failure {
    /// `free` is the space on the cache's disk, and `may_write` what a build is promised of it.
    pub fn machines_fault(&self, free: u64, may_write: u64) -> Option<Error> {
        let said = self.text.to_lowercase();
        let no_space = NO_SPACE.iter().any(|words| said.contains(words));
        // A source can make a compiler say anything, but then the compiler says where.
        let is_located = points_at_the_source(&said);
        // A linker that writes through a mapping dies of SIGBUS, with no word of the disk.
        let disk_is_full =
            if free < may_write { no_space || !is_located } else { no_space && !is_located };
        let cause = match self.breach {
            Some(ToolBreach::Written)
                if getrlimit(Resource::Fsize).maximum.is_some_and(|hard| hard < may_write) =>
            {
                "`ulimit -H -f` is below what a build may write; raise it"
            }
            Some(_) => return None,
            None if !is_located && tells_of_a_kill(&said) => {
                "a part of the compiler was killed; see whether the machine is short of memory"
            }
            None if disk_is_full => {
                "the disk that holds the build cache is full, or nearly; free some space"
            }
            None => return None,
        };
        Some(Error::Judge(cause.into()))
    }
}

/// As `NAME.c:`, as Python's `"NAME.py", line 3`, or as `ANY:3:`, since `#line` can name any file.
fn points_at_the_source(said: &str) -> bool {
    let names_it = said.split(&format!("{SOURCE_STEM}.")).skip(1).any(|rest| {
        let rest = rest.trim_start_matches(|letter: char| letter.is_ascii_alphabetic());
        rest.starts_with(':') || rest.starts_with("\", line")
    });
    let is_line_number = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    names_it || said.split(':').any(|part| !part.is_empty() && is_line_number(part))
}

/// In the words of GCC, its `collect2`, Clang, Go and rustc.
fn tells_of_a_kill(said: &str) -> bool {
    let phrases = SIGNALS.iter().flat_map(|(number, name)| {
        [
            format!("{name} signal terminated program"),
            format!("terminated with signal {number} "),
            format!("unable to execute command: {name}"),
            format!("signal: {name}"),
            format!("signal: {number} ("),
        ]
    });
    phrases.into_iter().any(|phrase| said.contains(&phrase))
}
