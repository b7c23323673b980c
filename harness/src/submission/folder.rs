//! Finds submissions on disk: in the folder's three shapes, or by a problem's pattern.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::file_name::{self, stem};
use super::handed_in::unknown_kind;
use super::litter::is_litter;
use super::{Gap, archive};
use crate::code::Language;
use crate::common::error::{Cannot, Error, Result};
use crate::common::text;
use crate::contest::{Contest, Pattern, Problem, Roster, Segment, TeamId, captures};

/// A file that may be a team's submission.
pub struct Candidate {
    /// The team, as the folder or file spells it: an id or a name.
    pub label: TeamId,
    pub problem: usize,
    pub path: PathBuf,
}

pub struct Search<'a> {
    contest: &'a Contest,
    roster: &'a Roster,
    pub candidates: Vec<Candidate>,
    /// Every team folder, even one with nothing in it.
    pub folders: Vec<TeamId>,
    pub warnings: Vec<String>,
    pub gaps: Vec<Gap>,
    /// Whether a source was passed over for not being named for a problem.
    has_unnamed: bool,
    /// What lies where `{team}` is, but does not fit the pattern, and how.
    misfits: BTreeMap<PathBuf, &'static str>,
}

pub struct Item {
    pub name: String,
    pub path: PathBuf,
    pub kind: fs::FileType,
}

