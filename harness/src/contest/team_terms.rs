//! A `[[team]]` table: what holds for one team alone.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::Deserialize;
use toml::Spanned;

use super::mistake::Mistake;
use super::values::{self, Checked, Field, optional, required};
use super::{Contest, Schedule, TeamId};

#[derive(Clone, Copy, Debug)]
pub struct TeamTerms {
    pub is_hidden: bool,
    pub end: Option<Timestamp>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[team]] table")]
pub struct RawTeam {
    id: Option<Field>,
    hidden: Option<Field>,
    end: Option<Field>,
}

/// `live` is as the file gives it, with no default for `reveal`.
pub fn read(tables: &[Spanned<RawTeam>], live: &Schedule) -> Checked<BTreeMap<TeamId, TeamTerms>> {
    let mut all = BTreeMap::new();
    for table in tables {
        let raw = table.get_ref();
        let id = values::team(required(&raw.id, table.span(), "id = \"jury\"")?)?;
        let terms = TeamTerms {
            is_hidden: optional(&raw.hidden, values::boolean)?.unwrap_or_default(),
            end: optional(&raw.end, |field| team_end(field, live))?,
        };
        if all.insert(id.clone(), terms).is_some() {
            return Err(Mistake::new(
                table.span(),
                format!("`{id}` has a second [[team]] table"),
                "merge the two",
            ));
        }
    }
    Ok(all)
}

fn team_end(field: &Field, live: &Schedule) -> Checked<Timestamp> {
    let end = values::timestamp(field)?;
    if live.reveal.is_some_and(|reveal| end > reveal) {
        let cause = "this team's `end` is after `reveal`, so it would see the secrets in time";
        return Err(Mistake::new(field.span(), cause, "move `reveal` later"));
    }
    if !live.has_started(end) {
        let cause = "this team's `end` is before `start`";
        return Err(Mistake::new(field.span(), cause, "move it later"));
    }
    Ok(end)
}

impl Contest {
    /// The team's own end, if that is later than the contest's. An earlier one has no effect.
    pub fn own_end(&self, team: &TeamId) -> Option<Timestamp> {
        let common = self.live.end?;
        self.team_terms.get(team)?.end.filter(|&own| own > common)
    }

    pub fn schedule_of(&self, team: &TeamId) -> Schedule {
        Schedule { end: self.own_end(team).or(self.live.end), ..self.live }
    }

    /// When the contest has ended for every team.
    pub fn last_end(&self) -> Option<Timestamp> {
        let contests_end = self.live.end?;
        let teams_ends = self.team_terms.values().filter_map(|terms| terms.end);
        teams_ends.chain([contests_end]).max()
    }
}
