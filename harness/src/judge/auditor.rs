//! Grades an auditor, one case to a process.

use super::ending::Stop;
use super::game::{GameRunner, Opponent};
use super::{Event, Record, Usage};
use crate::common::error::Result;
use crate::rules::{Case, Conduct, Counts, Groups, Totals};
use crate::sandbox::{Message, Received};
use crate::submission::Refusal;

/// The witness is the first lost one of `cases`, unless a later one passes a limit.
pub fn grade(
    mut runner: GameRunner,
    cases: Vec<Case>,
    on_event: &dyn Fn(Event),
) -> Result<Record, Refusal> {
    let (mut totals, mut lost, all) = (Totals::default(), Vec::new(), cases.len());
    for case in cases {
        let (conduct, ending, output) = runner.conduct(&|player| observe(player, &case))?;
        let (is_lost, stops) = (!ending.verdict.is_ok(), ending.verdict.stops_submission());
        lost.extend(is_lost.then(|| case.group()));
        if stops || is_lost && totals.witness.is_none() || all == 1 {
            totals.witness = Some(case.into_game(ending, conduct, output));
        }
        totals.counts.games += 1;
        on_event(Event::Played { done: totals.counts.games as usize, of: all });
        if stops {
            break;
        }
    }
    totals.counts = Counts {
        lost: lost.len() as u64,
        lost_groups: Groups::of(&lost),
        reproducible: true,
        ..totals.counts
    };
    Ok(Record::of_games(totals, Usage::new(runner.cpu, runner.peak_memory)))
}

pub fn hand_over(player: &mut impl Opponent, case: &Case) {
    let head = [case.range.min, case.range.max, case.secret, case.guesses.len() as i64];
    player.send_numbers(&[&head[..], &case.guesses].concat());
}

pub fn observe(player: &mut impl Opponent, case: &Case) -> Result<(Conduct, Stop)> {
    hand_over(player, case);
    let mut conduct = Conduct::default();
    // The launcher sends no more notes than this.
    for notes in 0..4 * case.guesses.len() + 16 {
        let note = match player.receive()? {
            Received::Message(Message::Note(note)) => note,
            Received::Message(Message::Finished) => {
                let ending = case.grade(&conduct);
                return Ok((conduct, Stop::Decided(ending)));
            }
            other => return Ok((Conduct::default(), Stop::at(other, notes > 0))),
        };
        match note.split_at_checked(1) {
            Some(("A", arguments)) => conduct.arguments = Some(arguments.into()),
            Some(("R", reply)) => conduct.replies.push(reply.into()),
            Some(("I", item)) => conduct.items.push(item.into()),
            Some(("V", value)) => conduct.instead = Some(value.into()),
            Some(("P", _)) => conduct.printed = true,
            _ => break,
        }
    }
    Ok((Conduct::default(), Stop::at(Received::Garbage, true)))
}
