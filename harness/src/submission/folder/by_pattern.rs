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
        let mut found = self.candidates.split_off(before);
        let mut seen = BTreeSet::new();
        found.retain(|candidate| seen.insert((candidate.label.clone(), candidate.path.clone())));
        self.candidates.append(&mut found);
        if self.candidates.len() == before {
            let text = format!("no file matches `{}`; mend `files`", pattern.written);
            self.gaps.push(Gap::new(text));
        }
        Ok(())
    }

    /// Walks down from `at` along what is left of the pattern. `label` is the team, once the walk
    /// has passed `{team}`.
    fn follow(
        &mut self,
        problem: usize,
        segments: &[Segment],
        at: &Path,
        label: Option<&TeamId>,
    ) -> Result<()> {
        // Below the team's own name, a link ends the walk and is refused when it is read.
        if let Some(label) = label
            && at.is_symlink()
        {
            self.candidates.push(Candidate { label: label.clone(), problem, path: at.into() });
            return Ok(());
        }
        let Some((segment, rest)) = segments.split_first() else {
            if let Some(label) = label {
                self.take_match(problem, at, label);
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
                        if item.kind.is_dir() || Language::of(&next).is_some() {
                            self.misfits.insert(next, "it does not fit `files`");
                        }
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

    /// Takes a path that matches the whole pattern, or warns that it cannot be a submission.
    fn take_match(&mut self, problem: usize, path: &Path, label: &TeamId) {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_listed = !self.roster.matching(label).is_empty();
        if file_name::has_language(&name) || (is_listed && path.is_file()) {
            self.candidates.push(Candidate { label: label.clone(), problem, path: path.into() });
            return;
        }
        let why = if path.is_dir() {
            "it is a folder, and `files` must lead to files".into()
        } else {
            unknown_kind()
        };
        self.warnings.push(format!("{} is passed over: {why}", path.display()));
    }

    /// Of the ways to read `{team}` in a name: the longest that the roster knows, or else the first.
    fn likeliest(&self, readings: &[&str]) -> Option<TeamId> {
        let ids = || readings.iter().filter_map(|reading| TeamId::new(reading));
        let known = ids().filter(|id| !self.roster.matching(id).is_empty());
        known.max_by_key(|id| id.key().len()).or_else(|| ids().next())
    }
}
