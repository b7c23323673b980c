//! Takes a submission through a package's groups, and scores it as the package's version says.

use super::config::{Config, Version};
use super::groups::{Aggregation, Grading, Group, Item, Mode, Scoring, TestCase};
use crate::rules::{Failure, Verdict};

/// What a score may pass its bound by, through rounding alone.
const SLACK: f64 = 1e-6;

/// A verdict in the format's own words, the worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Rte,
    Tle,
    Wa,
    Ac,
}

/// How a test case went, with what the validator wrote in `score.txt` and `score_multiplier.txt`.
#[derive(Clone, Copy, Debug)]
pub struct CaseResult {
    pub verdict: Verdict,
    pub score: Option<f64>,
    pub multiplier: Option<f64>,
}

#[derive(Clone, Debug)]
pub struct GroupResult {
    pub name: String,
    /// That of its first lost game, or of the game that kept it from being played.
    pub verdict: Verdict,
    /// What its grader said.
    pub class: Class,
    pub score: f64,
}

/// Whatever runs the package's programs.
pub trait Bench {
    fn play(&mut self, case: &TestCase) -> Result<CaseResult, Failure>;
    /// Runs the package's own grader, and returns what it printed.
    fn grade(&mut self, flags: &[String], input: &str) -> Result<String, Failure>;
}

pub struct Scorer<'a> {
    pub config: &'a Config,
    pub bench: &'a mut dyn Bench,
    /// Also those that can no longer change the score.
    pub plays_every_case: bool,
    /// Each group comes after those within it, so the root is the last.
    pub results: Vec<GroupResult>,
}

impl Class {
    const ALL: [Class; 4] = [Class::Rte, Class::Tle, Class::Wa, Class::Ac];

    pub fn of(verdict: Verdict) -> Class {
        match verdict {
            Verdict::Ok => Class::Ac,
            Verdict::TimeLimit | Verdict::IdleLimit => Class::Tle,
            Verdict::Crash | Verdict::MemoryLimit | Verdict::OutputLimit => Class::Rte,
            _ => Class::Wa,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Class::Rte => "RTE",
            Class::Tle => "TLE",
            Class::Wa => "WA",
            Class::Ac => "AC",
        }
    }

    pub fn named(name: &str) -> Option<Class> {
        Class::ALL.into_iter().find(|class| class.name() == name)
    }
}

fn fault(what: String) -> Failure {
    Failure::Organizer(what)
}

