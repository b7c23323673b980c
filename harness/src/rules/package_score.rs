use serde::{Deserialize, Serialize};

use super::{Points, Verdict};

/// What a package's own rules gave. Unlike a tier's points it is part of the record, since it may
/// come from the package's grader.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PackageScore {
    /// A pass-fail package gives 100 or none.
    pub points: Points,
    pub groups: Vec<GroupScore>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GroupScore {
    pub name: String,
    /// That of its first lost game.
    pub verdict: Verdict,
    pub points: Points,
}
