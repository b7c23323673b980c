//! The coach, against a search of every position that shares no code with it.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use proptest::prelude::*;

use super::tests::{HOT_COLD, higher_lower, liar};
use super::*;
use crate::rules::Role::{Guesser, Solver};
use crate::rules::{
    Better, COACHED_MOVES, Ending, Game, GamePlan, GameState, Limits, Secret, Slip, seeded_cases,
};

const NEVER: u64 = u64::MAX;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Known {
    /// Each secret that fits, with the lies that it needs.
    open: Vec<(i64, usize)>,
    previous: Option<i64>,
    too_highs: u64,
    is_found: bool,
}

/// Tries every guess in the range, and one on each side of it, in every position.
struct BruteForce<'a> {
    play: &'a GamePlan,
    needs: BTreeMap<Known, u64>,
}

impl BruteForce<'_> {
    fn new(play: &GamePlan) -> BruteForce<'_> {
        let mut search = BruteForce { play, needs: BTreeMap::new() };
        let mut to_do = vec![search.start()];
        let mut moves = Vec::new();
        while let Some(known) = to_do.pop() {
            if search.needs.contains_key(&known) {
                continue;
            }
            search.needs.insert(known.clone(), if search.may_stop(&known) { 0 } else { NEVER });
            for guess in play.range.min - 1..=play.range.max + 1 {
                let outcomes = search.outcomes(&known, guess);
                to_do.extend(outcomes.values().map(|(_, next)| next.clone()));
                moves.push((known.clone(), outcomes));
            }
        }
        moves.sort_by_key(|(known, _)| known.open.len());
        loop {
            let mut has_changed = false;
            for (known, outcomes) in &moves {
                let worst = search.worst(outcomes);
                if worst < search.needs[known] {
                    search.needs.insert(known.clone(), worst);
                    has_changed = true;
                }
            }
            if !has_changed {
                return search;
            }
        }
    }

    fn start(&self) -> Known {
        let open = (self.play.range.min..=self.play.range.max).map(|secret| (secret, 0)).collect();
        Known { open, previous: None, too_highs: 0, is_found: false }
    }

    fn may_stop(&self, known: &Known) -> bool {
        if self.play.role == Guesser { known.is_found } else { known.open.len() == 1 }
    }

    /// The cost and the next position, by reply. A foul has none.
    fn outcomes(&self, known: &Known, guess: i64) -> BTreeMap<i32, (u64, Known)> {
        let (limit, cost) = match &self.play.game {
            GameKind::HigherLower(game) => (game.too_high_limit, game.cost),
            _ => (None, Cost::default()),
        };
        let is_hot_cold = self.play.game == HOT_COLD;
        let mut outcomes = BTreeMap::new();
        if limit == Some(known.too_highs) || is_hot_cold && !self.play.range.contains(guess) {
            return outcomes;
        }
        for &(secret, lies) in &known.open {
            let truth = match known.previous {
                Some(previous) => ((previous - secret).abs() - (guess - secret).abs()).signum(),
                None if is_hot_cold => 0,
                None => (guess - secret).signum(),
            } as i32;
            let mut replies = vec![(truth, lies)];
            if truth != 0 && lies < self.play.game.lies() {
                replies.push((-truth, lies + 1));
            }
            for (reply, lies) in replies {
                let cost = match cost {
                    Cost::Guess => guess.unsigned_abs(),
                    Cost::ByReply { too_high, too_low, correct } => {
                        [too_low, correct, too_high][(reply + 1) as usize]
                    }
                };
                let next = Known {
                    open: Vec::new(),
                    previous: is_hot_cold.then_some(guess),
                    too_highs: known.too_highs + u64::from(limit.is_some() && reply == 1),
                    is_found: self.play.role == Guesser && (known.is_found || reply == 0),
                };
                outcomes.entry(reply).or_insert((cost, next)).1.open.push((secret, lies));
            }
        }
        outcomes
    }

    fn worst(&self, outcomes: &BTreeMap<i32, (u64, Known)>) -> u64 {
        let totals = outcomes.values().map(|(cost, next)| cost.saturating_add(self.needs[next]));
        totals.max().unwrap_or(NEVER)
    }

    fn needs_with(&self, known: &Known, guess: i64) -> u64 {
        self.worst(&self.outcomes(known, guess))
    }

    /// A whole game of a player that always wins. It is careless in the first `careless` moves.
    fn game(&self, scenario: Scenario, seed: u64, careless: usize) -> Game {
        let mut state = GameState::new(self.play, scenario, None, 0);
        let mut known = self.start();
        loop {
            let is_careless = state.guesses().len() < careless;
            let dice = BuildHasherDefault::<DefaultHasher>::new().hash_one((seed, state.guesses()));
            let mut guesses: Vec<i64> = (self.play.range.min..=self.play.range.max).collect();
            if is_careless {
                guesses.retain(|&guess| self.needs_with(&known, guess) < NEVER);
            } else {
                let is_open = |guess: i64| known.open.iter().any(|&(secret, _)| secret == guess);
                guesses.retain(|&guess| {
                    (self.play.game == HOT_COLD || is_open(guess))
                        && self.needs_with(&known, guess) == self.needs[&known]
                });
            }
            if self.may_stop(&known) && (!is_careless || guesses.is_empty()) {
                return state.into_game(Ending::WON);
            }
            let guess = guesses[dice as usize % guesses.len()];
            let reply = state.guess(guess).unwrap().unwrap();
            known = self.outcomes(&known, guess).remove(&reply).unwrap().1;
        }
    }
}

