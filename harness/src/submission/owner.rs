//! Whom a part of a download is credited to. Moodle numbers a group's folder by the group, and that
//! number may be some student's too.

use std::collections::{BTreeMap, BTreeSet};

use super::site_names::Named;
use crate::contest::{Roster, TeamId};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owner {
    Team(TeamId),
    /// Its name as a folder has it, and its number.
    Group(String, Option<TeamId>),
}

pub struct Owners<'a> {
    roster: &'a Roster,
    /// Under each name as a folder has it: the groups that have it, and their members.
    groups: BTreeMap<String, BTreeMap<&'a str, Vec<TeamId>>>,
}

impl<'a> Owners<'a> {
    pub fn new(roster: &'a Roster) -> Owners<'a> {
        let mut groups = BTreeMap::<_, BTreeMap<_, Vec<_>>>::new();
        for (team, group) in roster.sheet.groups().filter(|(_, group)| !group.trim().is_empty()) {
            let namesakes = groups.entry(as_in_a_folder(group)).or_default();
            namesakes.entry(group.trim()).or_default().push(team.clone());
        }
        Owners { roster, groups }
    }

    pub fn of(&self, Named { team, name, .. }: &Named) -> Owner {
        let group = name.as_deref().map(as_in_a_folder).unwrap_or_default();
        let Some(team) = team else { return Owner::Group(group, None) };
        // Before Moodle 4.1, each member had a folder of their own.
        let is_group = name.as_ref().is_some_and(|name| {
            let is_student =
                self.roster.by_id(team).is_some() && self.other_name(team, name).is_none();
            self.groups.contains_key(&group) || !self.groups.is_empty() && !is_student
        });
        if is_group { Owner::Group(group, Some(team.clone())) } else { Owner::Team(team.clone()) }
    }

    /// `None` unless exactly one group has this name.
    pub fn members(&self, group: &str) -> Option<&[TeamId]> {
        let namesakes = self.groups.get(group).filter(|namesakes| namesakes.len() == 1)?;
        namesakes.values().next().map(Vec::as_slice)
    }

    /// The roster's name for this team, if it has no word in common with the download's.
    pub fn other_name(&self, id: &TeamId, name: &str) -> Option<&str> {
        let team = self.roster.by_id(id).filter(|team| team.name != team.id.spelling())?;
        let (theirs, ours) = (words(name), words(&team.name));
        (theirs != ours && theirs.is_disjoint(&ours)).then_some(&team.name)
    }
}

/// Moodle escapes a name as HTML, turns `_` into a space, and drops what a file's name may not have.
fn as_in_a_folder(name: &str) -> String {
    let unescaped =
        ["amp;", "lt;", "gt;"].iter().fold(name.to_owned(), |name, end| name.replace(end, ""));
    let cleaned = unescaped.replace('_', " ").replace(|sign| "&<>\"`|':\\/*?".contains(sign), "");
    TeamId::new(&cleaned).map(|id| id.key().into()).unwrap_or_default()
}

fn words(name: &str) -> BTreeSet<String> {
    let name = as_in_a_folder(name);
    let words = name.split(|letter: char| !letter.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(Into::into).collect()
}
