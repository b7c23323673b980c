use std::cmp::Reverse;

use proptest::prelude::*;

use super::*;
use crate::judge::Record;
use crate::rules::{Counts, Failure, Role, Verdict};

/// A submission to the built-in solver problem; `None` lost a game.
fn graded(team: &str, counts: Option<Counts>, second: Option<i64>) -> Graded {
    let mut summary = Record::from(Failure::load("")).summary;
    summary.verdict = if counts.is_some() { Verdict::Ok } else { Verdict::Crash };
    summary.counts = counts.unwrap_or_default();
    let arrived = second.map(|second| Timestamp::from_second(second).unwrap());
    let submission = Submission { arrived, ..Submission::example(team) };
    Graded { submission, job: None, summary: Some(summary) }
}

fn won(worst: u64, total: u64, strange: u64, reproducible: bool) -> Option<Counts> {
    Some(Counts {
        games: 360,
        lost: 0,
        worst,
        total: total.into(),
        strange,
        worst_strange: strange,
        reproducible,
        ..Counts::default()
    })
}

fn ranked<T>(all: &[Graded], frozen_at: Option<i64>, read: impl Fn(&Standing) -> T) -> Vec<T> {
    let contest = Contest::built_in(Role::Solver);
    let ids = all.iter().map(|graded| graded.submission.team.clone());
    let teams: Vec<Team> = ids.map(Team::unnamed).collect();
    let frozen_at = frozen_at.map(|second| Timestamp::from_second(second).unwrap());
    Standings::of(&contest, teams.iter(), all, |_| frozen_at).rows.iter().map(read).collect()
}

#[test]
fn each_key_decides_in_turn_and_equal_teams_share_a_rank() {
    let all = [
        graded("random", won(8, 2558, 0, false), None),
        graded("strange", won(8, 2558, 1, true), None),
        graded("deep", won(9, 2558, 0, true), None),
        graded("wide", won(8, 2559, 0, true), None),
        graded("late", won(8, 2558, 0, true), Some(5)),
        graded("Twin", won(8, 2558, 0, true), None),
        graded("best", won(8, 2558, 0, true), None),
        graded("slow", won(361, 9999, 0, true), None),
        graded("broken", None, None),
    ];
    let order = ranked(&all, None, |row| format!("{} {}", row.rank.unwrap(), row.team.id));
    assert_eq!(
        order.join(", "),
        "1 best, 1 Twin, 3 late, 4 wide, 5 deep, 6 strange, 7 random, 8 slow, 9 broken"
    );
    let deciders = ranked(&all, None, |row| row.deciders.clone());
    assert_eq!(deciders[3], [Figure::WorstExcess(0), Figure::MeanExcess(2_777_777)]);
    assert_eq!(deciders[8], [Figure::Solved(Reverse(0))]);
}

#[test]
fn the_best_and_then_earliest_upload_counts_unless_the_freeze_hides_it() {
    let (plain, optimal) = (won(9, 2738, 0, true), won(8, 2558, 0, true));
    let uploads = [(plain, 2), (plain, 1), (optimal, 4), (optimal, 3), (None, 5)];
    let all = uploads.map(|(counts, second)| graded("a", counts, Some(second)));
    let counted = |frozen_at| {
        ranked(&all, frozen_at, |row| {
            row.counted[0].unwrap().graded.submission.arrived.unwrap().as_second()
        })
    };
    assert_eq!((counted(None), counted(Some(2))), (vec![3], vec![1]));
}

proptest! {
    #![proptest_config(crate::rules::seeded_cases())]

    #[test]
    fn a_rank_is_one_more_than_the_number_of_better_teams_in_any_order_of_input(
        results in prop::collection::vec(prop::option::of((8..12u64, 2558..2560u64, 0..2u64, any::<bool>())), 1..12),
    ) {
        let counts = |result: &Option<_>| result.and_then(|(worst, total, strange, same)| won(worst, total, strange, same));
        let mut all: Vec<Graded> = results.iter().enumerate().map(|(team, result)| graded(&team.to_string(), counts(result), None)).collect();
        let merit = |team: usize| results[team].map(|(worst, total, strange, same)| (worst <= 10, same, Reverse((strange, worst, total))));
        let read = |row: &Standing| (row.team.id.key().parse::<usize>().unwrap(), row.rank.unwrap());
        let ranks = ranked(&all, None, read);
        for &(team, rank) in &ranks {
            prop_assert_eq!(rank, 1 + (0..results.len()).filter(|&other| merit(other) > merit(team)).count());
        }
        all.reverse();
        prop_assert_eq!(ranked(&all, None, read), ranks);
    }
}
