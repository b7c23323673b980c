//! Brings the roster, the entries and the files on disk together.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::download::{self, Student};
use super::folder::{Candidate, Search, Stray, is_code};
use super::{File, Gap, HandedIn, Source, Submission};
use crate::code::Links;
use crate::common::error::{Error, Result};
use crate::common::text;
use crate::contest::{Contest, Entry, MAX_TEAMS, Roster, Team, TeamId};

/// Everyone in a contest, and what they handed in.
#[derive(Debug)]
pub struct Entrants {
    pub roster: Option<Roster>,
    pub teams: BTreeMap<TeamId, Team>,
    pub submissions: Vec<Submission>,
    /// Each file on disk that is or holds a team's work, whether or not that can be judged.
    pub files: BTreeSet<PathBuf>,
    /// Every warning, with the text of each gap among them.
    pub warnings: Vec<String>,
    pub gaps: Vec<Gap>,
    /// Mistakes that would make new results wrong, but do not keep stored ones from being read.
    pub objections: Vec<String>,
    /// Teams off the roster that one `[[entry]]` names, and nothing else on disk or in the file.
    pub(super) lone_entries: BTreeSet<TeamId>,
}

/// What one team has for one problem. An entry replaces what was found.
#[derive(Default)]
struct Slot<'a> {
    entry: Option<&'a Entry>,
    found: Vec<PathBuf>,
    downloaded: Option<File>,
    late: bool,
}

impl Entrants {
    pub fn gather(contest: &Contest) -> Result<Entrants> {
        let roster = Roster::of(contest)?;
        let nobody = Roster::default();
        let listed = roster.as_ref().unwrap_or(&nobody);
        // A file that an entry names is that entry, wherever it lies.
        let named: HashSet<PathBuf> =
            contest.entries.iter().filter_map(|entry| place_of(&entry.file)).collect();
        let is_named = |path: &Path| {
            !named.is_empty() && place_of(path).is_some_and(|place| named.contains(&place))
        };
        let Search { mut candidates, mut folders, mut strays, warnings, mut gaps, .. } =
            Search::run(contest, listed)?;
        let entries = contest.entries.iter().map(|entry| &entry.file);
        let mut files: BTreeSet<PathBuf> =
            candidates.iter().map(|candidate| &candidate.path).chain(entries).cloned().collect();
        candidates.retain(|Candidate { label, path, .. }| {
            let Some(doubt) = namesakes(listed, label) else { return true };
            if !is_named(path) {
                gaps.push(Gap::new(format!(
                    "{} is passed over: {doubt}; name it for its team's id, or give that team an [[entry]]",
                    path.display()
                )));
            }
            false
        });
        folders.retain(|label| namesakes(listed, label).is_none());
        strays.retain(|stray| namesakes(listed, &stray.label).is_none() && !is_named(&stray.path));
        refuse_clashes(contest, &candidates)?;
        let downloaded = download::search(contest, listed, is_named)?;
        files.extend(downloaded.on_disk);
        let warnings = [listed.warnings.clone(), warnings, downloaded.warnings].concat();
        let teams = listed.teams.iter().map(|team| (team.id.clone(), team.clone())).collect();
        let mut entrants = Entrants {
            roster,
            teams,
            submissions: Vec::new(),
            files,
            warnings,
            gaps: Vec::new(),
            objections: Vec::new(),
            lone_entries: BTreeSet::new(),
        };
        for gap in gaps.into_iter().chain(downloaded.gaps) {
            entrants.add_gap(gap);
        }
        entrants.warnings.extend(contest.warnings());

        let mut slots = entrants.enrol_entries(contest)?;
        let with_work = candidates.iter().map(|candidate| &candidate.label).chain(&folders);
        let with_work = with_work.chain(downloaded.students.iter().map(|student| &student.team));
        entrants.note_lone_entries(contest, with_work);
        for Candidate { label, problem, path } in candidates {
            if !is_named(&path) {
                let team = entrants.enrol(&label)?;
                slots.entry((team, problem)).or_default().found.push(path);
            }
        }
        for student in downloaded.students {
            let team = entrants.enrol_student(&student);
            for (problem, file) in student.files {
                let slot = slots.entry((team.clone(), problem)).or_default();
                slot.downloaded = file;
                slot.late = student.late;
            }
        }
        for label in &folders {
            entrants.enrol(label)?;
        }
        entrants.note_missing_work(contest, &strays, &slots)?;
        if entrants.teams.len() > MAX_TEAMS {
            return Err(Error::Input(format!(
                "there are more than {MAX_TEAMS} teams; split the contest"
            )));
        }
        for ((team, problem), mut slot) in slots {
            slot.late |= entrants.roster.as_ref().is_some_and(|roster| roster.is_late(&team));
            let submission = slot.into_submission(team, problem, contest, &mut entrants.warnings);
            entrants.submissions.extend(submission);
        }
        Ok(entrants)
    }

    pub fn add_gap(&mut self, gap: Gap) {
        self.warnings.push(gap.text.clone());
        self.gaps.push(gap);
    }

    /// The team with this id, which is added if it is new.
    pub fn enrol_id(&mut self, id: &TeamId) -> TeamId {
        if let Some(team) = self.teams.get(id) {
            return team.id.clone();
        }
        if self.roster.is_some() {
            self.warnings
                .push(format!("team `{id}` is not on the roster; it is judged all the same"));
        }
        self.teams.insert(id.clone(), Team::unnamed(id.clone()));
        id.clone()
    }

