//! Which roles a built file can play, and which of them its author most likely meant.

use super::forms;
use crate::code::Language;
use crate::rules::{Failure, Role};

pub struct Roles {
    pub(super) language: Language,
    /// Those whose functions it has, even with a faulty export.
    pub(super) found: Vec<Role>,
    /// Its generator may be a guesser, but is more likely its solver's helper.
    pub(super) has_helper: bool,
}

impl Roles {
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

    /// A function that the user has named may have any role.
    pub(super) fn require(&self, role: Role, function: Option<&str>) -> Result<(), Failure> {
        let is_named = function.is_some() && self.language == Language::Python;
        if is_named || self.found.contains(&role) {
            return Ok(());
        }
        Err(forms::missing_role(self.language, role, self.found.first().copied()))
    }
}