fn plan(game: GameKind, role: Role, min: i64, max: i64) -> GamePlan {
    let limits = Limits { queries: u64::MAX, ..Limits::default() };
    GamePlan { game, role, range: Range { min, max }, limits, ..GamePlan::example() }
}

fn small_plans() -> impl Strategy<Value = GamePlan> {
    let by_reply = (0..5u64, 0..5u64, 0..7u64)
        .prop_map(|(too_high, too_low, correct)| Cost::ByReply { too_high, too_low, correct });
    let costs = prop_oneof![Just(Cost::default()), Just(Cost::Guess), by_reply];
    let truthful =
        (prop::option::of(1..6u64), costs).prop_map(|(limit, cost)| higher_lower(limit, cost));
    let games = prop_oneof![
        6 => (truthful, 1..=10i64),
        1 => (Just(HOT_COLD), 1..=8i64),
        1 => (Just(liar(1)), 1..=7i64),
        1 => ((2..=3usize).prop_map(liar), 1..=4i64),
    ];
    (games, 0..4i64, any::<bool>()).prop_map(|((game, size), min, guesses)| {
        let role = if guesses && game != HOT_COLD { Guesser } else { Solver };
        plan(game, role, min, min + size - 1)
    })
}

/// The game stops at a foul.
fn played(play: &GamePlan, scenario: Scenario, guesses: impl IntoIterator<Item = i64>) -> Game {
    let mut state = GameState::new(play, scenario, None, 0);
    for guess in guesses {
        if let Err(ending) = state.guess(guess).unwrap() {
            return state.into_game(ending);
        }
    }
    state.into_game(Ending::WON)
}

fn slips_of(
    play: &GamePlan,
    secret: i64,
    guesses: impl IntoIterator<Item = i64>,
) -> Option<Vec<Slip>> {
    let game = played(play, Secret::Fixed(secret).into(), guesses);
    play.game.solve(play.role, play.range).slips(play, &game)
}