    /// Enrols the team of each `[[entry]]`. Returns the entries' slots, by team and problem.
    fn enrol_entries<'a>(
        &mut self,
        contest: &'a Contest,
    ) -> Result<BTreeMap<(TeamId, usize), Slot<'a>>> {
        let mut slots: BTreeMap<_, Slot> = BTreeMap::new();
        for entry in &contest.entries {
            let team = self.enrol(&entry.team)?;
            let slot = slots.entry((team.clone(), entry.problem)).or_default();
            // The contest file has refused a repeated id, but a team may go by its name too.
            if let Some(first) = slot.entry.replace(entry) {
                return Err(Error::Input(format!(
                    "`{}` and `{}` are both the team `{team}`, and each has an [[entry]] for one problem; remove one",
                    first.team, entry.team
                )));
            }
        }
        Ok(slots)
    }

    /// A team that lacks a file may have handed it in under another name, or in a subfolder.
    fn note_missing_work(
        &mut self,
        contest: &Contest,
        strays: &[Stray],
        slots: &BTreeMap<(TeamId, usize), Slot>,
    ) -> Result<()> {
        for stray in strays {
            let team = self.enrol(&stray.label)?;
            let mut lacking = stray.problems.clone();
            let slot = |problem| slots.get(&(team.clone(), problem));
            lacking.retain(|&problem| !slot(problem).is_some_and(Slot::has_code));
            let has_nothing = stray.problems.iter().all(|&problem| slot(problem).is_none());
            if !lacking.is_empty() && stray.may_be_work(has_nothing) {
                let ids = lacking.iter().map(|&problem| &contest.problems[problem].id);
                let text = format!(
                    "`{team}` has no file for {}, but handed in {}; save its player as TEAM/PROBLEM.EXT, or take that out",
                    text::quoted_list(ids),
                    stray.path.display()
                );
                self.add_gap(Gap { text, teams: vec![team] });
            }
        }
        Ok(())
    }

    /// As `enrol_id`, but the label may be a team's name.
    fn enrol(&mut self, label: &TeamId) -> Result<TeamId> {
        let Some(roster) = &self.roster else { return Ok(self.enrol_id(label)) };
        if let Some(doubt) = namesakes(roster, label) {
            return Err(Error::Input(format!("{doubt}; give the [[entry]] its team's id")));
        }
        let listed = roster.matching(label).first().map(|team| team.id.clone());
        Ok(listed.unwrap_or_else(|| self.enrol_id(label)))
    }

    /// As `enrol_id`, and it notes what the download knows and the roster does not.
    fn enrol_student(&mut self, student: &Student) -> TeamId {
        let id = self.enrol_id(&student.team);
        if let Some(team) = self.teams.get_mut(&id) {
            if let Some(name) = &student.name
                && team.name == id.spelling()
            {
                team.name = name.clone();
            }
            if team.attachment.is_none() {
                team.attachment = student.attachment.clone();
            }
            team.group.clone_from(&student.group);
        }
        id
    }
}

impl Slot<'_> {
    fn has_code(&self) -> bool {
        self.entry.is_some()
            || self.downloaded.is_some()
            || self.found.iter().any(|path| is_code(path))
    }

    fn into_submission(
        self,
        team: TeamId,
        problem: usize,
        contest: &Contest,
        warnings: &mut Vec<String>,
    ) -> Option<Submission> {
        let entry = self.entry;
        let rules = &contest.problems[problem];
        let name_of =
            |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let File { name, source, .. } = if let Some(Entry { file, .. }) = entry {
            let source = Source::File { path: file.clone(), links: Links::Follow };
            HandedIn::alone(&name_of(file), source).only(Some(rules))?
        } else if self.found.is_empty() {
            self.downloaded?
        } else {
            let mut handed_in = HandedIn::default();
            for path in self.found {
                let shown = path.strip_prefix(&contest.home).unwrap_or(&path).display().to_string();
                handed_in.add(File::new(&name_of(&path), &shown, Source::found_at(path)));
            }
            let mut assigned = handed_in.assign(&[rules]);
            for (path, why) in assigned.passed_over {
                warnings.push(format!("{path} is passed over: {why}"));
            }
            assigned.files.pop().flatten()?
        };
        Some(Submission {
            team,
            problem,
            name,
            source,
            function: entry.and_then(|entry| entry.function.clone()),
            expect: entry.map(|entry| entry.expect).unwrap_or_default(),
            late: self.late,
            is_void: false,
            arrived: None,
        })
    }
}

/// If the label is the name of several teams, a sentence that says so.
fn namesakes(roster: &Roster, label: &TeamId) -> Option<String> {
    let [one, other, ..] = roster.matching(label)[..] else { return None };
    Some(format!("`{label}` is the name of both `{}` and `{}` on the roster", one.id, other.id))
}

/// Where a file lies, without following the file itself if it is a link.
fn place_of(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
}

/// Two spellings of one id may be two people, so they are never merged in silence.
fn refuse_clashes(contest: &Contest, candidates: &[Candidate]) -> Result<()> {
    let mut first = BTreeMap::new();
    for candidate in candidates {
        // Each `files` pattern may read another export of a course site, and two exports need not
        // spell an id alike.
        let has_pattern = contest.problems[candidate.problem].files.is_some();
        let export = if has_pattern { Some(candidate.problem) } else { None };
        let twin: &Candidate = first.entry((&candidate.label, export)).or_insert(candidate);
        if twin.label.spelling() != candidate.label.spelling() {
            let one = twin.path.display();
            let other = candidate.path.display();
            return Err(Error::Input(format!(
                "`{}` ({one}) and `{}` ({other}) count as the same team; rename or remove one",
                twin.label, candidate.label
            )));
        }
    }
    Ok(())
}
