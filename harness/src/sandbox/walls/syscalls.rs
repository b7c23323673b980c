//! Which system calls a confined process may make. All others fail with `ENOSYS`, which makes
//! the C library fall back from newer calls, such as `clone3`, whose arguments no filter can read.

use std::collections::BTreeMap;

use libc::*;
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profile {
    /// The launcher of a shared library, and its players.
    Library,
    /// The same for Python, whose imports must look through folders.
    Python,
    /// The same for Java, which also maps its own class library.
    Java,
    /// A compiler and all that it starts.
    Build,
    /// An organizer's interactor, grader or build script. It may write files and start processes.
    Organizer,
}

#[rustfmt::skip]
const COMPUTING: &[c_long] = &[
    // Descriptors that the process already has.
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_lseek, SYS_fstat, SYS_close,
    SYS_close_range, SYS_dup, SYS_dup3,
    // Memory and threads.
    SYS_brk, SYS_munmap, SYS_mprotect, SYS_mremap, SYS_futex, SYS_set_robust_list,
    SYS_set_tid_address, SYS_rseq, SYS_sched_yield, SYS_getcpu, SYS_exit, SYS_exit_group,
    // Its own signals.
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_rt_sigtimedwait,
    SYS_sigaltstack, SYS_restart_syscall, SYS_setitimer,
    // Clocks and sleep. Go's timers need epoll, and a pipe or an eventfd.
    SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday, SYS_times, SYS_getrusage, SYS_nanosleep,
    SYS_clock_nanosleep, SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait,
    SYS_pipe2, SYS_eventfd2,
    // Facts that runtimes ask for.
    SYS_getrandom, SYS_getpid, SYS_gettid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid,
    SYS_uname, SYS_sysinfo,
];

#[rustfmt::skip]
#[cfg(target_arch = "x86_64")]
const OLDER_FORMS: &[c_long] = &[
    SYS_arch_prctl, SYS_dup2, SYS_poll, SYS_select, SYS_pause, SYS_alarm, SYS_time, SYS_epoll_wait,
    SYS_getrlimit,
];
#[cfg(not(target_arch = "x86_64"))]
const OLDER_FORMS: &[c_long] = &[];

/// The launcher needs these. Each player gives them up before it loads the submission.
pub const LAUNCHING: &[c_long] =
    &[SYS_execve, SYS_recvmsg, SYS_wait4, SYS_prctl, SYS_getppid, SYS_memfd_create];

/// A player sets up its gate with these, if it branches. They too are given up before the submission loads.
pub const BRANCHING: &[c_long] = &[SYS_seccomp, SYS_sendmsg];

/// Each player narrows these to itself.
const SIGNALLING: &[c_long] = &[SYS_kill, SYS_tgkill];

const BROWSING: &[c_long] = &[SYS_newfstatat, SYS_getdents64, SYS_readlinkat, SYS_getcwd];

/// There is no socket here but an unnamed pair, no `chmod`, which Landlock does not govern, and no
/// way to leave the process group by which a build is killed. Go's linker needs `utimensat`.
#[rustfmt::skip]
const BUILDING: &[c_long] = &[
    SYS_openat, SYS_statx, SYS_faccessat, SYS_faccessat2, SYS_statfs, SYS_fstatfs, SYS_chdir,
    SYS_mkdirat, SYS_unlinkat, SYS_renameat, SYS_renameat2, SYS_linkat, SYS_ftruncate, SYS_pwrite64,
    SYS_fallocate, SYS_utimensat,
    SYS_fsync, SYS_flock, SYS_fcntl, SYS_umask, SYS_mmap, SYS_madvise, SYS_msync, SYS_socketpair,
    SYS_recvfrom, SYS_execve, SYS_wait4, SYS_waitid, SYS_tgkill, SYS_getppid, SYS_sched_getaffinity,
];

#[rustfmt::skip]
#[cfg(target_arch = "x86_64")]
const OLDER_BUILDING: &[c_long] = &[
    SYS_open, SYS_access, SYS_mkdir, SYS_rmdir, SYS_unlink, SYS_rename, SYS_link, SYS_pipe,
    SYS_fork, SYS_vfork,
];
#[cfg(not(target_arch = "x86_64"))]
const OLDER_BUILDING: &[c_long] = &[];

