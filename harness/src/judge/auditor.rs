//! Grades an auditor, one case to a process.

use super::ending::Stop;
use super::game::{GameRunner, PlayerEnd};
use super::{Detail, Findings, Progress, Record, Usage};
use crate::common::error::Result;
use crate::rules::{Case, Conduct, Counts, Ending, Failure, Group, Groups, PlayedCase, Witness};
use crate::sandbox::{Message, Player, Received};

/// The witness is the first lost one of `cases`, unless a later one passes a limit.
pub fn grade(
    mut runner: GameRunner,
    cases: Vec<Case>,
    on_progress: &dyn Fn(Progress),
) -> Result<Record, Failure> {
    let all = cases.len();
    let mut counts = Counts { reproducible: true, ..Counts::default() };
    let mut witness = None;
    let mut first_of_each_group: Vec<PlayedCase> = Vec::new();
    let mut lost_groups: Vec<Group> = Vec::new();
    for case in cases {
        let (conduct, ending, output) = runner.conduct(&|launcher, budget| {
            let mut player = Player::start(launcher, budget)?;
            let (conduct, stop) = observe(&mut player, &case)?;
            Ok((conduct, stop, player.finish()?))
        })?;
        let (group, is_lost, stops) =
            (case.group(), !ending.is_win(), ending.verdict.stops_submission());
        let played = PlayedCase { case, conduct, ending, output };
        counts.games += 1;
        counts.lost += u64::from(is_lost);
        on_progress(Progress { played: counts.games as usize, games: all, pass: 1 });
        if stops || is_lost && witness.is_none() || all == 1 {
            witness = Some(played.clone());
        }
        if is_lost && !lost_groups.contains(&group) {
            lost_groups.push(group);
            first_of_each_group.push(played);
        }
        if stops {
            break;
        }
    }
    first_of_each_group.retain(|played| witness.as_ref() != Some(played));
    counts.lost_groups = Groups::of(&lost_groups);
    let detail = Detail { findings: Findings::Cases(first_of_each_group), ..Detail::default() };
    let usage = Usage::new(runner.spent.cpu, runner.peak_memory);
    Ok(Record::new(counts, witness.map(Witness::Case), detail, usage))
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
