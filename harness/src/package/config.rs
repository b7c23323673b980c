//! A package's `problem.yaml`.

use std::time::Duration;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::files::{Fault, Files};
use super::yaml;
use crate::code::Language;

const FILE: &str = "problem.yaml";
const MIB: f64 = (1 << 20) as f64;
pub const LONGEST_TIME: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    Legacy,
    /// `2023-07-draft`, whose groups are as in `Legacy`.
    Draft,
    /// `2025-09`.
    Current,
}

#[derive(Debug)]
pub struct Config {
    pub version: Version,
    pub name: Option<String>,
    pub is_scored: bool,
    /// Whether the validator must, or may, write `score.txt`.
    pub needs_score: bool,
    pub allows_score: bool,
    pub shows_groups: bool,
    pub validator_flags: Vec<String>,
    /// `None` allows all.
    pub languages: Option<Vec<Language>>,
    pub limits: PackageLimits,
}

#[derive(Debug)]
pub struct PackageLimits {
    pub time: Option<Duration>,
    /// The slowest accepted solution's time is multiplied by this, to infer `time`.
    pub time_multiplier: f64,
    pub time_resolution: f64,
    pub memory: Option<u64>,
    pub output: Option<u64>,
    pub code: Option<u64>,
    pub validation_time: Option<Duration>,
    pub validation_memory: Option<u64>,
    pub validation_output: Option<u64>,
}

