//! The contest file and the handout that start a course site's assignment, made of the built-in problems.

use clap::ValueEnum;

use super::{Files, owned};
use crate::build::HEADER;
use crate::contest::{Contest, Site};
use crate::rules::Role;

const DOWNLOAD: &str = "download.zip";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum BuiltIn {
    /// A solver on 1..360
    GuessMyNumber,
    /// A guesser on 1..100, with three strikes
    StrangeGuesses,
    /// The audit of a guesser, in Python
    WriteTheAuditor,
}

impl BuiltIn {
    pub const EXERCISES: [BuiltIn; 2] = [BuiltIn::GuessMyNumber, BuiltIn::WriteTheAuditor];

    fn role(self) -> Role {
        match self {
            BuiltIn::GuessMyNumber => Role::Solver,
            BuiltIn::StrangeGuesses => Role::Guesser,
            BuiltIn::WriteTheAuditor => Role::Auditor,
        }
    }

    /// The `[[problem]]` table of this built-in contest, with its handout, and without the example
    /// entries that follow it.
    fn table(self) -> String {
        let source = Contest::built_in_source(self.role());
        let table = &source[source.find("[[problem]]").unwrap_or(0)..];
        let table = table.split_once("[[entry]]").map_or(table, |(table, _)| table).trim_end();
        let id = &Contest::built_in(self.role()).problems[0].id;
        let handout =
            format!("statement = \"handout/{id}.md\"\nstarters = \"handout/{id}\"\nrole =");
        table.replacen("role =", &handout, 1)
    }

    /// What the students get: a statement, and a stub in each language, which earns no points.
    fn handout(self) -> Files {
        macro_rules! files {
            ($($name:literal),+) => {
                owned([$((concat!("handout/", $name), template!(concat!("handout/", $name)))),+])
            };
        }
        match self {
            BuiltIn::GuessMyNumber => [
                files!("guess.md", "guess/guess.c", "guess/guess.cpp", "guess/guess.go"),
                files!("guess/guess.py", "guess/guess.rs"),
                owned([("handout/guess/guessjudge.h", HEADER)]),
            ]
            .concat(),
            BuiltIn::StrangeGuesses => [
                files!(
                    "strange.md",
                    "strange/strange.c",
                    "strange/strange.cpp",
                    "strange/strange.go"
                ),
                files!("strange/strange.java", "strange/strange.py", "strange/strange.rs"),
                owned([("handout/strange/guessjudge.h", HEADER)]),
            ]
            .concat(),
            BuiltIn::WriteTheAuditor => files!("auditor.md", "auditor/auditor.py"),
        }
    }
}

pub fn files(site: Site, problems: &[BuiltIn], seed: &str) -> Files {
    let mut files = vec![("contest.toml".into(), contest(site, problems, seed))];
    files.extend(problems.iter().flat_map(|problem| problem.handout()));
    files
}

fn contest(site: Site, problems: &[BuiltIn], seed: &str) -> String {
    let hints = match site {
        Site::Moodle => {
            "\n# Taken off where the sheet's status holds the word.\n# late_percent = 10\n# late_word = \"late\"\n"
        }
        Site::Canvas => {
            "\n# Where the sheet has several assignments, the one to fill in.\n# roster_columns = { grade = \"HW2 (555)\" }\n\n# Taken off a file that is marked LATE.\n# late_percent = 10\n"
        }
        Site::Quera => {
            "\n# Each problem's `title` or `id` must be the name of its folder in the download.\n"
        }
    };
    let names: Vec<String> =
        problems.iter().map(|problem| Contest::built_in(problem.role()).name).collect();
    let tables: Vec<String> = problems.iter().map(|problem| problem.table()).collect();
    let [_, (roster, _)] = downloads(site);
    include_str!("../../assets/starters/course.toml")
        .replace("@NAME@", &names.join(" and "))
        .replace("@SEED@", seed)
        .replace("@SITE@", site.name())
        .replace("@DOWNLOAD@", DOWNLOAD)
        .replace("@ROSTER@", roster)
        .replace("@HINTS@", hints)
        .replace("@PROBLEMS@", &tables.join("\n\n"))
}

/// The two files that the contest needs: each one's name, and where it comes from.
pub fn downloads(site: Site) -> [(&'static str, &'static str); 2] {
    match site {
        Site::Moodle => [
            (DOWNLOAD, "the assignment's \"Download all submissions\""),
            ("Grades.csv", "its \"Download grading worksheet\""),
        ],
        Site::Canvas => [
            (DOWNLOAD, "the assignment's \"Download Submissions\""),
            ("Grades.csv", "the gradebook's \"Export\""),
        ],
        Site::Quera => [
            (DOWNLOAD, "the assignment's final submissions, by question"),
            ("roster.csv", "your class list, with the columns id (the student number) and name"),
        ],
    }
}
