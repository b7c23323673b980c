//! Finds submissions on disk: in the folder's three shapes, or by a problem's pattern.

mod by_pattern;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::file_name::{self, stem};
use super::handed_in::unknown_kind;
use super::listing::{Item, list_all};
use super::litter::is_litter;
use super::{Gap, download};
use crate::common::error::{Error, Result};
use crate::common::text;
use crate::contest::{Contest, Problem, Roster, TeamId};

/// A file that may be a team's submission.
pub struct Candidate {
    /// The team, as the folder or file spells it: an id or a name.
    pub label: TeamId,
    pub problem: usize,
    pub path: PathBuf,
}

/// Something in a team's folder that is passed over, and may be work that the team then lacks.
pub struct Stray {
    pub label: TeamId,
    pub path: PathBuf,
    /// The problems that it could be for.
    pub problems: Vec<usize>,
}

impl Stray {
    /// A file of another kind is mostly a report, unless it is all that its team has.
    pub fn may_be_work(&self, has_nothing: bool) -> bool {
        if self.path.is_dir() {
            download::holds_code(&self.path)
        } else {
            is_code(&self.path) || has_nothing
        }
    }
}

/// Whether it is named as a source, a library or a zip.
pub fn is_code(path: &Path) -> bool {
    file_name::is_code(&path.file_name().unwrap_or_default().to_string_lossy())
}

pub struct Search<'a> {
    contest: &'a Contest,
    roster: &'a Roster,
    pub candidates: Vec<Candidate>,
    /// Every team folder, even one with nothing in it.
    pub folders: Vec<TeamId>,
    pub strays: Vec<Stray>,
    pub warnings: Vec<String>,
    pub gaps: Vec<Gap>,
    /// Whether a source was passed over for not being named for a problem.
    has_unnamed: bool,
    /// Each file or folder that lies where a pattern has `{team}` but does not fit it, with the
    /// reason.
    misfits: BTreeMap<PathBuf, &'static str>,
}

