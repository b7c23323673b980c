//! Phrases that several formats share.

use std::ops::RangeInclusive;

use super::{Audience, Outcome, Review};
use crate::common::text::{self, count};
use crate::contest::{Contest, Problem, TieBreak};
use crate::rules::{
    Coverage, GamePlan, Groups, Points, Strikes, Tier, TrialKind, Unit, Verdict, all_cases,
};
use crate::standings::{Adjusted, Figure, Score, Standing, Standings};

pub fn not_reproducible(score: &Score) -> String {
    let mut words = "The same replies did not always lead to the same next move.".to_owned();
    if let Some(passes) = score.summary.counts.passes {
        words += &format!(
            " So all games were played {passes} times over: a tier must hold in every pass, and each figure is the largest of any."
        );
    }
    if score.problem.ranks_reproducible_first {
        words += " It also loses a tie-break.";
    }
    words + " Take all randomness from the player seed, not from the clock or the system."
}

/// "solver on 1..360, every secret, no strike limit".
pub fn rules_in_brief(problem: &Problem) -> String {
    let play = &problem.play;
    match play.kind() {
        TrialKind::Games | TrialKind::Dialogues => games_in_brief(play),
        TrialKind::Package => {
            let cases = problem.package().map_or(0, |package| package.cases().len());
            format!(
                "a program against an interactor, in {}",
                count(cases, "test case", "test cases")
            )
        }
        TrialKind::Cases => format!("auditor, on {} fixed cases", all_cases().len()),
    }
}

fn games_in_brief(play: &GamePlan) -> String {
    let count_of_secrets = play.secrets.count(play.range);
    let adversary = if play.has_adversary() { " and an adversary" } else { "" };
    let secrets = match play.secrets.coverage() {
        Coverage::All => "every secret".into(),
        Coverage::Sampled => format!("{count_of_secrets} sampled secrets{adversary}"),
        Coverage::Listed => count(count_of_secrets, "listed secret", "listed secrets"),
    };
    let mut parts = vec![match play.interactive() {
        Some(_) => "a program against an interactor".into(),
        None => format!("{} on {}", play.role, play.range),
    }];
    parts.extend(play.game.in_brief());
    parts.push(secrets);
    if !play.game.audit().is_empty() {
        parts.push(match play.strikes {
            Strikes::Unlimited => "no strike limit".into(),
            Strikes::At(strikes) => count(strikes, "strike", "strikes"),
        });
    }
    parts.join(", ")
}

pub fn points(points: Points) -> String {
    count(points, "point", "points")
}

/// "60 of 100 points". A failure of the judge's is no 0.
pub fn earned(score: &Score) -> String {
    match score.summary.verdict {
        Verdict::JudgeError => "no result".into(),
        _ if score.problem.lacks_maximum() || score.points() > score.problem.max_points() => {
            points(score.points())
        }
        _ => format!("{} of {}", score.points(), points(score.problem.max_points())),
    }
}

pub fn withheld(outcome: &Outcome) -> String {
    let games = if outcome.witness.is_some() { "Other games" } else { "Single games" };
    let counts = if outcome.score.hidden { ", and counts of queries," } else { "" };
    format!(
        "{games}{counts} stay hidden until the results are revealed, since they would give secrets away."
    )
}

/// How the games went until a limit stopped the judging, for a reader who may see them.
pub fn before_the_limit(review: &Review) -> Option<String> {
    let Outcome { score, withheld, .. } = review.outcome;
    let (problem, counts) = (score.problem, score.summary.counts);
    let is_stopped = score.summary.verdict.stops_submission() && problem.play.has_range();
    if withheld || !is_stopped || counts.games < 2 {
        return None;
    }
    let (before, won) = (counts.games - 1, counts.games - counts.lost);
    let mut words = format!("Before the limit, the player won {won} of {}", games(problem, before));
    // Figures are kept for each secret, and so are those of the games only if each had its own.
    let costs: Vec<u64> =
        review.detail.games.iter().filter(|game| game.won).map(|game| game.cost).collect();
    if let Some(&most) = costs.iter().max()
        && costs.len() as u64 == won
    {
        words += &match problem.play.game.unit() {
            Unit::Queries => format!(", each in at most {}", count(most, "query", "queries")),
            Unit::Cost => format!(", each at a cost of at most {most}"),
        };
    }
    let secrets = count(problem.play.secret_count(), "secret", "secrets");
    Some(format!("{words}. Points need all {secrets} to be played within the limits."))
}

