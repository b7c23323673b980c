//! Brings the roster, the entries and the files on disk together.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::download::{self, Student};
use super::folder::{Candidate, Search};
use super::handed_in::{File, lone_file};
use super::{Links, Refusal, Source, Submission};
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
    pub warnings: Vec<String>,
}

/// What one team has for one problem. An entry replaces what was found.
#[derive(Default)]
struct Slot<'a> {
    entries: Vec<&'a Entry>,
    found: Vec<PathBuf>,
    downloaded: Option<File>,
    late: bool,
}

impl Entrants {
    pub fn gather(contest: &Contest) -> Result<Entrants> {
        let (roster, nobody) = (Roster::of(contest)?, Roster::default());
        let listed = roster.as_ref().unwrap_or(&nobody);
        // A file that an entry names is that entry, wherever it lies.
        let named: HashSet<PathBuf> =
            contest.entries.iter().filter_map(|entry| place_of(&entry.file)).collect();
        let is_named = |path: &Path| {
            !named.is_empty() && place_of(path).is_some_and(|place| named.contains(&place))
        };
        let Search { mut candidates, mut folders, warnings, .. } = Search::run(contest, listed)?;
        let entries = contest.entries.iter().map(|entry| &entry.file);
        let mut files: BTreeSet<PathBuf> =
            candidates.iter().map(|candidate| &candidate.path).chain(entries).cloned().collect();
        let mut warnings = [listed.warnings.clone(), warnings].concat();
        candidates.retain(|Candidate { label, path, .. }| {
            let doubt = namesakes(listed, label);
            warnings.extend(doubt.iter().filter(|_| !is_named(path)).map(|doubt| {
                format!(
                    "{} is passed over: {doubt}; name it for its team's id, or give that team an [[entry]]",
                    path.display()
                )
            }));
            doubt.is_none()
        });
        folders.retain(|label| namesakes(listed, label).is_none());
        refuse_clashes(contest, &candidates)?;
        let students = match contest.site() {
            Some(site) => download::search(contest, site, listed, is_named, &mut warnings)?,
            None => Vec::new(),
        };
        files.extend(students.iter().flat_map(|student| student.on_disk.clone()));
        let teams = roster
            .iter()
            .flat_map(|roster| &roster.teams)
            .map(|team| (team.id.clone(), team.clone()))
            .collect();
        let mut entrants = Entrants { roster, teams, submissions: Vec::new(), files, warnings };
        entrants.warnings.extend(contest.warnings());

        let mut slots: BTreeMap<(TeamId, usize), Slot> = BTreeMap::new();
        for entry in &contest.entries {
            slots
                .entry((entrants.enrol(&entry.team)?, entry.problem))
                .or_default()
                .entries
                .push(entry);
        }
        for Candidate { label, problem, path } in candidates {
            if !is_named(&path) {
                slots.entry((entrants.enrol(&label)?, problem)).or_default().found.push(path);
            }
        }
        for student in students {
            let team = entrants.enrol_student(&student);
            for (problem, file) in student.files {
                let slot = slots.entry((team.clone(), problem)).or_default();
                (slot.downloaded, slot.late) = (file, student.late);
            }
        }
        for label in &folders {
            entrants.enrol(label)?;
        }
        if entrants.teams.len() > MAX_TEAMS {
            return Err(Error::Input(format!(
                "there are more than {MAX_TEAMS} teams; split the contest"
            )));
        }
        for ((team, problem), mut slot) in slots {
            slot.late |= entrants.roster.as_ref().is_some_and(|roster| roster.is_late(&team));
            entrants.submissions.extend(slot.into_submission(team, problem, contest));
        }
        Ok(entrants)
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

    pub fn apply_team_terms(&mut self, contest: &Contest) {
        for (id, terms) in &contest.team_terms {
            match self.teams.get_mut(id) {
                Some(team) => team.is_hidden |= terms.is_hidden,
                None => self.warnings.push(format!(
                    "a [[team]] table is for `{id}`, but no team has that id, so it does nothing"
                )),
            }
        }
    }

    /// An adjustment for nobody is most likely a misspelt one for somebody.
    pub fn check_adjustments(&self, contest: &Contest) -> Result<()> {
        let Some(stray) = contest
            .adjustments
            .iter()
            .find(|adjustment| !self.teams.contains_key(&adjustment.team))
        else {
            return Ok(());
        };
        let ids: Vec<&str> = self.teams.keys().map(TeamId::spelling).collect();
        let named = self.roster.iter().flat_map(|roster| roster.matching(&stray.team)).next();
        let cure = match (named, text::nearest(stray.team.spelling(), &ids)) {
            (Some(team), _) => format!("give the id, such as `{}`, not the name", team.id),
            (None, Some(nearest)) => format!("did you mean `{nearest}`?"),
            (None, None) => "give the id of a team on the roster or with a submission".into(),
        };
        Err(Error::Input(format!(
            "an [[adjustment]] is for `{}`, but there is no such team; {cure}",
            stray.team
        )))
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
        self.teams.entry(id.clone()).and_modify(|team| {
            if let Some(name) = student.name.as_ref().filter(|_| team.name == id.spelling()) {
                team.name = name.clone();
            }
            team.attachment = team.attachment.take().or(student.attachment.clone());
        });
        id
    }
}

impl Slot<'_> {
    fn into_submission(
        self,
        team: TeamId,
        problem: usize,
        contest: &Contest,
    ) -> Option<Submission> {
        let entry = self.entries.first();
        let (paths, links) = match entry {
            Some(_) => {
                (self.entries.iter().map(|entry| entry.file.clone()).collect(), Links::Follow)
            }
            None => (self.found, Links::Refuse),
        };
        let name_of =
            |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let (name, source) = match &paths[..] {
            [] => self.downloaded.map(|file| (file.name, file.source))?,
            [path] => {
                let (name, source) = (name_of(path), Source::File { path: path.clone(), links });
                let unzipped = contest.site().and_then(|_| lone_file(&name, &source));
                unzipped.map_or((name, source), |file| (file.name, file.source))
            }
            [first, ..] => {
                let shown = paths
                    .iter()
                    .map(|path| path.strip_prefix(&contest.home).unwrap_or(path).display());
                (name_of(first), Source::Refused(Refusal::several(shown)))
            }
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

/// Says so, if the label is the name of several teams.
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
        // Two exports from a course site need not agree with each other.
        let export = contest.problems[candidate.problem].files.as_ref().map(|_| candidate.problem);
        let twin: &Candidate = first.entry((&candidate.label, export)).or_insert(candidate);
        if twin.label.spelling() != candidate.label.spelling() {
            let (one, other) = (twin.path.display(), candidate.path.display());
            return Err(Error::Input(format!(
                "`{}` ({one}) and `{}` ({other}) count as the same team; rename or remove one",
                twin.label, candidate.label
            )));
        }
    }
    Ok(())
}
