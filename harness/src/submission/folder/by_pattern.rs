//! Finds the files that match a problem's `files` pattern.

use std::collections::BTreeSet;
use std::path::Path;

use super::{Candidate, Search, list};
use crate::code::Language;
use crate::common::error::Result;
use crate::contest::{Pattern, Segment, TeamId, captures};
use crate::submission::handed_in::unknown_kind;
use crate::submission::{Gap, file_name};

impl Search<'_> {
    pub(super) fn by_pattern(&mut self, problem: usize, pattern: &Pattern) -> Result<()> {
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
}
