//! A package's test cases, and the groups in which they are scored.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::config::{Config, Version, lacking};
use super::files::{Entry, Fault, Files};
use super::yaml;

#[derive(Debug)]
pub struct Group {
    /// Its path below `data`. The root's is empty.
    pub name: String,
    /// In the order of their names.
    pub items: Vec<Item>,
    pub scoring: Scoring,
}

#[derive(Debug)]
pub enum Item {
    Case(TestCase),
    Group(Group),
}

#[derive(Debug)]
pub struct TestCase {
    /// Its path below `data`, without `.in`.
    pub name: String,
    pub input: Entry,
    pub answer: Entry,
    /// For the validator.
    pub flags: Vec<String>,
}

#[derive(Clone, Debug)]
pub enum Scoring {
    Legacy(Grading),
    Current(Aggregation),
}

/// What `testdata.yaml` says.
#[derive(Clone, Debug)]
pub struct Grading {
    pub stops_at_a_loss: bool,
    pub has_own_grader: bool,
    pub grader_flags: Vec<String>,
    pub accept_score: f64,
    pub reject_score: f64,
    pub range: [f64; 2],
}

/// What `test_group.yaml` says.
#[derive(Clone, Debug)]
pub struct Aggregation {
    pub mode: Mode,
    /// `None` is unbounded.
    pub max_score: Option<f64>,
    pub require_pass: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    PassFail,
    Sum,
    Min,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct RawTestdata {
    on_reject: Option<String>,
    grading: Option<String>,
    grader_flags: Option<Value>,
    #[serde(alias = "output_validator_args")]
    output_validator_flags: Option<Value>,
    accept_score: Option<Value>,
    reject_score: Option<Value>,
    range: Option<Value>,
    #[serde(alias = "input_validator_args")]
    input_validator_flags: Option<IgnoredAny>,
}

/// A `test_group.yaml`, or a test case's own file.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct RawTestGroup {
    max_score: Option<Value>,
    score_aggregation: Option<String>,
    require_pass: Value,
    args: Value,
    static_validation_score: Value,
    #[serde(alias = "output_validator_flags")]
    output_validator_args: Option<Value>,
    #[serde(alias = "input_validator_flags")]
    input_validator_args: Option<IgnoredAny>,
    static_validator_args: Option<IgnoredAny>,
    input_visualizer_args: Option<IgnoredAny>,
    output_visualizer_args: Option<IgnoredAny>,
    full_feedback: Option<IgnoredAny>,
    hint: Option<IgnoredAny>,
    description: Option<IgnoredAny>,
}

impl Group {
    pub fn cases(&self) -> Vec<&TestCase> {
        let mut cases = Vec::new();
        for item in &self.items {
            match item {
                Item::Case(case) => cases.push(case),
                Item::Group(group) => cases.extend(group.cases()),
            }
        }
        cases
    }

    pub fn groups(&self) -> impl Iterator<Item = &Group> {
        self.items
            .iter()
            .filter_map(|item| if let Item::Group(group) = item { Some(group) } else { None })
    }
}

impl TestCase {
    pub fn is_sample(&self) -> bool {
        self.name.starts_with("sample/")
    }
}

pub fn read(files: &Files, config: &Config) -> Result<Group, Fault> {
    let reader = Reader { files, config };
    let (own, other) = match config.version {
        Version::Current => ("test_group.yaml", "testdata.yaml"),
        _ => ("testdata.yaml", "test_group.yaml"),
    };
    if let Some((path, _)) = files.below("data").find(|(path, _)| path.ends_with(other)) {
        return Err(format!(
            "data/{path} belongs to another version of the format; this one has {own}"
        ));
    }
    if config.version == Version::Current {
        return reader.current_root();
    }
    let usual = Grading {
        stops_at_a_loss: true,
        has_own_grader: false,
        grader_flags: Vec::new(),
        accept_score: 1.0,
        reject_score: 0.0,
        range: [f64::NEG_INFINITY, f64::INFINITY],
    };
    reader.legacy("", &usual, &[])
}

struct Reader<'a> {
    files: &'a Files,
    config: &'a Config,
}

enum Child {
    Case(String),
    Folder(String),
}

