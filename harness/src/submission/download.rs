//! Finds submissions in a course site's download, zipped or unpacked.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::archive::{self, Download, MAX_DOWNLOAD_ENTRIES};
use super::handed_in::{File, HandedIn};
use super::listing::list_all;
use super::litter::{self, is_litter};
use super::owner::{Owner, Owners};
use super::site_names::{self, Named};
use super::{Gap, Source, file_name};
use crate::code::not_a_file;
use crate::common::error::{Error, Result};
use crate::contest::{Contest, Group, Problem, Roster, Site, TeamId};

/// One student's part of one download.
pub struct Student {
    pub team: TeamId,
    pub name: Option<String>,
    pub attachment: Option<String>,
    pub group: Option<Group>,
    pub late: bool,
    /// For each problem that this part could be for, by its index.
    pub files: Vec<(usize, Option<File>)>,
}

/// What a contest's downloads hold.
#[derive(Default)]
pub struct Downloaded {
    pub students: Vec<Student>,
    pub on_disk: BTreeSet<PathBuf>,
    pub warnings: Vec<String>,
    pub gaps: Vec<Gap>,
}

struct Search<'a> {
    contest: &'a Contest,
    site: Site,
    roster: &'a Roster,
    found: Downloaded,
}

/// Each file, with the names that make up its path.
type Listing = Vec<(Vec<String>, Source)>;
/// A download's files, grouped by their owner and, where the site says it, by their problem's place
/// among the download's problems.
type Parts = BTreeMap<(Owner, Option<usize>), (Named, HandedIn)>;

/// Files on disk for which `is_taken` holds are left out.
pub fn search(
    contest: &Contest,
    roster: &Roster,
    is_taken: impl Fn(&Path) -> bool,
) -> Result<Downloaded> {
    let Some(site) = contest.site() else { return Ok(Downloaded::default()) };
    let mut search = Search { contest, site, roster, found: Downloaded::default() };
    for (place, mut indexes) in contest.places() {
        indexes.retain(|&index| contest.problems[index].files.is_none());
        let problems: Vec<&Problem> =
            indexes.iter().map(|&index| &contest.problems[index]).collect();
        let (owners, parts) = search.sort_by_owner(&place, &problems, &is_taken)?;
        for ((owner, problem), (named, handed_in)) in &parts {
            let own = match *problem {
                Some(place) => place..place + 1,
                None => 0..problems.len(),
            };
            let assigned = handed_in.assign(&problems[own.clone()]);
            let files: Vec<_> = indexes[own].iter().copied().zip(assigned.files).collect();
            search.credit(&owners, owner, named, &files, &parts);
            let whose = match owner {
                Owner::Team(team) => team.spelling(),
                Owner::Group(..) => named.name.as_deref().unwrap_or_default(),
            };
            for (path, why) in assigned.passed_over {
                search.found.warnings.push(format!("{path} of `{whose}` is passed over: {why}"));
            }
            search.found.on_disk.extend(handed_in.on_disk.iter().cloned());
        }
    }
    Ok(search.found)
}

impl<'a> Search<'a> {
    fn sort_by_owner(
        &mut self,
        place: &Path,
        problems: &[&Problem],
        is_taken: impl Fn(&Path) -> bool,
    ) -> Result<(Owners<'a>, Parts)> {
        let mut files = Vec::new();
        let mut strays = BTreeSet::new();
        for (path, source) in listing(place)? {
            if let Some(named) = site_names::read(self.site, &path, problems, self.roster) {
                files.push((named, source));
            } else if !path.iter().any(|name| is_litter(name)) {
                strays.insert(path[0].clone());
            }
        }
        let names = files.iter().filter_map(|(named, _)| named.name.clone()).collect();
        let owners = Owners::new(self.roster, &names);
        let mut parts = Parts::new();
        for (mut named, source) in files {
            let own_path = std::mem::take(&mut named.own_path);
            let part = parts.entry((owners.of(&named), named.problem));
            let (_, handed_in) = part.or_insert_with(|| (named, HandedIn::default()));
            if !matches!(&source, Source::File { path, .. } if is_taken(path)) {
                handed_in.add_unless_litter(&own_path, source);
            }
        }
        let shape = site_names::shape(self.site);
        for stray in &strays {
            let path = place.join(stray);
            self.found
                .warnings
                .push(format!("{} is passed over: it does not fit {shape}", path.display()));
        }
        let has_parts = |at: usize| parts.keys().any(|(_, own)| own.is_none_or(|own| own == at));
        for (at, problem) in problems.iter().enumerate() {
            // On Quera a question that nobody answered has no folder.
            if !has_parts(at) && (parts.is_empty() || !strays.is_empty()) {
                self.found.gaps.push(Gap::new(format!(
                    "no file in {} is for `{}`, since none fits {shape}; check `site`, and that this is the right download",
                    place.display(),
                    problem.id
                )));
            }
        }
        Ok((owners, parts))
    }

