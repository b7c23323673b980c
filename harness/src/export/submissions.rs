//! The list of all that was handed in, and the files that count.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::{Export, FILES, INDEX, Sink};
use crate::build;
use crate::code::{Code, Fingerprint, Language};
use crate::common::error::{Cannot, Result};
use crate::common::text;
use crate::contest::{Contest, Problem, TeamId};
use crate::grading::Graded;
use crate::report::csv::{as_text, spreadsheet};
use crate::rules::Verdict;
use crate::standings::Score;
use crate::starter::Offer;
use crate::submission::Source;

const TITLES: [&str; 12] = [
    "team", "problem", "id", "time", "file", "verdict", "points", "counts", "late", "same_as",
    "void", "same_set",
];
/// How many teams a `same_as` names. `same_set` finds the rest.
const MOST_TWINS: usize = 10;

/// A submission in the list.
struct Listed<'a> {
    graded: &'a Graded,
    counts: bool,
    /// `None` for a starter, and for a file that cannot be read.
    fingerprint: Option<Fingerprint>,
}

impl Export<'_> {
    pub(super) fn submissions(&self, sink: Sink) -> Result<()> {
        let problems = &self.standings.contest.problems;
        let counted = self.standings.rows.iter().flat_map(|row| row.counted.iter().flatten());
        let counted: HashSet<_> =
            counted.map(|counted| std::ptr::from_ref(counted.graded)).collect();
        let starters = starters(self.standings.contest);

        let mut list = Vec::new();
        for graded in self.graded {
            let submission = &graded.submission;
            let counts = counted.contains(&std::ptr::from_ref(graded));
            let code = code_of(graded)?;
            if counts && let Some(code) = &code {
                let problem = text::for_windows(&problems[submission.problem].id);
                let team = submission.team.file_name();
                let name = safe_name(&submission.name);
                sink(&format!("{FILES}/{problem}/{team}/{name}"), &code.bytes)?;
            }
            let fingerprint = code.map(|code| code.fingerprint());
            let fingerprint = fingerprint.filter(|fingerprint| !starters.contains(fingerprint));
            list.push(Listed { graded, counts, fingerprint });
        }
        list.sort_by_key(|listed| {
            let submission = &listed.graded.submission;
            (&submission.team, submission.problem, submission.arrived)
        });
        sink(INDEX, &index(&list, problems)?)
    }
}

/// A file that has a record must still be readable. Any other that cannot be read has that as its
/// verdict, or is in doubt.
fn code_of(graded: &Graded) -> Result<Option<Code>> {
    let submission = &graded.submission;
    match submission.read() {
        Ok(code) => Ok(Some(code)),
        Err(failure) if graded.stored_as().is_some() => Err(failure.message())
            .cannot(format!("export {} of `{}`", submission.name, submission.team)),
        Err(_) => Ok(None),
    }
}

fn index(list: &[Listed], problems: &[Problem]) -> Result<Vec<u8>> {
    let mut owners: BTreeMap<Fingerprint, BTreeSet<&TeamId>> = BTreeMap::new();
    for listed in list {
        if let Some(fingerprint) = listed.fingerprint {
            owners.entry(fingerprint).or_default().insert(&listed.graded.submission.team);
        }
    }
    // Each file that several teams have handed in gets a number, from 1 up.
    let mut sets: BTreeMap<Fingerprint, usize> = BTreeMap::new();
    let mut rows = Vec::new();
    for listed in list {
        let submission = &listed.graded.submission;
        let mut twins = Vec::new();
        let mut set = None;
        if let Some(fingerprint) = listed.fingerprint
            && owners[&fingerprint].len() > 1
        {
            let others = owners[&fingerprint].iter().filter(|&&team| *team != submission.team);
            twins.extend(others.take(MOST_TWINS).map(|team| team.spelling()));
            let next = sets.len() + 1;
            set = Some(*sets.entry(fingerprint).or_insert(next));
        }
        rows.push(row(listed, &problems[submission.problem], &twins, set));
    }
    spreadsheet(TITLES.map(Into::into).into(), rows).cannot("write a sheet")
}

/// The cells under `TITLES`.
fn row(listed: &Listed, problem: &Problem, twins: &[&str], set: Option<usize>) -> Vec<String> {
    let Graded { submission, summary, .. } = listed.graded;
    let upload_id = match &submission.source {
        Source::Upload { id, .. } => id.clone(),
        _ => String::new(),
    };
    let points = match summary {
        Some(summary) if summary.verdict != Verdict::JudgeError => {
            Score::new(problem, summary).points().to_string()
        }
        _ => String::new(),
    };
    let cell = |text: &str| as_text(&text::line(text));
    vec![
        cell(submission.team.spelling()),
        cell(&problem.id),
        upload_id,
        submission.arrived.map(|time| time.to_string()).unwrap_or_default(),
        cell(&submission.name),
        summary.as_ref().map(|summary| summary.verdict.to_string()).unwrap_or_default(),
        points,
        listed.counts.to_string(),
        submission.late.to_string(),
        cell(&twins.join(";")),
        submission.is_void.to_string(),
        set.map(|number| number.to_string()).unwrap_or_default(),
    ]
}

/// What `new` and the live site hand out, so that having it is no sign of copying.
fn starters(contest: &Contest) -> HashSet<Fingerprint> {
    let mut prints = HashSet::new();
    for problem in &contest.problems {
        let role = problem.play.role;
        for language in Language::SOURCES {
            let sources = [build::example(language, role), build::example_program(language, role)];
            prints.extend(
                sources.map(|source| Code { language, bytes: source.into() }.fingerprint()),
            );
        }
        for starter in Offer::built_in(problem).starters {
            prints.extend(starter.code().map(|code| code.fingerprint()));
        }
        prints.extend(problem.starter_prints());
    }
    prints
}

/// A student's name for a file, as one short and harmless name that keeps its extension.
fn safe_name(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let ending = &letters[letters.len().saturating_sub(60)..];
    let mut safe = String::new();
    for &letter in ending {
        let is_safe = letter.is_alphanumeric() || (!safe.is_empty() && " -.".contains(letter));
        safe.push(if is_safe { letter } else { '_' });
    }
    if safe.is_empty() { "_".into() } else { text::for_windows(&safe) }
}

#[test]
fn a_students_file_name_stays_one_name() {
    for (given, safe) in [
        ("..", "_._"),
        ("Aux.py", "_Aux.py"),
        ("../a\n.c", "_._a_.c"),
        ("-o x.py", "_o x.py"),
        ("حدس.go", "حدس.go"),
    ] {
        assert_eq!(safe_name(given), safe);
    }
    assert!(safe_name(&("𠀀".repeat(300) + ".c")).len() <= 255);
}
