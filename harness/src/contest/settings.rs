//! A problem's rules as `KEY=VALUE`, so that a team without the contest file can replay a game.

use std::path::Path;

use serde::de::DeserializeOwned;
use toml::{Spanned, Table, Value};

use super::Problem;
use super::game::{self, GAME_KEYS};
use super::limits::{LIMIT_KEYS, RawLimits};
use super::mistake::Mistake;
use super::problem_table::{self, RawProblem};
use super::programs;
use super::values::Checked;
use crate::code::Language;
use crate::common::error::{Error, Result};
use crate::common::text;
use crate::rules::{Limits, Range, Role, Secrets, Words};

const ANY_IMPORT: &str = "any";

impl Problem {
    /// The settings that make `base` play a file in `language` as this problem does, apart from the
    /// range.
    pub fn settings_over(&self, base: &Problem, language: Option<Language>) -> Vec<String> {
        let usual = base.settings();
        let mut settings = Vec::new();
        for setting in self.settings() {
            let (key, value) = &setting;
            let matters = *key != "go_imports" || language == Some(Language::Go);
            if matters && !usual.contains(&setting) {
                settings.push(format!("{key}={value}"));
            }
        }
        settings
    }

    /// The same problem on another range, or with other `KEY=VALUE` rules.
    pub fn altered(&self, range: Range, settings: &[String]) -> Result<Problem> {
        let mut problem = self.clone();
        let mut game_keys = Table::new();
        for setting in settings {
            let mistake =
                |mistake| Error::Input(format!("--set {}: {mistake}", text::line(setting)));
            problem.read_setting(setting, &mut game_keys).map_err(mistake)?;
        }
        if range != self.play.range && self.package().is_some() {
            return Err(Error::Input("a package has no range; leave out --min and --max".into()));
        }
        if range != self.play.range {
            problem.play.range = range;
            problem.play.secrets = Secrets::auto(range);
            problem.play.include.clear();
        }
        if !game_keys.is_empty() {
            problem
                .change_game(game_keys)
                .map_err(|mistake| Error::Input(format!("--set: {mistake}")))?;
        }
        if let Some((cause, cure)) = problem.play.game.objection_to(range) {
            return Err(Error::Input(format!("{cause}; {cure}")));
        }
        if range != self.play.range || problem.play.game != self.play.game {
            problem.solution = Default::default();
            problem.fewest_queries = Default::default();
        }
        Ok(problem)
    }

    /// Java comes and goes with them, unless the problem names its languages.
    pub fn take_programs(&mut self, words: Option<Words>) {
        if self.play.role == Role::Auditor || self.interactor.is_some() {
            return;
        }
        let is_java = |language: &Language| *language == Language::Java;
        if words.is_none() {
            self.languages.retain(|language| !is_java(language));
        } else if Language::ALL
            .iter()
            .all(|language| is_java(language) || self.languages.contains(language))
        {
            self.languages = Language::ALL.into();
        }
        self.play.programs = words;
    }

    fn settings(&self) -> Vec<(&'static str, String)> {
        let Limits { time, total_time, memory, output, queries } = self.play.limits;
        let imports = self.go_imports.as_ref().map_or(ANY_IMPORT.into(), |names| names.join(","));
        let others = [
            ("strikes", self.play.strikes.to_string()),
            ("time", format!("{time:?}")),
            ("total_time", format!("{total_time:?}")),
            ("memory", exact_size(memory)),
            ("output", exact_size(output)),
            ("queries", queries.to_string()),
            ("go_imports", imports),
            ("programs", programs::written(&self.play.programs.clone().unwrap_or_default())),
        ];
        self.play.game.settings().into_iter().chain(others).collect()
    }

