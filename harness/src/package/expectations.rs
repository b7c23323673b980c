//! A package's own submissions, and what each is expected to get.

use std::collections::BTreeMap;
use std::time::Duration;

use serde_json::{Map, Value};
use wildmatch::WildMatch;

use super::config::Version;
use super::scoring::{Class, GroupResult};
use super::{Fault, Package, yaml};
use crate::code::{Code, Language, Tool, is_python_2};
use crate::rules::{Points, Verdict};

const RULES_FILE: &str = "submissions/submissions.yaml";
/// What each folder means in `2025-09`: the verdicts that are permitted, and those of which one is required.
const FOLDERS: [(&str, &str, &str); 7] = [
    ("accepted", "AC", "AC"),
    ("partially_accepted", "AC WA TLE RTE", "AC"),
    ("rejected", "AC WA TLE RTE", "WA TLE RTE"),
    ("wrong_answer", "AC WA", "WA"),
    ("time_limit_exceeded", "AC TLE", "TLE"),
    ("run_time_error", "AC RTE", "RTE"),
    ("brute_force", "AC TLE RTE", "TLE RTE"),
];
const OTHER_KEYS: [&str; 4] = ["language", "entrypoint", "authors", "model_solution"];
const RULE_KEYS: [&str; 5] = ["permitted", "required", "score", "message", "use_for_time_limit"];

pub struct Solution {
    /// Its path below `submissions`.
    pub file: String,
    pub code: Code,
    expectations: Vec<Expectation>,
}

/// How a submission fared in every test case and every group.
pub struct Verified {
    pub cases: Vec<VerifiedCase>,
    pub groups: Vec<GroupResult>,
}

#[derive(Clone)]
pub struct VerifiedCase {
    pub name: String,
    pub verdict: Verdict,
    pub cpu: Duration,
    pub judge_message: String,
}

/// The keys of `submissions.yaml`, for the test cases that match `cases`, or for all.
struct Expectation {
    cases: Option<String>,
    keys: Map<String, Value>,
}

impl Package {
    /// Also returns a warning for each that is passed over.
    pub fn solutions(&self) -> Result<(Vec<Solution>, Vec<String>), Fault> {
        let rules: BTreeMap<String, Option<Map<String, Value>>> =
            yaml::read(&self.files, RULES_FILE)?;
        let (mut solutions, mut warnings) = (Vec::new(), self.warnings());
        for pattern in rules.keys() {
            if !self.files.below("submissions").any(|(file, _)| matches(pattern, file)) {
                warnings.push(format!("{RULES_FILE}: `{pattern}` matches no submission"));
            }
        }
        for folder in self.files.children("submissions") {
            for name in self.files.children(&format!("submissions/{folder}")) {
                let file = format!("{folder}/{name}");
                let expectations = self.expectations(folder, &file, &rules)?;
                match self.solution_code(&file) {
                    _ if expectations.is_empty() => warnings.push(format!("submissions/{file} is passed over: its folder has no known meaning")),
                    Some(code) => solutions.push(Solution { file, code, expectations }),
                    None => warnings.push(format!("submissions/{file} is passed over: it is not one source in a language that this judge has")),
                }
            }
        }
        Ok((solutions, warnings))
    }

    fn solution_code(&self, file: &str) -> Option<Code> {
        let mut path = format!("submissions/{file}");
        if let [only] = self.files.children(&path)[..] {
            path = format!("{path}/{only}");
        }
        let language = Tool::language_of(&path).or(Language::of(path.as_ref()));
        let language = language.filter(|&language| language != Language::Library)?;
        let bytes = self.files.read(&path, language.max_size()).ok()?;
        (!is_python_2(bytes.split(|&byte| byte == b'\n').next()?))
            .then_some(Code { language, bytes })
    }