#[cfg(target_arch = "x86_64")]
const OLDER_BROWSING: &[c_long] = &[SYS_stat, SYS_lstat, SYS_readlink];
#[cfg(not(target_arch = "x86_64"))]
const OLDER_BROWSING: &[c_long] = &[];

#[cfg(target_arch = "x86_64")]
const OLDER_CHECKING: &[c_long] = &[SYS_access];
#[cfg(not(target_arch = "x86_64"))]
const OLDER_CHECKING: &[c_long] = &[];

/// Build scripts need these to succeed, but Landlock does not govern them. So they succeed and do
/// nothing, and the judge makes all that a build leaves executable.
#[cfg(target_arch = "x86_64")]
const CHANGING_MODES: &[c_long] = &[SYS_fchmod, SYS_fchmodat, SYS_chmod];
#[cfg(not(target_arch = "x86_64"))]
const CHANGING_MODES: &[c_long] = &[SYS_fchmod, SYS_fchmodat];

const NEW_NAMESPACES: c_int = CLONE_NEWNS
    | CLONE_NEWCGROUP
    | CLONE_NEWUTS
    | CLONE_NEWIPC
    | CLONE_NEWUSER
    | CLONE_NEWPID
    | CLONE_NEWNET;

/// To be installed in this order.
pub fn filters(profile: Profile) -> Vec<BpfProgram> {
    let mut allowed = Allowed::default();
    allowed.always(&[COMPUTING, OLDER_FORMS]);
    match profile {
        // This is how the C library spells fstat.
        Profile::Library => allowed.when(SYS_newfstatat, [vec![is(3, AT_EMPTY_PATH)]]),
        Profile::Python | Profile::Java | Profile::Build | Profile::Organizer => {
            allowed.always(&[BROWSING, OLDER_BROWSING])
        }
    }
    match profile {
        Profile::Library | Profile::Python | Profile::Java => allow_playing(&mut allowed),
        Profile::Build => allow_building(&mut allowed),
        Profile::Organizer => {
            allow_building(&mut allowed);
            allowed.always(&[LAUNCHING, SIGNALLING, CHANGING_MODES]);
            // `make` sets its ids to what they are, and Python marks the script that it opens.
            allowed.always(&[&[SYS_setresuid, SYS_setresgid]]);
            let requests = [FIONBIO, FIOCLEX, FIONCLEX];
            allowed.when(SYS_ioctl, requests.map(|request| vec![is(1, request as c_int)]));
        }
    }
    if profile == Profile::Python {
        allow_event_loop(&mut allowed);
    }
    if profile == Profile::Java {
        // A file that is opened to be read can never be written through its mapping.
        let read_only = vec![has_none(3, MAP_ANONYMOUS), is(2, PROT_READ)];
        allowed.when(SYS_mmap, [vec![has_none(3, MAP_SHARED)], read_only]);
        allowed.when(SYS_ioctl, [vec![is(1, FIONREAD as c_int)]]);
        // JDK 17 makes one as it opens its first channel. A stream reaches only its other end.
        allowed.when(SYS_socketpair, [vec![is(0, AF_UNIX), is(1, SOCK_STREAM)]]);
        allowed.always(&[&[SYS_statx, SYS_faccessat, SYS_faccessat2], OLDER_CHECKING]);
    }
    let allow_list = allowed.compile(SeccompAction::Errno(ENOSYS as u32), SeccompAction::Allow);
    if profile != Profile::Organizer {
        return vec![allow_list];
    }
    let mut pretended = Allowed::default();
    pretended.always(&[CHANGING_MODES]);
    vec![pretended.compile(SeccompAction::Allow, SeccompAction::Errno(0)), allow_list]
}

fn allow_building(allowed: &mut Allowed) {
    allowed.always(&[BUILDING, OLDER_BUILDING]);
    allowed.when(SYS_clone, [vec![has_none(0, NEW_NAMESPACES)]]);
    allowed.when(SYS_prlimit64, [vec![is(0, 0)]]);
    allowed.when(SYS_ioctl, [vec![is(1, FIONBIO as c_int)]]);
}

