//! An interactive problem in the Kattis problem package format, read in place.

mod bundle;
mod config;
mod digests;
mod expectations;
mod files;
mod groups;
mod public;
mod scoring;
mod tools;
mod yaml;

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use sha2::{Digest, Sha256};

pub use config::{Config, LONGEST_TIME};
pub use expectations::{Solution, Verified, VerifiedCase};
pub use files::{Fault, Files};
pub use groups::TestCase;
pub use scoring::{Bench, CaseResult, GroupResult};
pub use tools::read_tool;

use self::config::{Version, lacking};
use self::digests::Digests;
use self::groups::{Group, Scoring};
use self::scoring::{Class, Scorer};
use crate::code::Tool;
use crate::rules::{Failure, GroupScore, PackageScore, Points, Verdict};

const MAX_CASES: usize = 10_000;
const MAX_DATA: u64 = 4 << 30;

#[derive(Debug)]
pub struct Package {
    pub files: Files,
    pub config: Config,
    pub validator: Arc<Tool>,
    pub grader: Option<Tool>,
    /// It covers all that can change a verdict, but for the limits on a player, which a job has itself.
    pub digest: String,
    root: Group,
    digests: Digests,
}

impl Package {
    pub fn open(path: &Path) -> Result<Package, Fault> {
        Package::of(Files::open(path)?)
    }

    pub fn of(files: Files) -> Result<Package, Fault> {
        let config = config::read(&files)?;
        for (folder, what) in
            [("include", "`include/` code"), ("static_validator", "a static validator")]
        {
            if files.below(folder).next().is_some() {
                return Err(lacking(what));
            }
        }
        let root = groups::read(&files, &config)?;
        let cases = root.cases();
        if cases.iter().all(|case| case.is_sample()) {
            return Err(
                "it has no test data in data/secret; generate the `.in` and `.ans` files first"
                    .into(),
            );
        }
        let data: BTreeMap<&str, _> = cases
            .iter()
            .flat_map(|case| [&case.input, &case.answer])
            .map(|entry| (&*entry.real, entry))
            .collect();
        if cases.len() > MAX_CASES
            || data.values().map(|entry| entry.size).fold(0, u64::saturating_add) > MAX_DATA
        {
            return Err(format!(
                "it is past the limit of {MAX_CASES} test cases, or of 4 GiB of test data"
            ));
        }
        let validator = match files.below("output_validator").next() {
            Some(_) => tools::at(&files, "output_validator")?,
            None => tools::only_one_in(&files, "output_validators")?
                .ok_or("it has no output validator")?,
        };
        let grader = if needs_grader(&root) {
            Some(
                tools::only_one_in(&files, "graders")?
                    .ok_or("it says `grading: custom`, but has nothing in graders/")?,
            )
        } else {
            None
        };
        check_requirements(&root, &mut Vec::new())?;
        let digests = digests::of(&files, &data)?;
        let mut package = Package {
            files,
            config,
            validator: validator.into(),
            grader,
            digest: String::new(),
            root,
            digests,
        };
        // Otherwise only the best teams would meet this fault, and in mid-contest.
        if states_its_scores(&package.root, &package.config)
            && let Err(failure) = package.score_of_a_winner()
        {
            return Err(format!("for a player that wins every game, {}", failure.message()));
        }
        package.digest = package.digest_of_all()?;
        Ok(package)
    }

    /// This is part of a job's key, so what is hashed here must never change.
    fn digest_of_all(&self) -> Result<String, Fault> {
        let Config {
            version, is_scored, needs_score, allows_score, validator_flags, limits, ..
        } = &self.config;
        let terms = serde_json::json!([
            *version == Version::Current,
            [is_scored, needs_score, allows_score],
            validator_flags,
            [limits.code, limits.validation_memory, limits.validation_output],
            limits.validation_time,
            self.validator.digest(),
            self.grader.as_ref().map(Tool::digest),
        ]);
        let mut digest = Sha256::new_with_prefix(terms.to_string());
        for case in self.cases() {
            digest.update(format!("\0{}\0{}", case.name, self.identity(case)));
        }
        for (path, _) in self.files.below("data") {
            if path.ends_with("testdata.yaml") || path.ends_with("test_group.yaml") {
                digest.update(format!("\0{path}\0"));
                digest.update(self.files.read(&format!("data/{path}"), Tool::MAX_SIZE)?);
            }
        }
        Ok(hex::encode(digest.finalize()))
    }

    /// In the order in which they are played.
    pub fn cases(&self) -> Vec<&TestCase> {
        self.root.cases()
    }

    /// Equal for two test cases that the validator cannot tell apart.
    pub fn identity(&self, case: &TestCase) -> String {
        format!(
            "{} {} {}",
            self.digests[&case.input.real],
            self.digests[&case.answer.real],
            case.flags.join("\0")
        )
    }