    fn expectations(
        &self,
        folder: &str,
        file: &str,
        rules: &BTreeMap<String, Option<Map<String, Value>>>,
    ) -> Result<Vec<Expectation>, Fault> {
        let mut of_folder = Map::new();
        if let Some(&(_, mut permitted, required)) =
            FOLDERS.iter().find(|(name, ..)| *name == folder)
        {
            if self.config.version != Version::Current && folder == "time_limit_exceeded" {
                permitted = "AC WA TLE";
            } else if self.config.version != Version::Current && folder == "run_time_error" {
                permitted = "AC WA TLE RTE";
            }
            of_folder.extend([
                ("permitted".into(), permitted.into()),
                ("required".into(), required.into()),
            ]);
        }
        let mut all = Vec::new();
        for (pattern, keys) in rules {
            if !matches(pattern, file) {
                continue;
            }
            let mut own = Map::new();
            for (key, value) in keys.iter().flatten() {
                match value {
                    _ if OTHER_KEYS.contains(&key.as_str()) => {}
                    _ if RULE_KEYS.contains(&key.as_str()) => {
                        own.insert(key.clone(), value.clone());
                    }
                    Value::Object(keys) => {
                        all.push(Expectation { cases: Some(key.clone()), keys: keys.clone() })
                    }
                    _ => return Err(format!("{RULES_FILE}: `{key}` is no key of `{pattern}`")),
                }
            }
            // A folder's own name changes its meaning, while any other pattern adds to that.
            if pattern == folder {
                of_folder.extend(own);
            } else if !own.is_empty() {
                all.push(Expectation { cases: None, keys: own });
            }
        }
        if !of_folder.is_empty() {
            all.insert(0, Expectation { cases: None, keys: of_folder });
        }
        for expectation in &all {
            self.check(expectation).map_err(|what| format!("{RULES_FILE}: for {file}, {what}"))?;
        }
        Ok(all)
    }

    /// A rule that is misspelt would hold of every submission.
    fn check(&self, expectation: &Expectation) -> Result<(), String> {
        if let Some(pattern) = &expectation.cases
            && pattern != "sample"
            && !self.cases().iter().any(|case| expectation.covers(&case.name))
        {
            return Err(format!("`{pattern}` is no key, and matches no test case"));
        }
        for (key, value) in &expectation.keys {
            let (is_sound, due): (fn(&String) -> bool, _) = match key.as_str() {
                "score" => (|word| word.parse::<f64>().is_ok(), "a number, or two"),
                "permitted" | "required" => {
                    (|word| Class::named(word).is_some(), "a list of AC, WA, TLE and RTE")
                }
                "use_for_time_limit" => (
                    |word| ["true", "false", "lower", "upper"].contains(&word.as_str()),
                    "false, lower or upper",
                ),
                key if RULE_KEYS.contains(&key) => continue,
                key => return Err(format!("`{key}` is no key")),
            };
            if !yaml::words(value).iter().all(is_sound) {
                return Err(format!("`{key}` must be {due}"));
            }
        }
        Ok(())
    }

    /// Says how a submission differs from what is expected of it, if it does.
    pub fn difference(
        &self,
        solution: &Solution,
        verified: &Verified,
        points: Points,
    ) -> Option<String> {
        let folder = solution.file.split('/').next().unwrap_or_default();
        let top = verified.groups.last()?.class;
        if folder == "partially_accepted" && self.max_points().is_some_and(|most| points >= most) {
            return Some("it has the full score".into());
        }
        let mut expectations = &solution.expectations[..];
        let goes_by_grader = self.config.version == Version::Draft
            || self.config.version == Version::Legacy && self.config.is_scored;
        if goes_by_grader && FOLDERS.iter().any(|(name, ..)| *name == folder) {
            let required = expectations[0].classes("required").unwrap_or_default();
            if !required.contains(&top) {
                return Some(format!(
                    "the package's verdict is {}, not {}",
                    top.name(),
                    names(&required)
                ));
            }
            expectations = &expectations[1..];
        }
        expectations.iter().find_map(|expectation| expectation.difference(verified))
    }

    /// The time limit that the format infers, from the slowest game of the solutions that bound it.
    pub fn inferred_time(&self, slowest: Duration) -> Duration {
        let limits = &self.config.limits;
        let steps = (slowest.as_secs_f64() * limits.time_multiplier / limits.time_resolution)
            .ceil()
            .max(1.0);
        let milliseconds = (steps * limits.time_resolution * 1000.0).round();
        Duration::from_millis(milliseconds as u64).min(super::LONGEST_TIME)
    }