impl<'a> Search<'a> {
    pub fn run(contest: &'a Contest, roster: &'a Roster) -> Result<Search<'a>> {
        let mut search = Search {
            contest,
            roster,
            candidates: Vec::new(),
            folders: Vec::new(),
            strays: Vec::new(),
            warnings: Vec::new(),
            gaps: Vec::new(),
            has_unnamed: false,
            misfits: BTreeMap::new(),
        };
        if contest.site().is_none() {
            for (folder, sharing) in contest.places() {
                search.folder(&folder, &sharing)?;
            }
        }
        for (index, problem) in contest.problems.iter().enumerate() {
            if let Some(pattern) = &problem.files {
                search.by_pattern(index, pattern)?;
            }
        }
        for used in search.candidates.iter().flat_map(|candidate| candidate.path.ancestors()) {
            search.misfits.remove(used);
        }
        for (path, why) in &search.misfits {
            search.warnings.push(format!("{} is passed over: {why}", path.display()));
        }
        Ok(search)
    }

    /// `sharing` are the problems whose folder this is.
    fn folder(&mut self, folder: &Path, sharing: &[usize]) -> Result<()> {
        if folder.is_file() {
            return Err(Error::Input(format!(
                "{} is a file, and no folder; for a course site's download, set `site` to moodle, canvas or quera",
                folder.display()
            )));
        }
        self.has_unnamed = false;
        for item in list_all(folder)? {
            if !is_litter(&item.name) || self.is_listed(&item) {
                self.top_level(item, sharing)?;
            }
        }
        for &index in sharing {
            let problem = &self.contest.problems[index];
            let is_found = self.candidates.iter().any(|candidate| candidate.problem == index);
            if self.has_unnamed && !is_found && problem.files.is_none() {
                self.gaps.push(Gap::new(format!(
                    "no file in {} is named for `{}`, and some are named for no problem; rename those, or mend the problem's `id`",
                    folder.display(),
                    problem.id
                )));
            }
        }
        Ok(())
    }

    /// Whether the item is named for a team on the roster, and so is that team's whatever its kind.
    fn is_listed(&self, item: &Item) -> bool {
        let name = file_name::without_txt(&item.name);
        let label = TeamId::new(if item.kind.is_dir() { &name } else { stem(&name) });
        label.is_some_and(|label| !self.roster.matching(&label).is_empty())
    }

    fn top_level(&mut self, item: Item, sharing: &[usize]) -> Result<()> {
        let name = file_name::without_txt(&item.name);
        let is_named_as_file =
            file_name::has_language(&name) || (item.kind.is_file() && self.is_listed(&item));
        let has_one_problem = sharing.len() == 1;
        let Some(label) = TeamId::new(if is_named_as_file { stem(&name) } else { &name }) else {
            self.pass_over(&item, "its name is blank");
            return Ok(());
        };
        let inside = if item.kind.is_dir() { list(&item.path)? } else { Vec::new() };
        let is_teams_only_file = is_named_as_file && has_one_problem;
        // A team may be called `ada.c`; only an empty folder of that name is a botched file.
        let is_botched_file = is_teams_only_file && inside.is_empty();
        let is_link_for_a_folder = item.kind.is_symlink() && !is_named_as_file;
        if item.kind.is_dir() && !is_botched_file {
            let label = TeamId::new(&item.name).unwrap_or(label);
            for file in inside {
                self.team_file(&label, file, sharing);
            }
            self.folders.push(label);
        } else if is_teams_only_file || is_link_for_a_folder {
            for &problem in sharing {
                if self.contest.problems[problem].files.is_none() {
                    let path = item.path.clone();
                    self.candidates.push(Candidate { label: label.clone(), problem, path });
                }
            }
        } else if is_named_as_file {
            self.has_unnamed = true;
            if self.is_listed(&item) {
                self.note_stray(&label, &item, sharing);
            }
            self.pass_over(&item, "with several problems, a file must be TEAM/PROBLEM.EXT");
        } else {
            self.pass_over_unknown(&item);
        }
        Ok(())
    }

    fn team_file(&mut self, label: &TeamId, item: Item, sharing: &[usize]) {
        let is_known_kind = is_code(&item.path);
        if item.kind.is_dir() && !is_known_kind {
            self.note_stray(label, &item, sharing);
            return self.pass_over_unknown(&item);
        }
        let problems: Vec<&Problem> = self.contest.problems.iter().collect();
        let problem = match sharing {
            &[only] => Some(only),
            _ => file_name::namesake(&item.name, &problems),
        };
        if problem.is_none() {
            self.note_stray(label, &item, sharing);
        }
        match problem {
            Some(problem) if !sharing.contains(&problem) => {
                self.pass_over(&item, "that problem takes its files from its own `submissions`")
            }
            Some(problem) if problems[problem].files.is_none() => {
                self.candidates.push(Candidate { label: label.clone(), problem, path: item.path });
            }
            Some(_) => {
                self.pass_over(&item, "that problem takes its files from its `files` pattern")
            }
            None if !is_known_kind => self.pass_over_unknown(&item),
            None => {
                self.has_unnamed = true;
                let ids = text::quoted_list(problems.iter().map(|problem| &problem.id));
                self.pass_over(&item, &format!("its name is no problem's id ({ids})"));
            }
        }
    }

    fn note_stray(&mut self, label: &TeamId, item: &Item, sharing: &[usize]) {
        let mut problems = sharing.to_vec();
        problems.retain(|&index| self.contest.problems[index].files.is_none());
        self.strays.push(Stray { label: label.clone(), path: item.path.clone(), problems });
    }

    fn pass_over_unknown(&mut self, item: &Item) {
        if item.kind.is_dir() {
            self.pass_over(item, "folders in a team's folder are not searched");
        } else {
            self.pass_over(item, &unknown_kind());
        }
    }

    fn pass_over(&mut self, item: &Item, why: &str) {
        self.warnings.push(format!("{} is passed over: {why}", item.path.display()));
    }
}

/// The items of a folder in the order of their names, without litter.
fn list(folder: &Path) -> Result<Vec<Item>> {
    let mut items = list_all(folder)?;
    items.retain(|item| !is_litter(&item.name));
    Ok(items)
}
