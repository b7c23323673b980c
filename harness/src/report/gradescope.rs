//! One result, as the `results.json` of a Gradescope autograder.

use std::io::{self, Write};

use serde::Serialize;

use super::{Review, json, terminal, tiers, words};
use crate::rules::{Points, Verdict};

#[derive(Serialize)]
struct Results {
    score: Points,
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
    if score.summary.verdict == Verdict::JudgeError {
        // Gradescope calls the autograder failed only if there is neither a score nor a test.
        return json::write(out, &serde_json::json!({ "output": Verdict::JudgeError.in_words() }));
    }
    let tests = score.tiers().enumerate().map(|(place, (tier, earned))| Test {
        number: (place + 1).to_string(),
        name: words::describe_tier(score.problem, tier),
        score: if earned { tier.points } else { Points::default() },
        max_score: tier.points,
        status: if earned { "passed" } else { "failed" },
        output: if earned { String::new() } else { tiers::why_missed(place, review) },
    });
    let mut shown = Vec::new();
    terminal::review(&mut shown, review)?;
    let results = Results {
        score: score.points(),
        output: anstream::adapter::strip_str(&String::from_utf8_lossy(&shown)).to_string(),
        output_format: "text",
        tests: tests.collect(),
    };
    json::write(out, &results)
}
