//! Which of a student's sources and libraries is for which problem.

use super::signs::{Claim, Signs};
use super::{File, Source, file_name};
use crate::code::Language;
use crate::common::text;
use crate::contest::Problem;
use crate::rules::{Failure, Role};

/// A file of a known language.
pub struct Candidate {
    pub file: File,
    pub signs: Signs,
}

/// The files that a problem could take with equal right, by their places. It takes one, or none.
pub type Choice = Vec<usize>;

/// For one problem, or for whichever the files are for.
pub fn alone(all: &[Candidate], problem: Option<&Problem>) -> Choice {
    likeliest(all, (0..all.len()).collect(), problem)
}

/// By name and role; then a file of no role, for the one problem that is left for it.
pub fn among(all: &[Candidate], problems: &[&Problem]) -> Vec<Choice> {
    let has_auditor = all.iter().any(|one| one.signs.claim(Role::Auditor) == Claim::Defines);
    let usable = || (0..all.len()).filter(|&at| !(has_auditor && all[at].is_given_module()));
    let namesakes: Vec<Option<usize>> = all.iter().map(|one| one.namesake(problems)).collect();
    let is_unnamed_for = |place: usize| !namesakes.contains(&Some(place));
    let may_serve = |at: usize, place: usize| {
        let (one, problem) = (&all[at], problems[place]);
        match namesakes[at] {
            Some(own) if own == place => true,
            // One file may hold the players of two roles.
            Some(own) => {
                is_unnamed_for(place)
                    && problems[own].play.role != problem.play.role
                    && one.claim_on(problem) == Claim::Defines
            }
            None if one.claim_on(problem) == Claim::None => false,
            None if is_unnamed_for(place) => true,
            // It rivals the named file, unless another problem needs it.
            None => !(0..problems.len())
                .any(|other| is_unnamed_for(other) && one.claim_on(problems[other]) != Claim::None),
        }
    };
    let mut pools: Vec<Choice> = (0..problems.len())
        .map(|place| usable().filter(|&at| may_serve(at, place)).collect())
        .collect();
    let left: Vec<usize> = (0..problems.len()).filter(|&place| pools[place].is_empty()).collect();
    for at in usable().filter(|&at| namesakes[at].is_none()) {
        let one = &all[at];
        if one.signs.best_claim() == Claim::None && !one.is_accessory() {
            let suited: Vec<&usize> = left.iter().filter(|&&it| one.suits(problems[it])).collect();
            if let [&place] = suited[..] {
                pools[place].push(at);
            }
        }
    }
    let choose = |(pool, &problem)| likeliest(all, pool, Some(problem));
    pools.into_iter().zip(problems).map(choose).collect()
}

/// The one file, or a failure that names its rivals too.
pub fn settle(all: &[Candidate], choice: &Choice) -> Option<File> {
    let first = all[*choice.first()?].file.clone();
    if choice.len() == 1 {
        return Some(first);
    }
    let failure = several_files(choice.iter().map(|&at| &all[at].file.path));
    Some(File { source: Source::Refused(failure), ..first })
}

/// Those of `pool` with the best right, and of equal files only the first.
fn likeliest(all: &[Candidate], mut pool: Choice, problem: Option<&Problem>) -> Choice {
    let right = |at: &usize| {
        let one = &all[*at];
        let claim = problem.map_or(one.signs.best_claim(), |problem| one.claim_on(problem));
        let is_named = problem.is_some_and(|problem| one.namesake(&[problem]).is_some());
        // Of two players, the name does not say which is the newer.
        let wins_by_name = is_named && claim != Claim::Defines;
        let suits = problem.is_none_or(|problem| one.suits(problem));
        (claim == Claim::Defines, !one.is_accessory(), claim, wins_by_name, suits)
    };
    let best = pool.iter().map(right).max();
    pool.retain(|at| Some(right(at)) == best);
    let mut seen = std::collections::HashSet::new();
    pool.retain(|&at| all[at].signs.fingerprint.is_none_or(|print| seen.insert(print)));
    pool
}

impl Candidate {
    /// What people keep beside a player: it is judged only for want of another file.
    pub fn is_accessory(&self) -> bool {
        let name = file_name::original(&self.file.name).to_lowercase();
        let stem = file_name::stem(&name);
        stem.starts_with("test_")
            || stem.ends_with("_test")
            || ["__init__", "conftest", "tempcoderunnerfile"].contains(&stem)
            || self.is_given_module()
    }

    /// The auditor's exercise comes with `generators.py`, which students hand back.
    fn is_given_module(&self) -> bool {
        file_name::original(&self.file.name) == "generators.py"
    }

    fn suits(&self, problem: &Problem) -> bool {
        problem.languages.contains(&Language::to_try(&self.file.name))
    }

    fn claim_on(&self, problem: &Problem) -> Claim {
        if self.suits(problem) { self.signs.claim(problem.play.role) } else { Claim::None }
    }

    /// A name counts for nothing if the file holds another problem's player, and not that one's.
    fn namesake(&self, problems: &[&Problem]) -> Option<usize> {
        let place = file_name::namesake(&self.file.name, problems)?;
        let is_misnamed = self.claim_on(problems[place]) == Claim::None
            && problems.iter().any(|problem| self.claim_on(problem) == Claim::Defines);
        (!is_misnamed).then_some(place)
    }
}

pub(super) fn several_files(
    paths: impl ExactSizeIterator<Item = impl std::fmt::Display>,
) -> Failure {
    let names = text::first_few(paths);
    Failure::load(format!("there are several files for one problem: {names}. Keep one."))
}
