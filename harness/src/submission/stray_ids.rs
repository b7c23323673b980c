//! Checks the team ids in the contest file. One that is nobody's is most likely misspelt.

use std::collections::BTreeMap;

use super::Entrants;
use crate::common::error::{Error, Result};
use crate::common::text;
use crate::contest::{Contest, TeamId};

impl Entrants {
    pub fn refuse_objections(&self) -> Result<()> {
        if self.objections.is_empty() {
            return Ok(());
        }
        Err(Error::Input(self.objections.join("\n")))
    }

    pub fn apply_team_terms(&mut self, contest: &Contest) {
        for (id, terms) in &contest.team_terms {
            if let Some(team) = self.teams.get_mut(id) {
                team.is_hidden |= terms.is_hidden;
            } else if self.roster.is_some() {
                self.objections.push(self.no_such_team("a [[team]] table", id));
            } else {
                // Without a roster this is only a warning, since the team's file may be still to
                // come.
                self.warnings.push(format!(
                    "a [[team]] table is for `{id}`, but no team has that id, so it does nothing"
                ));
            }
        }
    }

    pub fn check_adjustments(&self, contest: &Contest) -> Result<()> {
        let mut ids = contest.adjustments.iter().map(|adjustment| &adjustment.team);
        match ids.find(|id| !self.teams.contains_key(id)) {
            Some(stray) => Err(Error::Input(self.no_such_team("an [[adjustment]]", stray))),
            None => Ok(()),
        }
    }

    /// Notes each team off the roster that only one `[[entry]]` names. `with_work` has the teams
    /// that have anything on disk.
    pub(super) fn note_lone_entries<'a>(
        &mut self,
        contest: &Contest,
        with_work: impl Iterator<Item = &'a TeamId>,
    ) {
        let Some(roster) = &self.roster else { return };
        let mut entries = BTreeMap::<&TeamId, usize>::new();
        for entry in &contest.entries {
            *entries.entry(&entry.team).or_default() += 1;
        }
        for (id, count) in entries {
            if count == 1 && roster.matching(id).is_empty() && !contest.team_terms.contains_key(id)
            {
                self.lone_entries.insert(id.clone());
            }
        }
        for id in with_work {
            self.lone_entries.remove(id);
        }
    }

    /// Objects to each lone entry, unless its team has uploaded something.
    pub fn check_lone_entries<'a>(&mut self, uploaders: impl Iterator<Item = &'a TeamId>) {
        for id in uploaders {
            self.lone_entries.remove(id);
        }
        for id in &self.lone_entries {
            let mistake = self.no_such_team("an [[entry]]", id);
            self.objections.push(format!("{mistake} If it is meant, give it a [[team]] table."));
        }
    }

    fn no_such_team(&self, what: &str, stray: &TeamId) -> String {
        let others = self.teams.keys().filter(|id| *id != stray);
        let ids: Vec<&str> = others.map(TeamId::spelling).collect();
        let named = self.roster.as_ref().and_then(|roster| roster.matching(stray).first().copied());
        let cure = match (named, text::nearest(stray.spelling(), &ids)) {
            (Some(team), _) => format!("give the id, such as `{}`, not the name.", team.id),
            (None, Some(nearest)) => format!("did you mean `{nearest}`?"),
            (None, None) => "give the id of a team on the roster or with a submission.".into(),
        };
        format!("{what} is for `{stray}`, but there is no such team; {cure}")
    }
}
