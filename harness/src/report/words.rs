//! Phrases that several formats share.

use std::ops::RangeInclusive;

use super::{Audience, Outcome};
use crate::common::text::{self, count};
use crate::contest::{Contest, Problem, TieBreak};
use crate::rules::{
    AuditRule, Case, Coverage, Game, GamePlan, Groups, Move, Points, Role, Step, Strikes, Tier,
    Unit, Verdict, all_cases,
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
    if play.role.is_auditor() {
        return format!("auditor, on {} fixed cases", all_cases().len());
    }
    let count_of_secrets = play.secrets.count(play.range);
    let adversary = if play.has_adversary() { " and an adversary" } else { "" };
    let secrets = match play.secrets.coverage() {
        Coverage::All => "every secret".into(),
        Coverage::Sampled => format!("{count_of_secrets} sampled secrets{adversary}"),
        Coverage::Listed => count(count_of_secrets, "listed secret", "listed secrets"),
    };
    let strikes = (!play.game.audit().is_empty()).then(|| match play.strikes {
        Strikes::Unlimited => "no strike limit".into(),
        Strikes::At(strikes) => count(strikes, "strike", "strikes"),
    });
    let parts =
        [format!("{} on {}", play.role, play.range)].into_iter().chain(play.game.in_brief());
    parts.chain([secrets]).chain(strikes).collect::<Vec<_>>().join(", ")
}

pub fn points(points: Points) -> String {
    count(points, "point", "points")
}

