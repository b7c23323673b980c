//! Each game's optimum and what it says is possible, against the replies that it really gives.

use std::collections::BTreeMap;

use proptest::prelude::*;

use super::*;
use crate::rules::Role::{Guesser, Solver};
use crate::rules::{Secret, seeded_cases};

pub fn higher_lower(too_high_limit: Option<u64>, cost: Cost) -> GameKind {
    GameKind::HigherLower(HigherLower { too_high_limit, cost })
}

pub fn liar(lies: usize) -> GameKind {
    GameKind::Liar(Liar { lies })
}

pub const HOT_COLD: GameKind = GameKind::HotCold(HotCold {});

#[test]
fn the_known_optima_hold() {
    let (unit, dear_highs) =
        (Cost::default(), Cost::ByReply { too_high: 3, too_low: 1, correct: 1 });
    let both = |worst, total| Some((Some(worst), Some(total)));
    let worst = |worst| Some((Some(worst), None));
    for (game, max, guesser, solver) in [
        (GameKind::default(), 1, both(1, 1), both(0, 0)),
        (GameKind::default(), 360, both(9, 2738), both(8, 2558)),
        (GameKind::default(), 1000, both(10, 8987), both(9, 8487)),
        (higher_lower(Some(2), unit), 100, both(14, 945), both(10, 710)),
        (higher_lower(Some(3), unit), 360, both(13, 3601), both(11, 3029)),
        (higher_lower(None, dear_highs), 100, both(12, 938), both(11, 897)),
        (higher_lower(None, Cost::Guess), 8, both(19, 92), both(12, 72)),
        (higher_lower(None, Cost::Guess), 100, both(479, 28738), both(400, 26190)),
        (HOT_COLD, 5, None, both(3, 13)),
        (HOT_COLD, 30, None, both(6, 144)),
        (HOT_COLD, 100, None, both(8, 638)),
        (liar(1), 10, worst(6), worst(5)),
        (liar(1), 30, worst(8), worst(7)),
        (liar(1), 100, worst(10), worst(9)),
        (liar(2), 10, worst(7), worst(6)),
        (HOT_COLD, 129, None, Some((None, None))),
    ] {
        for (role, known) in [(Guesser, guesser), (Solver, solver)] {
            let found = known.map(|_| game.optimum(role, Range { min: 1, max }));
            assert_eq!(
                found.map(|found| (found.worst, found.total)),
                known,
                "{game:?}, {role} on {max}"
            );
        }
    }
}

#[test]
fn an_optimum_that_would_saturate_is_unknown() {
    let optimum =
        higher_lower(None, Cost::Guess).optimum(Solver, Range { min: i64::MAX - 2, max: i64::MAX });
    assert_eq!((optimum.worst, optimum.total), (Some(i64::MAX as u64 - 1), None));
}

/// Every secret, with every way to lie within `queries`.
fn scenarios(game: &GameKind, range: Range, queries: u32) -> Vec<Scenario> {
    let mut all: Vec<Scenario> =
        (range.min..=range.max).map(|number| Secret::Fixed(number).into()).collect();
    let mut next = 0;
    while let Some(&scenario) = all.get(next) {
        if scenario.lies().len() < game.lies() {
            let later = scenario.lies().last().map_or(1, |last| last + 1)..=queries;
            all.extend(later.map(|query| scenario.with_lie(query)));
        }
        next += 1;
    }
    all
}

fn rulings(game: &GameKind, range: Range, scenario: Scenario, guesses: &[i64]) -> Vec<Ruling> {
    let mut oracle = game.oracle(range, scenario, None);
    (1..=guesses.len()).map(|made| oracle.rule(&guesses[..made]).unwrap()).collect()
}

/// Tries every decision tree of up to `depth` queries.
struct BruteForce<'a> {
    game: &'a GameKind,
    role: Role,
    range: Range,
    depth: usize,
}