    /// Whether this solution's game in a test case must be well within the time limit.
    pub fn bounds_the_time(&self, solution: &Solution, case: &str) -> bool {
        if self.config.version != Version::Current {
            return solution.file.starts_with("accepted/");
        }
        let bounds = |expectation: &Expectation| match expectation.keys.get("use_for_time_limit") {
            Some(word) => word == "lower",
            None => expectation
                .classes("permitted")
                .is_some_and(|classes| !classes.contains(&Class::Tle)),
        };
        solution
            .expectations
            .iter()
            .any(|expectation| expectation.covers(case) && bounds(expectation))
    }
}

impl Expectation {
    fn covers(&self, case: &str) -> bool {
        self.cases.as_ref().is_none_or(|pattern| matches(pattern, case))
    }

    fn classes(&self, key: &str) -> Option<Vec<Class>> {
        Some(
            yaml::words(self.keys.get(key)?).iter().filter_map(|name| Class::named(name)).collect(),
        )
    }

    fn difference(&self, verified: &Verified) -> Option<String> {
        let cases: Vec<&VerifiedCase> =
            verified.cases.iter().filter(|case| self.covers(&case.name)).collect();
        let place = self.cases.as_ref().map(|pattern| format!(" of {pattern}")).unwrap_or_default();
        if let Some(permitted) = self.classes("permitted")
            && let Some(case) =
                cases.iter().find(|case| !permitted.contains(&Class::of(case.verdict)))
        {
            return Some(format!(
                "{} is {}, where only {} may be",
                case.name,
                case.verdict,
                names(&permitted)
            ));
        }
        if let Some(required) = self.classes("required")
            && !cases.iter().any(|case| required.contains(&Class::of(case.verdict)))
        {
            return Some(format!("no test case{place} is {}", names(&required)));
        }
        if let Some(message) = self.keys.get("message").map(yaml::text)
            && !cases.iter().any(|case| case.judge_message.contains(&message))
        {
            return Some(format!("no judgemessage.txt{place} holds {message:?}"));
        }
        let bounds: Vec<f64> = yaml::words(self.keys.get("score")?)
            .iter()
            .filter_map(|bound| bound.parse().ok())
            .collect();
        let (least, most) = (bounds.first()?, bounds.last()?);
        let is_meant = |group: &&GroupResult| match &self.cases {
            Some(pattern) => {
                matches(pattern, &group.name)
                    && pattern.matches('/').count() == group.name.matches('/').count()
            }
            None => group.name.is_empty(),
        };
        let off = verified
            .groups
            .iter()
            .filter(is_meant)
            .find(|group| group.score < least - 1e-6 || group.score > most + 1e-6)?;
        Some(format!("the score{place} is {}, outside {least} to {most}", off.score))
    }
}

fn names(classes: &[Class]) -> String {
    classes.iter().map(|class| class.name()).collect::<Vec<_>>().join(" or ")
}

/// Whether a glob matches a path or a folder above it. `*` stays within one name, and `{a,b}` is either.
fn matches(pattern: &str, path: &str) -> bool {
    if let Some((before, rest)) = pattern.split_once('{')
        && let Some((choices, after)) = rest.split_once('}')
    {
        return choices.split(',').any(|choice| matches(&format!("{before}{choice}{after}"), path));
    }
    let mut names = path.split('/');
    pattern
        .trim_end_matches('/')
        .split('/')
        .all(|part| names.next().is_some_and(|name| WildMatch::new(part).matches(name)))
}

#[test]
fn a_glob_matches_a_path_or_a_folder_above_it() {
    for (pattern, is_match) in [
        ("accepted", true),
        ("*/a.{c,py}", true),
        ("*.py", false),
        ("accepted/*.c", false),
        ("accept", false),
    ] {
        assert_eq!(matches(pattern, "accepted/a.py"), is_match, "{pattern}");
    }
}
