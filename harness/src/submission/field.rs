//! Brings the roster, the entries and the files on disk together.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::folder::{Candidate, Search};
use super::{Links, Refusal, Source, Submission};
use crate::contest::{Contest, Entry, MAX_TEAMS, Roster, Team, TeamId};
use crate::error::{Error, Result};
use crate::text;

/// Everyone in a contest, and what they handed in.
#[derive(Debug)]
pub struct Field {
    pub roster: Option<Roster>,
    pub teams: BTreeMap<TeamId, Team>,
    pub submissions: Vec<Submission>,
    pub warnings: Vec<String>,
}

/// What one team has for one problem.
#[derive(Default)]
struct Slot<'a> {
    entry: Option<&'a Entry>,
    found: Vec<PathBuf>,
}

impl Field {
    pub fn gather(contest: &Contest) -> Result<Field> {
        let roster = contest.roster.as_deref().map(Roster::load).transpose()?;
        let Search { candidates, folders, warnings, .. } =
            Search::run(contest, roster.as_ref().unwrap_or(&Roster::default()))?;
        refuse_clashes(contest, &candidates)?;
        let doubts = roster.iter().flat_map(|roster| roster.warnings.clone());
        let warnings = doubts.chain(warnings).collect();
        let teams = roster
            .iter()
            .flat_map(|roster| &roster.teams)
            .map(|team| (team.id.clone(), team.clone()))
            .collect();
        let mut field = Field { roster, teams, submissions: Vec::new(), warnings };
        field.warnings.extend(contest.warnings());

        let mut slots: BTreeMap<(TeamId, usize), Slot> = BTreeMap::new();
        for entry in &contest.entries {
            let slot = slots.entry((field.enrol(&entry.team)?, entry.problem)).or_default();
            slot.found.extend(slot.entry.replace(entry).map(|twin| twin.file.clone()));
        }
        // A file that an entry names is that entry, wherever it lies.
        let named: Vec<PathBuf> =
            contest.entries.iter().filter_map(|entry| place_of(&entry.file)).collect();
        let named = std::collections::HashSet::<PathBuf>::from_iter(named);
        for Candidate { label, problem, path } in candidates {
            if named.is_empty() || !place_of(&path).is_some_and(|place| named.contains(&place)) {
                slots.entry((field.enrol(&label)?, problem)).or_default().found.push(path);
            }
        }
        for label in &folders {
            field.enrol(label)?;
        }
        if field.teams.len() > MAX_TEAMS {
            return Err(Error::Input(format!(
                "there are more than {MAX_TEAMS} teams; split the contest"
            )));
        }
        let submission =
            |((team, problem), slot): (_, Slot)| slot.into_submission(team, problem, &contest.home);
        field.submissions = slots.into_iter().map(submission).collect();
        Ok(field)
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
        let suggestion = text::suggest(stray.team.spelling(), &ids);
        let cure = match named {
            Some(team) => format!("give the id, such as `{}`, not the name", team.id),
            None if suggestion.ends_with('?') => suggestion,
            None => "give the id of a team on the roster or with a submission".into(),
        };
        Err(Error::Input(format!(
            "an [[adjustment]] is for `{}`, but there is no such team; {cure}",
            stray.team
        )))
    }

    /// As `enrol_id`, but the label may be a team's name.
    fn enrol(&mut self, label: &TeamId) -> Result<TeamId> {
        match self.roster.as_ref().map(|roster| roster.matching(label)).as_deref() {
            Some([team]) => Ok(team.id.clone()),
            Some([one, other, ..]) => Err(Error::Input(format!(
                "`{label}` is the name of both `{}` and `{}` on the roster; name the submission for its team's id",
                one.id, other.id
            ))),
            _ => Ok(self.enrol_id(label)),
        }
    }
}

impl Slot<'_> {
    fn into_submission(self, team: TeamId, problem: usize, home: &Path) -> Submission {
        let paths: Vec<&PathBuf> =
            self.entry.map(|entry| &entry.file).into_iter().chain(&self.found).collect();
        let source = match paths[..] {
            [path] => Source::File {
                path: path.clone(),
                links: self.entry.map_or(Links::Refuse, |_| Links::Follow),
            },
            _ => {
                let names = text::quoted_list(
                    paths.iter().map(|path| path.strip_prefix(home).unwrap_or(path).display()),
                );
                Source::Refused(Refusal::load(format!(
                    "there are several files for one problem: {names}. Keep one."
                )))
            }
        };
        Submission {
            team,
            problem,
            name: paths[0].file_name().unwrap_or_default().to_string_lossy().into(),
            source,
            function: self.entry.and_then(|entry| entry.function.clone()),
            expect: self.entry.map(|entry| entry.expect).unwrap_or_default(),
            arrived: None,
        }
    }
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