/// "60 of 100 points". A failure of the judge's is no 0.
pub fn earned(score: &Score) -> String {
    match score.summary.verdict {
        Verdict::JudgeError => "no result".into(),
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

/// What is won or lost: a game, or an auditor's case.
pub fn games(problem: &Problem, number: u64) -> String {
    if problem.play.role.is_auditor() {
        count(number, "case", "cases")
    } else {
        count(number, "game", "games")
    }
}

pub fn verdict(score: &Score) -> String {
    let words = score.summary.verdict.in_words();
    match score.problem.play.role {
        Role::Auditor => words.replace("The player", "The auditor").replace("game", "case"),
        _ => words.into(),
    }
}

pub fn groups(groups: Groups) -> String {
    groups.iter().map(|group| group.name()).collect::<Vec<_>>().join(", ")
}

pub fn describe_tier(problem: &Problem, tier: &Tier) -> String {
    if problem.play.role.is_auditor() {
        return tier.cases.map_or("win every case".into(), |cases| {
            format!("win every case of {}", groups(cases))
        });
    }
    let strange = |most| match most {
        0 => "with no strange guess".into(),
        _ => format!("with at most {}", count(most, "strange guess", "strange guesses")),
    };
    let every_game = if tier.share.is_some() { "and every game " } else { "" };
    let parts = [
        Some(tier.share.map_or("win every game".into(), |share| {
            format!("win at least {share}% of the secrets")
        })),
        tier.max_queries.map(|most| format!("in at most {}", count(most, "query", "queries"))),
        tier.max_cost.map(|most| format!("at a cost of at most {most}")),
        tier.max_strange.map(strange),
        tier.max_mean.map(|most| match problem.play.game.unit() {
            Unit::Queries => format!("{every_game}with a mean of at most {most} queries"),
            Unit::Cost => format!("{every_game}with a mean cost of at most {most}"),
        }),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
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

pub fn strangest_title(game: &Game) -> String {
    format!("The game with the most strange guesses: {}", occasion(game))
}

pub fn lost_case_title(game: &Game) -> String {
    format!("The shortest lost case of {}", Case::of(game).group().name())
}

pub fn witness_title(outcome: &Outcome, game: &Game) -> String {
    let which = match game.verdict {
        _ if outcome.withheld => "A lost game that gives no secret away".into(),
        verdict if game.conduct.is_some() => {
            return if verdict.stops_submission() {
                "The case that passed the limit"
            } else {
                "The shortest lost case"
            }
            .into();
        }
        verdict if verdict.is_ok() => format!("The {} game", worst(outcome.score.problem)),
        verdict if verdict.stops_submission() => "The game that passed the limit".into(),
        _ => "The first lost game".into(),
    };
    format!("{which}: {}", occasion(game))
}

/// Why the witness may go another way when it is played alone.
pub fn replay_caveat(outcome: &Outcome) -> Option<&'static str> {
    let game = outcome.witness.as_ref()?;
    if game.shared_limit {
        Some(
            "One game may not show this loss: the limit is on all games together, and this is only the game in which it ran out. `guessjudge check` plays them all.",
        )
    } else if outcome.score.is_unreproducible() {
        Some(
            "A replay may go another way: the player does not repeat itself, and no command can bring back what it took from the clock or the system's randomness.",
        )
    } else if !game.verdict.is_ok()
        && !outcome.score.problem.play.role.is_auditor()
        && !matches!(game.verdict, Verdict::TimeLimit | Verdict::IdleLimit)
    {
        Some(
            "A replay should show the same. If a replay goes another way, the player reads the clock, the system's randomness, or memory that it never set, and no command can bring those back.",
        )
    } else {
        None
    }
}

pub fn occasion(game: &Game) -> String {
    let adversary = if game.adversary { "the adversary, which settled on " } else { "" };
    let lies = game.lies_in_words().map(|lies| format!(", with {lies}")).unwrap_or_default();
    format!("{adversary}secret {}{lies}", game.secret)
}

pub fn reply(play: &GamePlan, played: &Move) -> String {
    played.reply.map_or("no reply".into(), |reply| play.game.reply_in_words(reply))
}

/// Whether a guess broke a rule.
pub fn is_fault(game: &Game, played: &Move) -> bool {
    played.broke.is_some() || played.reply.is_none() && game.verdict == Verdict::Foul
}

/// What is wrong or wasteful about a guess, or about its reply.
pub fn remark(play: &GamePlan, game: &Game, step: &Step) -> Option<String> {
    let played = &step.played;
    let broken = |rule: AuditRule| {
        format!("{} {}: {}", played.marks().join(" "), rule.name(), rule.explanation())
    };
    let foul = || is_fault(game, played).then(|| "foul".into());
    let of_guess =
        played.broke.map(broken).or_else(foul).or_else(|| play.game.criticize(play.role, step));
    let remarks: Vec<String> =
        played.is_lie.then(|| "a lie".into()).into_iter().chain(of_guess).collect();
    (!remarks.is_empty()).then(|| remarks.join("; "))
}

/// The moves worth showing of a long game, with `Err(n)` where n are left out: the first, the
/// last, the lies, and the first strange ones with what made them strange.
pub fn abridged(play: &GamePlan, game: &Game) -> Vec<Result<Step, usize>> {
    let (head, tail, mut strange_left) = (24, 6, 20);
    let (mut shown, mut is_found) = (Vec::new(), false);
    // How many have been left out since the last that is shown, and the last of those.
    let (mut skipped, mut last_skipped) = (0, None);
    for step in game.steps(play) {
        let played = step.played;
        let at_an_end = played.number <= head || played.number + tail > game.guesses.len();
        let strange = !at_an_end && played.broke.is_some() && strange_left > 0;
        strange_left -= usize::from(strange);
        let finds = !is_found && played.guess == game.secret && game.strange > 0;
        is_found |= finds;
        if !(at_an_end || strange || finds || played.is_lie) {
            (skipped, last_skipped) = (skipped + 1, Some(step));
            continue;
        }
        let before = last_skipped.take().filter(|_| played.broke.is_some());
        skipped -= usize::from(before.is_some());
        if skipped > 0 {
            shown.push(Err(std::mem::take(&mut skipped)));
        }
        shown.extend(before.into_iter().chain([step]).map(Ok));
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
    let private = matches!(audience, Audience::Organizer(_)).then(|| {
        "Private: this is the organizer's view. It is never frozen, and its messages give secrets away.".into()
    });
    private.into_iter().chain(caveats(standings)).collect()
}

pub fn provisional(standings: &Standings) -> Option<String> {
    let waiting = count(standings.unsettled, "submission is", "submissions are");
    standings.is_provisional().then(|| format!("Provisional: {waiting} waiting to be judged."))
}

/// What the standings leave out.
pub fn caveats(standings: &Standings) -> Vec<String> {
    let frozen = standings
        .frozen_at
        .map(|time| format!("Frozen: uploads after {} are not shown yet.", text::time(time)));
    let hidden = standings.hides_figures().then(|| {
        "Counts of queries are hidden until the reveal, since they would give listed secrets away.".into()
    });
    frozen.into_iter().chain(provisional(standings)).chain(hidden).collect()
}
