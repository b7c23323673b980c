//! Says why a tier was missed.

use super::Review;
use super::words::{decimal, games, groups};
use crate::judge::Summary;
use crate::rules::{Occasion, SecretResult, Tier, Witness};
use crate::standings::Score;

/// What stood between a submission and the tier at this place.
pub fn why_missed(place: usize, review: &Review) -> String {
    let score = &review.outcome.score;
    let (tier, Summary { verdict, counts, .. }) = (&score.problem.tiers[place], score.summary);
    let all = games(score.problem, counts.games);
    if counts.games == 0 {
        return "no game was played".into();
    }
    if score.hides_games() && counts.lost > 0 {
        return "a game was lost".into();
    }
    if verdict.stops_submission() {
        return format!("judging stopped at a limit, after {all}");
    }
    if let Some(lost) =
        tier.cases.zip(counts.lost_groups).and_then(|(own, lost)| own.shared_with(lost))
    {
        return format!("a case of {} was lost", groups(lost));
    }
    if counts.lost > 0 && (tier.share.is_none() || tier.max_mean.is_some()) {
        return format!("{} of {all} lost", counts.lost);
    }
    if score.needs_reproducibility(tier) {
        return "the player is not reproducible, and only luck could earn this".into();
    }
    let has_share = Tier { max_mean: None, ..*tier }.is_earned_by(counts, score.admitted(place));
    if tier.share.is_some() && !has_share {
        return missed_share(place, score);
    }
    if score.hidden {
        return "the games went beyond that".into();
    }
    passed_bound(tier, review)
        .unwrap_or_else(|| format!("the mean is {}", decimal(score.mean().unwrap_or_default(), 6)))
}

fn missed_share(place: usize, score: &Score) -> String {
    let counts = &score.summary.counts;
    if !score.withheld {
        format!("{} of {} were", score.admitted(place), counts.secrets())
    } else if counts.lost > 0 {
        format!("too few were; {} of {} lost", counts.lost, games(score.problem, counts.games))
    } else {
        "too few were".into()
    }
}

/// Before the reveal it gives no figure but `worst`, since a player could spell a secret in one.
fn passed_bound(tier: &Tier, review: &Review) -> Option<String> {
    let score = &review.outcome.score;
    let counts = &score.summary.counts;
    let passed = |most: Option<u64>, figure: fn(&SecretResult) -> u64| {
        let worst = figure(&counts.worst_of_all());
        if tier.share.is_some() || worst <= most? {
            return None;
        }
        let witness = match &review.outcome.witness {
            Some(Witness::Game(game)) => Some(SecretResult::of(game)),
            Some(Witness::Dialogue(dialogue)) => match dialogue.occasion {
                Occasion::Secret(secret) => Some(dialogue.result(secret)),
                Occasion::Case(_) => None,
            },
            _ => None,
        };
        let game = witness.iter().chain(&review.detail.games).find(|game| figure(game) == worst);
        let secret = game.map(|game| format!(", with secret {}", game.secret));
        Some(format!("{worst}{}", secret.unwrap_or_default()))
    };
    if let Some(figure) = passed(tier.max_queries, |game| game.queries.into()) {
        let is_secret = score.withheld && counts.longest.is_some();
        return Some(format!("the longest took {}", if is_secret { "more" } else { &figure }));
    }
    if let Some(figure) = passed(tier.max_cost, |game| game.cost) {
        return Some(format!("one game cost {figure}"));
    }
    let figure = passed(tier.max_strange, |game| game.strange.into())?;
    Some(format!("one game had {}", if score.withheld { "more" } else { &figure }))
}
