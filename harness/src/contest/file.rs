//! The contest file's top level: from TOML to a checked [`Contest`].

use std::path::Path;

use serde::Deserialize;
use toml::Spanned;

use super::adjustment::{self, RawAdjustment};
use super::entry::{self, RawEntry};
use super::limits::RawLimits;
use super::mistake::Mistake;
use super::problem_table::{self, RawProblem};
use super::schedule::{self, RawSchedule};
use super::team_terms::{self, RawTeam};
use super::values::{self, Checked, Field, optional, required};
use super::{Contest, Grades, Layout, PUBLIC_SEED, Problem, Site, TieBreak};
use crate::rules::Points;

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
    live: Option<RawSchedule>,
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

pub fn parse(source: &str, file: &Path) -> Checked<Contest> {
    let home = file.parent().unwrap_or(Path::new(""));
    let raw: RawContest = super::document::read(source)?;
    let name = values::string(required(&raw.name, 0..0, "name = \"Autumn Cup\" at the top")?)?;
    let seed = optional(&raw.seed, values::string)?;
    let tie_break = match &raw.tie_break {
        Some(fields) => tie_break(fields)?,
        None => TieBreak::ALL.into(),
    };
    let mut problems = problems(&raw, seed.as_deref().unwrap_or(PUBLIC_SEED), home)?;
    for problem in &mut problems {
        problem.ranks_reproducible_first = tie_break.contains(&TieBreak::Reproducible);
    }
    let path = |field: &Field| Ok(home.join(values::string(field)?));
    let layout = layout(&raw)?;
    let adjustment = |table| adjustment::read(table, &problems);
    let live = raw.live.as_ref().map(schedule::read).transpose()?.unwrap_or_default();
    let board = raw.live.as_ref().and_then(|live| live.board.clone());
    let board = optional(&board, |field| values::choice(field, "board", &BOARDS, |name| name))?;
    let has_private_board = match board {
        Some(board) => board == "private",
        None => layout.site.is_some(),
    };
    let mut contest = Contest {
        name,
        path: file.into(),
        source: source.into(),
        is_made_up: false,
        has_private_seed: seed.is_some(),
        has_private_board,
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
        entries: entry::read(&raw.entry, &problems, home)?,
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

/// Objects to a second download from Moodle, which gives a student another participant id in each
/// assignment.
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
    if raw.roster.is_none()
        && let Some(columns) = &raw.roster_columns
    {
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
    let mut problems: Vec<Problem> = Vec::new();
    for table in &raw.problem {
        let problem = problem_table::read(table, &raw.limits, seed, home)?;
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