proptest! {
    #![proptest_config(seeded_cases())]

    #[test]
    fn slips_are_those_that_brute_force_finds(
        play in small_plans(),
        games in prop::collection::vec(
            (0..99i64, prop::collection::btree_set(1..7u32, 0..4), prop::collection::vec(0..999i64, 1..9)),
            20,
        ),
    ) {
        let search = BruteForce::new(&play);
        let solution = play.game.solve(play.role, play.range);
        let (optimum, size) = (search.needs[&search.start()], play.range.size() as i64);
        for (secret, lies, offsets) in games {
            let scenario = Secret::Fixed(play.range.min + secret % size).into();
            let scenario = lies.into_iter().take(play.game.lies()).fold(scenario, Scenario::with_lie);
            let game = played(&play, scenario, offsets.iter().map(|offset| play.range.min - 1 + offset % (size + 2)));
            let mut slips = solution.slips(&play, &game).unwrap().into_iter();
            let (mut known, mut spent) = (search.start(), 0u64);
            for (made, (&guess, reply)) in game.guesses.iter().zip(game.replies()).enumerate() {
                let in_all = |rest: u64| spent.saturating_add(rest).max(optimum);
                let (before, after) = (in_all(search.needs[&known]), in_all(search.needs_with(&known, guess)));
                if after > before {
                    let slip = slips.next().unwrap();
                    prop_assert_eq!((slip.query, slip.before, slip.after.unwrap_or(NEVER)), (made + 1, before, after));
                    prop_assert_eq!(slip.better == Better::Stop, search.may_stop(&known));
                    if let Better::Guess(better) = slip.better {
                        prop_assert_eq!(search.needs_with(&known, better), search.needs[&known]);
                    }
                }
                let (cost, next) = search.outcomes(&known, guess).remove(&reply).unwrap();
                (known, spent) = (next, spent + cost);
            }
            prop_assert_eq!(slips.next(), None);
        }
    }

    #[test]
    fn a_winner_slips_in_its_costliest_game_unless_it_is_optimal_and_then_never(
        play in small_plans(),
        seed: u64,
        careless in 0..3usize,
    ) {
        let search = BruteForce::new(&play);
        let solution = play.game.solve(play.role, play.range);
        let mut to_do: Vec<Scenario> = (play.range.min..=play.range.max).map(|secret| Secret::Fixed(secret).into()).collect();
        let mut games = Vec::new();
        while let Some(scenario) = to_do.pop() {
            let game = search.game(scenario, seed, careless);
            if scenario.lies().len() < play.game.lies() {
                let later = scenario.lies().last().map_or(1, |last| last + 1)..=game.guesses.len() as u32;
                to_do.extend(later.map(|query| scenario.with_lie(query)));
            }
            games.push(game);
        }
        let worst = games.iter().map(Game::cost).max();
        for game in &games {
            let slips = solution.slips(&play, game).unwrap();
            if worst == solution.optimum.worst {
                prop_assert_eq!(slips, []);
            } else if worst == Some(game.cost()) {
                prop_assert!(!slips.is_empty(), "{:?}", game);
            }
        }
    }

    /// Counting nodes and taking the cheapest ones are two ways to the same figure.
    #[test]
    fn a_wasted_first_guess_adds_its_price_to_the_optimum_of_a_large_range(
        [too_high, too_low, correct] in prop::array::uniform3(prop_oneof![0..4u64, 0..=1_000_000u64]),
        limit in prop::option::of(prop_oneof![2..6u64, 2..3000u64]),
        max in prop_oneof![30 => 2..3000i64, 1 => Just(100_000)],
        role in prop::sample::select(&[Solver, Guesser][..]),
    ) {
        let play = plan(higher_lower(limit, Cost::ByReply { too_high, too_low, correct }), role, 1, max);
        let solution = play.game.solve(role, play.range);
        let optimum = solution.optimum.worst.unwrap();
        let slips = solution.slips(&play, &played(&play, Secret::Fixed(1).into(), [0])).unwrap();
        let figures: Vec<_> = slips.iter().map(|slip| (slip.before, slip.after)).collect();
        let expected = if too_low == 0 { vec![] } else { vec![(optimum, Some(optimum + too_low))] };
        prop_assert_eq!(figures, expected);
        if let [Slip { better: Better::Guess(better), .. }] = slips[..] {
            prop_assert_eq!(solution.slips(&play, &played(&play, Secret::Fixed(1).into(), [better])).unwrap(), []);
        }
    }
}

#[test]
fn the_widest_range_and_capped_costs_have_slips() {
    let widest = plan(GameKind::default(), Solver, i64::MIN, i64::MAX);
    assert_eq!(
        slips_of(&widest, 0, [i64::MAX, i64::MAX]).unwrap(),
        [Slip { query: 2, before: 64, after: Some(65), better: Better::Guess(-1) }]
    );
    let dearest = plan(higher_lower(None, Cost::Guess), Solver, i64::MAX - 2, i64::MAX);
    let slips = slips_of(&dearest, i64::MAX, [i64::MIN; 3]).unwrap();
    let afters: Vec<_> = slips.iter().map(|slip| slip.after).collect();
    assert_eq!(afters, [Some(u64::MAX - 1), Some(u64::MAX)]);
}

#[test]
fn the_coach_is_silent_without_an_optimum_and_far_into_a_game() {
    assert_eq!(slips_of(&plan(HOT_COLD, Solver, 1, 129), 1, [1, 1]), None);
    let plain = plan(GameKind::default(), Solver, 1, 2);
    assert_eq!(slips_of(&plain, 1, [0; COACHED_MOVES + 1]).unwrap().len(), COACHED_MOVES);
}

#[test]
fn a_stale_game_of_other_rules_does_not_trip_the_coach() {
    let old = plan(GameKind::default(), Solver, 1, 9);
    let game = played(&old, Secret::Fixed(2).into(), [99, 8, 7, -5, 2, 2, 6]);
    for rules in [HOT_COLD, liar(1), liar(2), higher_lower(Some(1), Cost::Guess)] {
        let same_range = plan(rules.clone(), Solver, 1, 9);
        let slips = rules.solve(Solver, same_range.range).slips(&same_range, &game);
        assert_eq!(slips.unwrap()[0].query, 1, "{rules:?}");
        let smaller = plan(rules.clone(), Solver, 1, 5);
        assert_eq!(rules.solve(Solver, smaller.range).slips(&smaller, &game), None);
    }
}