/// What `worst`, `total` and the mean count.
pub fn unit(problem: &Problem) -> &'static str {
    by_unit(problem, "queries", "cost")
}

/// What the game with the most of that is called.
pub fn worst(problem: &Problem) -> &'static str {
    by_unit(problem, "longest", "costliest")
}

fn by_unit(problem: &Problem, queries: &'static str, cost: &'static str) -> &'static str {
    if problem.play.game.unit() == Unit::Queries { queries } else { cost }
}

/// Who plays, and what it wins or loses.
fn cast(problem: &Problem) -> (&'static str, &'static str) {
    match problem.play.kind() {
        TrialKind::Games | TrialKind::Dialogues | TrialKind::Package => ("player", "game"),
        TrialKind::Cases => ("auditor", "case"),
    }
}

/// "3 games", or an auditor's "3 cases".
pub fn games(problem: &Problem, number: u64) -> String {
    let (_, game) = cast(problem);
    count(number, game, &format!("{game}s"))
}

pub fn verdict(score: &Score) -> String {
    let (player, game) = cast(score.problem);
    score.summary.verdict.said_of(player, game)
}

pub fn groups(groups: Groups) -> String {
    groups.iter().map(|group| group.name()).collect::<Vec<_>>().join(", ")
}

pub fn describe_tier(problem: &Problem, tier: &Tier) -> String {
    let (_, game) = cast(problem);
    let mut words = match (tier.cases, tier.share) {
        (Some(cases), _) => format!("win every {game} of {}", groups(cases)),
        (None, Some(share)) => format!("win at least {share}% of the secrets"),
        (None, None) => format!("win every {game}"),
    };
    if let Some(most) = tier.max_queries {
        words += &format!(" in at most {}", count(most, "query", "queries"));
    }
    if let Some(most) = tier.max_cost {
        words += &format!(" at a cost of at most {most}");
    }
    match tier.max_strange {
        Some(0) => words += " with no strange guess",
        Some(most) => {
            words += &format!(" with at most {}", count(most, "strange guess", "strange guesses"))
        }
        None => {}
    }
    if let Some(most) = tier.max_mean {
        if tier.share.is_some() {
            words += " and every game";
        }
        words += &match problem.play.game.unit() {
            Unit::Queries => format!(" with a mean of at most {most} queries"),
            Unit::Cost => format!(" with a mean cost of at most {most}"),
        };
    }
    words
}

/// The sign beside a verdict. Only a player's own failure gets a cross.
pub fn mark(verdict: &Verdict) -> &'static str {
    match verdict {
        Verdict::Ok => "✓",
        Verdict::BuildError | Verdict::LoadError => "⊘",
        Verdict::JudgeError => "⚠",
        _ => "✗",
    }
}

/// The style of a verdict on a page.
pub fn tone(verdict: &Verdict) -> &'static str {
    match verdict {
        Verdict::Ok => "good",
        Verdict::JudgeError => "missed",
        _ => "bad",
    }
}

/// Rows of what is measured, the player's figure, the optimum's, and the difference.
pub fn against_optimum(score: &Score) -> Vec<[String; 4]> {
    let (Some(counts), Some(mean), optimum) = (score.won(), score.mean(), score.optimum()) else {
        return Vec::new();
    };
    let row = |label: String, ours: String, best: Option<[String; 2]>| {
        let [best, distance] = best.unwrap_or(["not known".into(), String::new()]);
        [label, ours, best, distance]
    };
    let whole = |label, ours: u128, best: Option<u128>| {
        row(
            label,
            ours.to_string(),
            best.map(|best| [best.to_string(), format!("{:+}", ours as i128 - best as i128)]),
        )
    };
    let best_mean =
        optimum.mean().map(|best| [format!("{best:.3}"), format!("{:+.3}", mean - best)]);
    let total = (score.coverage() == Coverage::All)
        .then(|| whole("all secrets".into(), counts.total, optimum.total));
    let worst = whole(
        format!("{} game", worst(score.problem)),
        counts.worst.into(),
        optimum.worst.map(Into::into),
    );
    [worst, row("mean".into(), format!("{mean:.3}"), best_mean)].into_iter().chain(total).collect()
}