    /// Gives these files to their owner, or to each member where the owner is a group.
    fn credit(
        &mut self,
        owners: &Owners,
        owner: &Owner,
        named: &Named,
        files: &[(usize, Option<File>)],
        all: &Parts,
    ) {
        let student = |team: &TeamId, name| Student {
            team: team.clone(),
            name,
            attachment: named.attachment.clone(),
            group: None,
            late: named.late,
            files: files.into(),
        };
        let name = named.name.as_deref().unwrap_or_default();
        match owner {
            Owner::Team(team) => {
                self.found.students.push(student(team, named.name.clone()));
                let has_entry = self.contest.entries.iter().any(|entry| entry.team == *team);
                if named.name.is_some()
                    && !has_entry
                    && let Some(listed) = owners.other_name(team, name)
                {
                    let text = format!(
                        "the download calls `{team}` {name}, but the roster {listed}; download both files from one assignment, name a group's column with `group` in `roster_columns`, or give `{team}` an [[entry]]"
                    );
                    self.found.gaps.push(Gap { text, teams: vec![team.clone()] });
                }
            }
            Owner::Group(group, number) => {
                let has_namesake = all.keys().any(|(other, _)| match other {
                    Owner::Group(name, other_number) => name == group && other_number != number,
                    Owner::Team(_) => false,
                });
                match owners.members(group) {
                    Some(members) if !has_namesake => {
                        let group = Some(Group { name: name.into(), number: number.clone() });
                        let member = |team| Student { group: group.clone(), ..student(team, None) };
                        self.found.students.extend(members.iter().map(member));
                    }
                    _ => self.found.gaps.push(Gap::new(format!(
                        "the work of `{name}` is credited to nobody, since that is no student on the roster, nor the name of just one group in its `Group` column; give each group its own name, and download both files again"
                    ))),
                }
            }
        }
    }
}

/// Whether a source, a library or a zip of somebody's own lies in a folder, at any depth.
pub fn holds_code(folder: &Path) -> bool {
    let is_code = |name: &String| !is_litter(name) && file_name::is_code(name);
    listing(folder)
        .is_ok_and(|files| files.iter().any(|(path, _)| path.last().is_some_and(is_code)))
}

/// Every file but those of virtual environments, in the order of the paths.
fn listing(place: &Path) -> Result<Listing> {
    let mut files = if place.is_dir() {
        unpacked(place)?
    } else if place.is_file() {
        zipped(place)?
    } else {
        return Err(Error::Input(format!(
            "there is no download at {}; save the site's zip of all submissions there, or name it in `submissions`",
            place.display()
        )));
    };
    litter::drop_environments(&mut files, |(path, _)| path);
    files.sort_by(|(a, _), (b, _)| a.cmp(b));
    Ok(files)
}

fn unpacked(place: &Path) -> Result<Listing> {
    let mut files = Listing::new();
    let mut entries = 0;
    let mut folders: Vec<(PathBuf, Vec<String>)> = vec![(place.into(), Vec::new())];
    while let Some((folder, above)) = folders.pop() {
        for item in list_all(&folder)? {
            let is_skipped = litter::holds_packages(&item.name)
                || (is_litter(&item.name) && !site_names::is_moodles(&item.name));
            let names = [&above[..], &[item.name]].concat();
            if !item.kind.is_dir() {
                files.push((names, Source::found_at(item.path)));
            } else if !is_skipped {
                folders.push((item.path, names));
            }
            entries += 1;
        }
        if entries > MAX_DOWNLOAD_ENTRIES {
            return Err(archive::too_many_entries(place));
        }
    }
    Ok(files)
}

fn zipped(place: &Path) -> Result<Listing> {
    let (download, members) = Download::open(place)?;
    let download = Arc::new(download);
    let files = members.into_iter().map(|member| {
        let source = if member.is_link {
            Source::Refused(not_a_file("a symbolic link"))
        } else {
            Source::InDownload { download: download.clone(), entry: member.entry }
        };
        (member.path, source)
    });
    Ok(files.collect())
}