impl BruteForce<'_> {
    fn best(&self, guesses: &[i64], open: &[Scenario]) -> Option<(u64, u64)> {
        if self.role == Solver && open.iter().all(|scenario| scenario.number() == open[0].number())
        {
            return Some((0, 0));
        }
        // Where replies compare truthfully, a guess that was ruled out changes nothing but the cost.
        let is_worth_trying = |guess: &i64| {
            guesses.len() < self.depth
                && (!self.game.compares_truthfully()
                    || open.iter().any(|scenario| scenario.number() == *guess))
        };
        let tries = (self.range.min..=self.range.max).filter(is_worth_trying);
        let outcomes = tries.filter_map(|guess| self.after(&[guesses, &[guess]].concat(), open));
        outcomes.reduce(|one, other| (one.0.min(other.0), one.1.min(other.1)))
    }

    fn after(&self, guesses: &[i64], open: &[Scenario]) -> Option<(u64, u64)> {
        let mut branches: BTreeMap<_, Vec<Scenario>> = BTreeMap::new();
        for &scenario in open {
            let ruling = rulings(self.game, self.range, scenario, guesses)
                .pop()
                .filter(|ruling| ruling.foul.is_none())?;
            branches.entry((ruling.reply, ruling.cost)).or_default().push(scenario);
        }
        branches.into_iter().try_fold((0, 0), |(worst, total), ((reply, cost), open)| {
            let rest = if self.role == Guesser && reply == 0 {
                (0, 0)
            } else {
                self.best(guesses, &open)?
            };
            Some((u64::max(worst, cost + rest.0), total + cost * open.len() as u64 + rest.1))
        })
    }
}

fn agrees_with_brute_force(game: &GameKind, role: Role, range: Range, depth: usize) {
    let optimum = game.optimum(role, range);
    let (worst, total) = BruteForce { game, role, range, depth }
        .best(&[], &scenarios(game, range, depth as u32))
        .unwrap();
    let total = (game.lies() == 0).then_some(total.into());
    assert_eq!((optimum.worst, optimum.total), (Some(worst), total), "{game:?}, {role} on {range}");
}

#[test]
fn hot_cold_and_liar_agree_with_brute_force() {
    for max in 1..=7 {
        agrees_with_brute_force(&HOT_COLD, Solver, Range { min: 1, max }, 4);
    }
    for lies in 1..=3 {
        for max in 1..=4 {
            for role in [Solver, Guesser] {
                agrees_with_brute_force(&liar(lies), role, Range { min: 1, max }, 4);
            }
        }
    }
    agrees_with_brute_force(&liar(1), Solver, Range { min: 1, max: 6 }, 4);
}

proptest! {
    #![proptest_config(seeded_cases())]

    #[test]
    fn costs_and_limits_agree_with_brute_force(
        (too_high, too_low, correct) in (0..6u64, 0..6u64, 0..9u64),
        by_guess in prop::bool::weighted(0.25),
        limit in prop::option::of(1..4u64),
        (min, size) in (0..5i64, 1..=8i64),
        role in prop::sample::select(&[Solver, Guesser][..]),
    ) {
        let cost = if by_guess { Cost::Guess } else { Cost::ByReply { too_high, too_low, correct } };
        agrees_with_brute_force(&higher_lower(limit, cost), role, Range { min, max: min + size - 1 }, 8);
    }

    #[test]
    fn what_is_possible_is_what_could_have_given_these_replies(
        game in prop::sample::select(vec![GameKind::default(), HOT_COLD, liar(1), liar(2)]),
        min in prop_oneof![Just(i64::MIN), Just(i64::MAX - 9), Just(-5)],
        offsets in prop::collection::vec(0..10i64, 1..6),
        chosen: prop::sample::Index,
    ) {
        let range = Range { min, max: min + 9 };
        let guesses: Vec<i64> = offsets.iter().map(|offset| min + offset).collect();
        let all = scenarios(&game, range, guesses.len() as u32);
        let replies = |scenario| rulings(&game, range, scenario, &guesses).iter().map(|ruling| ruling.reply).collect::<Vec<_>>();
        let given = replies(*chosen.get(&all));
        let mut possible = Possible::all(range);
        for (made, (&guess, &reply)) in guesses.iter().zip(&given).enumerate() {
            let previous = guesses[..made].last().copied();
            let played = Move { number: made + 1, guess, previous, reply: Some(reply), cost: 1, is_lie: false, broke: None };
            possible = game.narrow(&possible, &played, reply).unwrap();
        }
        let fits = |&number: &i64| all.iter().any(|&scenario| scenario.number() == number && replies(scenario) == given);
        let listed = possible.0.iter().flat_map(|stretch| stretch.range.min..=stretch.range.max);
        prop_assert_eq!(listed.collect::<Vec<_>>(), (range.min..=range.max).filter(fits).collect::<Vec<_>>());
    }
}