impl Scorer<'_> {
    pub fn score(&mut self, group: &Group) -> Result<GroupResult, Failure> {
        let result = match &group.scoring {
            Scoring::Legacy(grading) => self.legacy(group, grading)?,
            Scoring::Current(aggregation) => self.current(group, aggregation)?,
        };
        self.results.push(result.clone());
        Ok(result)
    }

    fn legacy(&mut self, group: &Group, grading: &Grading) -> Result<GroupResult, Failure> {
        let mut parts: Vec<(Class, f64)> = Vec::new();
        let mut verdict = Verdict::Ok;
        for item in &group.items {
            if grading.stops_at_a_loss && parts.last().is_some_and(|(class, _)| *class != Class::Ac)
            {
                self.pass_over(item, verdict)?;
                continue;
            }
            let (own_verdict, class, score) = match item {
                Item::Group(inner) => {
                    self.score(inner).map(|result| (result.verdict, result.class, result.score))?
                }
                Item::Case(case) => {
                    let result = self.bench.play(case)?;
                    (
                        result.verdict,
                        Class::of(result.verdict),
                        self.legacy_score(case, result, grading)?,
                    )
                }
            };
            if verdict.is_ok() {
                verdict = own_verdict;
            }
            parts.push((class, score));
        }
        let (class, mut score) = if grading.has_own_grader {
            self.own_grader(group, grading, &parts)?
        } else {
            default_grader(&grading.grader_flags, &parts)
        };
        let [least, most] = grading.range;
        if class != Class::Ac || !self.config.is_scored {
            score = 0.0;
        } else if score < least - SLACK || score > most + SLACK {
            return Err(fault(format!(
                "data/{} got the score {score}, outside its `range` of {least} to {most}",
                group.name
            )));
        }
        Ok(GroupResult { name: group.name.clone(), verdict, class, score })
    }

    fn legacy_score(
        &self,
        case: &TestCase,
        result: CaseResult,
        grading: &Grading,
    ) -> Result<f64, Failure> {
        match result.score {
            _ if !result.verdict.is_ok() => Ok(grading.reject_score),
            _ if result.multiplier.is_some() && self.config.version == Version::Draft => {
                Err(fault(format!(
                    "the validator wrote score_multiplier.txt in {}, which needs the groups of version 2025-09",
                    case.name
                )))
            }
            Some(score) if self.config.allows_score => Ok(score),
            None if !self.config.needs_score => Ok(grading.accept_score),
            Some(_) => Err(fault(format!(
                "the validator wrote score.txt in {}, but `validation` has no `score`",
                case.name
            ))),
            None => {
                Err(fault(format!("the validator accepted {}, but wrote no score.txt", case.name)))
            }
        }
    }

    fn own_grader(
        &mut self,
        group: &Group,
        grading: &Grading,
        parts: &[(Class, f64)],
    ) -> Result<(Class, f64), Failure> {
        let input: String =
            parts.iter().map(|(class, score)| format!("{} {score:?}\n", class.name())).collect();
        let said = self.bench.grade(&grading.grader_flags, &input)?;
        if let [class, score] = said.split_whitespace().collect::<Vec<_>>()[..]
            && let Some(class) = Class::named(class)
            && let Ok(score) = score.parse::<f64>()
            && score.is_finite()
        {
            return Ok((class, score));
        }
        Err(fault(format!(
            "the grader printed {said:.100?} for data/{}, where a line like `AC 25` is due",
            group.name
        )))
    }

    /// An item that counts for nothing, since `verdict` was met before it.
    fn pass_over(&mut self, item: &Item, verdict: Verdict) -> Result<(), Failure> {
        match item {
            Item::Case(case) if self.plays_every_case => self.bench.play(case).map(drop),
            Item::Case(_) => Ok(()),
            Item::Group(group) => {
                for inner in &group.items {
                    self.pass_over(inner, verdict)?;
                }
                self.results.push(GroupResult {
                    name: group.name.clone(),
                    verdict,
                    class: Class::of(verdict),
                    score: 0.0,
                });
                Ok(())
            }
        }
    }

    fn current(
        &mut self,
        group: &Group,
        aggregation: &Aggregation,
    ) -> Result<GroupResult, Failure> {
        let Aggregation { mode, max_score, ref require_pass } = *aggregation;
        let is_unmet =
            |result: &&GroupResult| require_pass.contains(&result.name) && !result.verdict.is_ok();
        let unmet = self.results.iter().find(is_unmet).map(|result| result.verdict);
        let case_max = if mode == Mode::Sum {
            max_score.map(|most| most / group.items.len() as f64)
        } else {
            max_score
        };
        let mut verdict = unmet.unwrap_or(Verdict::Ok);
        let mut scores = Vec::new();
        for item in &group.items {
            // One loss settles a group's score, unless that is a sum. Groups are each played for their own result.
            let is_settled = !verdict.is_ok()
                && (mode != Mode::Sum && matches!(item, Item::Case(_)) || !self.config.is_scored);
            if unmet.is_some() || is_settled {
                self.pass_over(item, verdict)?;
                scores.push(0.0);
                continue;
            }
            let (own_verdict, score) = match item {
                Item::Group(inner) => {
                    self.score(inner).map(|result| (result.verdict, result.score))?
                }
                Item::Case(case) => {
                    let result = self.bench.play(case)?;
                    (result.verdict, self.current_score(case, result, mode, case_max)?)
                }
            };
            if verdict.is_ok() {
                verdict = own_verdict;
            }
            scores.push(score);
        }
        let score = match mode {
            Mode::PassFail if verdict.is_ok() => max_score.unwrap_or_default(),
            Mode::PassFail => 0.0,
            Mode::Sum => scores.iter().sum(),
            Mode::Min => scores.iter().copied().fold(f64::INFINITY, f64::min),
        };
        if max_score.is_some_and(|most| score > most + SLACK) {
            return Err(fault(format!(
                "data/{} got the score {score}, which is above its `max_score`",
                group.name
            )));
        }
        Ok(GroupResult { name: group.name.clone(), verdict, class: Class::of(verdict), score })
    }

    fn current_score(
        &self,
        case: &TestCase,
        result: CaseResult,
        mode: Mode,
        most: Option<f64>,
    ) -> Result<f64, Failure> {
        if !result.verdict.is_ok() || case.is_sample() {
            return Ok(0.0);
        }
        let wrong = match (result.score, result.multiplier, most) {
            (None, None, Some(most)) => return Ok(most),
            _ if mode == Mode::PassFail => "a score in a group that is `pass-fail`",
            (Some(score), None, _)
                if score >= 0.0 && most.is_none_or(|most| score <= most + SLACK) =>
            {
                return Ok(score);
            }
            (None, Some(share), Some(most)) if (0.0..=1.0).contains(&share) => {
                return Ok(share * most);
            }
            (Some(_), Some(_), _) => "both score.txt and score_multiplier.txt",
            (None, _, None) => "no score.txt in a group that is unbounded",
            _ => "a score that is out of bounds",
        };
        Err(fault(format!("the validator wrote {wrong}, in {}", case.name)))
    }
}

/// Of flags that conflict, the last one holds.
fn default_grader(flags: &[String], mut parts: &[(Class, f64)]) -> (Class, f64) {
    let last_of =
        |modes: &[&str]| flags.iter().map(String::as_str).rfind(|flag| modes.contains(flag));
    if last_of(&["ignore_sample"]).is_some() {
        parts = &parts[parts.len() - 1..];
    }
    let mut classes = parts.iter().map(|(class, _)| *class);
    let class = match last_of(&["worst_error", "no_errors", "first_error", "always_accept"]) {
        _ if last_of(&["accept_if_any_accepted"]).is_some()
            && classes.clone().any(|class| class == Class::Ac) =>
        {
            None
        }
        Some("always_accept") => None,
        Some("first_error") => classes.find(|&class| class != Class::Ac),
        _ => classes.min(),
    };
    let scores = parts.iter().map(|(_, score)| *score);
    let score = match last_of(&["sum", "avg", "min", "max"]) {
        Some("avg") => scores.sum::<f64>() / parts.len() as f64,
        Some("min") => scores.fold(f64::INFINITY, f64::min),
        Some("max") => scores.fold(f64::NEG_INFINITY, f64::max),
        _ => scores.sum(),
    };
    (class.unwrap_or(Class::Ac), score)
}

#[test]
fn the_default_grader_follows_its_flags() {
    use Class::*;
    let parts = [(Wa, 0.0), (Ac, 6.0), (Rte, 0.0), (Ac, 2.0)];
    for (flags, expected) in [
        ("", (Rte, 8.0)),
        ("first_error min", (Wa, 0.0)),
        ("min avg always_accept", (Ac, 2.0)),
        ("accept_if_any_accepted max", (Ac, 6.0)),
        ("ignore_sample", (Ac, 2.0)),
    ] {
        let flags: Vec<String> = flags.split_whitespace().map(Into::into).collect();
        assert_eq!(default_grader(&flags, &parts), expected, "{flags:?}");
    }
}
