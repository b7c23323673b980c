//! Plays a submission against an interactor: a game for each secret, or for each test case of a package.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::dialogue::Table;
use super::game::GameRunner;
use super::tool::{self, Material};
use super::{Detail, Findings, Progress, Record, Usage};
use crate::build::BuiltTool;
use crate::package::{Bench, CaseResult, Package, TestCase, Verified, VerifiedCase};
use crate::rules::{
    Counts, Coverage, Dialogue, Failure, GamePlan, Limits, Rounds, SecretResult, Witness,
};
use crate::sandbox::Guard;

/// How many of a package's samples keep their dialogue.
const KEPT_SAMPLES: usize = 4;

/// Adds up dialogues as they are played.
#[derive(Default)]
struct Tally {
    counts: Counts,
    games: Vec<SecretResult>,
    witness: Option<Dialogue>,
    /// Those that give no secret away.
    public: Vec<Dialogue>,
}

impl Tally {
    /// An extra game beside a sample counts toward no total and no share.
    fn count(&mut self, result: SecretResult, is_extra: bool) {
        self.counts.games += 1;
        self.counts.lost += u64::from(!result.won);
        self.counts.worst = self.counts.worst.max(result.cost);
        if !is_extra {
            self.counts.total += u128::from(result.cost);
            self.games.push(result);
        }
    }

    fn into_record(mut self, runner: &GameRunner) -> Record {
        self.games.sort_unstable();
        let secrets = self.games.len() as u64;
        // Nothing is known of its chance, and that costs it nothing.
        let counts = Counts {
            reproducible: true,
            secrets: (secrets != self.counts.games).then_some(secrets),
            ..self.counts
        };
        let detail = Detail {
            games: self.games,
            findings: Findings::Dialogues(self.public),
            ..Detail::default()
        };
        Record::new(
            counts,
            self.witness.map(Witness::Dialogue),
            detail,
            Usage::new(runner.spent.cpu, runner.peak_memory),
        )
    }
}

pub fn play_one(
    table: &Table,
    mut runner: GameRunner,
    material: Material,
) -> Result<Record, Failure> {
    let (dialogue, _) = table.play(&mut runner, material)?;
    let mut tally = Tally::default();
    tally.count(dialogue.result(0), false);
    tally.witness = Some(dialogue);
    Ok(tally.into_record(&runner))
}

pub fn play_secrets(
    table: &Table,
    mut runner: GameRunner,
    play: &GamePlan,
    mut rounds: Rounds,
    on_progress: &dyn Fn(Progress),
) -> Result<Record, Failure> {
    // As in any game, the witness is a limit, else a loss, else the longest win, each with the smallest secret.
    let weight = |dialogue: &Dialogue| {
        let is_lost = !dialogue.ending.is_win();
        (
            dialogue.verdict().stops_submission(),
            is_lost,
            if is_lost { 0 } else { dialogue.queries },
            Reverse(dialogue.occasion.clone()),
        )
    };
    let mut tally = Tally::default();
    'all: while let Some(scenarios) = rounds.next_round() {
        for scenario in scenarios {
            let (dialogue, _) = table.play(&mut runner, Material::Secret(scenario.number()))?;
            tally.count(dialogue.result(scenario.number()), scenario.is_extra);
            on_progress(Progress {
                played: tally.counts.games as usize,
                games: rounds.planned(),
                pass: 1,
            });
            let is_public = play.secrets.coverage() == Coverage::Sampled
                && dialogue.is_played_in_any_sample(play.range);
            if is_public
                && !dialogue.ending.is_win()
                && tally.public.first().map(weight) < Some(weight(&dialogue))
            {
                tally.public = vec![dialogue.clone()];
            }
            let stops = dialogue.verdict().stops_submission();
            if tally.witness.as_ref().map(weight) < Some(weight(&dialogue)) {
                tally.witness = Some(dialogue);
            }
            if stops {
                break 'all;
            }
        }
        rounds.end_round();
    }
    Ok(tally.into_record(&runner))
}