impl Reader<'_> {
    /// The test cases and the folders directly in a group, each by its path below `data`.
    fn children(&self, group: &str) -> Result<Vec<Child>, Fault> {
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "_.-".contains(letter);
        let mut children = Vec::new();
        for name in self.files.children(format!("data/{group}").trim_end_matches('/')) {
            let path = if group.is_empty() { name.into() } else { format!("{group}/{name}") };
            let is_folder = self.files.get(&format!("data/{path}")).is_none();
            if !name.chars().all(is_plain)
                || group.is_empty() && !["sample", "secret"].contains(&name)
            {
                continue;
            }
            if is_folder && name.ends_with(".files") {
                return Err(lacking(&format!("files for the submission to read (data/{path})")));
            } else if is_folder {
                children.push(Child::Folder(path));
            } else if let Some(case) = path.strip_suffix(".in") {
                children.push(Child::Case(case.into()));
            }
        }
        children.sort_by(
            |(Child::Case(one) | Child::Folder(one)),
             (Child::Case(other) | Child::Folder(other))| one.cmp(other),
        );
        Ok(children)
    }

    fn case(&self, name: String, flags: Vec<String>) -> Result<Item, Fault> {
        let file = |extension| {
            let path = format!("data/{name}.{extension}");
            self.files
                .get(&path)
                .cloned()
                .ok_or_else(|| format!("{path} is missing; it may be empty, but must be there"))
        };
        Ok(Item::Case(TestCase { input: file("in")?, answer: file("ans")?, name, flags }))
    }

    /// A group inherits each key that it does not set.
    fn legacy(&self, name: &str, above: &Grading, flags_above: &[String]) -> Result<Group, Fault> {
        let path = format!("data/{name}/testdata.yaml").replace("//", "/");
        let raw: RawTestdata = yaml::read(self.files, &path)?;
        let grading = grading(&raw, above, &path)?;
        let flags = match &raw.output_validator_flags {
            Some(Value::Object(named)) => named.get("flags").map(yaml::words).unwrap_or_default(),
            Some(flags) => yaml::words(flags),
            None => flags_above.into(),
        };
        let mut inherited = grading.clone();
        inherited.grader_flags.retain(|flag| flag != "ignore_sample");
        let mut items = Vec::new();
        for child in self.children(name)? {
            match child {
                Child::Case(case) => {
                    let mut flags = flags.clone();
                    if self.config.version == Version::Draft {
                        (_, flags) = self.test_group(&format!("data/{case}.yaml"), &flags)?;
                    }
                    let flags = [self.config.validator_flags.clone(), flags].concat();
                    items.push(self.case(case, flags)?);
                }
                Child::Folder(folder) => {
                    let group = self.legacy(&folder, &inherited, &flags)?;
                    if !group.items.is_empty() {
                        items.push(Item::Group(group));
                    }
                }
            }
        }
        Ok(Group { name: name.into(), items, scoring: Scoring::Legacy(grading) })
    }

    fn current_root(&self) -> Result<Group, Fault> {
        let mut items = Vec::new();
        for name in ["sample", "secret"] {
            let group = self.current(name, &[])?;
            if !group.items.is_empty() {
                items.push(Item::Group(group));
            }
        }
        let root = Aggregation { mode: Mode::Sum, max_score: None, require_pass: Vec::new() };
        Ok(Group { name: String::new(), items, scoring: Scoring::Current(root) })
    }

    fn current(&self, name: &str, flags_above: &[String]) -> Result<Group, Fault> {
        let path = format!("data/{name}/test_group.yaml");
        let (raw, flags) = self.test_group(&path, flags_above)?;
        let mut items = Vec::new();
        self.add_current_items(name, &flags, &mut items)?;
        let aggregation = aggregation(&raw, name, self.config.is_scored, &path)?;
        Ok(Group { name: name.into(), items, scoring: Scoring::Current(aggregation) })
    }

    /// Only a folder directly in `secret` can be a group. Any other just holds test cases.
    fn add_current_items(
        &self,
        folder: &str,
        flags: &[String],
        items: &mut Vec<Item>,
    ) -> Result<(), Fault> {
        for child in self.children(folder)? {
            match child {
                Child::Case(case) => {
                    let (_, flags) = self.test_group(&format!("data/{case}.yaml"), flags)?;
                    items.push(self.case(case, flags)?);
                }
                Child::Folder(inner)
                    if self.files.get(&format!("data/{inner}/test_group.yaml")).is_none() =>
                {
                    self.add_current_items(&inner, flags, items)?;
                }
                Child::Folder(inner) if folder == "secret" => {
                    let group = self.current(&inner, flags)?;
                    if group.items.is_empty() {
                        return Err(format!("the group data/{inner} has no test case"));
                    }
                    items.push(Item::Group(group));
                }
                Child::Folder(inner) => {
                    return Err(format!(
                        "data/{inner} is a group, but only data/secret can hold groups"
                    ));
                }
            }
        }
        Ok(())
    }

    /// Also returns the validator's flags.
    fn test_group(
        &self,
        path: &str,
        flags_above: &[String],
    ) -> Result<(RawTestGroup, Vec<String>), Fault> {
        let raw: RawTestGroup = yaml::read(self.files, path)?;
        if !yaml::words(&raw.args).is_empty() {
            return Err(lacking(&format!("`args` for the submission ({path})")));
        }
        if !raw.static_validation_score.is_null() {
            return Err(lacking(&format!("a static validator ({path})")));
        }
        let flags = raw.output_validator_args.as_ref().map_or(flags_above.into(), yaml::words);
        Ok((raw, flags))
    }
}