impl<'a> Search<'a> {
    pub fn run(contest: &'a Contest, roster: &'a Roster) -> Result<Search<'a>> {
        let mut search = Search {
            contest,
            roster,
            candidates: Vec::new(),
            folders: Vec::new(),
            warnings: Vec::new(),
            gaps: Vec::new(),
            has_unnamed: false,
            misfits: BTreeMap::new(),
        };
        for (folder, sharing) in contest.places().iter().filter(|_| contest.site().is_none()) {
            if folder.is_file() {
                return Err(Error::Input(format!(
                    "{} is a file, and no folder; for a course site's download, set `site` to moodle, canvas or quera",
                    folder.display()
                )));
            }
            search.folder(folder, sharing)?;
        }
        for (index, problem) in contest.problems.iter().enumerate() {
            problem.files.as_ref().map_or(Ok(()), |pattern| search.by_pattern(index, pattern))?;
        }
        for used in search.candidates.iter().flat_map(|candidate| candidate.path.ancestors()) {
            search.misfits.remove(used);
        }
        let misfits = search
            .misfits
            .iter()
            .map(|(path, why)| format!("{} is passed over: {why}", path.display()));
        search.warnings.extend(misfits);
        Ok(search)
    }

    /// `sharing` are the problems whose folder this is.
    fn folder(&mut self, folder: &Path, sharing: &[usize]) -> Result<()> {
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

    /// Whether it is named for a team on the roster, and so is that team's whatever its kind.
    fn is_listed(&self, item: &Item) -> bool {
        let name = file_name::without_txt(&item.name);
        let label = TeamId::new(if item.kind.is_dir() { &name } else { stem(&name) });
        label.is_some_and(|label| !self.roster.matching(&label).is_empty())
    }

    fn top_level(&mut self, item: Item, sharing: &[usize]) -> Result<()> {
        let name = file_name::without_txt(&item.name);
        let known = file_name::has_language(&name) || item.kind.is_file() && self.is_listed(&item);
        let single = sharing.len() == 1;
        let Some(label) = TeamId::new(if known { stem(&name) } else { &name }) else {
            self.pass_over(&item, "its name is blank");
            return Ok(());
        };
        let inside = if item.kind.is_dir() { list(&item.path)? } else { Vec::new() };
        if item.kind.is_dir() && !(known && single && inside.is_empty()) {
            // A team may be called `ada.c`; only an empty folder of that name is a botched file.
            let label = TeamId::new(&item.name).unwrap_or(label);
            inside.into_iter().for_each(|file| self.team_file(&label, file, sharing));
            self.folders.push(label);
        } else if item.kind.is_symlink() && !known || known && single {
            let problems =
                sharing.iter().filter(|&&problem| self.contest.problems[problem].files.is_none());
            let candidate =
                |&problem| Candidate { label: label.clone(), problem, path: item.path.clone() };
            self.candidates.extend(problems.map(candidate));
        } else if known {
            self.has_unnamed = true;
            self.pass_over(&item, "with several problems, a file must be TEAM/PROBLEM.EXT");
        } else {
            self.pass_over_unknown(&item);
        }
        Ok(())
    }

    fn team_file(&mut self, label: &TeamId, item: Item, sharing: &[usize]) {
        let known = file_name::has_language(&item.name) || archive::is_zip(&item.name);
        if item.kind.is_dir() && !known {
            return self.pass_over_unknown(&item);
        }
        let problems: Vec<&Problem> = self.contest.problems.iter().collect();
        let problem = match sharing {
            &[only] => Some(only),
            _ => file_name::namesake(&item.name, &problems),
        };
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
            None if !known => self.pass_over_unknown(&item),
            None => {
                self.has_unnamed = true;
                let ids = text::quoted_list(problems.iter().map(|problem| &problem.id));
                self.pass_over(&item, &format!("its name is no problem's id ({ids})"));
            }
        }
    }

    fn by_pattern(&mut self, problem: usize, pattern: &Pattern) -> Result<()> {
        let before = self.candidates.len();
        self.follow(problem, &pattern.segments, &self.contest.home, None)?;
        // With `**`, several ways may lead to one file.
        let (mut found, mut seen) = (self.candidates.split_off(before), BTreeSet::new());
        found.retain(|candidate| seen.insert((candidate.label.clone(), candidate.path.clone())));
        self.candidates.append(&mut found);
        if self.candidates.len() == before {
            let text = format!("no file matches `{}`; mend `files`", pattern.written);
            self.gaps.push(Gap::new(text));
        }
        Ok(())
    }

    fn follow(
        &mut self,
        problem: usize,
        segments: &[Segment],
        at: &Path,
        label: Option<&TeamId>,
    ) -> Result<()> {
        // Below the team's own name, a link ends the walk and is refused when it is read.
        let is_link = label.is_some() && at.is_symlink();
        let Some((segment, rest)) = segments.split_first().filter(|_| !is_link) else {
            let name = at.file_name().unwrap_or_default().to_string_lossy();
            let is_listed = label.is_some_and(|label| !self.roster.matching(label).is_empty());
            if is_link || file_name::has_language(&name) || is_listed && at.is_file() {
                self.candidates.extend(label.map(|label| Candidate {
                    label: label.clone(),
                    problem,
                    path: at.into(),
                }));
            } else {
                let why = if at.is_dir() {
                    "it is a folder, and `files` must lead to files".into()
                } else {
                    unknown_kind()
                };
                self.warnings.push(format!("{} is passed over: {why}", at.display()));
            }
            return Ok(());
        };
        if let Segment::Literal(name) = segment
            && let next = at.join(name)
            && next.symlink_metadata().is_ok()
        {
            return self.follow(problem, rest, &next, label);
        }
        if matches!(segment, Segment::AnyDepth) && !rest.is_empty() {
            self.follow(problem, rest, at, label)?;
        }
        let folder = if at.as_os_str().is_empty() { Path::new(".") } else { at };
        let items = if folder.is_dir() { list(folder)? } else { Vec::new() };
        for item in items {
            let next = at.join(item.path.file_name().unwrap_or_default());
            match segment {
                Segment::Literal(name) if name.to_lowercase() == item.name.to_lowercase() => {
                    self.follow(problem, rest, &next, label)?
                }
                Segment::Wild(wild) if wild.matches(&item.name) => {
                    self.follow(problem, rest, &next, label)?
                }
                Segment::AnyDepth if item.kind.is_dir() => {
                    self.follow(problem, segments, &next, label)?
                }
                Segment::AnyDepth if rest.is_empty() => self.follow(problem, rest, &next, label)?,
                Segment::Team { before, after } => {
                    let Some(team) = self.likeliest(&captures(&item.name, before, after)) else {
                        self.misfits.extend(
                            (item.kind.is_dir() || Language::of(&next).is_some())
                                .then_some((next, "it does not fit `files`")),
                        );
                        continue;
                    };
                    let found = self.candidates.len();
                    self.follow(problem, rest, &next, Some(&team))?;
                    if self.candidates.len() == found && item.kind.is_dir() {
                        self.misfits.insert(next, "nothing in it matches the rest of `files`");
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The longest reading that the roster knows, or else the first.
    fn likeliest(&self, readings: &[&str]) -> Option<TeamId> {
        let ids = || readings.iter().filter_map(|reading| TeamId::new(reading));
        let known = ids().filter(|id| !self.roster.matching(id).is_empty());
        known.max_by_key(|id| id.key().len()).or_else(|| ids().next())
    }

    fn pass_over_unknown(&mut self, item: &Item) {
        self.pass_over(
            item,
            &if item.kind.is_dir() {
                "folders in a team's folder are not searched".into()
            } else {
                unknown_kind()
            },
        );
    }

    fn pass_over(&mut self, item: &Item, why: &str) {
        self.warnings.push(format!("{} is passed over: {why}", item.path.display()));
    }
}

/// By name, without litter.
fn list(folder: &Path) -> Result<Vec<Item>> {
    let mut items = list_all(folder)?;
    items.retain(|item| !is_litter(&item.name));
    Ok(items)
}

/// By name.
pub fn list_all(folder: &Path) -> Result<Vec<Item>> {
    let read = |entry: std::io::Result<fs::DirEntry>| {
        let entry = entry?;
        Ok(Item {
            name: entry.file_name().to_string_lossy().into(),
            path: entry.path(),
            kind: entry.file_type()?,
        })
    };
    let items: std::io::Result<Vec<Item>> =
        fs::read_dir(folder).and_then(|entries| entries.map(read).collect());
    let mut items = items.cannot_use(format!("read the submissions in {}", folder.display()))?;
    items.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(items)
}