/// One submission's way through a package.
pub struct PackageRun<'a> {
    pub package: &'a Package,
    pub table: &'a Table<'a>,
    pub runner: GameRunner<'a>,
    pub grader: Option<&'a BuiltTool>,
    pub guard: &'a Guard,
    pub on_progress: &'a dyn Fn(Progress),
}

struct PackageBench<'a> {
    run: PackageRun<'a>,
    limits: Limits,
    all_cases: usize,
    tally: Tally,
    /// By each test case's identity, since equal ones are played once. Each has its place in `cases`.
    known: HashMap<String, (CaseResult, usize)>,
    cases: Vec<VerifiedCase>,
}

impl PackageRun<'_> {
    pub fn play(self, plays_every_case: bool) -> Result<(Record, Verified), Failure> {
        let package = self.package;
        let mut bench = PackageBench {
            run: self,
            limits: tool::limits(Some(package)),
            all_cases: package.cases().len(),
            tally: Tally::default(),
            known: HashMap::new(),
            cases: Vec::new(),
        };
        let groups = package.play(&mut bench, plays_every_case)?;
        let mut record = bench.tally.into_record(&bench.run.runner);
        record.summary.score = Some(package.score(&groups)?);
        Ok((record, Verified { cases: bench.cases, groups }))
    }
}

impl Bench for PackageBench<'_> {
    fn play(&mut self, case: &TestCase) -> Result<CaseResult, Failure> {
        let PackageRun { package, table, runner, on_progress, .. } = &mut self.run;
        let identity = package.identity(case);
        on_progress(Progress { played: self.cases.len(), games: self.all_cases, pass: 1 });
        if let Some(&(result, place)) = self.known.get(&identity) {
            self.cases.push(VerifiedCase { name: case.name.clone(), ..self.cases[place].clone() });
            return Ok(result);
        }
        let cpu_before = runner.spent.cpu;
        let (dialogue, feedback) = table.play(runner, Material::Case(package, case))?;
        let number = |file: &str, text: Option<String>| match text {
            Some(text) if dialogue.ending.is_win() => {
                let fault = || {
                    Failure::Organizer(format!(
                        "the interactor wrote {text:.40?} in {file}, which is no number, with test case {}",
                        case.name
                    ))
                };
                text.parse::<f64>()
                    .ok()
                    .filter(|number| number.is_finite())
                    .map(Some)
                    .ok_or_else(fault)
            }
            _ => Ok(None),
        };
        let result = CaseResult {
            verdict: dialogue.verdict(),
            score: number("score.txt", feedback.score)?,
            multiplier: number("score_multiplier.txt", feedback.multiplier)?,
        };
        self.known.insert(identity, (result, self.cases.len()));
        self.cases.push(VerifiedCase {
            name: case.name.clone(),
            verdict: result.verdict,
            cpu: runner.spent.cpu - cpu_before,
            judge_message: dialogue.judge_message.clone(),
        });

        let tally = &mut self.tally;
        tally.count(dialogue.result(tally.counts.games as i64 + 1), false);
        if case.is_sample() && tally.public.len() < KEPT_SAMPLES {
            tally.public.push(dialogue.clone());
        }
        // The witness is the first lost game, or else the longest.
        let is_outweighed = |witness: &Dialogue| {
            witness.ending.is_win()
                && (!dialogue.ending.is_win() || dialogue.queries > witness.queries)
        };
        if tally.witness.as_ref().is_none_or(is_outweighed) {
            tally.witness = Some(dialogue);
        }
        Ok(result)
    }

    fn grade(&mut self, flags: &[String], input: &str) -> Result<String, Failure> {
        let grader = self
            .run
            .grader
            .ok_or_else(|| Failure::Judge("the package came without its grader".into()))?;
        tool::grade(grader, &self.limits, self.run.guard, flags, input)
    }
}
