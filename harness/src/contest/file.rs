//! The contest file's top level: from TOML to a checked [`Contest`].

use std::collections::BTreeSet;
use std::path::Path;

use serde::Deserialize;
use toml::Spanned;

use super::adjustment::{self, RawAdjustment};
use super::mistake::Mistake;
use super::problem::{RawLimits, RawProblem};
use super::team_terms::{self, RawTeam};
use super::values::{self, Checked, Field, optional, required};
use super::{
    Contest, Entry, Expectation, Grades, Layout, PUBLIC_SEED, Problem, Schedule, Site, TieBreak,
};
use crate::code::Language;
use crate::common::text;
use crate::rules::{Limits, Points, Verdict};

const MAX_PROBLEMS: usize = 100;
const BOARDS: [&str; 2] = ["public", "private"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RawContest {
    name: Option<Field>,
    seed: Option<Field>,
    site: Option<Field>,
    submissions: Option<Field>,
    roster: Option<Field>,
    roster_columns: Option<Spanned<RawColumns>>,
    late_percent: Option<Field>,
    late_word: Option<Field>,
    grades: Option<Field>,
    tie_break: Option<Vec<Field>>,
    #[serde(default)]
    limits: RawLimits,
    #[serde(default)]
    problem: Vec<Spanned<RawProblem>>,
    #[serde(default)]
    entry: Vec<Spanned<RawEntry>>,
    #[serde(default)]
    adjustment: Vec<Spanned<RawAdjustment>>,
    #[serde(default)]
    team: Vec<Spanned<RawTeam>>,
    #[serde(default)]
    live: RawSchedule,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an [[entry]] table")]
struct RawEntry {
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

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table like { id = \"Number\", grade = \"HW2\" }")]
struct RawColumns {
    id: Option<Field>,
    name: Option<Field>,
    grade: Option<Field>,
    status: Option<Field>,
    group: Option<Field>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [live] table")]
struct RawSchedule {
    start: Option<Field>,
    freeze: Option<Field>,
    end: Option<Field>,
    reveal: Option<Field>,
    board: Option<Field>,
}

pub fn parse(source: &str, file: &Path) -> Checked<Contest> {
    let home = file.parent().unwrap_or(Path::new(""));
    let raw: RawContest = super::document::read(source)?;
    let name = values::string(required(&raw.name, 0..0, "name = \"Autumn Cup\" at the top")?)?;
    let seed = optional(&raw.seed, values::string)?;
    let tie_break = raw.tie_break.as_deref().map_or(Ok(TieBreak::ALL.into()), tie_break)?;
    let mut problems = problems(&raw, seed.as_deref().unwrap_or(PUBLIC_SEED), home)?;
    for problem in &mut problems {
        problem.ranks_reproducible_first = tie_break.contains(&TieBreak::Reproducible);
    }
    let path = |field: &Field| Ok(home.join(values::string(field)?));
    let layout = layout(&raw)?;
    let adjustment = |table| adjustment::read(table, &problems);
    let live = schedule(&raw.live)?;
    let board =
        optional(&raw.live.board, |field| values::choice(field, "board", &BOARDS, |name| name))?;
    let mut contest = Contest {
        name,
        path: file.into(),
        source: source.into(),
        has_private_seed: seed.is_some(),
        has_private_board: board.map_or(layout.site.is_some(), |board| board == "private"),
        home: home.into(),
        submissions: optional(&raw.submissions, path)?
            .filter(|folder| *folder != home.join("submissions")),
        roster: optional(&raw.roster, path)?,
        late_percent: optional(&raw.late_percent, |field| late_percent(field, &raw, &layout))?,
        grades: optional(&raw.grades, |field| {
            values::choice(field, "kind of grades", &Grades::ALL, Grades::name)
        })?,
        layout,
        objections: Vec::new(),
        tie_break,
        entries: entries(&raw.entry, &problems, home)?,
        adjustments: raw.adjustment.iter().map(adjustment).collect::<Checked<_>>()?,
        team_terms: team_terms::read(&raw.team, &live)?,
        live,
        problems,
    };
    contest.live.reveal = live.reveal.or(contest.last_end());
    contest.objections.extend(second_download(&contest, &raw));
    for (table, problem) in raw.problem.iter().zip(&contest.problems) {
        contest.objections.extend(table.get_ref().tier_left_to_chance(problem));
    }
    Ok(contest)
}

/// Moodle gives a student another participant id in each assignment.
fn second_download(contest: &Contest, raw: &RawContest) -> Option<Mistake> {
    if contest.site() != Some(Site::Moodle) {
        return None;
    }
    let (_, problems) = contest.places().into_iter().nth(1)?;
    Some(Mistake::new(
        raw.problem[problems[0]].span(),
        "this problem has a second download, but Moodle's participant ids belong to one assignment, so each student would get two rows",
        "make one contest for each assignment, with its own download and worksheet",
    ))
}

fn layout(raw: &RawContest) -> Checked<Layout> {
    if let Some(columns) = raw.roster_columns.as_ref().filter(|_| raw.roster.is_none()) {
        let cure = "add a line like roster = \"Grades.csv\"";
        return Err(Mistake::new(
            columns.span(),
            "there is no `roster` to have these columns",
            cure,
        ));
    }
    let none = RawColumns::default();
    let columns = raw.roster_columns.as_ref().map_or(&none, Spanned::get_ref);
    let text = |field| optional(field, values::string);
    Ok(Layout {
        site: optional(&raw.site, |field| values::choice(field, "site", &Site::ALL, Site::name))?,
        id: text(&columns.id)?,
        name: text(&columns.name)?,
        grade: text(&columns.grade)?,
        status: text(&columns.status)?,
        group: text(&columns.group)?,
        late_word: text(&raw.late_word)?,
    })
}

fn late_percent(field: &Field, raw: &RawContest, layout: &Layout) -> Checked<Points> {
    if raw.roster.is_none() && layout.site != Some(Site::Canvas) {
        let cause = "`late_percent` needs late marks, and there are none to read";
        let cure =
            "add a `roster` with a status column, such as Moodle's sheet, or use [[adjustment]]";
        return Err(Mistake::new(field.span(), cause, cure));
    }
    adjustment::percent(field, 0)
}

fn problems(raw: &RawContest, seed: &str, home: &Path) -> Checked<Vec<Problem>> {
    if raw.problem.is_empty() {
        let cure = "add a [[problem]] table with id, role, min, max and tiers";
        return Err(Mistake::new(0..0, "the contest has no problem", cure));
    }
    values::at_most(&raw.problem, MAX_PROBLEMS, "problems")?;
    let limits = raw.limits.over(Limits::default())?;
    let mut problems: Vec<Problem> = Vec::new();
    for table in &raw.problem {
        let problem = Problem::read(table, limits, seed, home)?;
        if problems.iter().any(|earlier| earlier.is_called(&problem.id)) {
            let cause = format!("a second problem has the id `{}`", problem.id);
            return Err(Mistake::new(table.span(), cause, "give each problem its own id"));
        }
        if problem.files.is_some() && problem.submissions.is_some() {
            let cause = format!("`{}` has both `files` and `submissions`", problem.id);
            let cure = "keep one; the contest's own `submissions` goes above the first [table]";
            return Err(Mistake::new(table.span(), cause, cure));
        }
        problems.push(problem);
    }
    Ok(problems)
}

fn tie_break(fields: &[Field]) -> Checked<Vec<TieBreak>> {
    let mut keys = Vec::new();
    for field in fields {
        let key = values::choice(field, "tie-break", &TieBreak::ALL, TieBreak::name)?;
        if keys.contains(&key) {
            return Err(Mistake::new(
                field.span(),
                format!("`{}` is listed twice", key.name()),
                "remove this one",
            ));
        }
        keys.push(key);
    }
    Ok(keys)
}

fn entries(tables: &[Spanned<RawEntry>], problems: &[Problem], home: &Path) -> Checked<Vec<Entry>> {
    let mut seen = BTreeSet::new();
    let read = |table: &Spanned<RawEntry>| {
        let entry = entry(table, problems, home)?;
        if !seen.insert((entry.team.clone(), entry.problem)) {
            let cause = format!(
                "team `{}` already has an entry for `{}`",
                entry.team, problems[entry.problem].id
            );
            return Err(Mistake::new(table.span(), cause, "remove one, or give it another team"));
        }
        Ok(entry)
    };
    tables.iter().map(read).collect()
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
    if let Some(field) =
        raw.function.as_ref().filter(|_| Language::of(&file) != Some(Language::Python))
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

pub(super) fn problem_named(field: &Field, problems: &[Problem]) -> Checked<usize> {
    let id = values::string(field)?;
    problems.iter().position(|problem| problem.is_called(&id)).ok_or_else(|| {
        let ids: Vec<&str> = problems.iter().map(|problem| problem.id.as_str()).collect();
        Mistake::new(field.span(), format!("there is no problem `{id}`"), text::suggest(&id, &ids))
    })
}

fn schedule(raw: &RawSchedule) -> Checked<Schedule> {
    let time = |field| optional(field, values::timestamp);
    let (start, freeze, end, reveal) =
        (time(&raw.start)?, time(&raw.freeze)?, time(&raw.end)?, time(&raw.reveal)?);
    let mut latest = None;
    let in_order = [
        ("start", &raw.start),
        ("freeze", &raw.freeze),
        ("end", &raw.end),
        ("reveal", &raw.reveal),
    ];
    for (key, field) in in_order.into_iter().filter_map(|(key, field)| Some((key, field.as_ref()?)))
    {
        let at = values::timestamp(field)?;
        if let Some((earlier_key, _)) = latest.filter(|&(_, earlier)| at < earlier) {
            let cure = "keep the order start, freeze, end, reveal";
            return Err(Mistake::new(
                field.span(),
                format!("`{key}` is before `{earlier_key}`"),
                cure,
            ));
        }
        latest = Some((key, at));
    }
    if let Some(field) = raw.freeze.as_ref().filter(|_| reveal.or(end).is_none()) {
        return Err(Mistake::new(
            field.span(),
            "the board would stay frozen for ever",
            "add `end` or `reveal`",
        ));
    }
    Ok(Schedule { start, freeze, end, reveal })
}
