//! The leaderboard as plain cells, which the table, Markdown and CSV formats lay out.

use super::{Audience, words};
use crate::common::text;
use crate::contest::Problem;
use crate::standings::{Counted, Standing, Standings};

pub struct Column {
    pub title: String,
    pub kind: Kind,
    /// One for each team, on one line and free of control characters.
    pub cells: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Number,
    Verdict,
    /// Anything that may hold users' text.
    Text,
}

pub struct Grid<'a>(pub &'a Standings<'a>);

impl Grid<'_> {
    pub fn rank(&self) -> Column {
        self.column("rank", Kind::Number, |row| {
            row.rank.map(|rank| rank.to_string()).unwrap_or_default()
        })
    }

    pub fn team(&self) -> Column {
        self.column("team", Kind::Text, |row| row.team.id.to_string())
    }

    pub fn name(&self) -> Column {
        self.column("name", Kind::Text, |row| row.team.name.clone())
    }

    pub fn points(&self) -> Column {
        self.column("points", Kind::Number, |row| row.points.to_string())
    }

    /// Points, verdict, worst and mean, the last to so many `places`.
    pub fn problem(&self, problem: usize, places: usize) -> [Column; 4] {
        [
            self.of_problem(problem, "points", Kind::Number, |counted| {
                Some(counted.score.points().to_string())
            }),
            self.of_problem(problem, "verdict", Kind::Verdict, |counted| {
                Some(counted.score.summary.verdict.to_string())
            }),
            self.of_problem(problem, "worst", Kind::Number, |counted| {
                Some(counted.score.shown()?.worst.to_string())
            }),
            self.of_problem(problem, "mean", Kind::Number, |counted| {
                Some(format!("{:.places$}", counted.score.mean()?))
            }),
        ]
    }

    /// All problems, for people: with one problem there is no need to say which, and many get a column each.
    pub fn problems_in_brief(&self) -> Vec<Column> {
        if self.0.contest.problems.len() > 2 {
            let cell = |Counted { score, .. }: &Counted| match score.won() {
                Some(_) => score.points().to_string(),
                None => format!("{} {}", score.summary.verdict, score.points()),
            };
            let column = |(place, problem): (usize, &Problem)| {
                self.column(&problem.id, Kind::Number, |row| {
                    row.counted[place].as_ref().map(cell).unwrap_or_default()
                })
            };
            return self.0.contest.problems.iter().enumerate().map(column).collect();
        }
        let mut columns = Vec::new();
        for (place, problem) in self.0.contest.problems.iter().enumerate() {
            let [points, verdict, worst, mean] = self.problem(place, 3);
            columns.extend([points, verdict]);
            if problem.play.counts_queries() {
                columns.extend([worst, mean]);
            }
        }
        if self.0.contest.problems.len() == 1 {
            columns.remove(0);
            for (column, title) in columns.iter_mut().zip(["verdict", "worst", "mean"]) {
                column.title = title.into();
            }
        }
        columns
    }

    pub fn tie_break(&self) -> Option<Column> {
        self.column("tie-break", Kind::Text, words::deciders).unless_empty()
    }

    pub fn adjustments(&self, audience: Audience) -> Option<Column> {
        let cells = self.0.rows.iter().map(|row| words::adjustments(row, audience.is_organizer()));
        Column { title: "adjustments".into(), kind: Kind::Text, cells: cells.collect() }
            .unless_empty()
    }

    pub fn messages(&self, audience: Audience) -> Vec<Column> {
        let message = |counted: &Counted| {
            Some(audience.message(counted)?.split_whitespace().collect::<Vec<_>>().join(" "))
        };
        let column =
            |problem| self.of_problem(problem, "message", Kind::Text, message).unless_empty();
        (0..self.0.contest.problems.len()).filter_map(column).collect()
    }

    fn of_problem(
        &self,
        problem: usize,
        what: &str,
        kind: Kind,
        cell: impl Fn(&Counted) -> Option<String>,
    ) -> Column {
        let title = format!("{} {what}", self.0.contest.problems[problem].id);
        self.column(&title, kind, |row| {
            row.counted[problem].as_ref().and_then(&cell).unwrap_or_default()
        })
    }

    fn column(&self, title: &str, kind: Kind, cell: impl Fn(&Standing) -> String) -> Column {
        Column {
            title: title.into(),
            kind,
            cells: self.0.rows.iter().map(|row| text::line(cell(row))).collect(),
        }
    }
}

impl Column {
    fn unless_empty(self) -> Option<Column> {
        self.cells.iter().any(|cell| !cell.is_empty()).then_some(self)
    }
}