    /// Applies one setting. A key of the game is only put into `game_keys`, since those keys depend
    /// on each other and must be read together.
    fn read_setting(&mut self, setting: &str, game_keys: &mut Table) -> Checked<()> {
        let (key, written) = setting.split_once('=').ok_or_else(|| {
            Mistake::new(0..0, "it has no value", "write KEY=VALUE, like strikes=3")
        })?;
        let key = key.trim();
        let written = written.trim();
        let value = value_of(written);
        let game_key_names = GAME_KEYS.map(|key| key.name);
        match key {
            "strikes" => self.play.strikes = problem_table::strikes(&Spanned::new(0..0, value))?,
            "programs" => self.take_programs(programs::read(&Spanned::new(0..0, value))?),
            "go_imports" if written == ANY_IMPORT => self.go_imports = None,
            "go_imports" => {
                let names = written.split(',').map(str::trim).filter(|name| !name.is_empty());
                self.go_imports = Some(names.map(Into::into).collect());
            }
            _ if game_key_names.contains(&key) => {
                game_keys.insert(key.into(), value);
            }
            _ if LIMIT_KEYS.contains(&key) => {
                let limits: RawLimits = as_file(&Table::from_iter([(key.into(), value)]))?;
                self.play.limits = limits.over(self.play.limits)?;
            }
            _ => {
                let known =
                    [&game_key_names[..], &LIMIT_KEYS, &["strikes", "go_imports", "programs"]]
                        .concat();
                return Err(Mistake::new(
                    0..0,
                    "there is no such rule",
                    text::suggest(key, &known),
                ));
            }
        }
        Ok(())
    }

    fn change_game(&mut self, mut keys: Table) -> Checked<()> {
        if self.interactor.is_some() {
            return Err(Mistake::new(
                0..0,
                "the interactor alone sets this problem's game up",
                "leave that out",
            ));
        }
        if !keys.contains_key("game") {
            if self.referee.is_some()
                && let Some(key) = keys.keys().next()
            {
                let cause = format!("a game with a `referee` has no use for `{key}`");
                return Err(Mistake::new(0..0, cause, "leave it out, or set `game` as well"));
            }
            for (key, written) in self.play.game.settings() {
                keys.entry(key).or_insert(value_of(&written));
            }
        }
        let role = Spanned::new(0..0, self.play.role);
        let raw: RawProblem = as_file(&keys)?;
        (self.play.game, self.referee) = game::read(&raw, &role, self.play.range, Path::new(""))?;
        Ok(())
    }
}

/// Reads a TOML value. Anything that is not one counts as text, so that text needs no quotes.
fn value_of(written: &str) -> Value {
    written.parse().unwrap_or_else(|_| Value::from(written))
}

fn as_file<T: DeserializeOwned>(keys: &Table) -> Checked<T> {
    let text: String = keys.iter().map(|(key, value)| format!("{key} = {value}\n")).collect();
    super::document::read(&text)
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
    use crate::rules::{Cost, GameKind, HigherLower, HotCold, Liar, Strikes, seeded_cases};

    proptest! {
        #![proptest_config(seeded_cases())]

        #[test]
        fn the_settings_of_a_problem_bring_its_rules_back(
            strikes in prop::option::of(1..9u64),
            micros in [10_000..=60_000_000u64, 10_000..=9_000_000_000],
            (memory, output, unit) in (16..=16_384u64, 0..=64u64, 0..=20u32),
            queries in 1..=10_000_000u64,
            imports in prop::option::of(prop::collection::vec("[a-z]{4}(/[a-z]{2})?", 0..3)),
            game in prop::sample::select(vec![
                GameKind::default(),
                GameKind::HotCold(HotCold {}),
                GameKind::Liar(Liar { lies: 2 }),
                GameKind::HigherLower(HigherLower { too_high_limit: Some(2), cost: Cost::Guess }),
                GameKind::HigherLower(HigherLower { too_high_limit: None, cost: Cost::ByReply { too_high: 3, too_low: 0, correct: 7 } }),
            ]),
        ) {
            let base = Contest::built_in(Role::Solver).problems.remove(0);
            let mut problem = Problem { go_imports: imports, ..base.clone() };
            let [time, total_time] = micros.map(Duration::from_micros);
            problem.play.strikes = strikes.map_or(Strikes::Unlimited, Strikes::At);
            problem.play.limits =
                Limits { time, total_time, memory: memory << 20, output: output << unit, queries };
            problem.play.game = game;
            let settings = problem.settings_over(&base, Some(Language::Go));
            let base = base.altered(base.play.range, &settings).unwrap();
            prop_assert_eq!((base.play, base.go_imports), (problem.play, problem.go_imports));
        }
    }
}
