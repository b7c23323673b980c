//! A player's resource limits, and where those that the judge inherited fall short of them.

use std::fs;
use std::path::Path;

use rustix::process::{Resource, getrlimit, getuid};

use crate::common::error::{Error, Result};
use crate::rules::Limits;
use crate::sandbox::procfs;

const MAX_DESCRIPTORS: u64 = 32;
/// Runtimes reserve far more addresses than they use. The watch enforces the real limit.
const SPARE_ADDRESS_SPACE: u64 = 8 << 30;
/// The threads that a few players need at once. All of a user's processes share one limit.
const SPARE_THREADS: u64 = 256;
const UNLIMITED: u64 = libc::RLIM_INFINITY;

/// What a launcher asks for. It gets no more than the judge's own hard limits.
pub fn for_players(limits: &Limits) -> Result<Vec<(Resource, u64)>> {
    // These two are how the contest's own limits are enforced.
    let exact =
        [(Resource::Stack, limits.memory, "-s"), (Resource::Fsize, limits.output + 1, "-f")];
    for (resource, bytes, flag) in exact {
        if hard(resource) < bytes {
            return Err(Error::Judge(format!(
                "`ulimit -H {flag}` is below the {bytes} bytes that the contest allows a player; \
                 raise it, or lower the contest's limit"
            )));
        }
    }
    let backstops = [(Resource::As, address_space(limits)), (Resource::Nofile, MAX_DESCRIPTORS)];
    let lifted = [Resource::Data, Resource::Cpu, Resource::Nproc].map(|it| (it, UNLIMITED));
    let exact = exact.map(|(resource, bytes, _)| (resource, bytes));
    Ok(exact.into_iter().chain(backstops).chain(lifted).collect())
}

/// Fails, with the cure, if a hard limit of the judge's could make a legal player lose. A refused
/// call leaves no trace and can end in any verdict, so under such a limit only a win is believed.
pub fn check_headroom(limits: &Limits) -> Result<()> {
    let addresses = address_space(limits);
    // Counting one user's threads is slow, and the machine's total mostly settles it.
    let threads = procfs::all_threads()
        .filter(|all| all + SPARE_THREADS <= hard(Resource::Nproc))
        .unwrap_or_else(|| procfs::threads_of_user(getuid()));
    let needs = [
        (Resource::As, "-v", addresses, 1024),
        (Resource::Data, "-d", addresses, 1024),
        (Resource::Nofile, "-n", MAX_DESCRIPTORS, 1),
        (Resource::Cpu, "-t", limits.time.as_secs() + 2, 1),
        (Resource::Nproc, "-u", threads + SPARE_THREADS, 1),
    ];
    match needs.into_iter().find(|&(resource, _, needed, _)| hard(resource) < needed) {
        None => {
            let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
            check_control_groups(Path::new("/sys/fs/cgroup"), &groups)
        }
        Some((resource, flag, needed, unit)) => Err(Error::Judge(format!(
            "the judge runs under `ulimit -H {flag} {}`, which can make a legal player fail; \
             raise it to {} or more",
            hard(resource) / unit,
            needed.div_ceil(unit)
        ))),
    }
}

/// Containers and services cap threads here. Any group above the judge's own may do so.
fn check_control_groups(root: &Path, memberships: &str) -> Result<()> {
    let own = memberships.lines().find_map(|line| line.strip_prefix("0::/")).unwrap_or_default();
    for group in Path::new(own).ancestors().map(|group| root.join(group)) {
        let number = |name| fs::read_to_string(group.join(name)).ok()?.trim().parse::<u64>().ok();
        if let Some((most, used)) = number("pids.max").zip(number("pids.current"))
            && most < used + SPARE_THREADS
        {
            return Err(Error::Judge(format!(
                "the judge's control group allows {most} threads, which can make a legal player \
                 fail; raise Docker's --pids-limit or systemd's TasksMax to {} or more",
                used + SPARE_THREADS
            )));
        }
    }
    Ok(())
}

fn address_space(limits: &Limits) -> u64 {
    4 * limits.memory + SPARE_ADDRESS_SPACE
}

fn hard(resource: Resource) -> u64 {
    getrlimit(resource).maximum.unwrap_or(UNLIMITED)
}

#[test]
fn a_control_group_above_the_judges_own_can_be_too_tight() {
    let root = tempfile::tempdir().unwrap();
    let set = |group: &str, most: &str| {
        let group = root.path().join(group);
        fs::create_dir_all(&group).unwrap();
        fs::write(group.join("pids.max"), format!("{most}\n")).unwrap();
        fs::write(group.join("pids.current"), "10\n").unwrap();
        check_control_groups(root.path(), "0::/services/judge\n").map_err(|it| it.to_string())
    };
    assert_eq!(set("services/judge", "max"), Ok(()));
    assert_eq!(set("services", "266"), Ok(()));
    assert!(set("services", "265").unwrap_err().contains("TasksMax to 266"));
}
