//! Whom a part of a download is credited to. Moodle numbers a group's folder by the group, and that
//! number may be some student's too.

use std::collections::{BTreeMap, BTreeSet};

use super::site_names::Named;
use crate::contest::{Roster, TeamId};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owner {
    Team(TeamId),
    /// A group's name as its folder spells it, and its number.
    Group(String, Option<TeamId>),
}

pub struct Owners<'a> {
    roster: &'a Roster,
    /// For each name as a folder spells it: the groups that have that name, and their members.
    groups: BTreeMap<String, BTreeMap<&'a str, Vec<TeamId>>>,
}

impl<'a> Owners<'a> {
    /// `names` are those of the download's folders.
    pub fn new(roster: &'a Roster, names: &BTreeSet<String>) -> Owners<'a> {
        let mut names: BTreeSet<String> = names.iter().map(|name| as_in_a_folder(name)).collect();
        for team in &roster.teams {
            names.remove(&as_in_a_folder(&team.name));
        }
        names.remove("");
        let rows =
            roster.sheet.groups(|cell| !names.is_empty() && names.contains(&as_in_a_folder(cell)));
        let mut groups = BTreeMap::<_, BTreeMap<_, Vec<_>>>::new();
        for (team, group) in rows.filter(|(_, group)| !group.trim().is_empty()) {
            let namesakes = groups.entry(as_in_a_folder(group)).or_default();
            namesakes.entry(group.trim()).or_default().push(team.clone());
        }
        Owners { roster, groups }
    }

    pub fn of(&self, Named { team, name, .. }: &Named) -> Owner {
        let group = name.as_deref().map(as_in_a_folder).unwrap_or_default();
        let Some(team) = team else { return Owner::Group(group, None) };
        let Some(name) = name else { return Owner::Team(team.clone()) };
        // Before Moodle 4.1, each member of a group had a folder under their own name and number.
        let is_student = self.is_named_for(team, name);
        let is_group = self.groups.contains_key(&group) || (!self.groups.is_empty() && !is_student);
        if is_group { Owner::Group(group, Some(team.clone())) } else { Owner::Team(team.clone()) }
    }

    fn is_named_for(&self, id: &TeamId, name: &str) -> bool {
        let Some(team) = self.roster.by_id(id) else { return false };
        if team.name != team.id.spelling() {
            return self.other_name(id, name).is_none();
        }
        // Under anonymous grading, a student's folder has the same word as the sheet: "Participant".
        let identifier = self.roster.sheet.first_identifier().unwrap_or_default();
        !words(name).is_disjoint(&words(identifier))
    }

    /// `None` unless exactly one group has this name.
    pub fn members(&self, group: &str) -> Option<&[TeamId]> {
        let namesakes = self.groups.get(group).filter(|namesakes| namesakes.len() == 1)?;
        namesakes.values().next().map(Vec::as_slice)
    }

    /// The roster's name for this team, if it has no word in common with the download's.
    pub fn other_name(&self, id: &TeamId, name: &str) -> Option<&str> {
        let team = self.roster.by_id(id).filter(|team| team.name != team.id.spelling())?;
        let in_download = words(name);
        let on_roster = words(&team.name);
        // Two names without any word are disjoint, but do not differ.
        if in_download == on_roster || !in_download.is_disjoint(&on_roster) {
            return None;
        }
        Some(&team.name)
    }
}

/// Moodle escapes a name as HTML, turns `_` into a space, and drops what a file's name may not have.
fn as_in_a_folder(name: &str) -> String {
    let unescaped = name.replace("amp;", "").replace("lt;", "").replace("gt;", "");
    let cleaned = unescaped.replace('_', " ").replace(|sign| "&<>\"`|':\\/*?".contains(sign), "");
    TeamId::new(&cleaned).map(|id| id.key().into()).unwrap_or_default()
}

fn words(name: &str) -> BTreeSet<String> {
    let name = as_in_a_folder(name);
    let words = name.split(|letter: char| !letter.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(Into::into).collect()
}
