//! Finds submissions in a course site's download, zipped or unpacked.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::archive::{self, Download, MAX_DOWNLOAD_ENTRIES};
use super::folder::{is_litter, list_all};
use super::handed_in::{File, HandedIn};
use super::site_names::{self, Named};
use super::{Links, Refusal, Source};
use crate::common::error::{Error, Result};
use crate::contest::{Contest, Problem, Roster, Site, TeamId};

/// One student's part of one download.
pub struct Student {
    pub team: TeamId,
    pub name: Option<String>,
    pub attachment: Option<String>,
    pub late: bool,
    /// For each problem that this part could be for, by its index.
    pub files: Vec<(usize, Option<File>)>,
    pub on_disk: BTreeSet<PathBuf>,
}

type Listing = Vec<(Vec<String>, Source)>;

/// Files on disk for which `is_taken` holds are left out.
pub fn search(
    contest: &Contest,
    site: Site,
    roster: &Roster,
    is_taken: impl Fn(&Path) -> bool,
    warnings: &mut Vec<String>,
) -> Result<Vec<Student>> {
    let mut students = Vec::new();
    for (place, mut indexes) in contest.places() {
        indexes.retain(|&index| contest.problems[index].files.is_none());
        let problems: Vec<&Problem> =
            indexes.iter().map(|&index| &contest.problems[index]).collect();
        let mut parts: BTreeMap<(TeamId, Option<usize>), (Named, HandedIn)> = BTreeMap::new();
        let mut strays = BTreeSet::new();
        for (path, source) in listing(&place)? {
            let Some(mut named) = site_names::read(site, &path, &problems, roster) else {
                strays.extend(
                    path.first().filter(|_| !path.iter().any(|name| is_litter(name))).cloned(),
                );
                continue;
            };
            let own_path = std::mem::take(&mut named.own_path);
            let part = parts.entry((named.team.clone(), named.problem));
            let (_, handed_in) = part.or_insert_with(|| (named, HandedIn::default()));
            if !matches!(&source, Source::File { path, .. } if is_taken(path)) {
                handed_in.add(&own_path, source);
            }
        }
        warnings.extend(strays.iter().map(|stray| {
            let (stray, shape) = (place.join(stray), site_names::shape(site));
            format!("{} is passed over: it does not fit {shape}", stray.display())
        }));
        for (Named { team, name, problem, late, attachment, .. }, mut handed_in) in
            parts.into_values()
        {
            let own = problem.map_or(0..problems.len(), |problem| problem..problem + 1);
            let assigned = handed_in.assign(&problems[own.clone()]);
            let files = indexes[own].iter().copied().zip(assigned).collect();
            let passed_over = |(path, why): &_| format!("{path} of `{team}` is passed over: {why}");
            warnings.extend(handed_in.passed_over.iter().map(passed_over));
            warnings.extend(name.as_ref().and_then(|name| other_name(roster, &team, name)));
            let on_disk = handed_in.on_disk;
            students.push(Student { team, name, attachment, late, files, on_disk });
        }
    }
    Ok(students)
}

/// Moodle numbers a group's folder by the group, and that number may be some student's too.
fn other_name(roster: &Roster, id: &TeamId, name: &str) -> Option<String> {
    let team = roster.by_id(id).filter(|team| team.name != team.id.spelling())?;
    let words = |name: &str| -> BTreeSet<TeamId> {
        name.split(|letter: char| !letter.is_alphanumeric()).filter_map(TeamId::new).collect()
    };
    words(name).is_disjoint(&words(&team.name)).then(|| {
        format!(
            "the download calls `{id}` {name}, but the roster {}; if that is a group or another student, give `{id}` an [[entry]]",
            team.name
        )
    })
}

/// A flat download joins the site's name to the student's, so the end of a file's name is judged
/// only once they are parted.
fn is_left_by_a_tool(name: &str, is_folder: bool) -> bool {
    // Moodle asks for a first name, and a student who has none gives a dot.
    !name.starts_with(". ") && if is_folder { is_litter(name) } else { name.starts_with('.') }
}

/// Every file but those that tools left, in the order of the paths.
fn listing(place: &Path) -> Result<Listing> {
    let mut files = Listing::new();
    if place.is_dir() {
        let mut folders: Vec<(PathBuf, Vec<String>)> = vec![(place.into(), Vec::new())];
        let mut entries = 0;
        while let Some((folder, above)) = folders.pop() {
            for item in list_all(&folder)? {
                if is_left_by_a_tool(&item.name, item.kind.is_dir()) {
                    continue;
                }
                let names = [&above[..], &[item.name]].concat();
                match item.kind.is_dir() {
                    true => folders.push((item.path, names)),
                    false => {
                        files.push((names, Source::File { path: item.path, links: Links::Refuse }))
                    }
                }
                entries += 1;
            }
            if entries > MAX_DOWNLOAD_ENTRIES {
                return Err(archive::too_many_entries(place));
            }
        }
    } else if place.is_file() {
        let (download, mut members) = Download::open(place)?;
        members.retain(|member| {
            let mut names = member.path.iter().rev().enumerate();
            !names.any(|(height, name)| is_left_by_a_tool(name, height > 0))
        });
        let download = Arc::new(download);
        files.extend(members.into_iter().map(|member| {
            let source = match member.is_link {
                true => Source::Refused(Refusal::odd("a symbolic link")),
                false => Source::InDownload { download: download.clone(), index: member.index },
            };
            (member.path, source)
        }));
    } else {
        return Err(Error::Input(format!(
            "there is no download at {}; save the site's zip of all submissions there, or name it in `submissions`",
            place.display()
        )));
    }
    files.sort_by(|(a, _), (b, _)| a.cmp(b));
    Ok(files)
}
