//! One result, as the `results.json` of a Gradescope autograder.

use std::io::{self, Write};

use serde::Serialize;

use super::{Review, json, terminal, words};
use crate::rules::{Points, Verdict};

#[derive(Serialize)]
struct Results {
    /// Absent after a failure of the judge's, which is never a student's 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<Points>,
    output: String,
    output_format: &'static str,
    tests: Vec<Test>,
}

#[derive(Serialize)]
struct Test {
    number: String,
    name: String,
    score: Points,
    max_score: Points,
    status: &'static str,
    output: String,
}

pub fn results(out: &mut dyn Write, review: &Review) -> io::Result<()> {
    let score = review.outcome.score;
    let is_judged = score.summary.verdict != Verdict::JudgeError;
    let tests =
        score.tiers().enumerate().filter(|_| is_judged).map(|(place, (tier, earned))| Test {
            number: (place + 1).to_string(),
            name: words::describe_tier(score.problem, tier),
            score: if earned { tier.points } else { Points::default() },
            max_score: tier.points,
            status: if earned { "passed" } else { "failed" },
            output: if earned { String::new() } else { words::why_missed(place, &score) },
        });
    let mut shown = Vec::new();
    terminal::review(&mut shown, review)?;
    let results = Results {
        score: is_judged.then(|| score.points()),
        output: anstream::adapter::strip_str(&String::from_utf8_lossy(&shown)).to_string(),
        output_format: "text",
        tests: tests.collect(),
    };
    json::write(out, &results)
}