fn grading(raw: &RawTestdata, above: &Grading, path: &str) -> Result<Grading, Fault> {
    let choice = |value: &Option<String>, key: &str, [no, yes]: [&str; 2], inherited| match value
        .as_deref()
    {
        None => Ok(inherited),
        Some(word) if word == no || word == yes => Ok(word == yes),
        Some(word) => Err(format!("{path}: `{key}` must be `{no}` or `{yes}`, and is `{word}`")),
    };
    let score = |value: &Option<Value>, key, inherited| {
        value.as_ref().map_or(Ok(inherited), |value| yaml::number(value, key, path))
    };
    let mut range = above.range;
    if let Some(written) = &raw.range {
        let ends: Option<Vec<f64>> =
            yaml::words(written).iter().map(|end| end.parse().ok()).collect();
        range = ends
            .and_then(|ends| ends.try_into().ok())
            .ok_or_else(|| format!("{path}: `range` must be two numbers, like 0 100"))?;
    }
    Ok(Grading {
        stops_at_a_loss: choice(
            &raw.on_reject,
            "on_reject",
            ["continue", "break"],
            above.stops_at_a_loss,
        )?,
        has_own_grader: choice(
            &raw.grading,
            "grading",
            ["default", "custom"],
            above.has_own_grader,
        )?,
        grader_flags: raw.grader_flags.as_ref().map_or(above.grader_flags.clone(), yaml::words),
        accept_score: score(&raw.accept_score, "accept_score", above.accept_score)?,
        reject_score: score(&raw.reject_score, "reject_score", above.reject_score)?,
        range,
    })
}

fn aggregation(
    raw: &RawTestGroup,
    name: &str,
    is_scored: bool,
    path: &str,
) -> Result<Aggregation, Fault> {
    let require_pass = yaml::words(&raw.require_pass);
    if !is_scored || name == "sample" {
        if raw.max_score.is_some() || raw.score_aggregation.is_some() || !require_pass.is_empty() {
            return Err(format!(
                "{path}: only the secret groups of a scoring problem can have a score"
            ));
        }
        return Ok(Aggregation { mode: Mode::PassFail, max_score: Some(0.0), require_pass });
    }
    let is_secret = name == "secret";
    let mode = match raw.score_aggregation.as_deref() {
        Some("sum") => Mode::Sum,
        Some("min") => Mode::Min,
        None if is_secret => Mode::Sum,
        Some("pass-fail") | None => Mode::PassFail,
        Some(other) => {
            return Err(format!(
                "{path}: `score_aggregation` must be `pass-fail`, `sum` or `min`, and is `{other}`"
            ));
        }
    };
    let max_score = match &raw.max_score {
        None => is_secret.then_some(100.0),
        Some(word) if word == "unbounded" => None,
        Some(number) => Some(yaml::number(number, "max_score", path)?),
    };
    if mode == Mode::PassFail && max_score.is_none() {
        return Err(format!("{path}: a group that is `pass-fail` needs a `max_score`"));
    }
    Ok(Aggregation { mode, max_score, require_pass })
}
