//! From a team's points to its grade.

use crate::common::error::{Error, Result};
use crate::contest::{Contest, Grades, Sheet, Site};
use crate::rules::Points;

pub struct Scale {
    /// The contest's maximum and the sheet's, where points are scaled from one to the other.
    pub scaling: Option<(Points, Points)>,
    pub maximum: Option<Points>,
    /// Moodle skips a grade above its maximum, and Canvas takes it.
    pub is_capped: bool,
}

impl Scale {
    /// `column` is the sheet's column for the grade, if it has one.
    pub fn new(contest: &Contest, sheet: &Sheet, column: Option<usize>) -> Result<Scale> {
        let maximum = match column {
            Some(column) => sheet.maximum(column).map_err(Error::Input)?,
            None => None,
        };
        if maximum.is_some()
            && contest.grades != Some(Grades::Points)
            && let Some(problem) = contest.problems.iter().find(|problem| problem.lacks_maximum())
        {
            return Err(Error::Input(format!(
                "the package of `{}` does not say what its best score is; give that as the problem's `points`, or write grades = \"points\" in the contest file",
                problem.id
            )));
        }
        let ours = contest.max_points();
        let zero = Points::default();
        let scaling = match (contest.grades, maximum) {
            (Some(Grades::Scaled), None) if column.is_some() && sheet.layout.is_imported() => {
                return Err(Error::Input("the sheet states no maximum to scale the grades to; download it again, or write grades = \"points\" in the contest file".into()));
            }
            (Some(Grades::Points), _) | (_, None) => None,
            (_, Some(theirs)) if theirs == ours => None,
            (Some(Grades::Scaled), Some(theirs)) if theirs > zero && ours > zero => {
                Some((ours, theirs))
            }
            (Some(Grades::Scaled), Some(theirs)) => {
                return Err(Error::Input(format!(
                    "{ours} points cannot be scaled to the sheet's maximum of {theirs}; set the maximum on the site and download the sheet again, or write grades = \"points\" in the contest file"
                )));
            }
            (None, Some(theirs)) => {
                return Err(Error::Input(format!(
                    "the sheet's maximum is {theirs}, and the contest's is {ours}; at the top of the contest file, write grades = \"scaled\" to make {ours} points a grade of {theirs}, or grades = \"points\" to leave the points as they are"
                )));
            }
        };
        Ok(Scale { scaling, maximum, is_capped: sheet.is_from(Site::Moodle) })
    }

    pub fn grade(&self, points: Points) -> Points {
        match self.maximum {
            Some(most) if self.is_capped => self.uncapped(points).min(most),
            _ => self.uncapped(points),
        }
    }

    pub fn passes_maximum(&self, points: Points) -> bool {
        self.maximum.is_some_and(|most| self.uncapped(points) > most)
    }

    fn uncapped(&self, points: Points) -> Points {
        let points = points.max(Points::default());
        self.scaling.map_or(points, |(from, to)| points.scaled(from, to))
    }
}
