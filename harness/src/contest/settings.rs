//! A problem's rules as `KEY=VALUE`, so that a team without the contest file can replay a game.

use toml::{Spanned, Value};

use super::fault::Fault;
use super::problem::{self, LIMIT_KEYS, RawLimits};
use super::values::Checked;
use super::{Language, Problem};
use crate::error::{Error, Result};
use crate::rules::Limits;
use crate::text;

const ANY_IMPORT: &str = "any";

impl Problem {
    /// What makes `base` play a file in `language` as this problem does, the range aside.
    pub fn settings_over(&self, base: &Problem, language: Option<Language>) -> Vec<String> {
        let usual = base.settings();
        let matters = |key| key != "go_imports" || language == Some(Language::Go);
        let differing =
            self.settings().into_iter().filter(|own| !usual.contains(own) && matters(own.0));
        differing.map(|(key, value)| format!("{key}={value}")).collect()
    }

    pub fn set(&mut self, setting: &str) -> Result<()> {
        self.read_setting(setting)
            .map_err(|fault| Error::Input(format!("--set {}: {fault}", text::line(setting))))
    }

    fn settings(&self) -> [(&'static str, String); 7] {
        let Limits { time, total_time, memory, output, queries } = self.play.limits;
        let imports = self.go_imports.as_ref().map_or(ANY_IMPORT.into(), |names| names.join(","));
        [
            ("strikes", self.play.strikes.to_string()),
            ("time", format!("{time:?}")),
            ("total_time", format!("{total_time:?}")),
            ("memory", exact_size(memory)),
            ("output", exact_size(output)),
            ("queries", queries.to_string()),
            ("go_imports", imports),
        ]
    }

    fn read_setting(&mut self, setting: &str) -> Checked<()> {
        let (key, written) = setting.split_once('=').ok_or_else(|| {
            Fault::new(0..0, "it has no value", "write KEY=VALUE, like strikes=3")
        })?;
        let (key, written) = (key.trim(), written.trim());
        let value = written.parse().map_or_else(|_| Value::from(written), Value::Integer);
        match key {
            "strikes" => self.play.strikes = problem::strikes(&Spanned::new(0..0, value))?,
            "go_imports" => {
                let names = written.split(',').map(str::trim).filter(|name| !name.is_empty());
                self.go_imports = (written != ANY_IMPORT).then(|| names.map(Into::into).collect());
            }
            _ if LIMIT_KEYS.contains(&key) => {
                let line = format!("{key} = {value}");
                let limits: RawLimits =
                    toml::from_str(&line).map_err(|error| Fault::from_toml(&error, &line))?;
                self.play.limits = limits.over(self.play.limits)?;
            }
            _ => {
                let cure = text::suggest(key, &self.settings().map(|(known, _)| known));
                return Err(Fault::new(0..0, "there is no such rule", cure));
            }
        }
        Ok(())
    }
}

fn exact_size(bytes: u64) -> String {
    match bytes.trailing_zeros() {
        20.. => format!("{}MiB", bytes >> 20),
        10.. => format!("{}KiB", bytes >> 10),
        _ => format!("{bytes}B"),
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use proptest::prelude::*;

    use super::*;
    use crate::contest::Contest;
    use crate::rules::{Role, Strikes, seeded_cases};

    proptest! {
        #![proptest_config(seeded_cases())]

        #[test]
        fn the_settings_of_a_problem_bring_its_rules_back(
            strikes in prop::option::of(1..9u64),
            micros in [10_000..=60_000_000u64, 10_000..=9_000_000_000],
            (memory, output, unit) in (16..=16_384u64, 0..=64u64, 0..=20u32),
            queries in 1..=10_000_000u64,
            imports in prop::option::of(prop::collection::vec("[a-z]{4}(/[a-z]{2})?", 0..3)),
        ) {
            let mut base = Contest::built_in(Role::Solver).problems.remove(0);
            let mut problem = Problem { go_imports: imports, ..base.clone() };
            let [time, total_time] = micros.map(Duration::from_micros);
            problem.play.strikes = strikes.map_or(Strikes::Unlimited, Strikes::At);
            problem.play.limits =
                Limits { time, total_time, memory: memory << 20, output: output << unit, queries };
            for setting in problem.settings_over(&base.clone(), Some(Language::Go)) {
                base.set(&setting).unwrap();
            }
            prop_assert_eq!((base.play, base.go_imports), (problem.play, problem.go_imports));
        }
    }
}
