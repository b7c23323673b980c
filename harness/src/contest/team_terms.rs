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
    let own_end = |field: &Field| match values::timestamp(field)? {
        end if live.reveal.is_some_and(|reveal| end > reveal) => Err(Mistake::new(
            field.span(),
            "this team's `end` is after `reveal`, so it would see the secrets in time",
            "move `reveal` later",
        )),
        end if !live.has_started(end) => {
            Err(Mistake::new(field.span(), "this team's `end` is before `start`", "move it later"))
        }
        end => Ok(end),
    };
    let mut all = BTreeMap::new();
    for table in tables {
        let raw = table.get_ref();
        let id = values::team(required(&raw.id, table.span(), "id = \"jury\"")?)?;
        let terms = TeamTerms {
            is_hidden: optional(&raw.hidden, values::boolean)?.unwrap_or_default(),
            end: optional(&raw.end, own_end)?,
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

impl Contest {
    /// It only ever extends the contest's.
    pub fn own_end(&self, team: &TeamId) -> Option<Timestamp> {
        let common = self.live.end?;
        self.team_terms.get(team)?.end.filter(|&own| own > common)
    }

    pub fn schedule_of(&self, team: &TeamId) -> Schedule {
        Schedule { end: self.own_end(team).or(self.live.end), ..self.live }
    }

    /// When the contest has ended for every team.
    pub fn last_end(&self) -> Option<Timestamp> {
        Some(self.team_terms.values().filter_map(|terms| terms.end).fold(self.live.end?, Ord::max))
    }
}
