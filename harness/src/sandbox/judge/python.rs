//! The Python interpreter as a launcher. Its script speaks the same protocol as this binary's launcher.

use std::path::PathBuf;
use std::process::Command;

use crate::rules::{Range, Role};
use crate::sandbox::protocol::setup::{EntryPoint, Exit, LaunchSetup, QUERY_FLAGS, REPLIED};
use crate::sandbox::walls::gate_filter::{self, GATE_FLAGS};
use crate::sandbox::walls::player_filter::{PlayerFilter, in_hex};

const LAUNCHER: &str = include_str!("../../../assets/adapters/python/launcher.py");
const GENERATORS: &str = include_str!("../../../assets/adapters/python/generators.py");

#[derive(Clone, Debug)]
pub struct Interpreter {
    pub executable: PathBuf,
    /// All that it must read to run.
    pub files: Vec<PathBuf>,
}

impl Interpreter {
    /// Runs `script` with the standard library alone. `-I` would ignore the hash seed.
    pub fn command(&self, script: &str) -> Command {
        let mut command = Command::new(&self.executable);
        command.env_clear().envs([("PYTHONHASHSEED", "0"), ("PYTHONCOERCECLOCALE", "0")]);
        command.args(["-s", "-S", "-B", "-X", "utf8", "-c", script]);
        command
    }

    pub(super) fn launcher(
        &self,
        setup: &LaunchSetup,
        function: Option<&str>,
        confined: bool,
    ) -> Command {
        let (Range { min, max }, (kind, lies, too_high_limit)) = (setup.range, setup.rules);
        let branching = format!(
            "{} {} {} {GATE_FLAGS} {QUERY_FLAGS} {REPLIED} {}",
            in_hex(&gate_filter::gate()),
            in_hex(&gate_filter::after_the_gate()),
            libc::SYS_seccomp,
            libc::SYS_clone
        );
        let mut command = self.command(LAUNCHER);
        command.args([
            setup.entry_point.name(),
            &format!("{min} {max} {} {kind} {lies} {too_high_limit}", setup.seed),
            function.unwrap_or(""),
            if setup.entry_point == EntryPoint::Player(Role::Auditor) { GENERATORS } else { "" },
            &if confined { PlayerFilter::new().template() } else { String::new() },
            &branching,
            &size_of::<libc::rusage>().to_string(),
            &size_of::<Exit>().to_string(),
        ]);
        command.args(&setup.preload);
        if !setup.arguments.is_empty() {
            command.env("GUESSJUDGE_ARGUMENTS", setup.arguments.join("\n"));
        }
        command
    }
}