fn allow_playing(allowed: &mut Allowed) {
    allowed.always(&[LAUNCHING, BRANCHING, SIGNALLING]);
    // A thread that waits in vfork cannot be told from one that waits for the disk.
    allowed.when(SYS_clone, [vec![has_none(0, NEW_NAMESPACES | CLONE_VFORK)]]);
    // Landlock does not govern O_PATH, nor O_TRUNC before Linux 6.2.
    allowed.when(SYS_openat, [vec![has_none(2, O_ACCMODE | O_CREAT | O_TRUNC | O_PATH)]]);
    // Shared memory can be held without being resident.
    allowed.when(SYS_mmap, [vec![has_none(3, MAP_SHARED)]]);
    let advice = [MADV_NORMAL, MADV_DONTNEED, MADV_FREE, MADV_HUGEPAGE, MADV_NOHUGEPAGE];
    allowed.when(SYS_madvise, advice.map(|advice| vec![is(2, advice)]));
    // Other commands take locks, send signals, or change flags that games share.
    let commands = [F_GETFD, F_SETFD, F_GETFL, F_DUPFD, F_DUPFD_CLOEXEC];
    allowed.when(SYS_fcntl, commands.map(|command| vec![is(1, command)]));
    allowed.when(SYS_prlimit64, [vec![is(0, 0), is_null(2)]]);
    allowed.when(SYS_sched_getaffinity, [vec![is(0, 0)]]);
}

/// `asyncio` wakes itself through a pair of sockets. A stream reaches only its other end, its buffer
/// cannot be enlarged, and without `sendmsg` it carries no descriptor.
fn allow_event_loop(allowed: &mut Allowed) {
    allowed.when(SYS_socketpair, [vec![is(0, AF_UNIX), is(1, SOCK_STREAM | SOCK_CLOEXEC)]]);
    allowed.when(SYS_sendto, [vec![is(3, 0), is_null(4)]]);
    allowed.when(SYS_recvfrom, [vec![is(3, 0)]]);
    // Games share the flags of standard input, so the launcher resets this one.
    allowed.when(SYS_ioctl, [vec![is(1, FIONBIO as c_int)]]);
}

#[derive(Default)]
struct Allowed(BTreeMap<c_long, Vec<SeccompRule>>);

impl Allowed {
    fn always(&mut self, groups: &[&[c_long]]) {
        self.0.extend(groups.concat().into_iter().map(|call| (call, Vec::new())));
    }

    /// Allows a call that meets all the conditions of any one of the cases.
    fn when(&mut self, call: c_long, cases: impl IntoIterator<Item = Vec<SeccompCondition>>) {
        let rule = |conditions| SeccompRule::new(conditions).expect("a case has conditions");
        self.0.insert(call, cases.into_iter().map(rule).collect());
    }

    fn compile(self, for_others: SeccompAction, for_these: SeccompAction) -> BpfProgram {
        let processor = std::env::consts::ARCH.try_into().expect("seccompiler knows the processor");
        SeccompFilter::new(self.0, for_others, for_these, processor)
            .and_then(BpfProgram::try_from)
            .expect("the allow-list is a valid filter")
    }
}

fn is(argument: u8, value: c_int) -> SeccompCondition {
    condition(argument, SeccompCmpArgLen::Dword, SeccompCmpOp::Eq, value as u64)
}

fn is_null(argument: u8) -> SeccompCondition {
    condition(argument, SeccompCmpArgLen::Qword, SeccompCmpOp::Eq, 0)
}

fn has_none(argument: u8, flags: c_int) -> SeccompCondition {
    condition(argument, SeccompCmpArgLen::Dword, SeccompCmpOp::MaskedEq(flags as u64), 0)
}

fn condition(
    argument: u8,
    size: SeccompCmpArgLen,
    test: SeccompCmpOp,
    value: u64,
) -> SeccompCondition {
    SeccompCondition::new(argument, size, test, value).expect("a call has six arguments")
}
