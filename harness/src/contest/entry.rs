//! An `[[entry]]` table: a file that the contest file itself hands in for a team.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;

use super::mistake::Mistake;
use super::problem_table::problem_named;
use super::values::{self, Checked, Field, optional, required};
use super::{Problem, TeamId};
use crate::code::Language;
use crate::rules::{Points, Verdict};

#[derive(Debug)]
pub struct Entry {
    pub team: TeamId,
    /// An index into `Contest::problems`.
    pub problem: usize,
    pub file: PathBuf,
    pub function: Option<String>,
    pub expect: Expectation,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Expectation {
    pub verdict: Option<Verdict>,
    pub points: Option<Points>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an [[entry]] table")]
pub struct RawEntry {
    team: Option<Field>,
    problem: Option<Field>,
    file: Option<Field>,
    function: Option<Field>,
    #[serde(default)]
    expect: RawExpectation,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table like { verdict = \"ok\", points = 100 }")]
struct RawExpectation {
    verdict: Option<Field>,
    points: Option<Field>,
}

pub fn read(
    tables: &[Spanned<RawEntry>],
    problems: &[Problem],
    home: &Path,
) -> Checked<Vec<Entry>> {
    let mut seen = BTreeSet::new();
    let mut entries = Vec::new();
    for table in tables {
        let entry = entry(table, problems, home)?;
        if !seen.insert((entry.team.clone(), entry.problem)) {
            let cause = format!(
                "team `{}` already has an entry for `{}`",
                entry.team, problems[entry.problem].id
            );
            return Err(Mistake::new(table.span(), cause, "remove one, or give it another team"));
        }
        entries.push(entry);
    }
    Ok(entries)
}

fn entry(table: &Spanned<RawEntry>, problems: &[Problem], home: &Path) -> Checked<Entry> {
    let raw = table.get_ref();
    let problem = if raw.problem.is_none() && problems.len() == 1 {
        0
    } else {
        let field =
            required(&raw.problem, table.span(), &format!("problem = \"{}\"", problems[0].id))?;
        problem_named(field, problems)?
    };
    let file =
        home.join(values::string(required(&raw.file, table.span(), "file = \"ada/player.c\"")?)?);
    if let Some(field) = &raw.function
        && Language::of(&file) != Some(Language::Python)
    {
        return Err(Mistake::new(
            field.span(),
            "`function` is only for Python files",
            "remove this line",
        ));
    }
    let verdict = |field: &Field| values::choice(field, "verdict", &Verdict::ALL, Verdict::name);
    Ok(Entry {
        team: values::team(required(&raw.team, table.span(), "team = \"ada\"")?)?,
        problem,
        file,
        function: optional(&raw.function, values::string)?,
        expect: Expectation {
            verdict: optional(&raw.expect.verdict, verdict)?,
            points: optional(&raw.expect.points, values::points)?,
        },
    })
}
