//! Results that no longer stand, since a file or the rules have changed.

use std::collections::HashSet;

use super::Graded;
use crate::common::error::Result;
use crate::contest::Contest;
use crate::store::{Latest, Store};

/// Those of `graded` that were judged before, and must be again. What was never judged only waits.
pub fn stale<'a>(
    contest: &Contest,
    store: &Store,
    graded: &'a [Graded],
) -> Result<Vec<&'a Graded>> {
    // An older store does not say which uploads were judged, but then keeps records that fit nothing.
    let in_use: HashSet<_> = graded.iter().filter_map(Graded::stored_as).collect();
    let has_leftovers = store.records_without_history()? as usize > in_use.len();
    let mut stale = Vec::new();
    for graded in
        graded.iter().filter(|graded| graded.stored_as().is_none() && !graded.submission.is_void)
    {
        let submission = &graded.submission;
        // A file that cannot even be read has no record, and is current if it was so before.
        let outdated = |Latest { summary: before, .. }| {
            graded.summary.as_ref().is_none_or(|now| {
                graded.is_settled() && (now.verdict, now.counts) != (before.verdict, before.counts)
            })
        };
        let presumed = has_leftovers && submission.arrived.is_some() && graded.summary.is_none();
        if store.latest(&submission.team, &submission.slot(contest))?.map_or(presumed, outdated) {
            stale.push(graded);
        }
    }
    Ok(stale)
}