/// The keys that hold `IgnoredAny` can change no result.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct RawConfig {
    problem_format_version: Value,
    r#type: Value,
    name: Value,
    validation: Value,
    validator_flags: Value,
    languages: Value,
    constants: Value,
    allow_file_writing: bool,
    #[serde(alias = "scoring")]
    grading: Option<RawGrading>,
    limits: Option<RawLimits>,
    uuid: Option<IgnoredAny>,
    version: Option<IgnoredAny>,
    author: Option<IgnoredAny>,
    credits: Option<IgnoredAny>,
    source: Option<IgnoredAny>,
    source_url: Option<IgnoredAny>,
    license: Option<IgnoredAny>,
    rights_owner: Option<IgnoredAny>,
    embargo_until: Option<IgnoredAny>,
    keywords: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct RawGrading {
    objective: Option<String>,
    show_test_data_groups: bool,
    custom_scoring: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct RawLimits {
    time_limit: Option<f64>,
    time_multiplier: Option<f64>,
    time_safety_margin: Option<f64>,
    time_multipliers: Option<RawMultipliers>,
    time_resolution: Option<f64>,
    memory: Option<f64>,
    output: Option<f64>,
    code: Option<f64>,
    compilation_time: Option<f64>,
    compilation_memory: Option<f64>,
    validation_time: Option<f64>,
    validation_memory: Option<f64>,
    validation_output: Option<f64>,
    validation_passes: Option<f64>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct RawMultipliers {
    ac_to_time_limit: Option<f64>,
    time_limit_to_tle: Option<f64>,
}

pub fn lacking(what: &str) -> Fault {
    format!("it uses {what}, which this judge lacks, and which could change a result")
}

pub fn read(files: &Files) -> Result<Config, Fault> {
    if files.get(FILE).is_none() {
        return Err(format!("it has no {FILE}, so it is no problem package"));
    }
    let raw: RawConfig = yaml::read(files, FILE)?;
    let version = version(&raw, files)?;
    let grading = raw.grading.unwrap_or_default();
    let kinds = [yaml::words(&raw.r#type), yaml::words(&raw.validation)].concat();
    let is = |kind: &str| kinds.iter().any(|word| word == kind);
    let known = [
        "pass-fail",
        "scoring",
        "interactive",
        "multi-pass",
        "submit-answer",
        "default",
        "custom",
        "score",
    ];
    if let Some(other) = kinds.iter().find(|word| !known.contains(&word.as_str())) {
        return Err(format!("{FILE}: `{other}` is no kind of problem or validation"));
    }
    if !is("interactive") {
        return Err("it is not interactive, and this judge runs only interactive problems".into());
    }
    if is("multi-pass") {
        return Err(lacking("the type `multi-pass`"));
    }
    if grading.objective.as_deref().is_some_and(|objective| objective != "max") {
        return Err(lacking("`objective: min`"));
    }
    if raw.constants.as_object().is_some_and(|constants| !constants.is_empty()) {
        return Err(lacking("`constants`"));
    }
    if raw.allow_file_writing {
        return Err(lacking("`allow_file_writing`"));
    }
    let needs_score = is("score") || grading.custom_scoring;
    Ok(Config {
        version,
        name: name(&raw.name),
        is_scored: is("scoring"),
        needs_score,
        allows_score: needs_score || is("scoring") && version != Version::Legacy,
        shows_groups: grading.show_test_data_groups || version == Version::Current,
        validator_flags: yaml::words(&raw.validator_flags),
        languages: languages(&yaml::words(&raw.languages))?,
        limits: limits(raw.limits.unwrap_or_default(), version, files)?,
    })
}

fn version(raw: &RawConfig, files: &Files) -> Result<Version, Fault> {
    match yaml::words(&raw.problem_format_version).concat().as_str() {
        "" | "legacy" | "legacy-icpc" => Ok(Version::Legacy),
        "2025-09" | "2025-09-draft" => Ok(Version::Current),
        // The draft grew into 2025-09, and its later packages have that version's groups.
        "2023-07-draft" | "2023-07"
            if files.below("data").any(|(path, _)| path.ends_with("test_group.yaml")) =>
        {
            Ok(Version::Current)
        }
        "2023-07-draft" | "2023-07" => Ok(Version::Draft),
        other => Err(format!(
            "{FILE}: this judge reads the versions `legacy`, `2023-07-draft` and `2025-09`, and not `{other}`"
        )),
    }
}

/// A name may be given in several languages. English goes first.
fn name(name: &Value) -> Option<String> {
    match name {
        Value::Null => None,
        Value::Object(names) => names.get("en").or(names.values().next()).map(yaml::text),
        other => Some(yaml::text(other)),
    }
}

fn languages(codes: &[String]) -> Result<Option<Vec<Language>>, Fault> {
    if codes.is_empty() || codes == ["all"] {
        return Ok(None);
    }
    let is_named = |language: &Language| {
        let is_its_code = |code: &String| match language {
            Language::Python => code.starts_with("python3"),
            _ => code.trim_end_matches("gmp") == language.name(),
        };
        codes.iter().any(is_its_code)
    };
    let named: Vec<Language> = Language::SOURCES.into_iter().filter(is_named).collect();
    if named.is_empty() {
        return Err(format!("{FILE}: this judge has none of its `languages`"));
    }
    Ok(Some(named))
}

fn limits(raw: RawLimits, version: Version, files: &Files) -> Result<PackageLimits, Fault> {
    let within = |key: &str, value: Option<f64>, least: f64, most: f64| match value {
        Some(value) if !(least..=most).contains(&value) => {
            Err(format!("{FILE}: `{key}` is {value}, and this judge allows {least} to {most}"))
        }
        _ => Ok(value),
    };
    let seconds = |key, value, most| {
        Ok::<_, Fault>(within(key, value, 0.01, most)?.map(Duration::from_secs_f64))
    };
    let mebibytes = |key, value, least, most| {
        Ok::<_, Fault>(within(key, value, least, most)?.map(|size| (size * MIB) as u64))
    };
    within("compilation_time", raw.compilation_time, 0.0, 60.0)?;
    within("compilation_memory", raw.compilation_memory, 0.0, 2048.0)?;
    let multiplier =
        raw.time_multipliers.unwrap_or_default().ac_to_time_limit.or(raw.time_multiplier);
    let usual_multiplier = if version == Version::Legacy { 5.0 } else { 2.0 };
    let time = match raw.time_limit {
        Some(time) => Some(time),
        None => time_from_its_own_file(files)?,
    };
    Ok(PackageLimits {
        time: seconds("time_limit", time, LONGEST_TIME.as_secs_f64())?,
        time_multiplier: within("time_multiplier", multiplier, 0.01, 1000.0)?
            .unwrap_or(usual_multiplier),
        time_resolution: within("time_resolution", raw.time_resolution, 0.01, 60.0)?.unwrap_or(1.0),
        memory: mebibytes("memory", raw.memory, 16.0, 16384.0)?,
        output: mebibytes("output", raw.output, 0.0, 1024.0)?,
        code: within("code", raw.code, 1.0, 1024.0)?.map(|size| (size * 1024.0) as u64),
        validation_time: seconds("validation_time", raw.validation_time, 3600.0)?,
        validation_memory: mebibytes("validation_memory", raw.validation_memory, 16.0, 16384.0)?,
        validation_output: mebibytes("validation_output", raw.validation_output, 1.0, 1024.0)?,
    })
}

fn time_from_its_own_file(files: &Files) -> Result<Option<f64>, Fault> {
    if files.get(".timelimit").is_none() {
        return Ok(None);
    }
    let text = String::from_utf8_lossy(&files.read(".timelimit", 100)?).into_owned();
    yaml::number(&text.into(), "the time limit", ".timelimit").map(Some)
}
