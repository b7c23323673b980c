use serde::{Deserialize, Serialize};

/// How far a submission's games have got. Before the first, it has no games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Progress {
    pub played: usize,
    /// As far as they are known.
    pub games: usize,
    /// Counted from 1.
    pub pass: u32,
}