/// The order of teams on equal points.
pub fn tie_breaks(contest: &Contest) -> Vec<&'static str> {
    let describe = |key: &TieBreak| match key {
        TieBreak::Reproducible => "the fewest players that are not reproducible",
        TieBreak::Strange => "the fewest strange guesses",
        TieBreak::Worst => "the worst games nearest to the optimum",
        TieBreak::Mean => "the means nearest to the optimum",
        TieBreak::Submitted => "the earliest time of the last upload that counts",
    };
    ["the most problems with every game won"]
        .into_iter()
        .chain(contest.tie_break.iter().map(describe))
        .collect()
}

/// What makes a game with this verdict the witness.
pub fn which_game(outcome: &Outcome, verdict: Verdict) -> String {
    if outcome.withheld {
        "A lost game that gives no secret away".into()
    } else if verdict.is_ok() {
        format!("The {} game", worst(outcome.score.problem))
    } else if verdict.stops_submission() {
        "The game that passed the limit".into()
    } else {
        "The first lost game".into()
    }
}

pub fn span<T: std::fmt::Display + PartialEq>(range: &RangeInclusive<T>) -> String {
    if range.start() == range.end() {
        range.start().to_string()
    } else {
        format!("{}..{}", range.start(), range.end())
    }
}

/// A number with no more decimals than it needs, up to `places`.
pub fn decimal(number: f64, places: usize) -> String {
    format!("{number:.places$}").trim_end_matches('0').trim_end_matches('.').into()
}

pub fn figure(figure: &Figure) -> String {
    match *figure {
        Figure::Solved(solved) => format!("{} solved", solved.0),
        Figure::NotReproducible(0) => "reproducible".into(),
        Figure::NotReproducible(problems) => format!("{problems} not reproducible"),
        Figure::Strange(guesses) => format!("{guesses} strange"),
        Figure::WorstExcess(excess) => format!("worst {excess:+}"),
        Figure::MeanExcess(excess) => {
            format!("mean {}{}", if excess < 0 { "" } else { "+" }, decimal(excess as f64 / 1e9, 6))
        }
        Figure::Submitted(Some(time)) => format!("submitted {}", time.strftime("%F %T%.3f UTC")),
        Figure::Submitted(None) => "submitted in advance".into(),
    }
}

pub fn deciders(row: &Standing) -> String {
    row.deciders.iter().map(figure).collect::<Vec<_>>().join(", ")
}

pub fn amount(adjusted: &Adjusted) -> String {
    format!("{}{}", if adjusted.points.is_negative() { "" } else { "+" }, adjusted.points)
}

/// As a safe line of plain text. `in_private` is for the team itself and the organizer.
pub fn adjustments(row: &Standing, in_private: bool) -> String {
    let describe = |adjusted: &Adjusted| match adjusted.reason(in_private) {
        Some(reason) => format!("{} ({})", text::line_before_number(reason), amount(adjusted)),
        None => amount(adjusted),
    };
    row.adjustments.iter().map(describe).collect::<Vec<_>>().join("; ")
}

/// What a reader must know before trusting the ranks, or passing them on.
pub fn notices(standings: &Standings, audience: &Audience) -> Vec<String> {
    private(audience).into_iter().chain(caveats(standings)).collect()
}

/// As `notices`, without "Provisional", which comes and goes.
pub fn lasting_notices(standings: &Standings, audience: &Audience) -> Vec<String> {
    [private(audience), frozen(standings), hidden(standings)].into_iter().flatten().collect()
}

/// What the standings leave out.
pub fn caveats(standings: &Standings) -> Vec<String> {
    [frozen(standings), provisional(standings), hidden(standings)].into_iter().flatten().collect()
}

pub fn provisional(standings: &Standings) -> Option<String> {
    let waiting = count(standings.unsettled, "submission is", "submissions are");
    standings.is_provisional().then(|| format!("Provisional: {waiting} waiting to be judged."))
}

fn private(audience: &Audience) -> Option<String> {
    let notice = "Private: this is the organizer's view. It is never frozen, and its messages give secrets away.";
    audience.is_organizer().then(|| notice.into())
}

fn frozen(standings: &Standings) -> Option<String> {
    let time = text::time(standings.frozen_at?);
    Some(format!("Frozen: uploads after {time} are not shown yet."))
}

fn hidden(standings: &Standings) -> Option<String> {
    let notice =
        "Counts of queries are hidden until the reveal, since they would give listed secrets away.";
    standings.hides_figures().then(|| notice.into())
}
