//! Self-contained pages: one file each, with no request to anywhere.

mod captions;
mod charts;

use std::sync::LazyLock;

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::Timestamp;
use sha2::{Digest, Sha256};

use super::case::{self, Comparison};
use super::dialogue::{self as dialogue_words, Row as DialogueRow};
use super::game::{self as game_words, Row};
use super::slips::Slips;
use super::{Audience, Review, replay, tiers, ties, words};
use crate::code::Language;
use crate::contest::{Problem, TieBreak};
use crate::rules::{Points, Speaker, Verdict, Witness};
use crate::standings::{Counted, Standing, Standings};

const STYLE: &str = include_str!("../../../templates/style.css");

/// Joins files into one script. Only in strict mode do its functions stay within their block.
macro_rules! script {
    ($($name:literal),+) => {
        concat!("'use strict';{\n", $(include_str!(concat!("../../../templates/scripts/", $name, ".js")),)+ "}")
    };
}

const FILE_SCRIPT: &str = script!("times", "board");
const LIVE_SCRIPT: &str = script!(
    "times", "board", "morph", "status", "news", "follow", "forms", "upload", "drafts", "editor",
    "ceremony"
);

static FILE_POLICY: LazyLock<String> = LazyLock::new(|| policy(FILE_SCRIPT, "'none'"));
pub static LIVE_POLICY: LazyLock<String> = LazyLock::new(|| policy(LIVE_SCRIPT, "'self'"));

/// Allows our own style and script, by their hashes, and requests to `reach` alone.
fn policy(script: &str, reach: &str) -> String {
    let hash = |text: &str| format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(text)));
    let (style, script) = (hash(STYLE), hash(script));
    let images = if reach == "'none'" { String::new() } else { format!(" {reach}") };
    format!(
        "default-src 'none'; style-src {style}; script-src {script}; img-src data:{images}; \
         base-uri 'none'; connect-src {reach}; form-action {reach}"
    )
}

/// A page's own part, before it is framed.
pub struct Page {
    pub title: String,
    pub body: String,
}

#[derive(Template)]
#[template(path = "layout.html")]
struct Layout<'a> {
    title: &'a str,
    policy: &'a str,
    style: &'a str,
    banner: &'a str,
    body: &'a str,
    script: &'a str,
}

#[derive(Template)]
#[template(path = "board.html")]
struct Board<'a> {
    standings: &'a Standings<'a>,
    audience: Audience<'a>,
    revealed: bool,
}

#[derive(Template)]
#[template(path = "feedback.html")]
pub struct Feedback<'a> {
    pub contest: &'a str,
    pub heading: &'a str,
    pub standing: Option<&'a Standing<'a>>,
    pub problems: Vec<(&'a Problem, Option<Review<'a>>)>,
}

#[derive(Template)]
#[template(path = "review.html")]
struct Section<'a> {
    problem: &'a Problem,
    review: &'a Review<'a>,
}

impl Page {
    pub fn new(title: impl Into<String>, body: &impl Template) -> Page {
        Page { title: title.into(), body: body.to_string() }
    }

    pub fn board(standings: &Standings, audience: Audience, now: Timestamp) -> Page {
        let revealed = standings.contest.live.is_revealed(now);
        let mark = if matches!(audience, Audience::Organizer(_)) { "Private: " } else { "" };
        Page::new(
            format!("{mark}{}", standings.contest.name),
            &Board { standings, audience, revealed },
        )
    }

    pub fn feedback(feedback: &Feedback) -> Page {
        Page::new(format!("Feedback: {}", feedback.heading), feedback)
    }

    /// As a file of its own.
    pub fn document(&self) -> String {
        self.framed(&FILE_POLICY, "", FILE_SCRIPT)
    }

    /// As a page of a live contest, under a `banner` of HTML.
    pub fn live_document(&self, banner: &str) -> String {
        self.framed(&LIVE_POLICY, banner, LIVE_SCRIPT)
    }

    fn framed(&self, policy: &str, banner: &str, script: &str) -> String {
        Layout { title: &self.title, policy, style: STYLE, banner, body: &self.body, script }
            .to_string()
    }
}

impl Feedback<'_> {
    /// The HTML for one submission, for a page with its own heading.
    pub fn section(review: &Review) -> String {
        Section { problem: review.outcome.score.problem, review }.to_string()
    }
}

impl Board<'_> {
    /// One cell for each problem, unless there is only one and it has figures to show.
    fn is_compact(&self) -> bool {
        !matches!(&self.standings.contest.problems[..], [only] if only.play.counts_queries() && !only.tiers.is_empty())
    }

    /// How full a compact cell's colour is.
    fn grade(&self, Counted { score, .. }: &Counted) -> &'static str {
        match score.points() {
            points if points == Points::default() && score.won().is_none() => {
                words::tone(&score.summary.verdict)
            }
            points if points == score.problem.max_points() => "good",
            _ => "part",
        }
    }

    /// What a compact cell says.
    fn in_brief(&self, Counted { score, .. }: &Counted) -> String {
        let (verdict, points) = (score.summary.verdict, score.points());
        match verdict {
            Verdict::Ok if points < score.problem.max_points() => points.to_string(),
            Verdict::JudgeError => words::mark(&verdict).into(),
            _ => format!("{} {points}", words::mark(&verdict)),
        }
    }

    /// For the style, since many columns need a box that scrolls.
    fn breadth(&self) -> &'static str {
        match self.standings.contest.problems.len() {
            ..=2 => "narrow",
            3..=7 => "broad",
            _ => "wide",
        }
    }

    fn is_on_podium(&self, row: &Standing) -> bool {
        row.rank.is_some_and(|rank| rank <= 3) && row.points > Points::default()
    }
}

/// Templates escape markup themselves. These spell out control characters too.
pub mod filters {
    use std::fmt::Display;

    #[askama::filter_fn]
    pub fn line(text: impl Display, _: &dyn askama::Values) -> askama::Result<String> {
        Ok(crate::common::text::line(text))
    }

    /// In UTC, until a live page's script gives it in the reader's own zone.
    #[askama::filter_fn]
    pub fn time(
        time: impl Display,
        _: &dyn askama::Values,
    ) -> askama::Result<askama::filters::Safe<String>> {
        let moment: jiff::Timestamp = time.to_string().parse().map_err(askama::Error::custom)?;
        let (exact, shown) = (moment.strftime("%FT%TZ"), crate::common::text::time(moment));
        Ok(askama::filters::Safe(format!("<time datetime=\"{exact}\">{shown}</time>")))
    }

    #[askama::filter_fn]
    pub fn lines(text: impl Display, _: &dyn askama::Values) -> askama::Result<String> {
        Ok(crate::common::text::block(text))
    }
}
