//! The small seccomp filter that each player adds to the launcher's.
//!
//! It is assembled by hand because it needs the player's own process id and three actions, and
//! because the kernel compiles it anew for every game. The launcher's filter still applies, and
//! has already checked the architecture.

use std::io;

use libc::*;

use super::syscalls::{BRANCHING, LAUNCHING};

pub struct PlayerFilter {
    /// It is not on the heap, where writing the process id would cost each game a page.
    program: [sock_filter; DIE + 1],
    own_pid: usize,
}

/// Offsets in `seccomp_data`; an argument's low half, on a little-endian machine.
pub(super) const CALL: u32 = 0;
const ARGUMENT: [u32; 3] = [16, 24, 32];

/// Places in the program.
const CALLS: usize = 1 + LAUNCHING.len() + BRANCHING.len();
const CLONE: usize = CALLS + 3;
const KILL: usize = CLONE + 2;
const TGKILL: usize = KILL + 2;
const SIGNAL: usize = TGKILL + 1;
const ALLOW: usize = SIGNAL + 5;
const REFUSE: usize = ALLOW + 1;
const DIE: usize = REFUSE + 1;

impl PlayerFilter {
    pub fn new() -> PlayerFilter {
        let mut code = Assembler(Vec::new());
        code.load(CALL);
        for &call in LAUNCHING.iter().chain(BRANCHING) {
            code.branch(BPF_JEQ, call as u32, REFUSE, code.next());
        }
        code.branch(BPF_JEQ, SYS_clone as u32, CLONE, code.next());
        code.branch(BPF_JEQ, SYS_kill as u32, KILL, code.next());
        code.branch(BPF_JEQ, SYS_tgkill as u32, TGKILL, ALLOW);

        // CLONE: threads only.
        code.load(ARGUMENT[0]);
        code.branch(BPF_JSET, CLONE_THREAD as u32, ALLOW, REFUSE);

        // KILL and TGKILL: fetch the signal.
        code.load(ARGUMENT[1]);
        code.statement(BPF_JMP | BPF_JA, (SIGNAL - code.next()) as u32);
        code.load(ARGUMENT[2]);

        // SIGNAL: only to itself. Its own SIGKILL becomes SIGSYS, so that a death by SIGKILL is
        // always the machine's doing.
        code.statement(BPF_MISC | BPF_TAX, 0);
        code.load(ARGUMENT[0]);
        let own_pid = code.0.len();
        code.branch(BPF_JEQ, 0, code.next(), REFUSE);
        code.statement(BPF_MISC | BPF_TXA, 0);
        code.branch(BPF_JEQ, SIGKILL as u32, DIE, ALLOW);

        assert_eq!(code.0.len(), ALLOW);
        for action in
            [SECCOMP_RET_ALLOW, SECCOMP_RET_ERRNO | EPERM as u32, SECCOMP_RET_KILL_PROCESS]
        {
            code.statement(BPF_RET | BPF_K, action);
        }
        PlayerFilter { program: std::array::from_fn(|place| code.0[place]), own_pid }
    }

    /// For a launcher in another language: the program in hex, with `PID` for the process id.
    pub fn template(&self) -> String {
        let mut template = in_hex(&self.program);
        let end_of_pid = 2 * size_of::<sock_filter>() * (self.own_pid + 1);
        template.replace_range(end_of_pid - 8..end_of_pid, "PID");
        template
    }

    #[inline(always)]
    pub fn install(&mut self, pid: pid_t) -> io::Result<()> {
        self.program[self.own_pid].k = pid as u32;
        let program =
            sock_fprog { len: self.program.len() as u16, filter: self.program.as_mut_ptr() };
        // SAFETY: `program` describes a live array, which the kernel copies.
        match unsafe { prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &raw const program) } {
            0 => Ok(()),
            _ => Err(io::Error::last_os_error()),
        }
    }
}

pub fn in_hex(program: &[sock_filter]) -> String {
    let bytes = |step: &sock_filter| {
        [&step.code.to_ne_bytes()[..], &[step.jt, step.jf], &step.k.to_ne_bytes()].concat()
    };
    program.iter().map(bytes).map(hex::encode).collect()
}

pub(super) struct Assembler(pub Vec<sock_filter>);

impl Assembler {
    /// The place after the instruction that is about to be added.
    pub fn next(&self) -> usize {
        self.0.len() + 1
    }

    pub fn statement(&mut self, code: u32, k: u32) {
        self.0.push(sock_filter { code: code as u16, jt: 0, jf: 0, k });
    }

    pub fn load(&mut self, offset: u32) {
        self.statement(BPF_LD | BPF_W | BPF_ABS, offset);
    }

    pub fn branch(&mut self, test: u32, k: u32, if_true: usize, if_false: usize) {
        let [jt, jf] = [if_true, if_false].map(|place| (place - self.next()) as u8);
        self.0.push(sock_filter { code: (BPF_JMP | test | BPF_K) as u16, jt, jf, k });
    }
}
