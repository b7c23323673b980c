//! What a dying player still does: flush what it printed, and tell a lack of memory from a crash.

use std::ffi::{c_int, c_void};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{mem, ptr};

use rustix::process::{Resource, getrlimit};

use super::{frames, output};
use crate::sandbox::protocol::channel::tag;

unsafe extern "C" {
    fn __sigsetjmp(landing: *mut Landing, save_mask: c_int) -> c_int;
    fn __pthread_register_cancel(landing: *mut Landing);
}

const FATAL_SIGNALS: [c_int; 6] =
    [libc::SIGSEGV, libc::SIGBUS, libc::SIGABRT, libc::SIGFPE, libc::SIGILL, libc::SIGTRAP];
const HANDLER_STACK: usize = 64 << 10;
/// What the stack holds above the launcher's own frames, at most.
const STACK_HEADROOM: usize = 64 << 10;

/// A main thread whose stack pointer is below this has used up its stack.
static STACK_END: AtomicUsize = AtomicUsize::new(0);

/// Room for the C library's `__pthread_unwind_buf_t`.
#[repr(C, align(16))]
pub struct Landing([usize; 32]);

type Handler = extern "C" fn(c_int, *mut libc::siginfo_t, *mut c_void);

/// Runs in the launcher, so that every player inherits it for free.
pub fn install() {
    let size = getrlimit(Resource::Stack).current.unwrap_or(u64::MAX) as usize;
    let here = (&raw const size).addr();
    STACK_END.store((here + STACK_HEADROOM).saturating_sub(size), Ordering::Relaxed);
    // SAFETY: the stack is never freed.
    unsafe {
        let stack = libc::stack_t {
            ss_sp: libc::malloc(HANDLER_STACK),
            ss_flags: 0,
            ss_size: HANDLER_STACK,
        };
        libc::sigaltstack(&stack, ptr::null_mut());
    }
    handle_fatal_signals(on_fatal_signal, libc::SA_RESETHAND);
}

pub fn handle_fatal_signals(handler: Handler, flags: c_int) {
    // SAFETY: the handler has the signature that SA_SIGINFO asks for.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        action.sa_sigaction = handler as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK | flags;
        for signal in FATAL_SIGNALS {
            libc::sigaction(signal, &action, ptr::null_mut());
        }
    }
}

/// `pthread_exit` jumps to a place that the C library sets up around `main`, and a player runs
/// before `main`. This provides one, as `pthread_cleanup_push` would.
///
/// # Safety
/// The caller must own `landing`, never return, and call the submission from its own frame.
#[inline(always)]
pub unsafe fn catch_thread_exit(landing: *mut Landing) {
    // SAFETY: the frame is still there at the second return, after which no variable is used.
    unsafe {
        if __sigsetjmp(landing, 0) != 0 {
            if output::is_a_programs() {
                // A program may leave its work to its other threads.
                libc::syscall(libc::SYS_exit, 0);
            }
            frames::end(
                tag::CRASHED,
                b"called pthread_exit on the thread that the judge called it on; return instead",
            );
        }
        __pthread_register_cancel(landing);
    }
}

extern "C" fn on_fatal_signal(signal: c_int, _: *mut libc::siginfo_t, context: *mut c_void) {
    if std::io::Error::last_os_error().raw_os_error() == Some(libc::ENOMEM) {
        frames::end(tag::OUT_OF_MEMORY, b"died when a huge allocation was refused");
    }
    // SAFETY: the kernel passes a context; the other calls take no pointers.
    unsafe {
        if is_overflow(signal, &*context.cast()) {
            frames::end(tag::OUT_OF_MEMORY, b"overflowed its stack");
        }
        output::rescue();
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
}

pub fn is_overflow(signal: c_int, context: &libc::ucontext_t) -> bool {
    signal == libc::SIGSEGV
        && rustix::thread::gettid() == rustix::process::getpid()
        && stack_pointer(context) < STACK_END.load(Ordering::Relaxed)
}

#[cfg(target_arch = "x86_64")]
fn stack_pointer(context: &libc::ucontext_t) -> usize {
    context.uc_mcontext.gregs[libc::REG_RSP as usize] as usize
}

#[cfg(target_arch = "aarch64")]
fn stack_pointer(context: &libc::ucontext_t) -> usize {
    context.uc_mcontext.sp as usize
}
