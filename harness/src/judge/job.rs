use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::code::{Code, Language, Tool};
use crate::contest::{Contest, Problem};
use crate::package::Package;
use crate::rules::{Failure, GamePlan, Role, Words};

pub struct Job {
    pub code: Code,
    pub terms: Terms,
    /// The organizer's own code. Its digest, or the package's, is among the terms.
    pub referee: Option<Arc<Code>>,
    pub interactor: Option<Arc<Tool>>,
    pub package: Option<Arc<Package>>,
    /// It is no part of the key, since a record says itself where it could matter.
    pub may_branch: bool,
}

/// All that governs a verdict, beside the file and the toolchain.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Terms {
    pub play: GamePlan,
    pub function: Option<String>,
    pub languages: Vec<Language>,
    pub go_imports: Option<Vec<String>>,
}

impl Job {
    pub fn new(code: Code, problem: &Problem, function: Option<&str>) -> Job {
        let terms = Terms {
            play: problem.play.clone(),
            function: function.map(Into::into),
            languages: problem.languages.clone(),
            go_imports: problem.go_imports.clone(),
        };
        Job {
            code,
            terms,
            referee: problem.referee.as_ref().map(|file| Arc::clone(&file.code)),
            interactor: problem.interactor.as_ref().map(|source| Arc::clone(&source.tool)),
            package: problem.package().cloned(),
            may_branch: true,
        }
    }

    /// A source of our own, under the built-in rules for solvers.
    pub fn sample(language: Language, source: &str) -> Job {
        let mut problem = Contest::built_in(Role::Solver).problems.remove(0);
        problem.take_programs(Some(Words::default()));
        Job::new(Code { language, bytes: source.into() }, &problem, None)
    }

    /// The languages that a judge must have for it: the player's, and then any referee's or interactor's.
    pub fn languages(&self) -> impl Iterator<Item = Language> {
        let referee = self.referee.as_ref().map(|code| code.language);
        let interactor = self.interactor.as_ref().map(|tool| tool.language());
        [self.code.language].into_iter().chain(referee).chain(interactor)
    }
}

impl Terms {
    pub fn admit(&self, code: &Code) -> Result<(), Failure> {
        let language = code.language;
        if self.languages.contains(&language) {
            return Ok(());
        } else if language == Language::Library
            && let Some(message) = crate::build::instead_of_a_library(&code.bytes)
        {
            return Err(Failure::load(message));
        }
        let (given, allowed) = (Language::list(&[language]), Language::list(&self.languages));
        let why = if language == Language::Java && self.play.programs.is_none() {
            ", since it wants a function and Java is always a program"
        } else {
            ""
        };
        Err(Failure::load(format!(
            "this problem does not take {given}{why}. Hand in one of: {allowed}."
        )))
    }
}