    /// Returns every group's result, the root's last.
    pub fn play(
        &self,
        bench: &mut dyn Bench,
        plays_every_case: bool,
    ) -> Result<Vec<GroupResult>, Failure> {
        let mut scorer =
            Scorer { config: &self.config, bench, plays_every_case, results: Vec::new() };
        scorer.score(&self.root)?;
        Ok(scorer.results)
    }

    pub fn score(&self, results: &[GroupResult]) -> Result<PackageScore, Failure> {
        let points = |result: &GroupResult| {
            if !self.config.is_scored {
                let is_whole = ["", "secret"].contains(&result.name.as_str());
                return Ok(if is_whole && result.class == Class::Ac {
                    Points::HUNDRED
                } else {
                    Points::default()
                });
            }
            Points::nearest(result.score).ok_or_else(|| {
                Failure::Organizer(format!("the score {} is too large", result.score))
            })
        };
        let mut groups = Vec::new();
        for name in self.shown_groups() {
            if let Some(result) = results.iter().find(|result| result.name == name) {
                let counts = name != "sample" || !self.ignores_the_sample();
                groups.push(GroupScore {
                    name: name.into(),
                    verdict: result.verdict,
                    points: if counts { points(result)? } else { Points::default() },
                });
            }
        }
        Ok(PackageScore {
            points: results.last().map(points).transpose()?.unwrap_or_default(),
            groups,
        })
    }

    fn ignores_the_sample(&self) -> bool {
        let Scoring::Legacy(grading) = &self.root.scoring else { return true };
        grading.grader_flags.iter().any(|flag| flag == "ignore_sample")
    }

    /// The sample, and the groups directly in `secret`; or `secret` itself, if it has none.
    fn shown_groups(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for top in self.root.groups() {
            if top.name == "secret" && top.groups().next().is_some() {
                names.extend(top.groups().map(|group| group.name.as_str()));
            } else {
                names.push(&top.name);
            }
        }
        names
    }

    /// `None` where the package does not bound its score.
    pub fn max_points(&self) -> Option<Points> {
        if !self.config.is_scored {
            return Some(Points::HUNDRED);
        }
        let bound = |group: &Group| match &group.scoring {
            Scoring::Legacy(grading) => Points::nearest(grading.range[1]),
            Scoring::Current(aggregation) => Points::nearest(aggregation.max_score?),
        };
        let secret = self.root.groups().find(|group| group.name == "secret");
        let stated = bound(&self.root).or_else(|| bound(secret?));
        stated.or_else(|| self.score_of_a_winner().ok().map(|score| score.points))
    }

    /// It fails where a program of the package must have a say in the score.
    fn score_of_a_winner(&self) -> Result<PackageScore, Failure> {
        struct Winner;
        impl Bench for Winner {
            fn play(&mut self, _: &TestCase) -> Result<CaseResult, Failure> {
                Ok(CaseResult { verdict: Verdict::Ok, score: None, multiplier: None })
            }

            fn grade(&mut self, _: &[String], _: &str) -> Result<String, Failure> {
                Ok(String::new())
            }
        }
        self.score(&self.play(&mut Winner, false)?)
    }

    /// One for each `.in` file that the format passes over, for its name.
    pub fn warnings(&self) -> Vec<String> {
        let played: HashSet<&str> = self.cases().into_iter().map(|case| &*case.name).collect();
        let mut warnings = Vec::new();
        for (path, _) in self.files.below("data/secret") {
            if let Some(name) = path.strip_suffix(".in")
                && !played.contains(&*format!("secret/{name}"))
            {
                warnings.push(format!("data/secret/{path} is no test case, since the format allows only letters, digits and _.- in a name; rename it"));
            }
        }
        warnings
    }
}

/// Whether the groups' own files say what a player that wins every game gets.
fn states_its_scores(group: &Group, config: &Config) -> bool {
    let is_stated = match &group.scoring {
        Scoring::Legacy(grading) => !grading.has_own_grader && !config.allows_score,
        Scoring::Current(aggregation) => aggregation.max_score.is_some() || group.name.is_empty(),
    };
    is_stated && group.groups().all(|inner| states_its_scores(inner, config))
}

fn needs_grader(group: &Group) -> bool {
    matches!(&group.scoring, Scoring::Legacy(grading) if grading.has_own_grader)
        || group.groups().any(needs_grader)
}

/// `earlier` gathers the groups that are over before this one begins.
fn check_requirements<'a>(group: &'a Group, earlier: &mut Vec<&'a str>) -> Result<(), Fault> {
    if let Scoring::Current(aggregation) = &group.scoring
        && let Some(name) = aggregation
            .require_pass
            .iter()
            .find(|name| *name != "sample" && !earlier.contains(&name.as_str()))
    {
        return Err(format!(
            "data/{}/test_group.yaml: `require_pass` names `{name}`, which is no earlier group",
            group.name
        ));
    }
    for inner in group.groups() {
        check_requirements(inner, earlier)?;
    }
    earlier.push(&group.name);
    Ok(())
}
