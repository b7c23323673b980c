//! The line for Moodle's comment column, and how to tell an earlier one from a teacher's own.

use super::scale::Scale;
use crate::common::text;
use crate::contest::{Contest, Problem, TeamId};
use crate::report::csv::as_text;
use crate::report::words;
use crate::rules::{Points, Verdict};
use crate::standings::{LATE, Standing, late_for};

const ADJUSTED: &str = "Adjusted:";
/// Moodle shows a comment as HTML.
const ESCAPES: [(&str, &str); 3] = [("&", "&amp;"), ("<", "&lt;"), (">", "&gt;")];

pub fn on(row: &Standing, scale: &Scale) -> String {
    let scores = row.counted.iter().flatten().map(|counted| counted.score);
    let mut sentences: Vec<String> =
        scores.map(|score| result(score.problem, score.summary.verdict, score.points())).collect();
    if !row.adjustments.is_empty() {
        sentences.push(format!("{ADJUSTED} {}.", words::adjustments(row, true)));
    }
    if let Some(maximum) = scale.maximum
        && (scale.scaling.is_some() || scale.passes_maximum(row.points))
    {
        sentences.push(grade(scale.grade(row.points), maximum));
    }
    let mut line = sentences.join(" ");
    for (sign, escape) in ESCAPES {
        line = line.replace(sign, escape);
    }
    as_text(&line)
}

/// Whether a comment holds nothing but what an export could have written for this team, with any
/// figures. The sheet comes back from Moodle with no mark of who wrote a comment, so its words are
/// all that can tell.
pub fn is_ours(comment: &str, contest: &Contest, team: &TeamId) -> bool {
    let any = Points::default();
    let mut openings = vec![ADJUSTED.into()];
    let mut phrases = vec![grade(any, any), format!("{LATE} (0)")];
    for problem in &contest.problems {
        openings.extend(Verdict::ALL.map(|verdict| result(problem, verdict, any)));
        phrases.push(format!("{} (0)", late_for(problem)));
    }
    let mut rest = outline(comment);
    if !openings.iter().any(|opening| rest.starts_with(&outline(opening))) {
        return comment.trim().is_empty();
    }
    phrases.extend(openings);
    let adjustments = contest.adjustments.iter().filter(|adjustment| adjustment.team == *team);
    phrases.extend(adjustments.map(|made| format!("{} (0)", text::line(&made.reason))));
    let mut phrases: Vec<String> = phrases.iter().map(|phrase| outline(phrase)).collect();
    // The longest phrases are removed first, since one may hold another.
    phrases.sort_by_key(|phrase| std::cmp::Reverse(phrase.len()));
    for phrase in &phrases {
        rest = rest.replace(phrase, "");
    }
    rest.is_empty()
}

fn result(problem: &Problem, verdict: Verdict, points: Points) -> String {
    let title = text::line(&problem.title);
    let most = words::points(problem.max_points());
    format!("{title}: {verdict}, {points} of {most}.")
}

fn grade(grade: Points, maximum: Points) -> String {
    format!("Grade: {grade} of {maximum}.")
}

/// What is left of a text after Moodle and a spreadsheet have had it, with `#` for each number.
fn outline(comment: &str) -> String {
    let mut plain = comment.replace("points", "point");
    for (sign, escape) in ESCAPES.into_iter().rev() {
        plain = plain.replace(escape, sign);
    }
    let mut outline = String::new();
    let mut in_number = false;
    for character in plain.chars() {
        let is_lost = character.is_whitespace()
            || ".;'+-".contains(character)
            || text::is_direction_control(character);
        if character.is_ascii_digit() && !in_number {
            outline.push('#');
        } else if !character.is_ascii_digit() && !is_lost {
            outline.push(character);
        }
        in_number = character.is_ascii_digit() || (in_number && character == '.');
    }
    outline
}
