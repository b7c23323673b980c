//! The list of all that was handed in, and the files that count.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::{Export, FILES, INDEX, Sink};
use crate::build;
use crate::code::{Code, Fingerprint, Language};
use crate::common::error::{Cannot, Result};
use crate::common::text;
use crate::contest::{Problem, TeamId};
use crate::grading::Graded;
use crate::report::csv::{as_text, spreadsheet};
use crate::rules::Verdict;
use crate::standings::Score;
use crate::submission::Source;

const TITLES: [&str; 12] = [
    "team", "problem", "id", "time", "file", "verdict", "points", "counts", "late", "same_as",
    "void", "same_set",
];
/// How many teams a `same_as` names. `same_set` finds the rest.
const MOST_TWINS: usize = 10;

impl Export<'_> {
    pub(super) fn submissions(&self, sink: Sink) -> Result<()> {
        let problems = &self.standings.contest.problems;
        let counted = self.standings.rows.iter().flat_map(|row| row.counted.iter().flatten());
        let counted: HashSet<_> =
            counted.map(|counted| std::ptr::from_ref(counted.graded)).collect();
        let counts = |graded: &Graded| counted.contains(&std::ptr::from_ref(graded));
        let starters = starters(problems);

        let mut listed = Vec::new();
        let mut owners: BTreeMap<Fingerprint, BTreeSet<&TeamId>> = BTreeMap::new();
        for graded in self.graded {
            let submission = &graded.submission;
            let code = match submission.read() {
                Err(failure) if graded.stored_as().is_some() => {
                    return Err(failure.message())
                        .cannot(format!("export {} of `{}`", submission.name, submission.team));
                }
                // Any other that cannot be read has that as its verdict, or is in doubt.
                read => read.ok(),
            };
            if let Some(code) = code.as_ref().filter(|_| counts(graded)) {
                let problem = text::for_windows(&problems[submission.problem].id);
                let team = submission.team.file_name();
                sink(
                    &format!("{FILES}/{problem}/{team}/{}", safe_name(&submission.name)),
                    &code.bytes,
                )?;
            }
            let print = code.map(|code| code.fingerprint());
            let print = print.filter(|print| !starters.contains(print));
            if let Some(print) = print {
                owners.entry(print).or_default().insert(&submission.team);
            }
            listed.push((graded, print));
        }
        listed.sort_by_key(|(Graded { submission, .. }, _)| {
            (&submission.team, submission.problem, submission.arrived)
        });
        let mut sets: BTreeMap<Fingerprint, usize> = BTreeMap::new();
        let rows = listed.into_iter().map(|(graded, print)| {
            let Graded { submission, summary, .. } = graded;
            let problem = &problems[submission.problem];
            let twins = print.iter().flat_map(|print| &owners[print]);
            let twins: Vec<&str> = twins
                .filter(|&&team| *team != submission.team)
                .take(MOST_TWINS)
                .map(|team| team.spelling())
                .collect();
            let next = sets.len() + 1;
            let shared = print.filter(|_| !twins.is_empty());
            let set = shared.map(|print| sets.entry(print).or_insert(next).to_string());
            let scored = summary.as_ref().filter(|summary| summary.verdict != Verdict::JudgeError);
            let cell = |text: &str| as_text(&text::line(text));
            vec![
                cell(submission.team.spelling()),
                cell(&problem.id),
                if let Source::Upload { id, .. } = &submission.source {
                    id.clone()
                } else {
                    String::new()
                },
                submission.arrived.map(|time| time.to_string()).unwrap_or_default(),
                cell(&submission.name),
                summary.as_ref().map(|summary| summary.verdict.to_string()).unwrap_or_default(),
                scored
                    .map(|summary| Score::new(problem, summary).points().to_string())
                    .unwrap_or_default(),
                counts(graded).to_string(),
                submission.late.to_string(),
                cell(&twins.join(";")),
                submission.is_void.to_string(),
                set.unwrap_or_default(),
            ]
        });
        sink(INDEX, &spreadsheet(TITLES.map(Into::into).into(), rows).cannot("write a sheet")?)
    }
}

/// What `new` and the live site hand out, so that having it is no sign of copying.
fn starters(problems: &[Problem]) -> HashSet<Fingerprint> {
    let mut prints = HashSet::new();
    for Problem { play, .. } in problems {
        for language in Language::SOURCES {
            let sources = [build::example(language, play.role), build::starter(language, play)];
            prints.extend(
                sources.map(|source| Code { language, bytes: source.into() }.fingerprint()),
            );
        }
    }
    prints
}

/// A student's name for a file, as one short and harmless name that keeps its extension.
fn safe_name(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let keep = |(place, &letter): (usize, &char)| {
        if letter.is_alphanumeric() || place > 0 && " -.".contains(letter) { letter } else { '_' }
    };
    let safe: String =
        letters[letters.len().saturating_sub(60)..].iter().enumerate().map(keep).collect();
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
