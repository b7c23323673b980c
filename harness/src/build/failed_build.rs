//! Reads a failed build for signs that the machine, and not the source, is the cause.

use rustix::process::{Resource, getrlimit};

use crate::code::SOURCE_STEM;
use crate::common::error::Error;
use crate::sandbox::{ToolBreach, ToolRun};

/// The signals that only come from outside a tool.
const SIGNALS: [(u8, &str); 4] =
    [(1, "hangup"), (2, "interrupt"), (9, "killed"), (15, "terminated")];
const FULL_DISK: &str = "the disk that holds the build cache is full, or nearly; free some space";

pub struct FailedBuild {
    pub text: String,
    pub breach: Option<ToolBreach>,
}

impl From<ToolRun> for FailedBuild {
    fn from(ToolRun { text, breach, .. }: ToolRun) -> FailedBuild {
        // A tool that hits the cap on one file's size removes that file, and leaves only its word.
        let capped = text.to_lowercase().contains("file size limit exceeded");
        FailedBuild { breach: breach.or(capped.then_some(ToolBreach::Written)), text }
    }
}

impl FailedBuild {
    /// `free` is the space on the cache's disk, and `may_write` what a build is promised of it.
    pub fn lack_of_room(&self, free: u64, may_write: u64) -> Option<Error> {
        let said = self.text.to_lowercase();
        let largest_file = getrlimit(Resource::Fsize).maximum.unwrap_or(u64::MAX);
        let cause = match self.breach {
            Some(ToolBreach::Written) if largest_file < may_write => {
                "`ulimit -H -f` is below what a build may write; raise it"
            }
            // A linker that writes through a mapping dies of SIGBUS, with no word of the disk.
            None if free < may_write
                && (tells_of_a_full_disk(&said) || !points_at_the_source(&said)) =>
            {
                FULL_DISK
            }
            _ => return None,
        };
        Some(Error::Judge(cause.into()))
    }

    /// Only for a source of our own, which cannot have put the words there.
    pub fn taken_at_its_word(&self) -> Option<Error> {
        let said = self.text.to_lowercase();
        if tells_of_a_kill(&said) {
            let cause =
                "a part of the compiler was killed; see whether the machine is short of memory";
            return Some(Error::Judge(cause.into()));
        }
        tells_of_a_full_disk(&said).then(|| Error::Judge(FULL_DISK.into()))
    }
}

fn tells_of_a_full_disk(said: &str) -> bool {
    said.contains("no space left") || said.contains("disk quota exceeded")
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
