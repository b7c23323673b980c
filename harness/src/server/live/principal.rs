use crate::contest::Team;

/// Who has signed in.
#[derive(Clone)]
pub enum Principal {
    Team(Team),
    Organizer,
}
