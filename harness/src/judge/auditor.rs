//! Grades an auditor, one case to a process.

use super::ending::Stop;
use super::game::{GameRunner, PlayerEnd};
use super::{Progress, Record, Usage};
use crate::common::error::Result;
use crate::rules::{Case, Conduct, Ending, Failure, Game, Group, Groups, Totals};
use crate::sandbox::{Message, Received};

/// The witness is the first lost one of `cases`, unless a later one passes a limit.
pub fn grade(
    mut runner: GameRunner,
    cases: Vec<Case>,
    on_progress: &dyn Fn(Progress),
) -> Result<Record, Failure> {
    let (mut totals, all) = (Totals::default(), cases.len());
    // The first of each group.
    let mut lost: Vec<(Group, Game)> = Vec::new();
    for case in cases {
        let (conduct, ending, output) = runner.conduct(&|player| Ok(observe(player, &case)?))?;
        let (group, game) = (case.group(), case.into_game(ending, conduct, output));
        let (is_lost, stops) = (!game.verdict.is_ok(), game.verdict.stops_submission());
        totals.counts.games += 1;
        totals.counts.lost += u64::from(is_lost);
        on_progress(Progress { played: totals.counts.games as usize, games: all, pass: 1 });
        if stops || is_lost && totals.witness.is_none() || all == 1 {
            totals.witness = Some(game.clone());
        }
        if is_lost && lost.iter().all(|(known, _)| *known != group) {
            lost.push((group, game));
        }
        if stops {
            break;
        }
    }
    let (groups, mut lost_cases): (Vec<Group>, Vec<Game>) = lost.into_iter().unzip();
    lost_cases.retain(|game| totals.witness.as_ref() != Some(game));
    (totals.counts.lost_groups, totals.counts.reproducible) = (Groups::of(&groups), true);
    let mut record = Record::of_games(totals, Usage::new(runner.spent.cpu, runner.peak_memory));
    record.detail.lost_cases = lost_cases;
    Ok(record)
}

pub fn hand_over(player: &mut impl PlayerEnd, case: &Case) {
    let head = [case.range.min, case.range.max, case.secret, case.guesses.len() as i64];
    player.send_numbers(&[&head[..], &case.guesses].concat());
}

/// The first of its two calls that goes wrong, or else the first.
pub fn observe(player: &mut impl PlayerEnd, case: &Case) -> Result<(Conduct, Stop)> {
    let is_right = |stop: &Stop| matches!(stop, Stop::Decided(ending) if *ending == Ending::WON);
    hand_over(player, case);
    let first = observe_call(player, case, false)?;
    if !is_right(&first.1) {
        return Ok(first);
    }
    player.send_numbers(&[0]);
    let second = observe_call(player, case, true)?;
    Ok(if is_right(&second.1) { first } else { second })
}

fn observe_call(
    player: &mut impl PlayerEnd,
    case: &Case,
    is_second_call: bool,
) -> Result<(Conduct, Stop)> {
    let unknown = Conduct { is_second_call, ..Conduct::default() };
    let mut conduct = unknown.clone();
    // The launcher sends no more notes than this.
    for notes in 0..4 * case.guesses.len() + 16 {
        let note = match player.receive()? {
            Received::Message(Message::Note(note)) => note,
            Received::Message(Message::Finished) => {
                let ending = case.grade(&conduct);
                return Ok((conduct, Stop::Decided(ending)));
            }
            other => return Ok((unknown, Stop::at(other, is_second_call || notes > 0))),
        };
        match note.split_at_checked(1) {
            Some(("A", arguments)) => conduct.arguments = Some(arguments.into()),
            Some(("S", starts)) => conduct.restarts = starts != "1",
            Some(("R", reply)) => conduct.replies.push(reply.into()),
            Some(("I", item)) => conduct.items.push(item.into()),
            Some(("V", value)) => conduct.instead = Some(value.into()),
            Some(("P", _)) => conduct.printed = true,
            _ => break,
        }
    }
    Ok((unknown, Stop::at(Received::Garbage, true)))
}
