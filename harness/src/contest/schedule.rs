//! The `[live]` table.

use jiff::Timestamp;
use serde::Deserialize;

use super::mistake::Mistake;
use super::values::{self, Checked, Field, optional};

/// The times of a live contest. Each is optional.
#[derive(Clone, Copy, Debug, Default)]
pub struct Schedule {
    /// The file has the table, even if it is empty.
    pub(super) is_given: bool,
    pub start: Option<Timestamp>,
    pub freeze: Option<Timestamp>,
    pub end: Option<Timestamp>,
    /// The latest of the contest's and the teams' ends, unless the file gives its own.
    pub reveal: Option<Timestamp>,
}

impl Schedule {
    pub fn has_started(&self, now: Timestamp) -> bool {
        self.start.is_none_or(|start| now >= start)
    }

    pub fn has_ended(&self, now: Timestamp) -> bool {
        self.end.is_some_and(|end| now > end)
    }

    pub fn is_revealed(&self, now: Timestamp) -> bool {
        self.reveal.is_some_and(|reveal| now >= reveal)
    }

    /// Whether the coach names better moves to a team. In a race they would give the solution away.
    pub fn shows_better_moves(&self, now: Timestamp) -> bool {
        !self.is_given || self.is_revealed(now)
    }

    /// While the public view is frozen: the time after which it leaves uploads out.
    pub fn frozen_at(&self, now: Timestamp) -> Option<Timestamp> {
        self.freeze.filter(|&freeze| now >= freeze && !self.is_revealed(now))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [live] table")]
pub struct RawSchedule {
    start: Option<Field>,
    freeze: Option<Field>,
    end: Option<Field>,
    reveal: Option<Field>,
    pub board: Option<Field>,
}

pub fn read(raw: &RawSchedule) -> Checked<Schedule> {
    let time = |field| optional(field, values::timestamp);
    let schedule = Schedule {
        is_given: true,
        start: time(&raw.start)?,
        freeze: time(&raw.freeze)?,
        end: time(&raw.end)?,
        reveal: time(&raw.reveal)?,
    };
    let mut previous = None;
    let in_order = [
        ("start", &raw.start),
        ("freeze", &raw.freeze),
        ("end", &raw.end),
        ("reveal", &raw.reveal),
    ];
    for (key, field) in in_order {
        let Some(field) = field else { continue };
        let at = values::timestamp(field)?;
        if let Some((earlier_key, earlier)) = previous
            && at < earlier
        {
            let cure = "keep the order start, freeze, end, reveal";
            return Err(Mistake::new(
                field.span(),
                format!("`{key}` is before `{earlier_key}`"),
                cure,
            ));
        }
        previous = Some((key, at));
    }
    if let Some(field) = &raw.freeze
        && schedule.end.is_none()
        && schedule.reveal.is_none()
    {
        return Err(Mistake::new(
            field.span(),
            "the board would stay frozen for ever",
            "add `end` or `reveal`",
        ));
    }
    Ok(schedule)
}
