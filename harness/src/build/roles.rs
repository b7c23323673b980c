//! Which roles a built file can play, and which of them its author most likely meant.

use super::forms;
use crate::code::{Claim, Language, Signs};
use crate::rules::{Failure, GamePlan, Role};
use crate::sandbox::EntryPoint;

pub struct Roles {
    pub(super) language: Language,
    /// Those whose functions it has, even with a faulty export.
    pub(super) found: Vec<Role>,
    /// Its generator may be a guesser, but is more likely its solver's helper.
    pub(super) has_helper: bool,
    /// It can be run as a program, as any Python file can.
    pub(super) has_main: bool,
    pub(super) signs: Signs,
}

impl Roles {
    /// Whether it is a program and nothing else. A generator in a Python program is then its helper.
    pub fn is_only_a_program(&self) -> bool {
        match self.language {
            Language::Python => {
                self.signs.is_program
                    && self.signs.best_claim() != Claim::Defines
                    && self
                        .found
                        .iter()
                        .all(|&role| role == Role::Guesser || self.signs.claim(role) == Claim::None)
            }
            _ => self.has_main && self.found.is_empty(),
        }
    }

    /// It fails where there is none.
    pub fn all(&self) -> Result<&[Role], Failure> {
        if self.found.is_empty() {
            return Err(forms::no_player(self.language));
        }
        Ok(&self.found)
    }

    /// `function` is the one that the user has named, in a Python file.
    pub fn likely(&self, function: Option<&str>) -> Result<Vec<Role>, Failure> {
        let Some(function) = function else {
            let mut roles = self.all()?.to_vec();
            roles.retain(|&role| !(self.has_helper && role == Role::Guesser));
            return Ok(roles);
        };
        let has_generator = self.found.contains(&Role::Guesser);
        let role = match function {
            "guess_generator_iterator" => Role::Auditor,
            "guess_my_number" => Role::Solver,
            _ if has_generator || self.found == [Role::Auditor] => Role::Guesser,
            _ => Role::Solver,
        };
        Ok(vec![role])
    }

    /// A function in the problem's role is the player. One that the user has named may have any role.
    pub(super) fn entry_point(
        &self,
        play: &GamePlan,
        function: Option<&str>,
    ) -> Result<EntryPoint, Failure> {
        if play.interactive().is_some() {
            // Any Python file can be run, but one that is only a function would never say a word.
            let is_only_a_function = self.language == Language::Python
                && !self.signs.is_program
                && self.signs.best_claim() == Claim::Defines;
            return if self.has_main && !is_only_a_function {
                Ok(EntryPoint::Program)
            } else {
                Err(forms::program_wanted())
            };
        }
        let is_named = function.is_some() && self.language == Language::Python;
        let takes_it_as_program = play.programs.is_some() && self.has_main && !is_named;
        if takes_it_as_program && self.is_only_a_program() {
            Ok(EntryPoint::Program)
        } else if is_named || self.found.contains(&play.role) {
            Ok(EntryPoint::Player(play.role))
        } else if takes_it_as_program
            && (self.signs.is_program || self.signs.best_claim() != Claim::Defines)
        {
            Ok(EntryPoint::Program)
        } else if self.is_only_a_program() {
            Err(forms::function_wanted(self.language, play.role))
        } else {
            Err(forms::missing_role(self.language, play, self.found.first().copied()))
        }
    }
}
