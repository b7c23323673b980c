//! Phrases that several formats share.

use std::ops::RangeInclusive;

use super::{Audience, Outcome};
use crate::contest::{Adjustment, Problem};
use crate::rules::{Coverage, Game, Move, Play, Points, Rule, Step, Strikes, Tier};
use crate::standings::{Figure, Score, Standing, Standings};
use crate::text::count;

pub const NOT_REPRODUCIBLE: &str = "The same replies did not always lead to the same next move. That costs no \
    points, but loses the first tie-break. Take all randomness from the player seed, not from the clock or the system.";

/// "solver on 1..360, every secret, no strike limit".
pub fn rules_in_brief(problem: &Problem) -> String {
    let play = &problem.play;
    let games = play.secrets.games(play.range);
    let secrets = match play.secrets.coverage() {
        Coverage::All => "every secret".into(),
        Coverage::Sampled => format!("{} sampled secrets and an adversary", games - 1),
        Coverage::Listed => count(games, "listed secret", "listed secrets"),
    };
    let strikes = match play.strikes {
        Strikes::Unlimited => "no strike limit".into(),
        Strikes::At(strikes) => count(strikes, "strike", "strikes"),
    };
    format!("{} on {}, {secrets}, {strikes}", play.role, play.range)
}

pub fn points(points: Points) -> String {
    count(points, "point", "points")
}

pub fn describe_tier(tier: &Tier) -> String {
    let queries =
        tier.max_queries.map(|most| format!(" in at most {}", count(most, "query", "queries")));
    let strange = tier.max_strange.map(|most| match most {
        0 => " with no strange guess".into(),
        _ => format!(" with at most {}", count(most, "strange guess", "strange guesses")),
    });
    format!("win every game{}{}", queries.unwrap_or_default(), strange.unwrap_or_default())
}

/// What stood between a submission and a tier.
pub fn why_missed(tier: &Tier, score: &Score) -> String {
    let counts = &score.summary.counts;
    match score.won() {
        None if counts.games == 0 => "no game was played".into(),
        None => format!("{} of {} lost", counts.lost, count(counts.games, "game", "games")),
        Some(_) if score.hidden => "a game went beyond that".into(),
        Some(_) if tier.max_queries.is_some_and(|most| counts.worst > most) => {
            format!("the longest took {}", counts.worst)
        }
        Some(_) => format!("one game had {}", counts.worst_strange),
    }
}

/// Rows of what is measured, the player's figure, the optimum's, and the difference.
pub fn against_optimum(score: &Score) -> Vec<[String; 4]> {
    let (Some(counts), Some(mean), optimum) = (score.won(), score.mean(), score.optimum()) else {
        return Vec::new();
    };
    let whole = |label: &str, ours: u64, best: u128| {
        [
            label.into(),
            ours.to_string(),
            best.to_string(),
            format!("{:+}", i128::from(ours) - best as i128),
        ]
    };
    let means = [
        "mean game".into(),
        format!("{mean:.3}"),
        format!("{:.3}", optimum.mean()),
        format!("{:+.3}", mean - optimum.mean()),
    ];
    let total = (score.coverage() == Coverage::All)
        .then(|| whole("all games", counts.total, optimum.total));
    [whole("longest game", counts.worst, optimum.worst.into()), means]
        .into_iter()
        .chain(total)
        .collect()
}

pub fn strangest_title(game: &Game) -> String {
    format!("The game with the most strange guesses: {}", occasion(game))
}

pub fn witness_title(outcome: &Outcome, game: &Game) -> String {
    let which = match game.verdict {
        _ if outcome.withheld => "A lost game that gives no secret away",
        verdict if verdict.is_ok() => "The longest game",
        verdict if verdict.stops_submission() => "The game that passed the limit",
        _ => "The first lost game",
    };
    format!("{which}: {}", occasion(game))
}

pub fn occasion(game: &Game) -> String {
    let adversary = if game.adversary { "the adversary, which settled on " } else { "" };
    format!("{adversary}secret {}", game.secret)
}

pub fn reply(play: &Play, played: &Move) -> String {
    played.reply.map_or("no reply".into(), |reply| play.game.reply_in_words(reply))
}

/// What is wrong or wasteful about a guess.
pub fn remark(play: &Play, Step { played, before, after }: &Step) -> Option<String> {
    let broken = |rule: Rule| {
        format!("{} {}: {}", played.marks().join(" "), rule.name(), rule.explanation())
    };
    played.broke.map(broken).or_else(|| play.game.criticize(play.role, played, before, after))
}

/// The moves worth showing of a long game, with `Err(n)` where n are left out: the first, the
/// last, and the first strange ones between.
pub fn abridged(play: &Play, game: &Game) -> Vec<Result<Step, usize>> {
    let (head, tail, mut strange_left) = (24, 6, 20);
    let mut shown = Vec::new();
    for step in game.steps(play) {
        let played = step.played;
        let at_an_end = played.number <= head || played.number + tail > game.guesses.len();
        let strange = !at_an_end && played.broke.is_some() && strange_left > 0;
        strange_left -= usize::from(strange);
        match shown.last_mut() {
            _ if at_an_end || strange => shown.push(Ok(step)),
            Some(Err(skipped)) => *skipped += 1,
            _ => shown.push(Err(1)),
        }
    }
    shown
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

pub fn deciders(row: &Standing) -> String {
    let describe = |figure: &Figure| match *figure {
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
    };
    row.deciders.iter().map(describe).collect::<Vec<_>>().join(", ")
}

pub fn adjustments(row: &Standing) -> String {
    let describe = |adjustment: &&Adjustment| {
        let sign = if adjustment.points.is_negative() { "" } else { "+" };
        format!("{} ({sign}{})", adjustment.reason, adjustment.points)
    };
    row.adjustments.iter().map(describe).collect::<Vec<_>>().join("; ")
}

/// What a reader must know before trusting the ranks, or passing them on.
pub fn notices(standings: &Standings, audience: &Audience) -> Vec<String> {
    let private = matches!(audience, Audience::Organizer(_)).then(|| {
        "Private: this is the organizer's view. It is never frozen, and its messages give secrets away.".into()
    });
    private.into_iter().chain(caveats(standings)).collect()
}

/// What the standings leave out.
pub fn caveats(standings: &Standings) -> Vec<String> {
    let waiting = count(standings.unsettled, "submission is", "submissions are");
    let provisional =
        standings.is_provisional().then(|| format!("Provisional: {waiting} waiting to be judged."));
    let frozen = standings.frozen_at.map(|time| {
        format!("Frozen: uploads after {} are not shown yet.", crate::text::time(time))
    });
    let hidden = standings.hides_figures().then(|| {
        "Counts of queries are hidden until the reveal, since they would give listed secrets away.".into()
    });
    frozen.into_iter().chain(provisional).chain(hidden).collect()
}
