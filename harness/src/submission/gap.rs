use crate::contest::TeamId;

/// Work that is missing from the results, or may be credited to the wrong team. Every command warns
/// of it, and only a forced export goes past it.
#[derive(Clone, Debug)]
pub struct Gap {
    /// The cause and the cure.
    pub text: String,
    /// The teams whose grades this is known to put in doubt.
    pub teams: Vec<TeamId>,
}

impl Gap {
    pub fn new(text: String) -> Gap {
        Gap { text, teams: Vec::new() }
    }
}
