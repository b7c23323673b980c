//! Which of a student's sources and libraries is for which problem.

use super::{File, Source, file_name};
use crate::code::{Claim, Language, Signs};
use crate::common::text;
use crate::contest::Problem;
use crate::rules::{Failure, Role};

/// A file of a known language.
pub struct Candidate {
    pub file: File,
    pub signs: Signs,
}

/// The places of the candidates that a problem could take with equal right. If there are several,
/// it takes none.
pub type Choice = Vec<usize>;

/// Chooses for one problem or, without one, for whichever problem the files are for.
pub fn alone(all: &[Candidate], problem: Option<&Problem>) -> Choice {
    likeliest(all, (0..all.len()).collect(), problem)
}

/// Chooses for several problems at once, by each file's name and role. A file of no role then goes
/// to a problem that has no file yet, if it suits exactly one.
pub fn among(all: &[Candidate], problems: &[&Problem]) -> Vec<Choice> {
    let has_auditor = all.iter().any(|one| one.signs.claim(Role::Auditor) == Claim::Defines);
    let usable = || (0..all.len()).filter(|&at| !(has_auditor && all[at].is_given_module()));
    let namesakes: Vec<Option<usize>> = all.iter().map(|one| one.namesake(problems)).collect();
    let lacks_named_file = |place: usize| {
        !(0..all.len()).any(|at| namesakes[at] == Some(place) && !all[at].is_accessory(problems))
    };
    let may_serve = |at: usize, place: usize| {
        let candidate = &all[at];
        let problem = problems[place];
        match namesakes[at] {
            Some(own) if own == place => true,
            // One file may hold the players of two roles.
            Some(own) => {
                lacks_named_file(place)
                    && problems[own].play.role != problem.play.role
                    && candidate.claim_on(problem) == Claim::Defines
            }
            None if candidate.claim_on(problem) == Claim::None => false,
            None if lacks_named_file(place) => true,
            // This file rivals the one that is named for the problem, unless another problem needs it.
            None => !(0..problems.len()).any(|other| {
                lacks_named_file(other) && candidate.claim_on(problems[other]) != Claim::None
            }),
        }
    };
    let mut pools: Vec<Choice> = (0..problems.len())
        .map(|place| usable().filter(|&at| may_serve(at, place)).collect())
        .collect();
    let unserved: Vec<usize> =
        (0..problems.len()).filter(|&place| pools[place].is_empty()).collect();
    for at in usable() {
        let candidate = &all[at];
        let has_role = candidate.signs.best_claim() != Claim::None;
        let is_placed = namesakes[at].is_some() || pools.iter().any(|pool| pool.contains(&at));
        if is_placed || has_role || candidate.is_accessory(problems) {
            continue;
        }
        let mut suited = unserved.clone();
        suited.retain(|&place| candidate.suits(problems[place]));
        if let [place] = suited[..] {
            pools[place].push(at);
        }
    }
    let choose = |(pool, &problem)| likeliest(all, pool, Some(problem));
    pools.into_iter().zip(problems).map(choose).collect()
}

/// The chosen file. Where several tie, it is refused with a failure that names them all.
pub fn settle(all: &[Candidate], choice: &Choice) -> Option<File> {
    let first = all[*choice.first()?].file.clone();
    if choice.len() == 1 {
        return Some(first);
    }
    let failure = several_files(choice.iter().map(|&at| &all[at].file.path));
    Some(File { source: Source::Refused(failure), ..first })
}

/// A file's right to be judged for a problem. The fields are compared in this order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Right {
    is_a_player_of_their_own: bool,
    defines_the_player: bool,
    is_no_accessory: bool,
    claim: Claim,
    wins_by_name: bool,
    has_allowed_language: bool,
}

/// The files of `pool` with the best right. Of files with equal contents, only the first is kept.
fn likeliest(all: &[Candidate], mut pool: Choice, problem: Option<&Problem>) -> Choice {
    let best = pool.iter().map(|&at| all[at].right(problem)).max();
    pool.retain(|&at| Some(all[at].right(problem)) == best);
    let mut seen = std::collections::HashSet::new();
    pool.retain(|&at| all[at].signs.fingerprint.is_none_or(|print| seen.insert(print)));
    pool
}

impl Candidate {
    /// Whether this is a test, a helper or an untouched starter, which people keep beside a player.
    /// Such a file is judged only if there is no other.
    pub fn is_accessory(&self, problems: &[&Problem]) -> bool {
        let name = file_name::original(&self.file.name);
        let stem = file_name::stem(&name).to_lowercase();
        let is_handed_out =
            |print| problems.iter().any(|problem| problem.starter_prints().contains(&print));
        stem.starts_with("test_")
            || stem.ends_with("_test")
            || name.ends_with("Test.java")
            || ["__init__", "conftest", "tempcoderunnerfile", "testing_tool"].contains(&&*stem)
            || self.is_given_module()
            || self.signs.fingerprint.is_some_and(is_handed_out)
    }

    /// The auditor's exercise comes with `generators.py`, which students hand back.
    fn is_given_module(&self) -> bool {
        file_name::original(&self.file.name) == "generators.py"
    }

    fn right(&self, problem: Option<&Problem>) -> Right {
        let mut claim = match problem {
            Some(problem) => self.claim_on(problem),
            None => self.signs.best_claim().max(self.signs.claim_as_program(self.language())),
        };
        let is_named = problem.is_some_and(|problem| self.namesake(&[problem]).is_some());
        // Its name says more than the text, where that does not show whether it is a program.
        let may_be_a_program = self.signs.is_program || self.signs.best_claim() == Claim::None;
        if is_named && may_be_a_program && problem.is_some_and(|problem| self.may_run_for(problem))
        {
            claim = claim.max(Claim::Runs);
        }
        let is_no_accessory = !self.is_accessory(problem.as_slice());
        Right {
            is_a_player_of_their_own: is_no_accessory && claim >= Claim::Runs,
            defines_the_player: claim == Claim::Defines,
            is_no_accessory,
            claim,
            // Where two files define a player, their names do not say which is the newer.
            wins_by_name: is_named && claim != Claim::Defines,
            has_allowed_language: problem.is_none_or(|problem| self.suits(problem)),
        }
    }

    fn language(&self) -> Language {
        Language::to_try(&self.file.name)
    }

    fn suits(&self, problem: &Problem) -> bool {
        problem.languages.contains(&self.language())
    }

    fn may_run_for(&self, problem: &Problem) -> bool {
        self.suits(problem) && (problem.interactor.is_some() || problem.play.programs.is_some())
    }

    fn claim_on(&self, problem: &Problem) -> Claim {
        let as_function = self.signs.claim(problem.play.role);
        let as_program = self.signs.claim_as_program(self.language());
        if !self.suits(problem) {
            Claim::None
        } else if problem.interactor.is_some() {
            as_program
        } else if problem.play.programs.is_some() {
            as_function.max(as_program)
        } else {
            as_function
        }
    }

    /// A name counts for nothing if the file holds another problem's player, and not that one's.
    fn namesake(&self, problems: &[&Problem]) -> Option<usize> {
        let place = file_name::namesake(&self.file.name, problems)?;
        let is_misnamed = self.claim_on(problems[place]) == Claim::None
            && problems.iter().any(|problem| self.claim_on(problem) == Claim::Defines);
        if is_misnamed { None } else { Some(place) }
    }
}

pub(super) fn several_files(
    paths: impl ExactSizeIterator<Item = impl std::fmt::Display>,
) -> Failure {
    let names = text::first_few(paths);
    Failure::load(format!("there are several files for one problem: {names}. Keep one."))
}
