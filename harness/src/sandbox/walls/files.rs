//! Which files a confined process may use: a Landlock ruleset.

use std::os::fd::OwnedFd;
use std::path::PathBuf;

use landlock::{
    ABI, Access as _, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr,
    RulesetError, Scope, path_beneath_rules,
};

use crate::common::error::{Cannot, Result};

/// What the dynamic loader needs.
pub const SYSTEM_LIBRARIES: [&str; 6] =
    ["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache"];

/// Files and folders beyond the system's libraries. Those that do not exist are passed over.
#[derive(Clone, Debug, Default)]
pub struct Access {
    pub readable: Vec<PathBuf>,
    pub writable: Vec<PathBuf>,
}

pub fn ruleset(access: &Access) -> Result<OwnedFd> {
    let ruleset = build(access).cannot("set up Landlock")?;
    ruleset.ok_or("the kernel has none").cannot("set up Landlock")
}

fn build(access: &Access) -> Result<Option<OwnedFd>, RulesetError> {
    let newest = ABI::V6;
    let (read, all) = (AccessFs::from_read(newest), AccessFs::from_all(newest));
    let special =
        AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::MakeFifo | AccessFs::MakeSock;
    let ruleset = Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(ABI::V1))?
        .set_compatibility(CompatLevel::BestEffort)
        .handle_access(all)?
        .scope(Scope::from_all(newest))?
        .create()?
        .add_rules(path_beneath_rules(SYSTEM_LIBRARIES, read))?
        .add_rules(path_beneath_rules(&access.readable, read))?
        .add_rules(path_beneath_rules(&access.writable, all & !special))?;
    Ok(ruleset.into())
}
